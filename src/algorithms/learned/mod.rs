//! Search with propagation, in which a small trained model chooses where to guess.
//!
//! It places naked and hidden singles and applies locked candidates, as `mrv:propagate=locked` does.
//! When they run out, [the model](branching) picks a placement. The search tries it, and then goes on
//! with that candidate removed. The model's [weights](model) come from [training].
//!
//! A node is one placement, whether forced or guessed. It never looks ahead, so it makes no trials.

mod branching;
mod model;
pub(crate) mod training;

use std::path::Path;

use self::branching::Grid;
use self::model::Weights;
use super::shared::candidates::{Contradiction, Single};
use super::shared::digits::Digits;
use super::shared::search::{Halt, Observer, Progress, TreeSearch};
use crate::puzzle::Puzzle;
use crate::solver::{Algorithm, Parameter, Settings};

const BUILTIN: &str = "builtin";

pub(super) fn algorithm() -> Algorithm {
    let build = |settings: &Settings, _| {
        let locked = settings.text("propagate") == "locked";
        Ok(Learned { weights: chosen_weights(settings)?, locked }.boxed())
    };
    Algorithm::new("learned", "Search with propagation whose guesses a trained model chooses", build)
        .node("one placement, forced or guessed")
        .pencil_marks()
        .parameter(Parameter::text("model", BUILTIN, "a file written by `dokubench train`"))
        .parameter(Parameter::choice(
            "rule",
            &["trained", "untrained", "first"],
            "where to guess: by the model, by the model with equal weights, or in the first cell with fewest candidates",
        ))
        .parameter(Parameter::choice(
            "propagate",
            &["locked", "singles"],
            "what to deduce before a guess: singles and locked candidates, or singles alone",
        ))
}

fn chosen_weights(settings: &Settings) -> Result<Option<Weights>, String> {
    match (settings.text("rule"), settings.text("model")) {
        ("trained", BUILTIN) => Weights::builtin().map(Some),
        ("trained", path) => Weights::load(Path::new(path)).map(Some),
        ("untrained", BUILTIN) => Ok(Some(Weights::UNTRAINED)),
        (_, BUILTIN) => Ok(None),
        (rule, _) => Err(format!("`rule={rule}` uses no model, so leave out `model` or `rule`")),
    }
}

enum Step {
    Forced(Single),
    Guess(Single),
    Solved,
}

struct Learned {
    /// Without any, it guesses in the first cell with fewest candidates.
    weights: Option<Weights>,
    locked: bool,
}

impl TreeSearch for Learned {
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        Grid::new(puzzle).map_or(Ok(()), |mut grid| self.descend(&mut grid, progress))
    }
}

impl Learned {
    /// Finds the completions of `grid`.
    fn descend(&self, grid: &mut Grid, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        while let Ok(step) = self.next_step(grid) {
            match step {
                Step::Solved => return progress.solution(|answer| answer.copy_from_slice(grid.cells())),
                Step::Forced((cell, digit)) => {
                    progress.place(cell, digit, false)?;
                    grid.place(cell, digit);
                }
                Step::Guess((cell, digit)) => {
                    let depth = progress.observer.depth();
                    progress.place(cell, digit, true)?;
                    let mut attempt = *grid;
                    attempt.place(cell, digit);
                    self.descend(&mut attempt, progress)?;
                    progress.observer.rewind(depth);
                    grid.eliminate(cell, digit);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn next_step(&self, grid: &mut Grid) -> Result<Step, Contradiction> {
        while let Some(cell) = grid.fewest() {
            let digits = grid.of(cell);
            if digits == Digits::NONE {
                return Err(Contradiction);
            }
            if !digits.has_several() {
                return Ok(Step::Forced((cell, digits.lowest())));
            }
            if let Some(single) = grid.hidden_single()? {
                return Ok(Step::Forced(single));
            }
            if !(self.locked && grid.eliminate_locked()) {
                let choice = self.weights.as_ref().and_then(|weights| branching::choose(grid, weights));
                return Ok(Step::Guess(choice.unwrap_or((cell, digits.lowest()))));
            }
        }
        Ok(Step::Solved)
    }
}
