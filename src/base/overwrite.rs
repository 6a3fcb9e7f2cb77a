//! The one rule for every file that a command replaces or deletes: never an input, and a file that
//! dokubench did not write only with `--force`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::error::{Context, Result, ensure};

/// What one command may replace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overwrite {
    pub(crate) force: bool,
    /// Every file that the command reads. A file on standard input need not be listed.
    pub(crate) inputs: Vec<PathBuf>,
}

impl Overwrite {
    /// Fails unless `path` may be replaced. `is_own` says whether dokubench wrote what is there.
    pub(crate) fn check(&self, path: &Path, is_own: impl FnOnce() -> bool) -> Result<()> {
        if !has_contents(path) {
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

    /// Fails if standard output is added to an input, which could then be read for ever.
    pub(crate) fn check_stdout(&self) -> Result<()> {
        let has_contents =
            |out: &Handle| out.as_file().metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let is_input = Handle::stdout().is_ok_and(|out| has_contents(&out) && self.reads(&out));
        ensure!(!is_input, WouldOverwrite, "standard output goes to an input: write somewhere else");
        Ok(())
    }

    /// Whether `path` is an input, under any name or link.
    pub(crate) fn is_input(&self, path: &Path) -> bool {
        open_regular(path).is_some_and(|file| self.reads(&file))
    }

    fn reads(&self, file: &Handle) -> bool {
        let named = self.inputs.iter().filter_map(|input| open_regular(input));
        named.chain(Handle::stdin().ok()).any(|input| input == *file)
    }
}

/// Only regular files are compared, since that opens them and opening a pipe may block.
fn open_regular(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// Nothing is lost with an empty file, a pipe or a device.
fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Finds out before the work, and not after it, that [`replace`] could not write `path`.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), Invalid, "{} is a folder: name a file", path.display());
    temporary_for(path).map(drop).cannot("write", path)
}

/// Creates or replaces a file in one step, so that a failure leaves what was there. A symbolic link
/// is followed, and permissions are kept. Ask [`Overwrite::check`] first.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let written = temporary_for(path).and_then(|temporary| match temporary {
        Some((file, target)) => fill(file.as_file()).and_then(|()| Ok(file.persist(target).map(drop)?)),
        None => fill(&File::create(path)?),
    });
    written.cannot("write", path)
}

/// A temporary file and the name that it will take. None where something without contents, such as
/// `/dev/stdout`, is to be written in place.
fn temporary_for(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    // A rename would replace even a read-only file.
    let old = path.is_file().then(|| File::options().append(true).open(path)).transpose()?;
    if path.symlink_metadata().is_ok() && !has_contents(path) {
        return Ok(None);
    }
    let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    // `create_new` gives the usual permissions, where `tempfile` would give only the owner's.
    let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(old) = old {
        // Some file systems have no permissions to set.
        let _ = file.as_file().set_permissions(old.metadata()?.permissions());
    }
    Ok(Some((file, target)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_folder_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
        fs::write(&old, "precious").unwrap();
        for path in [&old, &new] {
            let fail = |out: &mut dyn Write| out.write_all(&[0; 100_000]).and(Err(io::Error::other("full")));
            let error = replace(path, fail).unwrap_err();
            assert_eq!(error.to_string(), format!("cannot write {}: full", path.display()));
        }
        assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        replace(&link, |out| out.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
