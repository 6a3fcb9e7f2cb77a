//! Calling a solver: timing it, counting its memory, and containing its panics.

use std::time::Instant;

use crate::base::error::Result;
use crate::base::heap::Usage;
use crate::base::limit::nanoseconds;
use crate::base::panics::contain;
use crate::puzzle::{Batch, Puzzle, Shape};
use crate::solver::{
    Claim, Contestant, Counter, Event, Goal, Limits, Meter, Outcome, Readings, Solver, Task,
};

/// The seeds, answers and outcomes of a batch of attempts. One is reused for batch after batch.
#[derive(Default)]
pub(crate) struct Attempts {
    seeds: Vec<u64>,
    pub(crate) answers: Vec<u8>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) counters: Vec<Counter>,
    /// The first panic: the index of its puzzle, and its message.
    pub(crate) panic: Option<(usize, String)>,
}

/// What a solver gave back for one puzzle, unchecked.
#[derive(Clone, Copy)]
pub(crate) struct Reply<'a> {
    pub(crate) puzzle: Puzzle<'a>,
    pub(crate) outcome: &'a Outcome,
    pub(crate) answer: &'a [u8],
    pub(crate) panic: Option<&'a str>,
}

impl Attempts {
    /// Makes room for these puzzles, with a seed for each. It wipes the last batch, lest one solver
    /// be credited with the answers of the one before.
    pub(crate) fn prepare(&mut self, puzzles: Batch<'_>, seeds: impl IntoIterator<Item = u64>) {
        self.seeds.clear();
        self.seeds.extend(seeds.into_iter().take(puzzles.len()));
        self.answers.clear();
        self.answers.resize(puzzles.cells().len(), 0);
        self.outcomes.clear();
        self.outcomes.resize(puzzles.len(), Outcome::new(Claim::Crashed));
        self.counters.clear();
        self.panic = None;
    }

    /// Records that the solver was not asked, since it does not handle such puzzles.
    pub(crate) fn mark_unsupported(&mut self) {
        self.outcomes.fill(Outcome::new(Claim::Unsupported));
    }

    /// The reply to the puzzle at `index` of the batch that was attempted.
    #[inline]
    pub(crate) fn reply<'a>(&'a self, puzzles: Batch<'a>, index: usize) -> Reply<'a> {
        let cells = puzzles.shape().cells();
        Reply {
            puzzle: puzzles.get(index),
            outcome: &self.outcomes[index],
            answer: &self.answers[index * cells..][..cells],
            panic: self.panic.as_ref().filter(|panic| panic.0 == index).map(|panic| &*panic.1),
        }
    }

    fn total_time(&self) -> Option<u64> {
        self.outcomes.iter().filter_map(|outcome| outcome.time_ns).reduce(u64::saturating_add)
    }
}

/// A solver built for one shape. After a panic it is built again, since its state may be broken.
pub(crate) struct Instance {
    contestant: Contestant,
    shape: Shape,
    solver: Box<dyn Solver>,
    heap: Usage,
}

impl Instance {
    pub(crate) fn new(contestant: &Contestant, shape: Shape) -> Result<Self> {
        let mut heap = Usage::default();
        let solver = heap.track(|| contestant.build(shape))?;
        Ok(Self { contestant: contestant.clone(), shape, solver, heap })
    }

    /// What is known of the latest batch beyond its outcomes.
    pub(crate) fn readings(&mut self) -> Readings {
        let mut readings = self.solver.readings();
        if self.contestant.algorithm.in_process {
            readings.peak_bytes = self.heap.peak_bytes();
        }
        readings
    }

    /// Attempts the puzzles so that each gets a time, unless the solver works on several at once.
    pub(crate) fn attempt_timed(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        limits: &Limits,
        attempts: &mut Attempts,
    ) -> Result<u64> {
        let mut heap = self.heap;
        let time = heap.track(|| {
            if self.contestant.algorithm.batched || self.contestant.algorithm.times_itself {
                self.attempt_together(puzzles, goal, limits, attempts)
            } else {
                self.attempt_singly(puzzles, goal, limits, attempts)
            }
        });
        self.heap = heap;
        time
    }

