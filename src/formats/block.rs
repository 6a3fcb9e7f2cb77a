//! The unit in which puzzles are handed on.

use std::sync::Arc;

use super::columns::Cells;
use super::found::{Entry, Origin};
use super::words::Label;
use crate::base::choice::Choice;
use crate::puzzle::{Batch, Puzzle, Puzzles, Shape};

/// A puzzle, and what its file said of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The puzzle.
    pub puzzle: Puzzle<'a>,
    /// The cells of the solution that was given, unchecked. One that is malformed has blanks.
    pub solution: Option<&'a [u8]>,
    /// Its difficulty as a word, or else the grade in the file's name.
    pub label: Option<&'a str>,
    /// Its difficulty as a number, on the file's own scale.
    pub rating: Option<f32>,
    /// Whether it is a scramble of the record before, for a format that groups them.
    pub(crate) is_copy: bool,
}

impl<'a> From<Puzzle<'a>> for Record<'a> {
    fn from(puzzle: Puzzle<'a>) -> Self {
        Self { puzzle, solution: None, label: None, rating: None, is_copy: false }
    }
}

/// A batch of consecutive puzzles, with what their file says of each.
#[derive(Clone, Debug)]
pub struct Block {
    /// Each change of file, and the puzzle where it happens.
    origins: Vec<(usize, Arc<Origin>)>,
    shape: Shape,
    pub(super) cells: Vec<u8>,
    /// The puzzles, instead of `cells`, if they have pencil marks.
    marked: Puzzles,
    lines: Vec<u64>,
    /// Each change of label, and the puzzle where it happens.
    labels: Vec<(usize, Option<Label>)>,
    // These stop at the last puzzle that has one, so a bare list of puzzles pays nothing for them.
    ratings: Vec<Option<f32>>,
    columns: Vec<Cells>,
    solved: Vec<bool>,
    pub(super) solutions: Vec<u8>,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            origins: Vec::new(),
            shape: Shape::CLASSIC,
            cells: Vec::new(),
            marked: Puzzles::default(),
            lines: Vec::new(),
            labels: Vec::new(),
            ratings: Vec::new(),
            columns: Vec::new(),
            solved: Vec::new(),
            solutions: Vec::new(),
        }
    }
}

