//! The unit in which puzzles are handed on.

use std::ops::Range;
use std::sync::Arc;

use super::find::{Entry, Origin};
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
}

impl<'a> From<Puzzle<'a>> for Record<'a> {
    fn from(puzzle: Puzzle<'a>) -> Self {
        Self { puzzle, solution: None, label: None, rating: None }
    }
}

/// A batch of consecutive puzzles, with what their file says of each.
#[derive(Clone, Debug)]
pub struct Block {
    /// Each change of file, and the puzzle where it happens.
    origins: Vec<(usize, Arc<Origin>)>,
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
            origins: Vec::new(),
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
    /// The puzzles. They have one shape, and all or none of them have pencil marks.
    pub fn puzzles(&self) -> Batch<'_> {
        if self.marked.is_empty() { Batch::new(self.shape, &self.cells) } else { self.marked.batch() }
    }

    /// The puzzles in order, each with its solution, label and rating.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        (0..self.len()).map(|index| self.record(index))
    }

    pub(crate) fn record(&self, index: usize) -> Record<'_> {
        Record {
            puzzle: self.puzzles().get(index),
            solution: self.solution(index),
            label: self.label(index),
            rating: self.rating(index),
        }
    }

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
    pub(crate) fn label(&self, index: usize) -> Option<&str> {
        let label = self.own_label(index).map(|label| &**label);
        label.or_else(|| Some(self.origin(index).grade?.name()))
    }

    fn own_label(&self, index: usize) -> Option<&Label> {
        self.labels[..self.labels.partition_point(|&(first, _)| first <= index)].last()?.1.as_ref()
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
        self.origins.clear();
        self.cells.clear();
        self.marked.clear();
        self.lines.clear();
        self.labels.clear();
        self.ratings.clear();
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

    /// Adds some of the puzzles of a block of the same kind.
    pub(super) fn append(&mut self, other: &Self, puzzles: Range<usize>) {
        for index in puzzles {
            let puzzle = other.puzzles().get(index);
            self.start_puzzles(other.origin(index), other.shape);
            match puzzle.marks() {
                Some(_) => self.marked.push(puzzle),
                None => self.cells.extend_from_slice(puzzle.cells()),
            }
            let label = other.own_label(index).cloned();
            self.end_puzzle(other.line(index), other.solution(index), label, other.rating(index));
        }
    }

    pub(super) fn set_solutions(&mut self, cells: &[u8]) {
        (self.solved, self.solutions) = (vec![true; self.len()], cells.to_vec());
    }

    pub(super) fn set_labels(&mut self, labels: impl Iterator<Item = Option<Label>>) {
        self.labels = labels.enumerate().collect();
        self.labels.dedup_by(|later, earlier| later.1 == earlier.1);
    }

    pub(super) fn set_ratings(&mut self, ratings: impl Iterator<Item = Option<f32>>) {
        self.ratings = ratings.collect();
    }

    fn start_puzzles(&mut self, origin: &Arc<Origin>, shape: Shape) {
        self.shape = shape;
        if !self.origins.last().is_some_and(|(_, last)| Arc::ptr_eq(last, origin)) {
            self.origins.push((self.len(), Arc::clone(origin)));
        }
    }

    pub(super) fn push(&mut self, origin: &Arc<Origin>, entry: Entry) {
        self.start_puzzles(origin, entry.shape);
        match entry.marks {
            Some(_) => self.marked.push(entry.puzzle()),
            None => self.cells.extend_from_slice(&entry.cells),
        }
        self.end_puzzle(entry.line, entry.solution.as_deref(), entry.notes.label, entry.notes.rating);
    }

    fn end_puzzle(&mut self, line: u64, solution: Option<&[u8]>, label: Option<Label>, rating: Option<f32>) {
        if let Some(solution) = solution {
            self.pad_solutions();
            self.solved.push(true);
            self.solutions.extend_from_slice(solution);
        }
        if rating.is_some() {
            self.ratings.resize(self.len(), None);
            self.ratings.push(rating);
        }
        self.set_label(label);
        self.lines.push(line);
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
        self.start_puzzles(origin, Shape::CLASSIC);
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
