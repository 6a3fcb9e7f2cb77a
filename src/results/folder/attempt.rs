//! The two kinds of row: an attempt, and a timed chunk of attempts.

use std::borrow::Cow;

use crate::referee::Status;

#[rustfmt::skip]
pub(crate) const RESULT_COLUMNS: [&str; 14] = [
    "dataset", "grade", "puzzle", "solver", "repeat", "status", "time_ns", "nodes", "guesses", "trials", "clues",
    "rating", "space_log10", "chunk",
];

#[rustfmt::skip]
pub(super) const CHUNK_COLUMNS: [&str; 13] = [
    "chunk", "dataset", "grade", "solver", "repeat", "offset", "puzzles", "successes", "nodes", "time_ns", "wall_ns",
    "cpu_ns", "reference_ns",
];

/// The last columns of `chunks.csv`, which format 1 lacks.
pub(super) const LATER_COLUMNS: [&str; 2] = ["peak_bytes", "waited_ns"];

/// The column of `results.csv` for a solver's counter. It clashes with no other, there or as a mean in
/// `summary.csv`.
pub(super) fn counter_column(name: &str) -> Cow<'_, str> {
    let is_taken = RESULT_COLUMNS.contains(&name) || ["ns", "low_ns", "high_ns"].contains(&name);
    if is_taken { format!("solver_{name}").into() } else { name.into() }
}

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
    /// The time of the fixed reference workload just before its turns, when it was run.
    pub(crate) reference_ns: Option<u64>,
    /// The most memory that the solver's instance had held by the end.
    pub(crate) peak_bytes: Option<u64>,
    /// The time for which a program was ready to run and had no core.
    pub(crate) waited_ns: Option<u64>,
}

impl Chunk {
    /// The part of `wall_ns` in which the solver was not kept from a core, where that is known.
    pub(crate) fn running_ns(&self) -> Option<u64> {
        self.cpu_ns.or(self.waited_ns.map(|waited| self.wall_ns.saturating_sub(waited)))
    }

    /// As one with the attempts that come next.
    pub(crate) fn followed_by(self, next: Self) -> Self {
        let sum = |figure: fn(&Self) -> Option<u64>| {
            figure(&self).into_iter().chain(figure(&next)).reduce(u64::saturating_add)
        };
        let puzzles = self.puzzles + next.puzzles;
        let weighted_reference = sum(|part| Some(part.reference_ns?.saturating_mul(part.puzzles.into())));
        Self {
            puzzles,
            successes: self.successes + next.successes,
            nodes: sum(|part| part.nodes),
            time_ns: sum(|part| part.time_ns),
            wall_ns: self.wall_ns.saturating_add(next.wall_ns),
            cpu_ns: sum(|part| part.cpu_ns),
            waited_ns: sum(|part| part.waited_ns),
            reference_ns: weighted_reference.map(|total| total / u64::from(puzzles)),
            peak_bytes: self.peak_bytes.max(next.peak_bytes),
            ..self
        }
    }

    /// The place after its last puzzle.
    pub(crate) fn end(&self) -> u32 {
        self.offset + self.puzzles
    }
}
