//! Grids filled box by box, which `genetic`, `memetic` and `anneal` try to improve.
//!
//! A *filling* gives every box's blanks the digits that the box lacks, in some order. It keeps the
//! givens and every box is right, so only rows and columns can be wrong. Its *conflicts* are the
//! digits missing from the rows and columns, and a filling with none is a solution. A filling is
//! stored as one digit for each blank, box after box.

use std::ops::Range;

use crate::base::random::Rng;
use crate::puzzle::Puzzle;

/// Rows and columns are both *lines*: the rows from 0, the columns from `FIRST_COLUMN`.
const FIRST_COLUMN: usize = 32;
/// Room for every line and every digit. As powers of two, they make an index cheap to bound.
const LINES: usize = 64;
const DIGITS: usize = 32;

#[derive(Clone, Copy)]
struct Blank {
    cell: u16,
    row: u8,
    column: u8,
}

impl Blank {
    #[inline]
    fn lines(self) -> [usize; 2] {
        [usize::from(self.row) % LINES, usize::from(self.column) % LINES]
    }
}

/// What all fillings of one puzzle have in common.
pub(crate) struct FillingSpace {
    blanks: Vec<Blank>,
    /// The filling that has each box's digits in ascending order.
    ascending: Vec<u8>,
    /// The blanks of each box that has two or more, and so can be rearranged.
    boxes: Vec<Range<usize>>,
    /// The blanks of those boxes, each with the index of its box.
    movable: Vec<(usize, usize)>,
    /// Bit `d` is set if the line has the digit `d` as a given.
    givens: [u32; LINES],
    /// The same, spread out as the counts from which a [`ScoredFilling`] starts.
    given_counts: [[u8; DIGITS]; LINES],
}

impl FillingSpace {
    /// The fillings of a puzzle whose givens do not conflict.
    pub(crate) fn new(puzzle: Puzzle<'_>) -> Self {
        let mut space = Self {
            blanks: Vec::with_capacity(puzzle.cells().len()),
            ascending: Vec::with_capacity(puzzle.cells().len()),
            boxes: Vec::new(),
            movable: Vec::with_capacity(puzzle.cells().len()),
            givens: [0; LINES],
            given_counts: [[0; DIGITS]; LINES],
        };
        (0..puzzle.shape().side()).for_each(|index| space.add_box(puzzle, index));
        space
    }

    fn add_box(&mut self, puzzle: Puzzle<'_>, index: usize) {
        let side = puzzle.shape().side();
        let start = self.blanks.len();
        let mut given = 0u32;
        for cell in puzzle.shape().unit(2 * side + index) {
            let [row, column, _] = puzzle.shape().units_of(cell);
            let blank = Blank { cell: cell as u16, row: row as u8, column: (FIRST_COLUMN + column) as u8 };
            match puzzle.cells()[cell] {
                0 => self.blanks.push(blank),
                digit => {
                    given |= 1 << digit;
                    for line in blank.lines() {
                        self.givens[line] |= 1 << digit;
                        self.given_counts[line][usize::from(digit)] = 1;
                    }
                }
            }
        }
        self.ascending.extend((1..=side as u8).filter(|digit| given >> digit & 1 == 0));
        let blanks = start..self.blanks.len();
        if blanks.len() >= 2 {
            self.movable.extend(blanks.clone().map(|blank| (blank, self.boxes.len())));
            self.boxes.push(blanks);
        }
    }

    /// The length of a filling.
    pub(crate) fn blanks(&self) -> usize {
        self.blanks.len()
    }

    /// The cell of each digit of a filling.
    pub(crate) fn cells(&self) -> impl Iterator<Item = usize> {
        self.blanks.iter().map(|blank| blank.cell.into())
    }

    /// The stretch of a filling that belongs to each box with two or more blanks. If there is no
    /// such box, the puzzle has only one filling.
    pub(crate) fn boxes(&self) -> &[Range<usize>] {
        &self.boxes
    }

    /// Overwrites `filling` with one drawn uniformly.
    pub(crate) fn randomise(&self, filling: &mut [u8], rng: &mut Rng) {
        filling.copy_from_slice(&self.ascending);
        self.boxes.iter().for_each(|blanks| rng.shuffle(&mut filling[blanks.clone()]));
    }

    /// A random blank and another in the same box. There must be a box with two.
    #[inline(never)] // Inlined, it makes `anneal` slower.
    pub(crate) fn random_pair(&self, rng: &mut Rng) -> (usize, usize) {
        let (first, index) = self.movable[rng.below(self.movable.len())];
        let blanks = &self.boxes[index];
        let second = blanks.start + rng.below(blanks.len() - 1);
        (first, second + usize::from(second >= first))
    }

    /// Counts the conflicts. A line lacks one digit for each that it repeats.
    pub(crate) fn conflicts(&self, filling: &[u8]) -> u32 {
        let mut seen = self.givens;
        let mut repeats = 0;
        for (blank, &digit) in self.blanks.iter().zip(filling) {
            for line in blank.lines() {
                repeats += seen[line] >> digit & 1;
                seen[line] |= 1 << digit;
            }
        }
        repeats
    }

