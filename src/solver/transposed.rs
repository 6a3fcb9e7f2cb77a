//! Puzzles with tall boxes, for solvers and programs that know only wide ones.

use super::{Goal, Limits, Meter, Outcome, Solver, Task};
use crate::puzzle::{Batch, Puzzle};

/// Gives a solver each puzzle transposed, and turns its answer back.
pub(super) struct Transposed(pub(super) Box<dyn Solver>);

impl Solver for Transposed {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        let shape = task.puzzle.shape().transposed();
        let cells = shape.transpose(task.puzzle.cells());
        let outcome = self.0.solve(Task { puzzle: Puzzle::new(shape, &cells), ..task }, meter, answer);
        answer.copy_from_slice(&shape.transpose(answer));
        outcome
    }

    fn solve_batch(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        seeds: &[u64],
        limits: &Limits,
        answers: &mut [u8],
        outcomes: &mut [Outcome],
    ) {
        let shape = puzzles.shape().transposed();
        let cells = shape.transpose(puzzles.cells());
        self.0.solve_batch(Batch::new(shape, &cells), goal, seeds, limits, answers, outcomes);
        answers.copy_from_slice(&shape.transpose(answers));
    }
}
