//! Checking an experiment before it is sent, since a mistake is better found once than by every task.

use std::path::Path;

use super::array::Slurm;
use super::script::{self, SHARDS, SlurmScript};
use crate::base::control::Control;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::overwrite::Overwrite;
use crate::harness::experiment::Experiment;
use crate::results::folder::RunFolder;
use crate::solver::Registry;

impl Slurm {
    /// Checks the experiment as a run would, and writes the script that submits it. No file is changed.
    pub fn script(
        &self,
        experiment: &Experiment,
        registry: &Registry,
        control: &Control,
    ) -> Result<SlurmScript> {
        let options = self.checked_options()?;
        let given = Overwrite { force: experiment.force, inputs: experiment.read_from.clone() };
        let experiment = self.with_stored_settings(experiment.clone())?;
        ensure!(
            experiment.shard.is_none(),
            Invalid,
            "--slurm makes the shards, so the experiment cannot name one"
        );
        ensure!(
            experiment.in_memory.is_empty() && experiment.inputs.iter().all(|input| input != "-"),
            Invalid,
            "the jobs cannot read standard input or memory: save the puzzles to a file that every node can read"
        );
        // Rating the puzzles is left to the tasks.
        let group_by = experiment.group_by.clone().filter(|by| by.column().is_some());
        let (destination, _) = Experiment { group_by, ..experiment.clone() }.prepare(registry, control)?;
        let folder = &destination.folder;
        // A run keeps an experiment file that is its input, but the merge cannot know that it is one.
        given.check(&folder.file(RunFolder::EXPERIMENT), || folder.is_own(RunFolder::EXPERIMENT))?;
        let mut inputs = destination.overwrite.inputs.iter();
        if let Some(input) = inputs.find(|input| given.force && lies_in(input, &folder.file(SHARDS))) {
            bail!(
                WouldOverwrite,
                "{} is an input, and --force would delete it with the shards",
                input.display()
            );
        }
        script::write(self, &experiment, folder, &options)
    }

    /// When resuming, fills in the settings of a shard that has begun.
    fn with_stored_settings(&self, experiment: Experiment) -> Result<Experiment> {
        let Some(out) = experiment.out.clone().filter(|out| !experiment.force && out.join(SHARDS).exists())
        else {
            return experiment.with_resumed_settings();
        };
        let (shown, shards) = (out.display(), out.join(SHARDS));
        ensure!(
            experiment.resume,
            WouldOverwrite,
            "{shown} already holds shards: choose another --out, or add --force to replace them or --resume to finish them"
        );
        let mut folders = shards.read_dir().cannot("read", &shards)?.flatten().map(|entry| entry.path());
        let Some(begun) = folders.find(|path| RunFolder::at(path).holds_a_run()) else {
            return experiment.with_resumed_settings();
        };
        let stored = experiment.clone().out(begun).with_resumed_settings()?;
        if let Some(count) = stored.shard.map(|shard| shard.count).filter(|&count| count != self.shards) {
            bail!(Mismatch, "cannot resume {shown}: --slurm changed from {count} to {}", self.shards);
        }
        Ok(Experiment { out: Some(out), shard: experiment.shard, threads: experiment.threads, ..stored })
    }
}

/// Whether the file is in `folder` or is reached through it, whatever links lie on the way.
fn lies_in(file: &Path, folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    file.ancestors().filter_map(|step| step.canonicalize().ok()).any(|step| step.starts_with(&folder))
}
