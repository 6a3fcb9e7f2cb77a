//! Writing puzzles in formats that read back the same.

use std::io::Write;

use anyhow::{Result, bail};

use super::{Record, pretty};
use crate::base::choice::choices;
use crate::puzzle::{Puzzle, Shape, symbol};

choices! {
    /// A format that puzzles can be written in.
    pub(crate) enum Output {
        /// Canonical: one puzzle a line, `.` for a blank
        Line = "line" | "sdm",
        /// One row a line, and an empty line between puzzles
        Grid = "grid",
        /// Boards with lines round the boxes
        Pretty = "pretty",
        /// Columns puzzle, solution, label and rating
        Csv = "csv",
        /// An array of objects with the same fields as CSV
        Json = "json",
        /// The .sdk format of SudoCue and SadMan Sudoku
        Sdk = "sdk",
        /// XML for the OpenSudoku app
        Opensudoku = "opensudoku" | "xml" | "open-sudoku",
    }
}

/// Writes records one at a time. [`Writer::finish`] closes the formats that need it.
pub(crate) struct Writer<W> {
    out: W,
    format: Output,
    text: Vec<u8>,
    written: u64,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(out: W, format: Output) -> Self {
        Self { out, format, text: Vec::new(), written: 0 }
    }

    pub(crate) fn write(&mut self, record: Record<'_>) -> Result<()> {
        let (puzzle, text) = (record.puzzle, &mut self.text);
        if puzzle.marks().is_some() && !matches!(self.format, Output::Line | Output::Csv | Output::Json) {
            bail!("this format cannot hold pencil marks: use --to line, csv or json");
        }
        let before = match (self.format, self.written) {
            (Output::Csv, 0) => "puzzle,solution,label,rating\n",
            (Output::Json, 0) => "[\n",
            (Output::Json, _) => ",\n",
            (Output::Opensudoku, 0) => {
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opensudoku>\n  <name>dokubench</name>\n"
            }
            (Output::Grid | Output::Pretty | Output::Sdk, 1..) => "\n",
            _ => "",
        };
        text.extend_from_slice(before.as_bytes());
        match self.format {
            Output::Line => {
                puzzle.write_canonical(text);
                text.push(b'\n');
            }
            Output::Grid => write_rows(puzzle, text),
            Output::Pretty => text.extend_from_slice(pretty(puzzle).as_bytes()),
            Output::Csv => write_csv(record, text)?,
            Output::Json => write_json(record, text)?,
            Output::Sdk => {
                record.label.map_or(Ok(()), |label| writeln!(text, "#L{}", capitalised(label)))?;
                write_rows(puzzle, text);
            }
            Output::Opensudoku => {
                // The app knows only 0 as a blank, but in a larger grid 0 could pass for a digit.
                let blank = if puzzle.shape().side() <= Shape::CLASSIC.side() { "0" } else { "." };
                writeln!(text, "  <game data=\"{}\"/>", puzzle.to_string().replace('.', blank))?;
            }
        }
        self.written += 1;
        Ok(())
    }

    /// Sends on what has been written so far.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.out.write_all(&self.text)?;
        self.text.clear();
        Ok(self.out.flush()?)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        match self.format {
            Output::Json if self.written > 0 => self.text.extend_from_slice(b"\n]\n"),
            Output::Opensudoku if self.written > 0 => self.text.extend_from_slice(b"</opensudoku>\n"),
            _ => {}
        }
        self.flush()
    }
}

fn write_rows(puzzle: Puzzle<'_>, text: &mut Vec<u8>) {
    for row in puzzle.cells().chunks(puzzle.shape().side()) {
        text.extend(row.iter().map(|&digit| symbol(digit)));
        text.push(b'\n');
    }
}

fn write_csv(record: Record<'_>, text: &mut Vec<u8>) -> Result<()> {
    record.puzzle.write_canonical(text);
    text.push(b',');
    text.extend(record.solution.unwrap_or_default().iter().map(|&digit| symbol(digit)));
    match record.label.unwrap_or_default() {
        label if label.contains([',', '"']) => write!(text, ",\"{}\",", label.replace('"', "\"\""))?,
        label => write!(text, ",{label},")?,
    }
    record.rating.map_or(Ok(()), |rating| write!(text, "{rating}"))?;
    text.push(b'\n');
    Ok(())
}

fn write_json(record: Record<'_>, text: &mut Vec<u8>) -> Result<()> {
    write!(text, "  {{\"puzzle\": \"{}\"", record.puzzle)?;
    if let Some(solution) = record.solution {
        write!(text, ", \"solution\": \"{}\"", Puzzle::new(record.puzzle.shape(), solution))?;
    }
    if let Some(label) = record.label {
        write!(text, ", \"label\": {}", serde_json::to_string(label)?)?;
    }
    record.rating.map_or(Ok(()), |rating| write!(text, ", \"rating\": {rating}"))?;
    text.push(b'}');
    Ok(())
}

fn capitalised(label: &str) -> String {
    let mut characters = label.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}