impl Block {
    /// The puzzles. They have one shape, and all or none of them have pencil marks.
    #[inline]
    pub fn puzzles(&self) -> Batch<'_> {
        if self.marked.is_empty() { Batch::new(self.shape, &self.cells) } else { self.marked.batch() }
    }

    /// The puzzles in order, each with its solution, label and rating.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        (0..self.len()).map(|index| self.record(index))
    }

    #[inline]
    pub(crate) fn record(&self, index: usize) -> Record<'_> {
        Record {
            is_copy: false,
            puzzle: self.puzzles().get(index),
            solution: self.solution(index),
            label: self.label(index),
            rating: self.rating(index),
        }
    }

    #[inline]
    fn origin(&self, index: usize) -> &Arc<Origin> {
        &self.origins[self.origins.partition_point(|&(first, _)| first <= index) - 1].1
    }

    /// The file that a puzzle is from, as messages name it.
    pub(crate) fn file(&self, index: usize) -> &str {
        &self.origin(index).name
    }

    /// The line that a puzzle starts on.
    pub(crate) fn line(&self, index: usize) -> u64 {
        self.lines[index]
    }

    /// `file:line` of a puzzle, for messages. It panics if the block has no such puzzle.
    pub fn location(&self, index: usize) -> String {
        format!("{}:{}", self.file(index), self.line(index))
    }

    /// A puzzle's label in lower case, or else the grade in the file's name.
    #[inline]
    pub(crate) fn label(&self, index: usize) -> Option<&str> {
        let label = self.own_label(index).map(|label| &**label);
        label.or_else(|| Some(self.origin(index).grade?.name()))
    }

    #[inline]
    fn own_label(&self, index: usize) -> Option<&Label> {
        self.labels[..self.labels.partition_point(|&(first, _)| first <= index)].last()?.1.as_ref()
    }

    /// The file's own numeric rating of a puzzle.
    pub(crate) fn rating(&self, index: usize) -> Option<f32> {
        *self.ratings.get(index)?
    }

    /// The names and values of a puzzle's other columns, if the reader was told to keep them.
    pub(crate) fn columns(&self, index: usize) -> impl Iterator<Item = (&str, &str)> {
        self.columns.get(index).into_iter().flatten().map(|(name, value)| (&**name, &**value))
    }

    /// The solution that the file gives for a puzzle, unchecked. One that is malformed has blanks.
    #[inline]
    pub(crate) fn solution(&self, index: usize) -> Option<&[u8]> {
        let cells = self.shape.cells();
        self.solved.get(index)?.then(|| &self.solutions[index * cells..][..cells])
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn clear(&mut self) {
        self.shape = Shape::CLASSIC;
        self.origins.clear();
        self.cells.clear();
        self.marked.clear();
        self.lines.clear();
        self.labels.clear();
        self.ratings.clear();
        self.columns.clear();
        self.solved.clear();
        self.solutions.clear();
    }

    /// Whether a puzzle of this kind may join those in the block.
    pub(super) fn accepts(&self, shape: Shape, has_marks: bool) -> bool {
        self.lines.is_empty() || (shape == self.shape && has_marks != self.marked.is_empty())
    }

    /// Puzzles that a program has made. Their numbers, from 1, stand in for lines.
    pub(super) fn of_cells(name: &str, shape: Shape, cells: Vec<u8>) -> Self {
        let origins = vec![(0, Arc::new(Origin { name: name.to_owned(), ..Origin::default() }))];
        let lines = (1..=(cells.len() / shape.cells()) as u64).collect();
        Self { origins, shape, cells, lines, ..Self::default() }
    }

    /// Adds a puzzle of another block of the same kind, as `record` has it.
    pub(super) fn copy(&mut self, other: &Self, index: usize, record: Record<'_>) {
        let own = other.own_label(index).filter(|own| Some(&***own) == record.label).cloned();
        self.push(record, own.or_else(|| record.label.map(Label::from)).as_ref());
        self.seal(other.origin(index), other.line(index), 1);
    }

    pub(super) fn push_entry(&mut self, mut entry: Entry) {
        let (solution, rating) = (entry.solution.as_deref(), entry.notes.rating);
        self.push(Record { solution, rating, ..entry.puzzle().into() }, entry.notes.label.as_ref());
        if !entry.notes.columns.is_empty() {
            self.columns.resize(self.len(), Cells::new());
            self.columns.push(std::mem::take(&mut entry.notes.columns));
        }
        self.seal(&entry.origin, entry.line, 1);
    }

    fn push(&mut self, Record { puzzle, solution, rating, .. }: Record<'_>, label: Option<&Label>) {
        self.shape = puzzle.shape();
        match puzzle.marks() {
            Some(_) => self.marked.push(puzzle),
            None => self.cells.extend_from_slice(puzzle.cells()),
        }
        self.pad(solution.is_some());
        self.solutions.extend_from_slice(solution.unwrap_or_default());
        rating.into_iter().for_each(|rating| self.set_rating(self.len(), rating));
        self.set_label(self.len(), label);
    }

    /// Makes room for the solutions that earlier puzzles lack, if the coming ones have any.
    pub(super) fn pad(&mut self, have_solutions: bool) {
        if have_solutions {
            self.solved.resize(self.len(), false);
            self.solutions.resize(self.len() * self.shape.cells(), 0);
        }
    }

    #[inline]
    pub(super) fn set_rating(&mut self, index: usize, rating: f32) {
        self.ratings.resize(index, None);
        self.ratings.push(Some(rating));
    }

    #[inline]
    pub(super) fn set_label(&mut self, index: usize, label: Option<&Label>) {
        if self.labels.last().and_then(|(_, last)| last.as_ref()) != label {
            self.labels.push((index, label.cloned()));
        }
    }

    /// Counts in the puzzles of `count` lines from `line` on, and drops what was appended past them.
    pub(super) fn seal(&mut self, origin: &Arc<Origin>, line: u64, count: usize) {
        if !self.origins.last().is_some_and(|(_, last)| Arc::ptr_eq(last, origin)) {
            self.origins.push((self.len(), Arc::clone(origin)));
        }
        self.lines.extend(line..line + count as u64);
        let (puzzles, cells) = (self.len(), self.shape.cells());
        self.cells.truncate(puzzles * cells);
        self.solutions.truncate(puzzles * cells);
        if self.solutions.len() == puzzles * cells {
            self.solved.resize(puzzles, true);
        }
        self.ratings.truncate(puzzles);
        while self.labels.pop_if(|(first, _)| *first >= puzzles).is_some() {}
    }
}
