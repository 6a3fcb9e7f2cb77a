//! Locked candidates: in one unit, a digit's places all lie in a crossing unit, so it leaves the rest
//! of the crossing unit. From a box that is pointing, and from a line, claiming.

use super::{Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::Board;
use crate::logic::counts::{BOX_CORNERS, CellCounts, LEFT_EDGE, MINICOLUMNS, MINIROWS, TOP_EDGE, repeat};
use crate::logic::geometry::{Kind, Unit};
use crate::logic::sets::{Cells, Mask};
use crate::logic::step::Pattern;

/// The kinds of source and of crossing unit, in the order scanned.
const DIRECTIONS: [(Kind, Kind); 4] =
    [(Kind::Box, Kind::Column), (Kind::Box, Kind::Row), (Kind::Column, Kind::Box), (Kind::Row, Kind::Box)];

struct Lock {
    digit: usize,
    source: Unit,
    crossing: Unit,
}

impl Lock {
    fn reason(&self) -> String {
        format!("every place for {} in {} is in {}", self.digit + 1, self.source, self.crossing)
    }

    fn pattern(&self, board: &Board) -> Pattern {
        Pattern::of(board.marks_of(Mask::of(self.digit), self.source.area()))
            .within([self.source, self.crossing])
    }

    fn difficulty(&self, pointing: Difficulty, claiming: Difficulty) -> Difficulty {
        if self.source.kind() == Kind::Box { pointing } else { claiming }
    }
}

pub(super) fn locked(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    find_lock(board, search.changes.digits, |lock| {
        search.explain(|| (lock.reason(), lock.pattern(board)));
        let difficulty = lock.difficulty(Difficulty::new(26, "pointing"), Difficulty::new(28, "claiming"));
        Finding::removing(
            difficulty,
            board.marks_of(Mask::of(lock.digit), lock.crossing.area() - lock.source.area()),
        )
    })
}

/// A lock that leaves the digit one place in a unit of the source's kind. Only the placement is kept.
pub(super) fn direct(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    find_lock(board, search.changes.digits, |lock| {
        let places = board.places(lock.digit);
        let (unit, cell) =
            (places & (lock.crossing.area() - lock.source.area())).into_iter().find_map(|removed| {
                let unit = lock.source.kind().around(removed);
                Some((unit, (places & (unit.area() - lock.crossing.area())).only()?))
            })?;
        search.explain(|| {
            let reason = format!("{}, which leaves it one place in {unit}", lock.reason());
            (reason, lock.pattern(board).within([lock.source, lock.crossing, unit]))
        });
        let difficulty =
            lock.difficulty(Difficulty::new(17, "direct pointing"), Difficulty::new(19, "direct claiming"));
        Some(Finding::placing(difficulty, cell, lock.digit))
    })
}

/// Offers `visit` each lock on one of `digits` that removes something, until it returns a finding.
fn find_lock(board: &Board, digits: Mask, mut visit: impl FnMut(Lock) -> Option<Finding>) -> Option<Finding> {
    let mut locks = [[Cells::NONE; 4]; 9];
    for digit in digits {
        locks[digit] = locked_segments(board.places(digit));
    }
    for (direction, (source, crossing)) in DIRECTIONS.into_iter().enumerate() {
        for digit in Mask::select(&locks, |segments| !segments[direction].is_empty()) {
            let segments = locks[digit][direction];
            let found = source.units().find_map(|source| {
                let cell = (segments & source.area()).first()?;
                visit(Lock { digit, source, crossing: crossing.around(cell) })
            });
            if found.is_some() {
                return found;
            }
        }
    }
    None
}

/// A segment is the three cells that a box shares with a line. For each direction, this gives the
/// first cell of each segment that is the only one occupied in the source but not in the crossing unit.
#[inline]
fn locked_segments(places: Cells) -> [Cells; 4] {
    let upright = Cells(CellCounts::of(places).gather(9).some & MINICOLUMNS);
    let flat = Cells(CellCounts::of(places).gather(1).some & MINIROWS);
    let crowded = |segments: Cells, step, firsts| {
        segments & Cells(repeat(CellCounts::of(segments).gather(step).several & firsts, step))
    };
    let (upright_in_box, in_column) = (crowded(upright, 1, BOX_CORNERS), crowded(upright, 27, TOP_EDGE));
    let (flat_in_box, in_row) = (crowded(flat, 9, BOX_CORNERS), crowded(flat, 3, LEFT_EDGE));
    [in_column - upright_in_box, in_row - flat_in_box, upright_in_box - in_column, flat_in_box - in_row]
}
