//! Telling the layout of a file, once, from the text up to its first record.

use super::found::Parser;
use super::input::{Fatal, Input, MAX_LINE, fatal};
use super::nested::opens_brackets;
use super::options::{Format, ReadOptions};
use super::symbols;
use super::table::{Columns, Preamble, Table};
use super::text::{Row, Text, cell_run, grid_on, is_comment, spans_lines};
use super::xml::Tags;
use crate::puzzle::Shape;

pub(super) enum Layout {
    /// Puzzles that each show their own form: a line, a grid, or data in brackets.
    Text,
    /// Lines that each have their number, and then a field for every cell.
    NumberedCells,
    Table(Columns),
    Xml,
}

impl Layout {
    /// Looks at the coming text, without using it up. On a pipe it waits only for the first record.
    pub(super) fn sniff(input: &mut Input, options: &ReadOptions) -> Result<Self, Fatal> {
        let is_free = match options.format {
            None => true,
            Some(Format::Csv) => false,
            Some(Format::Opensudoku) => return Ok(Self::Xml),
            Some(_) => return Ok(Self::Text),
        };
        let (mut place, mut preamble, mut rows) = (input.place, Preamble::default(), 0);
        // A few lines that are like rows may be a count or a title, but more are a grid.
        while rows < 4 && place.offset < MAX_LINE as u64 {
            let Some(mut line) = input.line_at(&mut place) else { break };
            if is_free && starts_xml(&line.text) {
                return Ok(Self::Xml);
            }
            if line.text.len() > MAX_LINE || (is_free && opens_brackets(&line.text)) {
                break;
            }
            if !is_comment(&line.text) {
                if let Some(columns) = preamble.columns_for(&mut line, &mut place, input, options)? {
                    return Ok(Self::Table(columns));
                }
                if is_free && spans_lines(&line.text, input.lines_ahead(place)) {
                    let cause = "these lines could be several puzzles or the pencil marks of one: \
                        say which with --format pencilmarks, or with --format line or --format grid";
                    return fatal(line.number, cause);
                }
                if grid_on(&line.text).is_some() {
                    let is_numbered =
                        options.column.is_none() && numbers_cells(&line.text, input.lines_ahead(place));
                    return Ok(if is_numbered { Self::NumberedCells } else { Self::Text });
                }
                rows += usize::from(Row::first(&line.text).is_some_and(|row| row.has_side()));
            }
            preamble.push(line);
        }
        Ok(Self::Text)
    }

    pub(super) fn parser(self, input: Input, options: &ReadOptions) -> Box<dyn Parser> {
        match self {
            Self::Text => Box::new(Text::new(input, options)),
            Self::Table(columns) => Box::new(Table::new(input, columns)),
            Self::Xml => Box::new(Tags::new(input)),
            Self::NumberedCells => Box::new(Text::new(input, &options.clone().column("2"))),
        }
    }
}

/// Whether a line has one field before its cells, which counts up from 0 or 1 in the lines below.
fn numbers_cells(text: &str, ahead: impl Iterator<Item = String>) -> bool {
    let number = |text: &str| symbols::tokens(text).next()?.parse::<u64>().ok();
    let Some((start @ 0..=1, (run, _))) = number(text).zip(cell_run(text)) else { return false };
    let fits = Shape::ALL.iter().any(|shape| [1, 2].map(|grids| 0..1 + grids * shape.cells()).contains(&run));
    let numbers = ahead.take(3 * usize::from(fits)).filter(|line| !line.is_empty()).map(|line| number(&line));
    numbers.zip(start + 1..).map(|(number, next)| number == Some(next)).reduce(|a, b| a && b) == Some(true)
}

fn starts_xml(line: &str) -> bool {
    match line.trim_ascii_start().as_bytes() {
        [b'<', b'?' | b'!', ..] => true,
        text @ [b'<', first, ..] => first.is_ascii_alphabetic() && !text.starts_with(b"<pre>"),
        _ => false,
    }
}
