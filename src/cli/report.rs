//! `dokubench report`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::common;
use super::exit::Exit;
use crate::base::error::{Result, bail};
use crate::results::{Run, Summary, merge, report};

/// Rebuild the summary, charts and page of a stored run, or merge shards
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dokubench report reports/reference\n  \
                        dokubench report shard-1 shard-2 --out merged")]
pub(super) struct Args {
    /// A run folder, or the folders of a run's shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Merge the shards into this folder, or copy a single run there, and report on that
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a run that --out already holds, and files in the way that dokubench did not write
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (control, _progress) = common::watched(None);
        let run = match (self.out, &self.folders[..]) {
            (Some(out), parts) => merge(parts, out, self.force, &control)?,
            (None, [only]) => Run::open(only)?.force(self.force),
            (None, _) => bail!(Invalid, "several folders are merged into a new one: name it with --out DIR"),
        };
        print(&run, &run.report(&control)?)?;
        Ok(Exit::Done)
    }
}

/// Prints the table, then on standard error the warnings and where the page is.
pub(super) fn print(run: &Run, summary: &Summary) -> Result<()> {
    write!(io::stdout(), "{summary}")?;
    for warning in summary.warnings() {
        common::note(report::wrapped(&format!("warning: {warning}")));
    }
    common::note(format_args!("report: {}", run.path().join(report::PAGE).display()));
    Ok(())
}
