//! The timed part of a run: calling a solver on a chunk of puzzles.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::base::limit::nanoseconds;
use crate::base::random::Rng;
use crate::puzzle::{Batch, Puzzles, Symmetry};
use crate::solver::{Claim, Contestant, Goal, Limits, Meter, Outcome, Solver, Task, contain};

const WARM_UP: Duration = Duration::from_millis(3);

/// What a solver is given for a chunk besides the puzzles, and what it gives back.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) seeds: Vec<u64>,
    pub(super) answers: Vec<u8>,
    pub(super) outcomes: Vec<Outcome>,
    /// The message of the first panic.
    pub(super) panic: Option<String>,
}

impl Sheet {
    /// Wipes everything, lest one solver be credited with the answers of the one before.
    pub(super) fn reset(&mut self, puzzles: Batch<'_>) {
        fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
            list.clear();
            list.resize(length, value);
        }
        refill(&mut self.seeds, puzzles.len(), 0);
        refill(&mut self.answers, puzzles.cells().len(), 0);
        refill(&mut self.outcomes, puzzles.len(), Outcome::new(Claim::Unsupported));
        self.panic = None;
    }

    fn total_time(&self) -> Option<u64> {
        self.outcomes.iter().filter_map(|outcome| outcome.time_ns).reduce(u64::saturating_add)
    }
}

/// A solver and the terms on which it is timed.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub(super) contestant: &'a Contestant,
    pub(super) goal: Goal,
    pub(super) limits: &'a Limits,
}

impl Trial<'_> {
    /// A new instance that has spent a moment on other scrambles of these puzzles.
    pub(super) fn warmed_instance(self, puzzles: Batch<'_>) -> Result<Box<dyn Solver>> {
        let mut solver = self.contestant.build(puzzles.shape())?;
        if self.contestant.algorithm.external.is_some() {
            return Ok(solver);
        }
        let limits = Limits { timeout: Some(WARM_UP), ..self.limits.clone() };
        let (mut rng, mut scrambled, mut sheet) = (Rng::new(0), Puzzles::default(), Sheet::default());
        let start = Instant::now();
        for index in (0..puzzles.len()).cycle().take(256).take_while(|_| start.elapsed() < WARM_UP) {
            scrambled.clear();
            Symmetry::random(puzzles.shape(), &mut rng).apply(puzzles.get(index), &mut scrambled);
            sheet.reset(scrambled.batch());
            Trial { limits: &limits, ..self }.run(&mut solver, scrambled.batch(), &mut sheet)?;
        }
        Ok(solver)
    }

    /// Fills in the sheet, and returns the solver's time for all of it.
    pub(super) fn run(
        self,
        solver: &mut Box<dyn Solver>,
        puzzles: Batch<'_>,
        sheet: &mut Sheet,
    ) -> Result<u64> {
        let algorithm = &self.contestant.algorithm;
        let mut batch_panic = None;
        if algorithm.batched || algorithm.external.is_some() {
            let Sheet { seeds, answers, outcomes, .. } = sheet;
            let start = Instant::now();
            match contain(|| solver.solve_batch(puzzles, self.goal, seeds, self.limits, answers, outcomes)) {
                Ok(()) => {
                    let observed = nanoseconds(start.elapsed());
                    return Ok(sheet.total_time().unwrap_or(observed));
                }
                // Going through the puzzles again one at a time finds the one at fault.
                Err(message) => batch_panic = Some(message),
            }
            *solver = self.contestant.build(puzzles.shape())?;
            answers.fill(0);
        }
        self.run_singly(solver, puzzles, sheet)?;
        if let (Some(message), None, Some(first)) = (batch_panic, &sheet.panic, sheet.outcomes.first_mut()) {
            *first = Outcome::new(Claim::Crashed);
            sheet.panic = Some(format!("in a batch, and on no puzzle alone: {message}"));
        }
        Ok(sheet.total_time().unwrap_or(0))
    }

    /// Each attempt's time ends where the next begins, so it costs one reading of the clock.
    fn run_singly(self, solver: &mut Box<dyn Solver>, puzzles: Batch<'_>, sheet: &mut Sheet) -> Result<()> {
        let answers = sheet.answers.chunks_exact_mut(puzzles.shape().cells());
        let mut start = Instant::now();
        for (((puzzle, &seed), answer), slot) in
            puzzles.iter().zip(&sheet.seeds).zip(answers).zip(&mut sheet.outcomes)
        {
            let task = Task::new(puzzle, self.goal, seed);
            let result = contain(|| solver.solve(task, &mut Meter::new(self.limits), answer));
            let end = Instant::now();
            match result {
                Ok(outcome) => {
                    *slot = Outcome { time_ns: Some(nanoseconds(end - start)), ..outcome };
                    start = end;
                }
                Err(message) => {
                    *slot = Outcome::new(Claim::Crashed);
                    sheet.panic.get_or_insert(message);
                    *solver = self.contestant.build(puzzles.shape())?;
                    start = Instant::now();
                }
            }
            if self.limits.is_cancelled() {
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Shape;
    use crate::solver::{Algorithm, Registry};

    /// Panics on any batch, and alone on a puzzle that begins with a 9.
    struct Brittle;

    impl Solver for Brittle {
        fn solve(&mut self, task: Task<'_>, _: &mut Meter<'_>, _: &mut [u8]) -> Outcome {
            assert!(task.puzzle.cells()[0] != 9, "a nine");
            Outcome::new(Claim::Stuck)
        }

        fn solve_batch(
            &mut self,
            _: Batch<'_>,
            _: Goal,
            _: &[u64],
            _: &Limits,
            _: &mut [u8],
            _: &mut [Outcome],
        ) {
            panic!("a batch");
        }
    }

    fn claims_and_panic(first_cells: [u8; 3]) -> (Vec<Claim>, String) {
        let brittle = Algorithm::new("brittle", "", |_, _| Ok(Box::new(Brittle))).batched();
        let contestant = &Registry::builtin().with(brittle).select("brittle").unwrap();
        let cells = first_cells.map(|digit| [digit; 81]);
        let (puzzles, mut sheet) = (Batch::new(Shape::CLASSIC, cells.as_flattened()), Sheet::default());
        sheet.reset(puzzles);
        let trial = Trial { contestant, goal: Goal::FIRST, limits: &Limits::default() };
        trial.run(&mut contestant.build(Shape::CLASSIC).unwrap(), puzzles, &mut sheet).unwrap();
        (sheet.outcomes.iter().map(|outcome| outcome.claim).collect(), sheet.panic.unwrap())
    }

    #[test]
    fn a_panic_is_charged_to_its_puzzle_or_else_to_the_first_of_its_batch() {
        let (claims, panic) = claims_and_panic([1, 9, 1]);
        assert!(claims == [Claim::Stuck, Claim::Crashed, Claim::Stuck] && panic.contains("a nine"));
        let (claims, panic) = claims_and_panic([1, 1, 1]);
        assert!(claims == [Claim::Crashed, Claim::Stuck, Claim::Stuck] && panic.contains("a batch"));
    }
}
