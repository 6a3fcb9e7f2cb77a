//! The state that `backtrack` and `mrv` search in: a list of the blanks, and the digits that each
//! row, column and box still lacks. Placing a digit, or taking it back, flips three bits.

use super::digits::Digits;
use crate::puzzle::{Puzzle, Shape};

/// A cell that was blank in the puzzle.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Blank {
    /// The digits that it may hold, whatever its units hold.
    pub(crate) marked: Digits,
    /// The digit last placed in it.
    pub(crate) placed: Digits,
    cell: u16,
    row: u8,
    column: u8,
    block: u8,
}

impl Blank {
    #[inline]
    pub(crate) fn cell(&self) -> usize {
        self.cell.into()
    }

    #[inline]
    pub(crate) fn units(&self) -> [usize; 3] {
        [self.row.into(), self.column.into(), self.block.into()]
    }

    /// Whether the two share a unit.
    #[inline]
    pub(crate) fn sees(&self, other: &Self) -> bool {
        (self.row == other.row) | (self.column == other.column) | (self.block == other.block)
    }
}

/// The digits that each unit has yet to place. Any byte can index it, which spares bounds checks.
pub(crate) struct MissingDigits([Digits; 256]);

impl MissingDigits {
    /// An empty grid.
    #[inline]
    pub(crate) fn everything(side: usize) -> Self {
        Self([Digits::all(side); 256])
    }

    /// Enters the givens and lists the blanks in reading order. `None` if the givens conflict.
    /// `shape` is the puzzle's, passed apart so that it can be a constant.
    #[inline(always)]
    pub(crate) fn load(shape: Shape, puzzle: Puzzle<'_>, blanks: &mut Vec<Blank>) -> Option<Self> {
        let mut missing = Self::everything(shape.side());
        blanks.clear();
        for (cell, &given) in puzzle.cells().iter().enumerate() {
            let [row, column, block] = shape.unit_numbers(cell).map(|unit| unit as u8);
            let marked = Digits::marked(puzzle, cell);
            let blank = Blank { marked, placed: Digits::NONE, cell: cell as u16, row, column, block };
            match given {
                0 => blanks.push(blank),
                _ if missing.allowed(&blank).contains(given) => missing.toggle(&blank, Digits::only(given)),
                _ => return None,
            }
        }
        Some(missing)
    }

    #[inline]
    pub(crate) fn of(&self, unit: usize) -> Digits {
        self.0[unit]
    }

    /// The candidates of a blank.
    #[inline]
    pub(crate) fn allowed(&self, blank: &Blank) -> Digits {
        blank.units().into_iter().fold(blank.marked, |allowed, unit| allowed & self.0[unit])
    }

    /// Places a digit, given as a set of one, or takes it back.
    #[inline]
    pub(crate) fn toggle(&mut self, blank: &Blank, digit: Digits) {
        for unit in blank.units() {
            self.0[unit] ^= digit;
        }
    }
}

/// Writes the givens, and the digit placed in each blank.
pub(crate) fn write_answer(puzzle: Puzzle<'_>, blanks: &[Blank], answer: &mut [u8]) {
    answer.copy_from_slice(puzzle.cells());
    for blank in blanks {
        answer[blank.cell()] = blank.placed.lowest();
    }
}
