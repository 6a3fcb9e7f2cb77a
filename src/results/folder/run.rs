//! A stored run, as the library hands it out.

use std::fmt;
use std::path::Path;

use super::{Attempt, Chunk, Manifest, RecordReader, RunFolder, Tally};
use crate::base::error::{Result, ensure};

/// A run, finished or not, and the folder that holds it.
#[derive(Clone)]
pub struct Run {
    pub(crate) folder: RunFolder,
    pub(crate) manifest: Manifest,
    pub(crate) tally: Tally,
    pub(crate) force: bool,
}

/// A row of `results.csv`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The dataset's name.
    pub dataset: &'a str,
    /// The group within the dataset. Empty if the dataset is not split.
    pub grade: &'a str,
    /// The solver, as it was typed.
    pub solver: &'a str,
    /// The round, from 1.
    pub repeat: u32,
    /// What happened.
    pub attempt: Attempt,
}

impl Run {
    pub(crate) fn new(folder: RunFolder, manifest: Manifest, tally: Tally) -> Self {
        Self { folder, manifest, tally, force: false }
    }

    /// Reads a run folder, and checks all its rows.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let folder = RunFolder::at(path.as_ref());
        let manifest = folder.read_manifest()?;
        let tally = Tally::load(&folder, &manifest)?;
        Ok(Self::new(folder, manifest, tally))
    }

    /// Lets its report replace files that dokubench did not write. A run that was made or merged with
    /// force has this set.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// False for a run that is under way or was interrupted.
    pub fn is_finished(&self) -> bool {
        self.manifest.finished
    }

    /// Reads the rows from the folder as they are asked for. A run made with `--no-rows` is refused.
    pub fn rows(&self) -> Result<impl Iterator<Item = Result<Row<'_>>>> {
        ensure!(self.manifest.settings.rows, Invalid, "{} was run with --no-rows", self.path().display());
        let mut reader = Some(RecordReader::open(&self.folder, &self.manifest)?);
        let chunks = std::iter::from_fn(move || {
            let mut attempts = Vec::new();
            Some(match reader.as_mut()?.next(&mut attempts).transpose()? {
                Ok(chunk) => attempts.into_iter().map(|attempt| Ok(self.row(&chunk, attempt))).collect(),
                Err(error) => {
                    reader = None;
                    vec![Err(error)]
                }
            })
        });
        Ok(chunks.flatten())
    }

    fn row(&self, chunk: &Chunk, attempt: Attempt) -> Row<'_> {
        let (group, solver) =
            (&self.manifest.groups[chunk.group], &self.manifest.solvers[chunk.solver].label);
        Row { dataset: &group.dataset, grade: &group.grade, solver, repeat: chunk.repeat, attempt }
    }
}

impl AsRef<Path> for Run {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("path", &self.path()).finish_non_exhaustive()
    }
}
