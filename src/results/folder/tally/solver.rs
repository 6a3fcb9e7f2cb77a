//! The counts and sums of one solver's attempts on one group, in bounded space.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::histogram::Histogram;
use super::readings::ReadingSums;
use crate::base::choice::Choice;
use crate::results::folder::{Attempt, Chunk, Status};

/// Puzzles are dealt in turn into this many clusters, which the bootstrap resamples. It is prime so
/// that chunks of any one size are dealt evenly too.
pub(crate) const CLUSTERS: usize = 251;
/// The rounds whose means are kept apart.
const ROUNDS: usize = 100;

/// The exact sum of a figure, over the attempts that have it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sum {
    pub(crate) total: u128,
    pub(crate) count: u64,
}

impl Sum {
    #[inline]
    fn add(&mut self, figure: Option<u64>) {
        self.total += u128::from(figure.unwrap_or(0));
        self.count += u64::from(figure.is_some());
    }

    fn absorb(&mut self, other: Self) {
        self.total += other.total;
        self.count += other.count;
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.total as f64 / self.count as f64)
    }
}

/// The outcome of some attempts: those of a cluster, or of a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub(crate) attempts: u64,
    pub(crate) successes: u64,
    /// The attempts that `time_ns` covers.
    pub(crate) timed: u64,
    pub(crate) time_ns: u64,
    pub(crate) success_ns: u64,
}

impl Totals {
    #[inline]
    fn of(attempt: &Attempt) -> Self {
        let (success, time_ns) = (u64::from(attempt.status.is_success()), attempt.time_ns.unwrap_or(0));
        let timed = attempt.time_ns.is_some().into();
        Self { attempts: 1, successes: success, timed, time_ns, success_ns: success * time_ns }
    }

    #[inline]
    pub(crate) fn absorb(&mut self, other: Self) {
        self.attempts += other.attempts;
        self.successes += other.successes;
        self.timed += other.timed;
        self.time_ns = self.time_ns.saturating_add(other.time_ns);
        self.success_ns = self.success_ns.saturating_add(other.success_ns);
    }

    pub(crate) fn failures(self) -> u64 {
        self.attempts - self.successes
    }

    pub(crate) fn mean_ns(self) -> Option<f64> {
        (self.timed > 0).then(|| self.time_ns as f64 / self.timed as f64)
    }
}

/// An attempt that is kept whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SampleRow", into = "SampleRow")]
pub(crate) struct Sample {
    pub(crate) repeat: u16,
    /// The puzzle's place in the seeded order that all solvers share, from 0.
    pub(crate) place: u32,
    pub(crate) success: bool,
    /// 0 if not known.
    pub(crate) time_ns: u64,
    pub(crate) nodes: Option<f32>,
    pub(crate) clues: u16,
    pub(crate) rating: Option<f32>,
}

/// A sample as it is stored: field names would make the file three times the size.
type SampleRow = (u16, u32, bool, u64, Option<f32>, u16, Option<f32>);

impl From<SampleRow> for Sample {
    fn from((repeat, place, success, time_ns, nodes, clues, rating): SampleRow) -> Self {
        Self { repeat, place, success, time_ns, nodes, clues, rating }
    }
}

impl From<Sample> for SampleRow {
    fn from(Sample { repeat, place, success, time_ns, nodes, clues, rating }: Sample) -> Self {
        (repeat, place, success, time_ns, nodes, clues, rating)
    }
}

/// A batch solver's chunk of sampled attempts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SampledChunk {
    pub(crate) repeat: u16,
    pub(crate) place: u32,
    pub(crate) puzzles: u32,
    /// `None` if any of its attempts failed.
    pub(crate) time_ns: Option<u64>,
}

