//! Fitting the model's weights by the cross-entropy method.
//!
//! The cost of a set of weights is the guesses that it needs to prove some puzzles unique. That has
//! no gradient, so each *round* draws many sets at random, tries them all on the same puzzles, and
//! moves the distribution towards the best. Only the trying is parallel, and it adds whole numbers,
//! so the result depends on the seed and not on the threads.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use super::Learned;
use super::branching::CELLS;
use super::model::{FEATURES, HEAVIEST, Weights};
use crate::algorithms::shared::search::TreeSearch;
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
pub(crate) struct Pool {
    hardest: BTreeSet<(Reverse<u64>, [u8; CELLS])>,
    capacity: usize,
    improper: u64,
}

impl Pool {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { hardest: BTreeSet::new(), capacity, improper: 0 }
    }

    /// Considers more puzzles, on the current thread pool.
    pub(crate) fn offer(&mut self, puzzles: Batch<'_>) -> Result<()> {
        ensure!(puzzles.shape() == Shape::CLASSIC, "the model is for 9x9 puzzles, not {}", puzzles.shape());
        ensure!(!puzzles.has_marks(), "the model is trained on plain puzzles, not on pencil marks");
        let indices = (0..puzzles.len()).into_par_iter();
        let proofs: Vec<_> = indices
            .map_init(|| solver(None), |solver, index| prove(&mut **solver, puzzles.get(index)))
            .collect();
        for (puzzle, (guesses, unique)) in puzzles.iter().zip(proofs) {
            self.improper += u64::from(!unique);
            if unique && guesses > 0 {
                self.hardest.insert((Reverse(guesses), puzzle.cells().try_into()?));
            }
            if self.hardest.len() > self.capacity {
                self.hardest.pop_last();
            }
        }
        Ok(())
    }

    /// How many puzzles were left out because they were not shown to have exactly one solution.
    pub(crate) fn improper(&self) -> u64 {
        self.improper
    }

    /// How many puzzles it holds.
    pub(crate) fn len(&self) -> usize {
        self.hardest.len()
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

/// Training under way.
pub(crate) struct Trainer {
    puzzles: Vec<[u8; CELLS]>,
    distribution: Distribution,
    rng: Rng,
    provenance: Provenance,
}

impl Trainer {
    /// Starts from the untrained weights.
    pub(crate) fn new(pool: Pool, seed: u64) -> Result<Self> {
        let puzzles: Vec<_> = pool.hardest.into_iter().map(|(_, cells)| cells).collect();
        ensure!(
            !puzzles.is_empty(),
            "no puzzle has one solution and needs a guess, so there is nothing to learn from: \
             try harder puzzles, such as the built-in `diabolical`"
        );
        let checksum = format!("{:016x}", hash_bytes(puzzles.as_flattened()));
        Ok(Self {
            provenance: Provenance { puzzles: puzzles.len(), checksum, seed, rounds: 0 },
            puzzles,
            distribution: Distribution { means: [0.0; FEATURES], deviations: [1.0; FEATURES] },
            rng: Rng::new(seed),
        })
    }

    /// Runs one round, on the current thread pool.
    pub(crate) fn round(&mut self) {
        let puzzles = self.draw_puzzles();
        let samples: Vec<_> = (0..SAMPLES).map(|_| self.distribution.draw(&mut self.rng)).collect();
        let mut ranked: Vec<_> = samples
            .into_par_iter()
            .map(|sample| (total_guesses(weights_from(sample), &puzzles), sample))
            .collect();
        ranked.sort_by_key(|&(guesses, _)| guesses);
        let elite: Vec<_> = ranked[..ELITE].iter().map(|&(_, sample)| sample).collect();
        self.distribution.move_towards(&elite);
        self.provenance.rounds += 1;
    }

    /// A fresh sample of the puzzles, scrambled so that no weight is fitted to the order of ties.
    fn draw_puzzles(&mut self) -> Puzzles {
        self.rng.shuffle(&mut self.puzzles);
        let mut drawn = Puzzles::default();
        for cells in self.puzzles.iter().take(ROUND_PUZZLES) {
            Symmetry::random(Shape::CLASSIC, &mut self.rng)
                .apply(Puzzle::new(Shape::CLASSIC, cells), &mut drawn);
        }
        drawn
    }

    /// The mean guesses on the training puzzles with the untrained weights and with the present ones.
    pub(crate) fn guesses_before_and_after(&self) -> (f64, f64) {
        let puzzles: Puzzles = self.puzzles.iter().map(|cells| Puzzle::new(Shape::CLASSIC, cells)).collect();
        let mean = |weights| total_guesses(weights, &puzzles) as f64 / puzzles.len() as f64;
        rayon::join(|| mean(Weights::UNTRAINED), || mean(weights_from(self.distribution.means)))
    }

    /// The text of a model file with the present weights.
    pub(crate) fn model_file(&self) -> Result<String> {
        Ok(weights_from(self.distribution.means).to_json(&self.provenance)?)
    }
}
