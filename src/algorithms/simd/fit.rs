//! Fitting the weights of the impact rule, by changing one at a time for as long as that saves guesses.

use rayon::prelude::*;

use super::backend;
use super::jobs::Work;
use super::slot::CELLS;
use super::weights::Weights;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::solver::{Limits, Outcome};

/// A puzzle that takes more than this counts as if it took no more.
const MOST_NODES: u64 = 100_000;

/// The fitted weights, and the mean guesses on each set before and after. Each set counts alike, as the
/// logarithm of its nodes in proving uniqueness. It uses the current rayon pool.
pub(crate) fn fit(sets: &[Vec<[u8; CELLS]>], control: &Control) -> Result<(Weights, Vec<[f64; 2]>)> {
    let cost = |weights| sets.iter().map(|set| (mean_guesses(weights, set) + 1.0).ln()).sum::<f64>();
    let (mut best, mut lowest) = (Weights::PLAIN, cost(Weights::PLAIN));
    for (done, step) in [8, 4, 2, 1].into_iter().enumerate() {
        control.progress("fitting", done as f64 / 4.0);
        let mut before = None;
        while before.replace(best) != Some(best) {
            for (index, change) in
                (0..best.each_mut().count()).flat_map(|index| [(index, step), (index, -step)])
            {
                control.check_cancelled()?;
                let mut trial = best;
                if let Some((weight, most)) = trial.each_mut().nth(index) {
                    *weight = weight.saturating_add_signed(change).min(most);
                }
                let found = if trial == best { lowest } else { cost(trial) };
                if found < lowest {
                    (best, lowest) = (trial, found);
                }
            }
        }
    }
    Ok((
        best,
        sets.iter().map(|set| [Weights::PLAIN, best].map(|weights| mean_guesses(weights, set))).collect(),
    ))
}

fn mean_guesses(weights: Weights, puzzles: &[[u8; CELLS]]) -> f64 {
    let of_part = |puzzles: &[[u8; CELLS]]| {
        let (answers, outcomes) =
            (&mut vec![[0; CELLS]; puzzles.len()], &mut vec![Outcome::default(); puzzles.len()]);
        let limits = &Limits::new(None, Some(MOST_NODES));
        (backend::fastest().kernel)(weights).run(Work { puzzles, answers, outcomes, enough: 2, limits });
        outcomes.iter().filter_map(|outcome| outcome.guesses).sum::<u64>()
    };
    puzzles.par_chunks(2048).map(of_part).sum::<u64>() as f64 / puzzles.len().max(1) as f64
}
