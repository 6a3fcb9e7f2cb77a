//! `dokubench report`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Exit, common};
use crate::results::folder::RunFolder;
use crate::results::folder::Tally;
use crate::results::stats::Summary;
use crate::results::{merge, report};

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
    /// Replace a run that --out already holds
    #[arg(long, requires = "out")]
    force: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let parts: Vec<RunFolder> = self.folders.iter().map(RunFolder::at).collect();
        let folder = match (self.out.map(RunFolder::at), &parts[..]) {
            (Some(out), _) => merge::merge(&parts, &out, self.force, common::note).map(|_| out)?,
            (None, [only]) => only.clone(),
            (None, _) => bail!("several folders are merged into a new one: name it with --out DIR"),
        };
        let manifest = folder.read_manifest()?;
        let _lock = folder.lock()?;
        let summary = report::write(&folder, &manifest, &Tally::load(&folder, &manifest)?)?;
        print(&summary, &folder)?;
        Ok(Exit::Done)
    }
}

/// Prints the table, then on standard error the warnings and where the page is.
pub(super) fn print(summary: &Summary, folder: &RunFolder) -> Result<()> {
    write!(io::stdout(), "{}", report::terminal_table(summary))?;
    for warning in report::warnings(summary) {
        common::note(report::wrapped(&format!("warning: {warning}")));
    }
    common::note(format_args!("report: {}", folder.file(report::PAGE).display()));
    Ok(())
}
