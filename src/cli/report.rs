//! `dokubench report`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::common;
use super::exit::Exit;
use crate::base::error::{Error, Result, bail};
use crate::results::{Run, Selection, Summary, merge, report};

/// Rebuild the summary, charts and page of a stored run, or merge shards, or join runs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dokubench report reports/reference\n  \
                        dokubench report shard-1 shard-2 --out merged\n  \
                        dokubench report finished newcomer --out both\n  \
                        dokubench report reports/reference --solvers dlx,mrv --rename 'dlx=Dancing links' --out two")]
pub(super) struct Args {
    /// A run folder, the folders of a run's shards, or runs of different solvers on the same puzzles
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Merge them into this folder, or copy a single run there, and report on that. With
    /// --solvers or --rename, only the report goes there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    shown: Shown,
    /// Replace a run that --out already holds, and files in the way that dokubench did not write
    #[arg(long)]
    force: bool,
    /// Exit with 1 if a solver gave a wrong answer or crashed, as `run` does
    #[arg(long, conflicts_with_all = ["solvers", "rename"])]
    fail_on_faults: bool,
}

/// The flags that choose and name the solvers of a stored run.
#[derive(clap::Args)]
pub(super) struct Shown {
    /// Show only these solvers, as they were typed in the run
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    solvers: Vec<String>,
    /// Show a solver under another name; may be repeated
    #[arg(long, value_name = "A=NAME")]
    rename: Vec<String>,
}

impl Shown {
    pub(super) fn selection(&self, run: &Run) -> Result<Selection> {
        let rename = |selection: Selection, text: &String| {
            // A solver and its new name may both hold `=`, so the longest solver that fits is meant.
            let mut splits = text.rmatch_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
            let known =
                splits.find(|split| run.manifest.solvers.iter().any(|solver| solver.label == split.0));
            let (solver, name) = known.or(text.rsplit_once('=')).ok_or_else(|| {
                Error::Invalid(format!("`{text}` gives no new name: write --rename 'SOLVER=Name'"))
            })?;
            Ok(selection.rename(solver, name))
        };
        self.rename.iter().try_fold(Selection::default().solvers(&self.solvers), rename)
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (control, _progress) = common::watched(None);
        if !(self.shown.solvers.is_empty() && self.shown.rename.is_empty()) {
            let (Some(out), [only]) = (&self.out, &self.folders[..]) else {
                bail!(Invalid, "--solvers and --rename take one run, and --out DIR for the new report")
            };
            let run = Run::open(only)?.force(self.force);
            print(out, &run.report_on(&self.shown.selection(&run)?, out, &control)?)?;
            return Ok(Exit::Done);
        }
        let run = match (self.out, &self.folders[..]) {
            (Some(out), parts) => merge(parts, out, self.force, &control)?,
            (None, [only]) => Run::open(only)?.force(self.force),
            (None, _) => bail!(Invalid, "several folders are merged into a new one: name it with --out DIR"),
        };
        let summary = run.report(&control)?;
        Exit::verdict(!(self.fail_on_faults && summary.has_faults()), print(run.path(), &summary))
    }
}

/// Prints the table, then on standard error the warnings and where the page is.
pub(super) fn print(folder: &Path, summary: &Summary) -> Result<()> {
    write!(io::stdout(), "{summary}")?;
    for warning in summary.warnings() {
        common::note(report::wrapped(&format!("warning: {warning}")));
    }
    common::note(format_args!("report: {}", folder.join(report::PAGE).display()));
    Ok(())
}
