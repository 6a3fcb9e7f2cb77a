//! Writing puzzles in formats that read back the same.

use std::io::Write;

use super::binary::{ArrayWriter, ParquetWriter};
use super::block::Record;
use super::board::pretty;
use crate::base::choice::{Choice, choices};
use crate::base::error::{Result, bail, ensure};
use crate::puzzle::{Puzzle, Shape, symbol};

choices! {
    /// A format that puzzles can be written in.
    #[non_exhaustive]
    pub enum Output {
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
        /// JSON Lines: one such object a line
        Jsonl = "jsonl" | "ndjson",
        /// A numpy array of the puzzles, shape (N, side, side)
        Npy = "npy",
        /// numpy arrays `puzzles` and, if known, `solutions`
        Npz = "npz",
        /// A Parquet table with the columns of CSV
        Parquet = "parquet",
        /// The folder that HRM trains on
        Hrm = "hrm",
    }
}

impl Output {
    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Npz | Self::Parquet | Self::Hrm)
    }

    pub(crate) fn holds_solutions(self) -> bool {
        matches!(self, Self::Csv | Self::Json | Self::Jsonl | Self::Npz | Self::Parquet | Self::Hrm)
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Line | Self::Grid | Self::Pretty => "txt",
            Self::Hrm => "",
            _ => self.name(),
        }
    }

    /// The record, if this format can hold its puzzle.
    pub(super) fn check(self, record: Record<'_>) -> Result<Record<'_>> {
        let Record { puzzle, solution, .. } = record;
        let fits = solution.is_none_or(|solution| solution.len() == puzzle.cells().len());
        ensure!(fits, Invalid, "a solution must have as many cells as its puzzle");
        if puzzle.marks().is_some()
            && !matches!(self, Self::Line | Self::Csv | Self::Json | Self::Jsonl | Self::Parquet)
        {
            bail!(Invalid, "this format cannot hold pencil marks: use --to line, csv or json");
        }
        let is_held = self != Self::Opensudoku || puzzle.shape() == Shape::CLASSIC;
        ensure!(is_held, Invalid, "OpenSudoku takes only 9x9 puzzles, and this one is {}", puzzle.shape());
        Ok(record)
    }
}

/// How much text is gathered before it is sent on.
const BUFFER: usize = 1 << 17;

/// Writes puzzles one at a time, through a buffer. Call [`Writer::finish`] at the end.
pub struct Writer<W> {
    out: W,
    format: Output,
    text: Vec<u8>,
    written: u64,
    binary: Option<Binary>,
}

/// A binary file goes out at the end, when its size is known.
enum Binary {
    Arrays(ArrayWriter),
    Parquet(Box<ParquetWriter>),
}

impl<W: Write> Writer<W> {
    /// A writer of this format to `out`.
    pub fn new(out: W, format: Output) -> Self {
        Self { out, format, text: Vec::new(), written: 0, binary: None }
    }

    /// Writes a [`Puzzle`], or a [`Record`] with as much of it as the format holds.
    pub fn write<'a>(&mut self, record: impl Into<Record<'a>>) -> Result<()> {
        let record = self.format.check(record.into())?;
        match self.binary()? {
            Some(Binary::Arrays(arrays)) => return arrays.write(record),
            Some(Binary::Parquet(table)) => return Ok(table.write(record)?),
            None => {}
        }
        let (puzzle, text) = (record.puzzle, &mut self.text);
        let before = match (self.format, self.written) {
            (Output::Csv, 0) => "puzzle,solution,label,rating\n",
            (Output::Json, 0) => "[\n  ",
            (Output::Json, _) => ",\n  ",
            (Output::Opensudoku, 0) => {
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opensudoku>\n  <name>dokubench</name>\n"
            }
            (Output::Grid | Output::Pretty | Output::Sdk, 1..) => "\n",
            _ => "",
        };
        if !before.is_empty() {
            text.extend_from_slice(before.as_bytes());
        }
        match self.format {
            Output::Line => {
                puzzle.write_canonical(text);
                text.push(b'\n');
            }
            Output::Grid => write_rows(puzzle, text),
            Output::Pretty => text.extend_from_slice(pretty(puzzle).as_bytes()),
            Output::Csv => write_csv(record, text)?,
            Output::Json => write_json(record, text)?,
            Output::Jsonl => {
                write_json(record, text)?;
                text.push(b'\n');
            }
            Output::Npy | Output::Npz | Output::Parquet | Output::Hrm => {}
            Output::Sdk => {
                record.label.map_or(Ok(()), |label| writeln!(text, "#L{}", capitalised(label)))?;
                write_rows(puzzle, text);
            }
            Output::Opensudoku => {
                writeln!(text, "  <game data=\"{}\"/>", puzzle.to_string().replace('.', "0"))?;
            }
        }
        self.written += 1;
        if self.text.len() < BUFFER { Ok(()) } else { self.flush() }
    }

    /// Sends on what has been written so far.
    pub fn flush(&mut self) -> Result<()> {
        self.out.write_all(&self.text)?;
        self.text.clear();
        Ok(self.out.flush()?)
    }

    fn binary(&mut self) -> Result<Option<&mut Binary>> {
        if self.format.is_binary() && self.binary.is_none() {
            self.binary = Some(match self.format {
                Output::Hrm => bail!(Invalid, "hrm is a folder, which takes a FileWriter"),
                Output::Parquet => Binary::Parquet(Box::new(ParquetWriter::new()?)),
                _ => Binary::Arrays(ArrayWriter::new(false)?),
            });
        }
        Ok(self.binary.as_mut())
    }

    /// Closes the formats that need it, flushes, and gives the output back.
    pub fn finish(mut self) -> Result<W> {
        self.binary()?;
        match self.binary.take() {
            Some(Binary::Arrays(mut arrays)) if self.format == Output::Npy => {
                arrays.write_npy(&mut self.out)?
            }
            Some(Binary::Arrays(mut arrays)) => arrays.write_npz(&mut self.out)?,
            Some(Binary::Parquet(table)) => table.finish(&mut self.out)?,
            None => {}
        }
        match self.format {
            Output::Json if self.written > 0 => self.text.extend_from_slice(b"\n]\n"),
            Output::Opensudoku if self.written > 0 => self.text.extend_from_slice(b"</opensudoku>\n"),
            _ => {}
        }
        self.flush().map(|()| self.out)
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
        label if label.contains([',', '"', '\n', '\r']) => {
            write!(text, ",\"{}\",", label.replace('"', "\"\""))?
        }
        label => write!(text, ",{label},")?,
    }
    record.rating.map_or(Ok(()), |rating| write!(text, "{rating}"))?;
    text.push(b'\n');
    Ok(())
}

fn write_json(record: Record<'_>, text: &mut Vec<u8>) -> Result<()> {
    write!(text, "{{\"puzzle\": \"{}\"", record.puzzle)?;
    if let Some(solution) = record.solution {
        write!(text, ", \"solution\": \"{}\"", Puzzle::new(record.puzzle.shape(), solution))?;
    }
    if let Some(label) = record.label {
        write!(text, ", \"label\": {}", serde_json::Value::from(label))?;
    }
    record.rating.map_or(Ok(()), |rating| write!(text, ", \"rating\": {rating}"))?;
    text.push(b'}');
    Ok(())
}

fn capitalised(label: &str) -> String {
    let mut characters = label.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}
