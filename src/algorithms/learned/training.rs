//! Fitting the model's weights by the cross-entropy method.
//!
//! The cost of a set of weights is the guesses that it needs to prove some puzzles unique. That has
//! no gradient, so each *round* draws many sets at random, tries them all on the same puzzles, and
//! moves the distribution towards the best. Only the trying is parallel, and it adds whole numbers,
//! so the result depends on the seed and not on the threads.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::Learned;
use super::branching::CELLS;
use super::model::{FEATURES, HEAVIEST, Weights};
use crate::algorithms::shared::search::TreeSearch;
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::random::{Rng, hash_bytes};
use crate::puzzle::{Batch, Puzzle, Puzzles, Shape, Symmetry};
use crate::solver::{Claim, Goal, Limits, Meter, Solver, Task};

/// The sets of weights tried in a round, and how many of them steer the next.
const SAMPLES: usize = 32;
const ELITE: usize = 8;
/// The most puzzles in a round.
const ROUND_PUZZLES: usize = 400;
/// How far the distribution moves towards that of the elite in one round.
const STEP: f64 = 0.6;
/// Far above the hardest proper puzzle. It stops a sparse grid with no solution from taking minutes.
const NODE_LIMIT: u64 = 200_000;

fn solver(weights: Option<Weights>) -> Box<dyn Solver> {
    Learned { weights, locked: true }.boxed()
}

/// The guesses made in an attempt to prove `puzzle` unique, and whether it did.
fn prove(solver: &mut dyn Solver, puzzle: Puzzle<'_>) -> (u64, bool) {
    let limits = Limits::new(None, Some(NODE_LIMIT));
    let outcome = solver.solve(Task::new(puzzle, Goal::UNIQUE, 0), &mut Meter::new(&limits), &mut [0; CELLS]);
    (outcome.guesses.unwrap_or(0), outcome.claim == Claim::Solved(1))
}

fn total_guesses(weights: Weights, puzzles: &Puzzles) -> u64 {
    let mut solver = solver(Some(weights));
    puzzles.batch().iter().map(|puzzle| prove(&mut *solver, puzzle).0).sum()
}

/// The hardest of the puzzles offered so far. An easy puzzle has too few guesses to learn from.
///
/// Hardness is the guesses of `rule=first`, which favours no set of weights.
pub(crate) struct TrainingSet {
    hardest: BTreeSet<(Reverse<u64>, Vec<u8>)>,
    capacity: usize,
    /// The puzzles left out because they were not shown to have exactly one solution.
    pub(crate) improper: u64,
}

impl TrainingSet {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { hardest: BTreeSet::new(), capacity, improper: 0 }
    }

    /// Considers more plain 9x9 puzzles, on the current thread pool.
    pub(crate) fn offer(&mut self, puzzles: Batch<'_>) {
        let indices = (0..puzzles.len()).into_par_iter();
        let proofs: Vec<_> = indices
            .map_init(|| solver(None), |solver, index| prove(&mut **solver, puzzles.get(index)))
            .collect();
        for (puzzle, (guesses, unique)) in puzzles.iter().zip(proofs) {
            self.improper += u64::from(!unique);
            if unique && guesses > 0 {
                self.hardest.insert((Reverse(guesses), puzzle.cells().to_vec()));
            }
            if self.hardest.len() > self.capacity {
                self.hardest.pop_last();
            }
        }
    }
}

/// A normal distribution for the logarithm of each weight.
struct Distribution {
    means: [f64; FEATURES],
    deviations: [f64; FEATURES],
}

impl Distribution {
    fn draw(&self, rng: &mut Rng) -> [f64; FEATURES] {
        // Twelve uniform numbers add up to a nearly normal one, by arithmetic that rounds alike everywhere.
        let mut normal = || (0..12).map(|_| rng.unit()).sum::<f64>() - 6.0;
        std::array::from_fn(|feature| self.means[feature] + self.deviations[feature] * normal())
    }

