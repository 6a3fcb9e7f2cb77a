//! Counting the cells of a set in all rows, columns or boxes at once, with shifts and masks.

use super::sets::Cells;

/// The first column.
pub(super) const LEFT_EDGE: u128 = repeat(repeat(1, 9), 27);
/// The first row.
pub(super) const TOP_EDGE: u128 = repeat(repeat(1, 1), 3);
/// The top left cell of each box.
pub(super) const BOX_CORNERS: u128 = repeat(repeat(1, 3), 27);
/// The first cell of each three that a box shares with a row.
pub(super) const MINIROWS: u128 = repeat(BOX_CORNERS, 9);
/// The first cell of each three that a box shares with a column.
pub(super) const MINICOLUMNS: u128 = repeat(BOX_CORNERS, 1);

/// Three copies of `bits`, each `step` cells after the last.
#[inline]
pub(super) const fn repeat(bits: u128, step: u32) -> u128 {
    bits | bits << step | bits << (2 * step)
}

/// For each cell, a count that stops at two.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CellCounts {
    pub(super) some: u128,
    pub(super) several: u128,
}

impl CellCounts {
    #[inline]
    pub(super) fn of(cells: Cells) -> Self {
        Self { some: cells.0, several: 0 }
    }

    /// How many of `sets` hold each cell.
    #[inline]
    pub(super) fn across(sets: &[Cells; 9]) -> Self {
        sets.iter().fold(Self::default(), |sum, set| Self {
            some: sum.some | set.0,
            several: sum.several | sum.some & set.0,
        })
    }

    /// Adds to each cell's count those of the cells `step` and twice `step` after it.
    #[inline]
    pub(super) fn gather(self, step: u32) -> Self {
        let (a, b, c) = (self.some, self.some >> step, self.some >> (2 * step));
        let carried = self.several | self.several >> step | self.several >> (2 * step);
        Self { some: a | b | c, several: carried | a & b | (a | b) & c }
    }

    #[inline]
    pub(super) fn exactly_one(self) -> u128 {
        self.some & !self.several
    }
}

/// The members of `cells` that are alone in their box.
#[inline]
pub(super) fn alone_in_box(cells: Cells) -> Cells {
    let corners = CellCounts::of(cells).gather(1).gather(9).exactly_one() & BOX_CORNERS;
    cells & Cells(repeat(repeat(corners, 1), 9))
}

/// The members of `cells` that are alone in their box, row or column.
#[inline]
pub(super) fn alone_in_unit(cells: Cells) -> Cells {
    let rows = CellCounts::of(cells).gather(1).gather(3).exactly_one() & LEFT_EDGE;
    let columns = CellCounts::of(cells).gather(27).gather(9).exactly_one() & TOP_EDGE;
    alone_in_box(cells) | cells & Cells(((rows << 9) - rows) | (columns * LEFT_EDGE))
}
