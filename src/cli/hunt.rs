//! `dokubench hunt`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::common::{self, Threads, choice, note};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::error::Result;
use crate::base::limit::Limit;
use crate::base::overwrite::{check_writable, replace};
use crate::formats::Source;
use crate::harness::Mode;
use crate::solver::Registry;
use crate::tools::{Find, HuntOptions, hunt};

/// Search for the puzzles that cost a solver the most nodes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dokubench hunt --solver dlx --time 30s --out worst.txt")]
pub(super) struct Args {
    /// The 9x9 puzzles to start from [default: the four built-in datasets]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The solver, with any parameters
    #[arg(long, value_name = "S")]
    solver: String,
    /// How long to search, or `none` [default: 1m, or none with --rounds]
    #[arg(long, value_name = "D", aliases = ["timeout", "budget", "time-limit"])]
    time: Option<Limit<Duration>>,
    /// End each climb after so many rounds, with the same result on any machine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    rounds: Option<u64>,
    /// Separate searches, which share the time and the output; one search finds close relatives
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    climbs: u32,
    /// How many of the worst puzzles to write
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Whether the solver finds one solution, or also proves that there is no second
    #[arg(long, default_value = "first", value_parser = choice::<Mode>())]
    mode: Mode,
    /// Stop each attempt at so many nodes, or `none`
    #[arg(long, value_name = "N", default_value = "none")]
    node_limit: Limit<u64>,
    /// The seed of the search
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Write the puzzles to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let contestant = registry.select(&self.solver)?;
        let options = HuntOptions {
            starters: self.inputs.iter().map(|input| Source::resolve(input)).collect::<Result<_, _>>()?,
            reading: self.reading.options(),
            time: self.time.map(|time| time.0),
            rounds: self.rounds,
            climbs: self.climbs,
            count: self.count,
            goal: self.mode.goal(),
            node_limit: self.node_limit.0,
            seed: self.seed,
        };
        let (control, progress) = common::watched(self.threads.threads);
        let setup = hunt::prepare(&contestant, &options, &control)?;
        if let Some(out) = &self.out {
            let mut overwrite = files::protecting(&options.starters, self.force);
            overwrite.inputs.extend(contestant.files());
            // A list of puzzles does not show who wrote it.
            overwrite.check(out, || false)?;
            check_writable(out)?;
        }
        let found = setup.hunt(&options, &control)?;
        drop(progress);
        self.write(&found.finds)?;
        if let Some(fault) = found.fault {
            note(fault);
            return Ok(Exit::Negative);
        }
        control.check_cancelled().map(|()| Exit::Done)
    }

    fn write(&self, finds: &[Find]) -> Result<()> {
        let Some(last) = finds.len().checked_sub(1) else { return Ok(()) };
        let lines: String = finds.iter().map(|find| format!("{}\n", find.puzzle())).collect();
        match &self.out {
            Some(path) => replace(path, |out| out.write_all(lines.as_bytes()))?,
            None => io::stdout().write_all(lines.as_bytes())?,
        }
        for (rank, find) in finds.iter().enumerate().filter(|&(rank, _)| rank < 10 || rank == last) {
            note(format_args!("puzzle {}: {}, {} clues", rank + 1, find.cost(), find.puzzle().clues()));
        }
        Ok(())
    }
}
