//! A stored run, as the library hands it out.

use std::fmt;
use std::path::Path;

use super::{Manifest, RunFolder, Tally};
use crate::base::error::Result;

/// A run, finished or not, and the folder that holds it.
#[derive(Clone)]
pub struct Run {
    pub(crate) folder: RunFolder,
    pub(crate) manifest: Manifest,
    pub(crate) tally: Tally,
}

impl Run {
    pub(crate) fn new(folder: RunFolder, manifest: Manifest, tally: Tally) -> Self {
        Self { folder, manifest, tally }
    }

    /// Reads a run folder, and checks all its rows.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::at(path.as_ref());
        let manifest = folder.read_manifest()?;
        let tally = Tally::load(&folder, &manifest)?;
        Ok(Self::new(folder, manifest, tally))
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// False for a run that is under way or was interrupted.
    pub fn is_finished(&self) -> bool {
        self.manifest.finished
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("path", &self.path()).finish_non_exhaustive()
    }
}
