//! `dokubench grade`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::ThreadPool;

use super::Exit;
use super::common::{self, Threads};
use super::reading::ReadFlags;
use crate::base::text::counted;
use crate::formats::{Reader, Source};
use crate::logic::Difficulty;
use crate::puzzle::Puzzle;
use crate::tools::rate::{Unrated, rate_all};

/// A puzzle takes from microseconds to milliseconds, so blocks are sized to last about this long.
const BLOCK_TIME: Duration = Duration::from_millis(250);
const LARGEST_BLOCK: usize = 16_384;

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
        let sources = Source::resolve_all(&self.inputs)?;
        let pool = self.threads.pool()?;
        // Held back until the first rows, so that input that is refused leaves no output.
        let mut rows = b"puzzle,grade,rating,technique\n".to_vec();
        for source in sources {
            let mut reader = source.open(&self.reading.options())?;
            let unrated = grade_dataset(&mut reader, &source.name(), &pool, &mut rows)?;
            common::note(reader.summary());
            if unrated > 0 {
                common::note(format_args!("{}: no rating for {}", source.name(), counted(unrated, "puzzle")));
            }
        }
        emit(&mut rows)?;
        Ok(Exit::Done)
    }
}

/// Prints a row for each puzzle, and returns how many got no rating.
fn grade_dataset(reader: &mut Reader, name: &str, pool: &ThreadPool, rows: &mut Vec<u8>) -> Result<u64> {
    let smallest_block = 32 * pool.current_num_threads();
    let (mut block_size, mut unrated, mut bar) = (smallest_block, 0, None);
    reader.set_block_size(block_size);
    while let Some(block) = reader.next().transpose()? {
        let (puzzles, start) = (block.puzzles(), Instant::now());
        for (puzzle, verdict) in puzzles.iter().zip(pool.install(|| rate_all(puzzles))) {
            unrated += u64::from(verdict.is_err());
            write_row(rows, puzzle, verdict)?;
        }
        block_size = if start.elapsed() < BLOCK_TIME { block_size * 2 } else { block_size / 2 };
        block_size = block_size.min(LARGEST_BLOCK).max(smallest_block);
        reader.set_block_size(block_size);

        let (done, total) = reader.progress().unzip();
        let bar = bar.get_or_insert_with(|| common::progress_bar(total).with_message(name.to_owned()));
        bar.suspend(|| emit(rows))?;
        bar.set_position(bar.length().and(done).unwrap_or(bar.position() + puzzles.len() as u64));
    }
    Ok(unrated)
}

/// No field can hold a comma or a quote, so none is quoted.
fn write_row(rows: &mut Vec<u8>, puzzle: Puzzle<'_>, verdict: Result<Difficulty, Unrated>) -> io::Result<()> {
    puzzle.write_canonical(rows);
    match verdict {
        Ok(Difficulty { rating, technique }) => writeln!(rows, ",{},{rating},{technique}", rating.grade()),
        Err(reason) => writeln!(rows, ",,,{reason}"),
    }
}

fn emit(rows: &mut Vec<u8>) -> io::Result<()> {
    io::stdout().write_all(rows)?;
    rows.clear();
    Ok(())
}
