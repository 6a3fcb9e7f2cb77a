//! Singles: a unit with one empty cell, a digit with one place in a unit, a cell with one candidate.

use super::{Finding, StepSearch};
use crate::logic::board::{Board, Position};
use crate::logic::counts::{CellCounts, alone_in_box, alone_in_unit};
use crate::logic::geometry::{Kind, Unit};
use crate::logic::sets::{Cells, Mask};
use crate::logic::step::Pattern;
use crate::logic::{Difficulty, Rating};

const LAST_CELL: Difficulty = Difficulty::new(10, "last empty cell");
const HIDDEN_IN_BOX: Difficulty = Difficulty::new(12, "hidden single");
const HIDDEN_IN_LINE: Difficulty = Difficulty::new(15, "hidden single");
const NAKED: Difficulty = Difficulty::new(23, "naked single");

/// How many of the first techniques [`fill`] does the work of.
pub(in crate::logic) const FILL_REPLACES: usize = 2;

pub(super) fn last_cell(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    Unit::all().find_map(|unit| {
        let cell = (board.empty() & unit.area()).only()?;
        let digit = board.candidates(cell).only()?;
        search.explain(|| (format!("the last empty cell of {unit}"), pattern(board, cell).within([unit])));
        Some(Finding::placing(LAST_CELL, cell, digit))
    })
}

pub(super) fn hidden(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    Unit::all().find_map(|unit| {
        let digit = Mask::select(board.spots(unit), |spots| spots.len() == 1).first()?;
        let cell = (board.places(digit) & unit.area()).first()?;
        search.explain(|| {
            let marks = board.marks_of(Mask::of(digit), Cells::of(cell));
            (format!("the only place for {} in {unit}", digit + 1), Pattern::of(marks).within([unit]))
        });
        Some(Finding::placing(
            if unit.kind() == Kind::Box { HIDDEN_IN_BOX } else { HIDDEN_IN_LINE },
            cell,
            digit,
        ))
    })
}

pub(super) fn naked(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let cell = Cells(CellCounts::across(board.marks()).exactly_one()).first()?;
    search.explain(|| ("the only candidate left in the cell".to_owned(), pattern(board, cell)));
    Some(Finding::placing(NAKED, cell, board.candidates(cell).first()?))
}

fn pattern(board: &Board, cell: usize) -> Pattern {
    Pattern::of(board.marks_of(Mask::ALL, Cells::of(cell)))
}

/// Fills in last cells and hidden singles rated up to `max` until there are none, and returns how many
/// cells it filled.
///
/// A single stays a single until it is placed, so the order changes neither the position reached nor
/// the rating. That allows whole sweeps of every kind that is no harder than `hardest`, which rises
/// only when they stall.
pub(in crate::logic) fn fill(position: &mut Position, hardest: &mut Difficulty, max: Rating) -> usize {
    let mut filled = 0;
    if (hardest.rating..=max).contains(&LAST_CELL.rating) {
        filled += exhaust(position, LAST_CELL, hardest, |position, _| alone_in_unit(position.empty));
    }
    while (hardest.rating..=max).contains(&HIDDEN_IN_BOX.rating) {
        filled += exhaust(position, HIDDEN_IN_BOX, hardest, |_, places| alone_in_box(places));
        // The last cell of a line is not always a hidden single of its box.
        match sweep(position, alone_in_unit(position.empty)) {
            0 => break,
            last_cells => filled += last_cells,
        }
    }
    if max < HIDDEN_IN_LINE.rating {
        return filled;
    }
    loop {
        filled += exhaust(position, HIDDEN_IN_LINE, hardest, |_, places| alone_in_unit(places));
        if hardest.rating < NAKED.rating {
            return filled;
        }
        match sweep(position, Cells(CellCounts::across(&position.places).exactly_one())) {
            0 => return filled,
            naked_singles => filled += naked_singles,
        }
    }
}

/// Goes round the digits, placing each where `singles` says, until none has anywhere to go.
#[inline]
fn exhaust(
    position: &mut Position,
    difficulty: Difficulty,
    hardest: &mut Difficulty,
    singles: impl Fn(&Position, Cells) -> Cells,
) -> usize {
    let (mut filled, mut digit, mut idle) = (0, 0, 0);
    while idle < 9 && !position.empty.is_empty() {
        let places = position.places[digit] & position.empty;
        idle += 1;
        for cell in places & singles(position, places) {
            filled += usize::from(position.place(cell, digit));
            idle = 0;
        }
        digit = if digit == 8 { 0 } else { digit + 1 };
    }
    position.tidy();
    if filled > 0 {
        hardest.raise_to(difficulty);
    }
    filled
}

/// Fills `cells`, each of which has one candidate.
fn sweep(position: &mut Position, cells: Cells) -> usize {
    if cells.is_empty() {
        return 0;
    }
    let mut filled = 0;
    for digit in 0..9 {
        for cell in cells & position.places[digit] & position.empty {
            filled += usize::from(position.place(cell, digit));
        }
    }
    position.tidy();
    filled
}
