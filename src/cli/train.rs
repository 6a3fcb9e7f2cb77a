//! `dokubench train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Exit;
use super::common::{Threads, note, progress_bar};
use super::reading::ReadFlags;
use crate::algorithms::training::{Pool, Trainer};
use crate::base::text::counted;
use crate::formats::Source;

/// Fit the model that the `learned` solver guesses by
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    dokubench train diabolical --out model.json\n  \
    dokubench run diabolical --mode unique --solvers learned,learned:model=model.json")]
pub(super) struct Args {
    /// Files, folders or built-in datasets of 9x9 puzzles, the harder the better; - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<String>,
    /// The model file to write [default: standard output]
    #[arg(long, value_name = "MODEL")]
    out: Option<PathBuf>,
    /// Replace the model file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// Learn from this many of the puzzles: those that need the most guesses
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    keep: u32,
    /// Rounds of drawing weights and keeping the best
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The same seed and puzzles give the same model, on any machine and any number of threads
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let sources = Source::resolve_all(&self.inputs)?;
        if let Some(path) = &self.out {
            check_destination(path, self.force)?;
        }
        let model = self.threads.pool()?.install(|| self.fit(self.read(&sources)?))?;
        match &self.out {
            Some(path) => {
                std::fs::write(path, model).with_context(|| format!("cannot write {}", path.display()))?;
                note(format_args!("wrote {0}: use it as learned:model={0}", path.display()));
            }
            None => io::stdout().write_all(model.as_bytes())?,
        }
        Ok(Exit::Done)
    }

    fn read(&self, sources: &[Source]) -> Result<Pool> {
        let mut pool = Pool::new(self.keep as usize);
        for source in sources {
            let mut reader = source.open(&self.reading.options())?;
            let progress = progress_bar(None).with_message("puzzles read");
            for block in &mut reader {
                let block = block?;
                pool.offer(block.puzzles()).with_context(|| block.location(0))?;
                progress.inc(block.puzzles().len() as u64);
            }
            progress.finish_and_clear();
            note(reader.summary());
        }
        if pool.improper() > 0 {
            note(format_args!(
                "left out {} not shown to have exactly one solution",
                counted(pool.improper(), "puzzle")
            ));
        }
        Ok(pool)
    }

    /// Returns the text of the model file.
    fn fit(&self, pool: Pool) -> Result<String> {
        let puzzles = counted(pool.len() as u64, "puzzle");
        let mut trainer = Trainer::new(pool, self.seed)?;
        let progress = progress_bar(Some(self.rounds.into())).with_message("training");
        progress.wrap_iter(0..self.rounds).for_each(|_| trainer.round());
        progress.finish_and_clear();
        let (before, after) = trainer.guesses_before_and_after();
        note(format_args!("mean guesses on the {puzzles} kept: {before:.2} untrained, {after:.2} trained"));
        trainer.model_file()
    }
}

/// Finds out before the work, and not after it, that the model could not be saved.
fn check_destination(path: &Path, force: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder: name a file for the model", path.display());
    ensure!(force || !path.exists(), "{} exists: name another file, or add --force", path.display());
    let probe = if path.exists() {
        std::fs::File::options().append(true).open(path).map(drop)
    } else {
        std::fs::File::create_new(path).map(drop).and_then(|()| std::fs::remove_file(path))
    };
    probe.with_context(|| format!("cannot write {}", path.display()))
}
