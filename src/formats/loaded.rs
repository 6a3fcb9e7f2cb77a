//! The library's way to read puzzles: a whole dataset, held in memory.

use super::{Block, ReadOptions, Reader, Source};
use crate::base::error::ReadError;
use crate::puzzle::{Batch, Puzzle, Puzzles};

/// The puzzles of one input, in order, in any format that the command line reads.
///
/// ```
/// let dataset = dokubench::Dataset::from_bytes("id,puzzle\n7,1004001003004003\n")?;
/// let puzzles: Vec<String> = dataset.iter().map(|puzzle| puzzle.to_string()).collect();
/// assert_eq!(puzzles, ["1..4..1..3..4..3"]);
/// # Ok::<(), dokubench::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dataset {
    runs: Vec<Puzzles>,
}

impl Dataset {
    /// Reads a file, a folder of files, or a built-in dataset such as `"easy"`.
    pub fn open(input: impl AsRef<std::path::Path>) -> Result<Self, ReadError> {
        let source = Source::resolve(&input.as_ref().to_string_lossy());
        Self::load(source.and_then(|source| source.open(&ReadOptions::default())))
    }

    /// Reads the contents of a file, compressed or not.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        Self::load(Ok(Reader::of_bytes(bytes.into(), &ReadOptions::default())))
    }

    /// The number of puzzles, which is at least one.
    #[allow(clippy::len_without_is_empty, reason = "an input with no puzzle is an error")]
    pub fn len(&self) -> usize {
        self.runs.iter().map(Puzzles::len).sum()
    }

    /// The puzzles in order.
    pub fn iter(&self) -> impl Iterator<Item = Puzzle<'_>> {
        self.batches().flat_map(Batch::iter)
    }

    /// The puzzles as batches: only one, unless the input mixes sizes or has some with pencil marks.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.runs.iter().map(Puzzles::batch)
    }

    fn load(reader: anyhow::Result<Reader>) -> Result<Self, ReadError> {
        let describe = |error: anyhow::Error| ReadError(format!("{error:#}"));
        let mut reader = reader.map_err(describe)?;
        let mut runs: Vec<Puzzles> = Vec::new();
        let mut block = Block::default();
        while reader.read(&mut block, 1024).map_err(describe)? {
            for puzzle in block.puzzles().iter() {
                match runs.last_mut() {
                    Some(run) if run.accepts(puzzle) => run.push(puzzle),
                    _ => runs.push(Puzzles::from_iter([puzzle])),
                }
            }
        }
        Ok(Self { runs })
    }
}
