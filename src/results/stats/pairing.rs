//! Two solvers compared on the attempts that both made.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::interval::ratio_and_variance;
use super::significance::{LEVEL, t_test};
use super::{Estimate, bootstrap_ratio, holm, mcnemar};
use crate::results::folder::{CLUSTERS, Sample, SampledChunk, SolverTally};

/// How the first solver of a pair stands to the second. What is solved counts before speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    SolvesMore,
    SolvesFewer,
    Faster,
    Slower,
    Inconclusive,
    /// There is a ratio of speeds, but from too few puzzles or chunks to test it.
    Untested,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pair {
    /// Indices into `Manifest::solvers`.
    pub(crate) solvers: [usize; 2],
    /// The attempts that both made.
    pub(crate) shared: u64,
    /// Each one's successes among them.
    pub(crate) solved: [u64; 2],
    /// The shared attempts that are left out of the ratios, since one of the two failed.
    pub(crate) censored: u64,
    /// The geometric mean of the second's time over the first's: above 1, the first is faster.
    pub(crate) speed: Option<Estimate>,
    /// The second's total time over the first's.
    pub(crate) totals: Option<f64>,
    /// McNemar's test of equal success.
    pub(crate) success_p: f64,
    /// The test of equal speed.
    pub(crate) speed_p: Option<f64>,
}

impl Pair {
    pub(crate) fn verdict(&self) -> Verdict {
        let significant = self.speed_p.is_some_and(|p| p < LEVEL);
        match self.speed {
            _ if self.success_p < LEVEL && self.solved[0] > self.solved[1] => Verdict::SolvesMore,
            _ if self.success_p < LEVEL && self.solved[0] < self.solved[1] => Verdict::SolvesFewer,
            Some(Estimate { value, interval: Some(interval) }) if significant && !interval.contains(1.0) => {
                if value > 1.0 {
                    Verdict::Faster
                } else {
                    Verdict::Slower
                }
            }
            Some(Estimate { interval: None, .. }) => Verdict::Untested,
            _ => Verdict::Inconclusive,
        }
    }

    /// The same comparison, seen from the second solver.
    pub(super) fn reversed(self) -> Self {
        let invert = |speed: Estimate| Estimate {
            value: speed.value.recip(),
            interval: speed.interval.map(|interval| interval.map(f64::recip)),
        };
        Self {
            solvers: [self.solvers[1], self.solvers[0]],
            solved: [self.solved[1], self.solved[0]],
            speed: self.speed.map(invert),
            totals: self.totals.map(f64::recip),
            ..self
        }
    }
}

/// Applies Holm's correction to the tests of success, and to those of speed.
pub(super) fn correct_for_number(pairs: &mut [Pair]) {
    let correct = |p_values: Vec<&mut f64>| {
        let corrected = holm(&p_values.iter().map(|p| **p).collect::<Vec<_>>());
        p_values.into_iter().zip(corrected).for_each(|(p, corrected)| *p = corrected);
    };
    correct(pairs.iter_mut().map(|pair| &mut pair.success_p).collect());
    correct(pairs.iter_mut().filter_map(|pair| pair.speed_p.as_mut()).collect());
}

/// One solver's samples and spans on a group, sorted by round and place.
pub(super) struct Side {
    pub(super) samples: Vec<Sample>,
    /// `None` for a solver that is timed by the puzzle.
    spans: Option<Vec<SampledChunk>>,
}

impl Side {
    pub(super) fn new(cell: &SolverTally) -> Self {
        let mut spans = cell.spans.clone();
        spans.sort_by_key(|span| (span.repeat, span.place));
        Self { samples: cell.sorted_samples(), spans: cell.batched.then_some(spans) }
    }

    fn span_of(&self, sample: &Sample) -> Option<&SampledChunk> {
        let spans = self.spans.as_ref()?;
        let after = spans.partition_point(|span| (span.repeat, span.place) <= (sample.repeat, sample.place));
        spans.get(after.checked_sub(1)?)
    }

    /// The mean time of successes that lie in one span, or `None` if a failure spoils the span's.
    fn mean_ns<'a>(&self, mut successes: impl ExactSizeIterator<Item = &'a Sample>) -> Option<f64> {
        let mean = if self.spans.is_some() {
            let span = self.span_of(successes.next()?)?;
            span.time_ns? as f64 / f64::from(span.puzzles)
        } else {
            let count = successes.len() as f64;
            successes.map(|sample| sample.time_ns as f64).sum::<f64>() / count
        };
        // A self-timed solver with a coarse clock reports 0, which has no ratio.
        Some(mean).filter(|&mean| mean > 0.0)
    }
}

