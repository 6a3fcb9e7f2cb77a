//! `dokubench hunt`.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::Exit;
use super::common::{self, Threads, note};
use super::reading::ReadFlags;
use crate::base::choice::Choice;
use crate::base::limit::Limit;
use crate::base::random::{Rng, derive_seed};
use crate::base::text::{counted, thousands};
use crate::cli::interrupt::{self, Deferral};
use crate::formats::Source;
use crate::puzzle::Grade;
use crate::puzzle::{Batch, Seen, Shape};
use crate::results::folder::Mode;
use crate::solver::{Goal, Limits, Registry};
use crate::tools::hunt::{Broken, Find, Hunt, Quarry};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Larger inputs are sampled.
const MOST_STARTERS: usize = 100_000;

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
    #[arg(long, default_value = "first")]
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
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let contestant = registry.select(&self.solver)?;
        let goal = if self.mode == Mode::Unique { Goal::UNIQUE } else { Goal::FIRST };
        let takes_goal = contestant.supports(Batch::new(Shape::CLASSIC, &[]), goal);
        ensure!(takes_goal, "solver `{}` cannot prove that a solution is unique", self.solver);
        let starters = self.read_starters()?;
        // An unwritable file is reported now, but an old one is not emptied until there are results.
        self.open_output(File::options().append(true))?;
        let _finds_are_written_first = Deferral::new();
        let limits = Limits { cancel: Some(interrupt::flag()), ..Limits::new(None, self.node_limit.0) };
        let quarry = Quarry { contestant, goal, limits, deadline: None, seed: self.seed };
        let mut finds = Vec::new();
        let ending = self.threads.pool()?.install(|| self.search(&quarry, &starters, &mut finds));
        self.write(finds)?;
        match ending {
            Err(error) if error.is::<Broken>() => {
                note(error);
                Ok(Exit::Negative)
            }
            Err(error) => Err(error),
            Ok(()) => Ok(if interrupt::received() { Exit::Interrupted } else { Exit::Done }),
        }
    }

    /// The puzzles of the inputs, or a seeded reservoir sample of them.
    fn read_starters(&self) -> Result<Vec<[u8; 81]>> {
        let builtin = Grade::ALL.iter().copied().map(Source::Builtin).collect::<Vec<_>>();
        let sources = if self.inputs.is_empty() { builtin } else { Source::resolve_all(&self.inputs)? };
        let mut starters = Vec::new();
        let (mut read, mut rng) = (0, Rng::new(self.seed));
        for source in sources {
            let mut reader = source.open(&self.reading.options())?;
            for block in &mut reader {
                let block = block?;
                let plain = block.puzzles().shape() == Shape::CLASSIC && !block.puzzles().has_marks();
                ensure!(plain, "{}: a hunt takes only 9x9 puzzles without pencil marks", block.location(0));
                for &cells in block.puzzles().cells().as_chunks().0 {
                    read += 1;
                    if read <= MOST_STARTERS {
                        starters.push(cells);
                    } else if let Some(starter) = starters.get_mut(rng.below(read)) {
                        *starter = cells;
                    }
                }
            }
            if !self.inputs.is_empty() {
                note(reader.summary());
            }
        }
        Ok(starters)
    }

    /// Adds each climb's share of the worst puzzles to `finds`, even if the climb then fails.
    fn search(&self, quarry: &Quarry, starters: &[[u8; 81]], finds: &mut Vec<Find>) -> Result<()> {
        let time = self.time.map_or(self.rounds.is_none().then_some(DEFAULT_TIME), |time| time.0);
        let share = self.count.div_ceil(self.climbs) as usize;
        let (start, progress) = (Instant::now(), common::progress_bar(None));
        let (mut rounds, mut attempts) = (0, 0);
        for climb in (0..self.climbs).take_while(|_| !interrupt::received()) {
            let deadline = time.and_then(|time| start.checked_add(time / self.climbs * (climb + 1)));
            let quarry = Quarry { deadline, seed: derive_seed(self.seed, climb.into()), ..quarry.clone() };
            let mut hunt = Hunt::new(quarry, starters.to_vec(), share)?;
            let mut ending = Ok(());
            while ending.is_ok() && !hunt.must_stop() && self.rounds != Some(hunt.rounds) {
                ending = hunt.round();
                progress.set_position(attempts + hunt.attempts);
                progress.set_message(
                    hunt.worst().next().map(|find| format!("worst: {}", cost(find))).unwrap_or_default(),
                );
            }
            finds.extend(hunt.worst().take(share));
            ending?;
            (rounds, attempts) = (rounds + hunt.rounds, attempts + hunt.attempts);
        }
        progress.finish_and_clear();
        note(format_args!(
            "{}: {} in {}",
            self.solver,
            counted(attempts, "attempt"),
            counted(rounds, "round")
        ));
        ensure!(
            !finds.is_empty() || interrupt::received(),
            "the time ran out before any puzzle was attempted"
        );
        Ok(())
    }

    fn write(&self, mut finds: Vec<Find>) -> Result<()> {
        if finds.is_empty() {
            return Ok(());
        }
        finds.sort_by_key(|find| Reverse(find.nodes));
        let mut seen = Seen::default();
        finds.retain(|find| seen.insert(find.puzzle()));
        finds.truncate(self.count as usize);
        let mut out = BufWriter::new(self.open_output(File::options().write(true).truncate(true))?);
        finds.iter().try_for_each(|find| writeln!(out, "{}", find.puzzle()))?;
        out.flush()?;
        let last = finds.len() - 1;
        for (rank, find) in finds.iter().enumerate().filter(|&(rank, _)| rank < 10 || rank == last) {
            note(format_args!("puzzle {}: {}, {} clues", rank + 1, cost(find), find.puzzle().clues()));
        }
        Ok(())
    }

    fn open_output(&self, options: &mut std::fs::OpenOptions) -> Result<Box<dyn Write>> {
        let Some(path) = &self.out else { return Ok(Box::new(io::stdout())) };
        let file =
            options.create(true).open(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Box::new(file))
    }
}

fn cost(find: &Find) -> String {
    format!("{} nodes{}", thousands(find.nodes), if find.finished { "" } else { " and still unsolved" })
}
