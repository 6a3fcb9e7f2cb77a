//! `dokubench generate`.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use indicatif::ProgressBar;

use super::Exit;
use super::common::{self, Threads};
use crate::tools::generate::Request;

/// Make new puzzles, one a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench generate --grade hard --count 1000 --seed 7 > hard.txt
  dokubench generate --rating 7.0..7.5 --symmetry rotate180
  dokubench generate --size 16 --givens 45% --count 100")]
pub(super) struct Args {
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        // On a terminal the puzzles themselves show the progress.
        let progress = if io::stdout().is_terminal() {
            ProgressBar::hidden()
        } else {
            common::progress_bar(Some(self.request.count))
        };
        let mut text = Vec::new();
        self.threads.pool()?.install(|| {
            self.request.stream(|puzzles| {
                text.clear();
                for puzzle in puzzles.iter() {
                    puzzle.write_canonical(&mut text);
                    text.push(b'\n');
                }
                progress.inc(puzzles.len() as u64);
                Ok(io::stdout().write_all(&text)?)
            })
        })?;
        Ok(Exit::Done)
    }
}
