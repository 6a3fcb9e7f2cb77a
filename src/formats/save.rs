//! Saving a dataset to a file or a folder, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use super::binary::ArrayWriter;
use super::block::Record;
use super::source::Source;
use super::write::{Output, Writer};
use crate::base::control::Control;
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::overwrite::{Overwrite, check_writable, replace};

/// A [`Writer`] to a path. Nothing there changes before [`finish`](Self::finish).
///
/// ```
/// use dokubench::formats::{FileWriter, Output};
/// use dokubench::{Control, Dataset};
///
/// let (folder, easy) = (tempfile::tempdir()?, Dataset::open("easy")?);
/// let mut writer = FileWriter::new(folder.path().join("easy.npz"), Output::Npz, false, &[])?;
/// easy.records().try_for_each(|record| writer.write(record))?;
/// writer.finish(&Control::default())?;
/// assert!(Dataset::open(folder.path().join("easy.npz"))?.iter().eq(easy.iter()));
/// # Ok::<(), dokubench::Error>(())
/// ```
pub struct FileWriter {
    path: PathBuf,
    draft: Draft,
}

enum Draft {
    File(Writer<File>),
    Hrm(ArrayWriter),
}

impl FileWriter {
    /// It refuses to replace any of the `inputs`, or without `force` any other file.
    pub fn new(path: impl AsRef<Path>, format: Output, force: bool, inputs: &[Source]) -> Result<Self> {
        let (path, overwrite) =
            (path.as_ref(), Overwrite { force, inputs: inputs.iter().flat_map(Source::files).collect() });
        let draft = if format == Output::Hrm {
            ensure!(!path.is_file(), Invalid, "{} is a file, and --to hrm writes a folder", path.display());
            ArrayWriter::HRM_FILES.iter().try_for_each(|name| overwrite.check(&path.join(name), || false))?;
            ArrayWriter::new(true).map(Draft::Hrm)
        } else {
            overwrite.check(path, || false)?;
            if path.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.exists()) {
                check_writable(path)?;
            }
            tempfile::tempfile().map(|file| Draft::File(Writer::new(file, format)))
        };
        Ok(Self { path: path.to_owned(), draft: draft.context(NO_ROOM)? })
    }

    /// Writes a puzzle, or a record with as much of it as the format holds.
    pub fn write<'a>(&mut self, record: impl Into<Record<'a>>) -> Result<()> {
        match &mut self.draft {
            Draft::File(writer) => writer.write(record),
            Draft::Hrm(arrays) => Output::Hrm.check(record.into()).and_then(|record| arrays.write(record)),
        }
        .map_err(of_the_draft)
    }

    /// Puts the file in place, and makes any folders above it.
    pub fn finish(self, control: &Control) -> Result<()> {
        let (path, _deferred) = (&self.path, control.defer_exit());
        let make = |folder: &Path| fs::create_dir_all(folder).cannot("write", path);
        match self.draft {
            Draft::File(writer) => {
                let mut draft = writer.finish().map_err(of_the_draft)?;
                path.parent().map_or(Ok(()), make)?;
                replace(path, |out| draft.rewind().and_then(|()| io::copy(&mut draft, out)).map(drop))
            }
            Draft::Hrm(mut arrays) => {
                make(path)?;
                let mut files = ArrayWriter::HRM_FILES.iter().enumerate();
                files.try_for_each(|(index, name)| {
                    replace(&path.join(name), |out| arrays.write_hrm(index, out))
                })
            }
        }
    }
}

const NO_ROOM: &str = "cannot write in the folder for temporary files";

fn of_the_draft(error: Error) -> Error {
    match error {
        Error::Output(cause) => Error::Io { action: NO_ROOM.to_owned(), cause },
        other => other,
    }
}
