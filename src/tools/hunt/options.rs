//! What to hunt for, and for how long.

use std::time::Duration;

use crate::formats::{ReadOptions, Source};
use crate::solver::Goal;

/// The flags of `dokubench hunt`.
#[derive(Clone, Debug)]
#[must_use]
pub struct HuntOptions {
    pub(crate) starters: Vec<Source>,
    pub(crate) reading: ReadOptions,
    /// `None` if it was not set, and `Some(None)` for no limit.
    pub(crate) time: Option<Option<Duration>>,
    pub(crate) rounds: Option<u64>,
    pub(crate) climbs: u32,
    pub(crate) count: u32,
    pub(crate) goal: Goal,
    pub(crate) node_limit: Option<u64>,
    pub(crate) seed: u64,
}

impl Default for HuntOptions {
    fn default() -> Self {
        let (starters, reading, time, rounds, node_limit) = Default::default();
        Self { starters, reading, time, rounds, climbs: 1, count: 10, goal: Goal::FIRST, node_limit, seed: 1 }
    }
}

impl HuntOptions {
    /// Adds puzzles to start from, in place of the built-in datasets.
    pub fn input(mut self, source: impl Into<Source>) -> Self {
        self.starters.push(source.into());
        self
    }

    /// How long to search, or `None`. The default is a minute, unless [`rounds`](Self::rounds) is set.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: Some(time.into()), ..self }
    }

    /// Ends each climb after so many rounds, with the same result on any machine.
    pub fn rounds(self, rounds: u64) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Separate searches, which share the time and the finds. One search finds close relatives.
    pub fn climbs(self, climbs: u32) -> Self {
        Self { climbs, ..self }
    }

    /// How many of the worst puzzles to keep. The default is 10.
    pub fn count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// Has the solver also prove that there is no second solution.
    pub fn unique(self, unique: bool) -> Self {
        Self { goal: if unique { Goal::UNIQUE } else { Goal::FIRST }, ..self }
    }

    /// Stops each attempt at so many nodes.
    pub fn node_limit(self, nodes: u64) -> Self {
        Self { node_limit: Some(nodes), ..self }
    }

    /// The seed of the search.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}
