//! The search: which grids get the lanes next, and what becomes of each afterwards.
//!
//! Several times as many puzzles are in progress as there are lanes. The top grid of each waits in a queue
//! until there are enough like it to fill a word.

mod guessing;
mod limits;

use super::answer::write_answer;
use super::board::{Board, NARROW, WIDE};
use super::impact::Scorer;
use super::jobs::{Effort, Jobs, Work};
use super::lanes::prefetch;
use super::pairs::Pairs;
use super::queue::Queue;
use super::stacks::Stacks;
use super::sweep::{Round, Status};
use super::weights::Weights;
use super::word::{LaneSet, Word, first_lanes, lanes_of};
use crate::solver::{Claim, Outcome, Stop};

/// Steps between looks at the clock: some tens of microseconds.
const STEPS_PER_CHECK: u32 = 256;
/// A lone puzzle with no dead end after this many splits seems to have many solutions.
const SPLITS_BEFORE_DOUBT: u64 = 4;
/// More than a proper puzzle is likely to need.
const GUESSES_OF_HARDEST_PUZZLES: u64 = 400;

pub(super) struct Search<W> {
    wide: Workspace<W, WIDE>,
    narrow: Workspace<W, NARROW>,
    frontier: Frontier<W>,
}

/// The memory for working on grids in the lanes.
struct Workspace<W, const BANDS: usize> {
    /// The second is only for the scorer.
    boards: [Board<W, BANDS>; 2],
    scorer: Scorer<W, BANDS>,
    pairs: Pairs<W, BANDS>,
}

/// The puzzles in progress.
struct Frontier<W> {
    stacks: Stacks<W>,
    jobs: Jobs<W>,
    /// The stacks whose top grid wants a round.
    ready: Queue,
    /// Those where it wants a guess.
    stuck: Queue,
    /// The puzzles of the batch that have been started.
    started: usize,
    effort: Effort,
    /// Whether the last guesses were chosen by impact.
    is_careful: bool,
}

impl<W: Word, const BANDS: usize> Workspace<W, BANDS> {
    fn new(weights: Weights) -> Self {
        Self { boards: [Board::EMPTY; 2], scorer: Scorer::new(weights), pairs: Pairs::NONE }
    }
}

impl<W: Word> Search<W> {
    /// The grids of a narrow board.
    const FEW: usize = Board::<W, NARROW>::GRIDS;

    pub(super) fn new(weights: Weights) -> Self {
        let (stacks, jobs, ready, stuck) = (Stacks::new(), Jobs::new(), Queue::EMPTY, Queue::EMPTY);
        let frontier =
            Frontier { stacks, jobs, ready, stuck, started: 0, effort: Effort::default(), is_careful: false };
        Self { wide: Workspace::new(weights), narrow: Workspace::new(weights), frontier }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, mut work: Work<'_>) -> Effort {
        let frontier = &mut self.frontier;
        (frontier.started, frontier.jobs.searched, frontier.jobs.most_guesses) = (0, 0, 0);
        (frontier.effort, frontier.is_careful) = (Effort::default(), false);
        if work.limits.nodes == Some(0) {
            frontier.abandon_waiting(Stop::NodeLimit, &mut work);
        }
        let (mut steps, mut last_check) = (0u32, None);
        while self.step(&mut work) {
            steps = steps.wrapping_add(1);
            if steps.is_multiple_of(STEPS_PER_CHECK) {
                self.frontier.enforce_limits(&mut last_check, &mut work);
            }
            if self.frontier.jobs.has_leftovers {
                self.frontier.free_leftovers(&mut work);
            }
        }
        self.frontier.effort
    }

    /// False when all is done.
    #[inline(always)]
    fn step(&mut self, work: &mut Work<'_>) -> bool {
        let Self { wide, narrow, frontier } = self;
        let (ready, stuck, waiting) =
            (frontier.ready.len(), frontier.stuck.len(), work.puzzles.len() - frontier.started);
        let is_starved = ready < W::LANES && waiting == 0;
        // A step on wide boards takes as long as about three on a narrow one, or five if it is scoring.
        let (full, few) =
            if frontier.are_hard() { (2 * W::LANES, 4 * Self::FEW) } else { (W::LANES, 2 * Self::FEW) };
        if stuck >= full || (is_starved && stuck > few) {
            frontier.guess(wide, work);
        } else if is_starved && (stuck >= Self::FEW || (stuck > 0 && ready == 0)) {
            frontier.guess(narrow, work);
        } else if waiting > 0 && ready < W::LANES {
            if waiting > Self::FEW {
                frontier.start(&mut wide.boards[0], work)
            } else {
                frontier.start(&mut narrow.boards[0], work)
            }
        } else if ready > 0 {
            if is_starved {
                frontier.share_work(work);
            }
            if frontier.ready.len() > 2 * Self::FEW {
                frontier.round(&mut wide.boards[0], work)
            } else {
                frontier.round(&mut narrow.boards[0], work)
            }
        } else {
            return false;
        }
        true
    }
}

