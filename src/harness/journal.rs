//! Storing finished chunks, in the schedule's order, so that a run can be resumed from any point.

use std::time::{Duration, Instant};

use super::judged::Judged;
use crate::base::error::Result;
use crate::results::folder::{Chunk, EncodedChunk, Manifest, RecordReader, RecordWriter, RunFolder, Tally};

pub(super) struct Journal<'a> {
    folder: &'a RunFolder,
    writer: RecordWriter,
    tally: Tally,
    /// Without rows, the saved tally is the only record of the attempts: when to save it next.
    next_save: Option<Instant>,
}

impl<'a> Journal<'a> {
    /// Writes the records of a run that has no chunks yet.
    pub(super) fn begin(folder: &'a RunFolder, manifest: &Manifest) -> Result<Self> {
        let mut journal =
            Self::with(folder, manifest, RecordWriter::create(folder, manifest)?, Tally::new(manifest));
        journal.checkpoint()?;
        Ok(journal)
    }

    /// Reads back the chunks that are safely stored, showing each to `replay`, and drops any others.
    pub(super) fn reopen(
        folder: &'a RunFolder,
        manifest: &Manifest,
        mut replay: impl FnMut(&Chunk),
    ) -> Result<Self> {
        let has_rows = manifest.settings.rows;
        let mut tally = if has_rows { Tally::new(manifest) } else { Tally::load(folder, manifest)? };
        let (mut reader, mut attempts) = (RecordReader::open(folder, manifest)?, Vec::new());
        let mut whole = reader.extent();
        while let Some(chunk) = reader.next(&mut attempts)? {
            if has_rows {
                tally.add(&chunk, &attempts, reader.counters());
            } else if Some(chunk.serial) > tally.last_serial() {
                break;
            }
            replay(&chunk);
            whole = reader.extent();
        }
        Ok(Self::with(folder, manifest, RecordWriter::continue_after(folder, manifest, whole)?, tally))
    }

    fn with(folder: &'a RunFolder, manifest: &Manifest, writer: RecordWriter, tally: Tally) -> Self {
        Self { folder, writer, tally, next_save: (!manifest.settings.rows).then(Instant::now) }
    }

    pub(super) fn append(&mut self, judged: &Judged, encoded: &EncodedChunk) -> Result<()> {
        self.tally.add(&judged.chunk, &judged.attempts, &judged.counters);
        self.writer.append(encoded, &judged.counters)
    }

    /// Puts what has been appended on disk. The tally is saved only so often that it costs little.
    pub(super) fn checkpoint(&mut self) -> Result<()> {
        self.writer.flush()?;
        let start = Instant::now();
        if self.next_save.is_some_and(|due| due <= start) {
            self.folder.write_json(RunFolder::TALLY, &self.tally)?;
            self.next_save = Some(start + (start.elapsed() * 50).max(Duration::from_secs(1)));
        }
        Ok(())
    }

    pub(super) fn close(mut self) -> Result<Tally> {
        self.next_save = self.next_save.map(|_| Instant::now());
        self.checkpoint()?;
        Ok(self.tally)
    }
}
