//! The two kinds of row: an attempt, and a timed chunk of attempts.

use crate::referee::Status;

#[rustfmt::skip]
pub(super) const RESULT_COLUMNS: [&str; 14] = [
    "dataset", "grade", "puzzle", "solver", "repeat", "status", "time_ns", "nodes", "guesses", "trials", "clues",
    "rating", "space_log10", "chunk",
];

#[rustfmt::skip]
pub(super) const CHUNK_COLUMNS: [&str; 13] = [
    "chunk", "dataset", "grade", "solver", "repeat", "offset", "puzzles", "successes", "nodes", "time_ns", "wall_ns",
    "cpu_ns", "reference_ns",
];

/// How much of each table holds whole chunks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(super) result_bytes: u64,
    pub(super) chunk_bytes: u64,
}

/// One solver's attempt at one puzzle. A figure that is not known is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attempt {
    /// The puzzle's position in its dataset, from 1.
    pub puzzle: u32,
    /// How it ended.
    pub status: Status,
    /// `None` for a batch solver, and for an attempt that was never made or never returned.
    pub time_ns: Option<u64>,
    /// Work in the solver's own unit.
    pub nodes: Option<u64>,
    /// Branches taken while an alternative remained.
    pub guesses: Option<u64>,
    /// Placements tried in looking ahead.
    pub trials: Option<u64>,
    /// The puzzle's givens.
    pub clues: u16,
    /// The puzzle's rating: the file's own, or a computed one.
    pub rating: Option<f32>,
    /// For a blind enumeration, the base-10 logarithm of the nodes that would exhaust it.
    pub space_log10: Option<f32>,
}

/// Consecutive attempts by one solver on one group, timed together: a row of `chunks.csv`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Chunk {
    /// Its place in the schedule of the whole run, the same on any thread count and in any shard.
    pub(crate) serial: u64,
    /// An index into `Manifest::groups`.
    pub(crate) group: usize,
    /// An index into `Manifest::solvers`.
    pub(crate) solver: usize,
    /// The round, from 1.
    pub(crate) repeat: u32,
    /// How many puzzles come before it in the group's seeded order, which all solvers share.
    pub(crate) offset: u32,
    pub(crate) puzzles: u32,
    /// The attempts that ended in a correct verdict.
    pub(crate) successes: u32,
    pub(crate) nodes: Option<u64>,
    /// The solver's time for all the attempts, failed ones too. `None` if it made none.
    pub(crate) time_ns: Option<u64>,
    /// The time that passed on the worker thread meanwhile.
    pub(crate) wall_ns: u64,
    /// The CPU time of that thread. `None` for a solver in another process.
    pub(crate) cpu_ns: Option<u64>,
    /// The time of the fixed reference workload on that thread just before, when it was run.
    pub(crate) reference_ns: Option<u64>,
}
