//! `dokubench explain`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::common::{note, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::error::{Result, bail};
use crate::base::limit::Limit;
use crate::base::overwrite::check_writable;
use crate::base::text::counted;
use crate::formats::{Source, pretty};
use crate::puzzle::{Puzzle, Puzzles};
use crate::solver::{Contestant, Goal, Limits, Registry, Task};
use crate::tools::explain::is_explanation_page;
use crate::tools::rate::Unrated;
use crate::tools::{self, Explanation};

/// Show how a person would solve a puzzle, or how a solver does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench explain diabolical --puzzle 7
  dokubench explain hard --solver backtrack --html solve.html")]
pub(super) struct Args {
    /// A puzzle, a file, a built-in dataset, or - for standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    input: String,
    /// Which puzzle of the input, from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    puzzle: Option<u64>,
    /// Also write a page that steps through the solve
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace that file even if it is not such a page
    #[arg(long, requires = "html")]
    force: bool,
    /// Replay this solver's placements and backtracks
    #[arg(long, value_name = "S")]
    solver: Option<String>,
    /// The most steps that a replay shows
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_steps: u32,
    /// How long the solver may run on, to count the steps not shown, or `none`
    #[arg(long, value_name = "D", default_value = "5s")]
    timeout: Limit<Duration>,
    /// The seed of a solver that uses chance
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let contestant = self.solver.as_deref().map(|spec| registry.select(spec)).transpose()?;
        let inputs = files::inputs(std::slice::from_ref(&self.input))?;
        if let Some(path) = &self.html {
            let mut overwrite = files::protecting(&inputs, self.force);
            overwrite.inputs.extend(contestant.iter().flat_map(Contestant::files));
            overwrite.check(path, || is_explanation_page(path))?;
            check_writable(path)?;
        }
        let (location, puzzles) = self.read_puzzle(&inputs[0])?;
        let puzzle = puzzles.batch().get(0);
        let (task, limits) = (Task::new(puzzle, Goal::FIRST, self.seed), Limits::new(self.timeout.0, None));
        let (most, (control, _)) = (self.max_steps as usize, watched(None));
        let replay =
            contestant.map(|solver| tools::replay(&solver, task, &limits, most, &control)).transpose()?;
        let mut explanations = Vec::new();
        if replay.is_none() || self.html.is_some() {
            match tools::explain(puzzle) {
                Ok(explanation) => explanations.push(explanation),
                Err(cause) if replay.is_some() => note(format_args!("{location}: no steps by hand: {cause}")),
                Err(cause) => return refuse(&location, cause),
            }
        }
        explanations.extend(replay);
        if let Some(path) = &self.html {
            let page = tools::explanation_page(puzzle, &explanations, &limits);
            files::save(path, |out| out.write_all(page.as_bytes()))?;
            note(format_args!("wrote {}", path.display()));
        }
        print(puzzle, &explanations)?;
        Ok(Exit::Done)
    }

    /// The location of the chosen puzzle, and a list that holds it.
    fn read_puzzle(&self, input: &Source) -> Result<(String, Puzzles)> {
        let (name, wanted, mut passed) = (input.name(), self.puzzle.unwrap_or(1), 0);
        let mut reader = input.open(&self.reading.options())?;
        reader.set_block_size(1024);
        for block in reader {
            let block = block?;
            let in_block = block.puzzles().len() as u64;
            if passed + in_block >= wanted {
                let index = (wanted - passed - 1) as usize;
                if self.puzzle.is_none() && in_block > 1 {
                    note(format_args!("{name}: taking the first puzzle; --puzzle N picks another"));
                }
                return Ok((block.location(index), [block.puzzles().get(index)].into_iter().collect()));
            }
            passed += in_block;
        }
        bail!(Invalid, "{name} holds {}, so there is no puzzle {wanted}", counted(passed, "puzzle"))
    }
}

fn refuse(location: &str, cause: Unrated) -> Result<Exit> {
    let (reason, exit) = match cause {
        Unrated::Size => {
            bail!(Invalid, "{location}: human techniques need a 9x9 puzzle; --solver S replays any size")
        }
        Unrated::Full => ("the grid is already solved", Exit::Done),
        Unrated::NoSolution => ("the puzzle has no solution", Exit::Negative),
        Unrated::Multiple => ("the puzzle has several solutions, so logic cannot finish it", Exit::Negative),
    };
    writeln!(io::stdout(), "{location}: {reason}")?;
    Ok(exit)
}

/// Prints the board, the first explanation in full, and how any other ended.
fn print(puzzle: Puzzle<'_>, explanations: &[Explanation]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{}", pretty(puzzle))?;
    for (position, explanation) in explanations.iter().enumerate() {
        if position == 0 { write!(out, "{explanation}") } else { writeln!(out, "{}", explanation.summary) }?;
    }
    out.flush()
}
