//! Reading a run's rows back, a chunk at a time, and refusing any that the run cannot have written.

use super::attempt::{CHUNK_COLUMNS, Extent, LATER_COLUMNS, RESULT_COLUMNS};
use super::csv_file::{CsvFile, Field};
use super::order::OrderCheck;
use super::{Attempt, Chunk, Manifest, RunFolder, Status, spreadsheet_text};
use crate::base::choice::Choice;
use crate::base::error::{Error, Result};
use crate::solver::Counter;

/// The chunks of a stored run, in the order of their serial numbers.
///
/// In an unfinished run, a last chunk that was cut off while being written is left out.
pub(crate) struct RecordReader<'a> {
    manifest: &'a Manifest,
    chunks: CsvFile<{ CHUNK_COLUMNS.len() }>,
    results: Option<CsvFile<{ RESULT_COLUMNS.len() }>>,
    order: OrderCheck<'a>,
    last_serial: Option<u64>,
    extent: Extent,
    counters: Vec<Counter>,
}

impl<'a> RecordReader<'a> {
    pub(crate) fn open(folder: &RunFolder, manifest: &'a Manifest) -> Result<Self> {
        let results = || CsvFile::open(folder.file(RunFolder::RESULTS), RESULT_COLUMNS, manifest.finished);
        Ok(Self {
            manifest,
            chunks: CsvFile::open(folder.file(RunFolder::CHUNKS), CHUNK_COLUMNS, manifest.finished)?,
            results: manifest.settings.rows.then(results).transpose()?,
            order: OrderCheck::new(manifest)
                .map_err(|cause| Error::damaged(folder.file(RunFolder::MANIFEST), None, cause))?,
            last_serial: None,
            extent: Extent::default(),
            counters: Vec::new(),
        })
    }

    /// Saves the memory of drawing the same sample as `other`, which reads another part of the run.
    pub(crate) fn share_sample_with(&mut self, other: &Self) {
        self.order.samples = other.order.samples.clone();
    }

    /// The next chunk. Its rows replace the contents of `attempts`; under `--no-rows` there are none.
    pub(crate) fn next(&mut self, attempts: &mut Vec<Attempt>) -> Result<Option<Chunk>> {
        attempts.clear();
        self.counters.clear();
        if !self.chunks.advance()? {
            if let Some(results) = self.results.as_mut().filter(|_| self.manifest.finished)
                && results.advance()?
            {
                return Err(results.damaged("no row of chunks.csv covers this row"));
            }
            return Ok(None);
        }
        let chunk = self.parse_chunk().map_err(|cause| self.chunks.damaged(cause))?;
        if let Some(results) = &mut self.results {
            let mut check_order = self.order.rows(&chunk);
            while attempts.len() < chunk.puzzles as usize {
                if !results.advance()? {
                    attempts.clear();
                    let cause = format!("it is cut short, and ends inside chunk {}", chunk.serial);
                    return if self.manifest.finished {
                        Err(Error::damaged(&results.path, None, cause))
                    } else {
                        Ok(None)
                    };
                }
                let attempt = parse_attempt(results.fields(), &chunk, self.manifest)
                    .and_then(|attempt| check_order(attempt.puzzle).map(|()| attempt));
                // Only programs give counters, so any other figure there is a user's own addition.
                if !self.manifest.solvers[chunk.solver].is_in_process() {
                    self.counters.extend(counters_in(results, attempts.len()));
                }
                attempts.push(attempt.map_err(|cause| results.damaged(cause))?);
            }
            self.extent.result_bytes = results.bytes_read();
        }
        self.extent.chunk_bytes = self.chunks.bytes_read();
        self.last_serial = Some(chunk.serial);
        Ok(Some(chunk))
    }

    /// Those of the latest chunk.
    pub(crate) fn counters(&self) -> &[Counter] {
        &self.counters
    }

    /// Where the chunks read so far end.
    pub(crate) fn extent(&self) -> Extent {
        self.extent
    }

    fn parse_chunk(&mut self) -> Result<Chunk, String> {
        let [serial, dataset, grade, solver, figures @ ..] = self.chunks.fields();
        let [repeat, offset, puzzles, successes, nodes, time, wall, cpu, reference] = figures;
        let [peak, waited] = LATER_COLUMNS.map(|column| self.chunks.further_field(column));
        let Manifest { groups, solvers, .. } = self.manifest;
        let names = |field: Field<'_>, name: &str| field.text == spreadsheet_text(name);
        let chunk = Chunk {
            serial: serial.whole()?,
            group: (groups
                .iter()
                .position(|group| names(dataset, &group.dataset) && names(grade, &group.grade)))
            .ok_or_else(|| format!("run.json has no group `{}`, `{}`", dataset.text, grade.text))?,
            solver: (solvers.iter().position(|known| names(solver, &known.label)))
                .ok_or_else(|| format!("run.json has no solver `{}`", solver.text))?,
            repeat: repeat.whole()?,
            offset: offset.whole()?,
            puzzles: puzzles.whole()?,
            successes: successes.whole()?,
            nodes: nodes.optional()?,
            time_ns: time.optional()?,
            wall_ns: wall.whole()?,
            cpu_ns: cpu.optional()?,
            reference_ns: reference.optional()?,
            peak_bytes: peak.optional()?,
            waited_ns: waited.optional()?,
        };
        if self.last_serial >= Some(chunk.serial) {
            return Err(format!("chunk {} is repeated or out of order", chunk.serial));
        }
        self.order.chunk(&chunk).map(|()| chunk)
    }
}

fn counters_in<const N: usize>(results: &CsvFile<N>, attempt: usize) -> impl Iterator<Item = Counter> {
    results.further.iter().filter(|(name, _)| Counter::is_name(name)).filter_map(move |(name, index)| {
        let value = results.cell(*index).parse().ok().filter(|value: &f64| value.is_finite())?;
        Some(Counter { attempt, name: name.clone(), value })
    })
}

fn parse_attempt(
    fields: [Field<'_>; RESULT_COLUMNS.len()],
    chunk: &Chunk,
    manifest: &Manifest,
) -> Result<Attempt, String> {
    let [dataset, grade, puzzle, solver, repeat, status, figures @ .., serial] = fields;
    let [time, nodes, guesses, trials, clues, rating, space] = figures;
    if (serial.whole()?, repeat.whole()?) != (chunk.serial, chunk.repeat) {
        let Chunk { serial, repeat, .. } = chunk;
        return Err(format!(
            "expected a row of chunk {serial}, in round {repeat}: rows were removed, added or reordered"
        ));
    }
    dataset.expect(&manifest.groups[chunk.group].dataset)?;
    grade.expect(&manifest.groups[chunk.group].grade)?;
    solver.expect(&manifest.solvers[chunk.solver].label)?;
    Ok(Attempt {
        puzzle: puzzle.whole()?,
        status: Status::named(status.text).ok_or_else(|| status.refusal("one such as `solved`"))?,
        time_ns: time.optional()?,
        nodes: nodes.optional()?,
        guesses: guesses.optional()?,
        trials: trials.optional()?,
        clues: clues.whole()?,
        rating: rating.real()?,
        space_log10: space.real()?,
    })
}
