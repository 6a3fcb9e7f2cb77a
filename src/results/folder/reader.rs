//! Reading a run's rows back, a chunk at a time, in constant memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::writer::{CHUNK_COLUMNS, RESULT_COLUMNS};
use super::{Attempt, Chunk, Manifest, RunFolder, Status, spreadsheet_text};
use crate::base::choice::Choice;

/// How much of each table holds whole chunks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(super) result_bytes: u64,
    pub(super) chunk_bytes: u64,
}

/// The chunks of a stored run, in the order of their serial numbers.
///
/// In an unfinished run, a last chunk that was cut off while being written is left out.
pub(crate) struct RecordReader {
    chunks: Table<{ CHUNK_COLUMNS.len() }>,
    results: Option<Table<{ RESULT_COLUMNS.len() }>>,
    /// The dataset and grade cells of each group, with its index.
    groups: HashMap<(String, String), usize>,
    solvers: Vec<String>,
    finished: bool,
    last_serial: Option<u64>,
    extent: Extent,
}

impl RecordReader {
    pub(crate) fn open(folder: &RunFolder, manifest: &Manifest) -> Result<Self> {
        let cell = |name: &str| spreadsheet_text(name).into_owned();
        let groups = manifest.groups.iter().map(|group| (cell(&group.dataset), cell(&group.grade)));
        let results = || Table::open(folder.file(RunFolder::RESULTS), RESULT_COLUMNS, manifest.finished);
        Ok(Self {
            chunks: Table::open(folder.file(RunFolder::CHUNKS), CHUNK_COLUMNS, manifest.finished)?,
            results: manifest.settings.rows.then(results).transpose()?,
            groups: groups.zip(0..).collect(),
            solvers: manifest.solvers.iter().map(|solver| cell(&solver.label)).collect(),
            finished: manifest.finished,
            last_serial: None,
            extent: Extent::default(),
        })
    }

    /// The next chunk. Its rows replace the contents of `attempts`; under `--no-rows` there are none.
    pub(crate) fn next(&mut self, attempts: &mut Vec<Attempt>) -> Result<Option<Chunk>> {
        attempts.clear();
        if !self.chunks.advance()? {
            if let Some(results) = self.results.as_mut().filter(|_| self.finished) {
                ensure!(!results.advance()?, "{}: no row of chunks.csv covers this row", results.location());
            }
            return Ok(None);
        }
        let chunk = self.parse_chunk().with_context(|| self.chunks.location())?;
        if let Some(results) = &mut self.results {
            for _ in 0..chunk.puzzles {
                if !results.advance()? {
                    let shown = results.path.display();
                    ensure!(!self.finished, "{shown} is cut short: it ends inside chunk {}", chunk.serial);
                    attempts.clear();
                    return Ok(None);
                }
                attempts.push(parse_attempt(results.cells(), &chunk).with_context(|| results.location())?);
            }
            self.extent.result_bytes = results.bytes_read();
        }
        self.extent.chunk_bytes = self.chunks.bytes_read();
        self.last_serial = Some(chunk.serial);
        Ok(Some(chunk))
    }

    /// Where the chunks read so far end.
    pub(crate) fn extent(&self) -> Extent {
        self.extent
    }

    fn parse_chunk(&self) -> Result<Chunk> {
        let [
            serial,
            dataset,
            grade,
            solver,
            repeat,
            offset,
            puzzles,
            successes,
            nodes,
            time,
            wall,
            cpu,
            reference,
        ] = self.chunks.cells();
        let group = self.groups.get(&(dataset.text.to_owned(), grade.text.to_owned()));
        let chunk = Chunk {
            serial: serial.required()?,
            group: *group
                .ok_or_else(|| anyhow!("run.json has no group `{}`, `{}`", dataset.text, grade.text))?,
            solver: (self.solvers.iter().position(|label| label == solver.text))
                .ok_or_else(|| anyhow!("run.json has no solver `{}`", solver.text))?,
            repeat: repeat.required()?,
            offset: offset.required()?,
            puzzles: puzzles.required()?,
            successes: successes.required()?,
            nodes: nodes.optional()?,
            time_ns: time.optional()?,
            wall_ns: wall.required()?,
            cpu_ns: cpu.optional()?,
            reference_ns: reference.optional()?,
        };
        ensure!(self.last_serial < Some(chunk.serial), "chunk {} is repeated or out of order", chunk.serial);
        Ok(chunk)
    }
}

