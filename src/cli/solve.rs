//! `dokubench solve`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Exit;
use super::common::{self, Threads};
use super::reading::ReadFlags;
use crate::base::limit::Limit;
use crate::base::text::counted;
use crate::formats::Source;
use crate::puzzle::Shape;
use crate::solver::{Goal, Limits, Registry};
use crate::tools::solve::{Question, Style, solve_all};

/// Quick jobs show no progress, which could mix with their output on its way to the same terminal.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// Solve puzzles, or count their solutions
#[derive(clap::Args)]
#[command(after_help = "\
Prints a line for each puzzle, in input order: its checked solution, or one of no_solution, stuck, \
timeout, unsupported, wrong and crashed. The exit status is 1 if any puzzle got such a word.

Examples:
  dokubench solve puzzles.txt > solutions.txt
  dokubench solve --count 2 puzzles.txt
  dokubench solve --pretty 53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The solver, with any parameters [default: the fastest for each size of grid]
    #[arg(long, value_name = "SOLVER")]
    solver: Option<String>,
    /// Draw each solution as a board
    #[arg(long, conflicts_with = "count")]
    pretty: bool,
    /// Print the number of solutions instead, stopping at N; `none` counts them all
    #[arg(long, value_name = "N")]
    count: Option<Limit<u64>>,
    /// The time limit for one puzzle, as in 250ms or 2s
    #[arg(long, value_name = "DURATION", default_value = "none")]
    timeout: Limit<Duration>,
    /// The seed for solvers that use chance
    #[arg(long, value_name = "SEED", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let question = self.question(registry)?;
        let sources = Source::resolve_all(&self.inputs)?;
        let progress = common::progress_bar(None);
        let (shows_progress, mut puzzles) = (!io::stdout().is_terminal(), 0);
        let emit = |text: &[u8], answered: usize| {
            puzzles += answered as u64;
            if shows_progress && progress.elapsed() > QUIET_TIME {
                progress.set_position(puzzles);
            }
            io::stdout().write_all(text)
        };
        let ending = solve_all(sources, &self.reading.options(), &question, &self.threads.pool()?, emit);
        progress.finish_and_clear();
        ending.notes.iter().for_each(common::note);
        ending.result?;
        if ending.unanswered == 0 {
            return Ok(Exit::Done);
        }
        common::note(format_args!("{} left unsolved", counted(ending.unanswered, "puzzle")));
        Ok(Exit::Negative)
    }

    fn question<'a>(&self, registry: &'a Registry) -> Result<Question<'a>> {
        ensure!(self.count != Some(Limit(Some(0))), "--count must be at least 1, or `none`");
        let solver = self.solver.as_deref().map(|spec| registry.select(spec)).transpose()?;
        if let Some(solver) = &solver {
            // A solver that cannot be built is reported before any input is awaited.
            solver.build(Shape::CLASSIC)?;
        }
        let (goal, style) = match self.count {
            Some(Limit(limit)) => (Goal::count(limit.unwrap_or(u64::MAX)), Style::Count),
            None => (Goal::FIRST, if self.pretty { Style::Board } else { Style::Line }),
        };
        let limits = Limits::new(self.timeout.0, None);
        Ok(Question { registry, solver, goal, style, limits, seed: self.seed })
    }
}
