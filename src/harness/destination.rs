//! Claiming a run folder: a new one, one to replace, or one to resume.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::journal::Journal;
use super::{Experiment, Listener, Plan, provenance};
use crate::harness::external;
use crate::results::agreement;
use crate::results::folder::{FolderLock, RunFolder};
use crate::results::report;

/// A run folder that this process alone may write.
pub(crate) struct Destination {
    pub(crate) folder: RunFolder,
    resumes: bool,
    _lock: FolderLock,
}

impl Destination {
    /// Takes `out`, or a new folder under `reports/`. Nothing in it is changed yet.
    pub(crate) fn claim(out: Option<&Path>, force: bool, resume: bool) -> Result<Self> {
        ensure!(!(force && resume), "--force and --resume cannot be used together");
        let folder = RunFolder::at(match out {
            Some(out) => out.to_owned(),
            None if resume => bail!("--resume needs --out, the folder of the run to finish"),
            None => fresh_folder()?,
        });
        let lock = folder.lock()?;
        // A run that was killed as it began has an experiment file, and no results to lose.
        let was_only_begun = resume && folder.file(RunFolder::EXPERIMENT).exists() && !folder.holds_rows();
        let resumes = resume && folder.holds_a_run();
        let taken =
            RunFolder::RECORDS.into_iter().chain([report::PAGE]).find(|name| folder.file(name).exists());
        if let Some(name) = taken.filter(|_| !force && !resumes && !was_only_begun) {
            let shown = folder.path().display();
            if folder.holds_a_run() {
                bail!(
                    "{shown} already holds a run: choose another --out, or add --force to replace it or --resume to finish it"
                );
            }
            bail!("{shown} already holds {name}: choose another --out, or add --force to replace it");
        }
        Ok(Self { folder, resumes, _lock: lock })
    }

    /// Makes the folder ready for the plan's chunks: empties it, or picks up where it left off.
    pub(super) fn open(&self, plan: &mut Plan, listener: &dyn Listener) -> Result<()> {
        if self.resumes {
            return self.adopt_stored_run(plan, listener);
        }
        self.clear()?;
        plan.repeatable_in(self.folder.path())?.save_in(&self.folder)?;
        Journal::begin(&self.folder, &plan.manifest)?;
        // The manifest comes last: a folder that has one is always readable.
        self.folder.write_manifest(&plan.manifest)
    }

    fn adopt_stored_run(&self, plan: &mut Plan, listener: &dyn Listener) -> Result<()> {
        let mut stored = self.folder.read_manifest()?;
        let mut changes = agreement::differences(&stored, &plan.manifest);
        if stored.settings.shard != plan.manifest.settings.shard {
            changes.push("--shard changed".to_owned());
        }
        ensure!(changes.is_empty(), "cannot resume {}: {}", self.folder.path().display(), changes.join("; "));
        if !stored.finished {
            if let Some(warning) = agreement::mixed_builds(&stored, &plan.manifest) {
                listener.note(&warning);
            }
            stored.settings.threads = stored.settings.threads.max(plan.manifest.settings.threads);
            if agreement::note_machine(&mut stored, &plan.manifest.machine) {
                listener.note("warning: this run began on a different CPU, so its times will be mixed");
            }
            self.folder.write_manifest(&stored)?;
        }
        plan.manifest = stored;
        Ok(())
    }

    /// Removes what an earlier run wrote, and nothing else.
    pub(crate) fn clear(&self) -> Result<()> {
        for path in
            RunFolder::RECORDS.into_iter().map(|name| self.folder.file(name)).filter(|path| path.exists())
        {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        report::remove(&self.folder);
        Ok(())
    }
}

impl Drop for Destination {
    /// A run that was refused leaves no empty folder behind.
    fn drop(&mut self) {
        self.folder.remove_if_unused();
    }
}

impl Experiment {
    /// When resuming, takes whatever is not given again from the folder's own experiment file,
    /// but never a command.
    pub(crate) fn with_resumed_settings(self) -> Result<Self> {
        let Some(out) = self.out.as_ref().filter(|_| self.resume) else { return Ok(self) };
        let stored = RunFolder::at(out).file(RunFolder::EXPERIMENT);
        if stored.exists() {
            let stored = Self::load(&stored)?;
            let external = external::given_again(&stored.external, &self.external)?;
            return Ok(Self { external, ..stored.overridden_by(&self)? });
        }
        let names_no_run =
            self == Self { out: self.out.clone(), resume: true, threads: self.threads, ..Self::default() };
        ensure!(!names_no_run, "{} holds no run to resume", out.display());
        Ok(self)
    }
}

fn fresh_folder() -> Result<PathBuf> {
    let stamp = provenance::now().trim_end_matches('Z').replace('T', "-").replace(':', "");
    let create = || {
        fs::create_dir_all("reports")?;
        let mut path = Path::new("reports").join(&stamp);
        for number in 2.. {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    path.set_file_name(format!("{stamp}-{number}"))
                }
                created => return created.map(|()| path),
            }
        }
        Ok(path)
    };
    create().context("cannot make a run folder under reports/; name another with --out")
}
