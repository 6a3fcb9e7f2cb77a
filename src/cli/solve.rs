//! `dokubench solve`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::common::{self, Threads};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::choice::Choice;
use crate::base::error::{Result, ensure};
use crate::base::limit::Limit;
use crate::base::text::counted;
use crate::formats::pretty;
use crate::solver::{Goal, Registry};
use crate::tools::{Answer, SolveOptions, solve_all};

/// Quick jobs show no progress, which could mix with their output on its way to the same terminal.
const QUIET_TIME: Duration = Duration::from_secs(1);

/// Solve puzzles, or count their solutions
#[derive(clap::Args)]
#[command(after_help = "\
Prints a line for each puzzle, in input order: its checked solution, or one of no_solution, stuck, \
timeout, unsupported, unconfirmed, wrong and crashed. The exit status is 1 if any puzzle got such a word.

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
        ensure!(self.count != Some(Limit(Some(0))), Invalid, "--count must be at least 1, or `none`");
        let options = SolveOptions {
            solver: self.solver.as_deref().map(|spec| registry.select(spec)).transpose()?,
            goal: self.count.map_or(Goal::FIRST, |limit| Goal::count(limit.0.unwrap_or(u64::MAX))),
            timeout: self.timeout.0,
            seed: self.seed,
            reading: self.reading.options(),
        };
        let progress = common::progress_bar(None);
        let control = common::noting_above(&progress, self.threads.threads);
        let (shows_progress, mut text) = (!io::stdout().is_terminal(), Vec::new());
        let (mut puzzles, mut unanswered) = (0, 0);
        solve_all(files::inputs(&self.inputs)?, &options, &control, |answers| {
            text.clear();
            for answer in answers.iter() {
                if self.pretty && puzzles > 0 {
                    text.push(b'\n');
                }
                unanswered += u64::from(!self.write(answer, &mut text));
                text.push(b'\n');
                puzzles += 1;
            }
            if shows_progress && progress.elapsed() > QUIET_TIME {
                progress.set_position(puzzles);
            }
            Ok(io::stdout().write_all(&text)?)
        })?;
        drop(progress);
        if unanswered == 0 {
            return Ok(Exit::Done);
        }
        common::note(format_args!("{} left unsolved", counted(unanswered, "puzzle")));
        Ok(Exit::Negative)
    }

    /// False if all that there is to write is a status.
    #[inline]
    fn write(&self, answer: Answer<'_>, text: &mut Vec<u8>) -> bool {
        match (self.count.and(answer.count), answer.solution) {
            (Some(count), _) => text.extend_from_slice(itoa::Buffer::new().format(count).as_bytes()),
            (_, Some(solution)) if self.pretty => {
                text.extend_from_slice(pretty(solution).trim_end().as_bytes())
            }
            (_, Some(solution)) => match <&[u8; 81]>::try_from(solution.cells()) {
                Ok(digits) => text.extend_from_slice(&digits.map(|digit| b'0' + digit)),
                Err(_) => solution.write_canonical(text),
            },
            (None, None) => {
                text.extend_from_slice(answer.status.name().as_bytes());
                return false;
            }
        }
        true
    }
}
