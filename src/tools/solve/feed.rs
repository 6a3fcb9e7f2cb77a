//! Handing out the input, piece by piece.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Result;
use crate::formats::{Block, ReadOptions, Reader, Source};
use crate::puzzle::Batch;

/// Enough to keep the vector solver's lanes full, and few enough to stay in the cache.
const BLOCK_SIZE: usize = 2048;

/// Consecutive puzzles of one kind, for one thread to answer.
#[derive(Default)]
pub(super) struct Piece {
    block: Arc<Block>,
    within_block: Range<usize>,
    /// The place of its first puzzle among those of all the inputs, from 0.
    pub(super) first_position: u64,
}

impl Piece {
    pub(super) fn puzzles(&self) -> Batch<'_> {
        self.block.puzzles().slice(self.within_block.clone())
    }

    pub(super) fn location(&self, index: usize) -> String {
        self.block.location(self.within_block.start + index)
    }
}

/// The inputs, read a block at a time by whichever thread finds nothing left to take.
pub(super) struct Feed<'a> {
    sources: std::vec::IntoIter<Source>,
    reading: &'a ReadOptions,
    reader: Option<Reader>,
    /// A block that has not all been taken, and how much of it has.
    started: Option<(Arc<Block>, usize)>,
    next_position: u64,
    summaries: Vec<String>,
    result: Result<()>,
}

impl<'a> Feed<'a> {
    pub(super) fn new(sources: Vec<Source>, reading: &'a ReadOptions) -> Self {
        let (sources, summaries) = (sources.into_iter(), Vec::new());
        Self { sources, reading, reader: None, started: None, next_position: 0, summaries, result: Ok(()) }
    }

    /// Replaces `piece` with the next puzzles, as many as `size_for` says for a block of their kind.
    /// False at the end of the input or at a fault in it.
    pub(super) fn take(&mut self, piece: &mut Piece, size_for: impl FnOnce(Batch<'_>) -> usize) -> bool {
        let start = match self.started.take() {
            Some((block, taken)) => {
                piece.block = block;
                taken
            }
            None => {
                // The thread's last block is reused, unless another thread is still working on it.
                let mut block = Arc::into_inner(std::mem::take(&mut piece.block)).unwrap_or_default();
                if !self.read(&mut block) {
                    return false;
                }
                piece.block = Arc::new(block);
                0
            }
        };
        let puzzles = piece.block.puzzles();
        let end = start + size_for(puzzles).min(puzzles.len() - start);
        self.started = (end < puzzles.len()).then(|| (piece.block.clone(), end));
        (piece.within_block, piece.first_position) = (start..end, self.next_position);
        self.next_position += (end - start) as u64;
        true
    }

    /// The fault that ended the input, if any, and a line on each input that was read to its end.
    pub(super) fn finish(self) -> (Result<()>, Vec<String>) {
        (self.result, self.summaries)
    }

    fn read(&mut self, block: &mut Block) -> bool {
        self.result.is_ok()
            && self.read_any_source(block).unwrap_or_else(|error| {
                self.result = Err(error);
                false
            })
    }

    fn read_any_source(&mut self, block: &mut Block) -> Result<bool> {
        loop {
            if let Some(reader) = &mut self.reader {
                reader.set_block_size(BLOCK_SIZE);
                reader.reuse(std::mem::take(block));
                if let Some(next) = reader.next() {
                    *block = next?;
                    return Ok(true);
                }
                self.summaries.push(reader.summary());
            }
            self.reader = self.sources.next().map(|source| source.open(self.reading)).transpose()?;
            if self.reader.is_none() {
                return Ok(false);
            }
        }
    }
}
