//! The step that splits stuck grids.

use super::{Frontier, Workspace};
use crate::algorithms::simd::board::{Board, NARROW, WIDE};
use crate::algorithms::simd::impact::Scorer;
use crate::algorithms::simd::jobs::Work;
use crate::algorithms::simd::pairs::smallest_cell;
use crate::algorithms::simd::slot::{ALL, Cell};
use crate::algorithms::simd::split::{Branch, Choices, cell_of, digit_of};
use crate::algorithms::simd::stacks::Stacks;
use crate::algorithms::simd::word::{LaneSet, Word, first_lanes, lanes_of};

/// A search that makes more splits than this for each dead end is finding solutions easily.
const SPLITS_PER_DEAD_END: u64 = 2;
/// That shows only after the first few: so many for a batch, and so many more for each puzzle in progress.
const SPLITS_ON_TRUST: [u64; 2] = [5, 3];
/// Choosing by impact costs more than it saves where puzzles take fewer splits than this.
const SPLITS_OF_HARD_PUZZLES: u64 = 9;
/// It pays on a board where a quarter of the grids have few pairs.
const FEW_PAIRS: u16 = 7;
/// Solved cells tell less, but are quicker to count, and a wide board has grids enough to make up for that.
const FEW_SOLVED: u16 = 33;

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
        // A narrow board needs its pairs either way, to count them.
        if BANDS == NARROW {
            pairs.find(&boards[0]);
        }
        self.is_careful = self.are_hard() && {
            let open =
                if BANDS == WIDE { boards[0].with_few_solved(FEW_SOLVED) } else { pairs.with_few(FEW_PAIRS) };
            (open & first_lanes(taken[0].1)).count_ones() as usize * 4 >= taken[0].1
        };
        if self.is_careful {
            if BANDS == WIDE {
                taken[1] = self.stuck.take(W::LANES);
                boards[1].gather(&self.stacks.lanes(taken[1].0));
            }
            choices = scorer.choose(boards);
        } else {
            if BANDS == WIDE {
                pairs.find(&boards[0]);
            }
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

    /// Whether the puzzles so far are such that choosing by impact may pay.
    #[inline(always)]
    pub(super) fn are_hard(&self) -> bool {
        let in_progress = self.started.min(Stacks::<W>::COUNT.into()) as u64;
        W::SHUFFLES
            && self.effort.splits >= SPLITS_OF_HARD_PUZZLES * self.jobs.searched
            && self.is_refuting(SPLITS_ON_TRUST[0] + SPLITS_ON_TRUST[1] * in_progress)
    }

    /// Whether the search is mostly refuting guesses. With many solutions it is not, and then any guess will do.
    #[inline(always)]
    pub(super) fn is_refuting(&self, splits_on_trust: u64) -> bool {
        self.effort.splits <= SPLITS_PER_DEAD_END * self.effort.dead_ends + splits_on_trust
    }

    /// Each kind of split has a loop of its own, so that no branch depends on a grid's kind.
    #[inline(always)]
    fn split<const BANDS: usize>(
        &mut self,
        mut tops: W,
        grids: LaneSet,
        choices: Choices<W, BANDS>,
        (scorer, board): (&Scorer<W, BANDS>, usize),
        work: &mut Work<'_>,
    ) {
        let (made, on_cells) = (grids & choices.made(), choices.on_cells());
        let (node_limit, is_ordered) =
            (work.limits.nodes.unwrap_or(u64::MAX), work.enough == 1 && self.is_careful);
        // The branches that are left and those to try last, a bit for each, and the digit of a split on a line.
        let [mut open, mut unlikely, mut digits] = [W::ZERO; 3];
        for grid in lanes_of(made & !on_cells) {
            let (grid, split) = (grid % W::LANES, choices.of(grid));
            let cells = scorer.cells_of(board, grid, split);
            self.jobs.count_guesses(tops.lane(grid), cells.count_ones() - 1, node_limit, work);
            (open.lanes_mut()[grid], digits.lanes_mut()[grid]) = (cells, digit_of(split));
        }
        for grid in lanes_of(made & on_cells) {
            let (grid, slot, cell) =
                (grid % W::LANES, self.stacks.get(tops.lane(grid)), Cell(choices.of(grid)));
            let candidates = slot.candidates(cell);
            self.jobs.count_guesses(tops.lane(grid), candidates.count_ones() - 1, node_limit, work);
            open.lanes_mut()[grid] = candidates;
            if is_ordered {
                // A digit that could go anywhere in the box is less likely to go here.
                unlikely.lanes_mut()[grid] = slot.anywhere_in_box(cell);
            }
        }
        // Each pass sets one branch aside for later, until one is left.
        let mut splitting = made;
        while splitting != 0 {
            let later = open.without_if(W::splat(ALL).without(unlikely), open & unlikely);
            let later = later ^ later.without_lowest();
            open = open ^ later;
            let more = open.without_lowest();
            // While there are more, the grid on top stays as it was, to be split again.
            let (later_digit, next_digit) =
                (digits | later.where_zero(digits), (digits | open.where_zero(digits)).where_zero(more));
            self.stacks.reserve(tops);
            for grid in lanes_of(splitting) {
                let split = choices.of(grid);
                let later = Branch { cell: cell_of(split, later.lane(grid)), digit: later_digit.lane(grid) };
                let next = Branch { cell: cell_of(split, open.lane(grid)), digit: next_digit.lane(grid) };
                self.stacks.split(tops.lane(grid), [later, next]);
            }
            tops = tops.plus(W::splat(Stacks::<W>::COUNT).where_any(open));
            splitting &= !more.zero_lanes();
        }
        self.effort.splits += u64::from(made.count_ones());
        self.ready.extend(tops, grids);
    }
}
