//! Made-up runs, whose right statistics are known, for the tests of this module and of the report.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::Summary;
use crate::base::limit::Limit;
use crate::results::folder::{
    self, Attempt, Chunk, DatasetInfo, Encoder, GroupInfo, Manifest, RecordWriter, Run, RunFolder,
    RunSettings, SolverInfo, Status, Tally,
};

pub(crate) const TIMEOUT_NS: u64 = 100_000_000;
const CHUNK: usize = 100;

#[derive(Clone)]
pub(crate) struct SyntheticRun {
    pub(crate) manifest: Manifest,
    pub(crate) chunks: Vec<(Chunk, Vec<Attempt>)>,
}

/// An attempt that took one node for every 10 ns.
pub(crate) fn ended(status: Status, time_ns: u64) -> Attempt {
    let (time_ns, nodes) = (Some(time_ns), Some(time_ns / 10));
    Attempt {
        puzzle: 0,
        status,
        time_ns,
        nodes,
        guesses: None,
        trials: None,
        clues: 30,
        rating: None,
        space_log10: None,
    }
}

pub(crate) fn solved(time_ns: u64) -> Attempt {
    ended(Status::Solved, time_ns)
}

pub(crate) fn timed_out() -> Attempt {
    ended(Status::Timeout, TIMEOUT_NS + 500)
}

impl SyntheticRun {
    /// Datasets of so many puzzles each. A solver whose label ends in `batch` is timed by the chunk.
    pub(crate) fn new(solvers: &[impl ToString], datasets: &[impl ToString], puzzles: u64) -> Self {
        let solver = |label: String| SolverInfo {
            batched: label.ends_with("batch"),
            spec: label.clone(),
            label,
            ..SolverInfo::default()
        };
        let group = |dataset: String| GroupInfo { dataset, side: 9, puzzles, ..GroupInfo::default() };
        let dataset =
            |name: String| DatasetInfo { checksum: name.clone(), name, puzzles, ..DatasetInfo::default() };
        let timeout = Limit(Some(Duration::from_nanos(TIMEOUT_NS)));
        let manifest = Manifest {
            format_version: folder::FORMAT_VERSION,
            finished: true,
            settings: RunSettings { timeout, repeats: 1, threads: 1, rows: true, ..RunSettings::default() },
            solvers: solvers.iter().map(ToString::to_string).map(solver).collect(),
            groups: datasets.iter().map(ToString::to_string).map(group).collect(),
            datasets: datasets.iter().map(ToString::to_string).map(dataset).collect(),
            ..Manifest::default()
        };
        Self { manifest, chunks: Vec::new() }
    }

    /// Every round of a solver's attempts at these places of a group, given the place and the round.
    pub(crate) fn attempt(
        &mut self,
        group: usize,
        solver: usize,
        places: Range<u32>,
        mut outcome: impl FnMut(u32, u32) -> Attempt,
    ) {
        let order =
            folder::sample(self.manifest.groups[group].puzzles as usize, None, self.manifest.settings.seed);
        for repeat in 1..=self.manifest.settings.repeats {
            for offset in places.clone().step_by(CHUNK) {
                let places = (offset..places.end).take(CHUNK);
                let mut attempts: Vec<_> = places
                    .map(|place| Attempt { puzzle: order[place as usize] + 1, ..outcome(place, repeat) })
                    .collect();
                let time_ns = attempts.iter().map(|attempt| attempt.time_ns).sum();
                if self.manifest.solvers[solver].batched {
                    attempts.iter_mut().for_each(|attempt| attempt.time_ns = None);
                }
                let (serial, puzzles) = (self.chunks.len() as u64, attempts.len() as u32);
                let successes = attempts.iter().filter(|attempt| attempt.status.is_success()).count() as u32;
                let chunk = Chunk {
                    serial,
                    group,
                    solver,
                    repeat,
                    offset,
                    puzzles,
                    successes,
                    time_ns,
                    ..Chunk::default()
                };
                self.chunks.push((chunk, attempts));
            }
        }
    }

    pub(crate) fn tally(&self) -> Tally {
        let mut tally = Tally::new(&self.manifest);
        self.chunks.iter().for_each(|(chunk, attempts)| tally.add(chunk, attempts, &[]));
        tally
    }

    /// Writes its records into a folder.
    pub(crate) fn store(&self, path: &Path) -> Run {
        let (folder, encoder) = (RunFolder::at(path), Encoder::new(&self.manifest).unwrap());
        folder.write_manifest(&self.manifest).unwrap();
        let mut writer = RecordWriter::create(&folder, &self.manifest).unwrap();
        self.chunks
            .iter()
            .for_each(|(chunk, attempts)| writer.append(&encoder.encode(chunk, attempts), &[]).unwrap());
        writer.flush().unwrap();
        if !self.manifest.settings.rows {
            folder.write_json(RunFolder::TALLY, &self.tally()).unwrap();
        }
        Run::new(folder, self.manifest.clone(), self.tally())
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary::new(&self.manifest, &self.tally())
    }
}
