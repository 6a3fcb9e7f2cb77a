//! The checked answers to consecutive puzzles.

use crate::puzzle::{Puzzle, Shape};
use crate::referee::Status;

/// The answers to some consecutive puzzles of one shape.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(super) shape: Shape,
    /// A grid for each puzzle, which is a solution only if its status says so.
    pub(super) grids: Vec<u8>,
    /// Each puzzle's status, and the number of solutions that was claimed.
    pub(super) verdicts: Vec<(Status, u64)>,
}

/// What became of one puzzle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// How the attempt ended, after checking.
    pub status: Status,
    /// The number of solutions, up to the limit. `None` unless the status is a success.
    pub count: Option<u64>,
    /// The first solution found.
    pub solution: Option<Puzzle<'a>>,
}

impl Default for Answers {
    fn default() -> Self {
        Self { shape: Shape::CLASSIC, grids: Vec::new(), verdicts: Vec::new() }
    }
}

impl Answers {
    /// The answers, in the order of the puzzles.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        self.verdicts.iter().zip(self.grids.chunks_exact(self.shape.cells())).map(
            |(&(status, count), grid)| {
                let count = status.is_success().then_some(count);
                Answer { status, count, solution: (count > Some(0)).then(|| Puzzle::new(self.shape, grid)) }
            },
        )
    }
}