fn parse_attempt(cells: [Cell<'_>; RESULT_COLUMNS.len()], chunk: &Chunk) -> Result<Attempt> {
    let [_, _, puzzle, _, _, status, time, nodes, guesses, trials, clues, rating, space, serial] = cells;
    if serial.required::<u64>()? != chunk.serial {
        bail!("expected a row of chunk {}: rows were removed, added or reordered", chunk.serial);
    }
    Ok(Attempt {
        puzzle: puzzle.required()?,
        status: Status::ALL
            .iter()
            .copied()
            .find(|known| known.name() == status.text)
            .ok_or_else(|| status.refusal())?,
        time_ns: time.optional()?,
        nodes: nodes.optional()?,
        guesses: guesses.optional()?,
        trials: trials.optional()?,
        clues: clues.required()?,
        rating: rating.real()?,
        space_log10: space.real()?,
    })
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    column: &'static str,
    text: &'a str,
}

impl Cell<'_> {
    fn required<T: FromStr>(self) -> Result<T> {
        self.text.parse().map_err(|_| self.refusal())
    }

    fn optional<T: FromStr>(self) -> Result<Option<T>> {
        if self.text.is_empty() { Ok(None) } else { self.required().map(Some) }
    }

    fn real(self) -> Result<Option<f32>> {
        let real = self.optional::<f32>()?;
        if real.is_some_and(|real| !real.is_finite()) { Err(self.refusal()) } else { Ok(real) }
    }

    #[cold]
    fn refusal(self) -> anyhow::Error {
        anyhow!("`{}` is not a valid {}", self.text, self.column)
    }
}

/// A CSV file, plain or gzipped, whose columns are found by name.
struct Table<const N: usize> {
    path: PathBuf,
    reader: csv::Reader<Box<dyn Read + Send>>,
    columns: [(&'static str, usize); N],
    width: usize,
    row: csv::StringRecord,
}

impl<const N: usize> Table<N> {
    fn open(plain: PathBuf, names: [&'static str; N], finished: bool) -> Result<Self> {
        let zipped = plain.with_extension("csv.gz");
        let is_zipped = !plain.exists() && zipped.exists();
        let path = if is_zipped { zipped } else { plain };
        let unreadable = || format!("cannot read {}", path.display());
        let mut file = File::open(&path).with_context(unreadable)?;
        let whole_lines_end = if finished || is_zipped {
            u64::MAX
        } else {
            end_of_last_line(&mut file).with_context(unreadable)?
        };
        let input: Box<dyn Read + Send> = if is_zipped {
            Box::new(flate2::read::MultiGzDecoder::new(file))
        } else {
            Box::new(file.take(whole_lines_end))
        };
        let mut reader = csv::ReaderBuilder::new().flexible(true).buffer_capacity(1 << 16).from_reader(input);
        let header = reader.headers().with_context(unreadable)?.clone();
        let mut columns = names.map(|name| (name, 0));
        for (name, index) in columns.iter_mut().filter(|_| whole_lines_end > 0) {
            *index = (header.iter().position(|cell| cell == *name))
                .ok_or_else(|| anyhow!("{}:1: there is no column `{name}`", path.display()))?;
        }
        Ok(Self { path, reader, columns, width: header.len(), row: csv::StringRecord::new() })
    }

    fn advance(&mut self) -> Result<bool> {
        let more = self.reader.read_record(&mut self.row);
        let more = more.with_context(|| format!("cannot read {}", self.path.display()))?;
        let (found, expected) = (self.row.len(), self.width);
        ensure!(
            !more || found == expected,
            "{}: {found} cells under a header of {expected}",
            self.location()
        );
        Ok(more)
    }

    fn cells(&self) -> [Cell<'_>; N] {
        self.columns.map(|(column, index)| Cell { column, text: &self.row[index] })
    }

    fn bytes_read(&self) -> u64 {
        self.reader.position().byte()
    }

    fn location(&self) -> String {
        format!("{}:{}", self.path.display(), self.row.position().map_or(1, csv::Position::line))
    }
}

/// Leaves the file rewound.
fn end_of_last_line(file: &mut File) -> std::io::Result<u64> {
    use std::io::{Seek, SeekFrom};
    const LONGER_THAN_ANY_ROW: u64 = 1 << 16;
    let start = file.metadata()?.len().saturating_sub(LONGER_THAN_ANY_ROW);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(LONGER_THAN_ANY_ROW).read_to_end(&mut tail)?;
    file.rewind()?;
    Ok(start + memchr::memrchr(b'\n', &tail).map_or(0, |index| index as u64 + 1))
}
