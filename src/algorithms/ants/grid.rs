//! An ant's copy of the puzzle, which places singles and carries on past contradictions.
//!
//! An ordinary solver drops a grid at its first contradiction. An ant is judged by how many cells it
//! fills, so here a cell without candidates just stays blank.

use crate::algorithms::shared::digits::Digits;
use crate::puzzle::{Puzzle, Shape};

/// The constraints set aside for each unit: one for each digit, rounded up to a power of two.
const PER_UNIT: usize = 32;

/// A cell, and a digit counted from 0.
type Placement = (usize, usize);

/// The constraints of one size of grid, and the queue of those that have one option left.
///
/// The first constraints are the cells, whose options are digits. Then come the digits of each row,
/// column and box, whose options are positions in that unit.
pub(super) struct Constraints {
    /// For each cell's three units: the unit's first constraint, and the cell's position in it.
    units_of: Vec<[(u16, u8); 3]>,
    /// The cell at each position of each unit, spaced as the constraints are.
    cells_of: Vec<[u16; PER_UNIT]>,
    singles: Vec<u16>,
    queued: usize,
}

/// A partly filled grid.
#[derive(Default)]
pub(super) struct AntGrid {
    cells: Vec<u8>,
    blanks: usize,
    /// A bit for each option of each constraint; none once the constraint is met.
    options: Vec<u32>,
}

impl AntGrid {
    pub(super) fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(super) fn blanks(&self) -> usize {
        self.blanks
    }

    /// The candidates of a cell, bit 0 for the digit 1: none, or else at least two.
    #[inline]
    pub(super) fn candidates(&self, cell: usize) -> u32 {
        self.options[cell]
    }

    /// Becomes a copy of `other`, without allocating once it has the right size.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.cells.clone_from(&other.cells);
        self.options.clone_from(&other.options);
        self.blanks = other.blanks;
    }
}

impl Constraints {
    pub(super) fn new(shape: Shape) -> Self {
        let mut cells_of = vec![[0; PER_UNIT]; shape.units().len()];
        let mut units_of = vec![[(0, 0); 3]; shape.cells()];
        for (unit, cells) in shape.units().enumerate() {
            for (position, cell) in cells.enumerate() {
                cells_of[unit][position] = cell as u16;
                units_of[cell][unit / shape.side()] =
                    ((shape.cells() + unit * PER_UNIT) as u16, position as u8);
            }
        }
        // A constraint is queued at most once, and the queue writes one entry ahead.
        Self { units_of, cells_of, singles: vec![0; 4 * shape.cells() + 1], queued: 0 }
    }

    /// The givens of a puzzle, which must not conflict, and all the singles that follow.
    pub(super) fn start(&mut self, puzzle: Puzzle<'_>) -> AntGrid {
        let cells = puzzle.cells();
        let options = vec![0; cells.len() + self.cells_of.len() * PER_UNIT];
        let mut grid = AntGrid { cells: vec![0; cells.len()], blanks: cells.len(), options };
        for (cell, &given) in cells.iter().enumerate() {
            let digits = if given == 0 { Digits::marked(puzzle, cell) } else { Digits::only(given) };
            for (constraint, option) in
                digits.flat_map(|digit| self.constraints_of((cell, usize::from(digit - 1))))
            {
                grid.options[constraint] |= 1 << option;
            }
        }
        // The cells are queued first, so every given is placed before anything that follows from it.
        grid.options
            .iter()
            .enumerate()
            .for_each(|(constraint, &options)| self.queue_if_single(constraint, options));
        self.place_singles(&mut grid);
        grid
    }

    /// Writes a candidate, counted from 0, in its cell, and then all the singles that follow.
    pub(super) fn choose(&mut self, grid: &mut AntGrid, placement: Placement) {
        self.place(grid, placement);
        self.place_singles(grid);
    }

    fn place_singles(&mut self, grid: &mut AntGrid) {
        let mut next = 0;
        while next < self.queued {
            let constraint = usize::from(self.singles[next]);
            next += 1;
            // Since it was queued, the constraint may have been met or have lost its last option.
            if grid.options[constraint] != 0 {
                self.place(grid, self.placement(constraint, grid.options[constraint]));
            }
        }
        self.queued = 0;
    }

    /// Meets the four constraints of a placement, and removes its rivals in them.
    #[inline]
    fn place(&mut self, grid: &mut AntGrid, (cell, digit): Placement) {
        grid.cells[cell] = digit as u8 + 1;
        grid.blanks -= 1;
        for (met, chosen) in self.constraints_of((cell, digit)) {
            let mut rivals = std::mem::take(&mut grid.options[met]) & !(1 << chosen);
            while rivals != 0 {
                for (constraint, option) in self.constraints_of(self.placement(met, rivals)) {
                    grid.options[constraint] &= !(1 << option);
                    self.queue_if_single(constraint, grid.options[constraint]);
                }
                rivals &= rivals - 1;
            }
        }
    }

    #[inline]
    fn queue_if_single(&mut self, constraint: usize, options: u32) {
        // Writing either way avoids a branch that the processor cannot predict.
        self.singles[self.queued] = constraint as u16;
        self.queued += usize::from(options.is_power_of_two());
    }

    /// The four constraints that a placement would meet, and which option of each it is.
    #[inline]
    fn constraints_of(&self, (cell, digit): Placement) -> [(usize, usize); 4] {
        let [row, column, block] =
            self.units_of[cell].map(|(first, position)| (usize::from(first) + digit, usize::from(position)));
        [(cell, digit), row, column, block]
    }

    /// The placement that is the lowest of a constraint's `options`.
    #[inline]
    fn placement(&self, constraint: usize, options: u32) -> Placement {
        let option = options.trailing_zeros() as usize;
        match constraint.checked_sub(self.units_of.len()) {
            None => (constraint, option),
            Some(index) => (usize::from(self.cells_of[index / PER_UNIT][option]), index % PER_UNIT),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;
    use crate::puzzle::samples::random_instance;

    #[test]
    fn a_grid_never_breaks_a_rule_and_leaves_blank_only_cells_that_no_digit_fits() {
        let mut rng = Rng::new(3);
        let mut dead_cells = 0;
        for shape in Shape::ALL {
            let instance = random_instance(shape, 0.3, &mut rng);
            let mut constraints = Constraints::new(shape);
            let mut grid = constraints.start(instance.puzzle());
            for cell in 0..shape.cells() {
                let candidates = grid.candidates(cell);
                if candidates != 0 {
                    assert!(candidates.count_ones() >= 2);
                    constraints.choose(&mut grid, (cell, candidates.trailing_zeros() as usize));
                }
            }
            assert!(!Puzzle::new(shape, grid.cells()).has_conflict());
            let blanks: Vec<_> = (0..shape.cells()).filter(|&cell| grid.cells()[cell] == 0).collect();
            assert_eq!(blanks.len(), grid.blanks());
            dead_cells += blanks.len();
            for (cell, digit) in blanks.iter().flat_map(|&cell| (1..=shape.side()).map(move |d| (cell, d))) {
                let mut cells = grid.cells().to_vec();
                cells[cell] = digit as u8;
                assert!(Puzzle::new(shape, &cells).has_conflict());
            }
        }
        assert!(dead_cells > 0);
    }
}