    /// The digits given in the row or column of a blank: bit `d` for the digit `d`.
    #[inline]
    pub(crate) fn givens_seen_by(&self, blank: usize) -> u32 {
        let [row, column] = self.blanks[blank].lines();
        self.givens[row] | self.givens[column]
    }

    /// Writes the whole grid: the givens of `puzzle`, and `filling` in its blanks.
    pub(crate) fn write(&self, puzzle: Puzzle<'_>, filling: &[u8], grid: &mut [u8]) {
        grid.copy_from_slice(puzzle.cells());
        self.cells().zip(filling).for_each(|(cell, &digit)| grid[cell] = digit);
    }
}

/// A filling that counts each digit in each line, so that judging a swap needs no recount.
pub(crate) struct ScoredFilling<'a> {
    space: &'a FillingSpace,
    filling: &'a mut [u8],
    /// How often each line holds each digit.
    counts: [[u8; DIGITS]; LINES],
    conflicts: u32,
}

impl<'a> ScoredFilling<'a> {
    pub(crate) fn new(space: &'a FillingSpace, filling: &'a mut [u8]) -> Self {
        let mut counts = space.given_counts;
        let mut conflicts = 0;
        for (blank, &digit) in space.blanks.iter().zip(&*filling) {
            for line in blank.lines() {
                let count = &mut counts[line][usize::from(digit) % DIGITS];
                conflicts += u32::from(*count > 0);
                *count += 1;
            }
        }
        Self { space, filling, counts, conflicts }
    }

    #[inline]
    pub(crate) fn conflicts(&self) -> u32 {
        self.conflicts
    }

    #[inline]
    pub(crate) fn digit(&self, blank: usize) -> u8 {
        self.filling[blank]
    }

    /// The change in conflicts, from -4 to 4, if two blanks of one box exchanged digits.
    #[inline]
    pub(crate) fn delta(&self, first: usize, second: usize) -> i32 {
        let ([a, b], crossings) = self.exchange(first, second);
        let replace = |line: usize, old: usize, new: usize| {
            i32::from(self.counts[line][old] == 1) - i32::from(self.counts[line][new] == 0)
        };
        let change = |(from, to)| i32::from(from != to) * (replace(from, a, b) + replace(to, b, a));
        change(crossings[0]) + change(crossings[1])
    }

    /// Makes a swap, given its [`delta`](Self::delta).
    #[inline]
    pub(crate) fn swap(&mut self, first: usize, second: usize, delta: i32) {
        let ([a, b], crossings) = self.exchange(first, second);
        for (from, to) in crossings {
            self.counts[from][a] -= 1;
            self.counts[to][a] += 1;
            self.counts[to][b] -= 1;
            self.counts[from][b] += 1;
        }
        self.filling.swap(first, second);
        self.conflicts = self.conflicts.wrapping_add_signed(delta);
    }

    /// The digits of two blanks, then their pair of rows and their pair of columns.
    #[inline]
    fn exchange(&self, first: usize, second: usize) -> ([usize; 2], [(usize, usize); 2]) {
        let digit = |blank: usize| usize::from(self.filling[blank]) % DIGITS;
        let (from, to) = (self.space.blanks[first].lines(), self.space.blanks[second].lines());
        ([digit(first), digit(second)], [(from[0], to[0]), (from[1], to[1])])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::puzzle::Shape;
    use crate::puzzle::samples::random_instance;

    /// The digits missing from the rows, the columns and the boxes of a whole grid.
    fn missing(shape: Shape, grid: &[u8]) -> [usize; 3] {
        [0, 1, 2].map(|kind| {
            let present: HashSet<_> =
                grid.iter().enumerate().map(|(cell, digit)| (shape.units_of(cell)[kind], digit)).collect();
            shape.cells() - present.len()
        })
    }

    #[test]
    fn conflicts_and_their_changes_agree_with_a_recount_of_the_whole_grid() {
        let mut rng = Rng::new(1);
        for shape in Shape::ALL {
            let instance = random_instance(shape, 0.3, &mut rng);
            let space = FillingSpace::new(instance.puzzle());
            let (mut filling, mut grid) = (vec![0; space.blanks()], vec![0; shape.cells()]);
            space.randomise(&mut filling, &mut rng);
            let mut scored = ScoredFilling::new(&space, &mut filling);
            for _ in 0..100 {
                space.write(instance.puzzle(), scored.filling, &mut grid);
                let [rows, columns, boxes] = missing(shape, &grid);
                assert_eq!((scored.conflicts() as usize, boxes), (rows + columns, 0));
                assert_eq!(space.conflicts(scored.filling), scored.conflicts());
                let (first, second) = space.random_pair(&mut rng);
                assert_ne!(first, second);
                scored.swap(first, second, scored.delta(first, second));
            }
        }
    }
}
