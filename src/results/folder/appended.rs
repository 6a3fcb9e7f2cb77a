//! A CSV file that grows by rows, and now and then by a column.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Error, Result};
use crate::base::overwrite::replace;
use crate::solver::Counter;

pub(super) struct AppendedFile {
    path: PathBuf,
    file: File,
    length: u64,
    pending: Vec<u8>,
    /// The columns after the fixed ones.
    further: Vec<String>,
}

impl AppendedFile {
    /// Keeps the first `length` bytes.
    pub(super) fn open(path: PathBuf, columns: &[&str], length: u64) -> Result<Self> {
        let fixed = columns.join(",");
        let (further, pending) = match length {
            0 => (Some(Vec::new()), format!("{fixed}\n").into_bytes()),
            _ => (further_columns(&path, &fixed), Vec::new()),
        };
        // New rows would not match a table that another program has rewritten.
        let Some(further) = further else {
            let cause = "it was compressed or saved again, so no rows can be added: resume a copy, made with \
                         `dokubench report DIR --out COPY`";
            return Err(Error::damaged(path, None, cause));
        };
        let file = open_at(&path, Some(length)).cannot("write", &path)?;
        Ok(Self { path, file, length, pending, further })
    }

    /// If the column is new, rewrites the file in one step with an empty cell in each row so far.
    pub(super) fn ensure_column(&mut self, name: &str) -> Result<()> {
        if self.further.iter().any(|known| known == name) {
            return Ok(());
        }
        self.flush()?;
        replace(&self.path, |out| {
            let mut table = csv::Writer::from_writer(out);
            let rows =
                csv::ReaderBuilder::new().has_headers(false).from_path(&self.path)?.into_byte_records();
            for (row, cell) in rows.zip(std::iter::once(name).chain(std::iter::repeat(""))) {
                table.write_record(row?.iter().chain([cell.as_bytes()]))?;
            }
            table.flush()
        })?;
        self.file = open_at(&self.path, None).cannot("write", &self.path)?;
        self.length = self.file.stream_position().cannot("write", &self.path)?;
        self.further.push(name.to_owned());
        Ok(())
    }

    /// Adds a line that has the fixed columns. `value` gives each further one.
    #[inline]
    pub(super) fn push_row<T: Display>(&mut self, line: &[u8], value: impl Fn(&str) -> Option<T>) {
        self.pending.extend_from_slice(&line[..line.len() - 1]);
        for column in &self.further {
            self.pending.push(b',');
            if let Some(value) = value(column) {
                write!(self.pending, "{value}").expect("a vector takes every write");
            }
        }
        self.pending.push(b'\n');
    }

    /// The bytes that wait for a flush.
    pub(super) fn pending(&self) -> usize {
        self.pending.len()
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if let Err(error) = self.file.write_all(&self.pending) {
            // A full disk takes part of a write; other programs should not find half a row.
            let _ = open_at(&self.path, Some(self.length));
            return Err(error).cannot("write", &self.path);
        }
        self.length += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }
}

/// `None` if the header is not one that dokubench writes.
fn further_columns(path: &Path, fixed: &str) -> Option<Vec<String>> {
    let mut header = String::new();
    BufReader::new(File::open(path).ok()?.take(1 << 20)).read_line(&mut header).ok()?;
    let mut names = header.strip_prefix(fixed)?.strip_suffix('\n')?.split(',');
    names.next().filter(|rest| rest.is_empty())?;
    names.map(|name| Counter::is_name(name).then(|| name.to_owned())).collect()
}

/// Opens a file to write at its end, having cut it to `length`.
fn open_at(path: &Path, length: Option<u64>) -> io::Result<File> {
    let mut file = File::options().create(true).write(true).truncate(false).open(path)?;
    length.map_or(Ok(()), |length| file.set_len(length))?;
    file.seek(SeekFrom::End(0)).map(|_| file)
}
