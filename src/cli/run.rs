//! `dokubench run`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::cluster::ClusterFlags;
use super::experiment::ExperimentFlags;
use super::programs::ProgramFlags;
use super::{Exit, common};
use crate::base::error::Result;
use crate::harness::Experiment;
use crate::harness::slurm::{self, Array};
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
        if let Some(array) = self.cluster.slurm {
            return send_to_slurm(experiment, array, &self.cluster, registry);
        }
        let again = if experiment.external.is_empty() { "" } else { " (with each --external again)" };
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
        Exit::verdict(!summary.has_faults(), super::report::print(&run, &summary))
    }
}

fn send_to_slurm(
    experiment: Experiment,
    array: Array,
    flags: &ClusterFlags,
    registry: &Registry,
) -> Result<Exit> {
    let (experiment, options) = (slurm::settle(experiment, array)?, slurm::sbatch_options(&flags.sbatch)?);
    let destination = experiment.destination()?;
    let script = slurm::script(&experiment, destination.folder.path(), array, &options)?;
    // A mistake is better found here than by every task. Rating the puzzles is left to them.
    let (control, progress) = common::watched(None);
    experiment.rehearse(registry, &control)?;
    drop(progress);
    if flags.print_script {
        write!(io::stdout(), "{script}")?;
        return Ok(Exit::Done);
    }
    let folder = destination.folder.path().display().to_string();
    drop(destination);
    let is_faultless = slurm::submit(&script)?;
    common::note(format_args!("the report goes to {folder}, with the logs under {}", slurm::LOGS));
    Ok(if is_faultless { Exit::Done } else { Exit::Negative })
}
