//! The grid in the middle of a solve: digits placed, and candidates left.

use super::counts::CellCounts;
use super::geometry::{Kind, Unit, homes_of, peers};
use super::sets::{Cells, Mask};
use crate::puzzle::{Puzzle, Shape};

/// A set of candidates: for each digit, its cells.
pub(super) type Marks = [Cells; 9];

/// The digits placed and the candidates left, with no index: enough to fill in singles.
#[derive(Clone, Debug)]
pub(super) struct Position {
    /// The digits placed, from 1, and 0 for an empty cell.
    pub(super) cells: [u8; 81],
    pub(super) empty: Cells,
    /// Where each digit may go. Between calls to [`Self::place`] and [`Self::tidy`] it also holds
    /// cells that have been filled.
    pub(super) places: Marks,
}

impl Position {
    /// The start of a solve, or `None` if the puzzle is not 9x9 or its givens conflict.
    pub(super) fn new(puzzle: Puzzle<'_>) -> Option<Self> {
        if puzzle.shape() != Shape::CLASSIC {
            return None;
        }
        let mut position = Self { cells: [0; 81], empty: Cells::ALL, places: [Cells::ALL; 9] };
        for (cell, &allowed) in puzzle.marks().unwrap_or_default().iter().enumerate() {
            for digit in Mask::ALL - Mask(allowed as u16) {
                position.places[digit] -= Cells::of(cell);
            }
        }
        let givens = puzzle.cells().iter().rev().fold(0, |set, &given| set << 1 | u128::from(given != 0));
        for cell in Cells(givens) {
            if !position.place(cell, usize::from(puzzle.cells()[cell]) - 1) {
                return None;
            }
        }
        position.tidy();
        Some(position)
    }

    /// Writes a digit in an empty cell, unless it cannot go there.
    #[inline]
    pub(super) fn place(&mut self, cell: usize, digit: usize) -> bool {
        let allowed = self.places[digit].contains(cell);
        if allowed {
            self.cells[cell] = digit as u8 + 1;
            self.empty -= Cells::of(cell);
            self.places[digit] -= peers(cell);
        }
        allowed
    }

    /// Takes the filled cells out of `places`.
    #[inline]
    pub(super) fn tidy(&mut self) {
        self.places.iter_mut().for_each(|places| *places &= self.empty);
    }
}

/// The digits and the units in which candidates have changed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Changes {
    pub(super) digits: Mask,
    units: u32,
}

impl Changes {
    pub(super) const EVERYWHERE: Self = Self { digits: Mask::ALL, units: (1 << 27) - 1 };

    #[inline]
    pub(super) fn add(&mut self, more: Self) {
        self.digits |= more.digits;
        self.units |= more.units;
    }

    /// The boxes, then the columns, then the rows.
    #[inline]
    pub(super) fn units(self) -> impl Iterator<Item = Unit> {
        Unit::among(self.units)
    }
}

/// A position with its candidates indexed three ways: by digit, by cell, and by unit and digit.
///
/// Digits count from 0 throughout `logic`, except in a `Step` and in `Position::cells`.
#[derive(Clone, Debug)]
pub(super) struct Board {
    position: Position,
    candidates: [Mask; 81],
    spots: [[Mask; 9]; 27],
}

impl Board {
    pub(super) fn new(position: &Position) -> Self {
        let blank = Position { places: Marks::default(), ..*position };
        let mut board = Self { position: blank, candidates: [Mask::NONE; 81], spots: Default::default() };
        board.move_to(position);
        board
    }

    /// Brings the indexes up to date with another position.
    pub(super) fn move_to(&mut self, position: &Position) -> Changes {
        let mut changes = Changes::default();
        for digit in 0..9 {
            for cell in Cells(self.position.places[digit].0 ^ position.places[digit].0) {
                self.candidates[cell].0 ^= 1 << digit;
                changes.digits |= Mask::of(digit);
                for (unit, spot) in homes_of(cell) {
                    self.spots[unit.index()][digit].0 ^= 1 << spot;
                    changes.units |= 1 << unit.index();
                }
            }
        }
        self.position.clone_from(position);
        changes
    }

    #[inline]
    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    #[inline]
    pub(super) fn empty(&self) -> Cells {
        self.position.empty
    }

    #[inline]
    pub(super) fn marks(&self) -> &Marks {
        &self.position.places
    }

    /// The cells where `digit` may go.
    #[inline]
    pub(super) fn places(&self, digit: usize) -> Cells {
        self.position.places[digit]
    }

    /// The digits that `cell` may hold: none if it is filled.
    #[inline]
    pub(super) fn candidates(&self, cell: usize) -> Mask {
        self.candidates[cell]
    }

    /// The candidates at each position of `unit`.
    #[inline]
    pub(super) fn candidates_in(&self, unit: Unit) -> [Mask; 9] {
        std::array::from_fn(|position| self.candidates[unit.cell(position)])
    }

    /// For each digit, the positions in `unit` where it may go.
    #[inline]
    pub(super) fn spots(&self, unit: Unit) -> &[Mask; 9] {
        &self.spots[unit.index()]
    }

    /// For each row, or each column, the positions where `digit` may go.
    #[inline]
    pub(super) fn line_spots(&self, kind: Kind, digit: usize) -> [Mask; 9] {
        std::array::from_fn(|line| self.spots(kind.unit(line))[digit])
    }

    /// The number of cells in `unit` that still have candidates.
    #[inline]
    pub(super) fn open_cells(&self, unit: Unit) -> usize {
        self.spots(unit).iter().fold(Mask::NONE, |open, &spots| open | spots).len()
    }

    /// The cells with exactly two candidates, and those with exactly three.
    pub(super) fn pairs_and_triples(&self) -> (Cells, Cells) {
        let mut at_least = [Cells::NONE; 4];
        for &places in self.marks() {
            for count in (1..4).rev() {
                at_least[count] |= at_least[count - 1] & places;
            }
            at_least[0] |= places;
        }
        (at_least[1] - at_least[2], at_least[2] - at_least[3])
    }

    /// Whether an empty cell has no candidate left.
    pub(super) fn is_broken(&self) -> bool {
        Cells(CellCounts::across(self.marks()).some) != self.empty()
    }

    /// The candidates for `digits` in `cells`.
    #[inline]
    pub(super) fn marks_of(&self, digits: Mask, cells: Cells) -> Marks {
        let mut marks = Marks::default();
        for digit in digits {
            marks[digit] = self.places(digit) & cells;
        }
        marks
    }
}
