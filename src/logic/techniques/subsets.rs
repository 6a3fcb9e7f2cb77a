//! Pairs, triplets and quads: in one unit, so many cells that hold only so many digits (naked), or so
//! many digits that fit only so many cells (hidden).

use super::{Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::Board;
use crate::logic::geometry::Unit;
use crate::logic::groups::find_tight_group;
use crate::logic::sets::{Cells, Mask};
use crate::logic::step::Pattern;

const NAKED: [Difficulty; 3] = [
    Difficulty::new(30, "naked pair"),
    Difficulty::new(36, "naked triplet"),
    Difficulty::new(50, "naked quad"),
];
const HIDDEN: [Difficulty; 3] = [
    Difficulty::new(34, "hidden pair"),
    Difficulty::new(40, "hidden triplet"),
    Difficulty::new(54, "hidden quad"),
];
const DIRECT: [Difficulty; 2] =
    [Difficulty::new(20, "direct hidden pair"), Difficulty::new(25, "direct hidden triplet")];

pub(super) fn naked<const SIZE: usize>(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    // With fewer open cells, the rest of the unit is a smaller hidden subset.
    search.changes.units().filter(|&unit| board.open_cells(unit) >= 2 * SIZE).find_map(|unit| {
        find_tight_group::<SIZE, _>(&board.candidates_in(unit), |positions, digits| {
            let cells = unit.cells_at(positions);
            let finding = Finding::removing(NAKED[SIZE - 2], board.marks_of(digits, unit.area() - cells))?;
            search.explain(|| {
                let reason = format!("in {unit}, {cells} hold only {} between them", digits.listed("and"));
                (reason, Pattern::of(board.marks_of(digits, cells)).within([unit]))
            });
            Some(finding)
        })
    })
}

pub(super) fn hidden<const SIZE: usize>(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    search.changes.units().filter(|&unit| board.open_cells(unit) > 2 * SIZE).find_map(|unit| {
        find_tight_group::<SIZE, _>(board.spots(unit), |digits, positions| {
            let cells = unit.cells_at(positions);
            let finding = Finding::removing(HIDDEN[SIZE - 2], board.marks_of(Mask::ALL - digits, cells))?;
            search.explain(|| describe_hidden(board, unit, digits, cells));
            Some(finding)
        })
    })
}

/// A hidden subset that leaves another digit one place in the same unit. Only the placement is kept.
pub(super) fn direct_hidden<const SIZE: usize>(
    board: &Board,
    search: &mut StepSearch<'_>,
) -> Option<Finding> {
    search.changes.units().filter(|&unit| board.open_cells(unit) > SIZE).find_map(|unit| {
        let spots = board.spots(unit);
        find_tight_group::<SIZE, _>(spots, |digits, positions| {
            let digit = Mask::select(spots, |spots| (spots - positions).len() == 1).first()?;
            search.explain(|| {
                let (subset, pattern) = describe_hidden(board, unit, digits, unit.cells_at(positions));
                (format!("{subset}, which leaves one place for {}", digit + 1), pattern)
            });
            Some(Finding::placing(DIRECT[SIZE - 2], unit.cell((spots[digit] - positions).first()?), digit))
        })
    })
}

fn describe_hidden(board: &Board, unit: Unit, digits: Mask, cells: Cells) -> (String, Pattern) {
    let reason = format!("the only places for {} in {unit} are {cells}", digits.listed("and"));
    (reason, Pattern::of(board.marks_of(digits, cells)).within([unit]))
}