    /// Attempts the puzzles in one call, and returns the solver's time for all of them.
    ///
    /// If that panics, they are attempted one at a time to find the one at fault. If none is, the
    /// first takes the blame, so that the crash is on record.
    pub(crate) fn attempt_together(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        limits: &Limits,
        attempts: &mut Attempts,
    ) -> Result<u64> {
        let Attempts { seeds, answers, outcomes, .. } = attempts;
        let start = Instant::now();
        let result = contain(|| self.solver.solve_batch(puzzles, goal, seeds, limits, answers, outcomes));
        let observed = nanoseconds(start.elapsed());
        let Err(message) = result else {
            let own_time = self.contestant.algorithm.times_itself.then(|| attempts.total_time());
            return Ok(own_time.flatten().unwrap_or(observed));
        };
        self.rebuild()?;
        answers.fill(0);
        self.attempt_singly(puzzles, goal, limits, attempts)?;
        if attempts.panic.is_none() {
            attempts.outcomes.iter_mut().take(1).for_each(|first| *first = Outcome::new(Claim::Crashed));
            attempts.panic = Some((0, format!("in a batch, and on no puzzle alone: {message}")));
        }
        Ok(attempts.total_time().unwrap_or(0))
    }

    /// Attempts and times the puzzles one at a time, and returns the sum of the times.
    ///
    /// Each attempt's time ends where the next begins, so it costs one reading of the clock.
    fn attempt_singly(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        limits: &Limits,
        attempts: &mut Attempts,
    ) -> Result<u64> {
        let answers = attempts.answers.chunks_exact_mut(self.shape.cells());
        let tasks = puzzles.iter().zip(&attempts.seeds).map(|(puzzle, &seed)| Task::new(puzzle, goal, seed));
        let mut start = Instant::now();
        for (index, ((task, answer), slot)) in tasks.zip(answers).zip(&mut attempts.outcomes).enumerate() {
            let result = contain(|| self.solver.solve(task, &mut Meter::new(limits), answer));
            let end = Instant::now();
            match result {
                Ok(outcome) => {
                    *slot = Outcome { time_ns: Some(nanoseconds(end - start)), ..outcome };
                    start = end;
                }
                Err(message) => {
                    *slot = Outcome::new(Claim::Crashed);
                    attempts.panic.get_or_insert((index, message));
                    self.rebuild()?;
                    start = Instant::now();
                }
            }
            if limits.is_cancelled() {
                break;
            }
        }
        Ok(attempts.total_time().unwrap_or(0))
    }

    /// A batch of one attempt.
    pub(crate) fn attempt(&mut self, task: Task<'_>, limits: &Limits) -> Result<Attempts> {
        let mut attempts = Attempts::default();
        attempts.prepare(task.puzzle.into(), [task.seed]);
        self.attempt_singly(task.puzzle.into(), task.goal, limits, &mut attempts)?;
        Ok(attempts)
    }

    pub(crate) fn showing_best_grids(mut self) -> Self {
        self.solver.show_best_grids();
        self
    }

    /// A batch of one attempt whose steps are observed. `None` if the solver cannot show them.
    pub(crate) fn trace(
        mut self,
        task: Task<'_>,
        limits: &Limits,
        observe: &mut dyn FnMut(Event),
    ) -> Option<Attempts> {
        let mut attempts = Attempts::default();
        attempts.prepare(task.puzzle.into(), [task.seed]);
        match contain(|| self.solver.trace(task, &mut Meter::new(limits), &mut attempts.answers, observe)) {
            Ok(outcome) => attempts.outcomes[0] = outcome?,
            Err(message) => attempts.panic = Some((0, message)),
        }
        Some(attempts)
    }

    fn rebuild(&mut self) -> Result<()> {
        self.solver = self.contestant.build(self.shape)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
        let (puzzles, mut attempts) = (Batch::new(Shape::CLASSIC, cells.as_flattened()), Attempts::default());
        attempts.prepare(puzzles, 0..);
        let mut instance = Instance::new(contestant, Shape::CLASSIC).unwrap();
        instance.attempt_together(puzzles, Goal::FIRST, &Limits::default(), &mut attempts).unwrap();
        (attempts.outcomes.iter().map(|outcome| outcome.claim).collect(), attempts.panic.unwrap().1)
    }

    #[test]
    fn a_panic_is_charged_to_its_puzzle_or_else_to_the_first_of_its_batch() {
        let (claims, panic) = claims_and_panic([1, 9, 1]);
        assert!(claims == [Claim::Stuck, Claim::Crashed, Claim::Stuck] && panic.contains("a nine"));
        let (claims, panic) = claims_and_panic([1, 1, 1]);
        assert!(claims == [Claim::Crashed, Claim::Stuck, Claim::Stuck] && panic.contains("a batch"));
    }
}
