//! Constraint propagation and search on many 9x9 grids at once, one in each lane of a vector.
//!
//! A grid is kept as the candidates of its triads ([`slot`]). A *round* loads one into every lane of a [`board`],
//! applies singles, locked candidates and hidden triples to all of them without a branch ([`rules`], [`sweep`]),
//! and stores them again. Grids that are stuck wait until they too fill a vector, and are then [`split`]: on a
//! good pair ([`pairs`]) or, in hard puzzles, where that does most ([`impact`]). [`search`] keeps the queues.
//!
//! When the puzzles run out, idle lanes take over branches from busy ones, which is also how a single
//! puzzle fills the vector. Until it does, its grids spread over three lanes each. The kernel is written once,
//! over the few operations of a [`word`], which each [`backend`] provides.
//!
//! A node is the puzzle itself or one guess. A split three ways is two guesses, and so on.

mod answer;
mod backend;
mod board;
mod fit;
mod givens;
mod impact;
mod jobs;
mod lanes;
mod pairs;
mod queue;
mod rules;
mod search;
mod slot;
mod split;
mod stacks;
mod sweep;
#[cfg(test)]
mod tests;
mod weights;
mod word;

use backend::Kernel;
pub(crate) use fit::fit;
use jobs::Work;
use slot::CELLS;
use weights::Weights;

use crate::puzzle::{Batch, Shape};
use crate::solver::{Algorithm, Claim, Goal, Limits, Meter, Outcome, Parameter, Solver, Task};

pub(super) fn single() -> Algorithm {
    let summary = "The vector kernel on one puzzle a call, its branches spread over the lanes";
    described("simd", summary, |solver| Box::new(OneAtATime(solver)))
}

pub(super) fn batch() -> Algorithm {
    let summary = "The vector kernel on many puzzles at once, one in each lane";
    described("simd-batch", summary, |solver| Box::new(solver)).batched()
}

fn described(name: &str, summary: &str, wrap: fn(LaneSolver) -> Box<dyn Solver>) -> Algorithm {
    let backends = &["auto", "avx512", "avx2", "neon", "portable"];
    Algorithm::new(name, summary, move |settings, _| Ok(wrap(LaneSolver::on(settings.text("backend"))?)))
        .node("the puzzle, or one guess")
        .parameter(Parameter::choice(
            "backend",
            backends,
            "the instruction set; auto is the fastest available",
        ))
}

/// Solves 9x9 puzzles with the fastest solver, `simd-batch`, on the calling thread.
///
/// A grid is 81 cells in reading order, each a digit from 1 to 9 or 0 for a blank. The answer is one
/// of the puzzle's solutions, or `None` if it has none or a cell is out of range. Pass a thousand
/// puzzles or more to a call for full speed.
///
/// ```
/// let text = b"530070000600195000098000060800060003400803001700020006060000280000419005000080079";
/// let puzzle = text.map(|symbol| symbol - b'0');
/// let solutions = dokubench::solve_many(&[puzzle, [1; 81]]);
/// assert!(solutions[0].is_some_and(|cells| cells.starts_with(&[5, 3, 4, 6, 7, 8, 9, 1, 2])));
/// assert_eq!(solutions[1], None);
/// ```
pub fn solve_many(puzzles: &[[u8; 81]]) -> Vec<Option<[u8; 81]>> {
    // In parts, so that the buffers stay in the cache.
    let part_size = puzzles.len().clamp(1, 2048);
    let (mut answers, mut outcomes) = (vec![[0; CELLS]; part_size], vec![Outcome::default(); part_size]);
    let (mut kernel, limits) = ((backend::fastest().kernel)(Weights::FITTED), &Limits::default());
    let mut solutions = Vec::with_capacity(puzzles.len());
    for puzzles in puzzles.chunks(part_size) {
        let (answers, outcomes) = (&mut answers[..puzzles.len()], &mut outcomes[..puzzles.len()]);
        kernel.run(Work { puzzles, answers, outcomes, enough: 1, limits });
        solutions.extend(puzzles.iter().zip(answers).zip(outcomes).map(|((puzzle, answer), outcome)| {
            let in_range = puzzle.iter().fold(0, |highest, &cell| cell.max(highest)) <= 9;
            (in_range && matches!(outcome.claim, Claim::Solved(_))).then_some(*answer)
        }));
    }
    solutions
}

/// The name of the back end that `backend=auto` picks on this processor.
pub(crate) fn fastest_backend() -> &'static str {
    backend::fastest().name
}

struct LaneSolver {
    kernel: Box<dyn Kernel>,
}

impl LaneSolver {
    fn with(backend: &backend::Backend) -> Self {
        Self { kernel: (backend.kernel)(Weights::FITTED) }
    }

    fn on(name: &str) -> Result<Self, String> {
        let chosen = backend::available().find(|backend| name == "auto" || name == backend.name);
        chosen.map(Self::with).ok_or_else(|| {
            let names: Vec<_> = backend::available().map(|backend| backend.name).collect();
            format!("this processor cannot run the `{name}` back end (it has {})", names.join(", "))
        })
    }
}

/// Keeps the default `solve_batch`, so that a puzzle never shares the lanes with another.
struct OneAtATime(LaneSolver);

impl Solver for OneAtATime {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        self.0.solve(task, meter, answer)
    }
}

impl Solver for LaneSolver {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        let mut outcome = [Outcome::default()];
        self.solve_batch(task.puzzle.into(), task.goal, &[], meter.limits(), answer, &mut outcome);
        outcome[0]
    }

    fn solve_batch(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        _seeds: &[u64],
        limits: &Limits,
        answers: &mut [u8],
        outcomes: &mut [Outcome],
    ) {
        if puzzles.shape() != Shape::CLASSIC || puzzles.has_marks() {
            return outcomes.fill(Outcome::new(Claim::Unsupported));
        }
        let puzzles = puzzles.cells().as_chunks().0;
        let (answers, outcomes) = (answers.as_chunks_mut().0, &mut outcomes[..puzzles.len()]);
        self.kernel.run(Work { puzzles, answers, outcomes, enough: goal.limit(), limits });
    }
}
