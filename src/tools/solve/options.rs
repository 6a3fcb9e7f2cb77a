//! What is asked of every puzzle.

use std::time::Duration;

use crate::formats::ReadOptions;
use crate::solver::{Contestant, Goal};

/// The flags of `dokubench solve`. The default asks the fastest solver for one solution.
#[derive(Clone, Debug)]
#[must_use]
pub struct SolveOptions {
    pub(crate) solver: Option<Contestant>,
    pub(crate) goal: Goal,
    pub(crate) timeout: Option<Duration>,
    pub(crate) seed: u64,
    pub(crate) reading: ReadOptions,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { solver: None, goal: Goal::FIRST, timeout: None, seed: 1, reading: ReadOptions::default() }
    }
}

impl SolveOptions {
    /// Uses this solver, whose counts are then checked by another.
    pub fn solver(self, solver: Contestant) -> Self {
        Self { solver: Some(solver), ..self }
    }

    /// Counts the solutions, stopping at `limit`.
    pub fn count(self, limit: u64) -> Self {
        Self { goal: Goal::count(limit), ..self }
    }

    /// The time limit for one puzzle.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// The seed for solvers that use chance.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How the sources are read.
    pub fn reading(self, reading: ReadOptions) -> Self {
        Self { reading, ..self }
    }
}
