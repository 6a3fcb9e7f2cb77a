//! Setting an experiment's choices from a program.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::experiment::Experiment;
use super::external::Program;
use super::generated::Generated;
use crate::base::limit::{Bytes, Limit};
use crate::formats::{Dataset, ReadOptions};
use crate::puzzle::GroupBy;
use crate::results::folder::{Mode, Shard};
use crate::tools::GenerateOptions;

impl Experiment {
    /// Adds a file, a folder or a built-in dataset. The default is `easy`, `medium` and `hard`.
    pub fn input(mut self, input: impl AsRef<Path>) -> Self {
        self.inputs.push(input.as_ref().to_string_lossy().into_owned());
        self
    }

    /// Adds puzzles that are in memory, after the inputs. The run folder keeps a copy.
    pub fn dataset(mut self, dataset: Dataset) -> Self {
        self.in_memory.push(dataset);
        self
    }

    /// Adds a dataset that is made for the run.
    pub fn generate(mut self, name: impl Into<String>, options: GenerateOptions) -> Self {
        self.generate.push(Generated { name: name.into(), options });
        self
    }

    /// Adds another program as a solver.
    pub fn program(mut self, program: Program) -> Self {
        self.external.push(program);
        self
    }

    /// The solvers, as in `"genetic:population=50|100"`. The default is the standard eight and any
    /// that are not built in.
    pub fn solvers(self, specs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { solvers: specs.into_iter().map(Into::into).collect(), ..self }
    }

    /// A heading for the report.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Whether each attempt also proves its solution unique.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// Worker threads. One gives the best times to publish.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The time for one attempt, or `None`. The default is 100 ms.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: Some(Limit(timeout.into())), ..self }
    }

    /// The nodes for one attempt.
    pub fn node_limit(self, nodes: u64) -> Self {
        Self { node_limit: Some(Limit(Some(nodes))), ..self }
    }

    /// The resident memory, in bytes, for a solver in another process.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(Limit(Some(Bytes(bytes)))), ..self }
    }

    /// The time for one solver on one dataset, checking included, or `None`. The default is 10 s.
    pub fn budget(self, budget: impl Into<Option<Duration>>) -> Self {
        Self { budget: Some(Limit(budget.into())), ..self }
    }

    /// Takes a seeded sample of so many puzzles from each dataset.
    pub fn limit(self, puzzles: u64) -> Self {
        Self { limit: Some(Limit(Some(puzzles))), ..self }
    }

    /// The seed behind the sample, the scrambles and every solver.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The attempts at each puzzle, each with a seed of its own.
    pub fn repeats(self, repeats: u32) -> Self {
        Self { repeats: Some(repeats), ..self }
    }

    /// Applies a random symmetry before each attempt, the same for every solver.
    pub fn scramble(self, scramble: bool) -> Self {
        Self { scramble, ..self }
    }

    /// Splits each dataset this way instead of by its labels.
    pub fn group_by(self, by: GroupBy) -> Self {
        Self { group_by: Some(by), ..self }
    }

    /// Does only part `index`, from 1, of `count`. [`merge`](crate::results::merge) joins the parts.
    pub fn shard(self, index: u32, count: u32) -> Self {
        Self { shard: Some(Shard { index, count }), ..self }
    }

    /// The run folder. The default is a new one under `reports/`.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Replaces the run in that folder, and any other file in the way that is not an input.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Finishes the run in that folder. Its settings need not be given again, but its programs must.
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Keeps no row for each attempt, only the summary.
    pub fn no_rows(self, no_rows: bool) -> Self {
        Self { no_rows, ..self }
    }

    /// Leaves the solvers free to use any core. Otherwise one thread with several rounds keeps them on one.
    pub fn no_pin(self, no_pin: bool) -> Self {
        Self { no_pin, ..self }
    }

    /// Traces the optimisers' fitness on so many puzzles of each group.
    pub fn curves(self, puzzles: u32) -> Self {
        Self { curves: Some(puzzles), ..self }
    }

    /// How the inputs are read.
    pub fn reading(self, reading: ReadOptions) -> Self {
        Self { reading, ..self }
    }
}
