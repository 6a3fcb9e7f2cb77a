//! The library's way to read puzzles: a whole dataset, held in memory.

use std::sync::Arc;

use super::block::{Block, Record};
use super::options::ReadOptions;
use super::reader::Reader;
use crate::base::error::{ReadError, Result, ensure};
use crate::puzzle::{Batch, Puzzle, Shape};

const UNNAMED: &str = "dataset";

/// The puzzles of one input, in order, in any format that the command line reads. Clones
/// share their memory.
///
/// ```
/// let dataset = dokubench::Dataset::from_bytes("id,puzzle\n7,1004001003004003\n")?;
/// let puzzles: Vec<String> = dataset.iter().map(|puzzle| puzzle.to_string()).collect();
/// assert_eq!(puzzles, ["1..4..1..3..4..3"]);
/// # Ok::<(), dokubench::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dataset {
    name: String,
    blocks: Arc<Vec<Block>>,
}

impl Dataset {
    /// Reads the contents of a file, compressed or not.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        Self::read(&mut Reader::from_bytes(bytes, &ReadOptions::default()))
    }

    /// Takes all that is left in `reader`, whose [summary](Reader::summary) then says what was read.
    pub fn read(reader: &mut Reader) -> Result<Self, ReadError> {
        let mut blocks: Vec<Block> = Vec::new();
        reader.wait_for_pipes();
        for block in reader {
            let block = block?;
            let accepts =
                |last: &&mut Block| last.accepts(block.puzzles().shape(), block.puzzles().has_marks());
            match blocks.last_mut().filter(accepts) {
                Some(last) => {
                    (0..block.len()).for_each(|index| last.copy(&block, index, block.record(index)))
                }
                None => blocks.push(block),
            }
        }
        match blocks.is_empty() {
            true => Err(ReadError("the reader has no puzzle left".to_owned())),
            false => Ok(Self { name: UNNAMED.to_owned(), blocks: Arc::new(blocks) }),
        }
    }

    /// Puzzles of one shape, back to back: a byte a cell, 0 for a blank.
    ///
    /// ```
    /// use dokubench::{Dataset, Shape};
    ///
    /// let cells = [1, 0, 0, 4, 0, 0, 1, 0, 0, 3, 0, 0, 4, 0, 0, 3];
    /// let dataset = Dataset::from_cells(Shape::with_side(4).unwrap(), cells)?.with_ratings([Some(1.5)])?;
    /// assert_eq!(dataset.ratings().next(), Some(Some(1.5)));
    /// # Ok::<(), dokubench::Error>(())
    /// ```
    pub fn from_cells(shape: Shape, cells: impl Into<Vec<u8>>) -> Result<Self> {
        let cells = cells.into();
        let is_whole = !cells.is_empty() && cells.len().is_multiple_of(shape.cells());
        ensure!(
            is_whole,
            Invalid,
            "{} cells do not make {shape} puzzles, of {} each",
            cells.len(),
            shape.cells()
        );
        shape.check_digits("puzzle", &cells, 0)?;
        Ok(Self { name: UNNAMED.to_owned(), blocks: Arc::new(vec![Block::of_cells(UNNAMED, shape, cells)]) })
    }

    /// Gives every puzzle a solution, laid out as the puzzles are. An audit tells if they are right.
    pub fn with_solutions(self, mut cells: &[u8]) -> Result<Self> {
        let (given, needed) = (cells.len(), self.batches().map(|batch| batch.cells().len()).sum::<usize>());
        ensure!(given == needed, Invalid, "the solutions have {given} cells, but the puzzles have {needed}");
        let mut solutions = Vec::new();
        for puzzle in self.iter() {
            let solution = cells.split_off(..puzzle.cells().len()).unwrap_or_default();
            puzzle.shape().check_digits("solution", solution, solutions.len())?;
            solutions.push(solution);
        }
        self.with_each("solutions", &solutions, |record, &solution| Record {
            solution: Some(solution),
            ..record
        })
    }

    /// Sets the label of each puzzle. Labels are kept in lower case.
    pub fn with_labels(self, labels: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Result<Self> {
        let labels: Vec<_> = labels.into_iter().map(|label| Some(label?.as_ref().to_lowercase())).collect();
        self.with_each("labels", &labels, |record, label| Record { label: label.as_deref(), ..record })
    }

    /// Sets the rating of each puzzle. One that is not finite counts as none.
    pub fn with_ratings(self, ratings: impl IntoIterator<Item = Option<f32>>) -> Result<Self> {
        let ratings: Vec<_> = ratings.into_iter().map(|rating| rating.filter(|it| it.is_finite())).collect();
        self.with_each("ratings", &ratings, |record, &rating| Record { rating, ..record })
    }

    fn with_each<'a, T>(
        &'a self,
        what: &str,
        values: &'a [T],
        set: fn(Record<'a>, &'a T) -> Record<'a>,
    ) -> Result<Self> {
        ensure!(values.len() == self.len(), Invalid, "{} {what} for {} puzzles", values.len(), self.len());
        let (mut blocks, mut values) = (vec![Block::default(); self.blocks.len()], values.iter());
        for (new, old) in blocks.iter_mut().zip(&*self.blocks) {
            (0..old.len())
                .zip(&mut values)
                .for_each(|(at, value)| new.copy(old, at, set(old.record(at), value)));
        }
        Ok(Self { name: self.name.clone(), blocks: Arc::new(blocks) })
    }

    /// Sets the name that results give it.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The name that results give it: that of its file, or else `dataset`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of puzzles, which is at least one.
    #[allow(clippy::len_without_is_empty, reason = "an input with no puzzle is an error")]
    pub fn len(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    /// The puzzles in order.
    pub fn iter(&self) -> impl Iterator<Item = Puzzle<'_>> {
        self.batches().flat_map(Batch::iter)
    }

    /// The puzzles as batches: only one, unless the input mixes sizes or has some with pencil marks.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.blocks.iter().map(Block::puzzles)
    }

    /// The puzzles in order, each with its solution, label and rating.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.blocks.iter().flat_map(Block::records)
    }

    /// The solution that was given for each puzzle, unchecked.
    pub fn solutions(&self) -> impl Iterator<Item = Option<&[u8]>> {
        self.records().map(|record| record.solution)
    }

    /// The label of each puzzle.
    pub fn labels(&self) -> impl Iterator<Item = Option<&str>> {
        self.records().map(|record| record.label)
    }

    /// The rating that was given for each puzzle.
    pub fn ratings(&self) -> impl Iterator<Item = Option<f32>> {
        self.records().map(|record| record.rating)
    }

    pub(super) fn reader(&self) -> Reader {
        Reader::of_blocks(&self.name, Arc::clone(&self.blocks))
    }
}
