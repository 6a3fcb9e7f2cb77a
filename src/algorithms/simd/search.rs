//! The search: rounds of propagation on all lanes, and between them a guess, a step back or a new
//! puzzle for each lane that needs one.

use std::time::{Duration, Instant};

use super::guess;
use super::narrow::{LANES_PER_GRID, NarrowBoard};
use super::scorer::CellScorer;
use super::slot::CELLS;
use super::stacks::Stacks;
use super::sweep::Status;
use super::wide::WideBoard;
use super::word::{LaneSet, Word, prefetch};
use crate::base::bits::Members;
use crate::solver::{Claim, Limits, Outcome, Stop};

/// Rounds between looks at the clock: some tens of microseconds.
const ROUNDS_PER_CHECK: u32 = 128;

/// A batch of puzzles, and the places for an answer and an outcome for each.
pub(super) struct Work<'a> {
    pub(super) puzzles: &'a [[u8; CELLS]],
    pub(super) answers: &'a mut [[u8; CELLS]],
    pub(super) outcomes: &'a mut [Outcome],
    /// The number of solutions at which a puzzle is done.
    pub(super) enough: u64,
    pub(super) limits: &'a Limits,
}

/// A puzzle in progress.
#[derive(Clone, Copy, Default)]
struct Job {
    puzzle: usize,
    solutions: u64,
    guesses: u64,
    /// The lanes that hold parts of its search tree.
    lanes: LaneSet,
    /// Its share of the time since it was first seen at a look at the clock.
    spent: Option<Duration>,
}

/// The state of a search on `L` lanes.
pub(super) struct LaneSearch<W, const L: usize> {
    board: WideBoard<W>,
    narrow_board: NarrowBoard<W>,
    stacks: Stacks<L>,
    scorers: [CellScorer; L],
    /// Each job is kept under the number of the lane that started it.
    jobs: [Job; L],
    job_of_lane: [u8; L],
    busy: LaneSet,
    next_puzzle: usize,
}

impl<W: Word, const L: usize> LaneSearch<W, L> {
    const EVERY_LANE: LaneSet = LaneSet::MAX >> (LaneSet::BITS as usize - L);

    pub(super) fn new() -> Self {
        let (board, stacks) = (WideBoard::new(), Stacks::new());
        Self {
            board,
            narrow_board: NarrowBoard::new(),
            stacks,
            scorers: [CellScorer::BLANK; L],
            jobs: [Job::default(); L],
            job_of_lane: [0; L],
            busy: 0,
            next_puzzle: 0,
        }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, mut work: Work<'_>) {
        (self.busy, self.next_puzzle) = (0, 0);
        if work.limits.nodes == Some(0) {
            return self.abandon_waiting(Stop::NodeLimit, &mut work);
        }
        let (mut rounds, mut last_check) = (0u32, None);
        loop {
            self.employ_idle_lanes(&work);
            if self.busy == 0 {
                return;
            }
            let are_few = self.busy.count_ones() as usize <= L / LANES_PER_GRID;
            let status = if are_few { self.narrow_round() } else { self.round() };
            self.serve_finished(status, &mut work);
            self.serve_stuck(status.stuck & self.busy, &mut work);
            rounds = rounds.wrapping_add(1);
            if rounds.is_multiple_of(ROUNDS_PER_CHECK) {
                self.enforce_limits(&mut last_check, &mut work);
            }
        }
    }

    /// Propagates in every lane, until one of them needs attention.
    #[inline(always)]
    fn round(&mut self) -> Status {
        let mut tops = self.stacks.tops();
        W::gather(&tops, &mut self.board.cells);
        self.board.summarise();
        let status = loop {
            let status = self.board.propagate();
            if status.concerns(self.busy) {
                break status;
            }
        };
        W::scatter(&self.board.cells, &mut tops);
        status
    }

    /// As `round`, when the busy lanes' grids are few enough to spread out.
    #[inline(always)]
    fn narrow_round(&mut self) -> Status {
        let mut in_use = 0;
        for (lane, place) in Members(self.busy).zip((0..L).step_by(LANES_PER_GRID)) {
            self.narrow_board.load(place, self.stacks.top(lane));
            in_use |= 1 << place;
        }
        self.narrow_board.summarise();
        let found = loop {
            let found = self.narrow_board.propagate();
            if found.concerns(in_use) {
                break found;
            }
        };
        let mut status = Status::default();
        for (lane, place) in Members(self.busy).zip((0..L).step_by(LANES_PER_GRID)) {
            self.narrow_board.store(place, self.stacks.top_mut(lane));
            status.dead |= (found.dead >> place & 1) << lane;
            status.solved |= (found.solved >> place & 1) << lane;
            status.stuck |= (found.stuck >> place & 1) << lane;
        }
        status
    }

    /// Gives each idle lane a new puzzle or, when there are none left, part of another lane's.
    #[inline(always)]
    fn employ_idle_lanes(&mut self, work: &Work<'_>) {
        for lane in Members(!self.busy & Self::EVERY_LANE) {
            let Some(givens) = work.puzzles.get(self.next_puzzle) else { return self.share_work() };
            W::encode(givens, self.stacks.restart(lane));
            prefetch(work.puzzles, self.next_puzzle + L);
            prefetch(work.answers, self.next_puzzle);
            prefetch(work.outcomes, self.next_puzzle);
            self.jobs[lane] = Job { puzzle: self.next_puzzle, lanes: 1 << lane, ..Job::default() };
            self.job_of_lane[lane] = lane as u8;
            self.busy |= 1 << lane;
            self.next_puzzle += 1;
        }
    }

