//! Reading what a model made of puzzles. Unlike a puzzle, a prediction may be anything at all, so a file
//! is first cut into rows, and no row is left out for what its prediction holds.

mod columns;
mod decoder;
mod json;
mod rows;

use std::io::ErrorKind;
use std::sync::Arc;

pub(crate) use decoder::Decoder;
use serde_json::Value;

use self::columns::{Columns, Refusal};
use self::rows::Row;
use super::binary::Numbers;
use super::block::Record;
use super::found::{Entry, Origin};
use super::input::Input;
use super::options::ReadOptions;
use super::parts::Opened;
use super::source::Source;
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Error, ReadError, Result};
use crate::base::text::counted;

/// The rows that decide what each column holds.
const SAMPLE: usize = 256;
/// The rows that are handed on at once, unless they are long.
const BLOCK: usize = 4096;
const BLOCK_BYTES: usize = 4 << 20;

/// The columns that the caller names or needs.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) prediction: Option<&'a str>,
    pub(crate) id: Option<&'a str>,
    pub(crate) compute: Option<&'a str>,
    pub(crate) group: Option<&'a str>,
    /// Whether the puzzles come from another input.
    pub(crate) has_puzzles: bool,
    pub(crate) reading: &'a ReadOptions,
}

/// One row.
pub(crate) struct Prediction {
    origin: Arc<Origin>,
    line: u64,
    puzzle: Option<Entry>,
    answer: Value,
    pub(crate) id: Option<String>,
    pub(crate) group: Option<String>,
    /// The column's name, and its value.
    pub(crate) compute: Option<(Arc<str>, f32)>,
}

impl Prediction {
    /// The puzzle that stands beside it.
    pub(crate) fn record(&self) -> Option<Record<'_>> {
        let entry = self.puzzle.as_ref()?;
        Some(Record {
            puzzle: entry.puzzle(),
            solution: entry.solution.as_deref(),
            label: entry.notes.label.as_deref().or(self.origin.grade.map(Choice::name)),
            rating: entry.notes.rating,
            is_copy: false,
        })
    }

    /// A message about this row.
    pub(crate) fn at(&self, cause: &str) -> String {
        self.origin.at(self.line, cause)
    }

    /// The last characters of the prediction as it was written.
    pub(crate) fn ending(&self, characters: usize) -> String {
        let text = json::text(&self.answer);
        let start = text.char_indices().rev().nth(characters).map(|(at, _)| at);
        start.map_or_else(|| text.to_string(), |at| format!("…{}", &text[at..]))
    }

    /// Whether a column of this name tells which puzzle a row is about.
    pub(crate) fn is_id(name: &str) -> bool {
        columns::is_id(name)
    }
}

/// Hands `take` the rows of `source`, some at a time. Returns what was taken for what, in words.
pub(crate) fn read_predictions(
    source: &Source,
    wanted: Wanted<'_>,
    control: &Control,
    take: &mut dyn FnMut(&[Prediction]) -> Result<()>,
) -> Result<String> {
    let mut parts = Vec::from_iter(source.parts()?.into_iter().rev());
    let (mut is_folder, mut layouts, mut left_out) =
        (matches!(source, Source::Folder(_)), Vec::new(), Vec::new());
    let mut skipped = 0;
    while let Some(part) = parts.pop() {
        let (origin, opened) = part.open(Numbers::AsTheyAre);
        let outcome = match opened {
            Ok(Opened::Text(input)) => {
                let origin = Arc::new(Origin { holds_solutions: false, ..origin });
                let file =
                    File { origin, wanted, is_folder, control, columns: None, rows: Vec::new(), bytes: 0 };
                file.read(*input, take)?
            }
            Ok(Opened::Archive(members)) => {
                is_folder = true;
                parts.extend(members.into_iter().rev());
                continue;
            }
            Err(error) if error.kind() == ErrorKind::Unsupported => Err(origin.at(0, &error.to_string())),
            Err(error) => return Err(ReadError(origin.at(0, &error.to_string())).into()),
        };
        match outcome {
            Ok(columns) => {
                skipped += columns.skipped;
                layouts.extend(Some(columns.describe()).filter(|layout| !layouts.contains(layout)));
            }
            Err(cause) => left_out.push(cause),
        }
    }
    if layouts.is_empty() {
        let cause =
            left_out.into_iter().next().unwrap_or_else(|| format!("{}: it has no files", source.name()));
        return Err(ReadError(cause).into());
    }
    left_out.iter().take(5).for_each(|cause| control.note(format_args!("left out {cause}")));
    layouts.extend((skipped > 0).then(|| format!("skipped {} with a bad puzzle", counted(skipped, "row"))));
    Ok(layouts.join("; "))
}

/// The file being read.
struct File<'a> {
    origin: Arc<Origin>,
    wanted: Wanted<'a>,
    is_folder: bool,
    control: &'a Control,
    columns: Option<Result<Columns, String>>,
    rows: Vec<Row>,
    bytes: usize,
}

impl File<'_> {
    /// The inner error says why it is no file of predictions, which a folder may well hold.
    fn read(
        mut self,
        input: Input,
        take: &mut dyn FnMut(&[Prediction]) -> Result<()>,
    ) -> Result<Result<Columns, String>> {
        let (origin, reading) = (Arc::clone(&self.origin), self.wanted.reading);
        rows::read(input, &origin, reading, &mut |row| {
            self.bytes += row.size();
            self.rows.push(row);
            let most = if self.columns.is_some() { BLOCK } else { SAMPLE };
            if self.rows.len() >= most || self.bytes >= BLOCK_BYTES { self.hand_on(take) } else { Ok(()) }
        })?;
        self.hand_on(take)?;
        Ok(self.columns.unwrap_or_else(|| Err(origin.at(0, "it holds no predictions"))))
    }

    fn hand_on(&mut self, take: &mut dyn FnMut(&[Prediction]) -> Result<()>) -> Result<()> {
        self.control.check_cancelled()?;
        if self.columns.is_none() && !self.rows.is_empty() {
            self.columns =
                Some(match Columns::sniff(&self.rows, &self.origin, self.wanted, self.is_folder) {
                    Ok(columns) => Ok(columns),
                    Err(Refusal::Foreign(cause)) => Err(self.origin.at(0, &cause)),
                    Err(Refusal::Unclear(cause)) => return Err(ReadError(self.origin.at(0, &cause)).into()),
                });
        }
        let rows = std::mem::take(&mut self.rows);
        self.bytes = 0;
        let Some(Ok(columns)) = &mut self.columns else { return Ok(()) };
        let predictions = rows.into_iter().filter_map(|row| columns.prediction(row).transpose());
        take(&predictions.collect::<Result<Vec<_>, ReadError>>().map_err(Error::from)?)
    }
}
