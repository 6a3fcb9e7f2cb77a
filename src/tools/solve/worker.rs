//! One thread's part: solving a piece of the input, and having the answers judged.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::answers::Answers;
use super::options::SolveOptions;
use crate::algorithms::fastest_for;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::random::derive_seed;
use crate::puzzle::{Batch, Shape};
use crate::referee::{Attempts, Instance, Panel, judge};
use crate::solver::{Claim, Contestant, Goal, Limits, Registry};

/// Pieces are sized to take about this long, so that slow puzzles are shared among the threads.
const PIECE_TIME: Duration = Duration::from_millis(4);
const LARGEST_PIECE: usize = 512;

pub(crate) struct Worker<'a> {
    options: &'a SolveOptions,
    limits: Limits,
    panel: Panel,
    current: Option<Choice>,
    piece_size: usize,
    attempts: Attempts,
}

thread_local! {
    /// The last default solver. Building one takes longer than most puzzles do.
    static FASTEST: Cell<Option<Choice>> = const { Cell::new(None) };
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if self.options.solver.is_none() {
            FASTEST.set(self.current.take());
        }
    }
}

/// The solver for one kind of puzzle.
struct Choice {
    /// The shape, and whether there are pencil marks.
    kind: (Shape, bool),
    contestant: Contestant,
    instance: Option<Instance>,
}

impl Choice {
    /// The choice in `slot`, made anew if it is for another kind of puzzle.
    fn fitting<'c>(slot: &'c mut Option<Self>, options: &SolveOptions, puzzles: Batch<'_>) -> &'c mut Self {
        let kind = (puzzles.shape(), puzzles.has_marks());
        slot.take_if(|choice| choice.kind != kind);
        let fastest = || Registry::builtin().select(fastest_for(puzzles)).expect("the solver is built in");
        slot.get_or_insert_with(|| Self {
            kind,
            contestant: options.solver.clone().unwrap_or_else(fastest),
            instance: None,
        })
    }
}

impl<'a> Worker<'a> {
    pub(crate) fn new(options: &'a SolveOptions, control: &Control) -> Self {
        let limits = Limits::new(options.timeout, None).under(control);
        Self {
            options,
            panel: Panel::new(&limits),
            limits,
            current: options.solver.is_none().then(|| FASTEST.take()).flatten(),
            piece_size: 1,
            attempts: Attempts::default(),
        }
    }

    /// How many puzzles like these to take at once.
    pub(super) fn piece_size(&mut self, puzzles: Batch<'_>) -> usize {
        let is_batched =
            Choice::fitting(&mut self.current, self.options, puzzles).contestant.algorithm.batched;
        // Which of several solutions a batch solver finds depends on the batch, so timing must not cut it.
        if is_batched && self.options.goal == Goal::FIRST { usize::MAX } else { self.piece_size }
    }

    /// Fills in `answers` for the puzzles from `position` on. Returns the first fault, with its index.
    pub(crate) fn answer(
        &mut self,
        puzzles: Batch<'_>,
        position: u64,
        answers: &mut Answers,
    ) -> Result<Option<(usize, String)>> {
        let (&SolveOptions { goal, seed, .. }, start) = (self.options, Instant::now());
        let Choice { contestant, instance, .. } = Choice::fitting(&mut self.current, self.options, puzzles);
        self.attempts.prepare(puzzles, (position..).map(|position| derive_seed(seed, position)));
        if contestant.supports(puzzles, goal) {
            let built = instance.take().map_or_else(|| Instance::new(contestant, puzzles.shape()), Ok)?;
            instance.insert(built).attempt_together(puzzles, goal, &self.limits, &mut self.attempts)?;
        } else {
            self.attempts.mark_unsupported();
        }
        let mut first_fault = None;
        answers.verdicts.clear();
        for index in 0..puzzles.len() {
            let reply = self.attempts.reply(puzzles, index);
            let claimed = if let Claim::Solved(count) = reply.outcome.claim { count } else { 0 };
            let verdict = judge(&reply, goal, |limit| match self.options.solver {
                // With no solver named, the user has asked for the referee's own count.
                None if claimed > 0 => Ok(Some(claimed)),
                _ => self.panel.count(contestant, reply.puzzle, limit, None),
            })?;
            answers.verdicts.push((verdict.status, claimed));
            if let Some(fault) = verdict.fault {
                first_fault.get_or_insert((index, fault));
            }
        }
        answers.shape = puzzles.shape();
        std::mem::swap(&mut answers.grids, &mut self.attempts.answers);
        let size = if start.elapsed() < PIECE_TIME { self.piece_size * 2 } else { self.piece_size / 2 };
        self.piece_size = size.clamp(1, LARGEST_PIECE);
        Ok(first_fault)
    }
}
