//! The puzzles that a program is given together, and what it made of them.

use std::time::Duration;

use super::footprint::Footprint;
use super::no_answer::{NoAnswer, quoted};
use crate::base::limit::nanoseconds;
use crate::puzzle::{Batch, Puzzle, verify};
use crate::solver::{BELOW_RESOLUTION, Claim, Goal, Limits, Outcome, Stop};

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) puzzles: Batch<'a>,
    pub(super) seeds: &'a [u64],
    pub(super) goal: Goal,
    pub(super) limits: &'a Limits,
}

/// The result of a request.
#[derive(Default)]
pub(super) struct Round {
    /// Final results for the first puzzles: at least one, unless there is a `failure`.
    pub(super) replies: Vec<Reply>,
    /// A failure on one of the other puzzles, and the position in the request of the likeliest.
    pub(super) failure: Option<(usize, Reply)>,
    /// The longest wait for an answer.
    pub(super) longest_wait: Duration,
    /// The peak memory of its process, and its wait for a core during this round.
    pub(super) footprint: Footprint,
}

impl From<Reply> for Round {
    fn from(reply: Reply) -> Self {
        Self { replies: vec![reply], ..Self::default() }
    }
}

/// What became of one puzzle.
pub(super) struct Reply {
    pub(super) outcome: Outcome,
    /// Empty unless the program printed a grid.
    pub(super) grid: Vec<u8>,
    /// What to tell the user, if the program crashed or printed nonsense.
    pub(super) fault: Option<String>,
    pub(super) counters: Vec<(String, f64)>,
}

impl Reply {
    pub(super) fn claim(claim: impl Into<Claim>) -> Self {
        Self { outcome: Outcome::new(claim), grid: Vec::new(), fault: None, counters: Vec::new() }
    }

    pub(super) fn grid(grid: Vec<u8>) -> Self {
        Self { grid, ..Self::claim(Claim::Solved(1)) }
    }

    /// An answer that no checker will accept.
    pub(super) fn malformed(fault: String) -> Self {
        Self { fault: Some(fault), ..Self::grid(Vec::new()) }
    }

    /// A line that stands where an answer should.
    pub(super) fn unreadable(line: &str) -> Self {
        let line = quoted(line);
        Self::malformed(format!("printed {line}, which is no answer (--no-solution can make it one),"))
    }

    pub(super) fn missing(cause: &NoAnswer) -> Self {
        match cause {
            NoAnswer::Timeout => Self::claim(Stop::Timeout),
            NoAnswer::Cancelled => Self::claim(Stop::Cancelled),
            NoAnswer::TooMuchOutput => Self::malformed(cause.to_string()),
            NoAnswer::TooMuchMemory => Self::claim(Claim::MemoryLimit),
            NoAnswer::Exited(_) => Self { fault: Some(cause.to_string()), ..Self::claim(Claim::Crashed) },
        }
    }

    pub(super) fn took(mut self, time: Duration) -> Self {
        self.outcome.time_ns = Some(nanoseconds(time));
        self
    }

    /// As [`took`](Self::took), for a time that is only known not to be longer.
    pub(super) fn took_at_most(mut self, time: Duration) -> Self {
        self.counters.push((BELOW_RESOLUTION.to_owned(), 1.0));
        self.took(time)
    }

    /// As [`took`](Self::took), for a wait that may have run past the time limit.
    pub(super) fn waited(self, time: Duration, limits: &Limits) -> Self {
        self.took(time.min(limits.timeout.unwrap_or(time)))
    }

    pub(super) fn solves(&self, puzzle: Puzzle<'_>) -> bool {
        verify(puzzle, &self.grid).is_ok()
    }

    pub(super) fn is_wrong_grid(&self, puzzle: Puzzle<'_>) -> bool {
        matches!(self.outcome.claim, Claim::Solved(_)) && !self.solves(puzzle)
    }
}

impl Round {
    /// Makes what went wrong on one of several puzzles a failure to be sought, or else the last reply.
    pub(super) fn fail(&mut self, failure: Reply, request: Request<'_>) {
        if self.replies.len() + 1 == request.puzzles.len() {
            self.replies.push(failure);
        } else {
            self.failure = Some((self.replies.len(), failure));
        }
    }
}
