//! `dokubench test`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Exit, common};
use crate::base::limit::Limit;
use crate::base::table;
use crate::base::table::Align::{Left, Right};
use crate::base::text::counted;
use crate::cli::interrupt::{self, Deferral};
use crate::harness::Experiment;
use crate::harness::external::{self, Program};
use crate::solver::{Contestant, Limits, Registry};
use crate::tools::conformance::{self, Findings};

/// Run the conformance suite on a solver, and print the smallest puzzle that it gets wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench test dlx
  dokubench test --external 'mine=python3 solve.py'

Running out of time is no fault. The exit status is 1 if there is a fault.")]
pub(super) struct Args {
    /// A solver with any parameters [default: each program given with --external]
    #[arg(value_name = "SOLVER", required_unless_present_any = ["external", "config"])]
    solvers: Vec<String>,
    /// Time for one attempt, or `none`
    #[arg(long, value_name = "D", default_value = "250ms")]
    timeout: Limit<Duration>,
    /// The seed behind the puzzles and the solver
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// An experiment file whose [[external]] programs can be tested too
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    programs: super::programs::ProgramFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let experiment = self.config.as_deref().map(Experiment::load).transpose()?.unwrap_or_default();
        let mut definitions = self.programs.added_to(experiment.external);
        if !self.solvers.is_empty() {
            definitions.retain(|definition| self.solvers.contains(&definition.name));
        } else if definitions.is_empty() {
            bail!("name a solver: the experiment file declares no program");
        }
        // Programs must be ended on Ctrl-C. A solver in this process may never notice it.
        let _deferral = (!definitions.is_empty()).then(Deferral::new);
        let limits = Limits { cancel: Some(interrupt::flag()), ..Limits::new(self.timeout.0, None) };
        let bar = common::progress_bar(None);
        let registry = external::enlist(registry, &definitions, &common::watched(None).0)?;
        let programs = definitions.into_iter().map(|Program { name, .. }| name);
        let specs = if self.solvers.is_empty() { programs.collect() } else { self.solvers };
        let contestants = specs.iter().map(|spec| registry.select(spec)).collect::<Result<Vec<_>, _>>()?;
        let mut passed = true;
        for contestant in &contestants {
            let findings = conformance::examine(contestant, &limits, self.seed, &|shape, check| {
                bar.set_message(format!("{shape}, {}", check.name()));
                bar.inc(1);
            })?;
            if limits.is_cancelled() {
                return Ok(Exit::Interrupted);
            }
            passed &= findings.total(|score| score.wrong) == 0 && findings.total(|score| score.right) > 0;
            if let Err(error) = bar.suspend(|| print(contestant, &findings, self.timeout)) {
                return Ok(Exit::verdict(passed, Err(error.into()))?);
            }
        }
        Ok(Exit::verdict(passed, Ok(()))?)
    }
}

fn print(contestant: &Contestant, findings: &Findings, timeout: Limit<Duration>) -> io::Result<()> {
    let (mut out, label) = (io::stdout().lock(), &contestant.label);
    let shapes: Vec<String> = findings.shapes.iter().map(ToString::to_string).collect();
    writeln!(out, "{label} on {}\n", shapes.join(", "))?;
    let mut rows = vec![["check", "right", "wrong", "undecided"].map(String::from)];
    for (check, score) in &findings.scores {
        let [right, wrong, undecided] = [score.right, score.wrong, score.undecided].map(|n| n.to_string());
        rows.push([check.name().to_owned(), right, wrong, undecided]);
    }
    write!(out, "{}", table::lines(&[Left(17), Right(6), Right(5), Right(9)], &rows).concat())?;
    if findings.total(|score| score.undecided) > 0 {
        writeln!(out, "\nUndecided is no fault: out of time (--timeout {timeout}), stuck, or unsupported.")?;
    }
    let (right, wrong) = (findings.total(|score| score.right), findings.total(|score| score.wrong));
    match &findings.smallest_failure {
        Some(failure) => {
            let puzzle = failure.puzzle();
            let clues = counted(puzzle.clues() as u64, "clue");
            writeln!(
                out,
                "\nFAILED: {}. The smallest puzzle that {label} gets wrong:",
                counted(wrong, "fault")
            )?;
            writeln!(out, "{puzzle}\nIt has {clues} and {}. Fault: {}", failure.truth(), failure.fault)?;
        }
        None if right == 0 => writeln!(out, "\nFAILED: {label} answered nothing, not even a full grid.")?,
        None => writeln!(out, "\nPASSED: no fault in {}.", counted(right, "answer"))?,
    }
    Ok(())
}
