//! The files of a zip archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;
use zip::result::ZipError;

use super::stream::{Bytes, invalid, produced};
use crate::base::text::thousands;
use crate::base::workers::lock;

const MAX_MEMBERS: usize = 1_000_000;

/// Opens a member, and gives its length.
type Open = Box<dyn FnOnce() -> io::Result<(Bytes, u64)> + Send>;

/// Each file's path in the archive, and the way to open it. Several can be open at once.
pub(in crate::formats) fn members(file: File) -> io::Result<Vec<(String, Open)>> {
    let archive = ZipArchive::new(SharedFile(Arc::new(Mutex::new(file)), 0)).map_err(explained)?;
    if archive.len() > MAX_MEMBERS {
        return invalid(format!(
            "the zip archive has over {} files, which is the limit",
            thousands(MAX_MEMBERS as u64)
        ));
    }
    if archive.file_names().any(|name| name == "[Content_Types].xml" || name == "META-INF/manifest.xml") {
        return Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "this is a spreadsheet or a document: save it as CSV or text",
        ));
    }
    let member = |(index, name): (usize, &str)| {
        let mut archive = archive.clone();
        let open = move || {
            let length = archive.by_index(index).map_err(explained)?.size();
            let copy = move |out: &mut dyn io::Write| {
                let mut member = archive.by_index(index)?.take(length.saturating_add(1));
                io::copy(&mut member, out).map(drop).map_err(|error| explained(error.into()))
            };
            Ok((produced(copy)?, length))
        };
        (name.to_owned(), Box::new(open) as Open)
    };
    Ok(archive.file_names().enumerate().filter(|(_, name)| !name.ends_with('/')).map(member).collect())
}

fn explained(error: ZipError) -> io::Error {
    io::Error::other(match error {
        ZipError::UnsupportedArchive(cause) => {
            format!("this zip archive cannot be read ({cause}): unpack it first")
        }
        ZipError::Io(cause) => format!("the zip archive is truncated or damaged ({cause})"),
        cause => format!("the zip archive is truncated or damaged ({cause})"),
    })
}

/// A file whose clones each keep a position of their own.
#[derive(Clone)]
struct SharedFile(Arc<Mutex<File>>, u64);

impl Read for SharedFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.0);
        file.seek(SeekFrom::Start(self.1))?;
        file.read(out).inspect(|&count| self.1 += count as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut file = lock(&self.0);
        file.seek(SeekFrom::Start(self.1))?;
        file.seek(to).inspect(|&position| self.1 = position)
    }
}
