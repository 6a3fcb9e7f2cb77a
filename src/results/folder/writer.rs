//! Appending rows to `results.csv` and `chunks.csv`.
//!
//! A chunk's row reaches the disk only after all its attempts' rows, so `chunks.csv` is a journal:
//! whatever it lists is whole, wherever the writing was cut off.

use std::io::Write;

use super::appended::AppendedFile;
use super::attempt::{CHUNK_COLUMNS, Extent, LATER_COLUMNS, RESULT_COLUMNS, counter_column};
use super::{Attempt, Chunk, Manifest, RunFolder, spreadsheet_text};
use crate::base::choice::Choice;
use crate::base::error::{Error, Result};
use crate::solver::Counter;

/// Turns chunks into CSV text. The names are quoted once, so that a row costs only its numbers.
pub(crate) struct Encoder {
    /// `dataset,grade,` for each group.
    groups: Vec<Vec<u8>>,
    /// `solver,` for each solver.
    solvers: Vec<Vec<u8>>,
    rows: bool,
}

/// A chunk as the text to append to each file.
pub(crate) struct EncodedChunk {
    results: Vec<u8>,
    /// Where each row of `results` ends.
    row_ends: Vec<usize>,
    chunk: Vec<u8>,
    later: [Option<u64>; LATER_COLUMNS.len()],
}

impl Encoder {
    pub(crate) fn new(manifest: &Manifest) -> Result<Self> {
        let groups = manifest.groups.iter().map(|group| leading_cells(&[&group.dataset, &group.grade]));
        let solvers = manifest.solvers.iter().map(|solver| leading_cells(&[&solver.label]));
        Ok(Self {
            groups: groups.collect::<Result<_>>()?,
            solvers: solvers.collect::<Result<_>>()?,
            rows: manifest.settings.rows,
        })
    }

    pub(crate) fn encode(&self, chunk: &Chunk, attempts: &[Attempt]) -> EncodedChunk {
        let mut solver_and_repeat = self.solvers[chunk.solver].clone();
        push_cell(&mut solver_and_repeat, Some(chunk.repeat));
        let mut line = Vec::with_capacity(128);
        push_cell(&mut line, Some(chunk.serial));
        line.extend_from_slice(&self.groups[chunk.group]);
        line.extend_from_slice(&solver_and_repeat);
        for count in [chunk.offset, chunk.puzzles, chunk.successes] {
            push_cell(&mut line, Some(count));
        }
        for figure in [chunk.nodes, chunk.time_ns, Some(chunk.wall_ns), chunk.cpu_ns, chunk.reference_ns] {
            push_cell(&mut line, figure);
        }
        line.pop();
        line.push(b'\n');
        let attempts = if self.rows { attempts } else { &[] };
        let (results, row_ends) = self.encode_attempts(chunk, &solver_and_repeat, attempts);
        EncodedChunk { results, row_ends, chunk: line, later: [chunk.peak_bytes, chunk.waited_ns] }
    }

    fn encode_attempts(
        &self,
        chunk: &Chunk,
        solver_and_repeat: &[u8],
        attempts: &[Attempt],
    ) -> (Vec<u8>, Vec<usize>) {
        let (group, ending) = (&self.groups[chunk.group], format!("{}\n", chunk.serial));
        let mut text = Vec::with_capacity(attempts.len() * (group.len() + solver_and_repeat.len() + 48));
        let mut row_ends = Vec::with_capacity(attempts.len());
        for attempt in attempts {
            text.extend_from_slice(group);
            push_cell(&mut text, Some(attempt.puzzle));
            text.extend_from_slice(solver_and_repeat);
            text.extend_from_slice(attempt.status.name().as_bytes());
            text.push(b',');
            for figure in [attempt.time_ns, attempt.nodes, attempt.guesses, attempt.trials] {
                push_cell(&mut text, figure);
            }
            push_cell(&mut text, Some(attempt.clues));
            for real in [attempt.rating, attempt.space_log10] {
                if let Some(real) = real {
                    write!(text, "{real}").expect("a vector takes every write");
                }
                text.push(b',');
            }
            text.extend_from_slice(ending.as_bytes());
            row_ends.push(text.len());
        }
        (text, row_ends)
    }
}

/// The names as quoted cells, each followed by a comma.
fn leading_cells(names: &[&str]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for name in names.iter().chain([&""]) {
        writer.write_field(spreadsheet_text(name).as_bytes()).map_err(Error::internal)?;
    }
    writer.into_inner().map_err(Error::internal)
}

#[inline]
fn push_cell(text: &mut Vec<u8>, number: Option<impl itoa::Integer>) {
    if let Some(number) = number {
        text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    text.push(b',');
}

/// Appends to a run's two tables.
pub(crate) struct RecordWriter {
    results: Option<AppendedFile>,
    chunks: AppendedFile,
}

impl RecordWriter {
    /// Starts the tables afresh.
    pub(crate) fn create(folder: &RunFolder, manifest: &Manifest) -> Result<Self> {
        Self::continue_after(folder, manifest, Extent::default())
    }

    /// Cuts off whatever follows the `whole` chunks, and appends from there.
    pub(crate) fn continue_after(folder: &RunFolder, manifest: &Manifest, whole: Extent) -> Result<Self> {
        let mut chunks =
            AppendedFile::open(folder.file(RunFolder::CHUNKS), &CHUNK_COLUMNS, whole.chunk_bytes)?;
        LATER_COLUMNS.iter().try_for_each(|column| chunks.ensure_column(column))?;
        let results =
            || AppendedFile::open(folder.file(RunFolder::RESULTS), &RESULT_COLUMNS, whole.result_bytes);
        let mut writer = Self { results: manifest.settings.rows.then(results).transpose()?, chunks };
        writer.flush()?;
        Ok(writer)
    }

    pub(crate) fn append(&mut self, encoded: &EncodedChunk, counters: &[Counter]) -> Result<()> {
        const FLUSH_AT: usize = 256 * 1024;
        if let Some(results) = &mut self.results {
            append_attempts(results, encoded, counters)?;
        }
        self.chunks.push_row(&encoded.chunk, |column| {
            encoded.later[LATER_COLUMNS.iter().position(|&known| known == column)?]
        });
        let fullest = self.results.as_ref().unwrap_or(&self.chunks).pending();
        if fullest >= FLUSH_AT { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.results.iter_mut().chain([&mut self.chunks]).try_for_each(AppendedFile::flush)
    }
}

fn append_attempts(
    results: &mut AppendedFile,
    encoded: &EncodedChunk,
    mut counters: &[Counter],
) -> Result<()> {
    counters.iter().try_for_each(|counter| results.ensure_column(&counter_column(&counter.name)))?;
    let mut start = 0;
    for (attempt, &end) in encoded.row_ends.iter().enumerate() {
        let own;
        (own, counters) = counters.split_at(counters.partition_point(|counter| counter.attempt <= attempt));
        let value =
            |column: &str| Some(own.iter().find(|counter| counter_column(&counter.name) == column)?.value);
        results.push_row(&encoded.results[start..end], value);
        start = end;
    }
    Ok(())
}
