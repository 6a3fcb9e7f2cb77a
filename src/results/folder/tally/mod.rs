//! Gathering a run's attempts, however many, in bounded memory.

mod histogram;
mod readings;
mod solver;
mod worst;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;

use serde::{Deserialize, Serialize};

use super::{Attempt, Chunk, Manifest, RecordReader, RunFolder, RunSettings};
use crate::base::error::{Context, Error, Result};
use crate::solver::Counter;
use solver::Prefix;
pub(crate) use solver::{CLUSTERS, Sample, SolverTally, Totals};
pub(crate) use worst::Worst;
use worst::WorstList;

/// The most attempts to keep whole, at 40 bytes each: for one solver on one group, and in all.
const MOST_SAMPLES: (u64, u64) = (50_000, 720_000);
/// The same under `--no-rows`, where they go to disk and the user asked for a small folder.
const MOST_SAMPLES_WITHOUT_ROWS: (u64, u64) = (10_000, 100_000);
/// A chunk whose thread had the CPU for less than this share of the time was disturbed.
const UNDISTURBED: f64 = 0.9;

/// All that a report needs to know of a run's attempts. Under `--no-rows` it is saved as `tally.json`.
///
/// Counts and sums are exact. Attempts are kept whole for a prefix of each group's seeded order,
/// which is a random sample and the same for every solver; in a run of ordinary size it is all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    last_serial: Option<u64>,
    pub(crate) timeout_ns: Option<u64>,
    /// By group, then by solver.
    pub(crate) cells: Vec<Vec<SolverTally>>,
    /// By solver.
    pub(crate) worst: Vec<WorstList>,
    pub(crate) load: Load,
}

/// How much of the CPU the workers had, over the chunks that record it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Load {
    pub(crate) chunks: u64,
    pub(crate) disturbed_chunks: u64,
    cpu_ns: u64,
    wall_ns: u64,
}

impl Load {
    fn absorb(&mut self, other: Self) {
        self.chunks += other.chunks;
        self.disturbed_chunks += other.disturbed_chunks;
        self.cpu_ns = self.cpu_ns.saturating_add(other.cpu_ns);
        self.wall_ns = self.wall_ns.saturating_add(other.wall_ns);
    }

    pub(crate) fn cpu_to_wall(self) -> Option<f64> {
        (self.wall_ns > 0).then(|| (self.cpu_ns as f64 / self.wall_ns as f64).min(1.0))
    }

    pub(crate) fn is_disturbed(self) -> bool {
        self.cpu_to_wall().is_some_and(|ratio| ratio < UNDISTURBED)
    }
}

impl Tally {
    pub(crate) fn new(manifest: &Manifest) -> Self {
        let capacity = samples_per_cell(manifest);
        let cells_of = |puzzles: u64| {
            let prefix = prefix(puzzles, &manifest.settings, capacity);
            manifest.solvers.iter().map(|solver| SolverTally::new(solver.batched, prefix)).collect()
        };
        Self {
            last_serial: None,
            timeout_ns: manifest.settings.timeout.0.map(crate::base::limit::nanoseconds),
            cells: manifest.groups.iter().map(|group| cells_of(group.puzzles)).collect(),
            worst: vec![WorstList::default(); manifest.solvers.len()],
            load: Load::default(),
        }
    }

    /// The tally of a stored run: from its rows, or under `--no-rows` as the runner last saved it.
    pub(crate) fn load(folder: &RunFolder, manifest: &Manifest) -> Result<Self> {
        let mut tally = Self::new(manifest);
        if !manifest.settings.rows {
            return tally.or_saved(folder, manifest.finished);
        }
        let (mut reader, mut attempts) = (RecordReader::open(folder, manifest)?, Vec::new());
        while let Some(chunk) = reader.next(&mut attempts)? {
            tally.add(&chunk, &attempts, reader.counters());
        }
        Ok(tally)
    }