/// Which attempts are kept whole: the first `rounds` at the first `puzzles` of the seeded order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prefix {
    pub(crate) puzzles: u32,
    pub(crate) rounds: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SolverTally {
    /// Timed by the chunk only.
    pub(crate) batched: bool,
    prefix: Prefix,
    /// Attempts, in the order of `Status::ALL`.
    #[serde(deserialize_with = "padded")]
    pub(crate) statuses: [u64; Status::ALL.len()],
    pub(crate) clusters: Vec<Totals>,
    pub(crate) rounds: Vec<Totals>,
    pub(crate) nodes: Sum,
    pub(crate) guesses: Sum,
    pub(crate) trials: Sum,
    /// `space_log10`, in thousandths, so that the order of adding does not matter.
    pub(crate) space: Sum,
    pub(crate) largest_space: u64,
    pub(crate) success_times: Histogram,
    pub(crate) slowest_success_ns: u64,
    /// The shortest time after which the node limit ended an attempt.
    pub(crate) earliest_node_limit_ns: Option<u64>,
    #[serde(default)]
    pub(crate) readings: ReadingSums,
    /// Both are in order of round, then place.
    pub(crate) samples: Vec<Sample>,
    #[serde(rename = "spans")]
    chunks: Vec<SampledChunk>,
}

impl SolverTally {
    pub(crate) fn new(batched: bool, prefix: Prefix) -> Self {
        Self { batched, prefix, ..Self::default() }
    }

    pub(crate) fn add(&mut self, chunk: &Chunk, attempts: &[Attempt], timeout_ns: Option<u64>) {
        attempts.iter().for_each(|attempt| self.add_counters(attempt));
        let totals = if self.batched {
            self.time_chunk(chunk, attempts, timeout_ns)
        } else {
            self.time_each(chunk, attempts)
        };
        let round = chunk.repeat.saturating_sub(1) as usize;
        if round < ROUNDS {
            slot(&mut self.rounds, round).absorb(totals);
        }
        if chunk.repeat <= self.prefix.rounds.into() && chunk.offset < self.prefix.puzzles {
            self.keep(chunk, attempts);
        }
    }

    #[inline]
    fn add_counters(&mut self, attempt: &Attempt) {
        self.statuses[attempt.status as usize] += 1;
        self.nodes.add(attempt.nodes);
        self.guesses.add(attempt.guesses);
        self.trials.add(attempt.trials);
        if let Some(space) = attempt.space_log10 {
            let thousandths = (space * 1000.0).round() as u64;
            self.space.add(Some(thousandths));
            self.largest_space = self.largest_space.max(thousandths);
        }
    }

    fn time_each(&mut self, chunk: &Chunk, attempts: &[Attempt]) -> Totals {
        let mut all = Totals::default();
        for (place, attempt) in (chunk.offset as usize..).zip(attempts) {
            let totals = Totals::of(attempt);
            slot(&mut self.clusters, place % CLUSTERS).absorb(totals);
            all.absorb(totals);
            match attempt.time_ns {
                Some(time_ns) if attempt.status.is_success() => {
                    self.success_times.add(time_ns);
                    self.slowest_success_ns = self.slowest_success_ns.max(time_ns);
                }
                time_ns if attempt.status == Status::NodeLimit => self.note_node_limit(time_ns),
                _ => {}
            }
        }
        all
    }

    fn note_node_limit(&mut self, time_ns: Option<u64>) {
        self.earliest_node_limit_ns = self.earliest_node_limit_ns.into_iter().chain(time_ns).min();
    }

    fn time_chunk(&mut self, chunk: &Chunk, attempts: &[Attempt], timeout_ns: Option<u64>) -> Totals {
        let count =
            |wanted: fn(Status) -> bool| attempts.iter().filter(|one| wanted(one.status)).count() as u64;
        let time_ns = chunk.time_ns.unwrap_or(0);
        let lost_ns = count(|status| status == Status::Timeout).saturating_mul(timeout_ns.unwrap_or(0));
        let successes = count(Status::is_success);
        let totals = Totals {
            attempts: attempts.len() as u64,
            successes,
            timed: chunk.time_ns.map_or(0, |_| count(|status| status != Status::Unsupported)),
            time_ns,
            success_ns: if successes == 0 { 0 } else { time_ns.saturating_sub(lost_ns) },
        };
        slot(&mut self.clusters, chunk.offset as usize % CLUSTERS).absorb(totals);
        totals
    }

