//! `dokubench run`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;

use super::experiment::ExperimentFlags;
use super::{Exit, common};
use crate::cli::interrupt::{self, Deferral};
use crate::harness::external;
use crate::harness::slurm::{self, Array};
use crate::harness::{self, Destination, Experiment, Listener, Plan};
use crate::results::Run;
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
    programs: super::programs::ProgramFlags,
    #[command(flatten)]
    cluster: super::cluster::ClusterFlags,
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
        let experiment = experiment.with_resumed_settings()?;
        let again = if experiment.external.is_empty() { "" } else { " (with each --external again)" };
        let destination = Destination::claim(experiment.out.as_deref(), experiment.force, experiment.resume)?;
        let terminal = Terminal(common::progress_bar(Some(STEPS)));
        let Some(plan) = terminal.plan(experiment, registry)? else { return Ok(Exit::Interrupted) };
        let deferral = Deferral::new();
        let (manifest, tally) = harness::execute(plan, &destination, &terminal)?;
        drop((deferral, terminal));

        let run = Run::new(destination.folder.clone(), manifest, tally);
        drop(destination);
        if !run.is_finished() {
            // Charts would keep the user waiting.
            let summary = run.report_tables(&interrupt::control())?;
            let _ = write!(io::stdout(), "{summary}");
            let shown = run.folder.as_argument();
            common::note(format_args!("interrupted: this run is partial"));
            common::note(format_args!("  finish it: dokubench run --resume --out {shown}{again}"));
            common::note(format_args!("  chart it as it is: dokubench report {shown}"));
            return Ok(Exit::Interrupted);
        }
        let summary = run.report(&interrupt::control())?;
        Ok(Exit::verdict(!summary.has_faults(), super::report::print(&run, &summary))?)
    }
}

fn send_to_slurm(
    experiment: Experiment,
    array: Array,
    flags: &super::cluster::ClusterFlags,
    registry: &Registry,
) -> Result<Exit> {
    let (experiment, options) = (slurm::settle(experiment, array)?, slurm::sbatch_options(&flags.sbatch)?);
    let destination = Destination::claim(experiment.out.as_deref(), experiment.force, experiment.resume)?;
    let script = slurm::script(&experiment, destination.folder.path(), array, &options)?;
    // A mistake is better found here than by every task. Rating the puzzles is left to them.
    let rehearsal = Experiment { group_by: None, ..experiment };
    if Terminal(common::progress_bar(Some(STEPS))).plan(rehearsal, registry)?.is_none() {
        return Ok(Exit::Interrupted);
    }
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

const STEPS: u64 = 1000;

struct Terminal(ProgressBar);

impl Terminal {
    /// Probes the experiment's programs and loads its datasets. `None` if interrupted.
    fn plan(&self, experiment: Experiment, registry: &Registry) -> Result<Option<Plan>> {
        let deferral = Deferral::new();
        let registry = external::enlist(registry, &experiment.external, &common::watched(None).0)?;
        drop(deferral);
        (!interrupt::received()).then(|| Plan::new(experiment, &registry, self)).transpose()
    }
}

impl Listener for Terminal {
    fn note(&self, message: &str) {
        self.0.suspend(|| common::note(message));
    }

    fn progress(&self, activity: &str, share: f64) {
        self.0.set_message(activity.to_owned());
        self.0.set_position((share * STEPS as f64) as u64);
    }
}
