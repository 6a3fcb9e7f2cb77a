//! `dokubench grade`.

use std::io::{self, Write};

use super::common::{Threads, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::error::Result;
use crate::logic::Difficulty;
use crate::tools::grade;

/// Rate puzzles on the Sudoku Explainer scale, as CSV
#[derive(clap::Args)]
#[command(after_help = "\
The grade is easy below 1.5, medium below 2.5, hard below 5.0, and diabolical from there on. A puzzle \
that cannot be rated has no grade and no rating, and the reason in place of the technique.

Example:
  dokubench grade puzzles.txt > graded.csv")]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (control, bar) = watched(self.threads.threads);
        // Held back until the first rows, so that input that is refused leaves no output.
        let mut rows = b"puzzle,grade,rating,technique\n".to_vec();
        grade(&files::inputs(&self.inputs)?, &self.reading.options(), &control, |block, ratings| {
            // No field can hold a comma or a quote, so none is quoted.
            for (puzzle, rated) in block.puzzles().iter().zip(ratings) {
                puzzle.write_canonical(&mut rows);
                match rated {
                    Ok(Difficulty { rating, technique }) => {
                        writeln!(rows, ",{},{rating},{technique}", rating.grade())?;
                    }
                    Err(reason) => writeln!(rows, ",,,{reason}")?,
                }
            }
            bar.suspend(|| io::stdout().write_all(&rows))?;
            rows.clear();
            Ok(())
        })?;
        Ok(Exit::Done)
    }
}
