//! `run.json`: the settings, inputs and provenance of a run.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::choice::choices;
use crate::base::error::Error;
use crate::base::limit::{Bytes, Limit};
use crate::base::text::suggestion;
use crate::puzzle::GroupBy;
use crate::solver::{ExternalInfo, Goal};

/// Raised whenever an older release could misread a run folder.
pub(crate) const FORMAT_VERSION: u32 = 2;
/// The most times that a run starts its solvers afresh.
const MOST_STARTS: u32 = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) format_version: u32,
    /// False while the run is under way, and after it was interrupted.
    pub(crate) finished: bool,
    /// What the experiment file calls the run.
    pub(crate) title: Option<String>,
    /// UTC, in RFC 3339 form.
    pub(crate) started: String,
    /// The arguments that started the run.
    pub(crate) command: Vec<String>,
    pub(crate) settings: RunSettings,
    pub(crate) datasets: Vec<DatasetInfo>,
    /// In the order in which to show them.
    pub(crate) groups: Vec<GroupInfo>,
    pub(crate) solvers: Vec<SolverInfo>,
    pub(crate) program: Program,
    pub(crate) machine: Machine,
    /// Different CPUs on which shards or resumed parts ran. If any, times are not comparable.
    pub(crate) other_machines: Vec<Machine>,
}

impl Manifest {
    /// Whether the solvers took short turns and were started afresh for the rounds, as in format 1 they were not.
    pub(crate) fn has_turns(&self) -> bool {
        self.format_version >= 2
    }

    /// The index of the solver with this label.
    pub(crate) fn solver_named(&self, label: &str) -> Result<usize, Error> {
        let labels = || self.solvers.iter().map(|known| known.label.as_str());
        let unknown =
            || Error::Invalid(format!("the run has no solver `{label}`{}", suggestion(label, labels())));
        labels().position(|known| known == label).ok_or_else(unknown)
    }

    /// The index of a group's dataset.
    pub(crate) fn dataset_of(&self, group: usize) -> Option<usize> {
        self.datasets.iter().position(|dataset| dataset.name == self.groups[group].dataset)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunSettings {
    pub(crate) mode: Mode,
    pub(crate) timeout: Limit<Duration>,
    pub(crate) node_limit: Limit<u64>,
    #[serde(default)]
    pub(crate) memory_limit: Limit<Bytes>,
    pub(crate) budget: Limit<Duration>,
    pub(crate) limit: Limit<u64>,
    pub(crate) seed: u64,
    pub(crate) repeats: u32,
    pub(crate) scramble: bool,
    pub(crate) group_by: Option<GroupBy>,
    pub(crate) threads: usize,
    /// Whether `results.csv` is kept.
    pub(crate) rows: bool,
    /// The puzzles of each group on which optimisers are traced for `curves.csv`.
    pub(crate) curves: u32,
    pub(crate) shard: Option<Shard>,
}

impl RunSettings {
    /// Which start of the solvers a round belongs to, from 0. Each has its own, unless there are very many.
    pub(crate) fn start_of(&self, repeat: u32) -> u32 {
        let starts = u64::from(self.repeats.min(MOST_STARTS));
        (u64::from(repeat.saturating_sub(1)) * starts / u64::from(self.repeats.max(1))) as u32
    }
}

choices! {
    /// How far each attempt goes.
    #[non_exhaustive]
    pub enum Mode {
        /// Find one solution
        First = "first",
        /// Also prove that there is no second
        Unique = "unique",
    }
}

impl Mode {
    pub(crate) fn goal(self) -> Goal {
        match self {
            Self::First => Goal::FIRST,
            Self::Unique => Goal::UNIQUE,
        }
    }
}

#[expect(clippy::derivable_impls, reason = "`choices!` takes no attribute on a variant")]
impl Default for Mode {
    fn default() -> Self {
        Self::First
    }
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }))
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| format!("`{text}` is not a shard: write I/N with I from 1 to N, as in 2/8"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct DatasetInfo {
    /// Unique within the run.
    pub(crate) name: String,
    /// A built-in name, a path, or how it was generated.
    pub(crate) source: String,
    /// All that it holds, whatever the sample.
    pub(crate) puzzles: u64,
    /// XXH3 of the puzzles, whatever the file's name and format.
    pub(crate) checksum: String,
    /// Where the groups' grades come from, in words.
    pub(crate) graded_by: Option<String>,
    /// Where the attempts' ratings come from, in words.
    pub(crate) rated_by: Option<String>,
}

/// The puzzles of a dataset that share a grade (or clue count, or rating band) and a size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupInfo {
    pub(crate) dataset: String,
    /// The `grade` column. Empty where the dataset stands as one group.
    pub(crate) grade: String,
    /// The rows of each grid.
    pub(crate) side: usize,
    /// Whether the boxes are taller than wide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) tall_boxes: bool,
    /// Those in the sample, over all shards. A budget may stop a solver before it has seen them all.
    pub(crate) puzzles: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SolverInfo {
    /// As typed; unique within the run.
    pub(crate) label: String,
    /// The algorithm's name alone.
    pub(crate) name: String,
    /// With every default filled in.
    pub(crate) spec: String,
    /// What it is, in a line. Release 0.1.0 did not record it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) summary: String,
    /// What it counts as a node.
    pub(crate) node: String,
    pub(crate) complete: bool,
    pub(crate) stochastic: bool,
    /// Timed by the chunk only.
    pub(crate) batched: bool,
    pub(crate) external: Option<ExternalInfo>,
    /// Where runs of different solvers were joined, the one that it comes from.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) part: usize,
    /// Its index and label in the stored run, where a report chooses or renames solvers.
    #[serde(skip)]
    pub(crate) stored: Option<(usize, String)>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl SolverInfo {
    /// `index` is its place in this manifest.
    pub(crate) fn stored_index(&self, index: usize) -> usize {
        self.stored.as_ref().map_or(index, |stored| stored.0)
    }

    pub(crate) fn stored_label(&self) -> &str {
        self.stored.as_ref().map_or(&self.label, |stored| &stored.1)
    }

    /// Whether its times are its own word. A library or a Python function is timed by our host.
    pub(crate) fn reports_own_times(&self) -> bool {
        self.external.as_ref().is_some_and(|program| program.self_timed && program.mode == "protocol")
    }

    pub(crate) fn is_in_process(&self) -> bool {
        self.external.is_none()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Program {
    pub(crate) version: String,
    /// With `-dirty` after it if the source differed; `None` if not built from a git checkout.
    pub(crate) commit: Option<String>,
    pub(crate) compiler: String,
    pub(crate) target: String,
    pub(crate) flags: String,
    /// Built without full optimisation, so its times mean little.
    pub(crate) debug: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) cpu: String,
    pub(crate) cores: usize,
    pub(crate) os: String,
    /// The back end that `simd` and `simd-batch` choose here.
    pub(crate) simd: String,
    /// The cost of reading the clock once. It is part of every time, and is not subtracted.
    pub(crate) clock_ns: u64,
    /// The one-minute load average when the run began.
    pub(crate) load: Option<f64>,
    /// The reference workload's median time on one thread, before the run.
    pub(crate) reference_alone_ns: u64,
    /// The same with every worker thread running it at once.
    pub(crate) reference_together_ns: u64,
}
