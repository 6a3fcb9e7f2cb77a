//! Two solvers compared on the attempts that both made.

use std::cmp::Ordering;

use super::interval::Estimate;
use super::ratio::{RatioSums, Timing};
use super::significance::{LEVEL, PairedSuccess, holm};
use crate::base::choice::choices;
use crate::results::folder::{Manifest, RunSettings, Sample, SolverTally};

choices! {
    /// How a solver stands to a rival, or a new run to an old. What is solved counts before speed.
    #[non_exhaustive]
    pub enum Verdict {
        /// It solves more than chance explains.
        SolvesMore = "solves_more",
        /// It solves fewer than chance explains.
        SolvesFewer = "solves_fewer",
        /// It takes less time on a typical puzzle.
        Faster = "faster",
        /// It takes more time on a typical puzzle.
        Slower = "slower",
        /// Chance could explain the difference.
        Inconclusive = "inconclusive",
        /// There is a ratio of speeds, but from too few puzzles or chunks to test it.
        Untested = "untested",
        /// The new run has a wrong answer or a crash that the old did not.
        NewFaults = "new_faults",
    }
}

/// A solver against a rival, on the attempts that both made: a row of `pairs.csv`.
///
/// The p-values have Holm's correction for the number of pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Indices into `Manifest::solvers`.
    pub(crate) solvers: [usize; 2],
    /// The attempts that both made.
    pub shared: u64,
    /// The solver's successes among them, and the rival's.
    pub solved: [u64; 2],
    /// The shared attempts that are left out of the ratios, since one of the two failed.
    pub censored: u64,
    /// The geometric mean of the rival's time over the solver's: above 1, the solver is faster.
    pub speedup: Option<Estimate>,
    /// The rival's total time over the solver's.
    pub total_speedup: Option<f64>,
    /// McNemar's test of equal success.
    pub success_p: f64,
    /// Student's test of equal speed, over the puzzles and the rounds.
    pub speedup_p: Option<f64>,
}

impl Pair {
    /// How the solver stands to the rival.
    pub fn verdict(&self) -> Verdict {
        let significant = self.speedup_p.is_some_and(|p| p < LEVEL);
        match self.speedup {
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
        Self {
            solvers: [self.solvers[1], self.solvers[0]],
            solved: [self.solved[1], self.solved[0]],
            speedup: self.speedup.map(|speedup| speedup.map(f64::recip)),
            total_speedup: self.total_speedup.map(f64::recip),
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
    correct(pairs.iter_mut().filter_map(|pair| pair.speedup_p.as_mut()).collect());
}

/// The mean time of successes that lie in one chunk. `None` if a batch solver had a failure in it.
fn mean_ns<'a>(tally: &SolverTally, mut successes: impl ExactSizeIterator<Item = &'a Sample>) -> Option<f64> {
    let mean = if tally.batched {
        let chunk = tally.chunk_of(successes.next()?)?;
        chunk.time_ns? as f64 / f64::from(chunk.puzzles)
    } else {
        let count = successes.len() as f64;
        successes.map(|sample| sample.time_ns as f64).sum::<f64>() / count
    };
    // A self-timed solver with a coarse clock reports 0, which has no ratio.
    Some(mean).filter(|&mean| mean > 0.0)
}

/// How the times of two solvers of one run were taken.
pub(crate) fn timing(manifest: &Manifest, solvers: [usize; 2]) -> Timing {
    let [first, second] = solvers.map(|solver| manifest.solvers[solver].part);
    let in_one_process = solvers.iter().all(|&solver| manifest.solvers[solver].external.is_none());
    if manifest.has_turns() && first == second {
        Timing::InTurns { in_one_process }
    } else {
        Timing::Apart(0.0)
    }
}

/// The sums from which a [`Pair`] is judged.
#[derive(Default)]
pub(super) struct PairSums {
    success: PairedSuccess,
    time_ns: [f64; 2],
    log_ratios: RatioSums,
}

impl PairSums {
    /// Adds a group.
    pub(super) fn gather(&mut self, sides: [&SolverTally; 2], settings: &RunSettings) {
        // Numbering on from the groups before keeps apart the first puzzles of many small groups.
        let (mut shared, first_number) = (shared_attempts(sides), self.success.shared);
        for [first, second] in &shared {
            self.success.add((first_number << 32) + u64::from(first.place), [first.success, second.success]);
        }
        shared.retain(|[first, second]| first.success && second.success);
        // A batch solver has no time for one puzzle, so against it the unit is its chunk.
        let by_chunk = sides.iter().any(|side| side.batched);
        let together = |a: &[&Sample; 2], b: &[&Sample; 2]| {
            by_chunk && sides.iter().all(|side| side.chunk_of(a[0]) == side.chunk_of(b[0]))
        };
        for unit in shared.chunk_by(together) {
            let means = [0, 1].map(|side| mean_ns(sides[side], unit.iter().map(|both| both[side])));
            if let [Some(first), Some(second)] = means {
                let (weight, Sample { place, repeat, .. }) = (unit.len() as f64, *unit[0][0]);
                let (puzzle, start) =
                    (first_number as usize + place as usize, settings.start_of(repeat.into()));
                self.log_ratios.add(puzzle, start, (weight * (second / first).ln(), weight));
                self.time_ns = [self.time_ns[0] + weight * first, self.time_ns[1] + weight * second];
            }
        }
    }

    /// `None` if the two have no attempt in common.
    pub(super) fn judge(&self, solvers: [usize; 2], timing: Timing) -> Option<Pair> {
        let (PairedSuccess { shared, solved, .. }, timed) = (&self.success, self.log_ratios.weight() as u64);
        let speedup = self.log_ratios.typical(timing);
        (*shared > 0).then(|| Pair {
            solvers,
            shared: *shared,
            solved: *solved,
            censored: shared - timed,
            speedup: speedup.map(|speedup| speedup.estimate),
            total_speedup: (timed > 0).then(|| self.time_ns[1] / self.time_ns[0]),
            success_p: self.success.p_value(),
            speedup_p: speedup.and_then(|speedup| speedup.p),
        })
    }
}

fn shared_attempts([first, second]: [&SolverTally; 2]) -> Vec<[&Sample; 2]> {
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
