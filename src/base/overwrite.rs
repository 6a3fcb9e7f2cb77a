//! The one rule for every file that a command replaces or deletes: never an input, and a file that
//! dokubench did not write only with `--force`.

use std::path::{Path, PathBuf};

use super::error::{Result, ensure};

/// What one command may replace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overwrite {
    pub(crate) force: bool,
    /// Every file that the command reads.
    pub(crate) inputs: Vec<PathBuf>,
}

impl Overwrite {
    /// Fails unless `path` may be replaced. `is_own` says whether dokubench wrote what is there.
    pub(crate) fn check(&self, path: &Path, is_own: impl FnOnce() -> bool) -> Result<()> {
        // Nothing is lost with an empty file, a pipe or a device.
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(());
        }
        let shown = path.display();
        ensure!(!self.is_input(path), WouldOverwrite, "{shown} is an input, so it cannot be an output too");
        ensure!(
            self.force || is_own(),
            WouldOverwrite,
            "{shown} already exists: write somewhere else, or add --force to replace it"
        );
        Ok(())
    }

    /// Whether `path` is an input, under any name or link.
    pub(crate) fn is_input(&self, path: &Path) -> bool {
        // Only regular files are compared, since that opens them and opening a pipe may block.
        let is_same =
            |input: &PathBuf| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
        path.is_file() && self.inputs.iter().any(is_same)
    }
}
