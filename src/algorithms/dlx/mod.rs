//! Knuth's Algorithm X with dancing links.
//!
//! Sudoku is an exact-cover problem. The matrix has a row for each way to put a digit in a cell,
//! and a column for each constraint: a cell holds a digit, or a row, column or box holds a given
//! digit. A solution is a set of rows with exactly one 1 in every column. The search takes the
//! column with the fewest 1s, and tries each row that has one there.
//!
//! A node is one row chosen, which is one placement. The givens are not counted.

#[cfg(test)]
mod drawing;
mod matrix;

use std::marker::PhantomData;

use self::matrix::{Link, Matrix};
use super::shared::candidates::Candidates;
use super::shared::geometry::{Geometry, with_geometry};
use super::shared::search::{Halt, Observer, Progress, TreeSearch};
use crate::puzzle::Puzzle;
use crate::solver::Algorithm;

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("dlx", "Knuth's Algorithm X with dancing links", |_, shape| {
        Ok(with_geometry!(shape, G => Dlx::<G>::new().boxed()))
    })
    .node("one row of the matrix chosen, which is one placement")
    .any_size()
    .pencil_marks()
}

/// The four columns in which the row for `digit` in `cell` has a 1.
#[inline]
fn columns_of<G: Geometry>(cell: usize, digit: u8) -> [usize; 4] {
    let [row, column, block] = G::SHAPE.unit_numbers(cell).map(|unit| digit_column::<G>(unit, digit));
    [cell, row, column, block]
}

/// The column that says that `unit` holds `digit`. The columns of the cells come first.
#[inline]
fn digit_column<G: Geometry>(unit: usize, digit: u8) -> usize {
    G::CELLS + unit * G::SIDE + usize::from(digit - 1)
}

struct Dlx<G> {
    matrix: Matrix,
    /// The cell and digit that each row of the matrix stands for.
    placements: Vec<(u16, u8)>,
    cells: Vec<u8>,
    geometry: PhantomData<G>,
}

impl<G: Geometry> Dlx<G> {
    const COLUMNS: usize = 4 * G::CELLS;

    fn new() -> Self {
        Self {
            matrix: Matrix::new(),
            placements: Vec::with_capacity(G::CELLS * G::SIDE),
            cells: vec![0; G::CELLS],
            geometry: PhantomData,
        }
    }

    /// Builds the matrix as it stands once the rows of the givens are chosen. Linking the rows
    /// that survive is much less work than linking all of them and unlinking most.
    fn encode(&mut self, grid: &Candidates<G>) {
        self.cells.copy_from_slice(grid.cells());
        self.matrix.reset(Self::COLUMNS);
        self.placements.clear();
        for (cell, &given) in grid.cells().iter().enumerate() {
            if given != 0 {
                columns_of::<G>(cell, given).into_iter().for_each(|column| self.matrix.satisfy(column));
            }
            for digit in grid.of(cell) {
                self.matrix.add_row(columns_of::<G>(cell, digit));
                self.placements.push((cell as u16, digit));
            }
        }
    }

    fn descend(&mut self, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        let (column, size) = match self.matrix.smallest_column(Self::COLUMNS) {
            None => return progress.solution(|answer| answer.copy_from_slice(&self.cells)),
            Some((_, 0)) => return Ok(()),
            Some(smallest) => smallest,
        };
        self.matrix.cover(column);
        let mut one = column;
        for alternatives in (0..size).rev() {
            one = self.matrix.below(one);
            self.try_row(one, alternatives > 0, progress)?;
        }
        self.matrix.uncover(column);
        Ok(())
    }

    #[inline]
    fn try_row(
        &mut self,
        one: Link,
        guess: bool,
        progress: &mut Progress<impl Observer>,
    ) -> Result<(), Halt> {
        let (cell, digit) = self.placements[Matrix::row_of(one, Self::COLUMNS)];
        let depth = progress.observer.depth();
        progress.place(cell.into(), digit, guess)?;
        self.cells[usize::from(cell)] = digit;
        self.matrix.cover_rest_of_row(one);
        self.descend(progress)?;
        self.matrix.uncover_rest_of_row(one);
        progress.observer.rewind(depth);
        Ok(())
    }
}

impl<G: Geometry> TreeSearch for Dlx<G> {
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        let Ok(grid) = Candidates::<G>::new(puzzle) else { return Ok(()) };
        self.encode(&grid);
        self.descend(progress)
    }
}
