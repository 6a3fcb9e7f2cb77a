//! The flags of `convert` and `generate` that say what to write, and where.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::formats::{FileWriter, Output, Record, Source, Writer};

/// `--to` is apart, since `convert` has one format more.
#[derive(clap::Args)]
pub(super) struct OutputFlags {
    /// Write to this file, or for hrm and dimacs into this folder [default: standard output]
    #[arg(long, value_name = "PATH")]
    pub(super) out: Option<PathBuf>,
    /// Replace what is already there
    #[arg(long, requires = "out")]
    pub(super) force: bool,
    /// Write each puzzle's solution too
    #[arg(long)]
    pub(super) solve: bool,
}

pub(super) type Take<'a> = &'a mut dyn FnMut(&[Record<'_>]) -> Result<()>;

impl OutputFlags {
    /// Writes what `produce` hands on. It is told whether to solve the puzzles.
    pub(super) fn write(
        &self,
        to: Option<Output>,
        inputs: &[Source],
        control: &Control,
        produce: impl FnOnce(bool, Take<'_>) -> Result<()>,
    ) -> Result<()> {
        let by_name = || Output::named(self.out.as_ref()?.extension()?.to_str()?);
        let format = to.or_else(by_name).unwrap_or(if self.solve { Output::Csv } else { Output::Line });
        ensure!(
            !self.solve || format.holds_solutions(),
            Invalid,
            "{format} cannot hold solutions: use --to csv, json, jsonl, npz, parquet or hrm"
        );
        let solves = self.solve || format == Output::Hrm;
        if let Some(path) = &self.out {
            let mut writer = FileWriter::new(path, format, self.force, inputs)?;
            produce(solves, &mut |records| records.iter().try_for_each(|&record| writer.write(record)))?;
            return writer.finish(control);
        }
        let is_garbled = format == Output::Hrm || (format.is_binary() && io::stdout().is_terminal());
        ensure!(!is_garbled, Invalid, "--to {format} needs --out");
        let mut writer = Writer::new(io::stdout().lock(), format);
        let outcome = produce(solves, &mut |records| {
            records.iter().try_for_each(|&record| writer.write(record))?;
            writer.flush()
        });
        // The puzzles before a fault are kept, in a file that is still well formed.
        outcome.and(writer.finish().map(drop))
    }
}
