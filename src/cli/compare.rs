//! `dokubench compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::common;
use super::exit::Exit;
use crate::base::error::Result;
use crate::results::{self, Gate, Run};

/// Compare solvers with a baseline, or two runs, puzzle by puzzle: did a change help?
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench compare race --baseline old --fail-above 2%
  dokubench compare before after
  dokubench compare before after --nodes-only")]
pub(super) struct Args {
    /// The run folder from before the change, or with --baseline the one that holds both solvers
    old: PathBuf,
    /// The run folder from after it
    #[arg(required_unless_present = "baseline")]
    new: Option<PathBuf>,
    /// Compare the other solvers of one run with this one
    #[arg(long, value_name = "SOLVER", conflicts_with = "new")]
    baseline: Option<String>,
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
        let comparison = match self.new {
            Some(new) => results::compare(self.old, new, self.top)?,
            None => Run::open(self.old)?.compare_with(&self.baseline.unwrap_or_default(), self.top)?,
        };
        let table = if self.csv { comparison.to_csv()? } else { comparison.to_string() };
        let printed = io::stdout().write_all(table.as_bytes());
        let gate = if self.nodes_only {
            Some(Gate::Nodes(self.fail_above.unwrap_or(0.0)))
        } else {
            self.fail_above.map(Gate::Time)
        };
        let untested = gate.map_or_else(Vec::new, |gate| comparison.untested(gate));
        for warning in comparison.warnings.iter().chain(&untested) {
            common::note(format_args!("warning: {warning}"));
        }
        let regressions = gate.map_or_else(Vec::new, |gate| comparison.regressions(gate));
        for regression in &regressions {
            common::note(format_args!("regression: {regression}"));
        }
        Exit::verdict(regressions.is_empty(), printed.map_err(Into::into))
    }
}