impl<W: Word> Frontier<W> {
    #[inline(always)]
    fn start<const BANDS: usize>(&mut self, board: &mut Board<W, BANDS>, work: &mut Work<'_>) {
        let (first, waiting) = (self.started, &work.puzzles[self.started..]);
        let (tops, count) = self.jobs.free.take::<W>(waiting.len());
        self.started += count;
        board.load(waiting);
        if BANDS == WIDE {
            prefetch(work.puzzles, self.started, W::LANES);
            prefetch(work.answers, first, W::LANES);
            prefetch(work.outcomes, first, W::LANES);
        }
        let status = board.start(count);
        board.scatter(&mut self.stacks.lanes(tops));
        // A puzzle that is solved already needs no job.
        let (solved, others) = (first_lanes(count) & status.solved, first_lanes(count) & !status.solved);
        for lane in lanes_of(solved) {
            write_answer::<W>(self.stacks.get(tops.lane(lane)), &mut work.answers[first + lane]);
            work.outcomes[first + lane] = Outcome::new(Claim::Solved(1)).with_nodes(1).with_guesses(0);
        }
        self.jobs.free.extend(tops, solved);
        for lane in lanes_of(others) {
            self.jobs.start(tops.lane(lane), first + lane);
        }
        if others != 0 {
            self.file(tops, others, status, work);
        }
    }

    /// When no puzzle is left to start, fills the lanes with grids from lower in the stacks.
    #[inline(always)]
    fn share_work(&mut self, work: &Work<'_>) {
        // Where the first branch will soon give enough solutions, the others would only slow its rounds.
        let needs_all = work.enough > 2 || self.is_refuting(SPLITS_BEFORE_DOUBT);
        let lanes = if needs_all { W::LANES } else { Search::<W>::FEW };
        let (tops, count) = self.ready.peek::<W>(lanes);
        for victim in lanes_of(first_lanes(count) & !Stacks::at_bottom(tops)) {
            while self.ready.len() < lanes
                && let Some(&thief) = self.jobs.free.waiting().first()
                && self.stacks.steal(&mut self.ready.waiting()[victim], thief)
            {
                self.jobs.share(tops.lane(victim), thief);
                self.jobs.free.skip(1);
                self.ready.push(thief);
            }
        }
    }

    #[inline(always)]
    fn round<const BANDS: usize>(&mut self, board: &mut Board<W, BANDS>, work: &mut Work<'_>) {
        let (tops, count) = self.ready.take::<W>(Board::<W, BANDS>::GRIDS);
        let round = if self.jobs.most_guesses > GUESSES_OF_HARDEST_PUZZLES && self.is_refuting(0) {
            Round::Thorough
        } else if self.is_careful && BANDS == WIDE {
            Round::Long
        } else {
            Round::Usual
        };
        self.effort.rounds += count as u64;
        let mut lanes = self.stacks.lanes(tops);
        board.gather(&lanes);
        let status = board.propagate(count, round);
        board.scatter(&mut lanes);
        self.file(tops, first_lanes(count), status, work);
    }

    /// Records solutions, steps back from finished grids, and puts each `busy` lane's stack in its next queue.
    #[inline(always)]
    fn file(&mut self, tops: W, busy: LaneSet, status: Status, work: &mut Work<'_>) {
        let finished = (status.solved | status.dead) & busy;
        let mut done = finished & Stacks::at_bottom(tops);
        for lane in lanes_of(status.solved & busy) {
            let job = self.jobs.of(tops.lane(lane));
            job.solutions += 1;
            if job.solutions == 1 {
                write_answer::<W>(self.stacks.get(tops.lane(lane)), &mut work.answers[job.puzzle]);
            }
            done |= LaneSet::from(job.solutions >= work.enough) << lane;
        }
        self.effort.dead_ends += u64::from((status.dead & busy).count_ones());
        self.ready.extend(tops, busy & !status.settled());
        self.ready.extend(Stacks::popped(tops), finished & !done);
        self.stuck.extend(tops, busy & status.stuck);
        for lane in lanes_of(done) {
            self.jobs.release(tops.lane(lane), work);
        }
    }
}
