//! The ratio of new time to old, corrected for the machine's drift, with its interval.
//!
//! Attempts in one chunk ran at the same machine speed, so chunks, not attempts, are resampled.

use crate::results::folder::Chunk;
use crate::results::stats::{Estimate, Interval, quantile, ratio};

/// The typical noise in the logarithm of one pair's ratio, and in that of a whole chunk's.
const ATTEMPT_NOISE: f64 = 0.1;
const CHUNK_NOISE: f64 = 0.02;
/// A slow machine slows a solver more or less than the reference workload, by up to this share.
const DRIFT_ERROR: f64 = 0.6;
/// What differs between any two processes, such as where the code lies in memory.
const RUN_ERROR: f64 = 0.02;

/// The timed pairs of one chunk of the new run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ChunkTimes {
    pairs: f64,
    /// Sums over the pairs.
    log_ratio: f64,
    log_drift: f64,
    /// The old time, and the new time at the old machine's speed.
    totals: [f64; 2],
}

impl ChunkTimes {
    /// Adds one pair of attempts.
    pub(super) fn add(&mut self, times: [u64; 2], chunks: [&Chunk; 2]) {
        let [old, new] = times.map(|time| time.max(1) as f64);
        let drift = match chunks.map(|chunk| chunk.reference_ns) {
            [Some(old @ 1..), Some(new @ 1..)] => new as f64 / old as f64,
            _ => 1.0,
        };
        self.pairs += 1.0;
        self.log_ratio += (new / old / drift).ln();
        self.log_drift += drift.ln();
        self.totals[0] += old * running_share(chunks[0]);
        self.totals[1] += new * running_share(chunks[1]) / drift;
    }

    /// A pair of chunks that were each timed as a whole.
    pub(super) fn of_chunks(times: [u64; 2], chunks: [&Chunk; 2]) -> Self {
        let mut one = Self::default();
        one.add(times, chunks);
        let pairs = f64::from(chunks[1].puzzles.max(1));
        Self {
            pairs,
            log_ratio: (one.totals[1] / one.totals[0]).ln() * pairs,
            log_drift: one.log_drift * pairs,
            ..one
        }
    }

    /// The inverse of its variance: large chunks count most, and those that needed least correction.
    fn weight(&self) -> f64 {
        let error = DRIFT_ERROR * self.log_drift / self.pairs;
        1.0 / (ATTEMPT_NOISE.powi(2) / self.pairs + CHUNK_NOISE.powi(2) + error.powi(2))
    }
}

/// The share of a chunk's time in which its thread had a core.
fn running_share(chunk: &Chunk) -> f64 {
    chunk.cpu_ns.filter(|&cpu| cpu > 0).map_or(1.0, |cpu| (cpu as f64 / chunk.wall_ns as f64).min(1.0))
}

/// The geometric mean of the pairs' ratios.
pub(super) fn typical(chunks: &[ChunkTimes]) -> Option<Estimate> {
    let means = winsorised(chunks.iter().map(|chunk| chunk.log_ratio / chunk.pairs).collect())?;
    let units =
        Vec::from_iter(chunks.iter().zip(means).map(|(chunk, mean)| (mean * chunk.weight(), chunk.weight())));
    Some(widened(Estimate::of_ratio(&units, 0)?.map(f64::exp), drift(chunks)?))
}

/// The ratio of the summed times, in which the slowest puzzles weigh most.
pub(super) fn of_totals(chunks: &[ChunkTimes]) -> Option<Estimate> {
    let units = Vec::from_iter(chunks.iter().map(|chunk| (chunk.totals[1], chunk.totals[0])));
    Some(widened(Estimate::of_ratio(&units, 0)?, mean_drift(chunks, |chunk| chunk.totals[0])?))
}

/// The correction that [`typical`] has made.
pub(super) fn drift(chunks: &[ChunkTimes]) -> Option<f64> {
    mean_drift(chunks, ChunkTimes::weight)
}

fn mean_drift(chunks: &[ChunkTimes], weight: fn(&ChunkTimes) -> f64) -> Option<f64> {
    let unit = |chunk: &ChunkTimes| (chunk.log_drift / chunk.pairs * weight(chunk), weight(chunk));
    ratio(&Vec::from_iter(chunks.iter().map(unit))).map(f64::exp)
}

/// Allows for the errors that resampling cannot show.
fn widened(estimate: Estimate, drift: f64) -> Estimate {
    let margin = (RUN_ERROR + DRIFT_ERROR * drift.ln().abs()).exp();
    let widen = |Interval { low, high }| Interval { low: low / margin, high: high * margin };
    Estimate { interval: estimate.interval.map(widen), ..estimate }
}

/// Pulls far-out values in to three robust standard deviations of the median. Each chunk is a random
/// sample of the puzzles, so one that stands out does so because of the machine.
fn winsorised(values: Vec<f64>) -> Option<Vec<f64>> {
    let median = |mut values: Vec<f64>| {
        values.sort_unstable_by(f64::total_cmp);
        (!values.is_empty()).then(|| quantile(&values, 0.5))
    };
    let centre = median(values.clone())?;
    let deviation = 1.4826 * median(values.iter().map(|value| (value - centre).abs()).collect())?;
    let reach = 3.0 * deviation.max(CHUNK_NOISE);
    Some(values.into_iter().map(|value| value.max(centre - reach).min(centre + reach)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twenty chunks; `new` gives each one's time and reference time against an old 1,000 and 100.
    fn chunks(new: impl Fn(usize) -> (u64, u64)) -> Vec<ChunkTimes> {
        let chunk = |reference| Chunk { puzzles: 256, reference_ns: Some(reference), ..Chunk::default() };
        let times = |(time, reference)| ChunkTimes::of_chunks([1000, time], [&chunk(100), &chunk(reference)]);
        (0..20).map(new).map(times).collect()
    }

    #[test]
    fn a_slower_machine_is_not_a_slower_solver_but_widens_the_interval() {
        let steady = typical(&chunks(|_| (1200, 100))).unwrap();
        let drifted = typical(&chunks(|_| (1800, 150))).unwrap();
        assert!((steady.value - 1.2).abs() < 1e-9 && (drifted.value - 1.2).abs() < 1e-9);
        assert!(steady.interval.unwrap().low > 1.17 && drifted.interval.unwrap().contains(1.0));
    }

    #[test]
    fn one_interrupted_chunk_hardly_moves_the_typical_ratio() {
        let chunks = chunks(|index| (if index == 7 { 50_000 } else { 1000 }, 100));
        assert!(typical(&chunks).unwrap().value < 1.005);
        let total = of_totals(&chunks).unwrap();
        assert!((total.value - 3.45).abs() < 1e-9 && total.interval.unwrap().contains(1.0));
    }
}
