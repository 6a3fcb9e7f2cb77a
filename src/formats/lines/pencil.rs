//! Pencil marks that are spread over lines: a row, or a cell, a line.

use super::line::Line;
use super::prose;
use crate::formats::collector::Collector;
use crate::formats::find::{Field, Find, wrong_number_of_marks};
use crate::formats::input::Input;
use crate::formats::symbols::{self, PENCIL_MARKS, fits_pencil_marks};

pub(super) const UNCLEAR: &str = "these lines could be several puzzles or the pencil marks of one: \
    say which with --format pencilmarks, or with --format line or --format grid";

/// The marks on a line: its runs of digits and blanks that are whole cells.
fn marks(text: &str) -> impl Iterator<Item = u8> {
    let is_cells = |run: &&str| {
        run.len() >= 9
            && run.bytes().all(symbols::is_digit_or_blank)
            && !run.bytes().all(|symbol| symbol == b'-')
    };
    text.split(symbols::is_separator).filter(is_cells).flat_map(str::bytes)
}

/// Whether this line and those after it also read as the pencil marks of one puzzle.
pub(super) fn may_span_lines(text: &str, input: &mut Input) -> bool {
    let is_marks = |symbols: &[u8]| {
        fits_pencil_marks(symbols)
            && symbols.chunks(9).all(|cell| cell.iter().any(|symbol| matches!(symbol, b'1'..=b'9')))
    };
    let mut symbols: Vec<u8> = marks(text).collect();
    if !matches!(symbols.len(), 9 | 81) || !is_marks(&symbols) {
        return false;
    }
    symbols.extend(input.lines_ahead(100, false).iter().flat_map(|line| marks(line)));
    symbols.get(..PENCIL_MARKS).is_some_and(is_marks)
}

/// Adds the marks on `line` to those that wait, and hands them on once they are a puzzle.
pub(super) fn gather(line: Line<'_>, (first_line, waiting): &mut (u64, Vec<u8>), out: &mut Collector) {
    if prose::comment(line.text).is_some() {
        return;
    }
    if waiting.is_empty() {
        *first_line = line.number;
    }
    let before = waiting.len();
    waiting.extend(marks(line.text));
    let field = match waiting.len() {
        _ if !(waiting.len() - before).is_multiple_of(9) => {
            Field::Broken(wrong_number_of_marks(waiting.len()))
        }
        ..PENCIL_MARKS => return,
        PENCIL_MARKS if fits_pencil_marks(waiting) => Field::Symbols(waiting.clone()),
        PENCIL_MARKS => {
            Field::Broken("a digit is out of its place among the nine pencil marks of a cell".to_owned())
        }
        length => Field::Broken(wrong_number_of_marks(length)),
    };
    waiting.clear();
    out.add(Find::new(*first_line, field));
}
