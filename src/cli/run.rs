//! `dokubench run`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::cluster::ClusterFlags;
use super::common;
use super::exit::Exit;
use super::experiment::ExperimentFlags;
use super::programs::ProgramFlags;
use crate::base::error::Result;
use crate::harness::Experiment;
use crate::solver::Registry;

/// Race solvers on datasets, and leave a folder of results and charts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench run
  dokubench run puzzles.csv --solvers dlx,simd-batch --mode unique --out my-run
  dokubench run hard --threads 1 --scramble --repeats 5 --timeout 1s --budget none
  dokubench run --external 'mine=python3 solve.py' --solvers dlx
  dokubench run --config experiments/classic.toml")]
pub(super) struct Args {
    /// A TOML experiment file; flags given here override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    experiment: ExperimentFlags,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let mut experiment = match &self.config {
            Some(path) => Experiment::load(path)?.overridden_by(&self.experiment.into())?,
            None => self.experiment.into(),
        };
        experiment.external = self.programs.added_to(experiment.external);
        if let Some(exit) = self.cluster.send(&experiment, registry)? {
            return Ok(exit);
        }
        let again =
            if experiment.external.is_empty() { "" } else { " (with each of your own solvers again)" };
        let (control, progress) = common::watched(None);
        let run = experiment.run(registry, &control)?;
        drop(progress);
        if !run.is_finished() {
            // Charts would keep the user waiting.
            let summary = run.report_tables(&control)?;
            let _ = write!(io::stdout(), "{summary}");
            let shown = run.folder.as_argument();
            common::note(format_args!("interrupted: this run is partial"));
            common::note(format_args!("  finish it: dokubench run --resume --out {shown}{again}"));
            common::note(format_args!("  chart it as it is: dokubench report {shown}"));
            return Ok(Exit::Interrupted);
        }
        let summary = run.report(&control)?;
        Exit::verdict(!summary.has_faults(), super::report::print(run.path(), &summary))
    }
}
