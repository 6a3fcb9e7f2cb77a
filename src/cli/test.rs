//! `dokubench test`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::common;
use super::exit::Exit;
use crate::base::error::{Result, bail};
use crate::base::limit::Limit;
use crate::harness::Experiment;
use crate::harness::external::{self, Program};
use crate::solver::Registry;
use crate::tools::conformance;

/// Run the conformance suite on a solver, and print the smallest puzzle that it gets wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench test dlx
  dokubench test --external 'mine=python3 solve.py'

Running out of time is no fault. The exit status is 1 if there is a fault.")]
pub(super) struct Args {
    /// A solver with any parameters [default: each one given with --external, --library or --python]
    #[arg(value_name = "SOLVER", required_unless_present_any = ["own", "config"])]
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
            bail!(Invalid, "name a solver: the experiment file declares no program");
        }
        let (control, bar) = common::watched(None);
        let registry = external::enlist(registry, &definitions, None, &control)?;
        let programs = definitions.into_iter().map(|Program { name, .. }| name);
        let specs = if self.solvers.is_empty() { programs.collect() } else { self.solvers };
        let contestants = specs.iter().map(|spec| registry.select(spec)).collect::<Result<Vec<_>, _>>()?;
        let mut passed = true;
        for contestant in &contestants {
            let findings = conformance(contestant, self.timeout.0, self.seed, &control)?;
            passed &= findings.passed();
            if let Err(error) = bar.suspend(|| write!(io::stdout(), "{findings}")) {
                return Exit::verdict(passed, Err(error.into()));
            }
        }
        Exit::verdict(passed, Ok(()))
    }
}
