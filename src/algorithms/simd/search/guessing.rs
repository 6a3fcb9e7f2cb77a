//! The step that splits stuck grids.

use super::{Frontier, Workspace};
use crate::algorithms::simd::board::{Board, WIDE};
use crate::algorithms::simd::impact::Scorer;
use crate::algorithms::simd::jobs::Work;
use crate::algorithms::simd::pairs::smallest_cell;
use crate::algorithms::simd::slot::Cell;
use crate::algorithms::simd::split::{Branch, Choices};
use crate::algorithms::simd::stacks::Stacks;
use crate::algorithms::simd::word::{LaneSet, MOST_LANES, Word, first_lanes, lanes_of};

/// A search that makes more guesses than this for each dead end is finding solutions easily.
const GUESSES_PER_DEAD_END: u64 = 4;
/// That shows only after each puzzle's first few.
const GUESSES_ON_TRUST: u64 = 8;
/// Care in guessing costs more than it saves where puzzles take fewer guesses than this,
const GUESSES_OF_HARD_PUZZLES: u64 = 9;
/// or where three quarters of the grids have this many cells solved: on a narrow board, and on a wide one.
const CELLS_OF_EASY_GRIDS: [u16; 2] = [30, 33];

impl<W: Word> Frontier<W> {
    /// Splits as many stuck grids as the boards hold.
    #[inline(always)]
    pub(super) fn guess<const BANDS: usize>(
        &mut self,
        workspace: &mut Workspace<W, BANDS>,
        work: &mut Work<'_>,
    ) {
        let Workspace { boards, scorer, pairs } = workspace;
        let (mut taken, mut choices) = ([(W::ZERO, 0); 2], [Choices::NONE; 2]);
        taken[0] = self.stuck.take(Board::<W, BANDS>::GRIDS);
        boards[0].gather(&self.stacks.lanes(taken[0].0));
        self.is_careful = self.care_pays(&boards[0], taken[0].1);
        if self.is_careful {
            if BANDS == WIDE {
                taken[1] = self.stuck.take(W::LANES);
                boards[1].gather(&self.stacks.lanes(taken[1].0));
            }
            choices = scorer.choose(boards);
        } else {
            choices[0] = pairs.choose(&boards[0]);
        }
        for (board, (tops, count)) in taken.into_iter().enumerate().filter(|(_, (_, count))| *count > 0) {
            let (grids, mut choices) = (first_lanes(count), choices[board]);
            if grids & !choices.made() != 0 {
                choices = choices.or(smallest_cell(&boards[board]));
            }
            W::stage(
                #[inline(always)]
                || self.split(tops, grids, choices, (scorer, board), work),
            );
        }
    }

    /// Whether to choose by impact, and not by pairs.
    #[inline(always)]
    fn care_pays<const BANDS: usize>(&self, board: &Board<W, BANDS>, grids: usize) -> bool {
        let in_progress = self.started.min(Stacks::<W>::COUNT.into()) as u64;
        W::SHUFFLES
            && self.guesses >= GUESSES_OF_HARD_PUZZLES * self.jobs.searched
            && self.is_refuting(GUESSES_ON_TRUST * in_progress)
            && (board.with_fewer_solved(CELLS_OF_EASY_GRIDS[usize::from(BANDS == WIDE)]) & first_lanes(grids))
                .count_ones() as usize
                * 4
                >= grids
    }

    /// Whether the search is mostly refuting guesses. With many solutions it is not, and then any guess will do.
    #[inline(always)]
    pub(super) fn is_refuting(&self, guesses_on_trust: u64) -> bool {
        self.guesses <= GUESSES_PER_DEAD_END * self.dead_ends + guesses_on_trust
    }

    /// Each kind of split has a loop of its own, so that no branch depends on a grid's kind.
    #[inline(always)]
    fn split<const BANDS: usize>(
        &mut self,
        stuck: W,
        grids: LaneSet,
        choices: Choices<W, BANDS>,
        (scorer, board): (&Scorer<W, BANDS>, usize),
        work: &mut Work<'_>,
    ) {
        let (made, on_cells) = (grids & choices.made(), choices.on_cells());
        let (mut tops, node_limit) = ([0; MOST_LANES], work.limits.nodes.unwrap_or(0));
        stuck.store(&mut tops);
        self.stacks.reserve(stuck);
        for grid in lanes_of(made & !on_cells) {
            self.jobs.count_guess(tops[grid], node_limit, work);
            self.stacks.split(&mut tops[grid], scorer.branches(board, grid, choices.of(grid)));
        }
        let (mut splitting, mut untried) = (made & on_cells, [0; MOST_LANES]);
        for grid in lanes_of(splitting) {
            untried[grid] = self.stacks.get(tops[grid]).candidates(Cell(choices.of(grid)));
        }
        let is_ordered = work.enough == 1 && self.is_careful;
        // Each pass sets one candidate aside for later, until one is left.
        while splitting != 0 {
            for grid in lanes_of(std::mem::take(&mut splitting)) {
                let cell = Cell(choices.of(grid));
                // A digit that could go anywhere in the box is less likely to go here.
                let unlikely = if is_ordered {
                    untried[grid] & self.stacks.get(tops[grid]).anywhere_in_box(cell)
                } else {
                    0
                };
                let later = 1 << (if unlikely == 0 { untried[grid] } else { unlikely }).trailing_zeros();
                untried[grid] ^= later;
                let is_last = untried[grid].is_power_of_two();
                let now = if is_last { untried[grid] } else { 0 };
                self.jobs.count_guess(tops[grid], node_limit, work);
                self.stacks
                    .split(&mut tops[grid], [Branch { cell, digit: later }, Branch { cell, digit: now }]);
                splitting |= LaneSet::from(!is_last) << grid;
            }
            self.stacks.reserve(W::load(&tops));
        }
        self.guesses += u64::from(made.count_ones());
        self.ready.extend(W::load(&tops), grids);
    }
}
