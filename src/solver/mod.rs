//! The interface between the harness and a solver. No algorithm lives here.

mod algorithm;
mod meter;
mod outcome;
mod parameter;
mod readings;
mod registry;
mod transposed;

pub use algorithm::Algorithm;
pub(crate) use algorithm::ExternalInfo;
pub use meter::{Limits, Meter, Stop};
pub use outcome::{Claim, Outcome};
pub use parameter::{Parameter, Settings};
pub(crate) use readings::{BELOW_RESOLUTION, Counter, Readings};
pub use registry::{Contestant, Registry};

use crate::puzzle::{Batch, Puzzle};

/// How far a solver should go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal(u64);

impl Goal {
    /// Find one solution.
    pub const FIRST: Self = Self(1);
    /// Find one solution, then a second or a proof that there is none.
    pub const UNIQUE: Self = Self(2);

    /// Count the solutions, stopping at `limit` (at least 1).
    pub const fn count(limit: u64) -> Self {
        Self(if limit == 0 { 1 } else { limit })
    }

    /// The number of solutions at which to stop.
    #[inline]
    pub const fn limit(self) -> u64 {
        self.0
    }
}

/// One attempt at one puzzle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Task<'a> {
    /// The puzzle, whose givens may conflict.
    pub puzzle: Puzzle<'a>,
    /// How many solutions to look for.
    pub goal: Goal,
    /// The only source of randomness that a solver may use.
    pub seed: u64,
}

impl<'a> Task<'a> {
    /// An attempt at `puzzle`.
    #[inline]
    pub fn new(puzzle: Puzzle<'a>, goal: Goal, seed: u64) -> Self {
        Self { puzzle, goal, seed }
    }
}

/// A step of a solver at work, for replays and fitness curves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A digit was written.
    Place {
        /// The cell, from 0 in reading order.
        cell: usize,
        /// The digit, from 1.
        digit: u8,
        /// Whether an alternative remained.
        guess: bool,
    },
    /// A digit was taken back.
    Undo {
        /// The cell, from 0 in reading order.
        cell: usize,
    },
    /// An optimiser finished a generation.
    Generation {
        /// The conflicts in its best grid.
        best: u32,
    },
    /// A digit of the best grid of the next [`Generation`](Self::Generation). Cells that are not
    /// reported keep their digits. It comes only after [`Solver::show_best_grids`].
    Best {
        /// The cell, from 0 in reading order.
        cell: usize,
        /// The digit, from 1.
        digit: u8,
    },
}

/// A solver with its scratch memory. The harness builds one for each thread, outside the timer.
///
/// Nothing learnt on one puzzle may affect the next.
pub trait Solver: Send {
    /// Attempts one puzzle. Writes the first solution found to `answer`, which has a byte for each
    /// cell, and calls [`Meter::tick`] once a node.
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome;

    /// Attempts many puzzles, each with its own seed, stretch of `answers` and entry of `outcomes`.
    /// The limits apply to each puzzle separately.
    ///
    /// Override this, and declare [`Algorithm::batched`], if working on several at once is faster.
    fn solve_batch(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        seeds: &[u64],
        limits: &Limits,
        answers: &mut [u8],
        outcomes: &mut [Outcome],
    ) {
        let answers = answers.chunks_exact_mut(puzzles.shape().cells());
        for (((puzzle, &seed), answer), outcome) in puzzles.iter().zip(seeds).zip(answers).zip(outcomes) {
            *outcome = self.solve(Task::new(puzzle, goal, seed), &mut Meter::new(limits), answer);
        }
    }

    /// Does what [`solve`](Self::solve) does, and reports each step. Never timed. Returns `None`,
    /// as the default does, if the solver cannot show its steps.
    fn trace(
        &mut self,
        _task: Task<'_>,
        _meter: &mut Meter<'_>,
        _answer: &mut [u8],
        _observe: &mut dyn FnMut(Event),
    ) -> Option<Outcome> {
        None
    }

    /// Asks an optimiser to report [`Event::Best`] too in later traces.
    fn show_best_grids(&mut self) {}

    /// For solvers in other processes.
    #[doc(hidden)]
    fn readings(&mut self) -> Readings {
        Readings::default()
    }
}
