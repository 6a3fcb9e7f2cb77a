//! The search: which grids get the lanes next, and what becomes of each afterwards.
//!
//! Several times as many puzzles are in progress as there are lanes. The top grid of each waits in a queue
//! until there are enough like it to fill a word.

mod guessing;
mod limits;

use super::board::{Board, LANES_PER_GRID, NARROW, Status, WIDE};
use super::impact::Scorer;
use super::jobs::{Jobs, Work};
use super::lanes::prefetch;
use super::pairs::Pairs;
use super::queue::Queue;
use super::stacks::{Stacks, Tops};
use super::weights::Weights;
use super::word::{LaneSet, MOST_LANES, Word, first_lanes, lanes_of};
use crate::solver::{Claim, Outcome, Stop};

/// Steps between looks at the clock: some tens of microseconds.
const STEPS_PER_CHECK: u32 = 256;
/// A search that makes more guesses than this for each dead end is finding solutions easily.
const GUESSES_PER_DEAD_END: u64 = 4;
const GUESSES_ON_TRUST: u64 = 8;
/// The widest back end guesses quickly at so little cost that care pays only from so many guesses a puzzle.
const GUESSES_OF_HARD_PUZZLES: u64 = 3;

pub(super) struct Search<W> {
    wide: Board<W, WIDE>,
    narrow: Board<W, NARROW>,
    scorer: Scorer<W>,
    pairs: [Pairs; MOST_LANES],
    stacks: Stacks<W>,
    jobs: Jobs,
    /// The stacks whose top grid wants a round.
    ready: Queue,
    /// Those where it wants a guess.
    stuck: Queue,
    next_puzzle: usize,
    /// In the whole batch so far.
    guesses: u64,
    dead_ends: u64,
}