/// The sums from which a [`Pair`] is judged. Those of several groups add up.
#[derive(Clone, Debug)]
pub(super) struct Evidence {
    shared: u64,
    solved: [u64; 2],
    /// The puzzles on which each succeeded more often than the other.
    ahead: [u64; 2],
    time_ns: [f64; 2],
    /// For each cluster of puzzles, the sum of the log ratios and their number.
    clusters: Vec<(f64, f64)>,
}

impl Evidence {
    pub(super) fn none() -> Self {
        Self {
            shared: 0,
            solved: [0; 2],
            ahead: [0; 2],
            time_ns: [0.0; 2],
            clusters: vec![(0.0, 0.0); CLUSTERS],
        }
    }

    pub(super) fn gather(sides: [&Side; 2]) -> Self {
        let mut shared = shared_attempts(sides);
        let mut evidence = Self { shared: shared.len() as u64, ..Self::none() };
        evidence.count_successes(&shared);
        shared.retain(|[first, second]| first.success && second.success);
        // A batch solver has no time for one puzzle, so against it the unit is its chunk.
        let by_chunk = sides.iter().any(|side| side.spans.is_some());
        let together = |a: &[&Sample; 2], b: &[&Sample; 2]| {
            by_chunk && sides.iter().all(|side| side.span_of(a[0]) == side.span_of(b[0]))
        };
        for unit in shared.chunk_by(together) {
            let means = [0, 1].map(|side| sides[side].mean_ns(unit.iter().map(|both| both[side])));
            if let [Some(first), Some(second)] = means {
                let weight = unit.len() as f64;
                let cluster = &mut evidence.clusters[unit[0][0].place as usize % CLUSTERS];
                *cluster = (cluster.0 + weight * (second / first).ln(), cluster.1 + weight);
                evidence.time_ns =
                    [evidence.time_ns[0] + weight * first, evidence.time_ns[1] + weight * second];
            }
        }
        evidence
    }

    /// Repeats of a puzzle are not independent, so McNemar's test counts each puzzle once.
    fn count_successes(&mut self, shared: &[[&Sample; 2]]) {
        let mut leads: HashMap<u32, i64> = HashMap::new();
        for [first, second] in shared {
            self.solved =
                [self.solved[0] + u64::from(first.success), self.solved[1] + u64::from(second.success)];
            if first.success != second.success {
                *leads.entry(first.place).or_default() += if first.success { 1 } else { -1 };
            }
        }
        self.ahead = [1, -1].map(|sign| leads.values().filter(|lead| lead.signum() == sign).count() as u64);
    }

    /// Adds another group's evidence.
    pub(super) fn absorb(&mut self, other: &Self) {
        // Starting at another cluster keeps apart the first puzzles of many small groups.
        let start = self.shared as usize % CLUSTERS;
        for (index, theirs) in (start..).zip(&other.clusters) {
            let ours = &mut self.clusters[index % CLUSTERS];
            *ours = (ours.0 + theirs.0, ours.1 + theirs.1);
        }
        self.shared += other.shared;
        for side in 0..2 {
            self.solved[side] += other.solved[side];
            self.ahead[side] += other.ahead[side];
            self.time_ns[side] += other.time_ns[side];
        }
    }

    /// `None` if the two have no attempt in common.
    pub(super) fn judge(&self, solvers: [usize; 2], seed: u64) -> Option<Pair> {
        let units: Vec<_> = self.clusters.iter().copied().filter(|cluster| cluster.1 > 0.0).collect();
        let timed = units.iter().map(|unit| unit.1).sum::<f64>() as u64;
        let (mean_log, variance) = ratio_and_variance(&units);
        let interval = bootstrap_ratio(&units, seed).map(|logs| logs.map(f64::exp));
        let t = if mean_log == 0.0 { 0.0 } else { mean_log / variance.sqrt() };
        (self.shared > 0).then(|| Pair {
            solvers,
            shared: self.shared,
            solved: self.solved,
            censored: self.shared - timed,
            speed: (timed > 0).then(|| Estimate { value: mean_log.exp(), interval }),
            totals: (timed > 0).then(|| self.time_ns[1] / self.time_ns[0]),
            success_p: mcnemar(self.ahead[0], self.ahead[1]),
            speed_p: interval.map(|_| t_test(t, units.len() - 1)),
        })
    }
}

fn shared_attempts([first, second]: [&Side; 2]) -> Vec<[&Sample; 2]> {
    let (mut shared, mut i, mut j) = (Vec::new(), 0, 0);
    while let (Some(a), Some(b)) = (first.samples.get(i), second.samples.get(j)) {
        let order = (a.repeat, a.place).cmp(&(b.repeat, b.place));
        if order == Ordering::Equal {
            shared.push([a, b]);
        }
        i += usize::from(order.is_le());
        j += usize::from(order.is_ge());
    }
    shared
}
