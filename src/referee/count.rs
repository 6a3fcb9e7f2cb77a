//! Asking a built-in solver whether puzzles have one solution.

use crate::algorithms::fastest_for;
use crate::base::error::{Result, ensure};
use crate::puzzle::{Batch, Puzzle, Shape, verify};
use crate::solver::{Claim, Goal, Limits, Meter, Outcome, Registry, Solver, Task};

/// How many solutions a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solutions {
    None,
    One,
    Several,
    /// A limit ended the search.
    Unknown,
}

/// A complete solver with its buffers, for puzzles of one kind.
pub(crate) struct Counter {
    solver: Box<dyn Solver>,
    shape: Shape,
    seeds: Vec<u64>,
    answers: Vec<u8>,
    outcomes: Vec<Outcome>,
}

impl Counter {
    /// A counter on the built-in solver `spec`, which must take grids of this shape.
    pub(crate) fn using(spec: &str, shape: Shape) -> Self {
        let built = Registry::builtin().select(spec).and_then(|contestant| contestant.build(shape));
        let solver = built.expect("the built-in solver exists and takes this shape");
        Self { solver, shape, seeds: Vec::new(), answers: Vec::new(), outcomes: Vec::new() }
    }

    /// The fastest counter for batches like this one.
    pub(crate) fn fastest(puzzles: Batch<'_>) -> Self {
        Self::using(fastest_for(puzzles), puzzles.shape())
    }

    /// For each puzzle, its solutions and, if it has any, one of them. Which one of several
    /// depends on the processor.
    pub(crate) fn count(
        &mut self,
        puzzles: Batch<'_>,
        limits: &Limits,
    ) -> impl Iterator<Item = (Solutions, &[u8])> + use<'_> {
        let Self { solver, shape, seeds, answers, outcomes } = self;
        seeds.resize(puzzles.len(), 0);
        answers.resize(puzzles.cells().len(), 0);
        outcomes.resize(puzzles.len(), Outcome::default());
        solver.solve_batch(puzzles, Goal::UNIQUE, seeds, limits, answers, outcomes);
        let solutions = outcomes.iter().map(|outcome| match outcome.claim {
            Claim::NoSolution => Solutions::None,
            Claim::Solved(1) => Solutions::One,
            Claim::Solved(_) => Solutions::Several,
            _ => Solutions::Unknown,
        });
        solutions.zip(answers.chunks_exact(shape.cells()))
    }

    /// The solutions of one puzzle up to the goal's limit, or `None` if a limit ended the search.
    /// The first is verified.
    pub(super) fn count_verified(
        &mut self,
        puzzle: Puzzle<'_>,
        goal: Goal,
        limits: &Limits,
    ) -> Result<Option<u64>> {
        self.answers.resize(self.shape.cells(), 0);
        match self.solver.solve(Task::new(puzzle, goal, 0), &mut Meter::new(limits), &mut self.answers).claim
        {
            Claim::Solved(count) => {
                ensure!(
                    verify(puzzle, &self.answers).is_ok(),
                    Internal,
                    "a built-in solver is wrong on {puzzle}"
                );
                Ok(Some(count))
            }
            Claim::NoSolution => Ok(Some(0)),
            _ => Ok(None),
        }
    }
}
