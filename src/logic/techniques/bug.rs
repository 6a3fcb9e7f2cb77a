//! The bivalue universal grave (BUG).
//!
//! A grid in which every empty cell has two candidates, and every digit two places or none in each
//! unit, has an even number of solutions. So if the grid would be such a grave but for a few *surplus*
//! candidates, one of those is true.

use super::{Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::{Board, Marks};
use crate::logic::counts::CellCounts;
use crate::logic::geometry::{Unit, common_peers};
use crate::logic::groups::find_group;
use crate::logic::sets::{Cells, Mask, cell_name, listed};
use crate::logic::step::{Candidate, Pattern};

struct Grave<'a> {
    board: &'a Board,
    surplus: Marks,
    /// The cells and the digits of the surplus.
    cells: Cells,
    digits: Mask,
}

pub(super) fn find(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let surplus = surplus(board)?;
    let (cells, digits) =
        (Cells(CellCounts::across(&surplus).some), Mask::select(&surplus, |cells| !cells.is_empty()));
    let grave = Grave { board, surplus, cells, digits };
    search.explain(|| grave.describe(""));
    if !cells.has_several() {
        return Finding::removing(
            Difficulty::new(56, "BUG type 1"),
            board.marks_of(Mask::ALL - digits, cells),
        );
    }
    if digits.has_several() {
        grave.locked_digit(search).or_else(|| grave.naked_subset(search))
    } else {
        Finding::removing(Difficulty::new(57, "BUG type 2"), board.marks_of(digits, common_peers(cells)))
            .or_else(|| grave.locked_digit(search))
    }
}

/// The candidates without which the grid is a grave, if the scale's way of marking them finds them.
fn surplus(board: &Board) -> Option<Marks> {
    let crowded = board.empty() - board.pairs_and_triples().0;
    let (mut surplus, mut listed) = (Marks::default(), Marks::default());
    for unit in Unit::all() {
        for digit in Mask::select(board.spots(unit), |spots| !matches!(spots.len(), 0 | 2)) {
            let suspects = board.places(digit) & unit.area() & crowded;
            suspects.first()?;
            listed[digit] |= suspects;
            if !suspects.has_several() {
                surplus[digit] |= suspects;
            }
        }
    }
    if Mask::select(&listed, |cells| !cells.is_empty()).len() == 1 {
        surplus = listed;
    }
    let rest: Marks = std::array::from_fn(|digit| board.places(digit) - surplus[digit]);
    let two_in_cell = |cell| Mask::select(&rest, |places| places.contains(cell)).len() == 2;
    let paired_in = |unit: Unit| rest.iter().all(|&places| matches!((places & unit.area()).len(), 0 | 2));
    (board.empty().into_iter().all(two_in_cell) && Unit::all().all(paired_in)).then_some(surplus)
}

impl Grave<'_> {
    /// Type 4: one of two cells takes its surplus, and the other a digit that has no third place.
    fn locked_digit(&self, search: &mut StepSearch<'_>) -> Option<Finding> {
        let unit = Unit::holding(self.cells).next().filter(|_| self.cells.len() == 2)?;
        let in_both = Mask::select(self.board.marks(), |places| (self.cells - places).is_empty());
        let digit = (in_both - self.digits).only()?;
        let mut removals = self.board.marks_of(Mask::ALL.without(digit), self.cells);
        removals.iter_mut().zip(self.surplus).for_each(|(removed, kept)| *removed -= kept);
        search.explain(|| {
            self.describe(&format!("; the other cell is {}, which has no other place in {unit}", digit + 1))
        });
        Finding::removing(Difficulty::new(57, "BUG type 4"), removals)
    }

    /// Type 3: the surplus, taken as one cell, completes a naked subset.
    fn naked_subset(&self, search: &mut StepSearch<'_>) -> Option<Finding> {
        (2..=6).find_map(|size| {
            Unit::holding(self.cells).find_map(|unit| {
                let others = unit.positions_of(self.board.empty() - self.cells);
                find_group(&self.board.candidates_in(unit), others, size - 1, size, |positions, digits| {
                    if digits.len() != size || !(self.digits - digits).is_empty() {
                        return None;
                    }
                    let cells = unit.cells_at(positions);
                    search.explain(|| {
                        self.describe(&format!(
                            "; with {cells}, that uses up {} in {unit}",
                            digits.listed("and")
                        ))
                    });
                    let removals = self.board.marks_of(digits, unit.area() - cells - self.cells);
                    Finding::removing(Difficulty::new(56 + size as u8, "BUG type 3"), removals)
                })
            })
        })
    }

    fn describe(&self, sequel: &str) -> (String, Pattern) {
        let options =
            Candidate::all_in(self.surplus).map(|one| format!("{} is {}", cell_name(one.cell), one.digit));
        let reason = format!(
            "{}, or else every cell would have two candidates and every digit two places in each unit, \
             which cannot give exactly one solution{sequel}",
            listed(options, "or")
        );
        (reason, Pattern::of(self.surplus))
    }
}
