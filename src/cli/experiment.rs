//! The flags that define a run. An experiment file has the same spellings.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use super::common::choice;
use super::reading::ReadFlags;
use crate::base::limit::{Bytes, Limit};
use crate::harness::Experiment;
use crate::puzzle::GroupBy;
use crate::results::folder::{Mode, Shard};

#[derive(clap::Args)]
pub(super) struct ExperimentFlags {
    /// A heading for the report
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Files, folders, `-`, built-in datasets or puzzles [default: easy medium hard]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// Solvers, or `all`; `genetic:population=50|100` sweeps [default: the first eight of `dokubench solvers`]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    solvers: Vec<String>,
    /// Find one solution, or prove it unique too [default: first]
    #[arg(long, hide_possible_values = true, value_name = "first|unique", value_parser = choice::<Mode>())]
    mode: Option<Mode>,
    /// Worker threads; 1 gives the best times to publish [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// With one thread and several rounds, do not keep all solvers on one core
    #[arg(long)]
    no_pin: bool,

    /// Time for one attempt, or `none` [default: 100ms]
    #[arg(long, value_name = "D", help_heading = "Limits")]
    timeout: Option<Limit<Duration>>,
    /// Nodes for one attempt: the same on every machine [default: none]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    node_limit: Option<Limit<u64>>,
    /// Resident memory for a solver in another process, as in 2GB [default: none]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    memory_limit: Option<Limit<Bytes>>,
    /// Time for one solver on one dataset, checks included and summed over threads, or `none` [default: 10s]
    #[arg(long, value_name = "D", help_heading = "Limits")]
    budget: Option<Limit<Duration>>,
    /// Take a seeded sample of N puzzles from each dataset [default: none]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    limit: Option<Limit<u64>>,

    /// The seed behind the sample, the scrambles and every solver [default: 1]
    #[arg(long, value_name = "S", help_heading = "Method")]
    seed: Option<u64>,
    /// Rounds: attempts at each puzzle, each with a seed of its own [default: 1]
    #[arg(long, value_name = "K", help_heading = "Method")]
    repeats: Option<u32>,
    /// Apply a random symmetry before each attempt, the same for every solver
    #[arg(long, help_heading = "Method")]
    scramble: bool,
    /// Split each dataset by grade, clues, rating or any column, rating its puzzles if need be. Cut numbers
    /// as in rating:1,10,50 or rating:q4 [default: by its labels]
    #[arg(long, value_name = "KEY", help_heading = "Method")]
    group_by: Option<GroupBy>,
    /// Do the I-th of N disjoint parts; `dokubench report` merges them
    #[arg(long, value_name = "I/N", help_heading = "Method")]
    shard: Option<Shard>,

    /// The run folder [default: a new one under reports/]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Replace the run in that folder, and any other file in the way but an input
    #[arg(long, help_heading = "Output", conflicts_with = "resume")]
    force: bool,
    /// Finish the run in that folder; its settings need not be given again
    #[arg(long, help_heading = "Output")]
    resume: bool,
    /// Keep no row per attempt, only the summary
    #[arg(long, help_heading = "Output")]
    no_rows: bool,
    /// Chart the optimisers' fitness against evaluations, on N puzzles of each group
    #[arg(long, value_name = "N", help_heading = "Output")]
    curves: Option<u32>,

    #[command(flatten)]
    reading: ReadFlags,
}

impl From<ExperimentFlags> for Experiment {
    fn from(flags: ExperimentFlags) -> Self {
        Self {
            title: flags.title,
            inputs: flags.inputs,
            solvers: flags.solvers,
            mode: flags.mode,
            threads: flags.threads,
            timeout: flags.timeout,
            node_limit: flags.node_limit,
            memory_limit: flags.memory_limit,
            budget: flags.budget,
            limit: flags.limit,
            seed: flags.seed,
            repeats: flags.repeats,
            scramble: flags.scramble,
            group_by: flags.group_by,
            shard: flags.shard,
            out: flags.out,
            force: flags.force,
            resume: flags.resume,
            no_rows: flags.no_rows,
            no_pin: flags.no_pin,
            curves: flags.curves,
            reading: flags.reading.options(),
            command: command_line(),
            ..Self::default()
        }
    }
}

pub(super) static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// The arguments, without the folder that the program happens to lie in.
fn command_line() -> Vec<String> {
    let mut arguments = ARGUMENTS.get().into_iter().flatten().cloned();
    let program = arguments.next().and_then(|path| Some(PathBuf::from(path).file_stem()?.to_owned()));
    program.into_iter().chain(arguments).map(|argument| argument.to_string_lossy().into_owned()).collect()
}
