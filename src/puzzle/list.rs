//! Many puzzles of one shape, stored back to back.

use std::ops::Range;

use super::{Puzzle, Shape};
use crate::base::error::{Result, bail, ensure};

/// Borrowed puzzles of one shape, back to back in memory.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    shape: Shape,
    cells: &'a [u8],
    marks: Option<&'a [u32]>,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(crate) fn new(shape: Shape, cells: &'a [u8]) -> Self {
        debug_assert!(cells.len().is_multiple_of(shape.cells()));
        Self { shape, cells, marks: None }
    }

    /// The size of every grid.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The cells of all the puzzles, one puzzle after another.
    #[inline]
    pub fn cells(self) -> &'a [u8] {
        self.cells
    }

    /// The number of puzzles.
    #[inline]
    pub fn len(self) -> usize {
        self.cells.len() / self.shape.cells()
    }

    /// Whether there is no puzzle.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.cells.is_empty()
    }

    /// The puzzles in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Puzzle<'a>> {
        let size = self.shape.cells();
        self.cells.chunks_exact(size).enumerate().map(move |(index, cells)| {
            Puzzle::new(self.shape, cells).with_marks(self.marks.map(|marks| &marks[index * size..][..size]))
        })
    }

    /// The puzzles in smaller batches of `size`, of which the last may be shorter.
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        let size = size.max(1);
        (0..self.len())
            .step_by(size)
            .map(move |start| self.slice(start..self.len().min(start.saturating_add(size))))
    }

    #[inline]
    pub(crate) fn has_marks(self) -> bool {
        self.marks.is_some()
    }

    #[inline]
    pub(crate) fn get(self, index: usize) -> Puzzle<'a> {
        let one = self.slice(index..index + 1);
        Puzzle::new(self.shape, one.cells).with_marks(one.marks)
    }

    #[inline]
    pub(crate) fn slice(self, puzzles: Range<usize>) -> Self {
        let cells = puzzles.start * self.shape.cells()..puzzles.end * self.shape.cells();
        Self {
            shape: self.shape,
            marks: self.marks.map(|marks| &marks[cells.clone()]),
            cells: &self.cells[cells],
        }
    }
}

impl<'a> Batch<'a> {
    /// Grids of one shape, back to back: a byte a cell, 0 for a blank.
    pub fn from_cells(shape: Shape, cells: &'a [u8]) -> Result<Self> {
        let (length, each) = (cells.len(), shape.cells());
        ensure!(
            length.is_multiple_of(each),
            Invalid,
            "{length} cells do not make {shape} grids, of {each} each"
        );
        shape.check_digits("grid", cells, 0).map(|()| Self::new(shape, cells))
    }
}

impl Shape {
    /// `before` is the number of grids before these.
    pub(crate) fn check_digits(self, what: &str, cells: &[u8], before: usize) -> Result<()> {
        // The maximum has no early exit, so it vectorises.
        let highest = cells.iter().fold(0, |highest, &digit| digit.max(highest));
        let is_wrong = |&digit: &u8| usize::from(digit) > self.side();
        let Some(at) = is_wrong(&highest).then(|| cells.iter().position(is_wrong)).flatten() else {
            return Ok(());
        };
        let (grid, cell) = (before + at / self.cells() + 1, at % self.cells() + 1);
        bail!(Invalid, "{what} {grid}: cell {cell} is {}, which is no digit of a {self} grid", cells[at])
    }
}

impl<'a> From<Puzzle<'a>> for Batch<'a> {
    #[inline]
    fn from(puzzle: Puzzle<'a>) -> Self {
        Self { shape: puzzle.shape(), cells: puzzle.cells(), marks: puzzle.marks() }
    }
}

/// An owned list of puzzles of one shape. All of them have pencil marks, or none has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Puzzles {
    shape: Shape,
    cells: Vec<u8>,
    marks: Vec<u32>,
}

impl Default for Puzzles {
    fn default() -> Self {
        Self { shape: Shape::CLASSIC, cells: Vec::new(), marks: Vec::new() }
    }
}

impl Puzzles {
    #[inline]
    pub(crate) fn batch(&self) -> Batch<'_> {
        let marks = (!self.marks.is_empty()).then_some(&self.marks[..]);
        Batch { shape: self.shape, cells: &self.cells, marks }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.batch().len()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.cells.clear();
        self.marks.clear();
    }

    /// Whether `puzzle` is of the same kind as those in the list. An empty list takes any.
    #[inline]
    pub(crate) fn accepts(&self, puzzle: Puzzle<'_>) -> bool {
        self.is_empty() || (puzzle.shape() == self.shape && puzzle.marks().is_none() == self.marks.is_empty())
    }

    #[inline]
    pub(crate) fn push(&mut self, puzzle: Puzzle<'_>) {
        assert!(self.accepts(puzzle), "a list holds puzzles of one kind");
        self.shape = puzzle.shape();
        self.cells.extend_from_slice(puzzle.cells());
        self.marks.extend_from_slice(puzzle.marks().unwrap_or_default());
    }
}

impl<'a> FromIterator<Puzzle<'a>> for Puzzles {
    fn from_iter<I: IntoIterator<Item = Puzzle<'a>>>(puzzles: I) -> Self {
        let mut list = Self::default();
        puzzles.into_iter().for_each(|puzzle| list.push(puzzle));
        list
    }
}
