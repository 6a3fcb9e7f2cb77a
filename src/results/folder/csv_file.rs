//! A table of a run folder, plain or gzipped, whose columns are found by name.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::spreadsheet_text;
use crate::base::error::{Context, Error, Result};

pub(super) struct CsvFile<const N: usize> {
    pub(super) path: PathBuf,
    reader: csv::Reader<Box<dyn Read + Send>>,
    columns: [(&'static str, usize); N],
    /// The names and indices of the columns that follow all those.
    pub(super) further: Vec<(Arc<str>, usize)>,
    row: csv::StringRecord,
}

impl<const N: usize> CsvFile<N> {
    /// In an unfinished run, a last line that was cut off is left out.
    pub(super) fn open(plain: PathBuf, names: [&'static str; N], finished: bool) -> Result<Self> {
        let zipped = plain.with_extension("csv.gz");
        let is_zipped = !plain.exists() && zipped.exists();
        let path = if is_zipped { zipped } else { plain };
        let mut file = File::open(&path).cannot("read", &path)?;
        let end = if finished || is_zipped {
            u64::MAX
        } else {
            end_of_last_line(&mut file).cannot("read", &path)?
        };
        let file = Reopened { path: path.clone(), position: 0 };
        let input: Box<dyn Read + Send> = if is_zipped {
            Box::new(flate2::read::MultiGzDecoder::new(file))
        } else {
            Box::new(file.take(end))
        };
        let mut reader = csv::ReaderBuilder::new().buffer_capacity(1 << 16).from_reader(input);
        let header = reader.headers().map_err(|error| csv_error(&path, error))?;
        let mut columns = names.map(|name| (name, 0));
        for (name, index) in columns.iter_mut().filter(|_| end > 0) {
            *index = find_column(header, name).map_err(|cause| Error::damaged(&path, Some(1), cause))?;
        }
        let known = columns.iter().map(|&(_, index)| index + 1).max().unwrap_or(0);
        let further = header.iter().map(Arc::from).zip(0..).skip(known).collect();
        Ok(Self { path, reader, columns, further, row: csv::StringRecord::new() })
    }

    /// Moves to the next row that is not blank. False at the end.
    pub(super) fn advance(&mut self) -> Result<bool> {
        while self.reader.read_record(&mut self.row).map_err(|error| csv_error(&self.path, error))? {
            if !self.row.as_slice().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn fields(&self) -> [Field<'_>; N] {
        self.columns.map(|(column, index)| Field { column, text: &self.row[index] })
    }

    pub(super) fn cell(&self, index: usize) -> &str {
        &self.row[index]
    }

    /// Empty if the table has no such further column.
    pub(super) fn further_field(&self, column: &'static str) -> Field<'_> {
        let found = self.further.iter().find(|(name, _)| **name == *column);
        Field { column, text: found.map_or("", |&(_, index)| self.cell(index)) }
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.reader.position().byte()
    }

    /// An error at the current row.
    pub(super) fn damaged(&self, cause: impl Display) -> Error {
        Error::damaged(&self.path, self.row.position().map(line), cause)
    }
}

/// A file that is open only while it is read, so that any number of shards can be merged.
struct Reopened {
    path: PathBuf,
    position: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

fn find_column(header: &csv::StringRecord, name: &str) -> Result<usize, String> {
    let mut found = (0..header.len()).filter(|&index| &header[index] == name);
    let separators = [(';', "semicolons"), ('\t', "tabs")];
    match (found.next(), separators.iter().find(|separator| header.as_slice().contains(separator.0))) {
        (Some(_), _) if found.next().is_some() => Err(format!("there are two columns `{name}`")),
        (Some(index), _) => Ok(index),
        (None, Some((_, separators))) => {
            Err(format!("its cells are separated by {separators}: save it with commas"))
        }
        (None, None) => Err(format!(
            "there is no column `{name}` in the header `{:.60}`",
            Vec::from_iter(header).join(",")
        )),
    }
}

/// After a CRLF, `csv` gives the line before.
fn line(position: &csv::Position) -> u64 {
    position.line().max(position.record() + 1)
}

pub(super) fn csv_error(path: &Path, error: csv::Error) -> Error {
    let cause = match error.kind() {
        csv::ErrorKind::Utf8 { .. } => "this is not UTF-8 text: save it as CSV in UTF-8".to_owned(),
        csv::ErrorKind::UnequalLengths { expected_len, len, .. } => {
            format!("{len} cells under a header of {expected_len}")
        }
        csv::ErrorKind::Deserialize { err, .. } => err.to_string(),
        _ => return Error::Io { action: format!("cannot read {}", path.display()), cause: error.into() },
    };
    Error::damaged(path, error.position().map(line), cause)
}

fn end_of_last_line(file: &mut File) -> io::Result<u64> {
    const LONGER_THAN_ANY_ROW: u64 = 1 << 16;
    let start = file.metadata()?.len().saturating_sub(LONGER_THAN_ANY_ROW);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(LONGER_THAN_ANY_ROW).read_to_end(&mut tail)?;
    Ok(start + memchr::memrchr2(b'\n', b'\r', &tail).map_or(0, |index| index as u64 + 1))
}

/// A cell of the current row. Its errors are causes, which the caller places.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    column: &'static str,
    pub(super) text: &'a str,
}

impl Field<'_> {
    /// pandas writes the whole numbers of a column that has an empty cell as `9287.0`.
    pub(super) fn whole<T: FromStr>(self) -> Result<T, String> {
        let digits = self.text.strip_suffix(".0").unwrap_or(self.text);
        digits.parse().map_err(|_| self.refusal("a whole number in plain digits"))
    }

    pub(super) fn optional<T: FromStr>(self) -> Result<Option<T>, String> {
        if self.text.is_empty() { Ok(None) } else { self.whole().map(Some) }
    }

    pub(super) fn real(self) -> Result<Option<f32>, String> {
        match self.text.parse::<f32>() {
            Ok(real) if real.is_finite() => Ok(Some(real)),
            _ if self.text.is_empty() => Ok(None),
            _ => Err(self.refusal("a number with a decimal point")),
        }
    }

    /// Other programs respell a name that looks like a number or a truth value: `17.0`, `True`.
    pub(super) fn expect(self, name: &str) -> Result<(), String> {
        let is_same = self.text.eq_ignore_ascii_case(name)
            || self.text == spreadsheet_text(name)
            || self.text.parse::<f64>().is_ok_and(|number| name.parse() == Ok(number));
        if is_same { Ok(()) } else { Err(self.refusal(format_args!("`{name}`, as in its chunk"))) }
    }

    #[cold]
    pub(super) fn refusal(self, expected: impl Display) -> String {
        let Self { column, text } = self;
        format!("`{text}` is not a valid {column}: expected {expected}. Was the file edited, or saved again?")
    }
}
