//! A grid that keeps the candidates of every blank cell, and the simplest deductions from them.

use super::digits::{Digits, Occurrences};
use super::geometry::{Array, Geometry};
use super::locked::Segments;
use crate::puzzle::Puzzle;

/// The grid cannot be completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contradiction;

/// A cell and the digit that must go in it.
pub(crate) type Single = (usize, u8);

/// The count of a filled cell: more than any blank has, so that it never has the fewest.
const FILLED: u8 = u8::MAX;

/// A partly filled grid with its candidates. To try something and take it back, work on a copy.
#[derive(Clone, Copy)]
pub(crate) struct Candidates<G: Geometry> {
    /// Empty for a filled cell.
    candidates: G::PerCell<Digits>,
    /// The size of each set of candidates, or `FILLED`.
    counts: G::PerCell<u8>,
    cells: G::PerCell<u8>,
    /// The digits that each unit has yet to place.
    missing: G::PerUnit<Digits>,
    /// Where the last hidden single was found.
    last_unit: usize,
}

impl<G: Geometry> Candidates<G> {
    /// The givens of a puzzle, and what they and its pencil marks leave to each blank. Fails if
    /// the givens conflict.
    pub(crate) fn new(puzzle: Puzzle<'_>) -> Result<Self, Contradiction> {
        let mut grid = Self {
            candidates: Array::filled(Digits::NONE),
            counts: Array::filled(FILLED),
            cells: Array::filled(0),
            missing: Array::filled(Digits::all(G::SIDE)),
            last_unit: 0,
        };
        grid.cells.as_mut().copy_from_slice(puzzle.cells());
        for (cell, &digit) in puzzle.cells().iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            if !grid.allowed(puzzle, cell).contains(digit) {
                return Err(Contradiction);
            }
            grid.enter_in_units(cell, digit);
        }
        for cell in (0..G::CELLS).filter(|&cell| puzzle.cells()[cell] == 0) {
            grid.candidates[cell] = grid.allowed(puzzle, cell);
            grid.counts[cell] = grid.candidates[cell].len() as u8;
        }
        Ok(grid)
    }

    #[inline]
    fn allowed(&self, puzzle: Puzzle<'_>, cell: usize) -> Digits {
        let [row, column, block] = G::SHAPE.unit_numbers(cell).map(|unit| self.missing[unit]);
        row & column & block & Digits::marked(puzzle, cell)
    }

    #[inline]
    fn enter_in_units(&mut self, cell: usize, digit: u8) {
        for unit in G::SHAPE.unit_numbers(cell) {
            self.missing[unit] -= Digits::only(digit);
        }
    }

    /// The digit in each cell, 0 for a blank.
    #[inline]
    pub(crate) fn cells(&self) -> &[u8] {
        self.cells.as_ref()
    }

    /// The candidates of a cell. A filled cell has none.
    #[inline]
    pub(crate) fn of(&self, cell: usize) -> Digits {
        self.candidates[cell]
    }

    /// The number of candidates of a blank. For a filled cell it is more than any blank has.
    #[inline]
    pub(crate) fn count(&self, cell: usize) -> u8 {
        self.counts[cell]
    }

    /// The digits that a unit has yet to place.
    #[inline]
    pub(crate) fn missing_from(&self, unit: usize) -> Digits {
        self.missing[unit]
    }

    /// Fills a cell with one of its candidates, and takes that candidate from its peers. A peer
    /// may be left with none.
    #[inline]
    pub(crate) fn place(&mut self, cell: usize, digit: u8) {
        debug_assert!(self.of(cell).contains(digit));
        for peer in G::SHAPE.peers(cell) {
            self.eliminate(peer, digit);
        }
        self.enter_in_units(cell, digit);
        self.cells[cell] = digit;
        self.candidates[cell] = Digits::NONE;
        self.counts[cell] = FILLED;
    }

    /// Takes a candidate from a cell, if it has it.
    #[inline]
    pub(crate) fn eliminate(&mut self, cell: usize, digit: u8) {
        self.counts[cell] -= u8::from(self.candidates[cell].contains(digit));
        self.candidates[cell] -= Digits::only(digit);
    }

    /// The first blank in reading order that has the fewest candidates; `None` if the grid is full.
    #[inline]
    pub(crate) fn fewest(&self) -> Option<usize> {
        let (cell, count) = first_smallest(self.counts.as_ref());
        (count != FILLED).then_some(cell)
    }

    /// A digit that has one place left in `unit`. Fails if some digit has none.
    #[inline(always)]
    pub(crate) fn hidden_single_in(&self, unit: usize) -> Result<Option<Single>, Contradiction> {
        let mut found = Occurrences::EMPTY;
        G::SHAPE.unit(unit).for_each(|cell| found.add(self.of(cell)));
        if found.somewhere != self.missing[unit] {
            return Err(Contradiction);
        }
        let Some(digit) = (found.somewhere - found.twice).next() else { return Ok(None) };
        Ok(G::SHAPE.unit(unit).find(|&cell| self.of(cell).contains(digit)).map(|cell| (cell, digit)))
    }

    /// A digit that has one place left in any unit. The search resumes where the last one ended.
    #[inline]
    pub(crate) fn hidden_single(&mut self) -> Result<Option<Single>, Contradiction> {
        for unit in (self.last_unit..G::UNITS).chain(0..self.last_unit) {
            if let Some(single) = self.hidden_single_in(unit)? {
                self.last_unit = unit;
                return Ok(Some(single));
            }
        }
        Ok(None)
    }

    /// Applies locked candidates once. Returns whether that eliminated any.
    pub(crate) fn eliminate_locked(&mut self) -> bool {
        let segments = Segments::<G>::narrowed(self.candidates.as_ref().iter().copied().enumerate());
        let mut changed = false;
        for cell in 0..G::CELLS {
            for digit in self.of(cell) - segments.allow(cell) {
                self.eliminate(cell, digit);
                changed = true;
            }
        }
        changed
    }
}

/// The position and value of the first smallest byte. Two passes that the processor can make 16 or
/// more bytes at a time are quicker than one that branches on every byte.
#[inline]
pub(crate) fn first_smallest(bytes: &[u8]) -> (usize, u8) {
    let smallest = bytes.iter().copied().fold(u8::MAX, u8::min);
    (memchr::memchr(smallest, bytes).unwrap_or(0), smallest)
}
