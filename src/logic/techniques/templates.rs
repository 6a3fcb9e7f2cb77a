//! Which places of a digit belong to no *template*: no way of putting that digit once in every unit.
//!
//! This is no technique of the scale, but a short cut. Strong links, X-chains and Nishio look at one
//! digit alone, so they can remove only such places, and most digits have none.

use crate::logic::board::{Board, Marks};
use crate::logic::geometry::{Kind, peers};
use crate::logic::sets::{Cells, Mask};

/// Remembers each digit's places and the answer for them, since few change between two steps.
#[derive(Debug, Default)]
pub(super) struct Templates {
    places: Marks,
    has_impossible_place: [bool; 9],
}

impl Templates {
    /// Those of `digits` that have a place in no template.
    pub(super) fn with_impossible_places(&mut self, board: &Board, digits: Mask) -> Mask {
        for digit in digits {
            if self.places[digit] != board.places(digit) {
                self.places[digit] = board.places(digit);
                self.has_impossible_place[digit] = has_impossible_place(board, digit);
            }
        }
        digits & Mask::select(&self.has_impossible_place, |has_one| has_one)
    }
}

fn has_impossible_place(board: &Board, digit: usize) -> bool {
    let rows = Mask::select(&board.line_spots(Kind::Row, digit), |spots| !spots.is_empty());
    let places = board.places(digit);
    let mut untried = places;
    while let Some(cell) = untried.first() {
        match complete(places - peers(cell), rows.without(cell / 9), untried) {
            Some(template) => untried = (untried - template).without(cell),
            None => return true,
        }
    }
    false
}

/// A cell of `free` in each of `rows`, no two of which see each other, from `wanted` where possible.
fn complete(free: Cells, rows: Mask, wanted: Cells) -> Option<Cells> {
    let Some(row) = rows.first() else { return Some(Cells::NONE) };
    let mut choices = free & Kind::Row.unit(row).area();
    loop {
        let cell = if choices.meets(wanted) { choices & wanted } else { choices }.first()?;
        if let Some(rest) = complete(free - peers(cell), rows.without(row), wanted) {
            return Some(rest | Cells::of(cell));
        }
        choices = choices.without(cell);
    }
}
