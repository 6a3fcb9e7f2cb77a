//! Pencil marks that are spread over lines: a row, or a cell, a line.

use super::prose;
use crate::formats::field::Field;
use crate::formats::found::Found;
use crate::formats::input::{Fatal, Input};
use crate::formats::symbols::{self, PENCIL_MARKS, fits_pencil_marks};
use crate::formats::validate::wrong_number_of_marks;

/// The marks on a line: its runs of digits and blanks that are whole cells.
fn marks(text: &str) -> Vec<u8> {
    let is_cells = |run: &&str| {
        run.len() >= 9
            && run.bytes().all(symbols::is_digit_or_blank)
            && !run.bytes().all(|symbol| symbol == b'-')
    };
    symbols::tokens(text).filter(is_cells).flat_map(str::bytes).collect()
}

/// Whether this line and those after it also read as the pencil marks of one puzzle.
pub(crate) fn spans_lines(text: &str, ahead: impl Iterator<Item = String>) -> bool {
    let are_marks = |symbols: &[u8]| {
        fits_pencil_marks(symbols, 9)
            && symbols.chunks(9).all(|cell| !cell.iter().copied().all(symbols::is_open))
    };
    let first = marks(text);
    let rest = ahead.take(100).map(|line| marks(&line)).take_while(|marks| are_marks(marks));
    matches!(first.len(), 9 | 81)
        && are_marks(&first)
        && rest.flatten().nth(PENCIL_MARKS - first.len() - 1).is_some()
}

/// Reads the lines of one puzzle; `None` at the end.
pub(super) fn read(input: &mut Input) -> Result<Option<Found>, Fatal> {
    let (mut gathered, mut first, mut next) = (Vec::new(), 0, input.place);
    while gathered.len() < PENCIL_MARKS
        && gathered.len().is_multiple_of(9)
        && let Some(line) = input.line_at(&mut next)
    {
        input.check_line(next)?;
        input.skip_to(next);
        first = if gathered.is_empty() { line.number } else { first };
        gathered.extend(if prose::is_comment(&line.text) { Vec::new() } else { marks(&line.text) });
    }
    let misplaced = "a digit is out of its place among the nine pencil marks of a cell";
    Ok(match gathered.len() {
        0 => None,
        PENCIL_MARKS if fits_pencil_marks(&gathered, 9) => Some(Found::new(first, Field::Symbols(gathered))),
        PENCIL_MARKS => Some(Found::broken(first, misplaced)),
        length => Some(Found::broken(first, wrong_number_of_marks(length))),
    })
}
