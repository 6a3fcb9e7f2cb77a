//! The description of a solver, and the way to build one.

use std::fmt;
use std::sync::Arc;

use super::{Parameter, Settings, Solver};
use crate::puzzle::Shape;

type Build = dyn Fn(&Settings, Shape) -> Result<Box<dyn Solver>, String> + Send + Sync;

/// A named kind of solver: what it can do, its parameters, and how to build an instance.
///
/// Unless declared otherwise it is complete and deterministic, counts solutions, and takes one
/// plain 9x9 puzzle a call. An attempt outside what it declares is recorded as `unsupported`.
#[derive(Clone)]
pub struct Algorithm {
    /// The name that selects it.
    pub name: String,
    /// What it does, in a line.
    pub summary: String,
    /// What counts as one node; empty if it has not said.
    pub node: String,
    /// Its settings.
    pub parameters: Vec<Parameter>,
    /// Given time, it solves any puzzle that has a solution.
    pub complete: bool,
    /// It can count solutions, and so prove uniqueness.
    pub counts: bool,
    /// Its work depends on the seed.
    pub stochastic: bool,
    /// It is timed by the batch.
    pub batched: bool,
    /// It handles every [`Shape`].
    pub any_size: bool,
    /// It respects pencil marks.
    pub pencil_marks: bool,
    /// False if the work is done by another process, which the harness cannot watch or warm up.
    pub(crate) in_process: bool,
    /// Whether [`Solver::solve_batch`] gives each outcome's time, so that no clock need be read.
    pub(crate) times_itself: bool,
    /// For the record only. The fields above say how the solver is run.
    pub(crate) external: Option<ExternalInfo>,
    /// The files that it needs, which no output may replace.
    pub(crate) files: Vec<std::path::PathBuf>,
    pub(super) build: Arc<Build>,
}

/// What a run records of a solver that is another program.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct ExternalInfo {
    /// For the reader only: nothing in a run folder is ever executed.
    pub(crate) command: String,
    /// How the program was spoken to.
    pub(crate) mode: String,
    /// Its other options, as they are written on the command line.
    #[serde(default)]
    pub(crate) flags: Vec<String>,
    /// A checksum of the program and of the files that its command names.
    pub(crate) checksum: Option<String>,
    /// Whether its times are its own readings rather than the harness's.
    pub(crate) self_timed: bool,
    /// The time that it takes to start, which is not part of any attempt's time.
    pub(crate) startup_ns: Option<u64>,
}

impl Algorithm {
    /// Describes a solver. `build` makes an instance for one shape, or says why it cannot.
    pub fn new(
        name: &str,
        summary: &str,
        build: impl Fn(&Settings, Shape) -> Result<Box<dyn Solver>, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            node: String::new(),
            parameters: Vec::new(),
            complete: true,
            counts: true,
            stochastic: false,
            batched: false,
            any_size: false,
            pencil_marks: false,
            in_process: true,
            times_itself: false,
            external: None,
            files: Vec::new(),
            build: Arc::new(build),
        }
    }

    /// Says what counts as one node, as in "one placement".
    #[must_use]
    pub fn node(self, unit: &str) -> Self {
        Self { node: unit.to_owned(), ..self }
    }

    /// Adds a parameter.
    #[must_use]
    pub fn parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    /// It may fail to solve a solvable puzzle, and cannot prove uniqueness or count solutions.
    #[must_use]
    pub fn incomplete(self) -> Self {
        Self { complete: false, counts: false, ..self }
    }

    /// It stops at the first solution, so cannot prove uniqueness or count solutions.
    #[must_use]
    pub fn first_solution_only(self) -> Self {
        Self { counts: false, ..self }
    }

    /// Its work depends on the seed.
    #[must_use]
    pub fn stochastic(self) -> Self {
        Self { stochastic: true, ..self }
    }

    /// It overrides [`Solver::solve_batch`], so it is timed by the chunk and not by the puzzle.
    #[must_use]
    pub fn batched(self) -> Self {
        Self { batched: true, ..self }
    }

    /// It handles every [`Shape`].
    #[must_use]
    pub fn any_size(self) -> Self {
        Self { any_size: true, ..self }
    }

    /// It respects [`Puzzle::marks`](crate::Puzzle::marks).
    #[must_use]
    pub fn pencil_marks(self) -> Self {
        Self { pencil_marks: true, ..self }
    }

    /// Whether a batch is more to this solver than a loop over single calls.
    pub(crate) fn has_own_batches(&self) -> bool {
        self.batched || self.external.as_ref().is_some_and(|program| program.self_timed)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Algorithm").field("name", &self.name).finish_non_exhaustive()
    }
}
