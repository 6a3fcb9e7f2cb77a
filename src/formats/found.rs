//! What every parser yields, and what the validator makes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::field::Field;
use super::input::{Fatal, Input};
use super::words::Notes;
use crate::puzzle::{Grade, Puzzle, Shape};

/// How many unused columns, or puzzles or files left out, the summary names.
pub(super) const MAX_NAMED: usize = 20;

pub(super) trait Parser: Send {
    /// Reads on by a line, a record or a tag; false at the end.
    fn read(&mut self, out: &mut Findings) -> Result<bool, Fatal>;

    /// The layout, for the summary.
    fn describe(&self) -> String;

    fn input(&mut self) -> &mut Input;

    /// Learns that the fast path has read so many puzzles.
    fn skipped(&mut self, _puzzles: u64) {}
}

/// Where a parser puts what it finds.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) events: Vec<Event>,
    /// How often the text was not taken as it stood, by what was repaired and how.
    pub(super) repairs: BTreeMap<(&'static str, &'static str), u64>,
    /// The columns and keys whose grids are neither the puzzles nor the solutions.
    pub(super) unused: BTreeSet<String>,
    /// Whether records are to bring their other columns.
    pub(super) keeps_columns: bool,
}

impl Findings {
    pub(super) fn push(&mut self, record: Found) {
        self.events.push(Event::Record(record));
    }

    pub(super) fn count_repair(&mut self, noun: &'static str, how: &'static str) {
        *self.repairs.entry((noun, how)).or_default() += 1;
    }

    pub(super) fn note_unused(&mut self, place: &str) {
        self.unused.extend((self.unused.len() < MAX_NAMED).then(|| place.replace('`', "\"")));
    }
}

pub(super) enum Event {
    Record(Found),
    /// Notes on the record before.
    Notes(Notes),
    /// A remark that the record before has no solution.
    Unsolvable,
    /// A sign that the record before is a variant.
    Variant(Fatal),
}

/// What its place in the file says that a grid is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Standing {
    #[default]
    Unknown,
    /// It stands where the file keeps its puzzles.
    Puzzle,
    /// It is somewhere under a name or heading for solutions.
    Solution,
    /// It is itself named as an answer, so it may be one even if it has blanks.
    Answer,
}

/// A record as a parser found it.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) line: u64,
    pub(super) puzzle: Field,
    pub(super) solution: Option<Field>,
    pub(super) notes: Notes,
    pub(super) standing: Standing,
}

impl Found {
    pub(super) fn new(line: u64, puzzle: Field) -> Self {
        Self { line, puzzle, solution: None, notes: Notes::default(), standing: Standing::Unknown }
    }

    pub(super) fn broken(line: u64, cause: impl Into<String>) -> Self {
        Self::new(line, Field::Broken(cause.into()))
    }

    /// Adds what the surroundings say, where the record does not say it itself.
    pub(super) fn inherit(&mut self, notes: &Notes, standing: Standing) {
        self.notes.fill_from(notes);
        if self.standing == Standing::Unknown {
            self.standing = standing;
        }
    }
}

/// The file that puzzles come from.
#[derive(Debug, Default)]
pub(super) struct Origin {
    pub(super) name: String,
    pub(super) grade: Option<Grade>,
    /// Whether it is a file of a folder that its name marks as solutions.
    pub(super) holds_solutions: bool,
}

impl Origin {
    /// A message about a line, or with line 0 about the file as a whole.
    pub(super) fn at(&self, line: u64, cause: &str) -> String {
        if line == 0 { format!("{}: {cause}", self.name) } else { format!("{}:{line}: {cause}", self.name) }
    }
}

/// A record that has passed the validator.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) origin: Arc<Origin>,
    pub(super) line: u64,
    pub(super) shape: Shape,
    pub(super) cells: Vec<u8>,
    pub(super) marks: Option<Vec<u32>>,
    /// All blanks if the file gives one that cannot be read, so that an audit finds it wrong.
    pub(super) solution: Option<Vec<u8>>,
    pub(super) notes: Notes,
    pub(super) standing: Standing,
}

impl Entry {
    pub(super) fn puzzle(&self) -> Puzzle<'_> {
        Puzzle::new(self.shape, &self.cells).with_marks(self.marks.as_deref())
    }
}
