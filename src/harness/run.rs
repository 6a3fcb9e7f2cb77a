//! A run from start to finish: a new one, or one that is resumed.

use std::fs;

use super::corpus::Origin;
use super::executor::execute;
use super::experiment::Experiment;
use super::journal::Journal;
use super::plan::Plan;
use super::schedule::Schedule;
use super::{extras, provenance, puzzle_table};
use crate::base::control::Control;
use crate::base::error::{Error, Result, bail, ensure};
use crate::base::overwrite::Overwrite;
use crate::results::folder::{Destination, Run, RunFolder, agreement};
use crate::solver::Registry;

impl Experiment {
    /// Races the solvers, and stores the rows in the run folder as they come. [`Run::report`] adds the
    /// tables and charts.
    ///
    /// Cancelling `control` gives an unfinished run, which can be [resumed](Self::resume), or
    /// [`Error::Cancelled`] if it had not begun. A solver's wrong answer or crash is a result, and no error.
    pub fn run(&self, registry: &Registry, control: &Control) -> Result<Run> {
        let experiment = self.clone().with_resumed_settings()?;
        let (destination, mut plan) = experiment.prepare(registry, control)?;
        let _deferred = control.defer_exit();
        let folder = &destination.folder;
        if experiment.resume && folder.holds_a_run() {
            adopt_stored_run(&mut plan, folder, control)?;
        } else {
            experiment.begin(&plan, &destination, control)?;
        }
        if plan.manifest.finished {
            control.note(format_args!("{} had already finished", folder.path().display()));
            return Run::open(folder.path());
        }
        puzzle_table::write(&plan, &destination, control)?;
        let mut schedule = Schedule::new(&plan.manifest);
        let journal = Journal::reopen(folder, &plan.manifest, |chunk| schedule.replay(chunk))?;
        let stopped = |cause| Error::Stopped { folder: folder.path().to_owned(), cause: Box::new(cause) };
        let tally = execute(&plan, schedule, journal, control).map_err(stopped)?;
        extras::write(&plan, &tally, folder, control).map_err(stopped)?;
        plan.manifest.finished = !control.is_cancelled();
        folder.write_manifest(&plan.manifest).map_err(stopped)?;
        Ok(Run::new(folder.clone(), plan.manifest, tally).force(experiment.force))
    }

    /// Takes the run folder and makes the plan. Nothing in the folder is changed yet.
    pub(super) fn prepare(&self, registry: &Registry, control: &Control) -> Result<(Destination, Plan)> {
        let mut destination = self.destination()?;
        let plan = Plan::new(self, registry, control)?;
        destination.protect(plan.contestants.iter().flat_map(|contestant| contestant.files()))?;
        Ok((destination, plan))
    }

    fn destination(&self) -> Result<Destination> {
        ensure!(!(self.force && self.resume), Invalid, "--force and --resume cannot be used together");
        let mut inputs = self.read_from.clone();
        inputs.extend(self.sources()?.iter().flat_map(|(_, source)| source.files()));
        let overwrite = Overwrite { force: self.force, inputs };
        match &self.out {
            Some(out) => Destination::take(out, overwrite, self.resume),
            None if self.resume => bail!(Invalid, "--resume needs --out, the folder of the run to finish"),
            None => Destination::fresh(
                &provenance::now().trim_end_matches('Z').replace('T', "-").replace(':', ""),
            ),
        }
    }

    /// Empties the folder, and writes what repeats this run from inside it.
    fn begin(&self, plan: &Plan, destination: &Destination, control: &Control) -> Result<()> {
        let (folder, mut inputs, mut copies) = (&destination.folder, Vec::new(), Vec::new());
        for corpus in plan.corpora() {
            match &corpus.origin {
                Origin::Input(input) => inputs.push(input.clone()),
                Origin::Fleeting => {
                    let copy = format!("{}/{}.csv", RunFolder::INPUTS, corpus.info.name);
                    destination.check(&copy)?;
                    inputs.push(copy.clone());
                    copies.push((copy, corpus));
                }
                Origin::Generated => {}
            }
        }
        destination.clear()?;
        copies.iter().try_for_each(|(copy, corpus)| folder.write_with(copy, |out| corpus.save(out)))?;
        let solvers = plan.contestants.iter().map(|contestant| contestant.label.clone()).collect();
        let text = self.spelled_out(&plan.manifest.settings, inputs, solvers).to_file()?;
        let path = folder.file(RunFolder::EXPERIMENT);
        if !destination.overwrite.is_input(&path) {
            folder.write(RunFolder::EXPERIMENT, text)?;
        } else if fs::read_to_string(&path).is_ok_and(|kept| kept != text) {
            control.note(format_args!(
                "{} is an input, so it is kept; run.json has the settings in force",
                path.display()
            ));
        }
        Journal::begin(folder, &plan.manifest)?;
        // The manifest comes last: a folder that has one is always readable.
        folder.write_manifest(&plan.manifest)
    }
}

fn adopt_stored_run(plan: &mut Plan, folder: &RunFolder, control: &Control) -> Result<()> {
    let mut stored = folder.read_manifest()?;
    let mut changes = agreement::differences(&stored, &plan.manifest);
    if stored.settings.shard != plan.manifest.settings.shard {
        changes.push("--shard changed".to_owned());
    }
    ensure!(
        changes.is_empty(),
        Mismatch,
        "cannot resume {}: {}",
        folder.path().display(),
        changes.join("; ")
    );
    if !stored.finished {
        if let Some(warning) = agreement::mixed_builds(&stored, &plan.manifest) {
            control.note(warning);
        }
        stored.settings.threads = stored.settings.threads.max(plan.manifest.settings.threads);
        if agreement::note_machine(&mut stored, &plan.manifest.machine) {
            control.note("warning: this run began on a different CPU, so its times will be mixed");
        }
        folder.write_manifest(&stored)?;
    }
    plan.manifest = stored;
    Ok(())
}
