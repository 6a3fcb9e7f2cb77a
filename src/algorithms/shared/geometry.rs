//! A grid's [`Shape`] as a type, so that a solver is compiled for each size with fixed arrays and
//! loops of known length, and 9x9 pays nothing for the larger grids.

use std::ops::{Index, IndexMut};

use crate::puzzle::Shape;

/// Evaluates an expression with `G` standing for the [`Geometry`] of a shape, as in
/// `with_geometry!(shape, G => Box::new(MySolver::<G>::new()) as Box<dyn Solver>)`.
macro_rules! with_geometry {
    ($shape:expr, $G:ident => $body:expr) => {
        $crate::algorithms::shared::geometry::with_geometry!(@match $shape, $G, $body,
            4 Size4, 6 Size6, 9 Size9, 12 Size12, 16 Size16, 25 Size25)
    };
    (@match $shape:expr, $G:ident, $body:expr, $($side:literal $size:ident),*) => {
        match $shape.side() {
            $($side => {
                type $G = $crate::algorithms::shared::geometry::$size;
                $body
            })*
            side => unreachable!("no shape has {side} rows"),
        }
    };
}
pub(crate) use with_geometry;

/// One size of grid. A *unit* is a row, a column or a box; they are numbered in that order. The
/// *peers* of a cell are the other cells of its three units.
pub(crate) trait Geometry: Copy + Send + Sync + 'static {
    const BOX_HEIGHT: usize;
    const BOX_WIDTH: usize;
    const SIDE: usize = Self::BOX_HEIGHT * Self::BOX_WIDTH;
    const CELLS: usize = Self::SIDE * Self::SIDE;
    const UNITS: usize = 3 * Self::SIDE;

    /// An array with an entry for each cell.
    type PerCell<T: Copy + Send>: Array<T>;
    /// An array with an entry for each unit.
    type PerUnit<T: Copy + Send>: Array<T>;

    /// The row, column and box of a cell, as unit numbers.
    fn units_of(cell: usize) -> [usize; 3];
    /// The cells of a unit, in reading order.
    fn cells_of(unit: usize) -> impl Iterator<Item = usize>;
    /// The peers of a cell, in reading order.
    fn peers_of(cell: usize) -> impl Iterator<Item = usize>;
}

/// An array whose length comes from a [`Geometry`].
pub(crate) trait Array<T>:
    Copy + Send + AsRef<[T]> + AsMut<[T]> + Index<usize, Output = T> + IndexMut<usize>
{
    fn filled(value: T) -> Self;
}

impl<T: Copy + Send, const N: usize> Array<T> for [T; N] {
    #[inline]
    fn filled(value: T) -> Self {
        [value; N]
    }
}

/// The units and peers of one size, worked out by the compiler.
struct Tables<const SIDE: usize, const CELLS: usize, const UNITS: usize, const PEERS: usize> {
    units_of: [[u8; 3]; CELLS],
    cells_of: [[u16; SIDE]; UNITS],
    peers_of: [[u16; PEERS]; CELLS],
}

impl<const SIDE: usize, const CELLS: usize, const UNITS: usize, const PEERS: usize>
    Tables<SIDE, CELLS, UNITS, PEERS>
{
    const fn new(shape: Shape) -> Self {
        let mut tables =
            Self { units_of: [[0; 3]; CELLS], cells_of: [[0; SIDE]; UNITS], peers_of: [[0; PEERS]; CELLS] };
        let (height, width) = (shape.box_height(), shape.box_width());
        let mut cell = 0;
        while cell < CELLS {
            let [row, column, block] = shape.units_of(cell);
            tables.units_of[cell] = [row as u8, (SIDE + column) as u8, (2 * SIDE + block) as u8];
            tables.cells_of[row][column] = cell as u16;
            tables.cells_of[SIDE + column][row] = cell as u16;
            tables.cells_of[2 * SIDE + block][row % height * width + column % width] = cell as u16;
            tables.peers_of[cell] = Self::peers(row, column, height, width);
            cell += 1;
        }
        tables
    }

    const fn peers(row: usize, column: usize, height: usize, width: usize) -> [u16; PEERS] {
        let mut peers = [0; PEERS];
        let (mut found, mut other_row) = (0, 0);
        while other_row < SIDE {
            let (mut other_column, count) = if other_row == row {
                (0, SIDE)
            } else if other_row / height == row / height {
                (column / width * width, width)
            } else {
                (column, 1)
            };
            let end = other_column + count;
            while other_column < end {
                if other_row != row || other_column != column {
                    peers[found] = (other_row * SIDE + other_column) as u16;
                    found += 1;
                }
                other_column += 1;
            }
            other_row += 1;
        }
        peers
    }
}

macro_rules! size {
    ($name:ident, $index:literal) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name;

        const _: () = {
            const SHAPE: Shape = Shape::ALL[$index];
            const SIDE: usize = SHAPE.side();
            const PEERS: usize = 3 * SIDE - SHAPE.box_height() - SHAPE.box_width() - 1;
            const TABLES: &Tables<SIDE, { SIDE * SIDE }, { 3 * SIDE }, PEERS> = &Tables::new(SHAPE);

            impl Geometry for $name {
                const BOX_HEIGHT: usize = SHAPE.box_height();
                const BOX_WIDTH: usize = SHAPE.box_width();

                type PerCell<T: Copy + Send> = [T; SIDE * SIDE];
                type PerUnit<T: Copy + Send> = [T; 3 * SIDE];

                #[inline]
                fn units_of(cell: usize) -> [usize; 3] {
                    let units = &TABLES.units_of[cell];
                    [units[0].into(), units[1].into(), units[2].into()]
                }

                #[inline]
                fn cells_of(unit: usize) -> impl Iterator<Item = usize> {
                    TABLES.cells_of[unit].iter().map(|&cell| usize::from(cell))
                }

                #[inline]
                fn peers_of(cell: usize) -> impl Iterator<Item = usize> {
                    TABLES.peers_of[cell].iter().map(|&peer| usize::from(peer))
                }
            }
        };
    };
}

size!(Size4, 0);
size!(Size6, 1);
size!(Size9, 2);
size!(Size12, 3);
size!(Size16, 4);
size!(Size25, 5);

#[cfg(test)]
mod tests {
    use super::*;

    fn check<G: Geometry>(shape: Shape) {
        assert_eq!((G::BOX_HEIGHT, G::BOX_WIDTH), (shape.box_height(), shape.box_width()));
        for cell in 0..shape.cells() {
            let shares =
                |other: usize, kind: usize| shape.units_of(other)[kind] == shape.units_of(cell)[kind];
            for (kind, unit) in G::units_of(cell).into_iter().enumerate() {
                assert!(G::cells_of(unit).eq((0..shape.cells()).filter(|&other| shares(other, kind))));
            }
            let is_peer = |&other: &usize| other != cell && (0..3).any(|kind| shares(other, kind));
            assert!(G::peers_of(cell).eq((0..shape.cells()).filter(is_peer)));
        }
    }

    #[test]
    fn the_tables_agree_with_the_shape_at_every_size() {
        for shape in Shape::ALL {
            with_geometry!(shape, G => check::<G>(shape));
        }
    }
}