    fn keep(&mut self, chunk: &Chunk, attempts: &[Attempt]) {
        let repeat = chunk.repeat as u16;
        if self.samples.is_empty() {
            self.samples.reserve_exact(self.prefix.puzzles as usize * usize::from(self.prefix.rounds));
        }
        self.samples.extend((chunk.offset..self.prefix.puzzles).zip(attempts).map(|(place, attempt)| {
            Sample {
                repeat,
                place,
                success: attempt.status.is_success(),
                time_ns: attempt.time_ns.unwrap_or(0),
                nodes: attempt.nodes.map(|nodes| nodes as f32),
                clues: attempt.clues,
                rating: attempt.rating,
            }
        }));
        if self.batched {
            let time_ns =
                chunk.time_ns.filter(|_| attempts.iter().all(|attempt| attempt.status.is_success()));
            self.chunks.push(SampledChunk { repeat, place: chunk.offset, puzzles: chunk.puzzles, time_ns });
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.statuses.iter_mut().zip(other.statuses).for_each(|(count, more)| *count += more);
        for (ours, theirs) in [(&mut self.clusters, other.clusters), (&mut self.rounds, other.rounds)] {
            theirs.into_iter().enumerate().for_each(|(index, totals)| slot(ours, index).absorb(totals));
        }
        self.readings.absorb(other.readings);
        self.nodes.absorb(other.nodes);
        self.guesses.absorb(other.guesses);
        self.trials.absorb(other.trials);
        self.space.absorb(other.space);
        self.largest_space = self.largest_space.max(other.largest_space);
        self.success_times.absorb(&other.success_times);
        self.slowest_success_ns = self.slowest_success_ns.max(other.slowest_success_ns);
        self.note_node_limit(other.earliest_node_limit_ns);
        self.samples.extend(other.samples);
        self.samples.sort_by_key(|sample| (sample.repeat, sample.place));
        self.chunks.extend(other.chunks);
        self.chunks.sort_by_key(|chunk| (chunk.repeat, chunk.place));
    }

    pub(crate) fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    /// The time recorded and the time that passed, if the first is far below for most attempts.
    pub(crate) fn doubted_ns(&self) -> Option<[u64; 2]> {
        (self.readings.doubted > self.statuses.iter().sum::<u64>() / 2).then_some(self.readings.doubted_ns)
    }

    /// Whether the solver really attempted any puzzle.
    pub(crate) fn is_supported(&self) -> bool {
        self.statuses.iter().sum::<u64>() > self.count(Status::Unsupported)
    }

    pub(crate) fn totals(&self) -> Totals {
        let mut all = Totals::default();
        self.clusters.iter().for_each(|&cluster| all.absorb(cluster));
        all
    }

    /// Those of its fullest round: every round starts from the same puzzle.
    pub(crate) fn puzzles_seen(&self) -> u64 {
        self.rounds.iter().map(|round| round.attempts).max().unwrap_or(0)
    }

    /// Whether its counts agree with each other, as those read from a file might not.
    pub(crate) fn adds_up(&self) -> bool {
        let sum = |counts: &mut dyn Iterator<Item = u64>| counts.map(u128::from).sum::<u128>();
        let attempts = sum(&mut self.clusters.iter().map(|cluster| cluster.attempts));
        attempts == sum(&mut self.statuses.into_iter())
            && attempts < u64::MAX.into()
            && self.clusters.iter().all(|cluster| cluster.successes.max(cluster.timed) <= cluster.attempts)
    }

    /// The chunk of a batch solver that holds this attempt.
    pub(crate) fn chunk_of(&self, sample: &Sample) -> Option<&SampledChunk> {
        let key = (sample.repeat, sample.place);
        self.chunks[..self.chunks.partition_point(|chunk| (chunk.repeat, chunk.place) <= key)].last()
    }
}

/// An older release knew fewer statuses, and so counted none of the later ones.
fn padded<'de, D: Deserializer<'de>>(stored: D) -> Result<[u64; Status::ALL.len()], D::Error> {
    let mut counts = Vec::deserialize(stored)?;
    counts.resize(counts.len().max(Status::ALL.len()), 0);
    counts.try_into().map_err(|_| D::Error::custom("it counts statuses that this dokubench does not know"))
}

/// Lists grow on demand, as a run may have thousands of groups with a puzzle or two each.
#[inline]
fn slot(list: &mut Vec<Totals>, index: usize) -> &mut Totals {
    if index >= list.len() {
        list.resize(index + 1, Totals::default());
    }
    &mut list[index]
}
