//! `dokubench compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::{Exit, common};
use crate::results::compare::{self, Comparison, Gate};
use crate::results::folder::RunFolder;

/// Compare two stored runs puzzle by puzzle: did a change help?
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench compare before after
  dokubench compare before after --fail-above 5%
  dokubench compare before after --nodes-only")]
pub(super) struct Args {
    /// The run folder from before the change
    old: PathBuf,
    /// The run folder from after it
    new: PathBuf,
    /// Exit with 1 if a solver is surely slower by more than this, or fails more
    #[arg(long, value_name = "P%", value_parser = parse_percentage)]
    fail_above: Option<f64>,
    /// Gate on node counts, which no machine affects, instead of times [default: --fail-above 0%]
    #[arg(long)]
    nodes_only: bool,
    /// How many of the puzzles that moved most to list for each solver and dataset
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    /// Print the table as CSV
    #[arg(long)]
    csv: bool,
}

fn parse_percentage(text: &str) -> Result<f64, String> {
    let number = text
        .strip_suffix('%')
        .or((text == "0").then_some(text))
        .and_then(|number| number.parse::<f64>().ok());
    let number = number.filter(|number| number.is_finite() && *number >= 0.0);
    number.map(|number| number / 100.0).ok_or_else(|| "write a percentage, as in 5%".to_owned())
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let comparison = Comparison::of(&RunFolder::at(self.old), &RunFolder::at(self.new), self.top)?;
        let table = if self.csv { compare::as_csv(&comparison)? } else { compare::as_text(&comparison) };
        let printed = io::stdout().write_all(table.as_bytes());
        let tolerance = self.fail_above.or(self.nodes_only.then_some(0.0));
        let gate = tolerance.map(|tolerance| Gate { tolerance, nodes_only: self.nodes_only });
        let blind_spots = gate.map_or_else(Vec::new, |gate| comparison.blind_spots(gate));
        for warning in comparison.warnings.iter().chain(&blind_spots) {
            common::note(format_args!("warning: {warning}"));
        }
        let regressions = gate.map_or_else(Vec::new, |gate| comparison.regressions(gate));
        for regression in &regressions {
            common::note(format_args!("regression: {regression}"));
        }
        Ok(Exit::verdict(regressions.is_empty(), printed.map_err(Into::into))?)
    }
}
