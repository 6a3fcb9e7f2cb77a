//! Taking a run folder to write in: its lock, and which of its files may be replaced.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::files::RunFolder;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::overwrite::Overwrite;

const LOCK: &str = ".lock";

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    NewRun,
    /// These two may replace what dokubench wrote.
    Resume,
    Report,
}

/// A run folder that this process alone may write.
pub(crate) struct Destination {
    pub(crate) folder: RunFolder,
    pub(crate) overwrite: Overwrite,
    purpose: Purpose,
    made_folder: bool,
    made_lock: bool,
    /// The system releases it when the process ends, however it ends.
    _lock: File,
}

impl Destination {
    /// Takes a folder for a new run or a resumed one, if none of the files of a run is in the way.
    pub(crate) fn take(path: &Path, overwrite: Overwrite, resume: bool) -> Result<Self> {
        let mut destination = Self::lock(path, overwrite)?;
        let holds_a_run = destination.folder.holds_a_run();
        // A run that was killed as it began has no manifest, and no results to lose.
        let resumes = resume && (holds_a_run || !destination.folder.holds_rows());
        destination.purpose = if resumes { Purpose::Resume } else { Purpose::NewRun };
        ensure!(
            resume || destination.overwrite.force || !holds_a_run,
            WouldOverwrite,
            "{} already holds a run: choose another --out, or add --force to replace it or --resume to finish it",
            path.display()
        );
        destination.protect([])?;
        Ok(destination)
    }

    /// Takes a new folder under `reports/`, with a number after `name` if that is in use.
    pub(crate) fn fresh(name: &str) -> Result<Self> {
        let failure = "cannot make a run folder under reports/; name another with --out";
        fs::create_dir_all("reports").context(failure)?;
        let (mut path, mut number) = (Path::new("reports").join(name), 1);
        while let Err(error) = fs::create_dir(&path) {
            if error.kind() != ErrorKind::AlreadyExists {
                return Err(error).context(failure);
            }
            number += 1;
            path.set_file_name(format!("{name}-{number}"));
        }
        let mut destination = Self::lock(&path, Overwrite::default())?;
        (destination.purpose, destination.made_folder) = (Purpose::NewRun, true);
        Ok(destination)
    }

    /// Takes a folder for a report, creating it if need be.
    pub(crate) fn lock(path: &Path, overwrite: Overwrite) -> Result<Self> {
        let folder = RunFolder::at(path);
        let (made_folder, made_lock) = (!path.exists(), !folder.file(LOCK).exists());
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::options().create(true).append(true).open(folder.file(LOCK)))
            .cannot("write to the folder", path)?;
        // Some cluster file systems have no locks, and refusing to run there would be worse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(WouldOverwrite, "another dokubench is writing to {}", path.display());
        }
        Ok(Self { folder, overwrite, purpose: Purpose::Report, made_folder, made_lock, _lock: lock })
    }

    /// Adds inputs, and fails if one of them, or any other file, is in the way of a run.
    pub(crate) fn protect(&mut self, inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        self.overwrite.inputs.extend(inputs);
        self.run_files().try_for_each(|name| self.check(&name))
    }

    /// Fails unless this file of the folder may be replaced.
    pub(crate) fn check(&self, name: &str) -> Result<()> {
        let (path, shown) = (self.folder.file(name), self.folder.path().display());
        let refusal =
            self.overwrite.check(&path, || self.purpose != Purpose::NewRun && self.folder.is_own(name));
        if refusal.is_ok() || self.overwrite.is_input(&path) {
            return refusal;
        }
        let remedy = match self.purpose {
            Purpose::NewRun => ": choose another --out, or add --force to replace it",
            Purpose::Resume => ", which dokubench did not write: move it away",
            Purpose::Report => ", which dokubench did not write: move it away, or add --force to replace it",
        };
        bail!(WouldOverwrite, "{shown} already holds {name}{remedy}")
    }

    /// Removes an earlier run. A user's file with the name of a report's stays until it is in the way.
    pub(crate) fn clear(&self) -> Result<()> {
        let is_stale = |name: &String| RunFolder::RECORDS.contains(&&**name) || self.folder.is_own(name);
        // The page tells whose the charts are, so nothing goes until all are known.
        let puzzles =
            Some(RunFolder::PUZZLES).filter(|name| !self.overwrite.is_input(&self.folder.file(name)));
        Vec::from_iter(self.run_files().chain(puzzles.map(String::from)).filter(is_stale))
            .iter()
            .try_for_each(|name| self.remove(name))
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let path = self.folder.file(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.cannot("remove", &path),
        }
    }

    /// All that a run and its report may write. An experiment file that is an input is simply kept.
    fn run_files(&self) -> impl Iterator<Item = String> {
        let is_kept =
            |name: &&str| *name == RunFolder::EXPERIMENT && self.overwrite.is_input(&self.folder.file(name));
        let records = RunFolder::RECORDS.into_iter().filter(move |name| !is_kept(name));
        records.map(String::from).chain(RunFolder::report_files())
    }
}

impl Drop for Destination {
    /// A run that was refused leaves nothing behind.
    fn drop(&mut self) {
        if self.made_lock && !self.folder.holds_a_run() {
            let _ = self.remove(LOCK);
        }
        if self.made_folder {
            // This fails, as it should, unless the folder is empty.
            let _ = fs::remove_dir(self.folder.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_has_one_writer_at_a_time() {
        let scratch = tempfile::tempdir().unwrap();
        let take = || Destination::lock(scratch.path(), Overwrite::default());
        let _first = take().unwrap();
        assert!(take().is_err_and(|error| error.to_string().contains("another dokubench")));
    }
}