    #[inline(always)]
    fn share_work(&mut self) {
        let mut idle = Members(!self.busy & Self::EVERY_LANE);
        for victim in Members(self.busy) {
            while self.stacks.has_spare(victim) {
                let Some(thief) = idle.next() else { return };
                self.stacks.steal(victim, thief);
                self.job_of_lane[thief] = self.job_of_lane[victim];
                self.job(thief).lanes |= 1 << thief;
                self.busy |= 1 << thief;
            }
        }
    }

    /// Ending a job idles all its lanes, hence the checks of `busy` here and in `guess`.
    #[inline(always)]
    fn serve_finished(&mut self, status: Status, work: &mut Work<'_>) {
        for lane in Members(status.solved & self.busy) {
            if self.busy >> lane & 1 == 1 {
                self.record_solution(lane, work);
            }
        }
        for lane in Members(status.dead & self.busy) {
            self.step_back(lane, work);
        }
    }

    /// A round takes as long for one lane as for all. So if half would be idle, it pays to split
    /// every grid once more without waiting for the round.
    #[inline(always)]
    fn serve_stuck(&mut self, mut lanes: LaneSet, work: &mut Work<'_>) {
        let mut may_split_again = self.next_puzzle == work.puzzles.len();
        while lanes != 0 {
            self.guess(lanes, work);
            lanes = 0;
            if std::mem::take(&mut may_split_again) {
                self.share_work();
                if self.busy.count_ones() as usize <= L / 2 {
                    lanes = self.busy;
                }
            }
        }
    }

    #[inline(always)]
    fn record_solution(&mut self, lane: usize, work: &mut Work<'_>) {
        let job = self.job(lane);
        job.solutions += 1;
        let Job { puzzle, solutions, .. } = *job;
        if solutions == 1 {
            W::decode(self.stacks.top(lane), &mut work.answers[puzzle]);
        }
        if solutions == work.enough {
            self.end_job(lane, Claim::Solved(solutions), work);
        } else {
            self.step_back(lane, work);
        }
    }

    #[inline(always)]
    fn step_back(&mut self, lane: usize, work: &mut Work<'_>) {
        if self.stacks.pop(lane) {
            return;
        }
        self.busy &= !(1 << lane);
        let job = self.job(lane);
        job.lanes &= !(1 << lane);
        if job.lanes == 0 {
            let claim = Claim::found(job.solutions);
            self.end_job(lane, claim, work);
        }
    }

    /// Each stage runs over all the lanes before the next begins, so that none waits for its input.
    #[inline(always)]
    fn guess(&mut self, lanes: LaneSet, work: &mut Work<'_>) {
        for lane in Members(lanes) {
            self.scorers[lane].load::<W>(self.stacks.top(lane));
        }
        let mut cells = [None; L];
        for lane in Members(lanes) {
            cells[lane] = self.scorers[lane].best_cell::<W>().map(|cell| cell as u8);
        }
        for lane in Members(lanes) {
            let Some(cell) = cells[lane] else { continue };
            if self.busy >> lane & 1 == 0 {
                continue;
            }
            let job = self.job(lane);
            if Some(job.guesses + 1) == work.limits.nodes {
                self.end_job(lane, Stop::NodeLimit.into(), work);
                continue;
            }
            job.guesses += 1;
            let (slot, taken) = self.stacks.push(lane);
            guess::split::<W>(usize::from(cell), slot, taken);
        }
    }

    #[inline(always)]
    fn job(&mut self, lane: usize) -> &mut Job {
        &mut self.jobs[usize::from(self.job_of_lane[lane]) % L]
    }

    #[inline(always)]
    fn end_job(&mut self, lane: usize, claim: Claim, work: &mut Work<'_>) {
        let Job { puzzle, guesses, lanes, .. } = *self.job(lane);
        work.outcomes[puzzle] = Outcome::new(claim).with_nodes(guesses + 1).with_guesses(guesses);
        self.busy &= !lanes;
    }

    /// Shares the time since the last check among the busy lanes, and ends the jobs that are over
    /// the limit. So a puzzle is not charged for the time that its neighbours take.
    #[cold]
    fn enforce_limits(&mut self, last_check: &mut Option<Instant>, work: &mut Work<'_>) {
        if work.limits.is_cancelled() {
            while let Some(lane) = Members(self.busy).next() {
                self.end_job(lane, Stop::Cancelled.into(), work);
            }
            return self.abandon_waiting(Stop::Cancelled, work);
        }
        let Some(timeout) = work.limits.timeout else { return };
        let now = Instant::now();
        let per_lane = (now - last_check.replace(now).unwrap_or(now)) / self.busy.count_ones().max(1);
        let mut unvisited = self.busy;
        while let Some(lane) = Members(unvisited).next() {
            let job = self.job(lane);
            unvisited &= !job.lanes;
            let spent = job.spent.map(|spent| spent + per_lane * job.lanes.count_ones());
            job.spent = Some(spent.unwrap_or_default());
            if spent.is_some_and(|spent| spent >= timeout) {
                self.end_job(lane, Stop::Timeout.into(), work);
            }
        }
    }

    fn abandon_waiting(&mut self, stop: Stop, work: &mut Work<'_>) {
        work.outcomes[self.next_puzzle..].fill(Outcome::new(stop).with_nodes(0).with_guesses(0));
        self.next_puzzle = work.puzzles.len();
    }
}