    fn move_towards(&mut self, elite: &[[f64; FEATURES]]) {
        for (feature, (mean, deviation)) in self.means.iter_mut().zip(&mut self.deviations).enumerate() {
            let offsets = || elite.iter().map(|sample| sample[feature] - *mean);
            let shift = offsets().sum::<f64>() / elite.len() as f64;
            // Measured from the old mean, the spread stays wide for as long as the mean is travelling.
            let spread = (offsets().map(|offset| offset * offset).sum::<f64>() / elite.len() as f64).sqrt();
            *mean += STEP * shift;
            *deviation += STEP * (spread - *deviation);
        }
    }
}

/// The weights with these logarithms, scaled so that the largest is `HEAVIEST`.
fn weights_from(logarithms: [f64; FEATURES]) -> Weights {
    let largest = logarithms.into_iter().fold(f64::MIN, f64::max);
    Weights(logarithms.map(|logarithm| (f64::from(HEAVIEST) * libm::exp(logarithm - largest)).round() as u32))
}

/// How a model was made. It is kept in the model file.
#[derive(Serialize)]
struct Provenance {
    puzzles: usize,
    checksum: String,
    seed: u64,
    rounds: u32,
}

/// A model for the `learned` solver, and how it does on the puzzles that it learnt from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainedModel {
    /// The text of its file, for `learned:model=FILE`.
    pub json: String,
    /// The number of puzzles that it learnt from.
    pub puzzles: usize,
    /// The puzzles left out because they were not shown to have exactly one solution.
    pub improper: u64,
    /// The mean guesses to prove a puzzle unique with equal weights.
    pub untrained_guesses: f64,
    /// The same with this model.
    pub trained_guesses: f64,
}

/// Trains on the current thread pool, starting from the untrained weights.
pub(crate) fn fit(set: TrainingSet, seed: u64, rounds: u32, control: &Control) -> Result<TrainedModel> {
    let mut puzzles: Vec<_> =
        set.hardest.iter().map(|(_, cells)| Puzzle::new(Shape::CLASSIC, cells)).collect();
    ensure!(
        !puzzles.is_empty(),
        Invalid,
        "no puzzle has one solution and needs a guess, so there is nothing to learn from: \
         try harder puzzles, such as the built-in `diabolical`"
    );
    let all: Puzzles = puzzles.iter().copied().collect();
    let mut distribution = Distribution { means: [0.0; FEATURES], deviations: [1.0; FEATURES] };
    let mut rng = Rng::new(seed);
    for round in 1..=rounds {
        control.check_cancelled()?;
        // A fresh sample, scrambled so that no weight is fitted to the order of ties.
        rng.shuffle(&mut puzzles);
        let mut drawn = Puzzles::default();
        for &puzzle in puzzles.iter().take(ROUND_PUZZLES) {
            Symmetry::random(Shape::CLASSIC, &mut rng).apply(puzzle, &mut drawn);
        }
        let samples: Vec<_> = (0..SAMPLES).map(|_| distribution.draw(&mut rng)).collect();
        let mut ranked: Vec<_> = samples
            .into_par_iter()
            .map(|sample| (total_guesses(weights_from(sample), &drawn), sample))
            .collect();
        ranked.sort_by_key(|&(guesses, _)| guesses);
        let elite: Vec<_> = ranked[..ELITE].iter().map(|&(_, sample)| sample).collect();
        distribution.move_towards(&elite);
        control.progress("training", f64::from(round) / f64::from(rounds));
    }
    let (weights, puzzles) = (weights_from(distribution.means), all.len());
    let mean = |weights| total_guesses(weights, &all) as f64 / puzzles as f64;
    let (untrained_guesses, trained_guesses) = rayon::join(|| mean(Weights::UNTRAINED), || mean(weights));
    let checksum = format!("{:016x}", hash_bytes(all.batch().cells()));
    let json = weights.to_json(Provenance { puzzles, checksum, seed, rounds });
    let json = json.map_err(|cause| Error::Internal(cause.to_string()))?;
    Ok(TrainedModel { json, puzzles, improper: set.improper, untrained_guesses, trained_guesses })
}