    fn or_saved(self, folder: &RunFolder, finished: bool) -> Result<Self> {
        let path = folder.file(RunFolder::TALLY);
        let text = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound && !finished => return Ok(self),
            read => read.cannot("read", &path)?,
        };
        let damaged = |cause: &str| Error::damaged(&path, None, cause);
        let saved: Self =
            serde_json::from_slice(&text).map_err(|error| damaged(&format!("it is damaged: {error}")))?;
        let fits = saved.worst.len() == self.worst.len()
            && saved.cells.iter().map(Vec::len).eq(self.cells.iter().map(Vec::len))
            && saved.worst().all(|(group, ..)| group < self.cells.len());
        if !fits {
            Err(damaged("it belongs to another run: its groups or solvers are not run.json's"))
        } else if !saved.cells.iter().flatten().all(SolverTally::adds_up) {
            Err(damaged("it is damaged: its counts disagree"))
        } else {
            Ok(saved)
        }
    }

    /// Adds a chunk with its attempts, which are in the seeded order.
    pub(crate) fn add(&mut self, chunk: &Chunk, attempts: &[Attempt], counters: &[Counter]) {
        self.last_serial = self.last_serial.max(Some(chunk.serial));
        self.cells[chunk.group][chunk.solver].add(chunk, attempts, self.timeout_ns);
        self.cells[chunk.group][chunk.solver].readings.add(chunk, counters);
        self.worst[chunk.solver].add(chunk, attempts);
        if let (Some(cpu_ns), Some(_)) = (chunk.running_ns(), chunk.time_ns) {
            let mut load = Load { chunks: 1, disturbed_chunks: 0, cpu_ns, wall_ns: chunk.wall_ns };
            load.disturbed_chunks = load.is_disturbed().into();
            self.load.absorb(load);
        }
    }

    /// Adds the tally of a shard, or of a joined run whose solvers start at `first_solver` here.
    pub(crate) fn absorb(&mut self, other: Self, first_solver: usize) {
        self.last_serial = self.last_serial.max(other.last_serial);
        for (ours, theirs) in self.cells.iter_mut().zip(other.cells) {
            ours[first_solver..].iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.absorb(theirs));
        }
        for (ours, theirs) in self.worst[first_solver..].iter_mut().zip(other.worst) {
            theirs.0.into_iter().for_each(|worst| ours.offer(worst));
        }
        self.load.absorb(other.load);
    }

    pub(crate) fn last_serial(&self) -> Option<u64> {
        self.last_serial
    }

    /// The group, puzzle and repeat of each attempt whose board the report shows: once, in order.
    pub(crate) fn worst(&self) -> impl Iterator<Item = (usize, u32, u32)> + use<> {
        let all = self.worst.iter().flat_map(|list| &list.0);
        all.map(|worst| (worst.group, worst.puzzle, worst.repeat)).collect::<BTreeSet<_>>().into_iter()
    }
}

/// The attempts to keep whole for each solver and group. What small groups leave unused goes to the large ones.
fn samples_per_cell(manifest: &Manifest) -> u64 {
    let (most, in_all) = if manifest.settings.rows { MOST_SAMPLES } else { MOST_SAMPLES_WITHOUT_ROWS };
    let repeats = u64::from(manifest.settings.repeats);
    let mut sizes: Vec<u64> =
        manifest.groups.iter().map(|group| group.puzzles.saturating_mul(repeats)).collect();
    sizes.sort_unstable();
    let mut left = in_all / manifest.solvers.len().max(1) as u64;
    for (smaller, &size) in sizes.iter().enumerate() {
        let share = left / (sizes.len() - smaller) as u64;
        if size > share {
            return share.clamp(1, most);
        }
        left -= size;
    }
    most
}

/// If not all attempts fit, the first rounds are kept in preference to more puzzles, since the machine's
/// noise is measured between them.
fn prefix(puzzles: u64, settings: &RunSettings, capacity: u64) -> Prefix {
    const ROUNDS_KEPT: u32 = 10;
    let puzzles = puzzles.min(capacity / u64::from(settings.repeats.clamp(1, ROUNDS_KEPT))).max(1);
    Prefix { puzzles: puzzles as u32, rounds: (capacity / puzzles).min(settings.repeats.into()) as u16 }
}
