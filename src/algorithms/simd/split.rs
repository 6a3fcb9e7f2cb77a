//! The ways to replace a stuck grid by the grids of its alternatives.

use super::board::Board;
use super::slot::{CELLS, Cell, Digits};
use super::word::{LaneSet, Word};

/// A way to split a grid: the candidates of a [`Cell`] or, from [`FIRST_LINE`], the cells that a line has for a
/// digit. Those are numbered by digit and then by line, rows before columns.
pub(super) type Split = u8;
pub(super) const FIRST_LINE: Split = CELLS as Split;
pub(super) const LINES: usize = 18;
/// The cost of a split that the grid does not offer.
pub(super) const NEVER: u8 = u8::MAX;

/// One alternative: a digit in a cell. With no digit, it leaves the grid as it is.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) cell: Cell,
    pub(super) digit: Digits,
}

/// A split has up to nine branches: one cell with each digit, or one digit in each of a line's cells.
static CELLS_OF_BRANCHES: [[Cell; 16]; 256] = {
    let (mut cells, mut entry) = ([[Cell(0); 16]; 256], 0);
    while entry < (CELLS + 9 * LINES) * 9 {
        let (split, branch) = (entry / 9, entry % 9);
        cells[split][branch] =
            if split < CELLS { Cell(split as u8) } else { Cell::in_line((split - CELLS) % LINES, branch) };
        entry += 1;
    }
    cells
};

/// The cell of the branch that has this bit.
#[inline(always)]
pub(super) fn cell_of(split: Split, branch: u16) -> Cell {
    CELLS_OF_BRANCHES[usize::from(split)][u32::from(branch).trailing_zeros() as usize % 16]
}

/// The digit of a split on a line.
#[inline(always)]
pub(super) fn digit_of(split: Split) -> Digits {
    1 << (usize::from(split - FIRST_LINE) / LINES)
}

/// For each grid of a board, its cheapest split: the cost in the high byte of its lane, and the split in the low.
#[derive(Clone, Copy)]
pub(super) struct Choices<W, const BANDS: usize>(W);

impl<W: Word, const BANDS: usize> Choices<W, BANDS> {
    pub(super) const NONE: Self = Self(W::ZERO);

    /// From the cheapest in each lane.
    #[inline(always)]
    pub(super) fn new(word: W) -> Self {
        Self(Board::<W, BANDS>::over_bands(word, W::least))
    }

    #[inline(always)]
    pub(super) fn of(&self, grid: usize) -> Split {
        self.0.lane(grid * Board::<W, BANDS>::LANES_PER_GRID) as Split
    }

    /// Not zero where there is no split.
    #[inline(always)]
    fn missing(self) -> W {
        self.0.saturating_minus(W::splat((u16::from(NEVER) << 8) - 1))
    }

    /// The grids that have a split.
    #[inline(always)]
    pub(super) fn made(self) -> LaneSet {
        Board::<W, BANDS>::where_zero(self.missing())
    }

    /// Gives the others those of `second`.
    #[inline(always)]
    pub(super) fn or(self, second: Self) -> Self {
        Self(second.0 ^ (second.0 ^ self.0).where_zero(self.missing()))
    }

    #[inline(always)]
    pub(super) fn on_cells(self) -> LaneSet {
        let splits = self.0 & W::splat(0xFF);
        Board::<W, BANDS>::where_zero(splits.saturating_minus(W::splat(u16::from(FIRST_LINE) - 1)))
    }
}
