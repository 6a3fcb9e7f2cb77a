//! The signs of a puzzle that has other rules than classic Sudoku.

use std::ops::BitOr;

use super::field::Field;
use super::symbols::{self, STRANGE, excerpt, is_open};
use super::words::{self, Role, is_among};
use crate::puzzle::Shape;

const VARIANTS: &str = "x sudokux xsudoku diagonal diagonals jigsaw irregular squiggly nonomino killer hyper \
    hypersudoku windoku samurai thermo arrow kropki sandwich knight antiknight king antiking consecutive \
    nonconsecutive odd futoshiki kenken";
const CLASSIC: &str = "classic classical standard regular vanilla sudoku default none null false";

pub(super) fn refusal(sign: &str) -> String {
    format!("{sign}, so this is a variant: only classic Sudoku is read")
}

/// Why a member of a record makes its puzzle a variant, if it does.
pub(super) fn in_member(name: &str, role: Role, text: &str, grid: Option<&Field>) -> Option<String> {
    let symbols = grid.map_or(text.as_bytes(), Field::symbols);
    // The x of `9x9` is no word.
    let words = || {
        text.split([' ', '_', '-']).filter(|part| !part.starts_with(char::is_numeric)).flat_map(words::words)
    };
    let is_unusual =
        |word: &str| word.len() > 2 && !is_among(word, CLASSIC) && words::label_in(word).is_none();
    let is_named =
        |word| is_among(word, VARIANTS) || (name.eq_ignore_ascii_case("variant") && is_unusual(word));
    let has_cells = || symbols.iter().filter(|&&it| it.is_ascii_digit()).count() >= 4;
    let sign = match role {
        _ if is_region_map(symbols) => "a map of regions".to_owned(),
        Role::Kind | Role::Constraint if grid.is_none() && words().any(is_named) => excerpt(text),
        Role::Constraint if is_among(text, "true yes 1") || (has_cells() && !are_usual_units(symbols)) => {
            "set".to_owned()
        }
        _ => return None,
    };
    let name = if name.is_empty() { "a field".to_owned() } else { excerpt(name) };
    Some(refusal(&format!("{name} is {sign}")))
}

/// Whether each symbol fills as many cells as a row has, and those hang together.
pub(super) fn is_region_map(symbols: &[u8]) -> bool {
    let Some(side) = Shape::with_cells(symbols.len()).map(Shape::side) else { return false };
    let count = |wanted: u8| symbols.iter().filter(|&&symbol| symbol == wanted).count();
    let alike = |step: usize| symbols.iter().zip(&symbols[step..]).filter(|(a, b)| a == b).count();
    (symbols[0] == symbols[1] || symbols[0] == symbols[side])
        && symbols.iter().all(|&symbol| count(symbol) == side && !symbols::is_blank(symbol))
        && alike(1) + alike(side) >= side * (side - 1)
        && !are_usual_units(symbols)
}

/// Whether the symbols only name the rows, the columns or the boxes.
fn are_usual_units(symbols: &[u8]) -> bool {
    let Some(shape) = Shape::with_cells(symbols.len()) else { return false };
    let names = |shape: Shape, kind: usize| {
        let mut names = [None; 25];
        (0..symbols.len())
            .all(|cell| *names[shape.units_of(cell)[kind]].get_or_insert(symbols[cell]) == symbols[cell])
    };
    (0..3).any(|kind| names(shape, kind))
}

/// Whether a second grid holds marks, such as parities or cages, and cannot be a puzzle with a typo.
pub(super) fn are_marks(symbols: &[u8], side: usize) -> bool {
    let marks = symbols.iter().filter(|&&symbol| !is_open(symbol)).count();
    let is_foreign =
        |&symbol: &u8| !is_open(symbol) && symbols::value(symbol) > Some(side as u8) || symbol == STRANGE;
    let foreign_rows = symbols.chunks(side).filter(|row| row.iter().any(is_foreign)).count();
    let bit = |symbol: &u8| 1_u128 << (symbol % 128);
    let kinds = |open| symbols.iter().filter(|&&it| is_open(it) == open).map(bit).fold(0, u128::bitor);
    let few = kinds(false).count_ones() as usize;
    side <= 9
        && (foreign_rows > 3
            || (few == 0 && kinds(true).count_ones() > 1)
            || (few <= 2 && marks > few * side))
}
