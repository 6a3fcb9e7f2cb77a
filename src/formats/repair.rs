//! Undoing damage that can be proved. Every repair is counted for the summary.

use super::alphabet::Alphabet;
use super::field::Field;
use super::found::{Findings, Found};
use super::symbols::{self, NUMBER, PENCIL_MARKS};
use super::words;
use crate::puzzle::{Puzzle, Shape, verify};

/// Whether `symbols` read as a number, so that a spreadsheet may have dropped zeros from the front.
pub(super) fn is_number(symbols: &[u8]) -> bool {
    symbols.first().is_some_and(|&first| first != b'0') && symbols.iter().all(u8::is_ascii_digit)
}

/// Puts back leading zeros if the solution is a valid grid that keeps every given of the result.
pub(super) fn restore_zeros(record: &mut Found, out: &mut Findings) {
    let (symbols, solution) =
        (record.puzzle.symbols(), record.solution.as_ref().map_or(&[][..], Field::symbols));
    let is_short = (solution.len() / 2..solution.len()).contains(&symbols.len()) && is_number(symbols);
    let Some(shape) = is_short.then(|| Shape::with_cells(solution.len())).flatten() else { return };
    let padded = [&vec![b'0'; solution.len() - symbols.len()][..], symbols].concat();
    let digits = |symbols: &[u8]| symbols.iter().map(|symbol| symbol.wrapping_sub(b'0')).collect::<Vec<u8>>();
    let solves = |shape| verify(Puzzle::new(shape, &digits(&padded)), &digits(solution)).is_ok();
    if solves(shape) || solves(shape.transposed()) {
        record.puzzle = Field::Symbols(padded);
        out.count_repair("puzzle", "with lost leading zeros restored");
    }
}

/// The 9x9 puzzles of a line that lost its line endings. Each must obey the rules, which text that
/// merely has the right length would not.
pub(super) fn unglue(record: &Found, size: Option<usize>, out: &mut Findings) -> Option<Vec<Found>> {
    let symbols = record.puzzle.symbols();
    let length = symbols.len();
    if length <= 81
        || !length.is_multiple_of(81)
        || (length == PENCIL_MARKS && symbols::fits_pencil_marks(symbols, 9))
    {
        return None;
    }
    let obeys_rules = |piece: &[u8]| {
        let mut cells = piece.to_vec();
        Alphabet::new(None).decode(Shape::CLASSIC, &mut cells).is_ok()
            && !Puzzle::new(Shape::CLASSIC, &cells).has_conflict()
    };
    let is_clear = size.map_or(length.isqrt().pow(2) != length, |side| side == 9);
    if !is_clear || !symbols.chunks(81).all(obeys_rules) {
        return None;
    }
    out.count_repair("line", "of several puzzles split");
    let piece = |piece: &[u8]| Found {
        notes: record.notes.clone(),
        ..Found::new(record.line, Field::Symbols(piece.into()))
    };
    Some(symbols.chunks(81).map(piece).collect())
}

/// Whether a line is a spreadsheet's row of totals, to be left out. Its first word alone does not
/// make it one: where it should have a puzzle, it must have nothing like one.
pub(super) fn drops_total(text: &str, puzzle: Option<&Field>, out: &mut Findings) -> bool {
    let is_named = |first: &str| words::is_among(first, "total totals sum average mean");
    let has_sums = |grid: &Field| grid.len() <= 81 && grid.symbols().iter().max() >= Some(&NUMBER);
    let is_like_puzzle =
        |grid: &Field| (grid.is_whole() || grid.blanks() * 4 > grid.len()) && !has_sums(grid);
    let is_total = !puzzle.is_some_and(is_like_puzzle) && symbols::tokens(text).next().is_some_and(is_named);
    if is_total {
        out.count_repair("row", "of totals left out");
    }
    is_total
}
