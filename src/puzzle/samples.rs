//! Puzzles of every size, for tests.

use super::{Grid, Puzzle, Puzzles, Shape, Symmetry};
use crate::base::random::Rng;

/// A valid full grid, in which each row is the first one shifted.
pub(crate) fn full_grid(shape: Shape) -> impl Iterator<Item = u8> {
    let (side, height) = (shape.side(), shape.box_height());
    let shift = move |row: usize| row % height * shape.box_width() + row / height;
    (0..shape.cells()).map(move |cell| ((shift(cell / side) + cell) % side + 1) as u8)
}

/// A scrambled full grid of which each cell is kept with probability `given`.
pub(crate) fn random_instance(shape: Shape, given: f64, rng: &mut Rng) -> Grid {
    let cells: Vec<u8> = full_grid(shape).map(|digit| digit * u8::from(rng.chance(given))).collect();
    let mut scrambled = Puzzles::default();
    Symmetry::random(shape, rng).apply(Puzzle::new(shape, &cells), &mut scrambled);
    Grid::from_cells(scrambled.batch().cells()).unwrap()
}
