//! Fitting the weights of the impact rule by an evolution strategy: try many near the present ones, and move to
//! the mean of the best. Changing one at a time would stall, since the weights only pay together.

use rayon::prelude::*;

use super::backend;
use super::jobs::Work;
use super::slot::CELLS;
use super::weights::Weights;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::random::Rng;
use crate::solver::{Limits, Outcome};

const GENERATIONS: u32 = 60;
const TRIALS: usize = 32;
const SURVIVORS: usize = 6;
/// How far a trial may stray, as a share of each weight's range: at first, and in the end.
const SPREAD: [f64; 2] = [0.12, 0.03];
/// Choosing and making a split takes as long as this many rounds.
const ROUNDS_PER_SPLIT: f64 = 2.6;
/// A puzzle that takes more than this counts as if it took no more.
const MOST_NODES: u64 = 100_000;

/// The fitted weights, and the mean guesses on each set before and after. Each set counts alike, as the
/// logarithm of the work of proving uniqueness. It uses the current rayon pool.
pub(crate) fn fit(sets: &[Vec<[u8; CELLS]>], control: &Control) -> Result<(Weights, Vec<[f64; 2]>)> {
    let cost = |weights| sets.iter().map(|set| search(weights, set).work.ln()).sum::<f64>();
    let (mut mean, mut rng) = (Weights::PLAIN, Rng::new(0));
    for generation in 0..GENERATIONS {
        let done = f64::from(generation) / f64::from(GENERATIONS);
        control.progress("fitting", done);
        control.check_cancelled()?;
        let spread = SPREAD[0] + done * (SPREAD[1] - SPREAD[0]);
        let trials = Vec::from_iter((0..TRIALS).map(|_| near(mean, spread, &mut rng)));
        let mut trials: Vec<_> = trials.into_par_iter().map(|trial| (cost(trial), trial)).collect();
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = Vec::from_iter(trials[..SURVIVORS].iter_mut().map(|(_, trial)| trial.each_mut()));
        for (weight, _) in mean.each_mut() {
            let sum: usize =
                best.iter_mut().filter_map(Iterator::next).map(|(weight, _)| usize::from(*weight)).sum();
            *weight = ((sum + SURVIVORS / 2) / SURVIVORS) as u8;
        }
    }
    let guesses = |set: &Vec<_>| [Weights::PLAIN, mean].map(|weights| search(weights, set).guesses);
    Ok((mean, sets.iter().map(guesses).collect()))
}

fn near(mut weights: Weights, spread: f64, rng: &mut Rng) -> Weights {
    for (weight, range) in weights.each_mut() {
        let reach = (spread * range.len() as f64).round() as usize;
        let moved = (usize::from(*weight) + rng.below(2 * reach + 1)).saturating_sub(reach);
        *weight = moved.clamp((*range.start()).into(), (*range.end()).into()) as u8;
    }
    weights
}

/// Means over the puzzles.
struct Cost {
    /// In rounds.
    work: f64,
    guesses: f64,
}

fn search(weights: Weights, puzzles: &[[u8; CELLS]]) -> Cost {
    let (answers, outcomes) =
        (&mut vec![[0; CELLS]; puzzles.len()], &mut vec![Outcome::default(); puzzles.len()]);
    let limits = &Limits::new(None, Some(MOST_NODES));
    let effort =
        (backend::fastest().kernel)(weights).run(Work { puzzles, answers, outcomes, enough: 2, limits });
    let (guesses, count) =
        (outcomes.iter().filter_map(|outcome| outcome.guesses).sum::<u64>(), puzzles.len().max(1) as f64);
    // Starting a puzzle counts as a round.
    Cost {
        work: 1.0 + (effort.rounds as f64 + ROUNDS_PER_SPLIT * effort.splits as f64) / count,
        guesses: guesses as f64 / count,
    }
}
