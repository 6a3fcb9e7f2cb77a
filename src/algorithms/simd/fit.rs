//! Fitting the weights of the impact rule by an evolution strategy: try many near the present ones, and move to
//! the mean of the best. Changing one at a time would stall, since the weights only pay together.

use std::array::from_fn;

use rayon::prelude::*;

use super::backend;
use super::jobs::Work;
use super::slot::CELLS;
use super::weights::Weights;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::random::Rng;
use crate::solver::{Limits, Outcome};

const GENERATIONS: u32 = 64;
const TRIALS: usize = 32;
const SURVIVORS: usize = 8;
/// How far a trial may stray, as a share of the most that each weight may be.
const SPREAD: f64 = 0.05;
/// Choosing and making a split takes as long as this many rounds.
const ROUNDS_PER_SPLIT: f64 = 2.6;
/// A puzzle that takes more than this counts as if it took no more.
const MOST_NODES: u64 = 100_000;

/// The fitted weights, and the mean guesses on each set before and after. Each set counts alike, as the
/// logarithm of the work of proving uniqueness. It uses the current rayon pool.
pub(crate) fn fit(sets: &[Vec<[u8; CELLS]>], control: &Control) -> Result<(Weights, Vec<[f64; 2]>)> {
    let cost = |weights| sets.iter().map(|set| search(weights, set).work.ln()).sum::<f64>();
    let (mut centre, mut settled, mut rng) = (Weights::PLAIN.numbers(), Vec::new(), Rng::new(0));
    for generation in 0..GENERATIONS {
        control.progress("fitting", f64::from(generation) / f64::from(GENERATIONS));
        control.check_cancelled()?;
        let mut stray = |index: usize| (2.0 * rng.unit() - 1.0) * SPREAD * Weights::MOST.numbers()[index];
        let trials = [(); TRIALS].map(|()| Weights::near(from_fn(|index| centre[index] + stray(index))));
        let mut trials: Vec<_> = trials.into_par_iter().map(|trial| (cost(trial), trial)).collect();
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best = Vec::from_iter(trials[..SURVIVORS].iter().map(|&(_, trial)| trial));
        centre = mean(&best);
        // The cost is rough, so the centre never comes to rest. Its wanderings are averaged out.
        if generation >= GENERATIONS / 2 {
            settled.extend(best);
        }
    }
    let fitted = Weights::near(mean(&settled));
    let guesses = |set: &Vec<_>| [Weights::PLAIN, fitted].map(|weights| search(weights, set).guesses);
    Ok((fitted, sets.iter().map(guesses).collect()))
}

fn mean(all: &[Weights]) -> [f64; 8] {
    from_fn(|index| all.iter().map(|weights| weights.numbers()[index]).sum::<f64>() / all.len() as f64)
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
