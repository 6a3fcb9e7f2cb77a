//! `dokubench check`.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use anyhow::Result;

use super::Exit;
use super::common::{self, Threads};
use super::reading::ReadFlags;
use crate::base::limit::Limit;
use crate::base::text::counted;
use crate::formats::Source;
use crate::solver::Limits;
use crate::tools::audit::Audit;

const BLOCK: usize = 8192;

/// Audit datasets: solution counts, wrong given solutions, duplicates and leaks
#[derive(clap::Args)]
#[command(
    after_help = "Exits with status 1 if it finds a fault.\n\nExample:\n  dokubench check train.csv test.csv"
)]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The longest to spend counting one puzzle's solutions, or `none`
    #[arg(long, value_name = "D", default_value = "10s")]
    timeout: Limit<Duration>,
    /// Print the totals only, not a line for each fault
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let mut sound = true;
        let printed = self.audit(&mut sound);
        Ok(Exit::verdict(sound, printed.map_err(Into::into))?)
    }

    /// Clears `sound` as soon as it finds a fault.
    fn audit(&self, sound: &mut bool) -> Result<()> {
        let pool = self.threads.pool()?;
        let mut out = BufWriter::new(io::stdout().lock());
        let mut audit = Audit::new(Limits::new(self.timeout.0, None));
        let mut totals = Vec::new();
        for source in Source::resolve_all(&self.inputs)? {
            let mut reader = source.open(&self.reading.options())?;
            let progress = common::progress_bar(None).with_message(source.name());
            reader.set_block_size(BLOCK);
            for block in &mut reader {
                let block = block?;
                let found = pool.install(|| audit.examine(&block))?;
                *sound &= found.is_empty();
                if !self.summary && !found.is_empty() {
                    progress.suspend(|| {
                        found.iter().try_for_each(|(location, flaw)| writeln!(out, "{location}: {flaw}"))?;
                        out.flush()
                    })?;
                }
                progress.inc(block.puzzles().len() as u64);
            }
            progress.finish_and_clear();
            common::note(reader.summary());
            totals.push((source.name(), audit.end_dataset()));
        }
        for (position, (name, census)) in totals.iter().enumerate() {
            let gap = if position == 0 && (*sound || self.summary) { "" } else { "\n" };
            let faults =
                if census.faults() == 0 { "no faults".to_owned() } else { counted(census.faults(), "fault") };
            write!(out, "{gap}{name}: {}, {faults}\n{census}", counted(census.puzzles(), "puzzle"))?;
        }
        Ok(out.flush()?)
    }
}
