//! The unit in which puzzles are handed on.

use std::sync::Arc;

use super::collector::Origin;
use super::find::Entry;
use super::words::Label;
use crate::base::choice::Choice;
use crate::puzzle::{Batch, Puzzle, Puzzles, Shape};

/// A puzzle, and what its file said of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    pub(crate) puzzle: Puzzle<'a>,
    pub(crate) solution: Option<&'a [u8]>,
    pub(crate) label: Option<&'a str>,
    pub(crate) rating: Option<f32>,
}

/// Consecutive puzzles of one kind from one file, with what the file says of each.
///
/// Reading into a used block reuses its memory.
#[derive(Debug)]
pub(crate) struct Block {
    origin: Arc<Origin>,
    shape: Shape,
    cells: Vec<u8>,
    /// The puzzles, instead of `cells`, if they have pencil marks.
    marked: Puzzles,
    lines: Vec<u64>,
    /// Each change of label, and the puzzle where it happens.
    labels: Vec<(usize, Option<Label>)>,
    // These stop at the last puzzle that has one, so a bare list of puzzles pays nothing for them.
    ratings: Vec<Option<f32>>,
    solved: Vec<bool>,
    solutions: Vec<u8>,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            origin: Arc::default(),
            shape: Shape::CLASSIC,
            cells: Vec::new(),
            marked: Puzzles::default(),
            lines: Vec::new(),
            labels: Vec::new(),
            ratings: Vec::new(),
            solved: Vec::new(),
            solutions: Vec::new(),
        }
    }
}

impl Block {
    pub(crate) fn puzzles(&self) -> Batch<'_> {
        if self.marked.is_empty() { Batch::new(self.shape, &self.cells) } else { self.marked.batch() }
    }

    pub(crate) fn record(&self, index: usize) -> Record<'_> {
        Record {
            puzzle: self.puzzles().get(index),
            solution: self.solution(index),
            label: self.label(index),
            rating: self.rating(index),
        }
    }

    /// The file that the puzzles are from, as messages name it.
    pub(crate) fn file(&self) -> &str {
        &self.origin.name
    }

    /// The line that a puzzle starts on.
    pub(crate) fn line(&self, index: usize) -> u64 {
        self.lines[index]
    }

    /// `file:line` of a puzzle, for messages.
    pub(crate) fn location(&self, index: usize) -> String {
        format!("{}:{}", self.file(), self.line(index))
    }

    /// A puzzle's label in lower case, or else the grade in the file's name.
    pub(crate) fn label(&self, index: usize) -> Option<&str> {
        let changes = &self.labels[..self.labels.partition_point(|&(first, _)| first <= index)];
        let label = changes.last().and_then(|(_, label)| label.as_deref());
        label.or(self.origin.grade.map(|grade| grade.name()))
    }

    /// The file's own numeric rating of a puzzle.
    pub(crate) fn rating(&self, index: usize) -> Option<f32> {
        *self.ratings.get(index)?
    }

    /// The solution that the file gives for a puzzle, unchecked. One that is malformed has blanks.
    pub(crate) fn solution(&self, index: usize) -> Option<&[u8]> {
        let cells = self.shape.cells();
        self.solved.get(index)?.then(|| &self.solutions[index * cells..][..cells])
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.marked.clear();
        self.lines.clear();
        self.labels.clear();
        self.ratings.clear();
        self.solved.clear();
        self.solutions.clear();
    }

    /// Whether a puzzle of this file and kind may join those in the block.
    pub(super) fn accepts(&self, origin: &Arc<Origin>, shape: Shape, has_marks: bool) -> bool {
        self.lines.is_empty()
            || (Arc::ptr_eq(origin, &self.origin)
                && shape == self.shape
                && has_marks != self.marked.is_empty())
    }

    pub(super) fn push(&mut self, origin: Arc<Origin>, entry: Entry) {
        let index = self.len();
        (self.origin, self.shape) = (origin, entry.shape);
        match entry.marks {
            Some(_) => self.marked.push(entry.puzzle()),
            None => self.cells.extend_from_slice(&entry.cells),
        }
        if let Some(solution) = &entry.solution {
            self.pad_solutions();
            self.solved.push(true);
            self.solutions.extend_from_slice(solution);
        }
        if entry.notes.rating.is_some() {
            self.ratings.resize(index, None);
            self.ratings.push(entry.notes.rating);
        }
        self.set_label(entry.notes.label);
        self.lines.push(entry.line);
    }

    /// Adds 9x9 puzzles from consecutive lines. `decode` appends their cells, and their solutions
    /// if `have_solutions`. The result is their number.
    pub(super) fn push_plain(
        &mut self,
        origin: &Arc<Origin>,
        first_line: u64,
        label: Option<Label>,
        have_solutions: bool,
        decode: impl FnOnce(&mut Vec<u8>, &mut Vec<u8>),
    ) -> usize {
        (self.origin, self.shape) = (Arc::clone(origin), Shape::CLASSIC);
        if have_solutions {
            self.pad_solutions();
        }
        decode(&mut self.cells, &mut self.solutions);
        let added = self.cells.len() / 81 - self.len();
        if added > 0 {
            self.set_label(label);
        }
        self.lines.extend(first_line..first_line + added as u64);
        self.solved.resize(self.solutions.len() / 81, true);
        added
    }

    fn pad_solutions(&mut self) {
        self.solved.resize(self.len(), false);
        self.solutions.resize(self.len() * self.shape.cells(), 0);
    }

    fn set_label(&mut self, label: Option<Label>) {
        if self.labels.last().and_then(|(_, last)| last.as_ref()) != label.as_ref() {
            self.labels.push((self.len(), label));
        }
    }
}
