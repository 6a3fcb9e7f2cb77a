//! The sizes of grid, and the rows, columns and boxes of each.

use std::fmt;

/// The size of a grid and of its boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    box_height: u8,
    box_width: u8,
}

impl Shape {
    /// The usual 9x9 grid.
    pub const CLASSIC: Self = Self::boxed(3, 3);

    pub(crate) const ALL: [Self; 6] = [
        Self::boxed(2, 2),
        Self::boxed(2, 3),
        Self::CLASSIC,
        Self::boxed(3, 4),
        Self::boxed(4, 4),
        Self::boxed(5, 5),
    ];

    pub(crate) const fn boxed(box_height: u8, box_width: u8) -> Self {
        Self { box_height, box_width }
    }

    /// The same size with its boxes turned, which differs only at 6x6 and 12x12.
    pub(crate) const fn transposed(self) -> Self {
        Self::boxed(self.box_width, self.box_height)
    }

    /// Whether its boxes are taller than wide, which only the reading options can ask for.
    #[inline(always)]
    pub(crate) const fn is_tall(self) -> bool {
        self.box_height > self.box_width
    }

    /// The shape with `side` rows: 4, 6, 9, 12, 16 or 25.
    pub fn with_side(side: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| shape.side() == side)
    }

    pub(crate) fn with_cells(cells: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| shape.cells() == cells)
    }

    /// The number of rows, which is also the number of columns, boxes and digits.
    #[inline]
    pub const fn side(self) -> usize {
        self.box_height() * self.box_width()
    }

    /// The number of cells.
    #[inline]
    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The rows in a box: 2 in a 6x6 grid, 3 in a 12x12 grid.
    #[inline]
    pub const fn box_height(self) -> usize {
        self.box_height as usize
    }

    /// The columns in a box: 3 in a 6x6 grid, 4 in a 12x12 grid.
    #[inline]
    pub const fn box_width(self) -> usize {
        self.box_width as usize
    }

    /// Swaps the rows and columns of each grid in `cells`.
    pub(crate) fn transpose<T: Copy>(self, cells: &[T]) -> Vec<T> {
        let (side, count) = (self.side(), self.cells());
        (0..cells.len()).map(|at| cells[at / count * count + at % side * side + at % count / side]).collect()
    }

    /// The row, column and box of a cell, each counted from 0 in reading order among its own kind.
    #[inline]
    pub const fn units_of(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.side(), cell % self.side());
        [row, column, row / self.box_height() * self.box_height() + column / self.box_width()]
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}x{0}", self.side())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_of_a_6x6_grid_are_two_rows_by_three_columns() {
        let shape = Shape::with_side(6).unwrap();
        let boxes: String = (0..36).map(|cell| shape.units_of(cell)[2].to_string()).collect();
        assert_eq!(boxes, "000111000111222333222333444555444555");
    }
}
