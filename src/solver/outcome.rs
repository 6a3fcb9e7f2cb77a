//! What a solver says of an attempt. The harness checks it before recording a status.

use super::Stop;

/// How an attempt ended, according to the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// This many solutions were found, at least 1 and at most the goal's limit. The answer holds the
    /// first. A count below the limit also claims that there are no more.
    Solved(u64),
    /// The puzzle has no solution.
    NoSolution,
    /// An incomplete method ran out of moves.
    #[default]
    Stuck,
    /// The meter ended the attempt.
    Stopped(Stop),
    /// The solver broke down, as when its process dies.
    Crashed,
    /// The solver does not handle this puzzle or goal.
    Unsupported,
    /// Its process was ended for holding more memory than it may.
    MemoryLimit,
}

impl Claim {
    /// The claim of a complete search that found `solutions`.
    #[inline]
    pub fn found(solutions: u64) -> Self {
        if solutions == 0 { Self::NoSolution } else { Self::Solved(solutions) }
    }
}

impl From<Stop> for Claim {
    #[inline]
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A claim, and the work behind it. A figure that is not known is `None`, never 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How the attempt ended.
    pub claim: Claim,
    /// Units of work, as the solver defines them.
    pub nodes: Option<u64>,
    /// Branches taken while an alternative remained.
    pub guesses: Option<u64>,
    /// Trial placements made in looking ahead.
    pub trials: Option<u64>,
    /// For a blind enumeration, the base-10 logarithm of the nodes that would exhaust it.
    pub space_log10: Option<f32>,
    /// The time that a solver in another process took, which replaces the harness's own reading.
    pub(crate) time_ns: Option<u64>,
}

impl Outcome {
    /// An outcome with no figures.
    #[inline]
    pub fn new(claim: impl Into<Claim>) -> Self {
        Self { claim: claim.into(), ..Self::default() }
    }

    /// Records the nodes.
    #[inline]
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Records the guesses.
    #[inline]
    #[must_use]
    pub fn with_guesses(self, guesses: u64) -> Self {
        Self { guesses: Some(guesses), ..self }
    }

    /// Records the trial placements.
    #[inline]
    #[must_use]
    pub fn with_trials(self, trials: u64) -> Self {
        Self { trials: Some(trials), ..self }
    }
}
