//! The transformations that turn a puzzle into an equivalent one.

use super::{Puzzle, Puzzles, Shape};
use crate::base::random::Rng;

const MAX_SIDE: usize = 25;

/// A relabelling of the digits, a reordering of the rows and columns that keeps the boxes whole,
/// and, where boxes are square, perhaps a transposition.
#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    side: usize,
    /// The new digit for each old one; a blank stays a blank.
    digits: [u8; MAX_SIDE + 1],
    /// The old row behind each new row.
    rows: [u8; MAX_SIDE],
    columns: [u8; MAX_SIDE],
    transposed: bool,
}

impl Symmetry {
    /// A symmetry drawn uniformly.
    pub(crate) fn random(shape: Shape, rng: &mut Rng) -> Self {
        let side = shape.side();
        let mut digits = std::array::from_fn(|digit| digit as u8);
        rng.shuffle(&mut digits[1..=side]);
        Self {
            side,
            digits,
            rows: shuffled_lines(side, shape.box_height(), rng),
            columns: shuffled_lines(side, shape.box_width(), rng),
            transposed: shape.box_height() == shape.box_width() && rng.chance(0.5),
        }
    }

    /// Appends the image of `puzzle` to `out`.
    pub(crate) fn apply(&self, puzzle: Puzzle<'_>, out: &mut Puzzles) {
        let mut cells = [0; MAX_SIDE * MAX_SIDE];
        let cells = &mut cells[..self.side * self.side];
        self.apply_to_cells(puzzle.cells(), cells);
        let marks = puzzle.marks().map(|old| {
            let mut marks = vec![0; old.len()];
            self.rearrange(old, &mut marks, |mask| self.relabel_marks(mask));
            marks
        });
        out.push(Puzzle::new(puzzle.shape(), cells).with_marks(marks.as_deref()));
    }

    pub(crate) fn apply_to_cells(&self, old: &[u8], new: &mut [u8]) {
        self.rearrange(old, new, |digit| self.digits[usize::from(digit)]);
    }

    fn rearrange<T: Copy>(&self, old: &[T], new: &mut [T], relabel: impl Fn(T) -> T) {
        let (row_step, column_step) = if self.transposed { (1, self.side) } else { (self.side, 1) };
        for (new_row, &row) in new.chunks_exact_mut(self.side).zip(&self.rows) {
            for (cell, &column) in new_row.iter_mut().zip(&self.columns) {
                *cell = relabel(old[usize::from(row) * row_step + usize::from(column) * column_step]);
            }
        }
    }

    fn relabel_marks(&self, mask: u32) -> u32 {
        (0..self.side).filter(|bit| mask >> bit & 1 == 1).map(|bit| 1 << (self.digits[bit + 1] - 1)).sum()
    }
}

/// Shuffles the bands of `band_size` lines, and the lines inside each.
fn shuffled_lines(side: usize, band_size: usize, rng: &mut Rng) -> [u8; MAX_SIDE] {
    let mut bands = [0, 1, 2, 3, 4];
    rng.shuffle(&mut bands[..side / band_size]);
    let mut lines = [0; MAX_SIDE];
    for (members, band) in lines[..side].chunks_exact_mut(band_size).zip(bands) {
        for (offset, line) in members.iter_mut().enumerate() {
            *line = (band * band_size + offset) as u8;
        }
        rng.shuffle(members);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{samples::full_grid, verify};

    #[test]
    fn the_image_of_a_solution_solves_the_image_of_its_puzzle_at_every_size() {
        let mut rng = Rng::new(7);
        for shape in Shape::ALL {
            let solution: Vec<u8> = full_grid(shape).collect();
            let cells: Vec<u8> = solution.iter().map(|&digit| digit * u8::from(rng.chance(0.5))).collect();
            let marks: Vec<u32> = solution.iter().map(|&digit| 1 << (digit - 1) | 1).collect();
            let mut moved = false;
            for _ in 0..50 {
                let symmetry = Symmetry::random(shape, &mut rng);
                let (mut puzzles, mut solutions) = (Puzzles::default(), Puzzles::default());
                symmetry.apply(Puzzle::new(shape, &cells).with_marks(Some(&marks)), &mut puzzles);
                symmetry.apply(Puzzle::new(shape, &solution), &mut solutions);
                assert_eq!(verify(puzzles.batch().get(0), solutions.batch().cells()), Ok(()));
                moved |= puzzles.batch().cells() != cells;
            }
            assert!(moved);
        }
    }
}
