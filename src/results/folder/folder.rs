//! The files of a run folder, and the lock that keeps two writers out of it.

use std::borrow::Cow;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{FORMAT_VERSION, Manifest};

/// A folder that holds a run, or is about to.
#[derive(Clone, Debug)]
pub(crate) struct RunFolder {
    path: PathBuf,
}

/// The sole right to write a folder. The system releases it when the process ends, however it ends.
#[derive(Debug)]
pub(crate) struct FolderLock {
    _file: File,
}

impl RunFolder {
    pub(crate) const MANIFEST: &str = "run.json";
    pub(crate) const RESULTS: &str = "results.csv";
    pub(crate) const CHUNKS: &str = "chunks.csv";
    /// Stands in for the rows under `--no-rows`.
    pub(crate) const TALLY: &str = "tally.json";
    pub(crate) const EXPERIMENT: &str = "experiment.toml";
    pub(crate) const BOARDS: &str = "worst.csv";
    pub(crate) const CURVES: &str = "curves.csv";
    /// Everything above, and the compressed forms that can be read in place of the tables.
    /// The manifest is first, so that a folder caught half cleared is not taken for a run.
    #[rustfmt::skip]
    pub(crate) const RECORDS: [&str; 9] = [
        Self::MANIFEST, Self::RESULTS, Self::CHUNKS, Self::TALLY, Self::EXPERIMENT, Self::BOARDS, Self::CURVES,
        "results.csv.gz", "chunks.csv.gz",
    ];
    const LOCK: &str = ".lock";

    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Its path, quoted for a command that the user may paste into a shell.
    pub(crate) fn as_argument(&self) -> String {
        crate::base::text::shell_word(&self.path)
    }

    /// Whether either table goes beyond its header.
    pub(crate) fn holds_rows(&self) -> bool {
        let goes_on = |file| std::io::BufRead::split(std::io::BufReader::new(file), b'\n').nth(1).is_some();
        [Self::RESULTS, Self::CHUNKS].into_iter().any(|name| {
            self.file(&format!("{name}.gz")).exists() || File::open(self.file(name)).is_ok_and(goes_on)
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(crate) fn holds_a_run(&self) -> bool {
        self.file(Self::MANIFEST).exists()
    }

    /// Creates the folder if need be, and takes its lock.
    pub(crate) fn lock(&self) -> Result<FolderLock> {
        let shown = self.path.display();
        let file = fs::create_dir_all(&self.path)
            .and_then(|()| File::options().create(true).append(true).open(self.file(Self::LOCK)))
            .with_context(|| format!("cannot write to the folder {shown}"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another dokubench is writing to {shown}"),
            // Some cluster file systems have no locks, and refusing to run there would be worse.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(FolderLock { _file: file }),
        }
    }

    /// Removes the folder if [`lock`](Self::lock) made it and nothing has been put in it since.
    pub(crate) fn remove_if_unused(&self) {
        if fs::read_dir(&self.path).is_ok_and(|entries| entries.count() == 1) {
            let _ = fs::remove_file(self.file(Self::LOCK)).and_then(|()| fs::remove_dir(&self.path));
        }
    }

    pub(crate) fn read_manifest(&self) -> Result<Manifest> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let path = self.file(Self::MANIFEST);
        let text = match fs::read(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                bail!("{} is not a run folder: it has no {}", self.path.display(), Self::MANIFEST)
            }
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let damaged = || format!("{} is damaged", path.display());
        let Versioned { format_version } = serde_json::from_slice(&text).with_context(damaged)?;
        if format_version > FORMAT_VERSION.into() {
            bail!(
                "{} has format version {format_version}, from a newer dokubench; this one reads up to version \
                 {FORMAT_VERSION}. Upgrade dokubench to open it",
                path.display()
            );
        }
        serde_json::from_slice(&text).with_context(damaged)
    }

    pub(crate) fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write(Self::MANIFEST, serde_json::to_string_pretty(manifest)? + "\n")
    }

    /// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let (path, draft) = (self.file(name), self.file(&format!("{name}.part")));
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&draft, contents))
            .and_then(|()| fs::rename(&draft, &path));
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_defused_and_names_left_alone() {
        assert_eq!(spreadsheet_text("=1+1"), "'=1+1");
        assert_eq!(spreadsheet_text("@sum"), "'@sum");
        assert_eq!(spreadsheet_text("17-clue"), "17-clue");
    }

    #[test]
    fn a_folder_has_one_writer_at_a_time() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = RunFolder::at(scratch.path());
        let _lock = folder.lock().unwrap();
        assert!(folder.lock().unwrap_err().to_string().contains("another dokubench"));
    }
}
