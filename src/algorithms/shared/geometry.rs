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

/// One size of grid. Its units and peers come from `SHAPE`.
pub(crate) trait Geometry: Copy + Send + Sync + 'static {
    const SHAPE: Shape;
    const BOX_HEIGHT: usize = Self::SHAPE.box_height();
    const BOX_WIDTH: usize = Self::SHAPE.box_width();
    const SIDE: usize = Self::BOX_HEIGHT * Self::BOX_WIDTH;
    const CELLS: usize = Self::SIDE * Self::SIDE;
    const UNITS: usize = 3 * Self::SIDE;

    /// An array with an entry for each cell.
    type PerCell<T: Copy + Send>: Array<T>;
    /// An array with an entry for each unit.
    type PerUnit<T: Copy + Send>: Array<T>;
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

macro_rules! size {
    ($name:ident, $index:literal) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name;

        impl Geometry for $name {
            const SHAPE: Shape = Shape::ALL[$index];

            type PerCell<T: Copy + Send> = [T; Self::CELLS];
            type PerUnit<T: Copy + Send> = [T; Self::UNITS];
        }
    };
}

size!(Size4, 0);
size!(Size6, 1);
size!(Size9, 2);
size!(Size12, 3);
size!(Size16, 4);
size!(Size25, 5);
