//! The sums of what is read of a solver beside its attempts: memory, its own counters, and the time that passed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::results::folder::Chunk;
use crate::results::folder::attempt::counter_column;
use crate::solver::{BELOW_RESOLUTION, Counter};

/// The most that reading, printing and the pipes may add to a puzzle before its time is in doubt.
const OVERHEAD_NS: u64 = 200_000;
/// Nor is it in doubt unless the time that passed is so many times as long.
const OVERHEAD_FACTOR: u64 = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReadingSums {
    pub(crate) peak_bytes: Option<u64>,
    /// The attempts whose time was too short to measure.
    pub(crate) below_resolution: u64,
    /// By column, the total and the number of attempts.
    counters: BTreeMap<String, (f64, u64)>,
    /// The attempts in chunks where far more time passed than was recorded, with both sums.
    pub(crate) doubted: u64,
    pub(crate) doubted_ns: [u64; 2],
}

impl ReadingSums {
    pub(super) fn add(&mut self, chunk: &Chunk, counters: &[Counter]) {
        self.peak_bytes = self.peak_bytes.max(chunk.peak_bytes);
        for Counter { name, value, .. } in counters {
            match &**name {
                BELOW_RESOLUTION => self.below_resolution += 1,
                name => self.count(&counter_column(name), (*value, 1)),
            }
        }
        let most = |time: u64| {
            time.saturating_mul(OVERHEAD_FACTOR).saturating_add(OVERHEAD_NS * u64::from(chunk.puzzles))
        };
        if let Some(time_ns) = chunk.time_ns.filter(|&time| chunk.wall_ns > most(time)) {
            self.doubt(chunk.puzzles.into(), [time_ns, chunk.wall_ns]);
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
        self.below_resolution += other.below_resolution;
        other.counters.into_iter().for_each(|(name, sum)| self.count(&name, sum));
        self.doubt(other.doubted, other.doubted_ns);
    }

    fn count(&mut self, name: &str, (total, attempts): (f64, u64)) {
        match self.counters.get_mut(name) {
            Some(sum) => *sum = (sum.0 + total, sum.1 + attempts),
            None => drop(self.counters.insert(name.to_owned(), (total, attempts))),
        }
    }

    fn doubt(&mut self, attempts: u64, times: [u64; 2]) {
        self.doubted += attempts;
        self.doubted_ns = [0, 1].map(|index| self.doubted_ns[index].saturating_add(times[index]));
    }

    /// Each counter's mean over the attempts that have it.
    pub(crate) fn means(&self) -> BTreeMap<String, f64> {
        self.counters
            .iter()
            .map(|(name, &(total, attempts))| (name.clone(), total / attempts as f64))
            .collect()
    }
}
