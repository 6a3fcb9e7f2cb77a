//! The puzzles in progress, and the stacks that hold the parts of their search trees.

use std::marker::PhantomData;
use std::time::Duration;

use super::queue::Queue;
use super::slot::CELLS;
use super::stacks::{Stacks, Top};
use super::word::Word;
use crate::solver::{Claim, Limits, Outcome, Stop};

/// A batch of puzzles, and the places for an answer and an outcome for each.
pub(super) struct Work<'a> {
    pub(super) puzzles: &'a [[u8; CELLS]],
    pub(super) answers: &'a mut [[u8; CELLS]],
    pub(super) outcomes: &'a mut [Outcome],
    /// The number of solutions at which a puzzle is done.
    pub(super) enough: u64,
    pub(super) limits: &'a Limits,
}

/// What has been done for a batch, in grids.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub(super) rounds: u64,
    pub(super) splits: u64,
    pub(super) dead_ends: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Job {
    pub(super) puzzle: usize,
    pub(super) solutions: u64,
    pub(super) guesses: u64,
    /// Its share of the time in nanoseconds, and 1 more, once a look at the clock has seen it.
    spent: u64,
    stacks: u8,
    /// Whether its outcome is written. Its stacks are then only waiting to be freed.
    pub(super) has_ended: bool,
}

pub(super) struct Jobs<W> {
    /// Each is kept under the stack that started it. Stacks are shared out only when no puzzle is left to start.
    jobs: [Job; 256],
    starter_of: [u8; 256],
    word: PhantomData<W>,
    /// The bottom slots of the stacks that have no job.
    pub(super) free: Queue,
    /// The jobs that have ended after guessing.
    pub(super) searched: u64,
    /// The most guesses that any job has made.
    pub(super) most_guesses: u64,
    /// Whether some stack in a queue may belong to a job that has ended.
    pub(super) has_leftovers: bool,
}

impl<W: Word> Jobs<W> {
    pub(super) fn new() -> Self {
        let mut free = Queue::EMPTY;
        (1..Stacks::<W>::COUNT).for_each(|stack| free.push(stack));
        Self {
            jobs: [Job::default(); 256],
            starter_of: [0; 256],
            word: PhantomData,
            free,
            searched: 0,
            most_guesses: 0,
            has_leftovers: false,
        }
    }

    #[inline(always)]
    fn stack(top: Top) -> usize {
        Stacks::<W>::bottom(top).into()
    }

    #[inline(always)]
    pub(super) fn of(&mut self, top: Top) -> &mut Job {
        &mut self.jobs[usize::from(self.starter_of[Self::stack(top)])]
    }

    #[inline(always)]
    pub(super) fn start(&mut self, top: Top, puzzle: usize) {
        let stack = Self::stack(top);
        self.starter_of[stack] = stack as u8;
        self.jobs[stack] = Job { puzzle, stacks: 1, ..Job::default() };
    }

    #[inline(always)]
    pub(super) fn share(&mut self, victim: Top, thief: Top) {
        self.starter_of[Self::stack(thief)] = self.starter_of[Self::stack(victim)];
        self.of(thief).stacks += 1;
    }

    /// Frees a stack. That ends its job, if it was the last or the job has enough solutions.
    #[inline(always)]
    pub(super) fn release(&mut self, top: Top, work: &mut Work<'_>) {
        self.free.push(Stacks::<W>::bottom(top));
        let job = self.of(top);
        job.stacks -= 1;
        if job.stacks == 0 && !job.has_ended {
            job.report(Claim::found(job.solutions.min(work.enough)), work);
            self.searched += u64::from(job.guesses > 0);
        } else if job.solutions >= work.enough {
            self.end(top, Claim::Solved(work.enough), work);
        }
    }

    /// Ends a job before its search is complete.
    #[inline(never)]
    pub(super) fn end(&mut self, top: Top, claim: Claim, work: &mut Work<'_>) {
        let job = self.of(top);
        if !job.has_ended {
            job.report(claim, work);
            (job.has_ended, self.has_leftovers) = (true, true);
        }
    }

    /// Counts some guesses, or as many as the job is allowed before it ends at the node limit.
    #[inline(always)]
    pub(super) fn count_guesses(&mut self, top: Top, guesses: u32, node_limit: u64, work: &mut Work<'_>) {
        let job = self.of(top);
        job.guesses += u64::from(guesses);
        let total = job.guesses;
        if total >= node_limit {
            job.guesses = node_limit - 1;
            self.end(top, Stop::NodeLimit.into(), work);
        }
        self.most_guesses = self.most_guesses.max(total);
    }

    /// Charges a job for one stack's time, and ends it at the limit. Its first charge is waived, since it
    /// may have begun only a moment ago.
    pub(super) fn charge(&mut self, top: Top, time: Duration, limit: Duration, work: &mut Work<'_>) {
        let job = self.of(top);
        job.spent += if job.spent == 0 { 1 } else { time.as_nanos() as u64 };
        if Duration::from_nanos(job.spent) > limit {
            self.end(top, Stop::Timeout.into(), work);
        }
    }
}

impl Job {
    #[inline(always)]
    fn report(&self, claim: Claim, work: &mut Work<'_>) {
        work.outcomes[self.puzzle] =
            Outcome::new(claim).with_nodes(self.guesses + 1).with_guesses(self.guesses);
    }
}
