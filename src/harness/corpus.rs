//! A dataset loaded for a run, with its labels, ratings and checksum.

use std::hash::Hasher;
use std::io::{self, Write};

use twox_hash::XxHash3_64;

use super::store::Store;
use crate::base::control::Control;
use crate::base::error::{Context, Result, ensure};
use crate::formats::{OtherColumns, ReadOptions, Source};
use crate::puzzle::Batch;
use crate::results::folder::DatasetInfo;

/// Beyond this many distinct labels, a column holds names rather than grades.
const MOST_LABELS: usize = 100;

/// Where a dataset can be had again.
pub(super) enum Origin {
    /// From this `INPUT` argument.
    Input(String),
    /// Nowhere, as with a pipe or an array, so the run folder must keep a copy.
    Fleeting,
    /// From the experiment's own `[[generate]]` table.
    Generated,
}

pub(super) struct Corpus {
    pub(super) info: DatasetInfo,
    pub(super) origin: Origin,
    pub(super) store: Store,
    pub(super) label_names: Vec<String>,
    /// For each puzzle, 0 for no label or 1 more than an index into `label_names`. It may end early.
    labels: Vec<u8>,
    /// NaN for no rating. It may end early.
    ratings: Vec<f32>,
    /// Whether the ratings are the file's, rather than computed.
    pub(super) has_own_ratings: bool,
    pub(super) columns: OtherColumns,
    checksum: XxHash3_64,
}

impl Corpus {
    pub(super) fn new(name: String, source: String, origin: Origin) -> Self {
        Self {
            info: DatasetInfo { name, source, ..DatasetInfo::default() },
            origin,
            store: Store::default(),
            label_names: Vec::new(),
            labels: Vec::new(),
            ratings: Vec::new(),
            has_own_ratings: false,
            columns: OtherColumns::default(),
            checksum: XxHash3_64::new(),
        }
    }

    pub(super) fn read(
        input: &str,
        source: &Source,
        options: &ReadOptions,
        keep_columns: bool,
        control: &Control,
    ) -> Result<Self> {
        let mut corpus = Self::new(source.name(), input.to_owned(), origin_of(input, source)?);
        let mut reader = source.open(options)?;
        control.progress(&format!("reading {}", source.name()), 0.0);
        reader.wait_for_pipes();
        reader.keep_columns(keep_columns);
        for block in &mut reader {
            let block = block?;
            control.check_cancelled()?;
            let start = corpus.store.len();
            (0..block.puzzles().len())
                .for_each(|index| corpus.columns.push(start + index, block.columns(index)));
            corpus.extend(block.puzzles(), |index| (block.label(index), block.rating(index)))?;
        }
        control.note(reader.summary());
        if corpus.label_names.len() > MOST_LABELS {
            control.note(format!(
                "{input}: over {MOST_LABELS} different labels, so they are not taken for grades"
            ));
            (corpus.labels, corpus.label_names) = Default::default();
        }
        if !corpus.label_names.is_empty() {
            let builtin = matches!(source, Source::Builtin(_));
            let by = if builtin { "the Sudoku Explainer scale" } else { "the file's labels or name" };
            corpus.info.graded_by = Some(by.to_owned());
        }
        if !corpus.ratings.is_empty() {
            corpus.info.rated_by = Some(format!("the ratings in {}", source.name()));
            corpus.has_own_ratings = true;
        }
        Ok(corpus.sealed())
    }

    /// Adds puzzles. `notes_on` gives the label and the rating of each, by its index among them.
    pub(super) fn extend<'a>(
        &mut self,
        puzzles: Batch<'_>,
        notes_on: impl Fn(usize) -> (Option<&'a str>, Option<f32>),
    ) -> Result<()> {
        let start = self.store.len();
        let fits = start + puzzles.len() < u32::MAX as usize;
        ensure!(fits, Invalid, "{}: a run takes at most 4 billion puzzles", self.info.source);
        self.store.extend(puzzles);
        if puzzles.has_marks() {
            puzzles.iter().for_each(|puzzle| self.checksum.write(puzzle.to_string().as_bytes()));
        } else {
            self.checksum.write(puzzles.cells());
        }
        for (position, (label, rating)) in (start..).zip((0..puzzles.len()).map(notes_on)) {
            if let Some(label) = label {
                let number = self.number_of(label);
                self.labels.resize(position, 0);
                self.labels.push(number);
            }
            if let Some(rating) = rating.filter(|rating| rating.is_finite()) {
                self.set_rating(position as u32, rating);
            }
        }
        Ok(())
    }

    /// Fills in what is known once every puzzle has been added.
    pub(super) fn sealed(mut self) -> Self {
        self.info.puzzles = self.store.len() as u64;
        self.info.checksum = format!("{:016x}", self.checksum.finish());
        self
    }

    /// Whether every puzzle has the same label, or none has any.
    pub(super) fn is_labelled_alike(&self) -> bool {
        let all_have_one = self.labels.len() == self.store.len() && !self.labels.contains(&0);
        self.label_names.is_empty() || (self.label_names.len() == 1 && all_have_one)
    }

    fn number_of(&mut self, label: &str) -> u8 {
        let known = self.label_names.iter().position(|name| name == label);
        if known.is_none() && self.label_names.len() <= MOST_LABELS {
            self.label_names.push(label.to_owned());
        }
        known.map_or(self.label_names.len(), |index| index + 1) as u8
    }

    /// An index into `label_names`.
    pub(super) fn label(&self, position: u32) -> Option<usize> {
        usize::from(*self.labels.get(position as usize)?).checked_sub(1)
    }

    #[inline]
    pub(super) fn rating(&self, position: u32) -> Option<f32> {
        self.ratings.get(position as usize).copied().filter(|rating| !rating.is_nan())
    }

    pub(super) fn set_rating(&mut self, position: u32, rating: f32) {
        let position = position as usize;
        if self.ratings.len() <= position {
            self.ratings.resize(position + 1, f32::NAN);
        }
        self.ratings[position] = rating;
    }

    /// Writes a CSV file that reads back as this dataset.
    pub(super) fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        const OWN: [&str; 3] = ["puzzle", "grade", "rating"];
        let columns = || self.columns.0.iter().filter(|column| !OWN.contains(&&*column.name));
        table.write_record(OWN.into_iter().chain(columns().map(|column| &*column.name)))?;
        for position in 0..self.store.len() as u32 {
            let label = self.label(position).map(|index| &self.label_names[index]);
            let rating = self.rating(position).filter(|_| self.has_own_ratings);
            let others = Vec::from_iter(columns().map(|column| column.get(position as usize)));
            table.serialize((
                self.store.with_puzzle(position, |puzzle| puzzle.to_string()),
                label,
                rating,
                others,
            ))?;
        }
        table.flush()
    }
}

fn origin_of(input: &str, source: &Source) -> Result<Origin> {
    Ok(match source {
        Source::File(path) | Source::Folder(path) if !source.is_fleeting() => {
            Origin::Input(std::path::absolute(path).cannot("locate", path)?.to_string_lossy().into())
        }
        Source::Builtin(_) | Source::Typed(_) => Origin::Input(input.to_owned()),
        _ => Origin::Fleeting,
    })
}