impl<W: Word> Search<W> {
    pub(super) fn new(weights: Weights) -> Self {
        Self {
            wide: Board::new(),
            narrow: Board::new(),
            scorer: Scorer::new(weights),
            pairs: [Pairs::NONE; MOST_LANES],
            stacks: Stacks::new(),
            jobs: Jobs::new(Stacks::<W>::COUNT),
            ready: Queue::EMPTY,
            stuck: Queue::EMPTY,
            next_puzzle: 0,
            guesses: 0,
            dead_ends: 0,
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, mut work: Work<'_>) {
        (self.next_puzzle, self.guesses, self.dead_ends) = (0, 0, 0);
        if work.limits.nodes == Some(0) {
            return self.abandon_waiting(Stop::NodeLimit, &mut work);
        }
        let (mut steps, mut last_check) = (0u32, None);
        while self.step(&mut work) {
            steps = steps.wrapping_add(1);
            if steps.is_multiple_of(STEPS_PER_CHECK) {
                self.enforce_limits(&mut last_check, &mut work);
            }
            if self.jobs.has_leftovers {
                self.free_leftovers(&mut work);
            }
        }
    }

    /// False when all is done.
    #[inline(always)]
    fn step(&mut self, work: &mut Work<'_>) -> bool {
        let (ready, stuck, waiting) =
            (self.ready.len(), self.stuck.len(), work.puzzles.len() - self.next_puzzle);
        let is_starved = ready < W::LANES && waiting == 0;
        let is_careful = self.is_careful();
        if is_careful && (stuck >= 2 * W::LANES || (is_starved && stuck >= W::LANES)) {
            self.guess_in_many(work);
        } else if (!is_careful && stuck >= W::LANES) || (is_starved && stuck > 0) {
            W::stage(
                #[inline(always)]
                || self.guess_in_few(is_careful, work),
            );
        } else if waiting > 0 && ready < W::LANES {
            self.start(work);
        } else if ready > 0 {
            if is_starved {
                self.share_work(work);
            }
            self.round(work);
        } else {
            return false;
        }
        true
    }

    /// Care in guessing pays where the search is mostly refuting them. With many solutions it is not, but that
    /// shows only after each puzzle's first few.
    #[inline(always)]
    fn is_careful(&self) -> bool {
        let grace = GUESSES_ON_TRUST * self.next_puzzle.min(Stacks::<W>::COUNT.into()) as u64;
        let are_hard =
            W::LANES < MOST_LANES || self.guesses >= GUESSES_OF_HARD_PUZZLES * self.next_puzzle as u64;
        W::SHUFFLES && are_hard && self.guesses <= GUESSES_PER_DEAD_END * self.dead_ends + grace
    }

    #[inline(always)]
    fn start(&mut self, work: &mut Work<'_>) {
        let (first, waiting) = (self.next_puzzle, &work.puzzles[self.next_puzzle..]);
        let (tops, count) = self.jobs.free.take::<W>(waiting.len().min(W::LANES));
        self.next_puzzle += count;
        let status = if count <= W::LANES / LANES_PER_GRID {
            for (givens, &top) in waiting.iter().zip(&tops[..count]) {
                W::encode(givens, self.stacks.get_mut(top));
            }
            self.narrow.propagate(&mut self.stacks.narrow(&tops), count)
        } else if count < W::LANES {
            let padded: [_; MOST_LANES] = std::array::from_fn(|lane| waiting[lane.min(count - 1)]);
            self.wide.start(&padded, &mut self.stacks.wide([&tops]))
        } else {
            prefetch(work.puzzles, self.next_puzzle, W::LANES);
            prefetch(work.answers, first, W::LANES);
            prefetch(work.outcomes, first, W::LANES);
            self.wide.start(waiting, &mut self.stacks.wide([&tops]))
        };
        // A puzzle that is solved already needs no job.
        let (solved, others) = (first_lanes(count) & status.solved, first_lanes(count) & !status.solved);
        for lane in lanes_of(solved) {
            W::decode(self.stacks.get(tops[lane]), &mut work.answers[first + lane]);
            work.outcomes[first + lane] = Outcome::new(Claim::Solved(1)).with_nodes(1).with_guesses(0);
        }
        self.jobs.free.extend::<W>(&tops, solved);
        for lane in lanes_of(others) {
            self.jobs.start(tops[lane], first + lane);
        }
        if others != 0 {
            self.file(tops, others, status, work);
        }
    }

    /// When no puzzle is left to start, fills the lanes with grids from lower in the stacks.
    #[inline(always)]
    fn share_work(&mut self, work: &Work<'_>) {
        // Where the first branch will soon give enough solutions, the others would only slow its rounds.
        let needs_all =
            work.enough > 2 || self.guesses <= GUESSES_PER_DEAD_END * self.dead_ends + GUESSES_ON_TRUST / 2;
        let (mut index, lanes) = (0, if needs_all { W::LANES } else { W::LANES / LANES_PER_GRID });
        while index < self.ready.len() && self.ready.len() < lanes {
            let (victim, Some(&thief)) = (&mut self.ready.waiting()[index], self.jobs.free.waiting().first())
            else {
                return;
            };
            if self.stacks.steal(victim, thief) {
                self.jobs.share(*victim, thief);
                self.jobs.free.skip(1);
                self.ready.push(thief);
            } else {
                index += 1;
            }
        }
    }

    #[inline(always)]
    fn round(&mut self, work: &mut Work<'_>) {
        // A wide round takes as long as about three narrow ones.
        let is_wide = self.ready.len() > 2 * W::LANES / LANES_PER_GRID;
        let (tops, count) = self.ready.take::<W>(if is_wide { W::LANES } else { W::LANES / LANES_PER_GRID });
        let status = if is_wide {
            self.wide.propagate(&mut self.stacks.wide([&tops]))
        } else {
            self.narrow.propagate(&mut self.stacks.narrow(&tops), count)
        };
        self.file(tops, first_lanes(count), status, work);
    }

    /// Records solutions, steps back from finished grids, and puts each `busy` lane's stack in its next queue.
    #[inline(always)]
    fn file(&mut self, mut tops: Tops, busy: LaneSet, status: Status, work: &mut Work<'_>) {
        let mut done = 0;
        for lane in lanes_of(status.solved & busy) {
            let job = self.jobs.of(tops[lane]);
            job.solutions += 1;
            if job.solutions == 1 {
                W::decode(self.stacks.get(tops[lane]), &mut work.answers[job.puzzle]);
            }
            done |= LaneSet::from(job.solutions >= work.enough) << lane;
        }
        self.dead_ends += u64::from((status.dead & busy).count_ones());
        done |= Stacks::<W>::pop(&mut tops, (status.solved | status.dead) & busy);
        self.ready.extend::<W>(&tops, busy & !(status.stuck | done));
        self.stuck.extend::<W>(&tops, busy & status.stuck);
        for lane in lanes_of(done) {
            self.jobs.release(tops[lane], work);
        }
    }
}
