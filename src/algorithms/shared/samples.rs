//! Puzzles of every size for the tests of the stochastic solvers.

use crate::base::random::Rng;
use crate::puzzle::{Grid, Puzzle, Puzzles, Shape, Symmetry};

/// A scrambled full grid of which each cell is kept with probability `given`.
pub(crate) fn random_instance(shape: Shape, given: f64, rng: &mut Rng) -> Grid {
    let (side, height) = (shape.side(), shape.box_height());
    let shifted = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        ((row % height * shape.box_width() + row / height + column) % side + 1) as u8
    };
    let cells: Vec<u8> = (0..shape.cells()).map(|cell| shifted(cell) * u8::from(rng.chance(given))).collect();
    let mut scrambled = Puzzles::default();
    Symmetry::random(shape, rng).apply(Puzzle::new(shape, &cells), &mut scrambled);
    Grid::from_cells(scrambled.batch().cells()).unwrap()
}
