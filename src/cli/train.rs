//! `dokubench train`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::common::{Threads, note, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::error::Result;
use crate::base::overwrite::check_writable;
use crate::base::text::counted;
use crate::tools::train::fit_simd;
use crate::tools::{TrainOptions, train};

/// Fit the model that the `learned` solver guesses by, or the weights of `simd`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    dokubench train diabolical --out model.json\n  \
    dokubench run diabolical --mode unique --solvers learned,learned:model=model.json")]
pub(super) struct Args {
    /// Files, folders or built-in datasets of 9x9 puzzles, the harder the better; - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<String>,
    /// Print the weights that suit `simd` instead, fitted on the first --keep puzzles of each input
    #[arg(long, conflicts_with_all = ["out", "rounds", "seed"])]
    simd: bool,
    /// The model file to write [default: standard output]
    #[arg(long, value_name = "MODEL")]
    out: Option<PathBuf>,
    /// Replace the model file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Learn from this many of the puzzles: those that need the most guesses
    #[arg(long, value_name = "N", default_value_t = TrainOptions::default().keep, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    keep: u32,
    /// Rounds of drawing weights and keeping the best
    #[arg(long, value_name = "N", default_value_t = TrainOptions::default().rounds, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The same seed and puzzles give the same model, on any machine and any number of threads
    #[arg(long, value_name = "S", default_value_t = TrainOptions::default().seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let inputs = files::inputs(&self.inputs)?;
        if self.simd {
            let (control, _bar) = watched(self.threads.threads);
            writeln!(
                io::stdout(),
                "{}",
                fit_simd(&inputs, &self.reading.options(), self.keep as usize, &control)?
            )?;
            return Ok(Exit::Done);
        }
        if let Some(path) = &self.out {
            // An earlier model is kept too, as stored runs may name it.
            files::protecting(&inputs, self.force).check(path, || false)?;
            check_writable(path)?;
        }
        let options = TrainOptions { keep: self.keep, rounds: self.rounds, seed: self.seed };
        let (control, bar) = watched(self.threads.threads);
        let model = train(&inputs, &self.reading.options(), options, &control)?;
        drop(bar);
        note(format_args!(
            "mean guesses on the {} kept: {:.2} untrained, {:.2} trained",
            counted(model.puzzles as u64, "puzzle"),
            model.untrained_guesses,
            model.trained_guesses
        ));
        match &self.out {
            Some(path) => {
                files::save(path, |out| out.write_all(model.json.as_bytes()))?;
                note(format_args!("wrote {0}: use it as learned:model={0}", path.display()));
            }
            None => io::stdout().write_all(model.json.as_bytes())?,
        }
        Ok(Exit::Done)
    }
}
