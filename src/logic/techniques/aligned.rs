//! Aligned exclusion: list the ways to fill two or three cells, strike out those that repeat a digit
//! or leave nothing for a cell that sees them all (an *excluder*), and keep the candidates still used.

use super::{Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::{Board, Marks};
use crate::logic::geometry::peers;
use crate::logic::sets::{Cells, Mask};
use crate::logic::step::Pattern;

const PAIR: Difficulty = Difficulty::new(62, "aligned pair exclusion");
const TRIPLET: Difficulty = Difficulty::new(75, "aligned triplet exclusion");

/// An excluder matters only if the aligned cells can take all its candidates. What a single excluder
/// could show, a subset or a wing has shown already, so two must matter.
struct Excluders {
    all: Cells,
    /// For each set of digits, those that have no other candidate.
    within: [Cells; 512],
}

impl Excluders {
    fn new(board: &Board, all: Cells) -> Self {
        let mut within = [all; 512];
        for digits in (0..511usize).rev() {
            let missing = digits.trailing_ones() as usize;
            within[digits] = within[digits | 1 << missing] - board.places(missing);
        }
        Self { all, within }
    }

    /// Those of `cells` that matter to aligned cells with these `digits`, if there are enough.
    #[inline]
    fn among(&self, cells: Cells, digits: Mask) -> Option<Cells> {
        Some(cells & self.within[usize::from(digits.0)]).filter(|cells| cells.has_several())
    }

    /// Each two empty cells that see two excluders in common: by the higher cell, then the lower.
    fn bases(&self, board: &Board) -> impl Iterator<Item = (usize, usize)> {
        board.empty().into_iter().flat_map(move |high| {
            let lows = board.empty().below(high) & seeing_two(self.all & peers(high));
            lows.into_iter().map(move |low| (low, high))
        })
    }
}

/// The cells that see at least two of `cells`.
#[inline]
fn seeing_two(cells: Cells) -> Cells {
    let count = |(once, twice): (Cells, Cells), cell| (once | peers(cell), twice | once & peers(cell));
    cells.into_iter().fold((Cells::NONE, Cells::NONE), count).1
}

pub(super) fn pair(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let excluders = Excluders::new(board, board.pairs_and_triples().0);
    excluders.bases(board).find_map(|(low, high)| {
        let excluders =
            excluders.among(peers(low) & peers(high), board.candidates(low) | board.candidates(high))?;
        conclude(board, search, PAIR, [low, high], used_by_pair(board, [low, high], excluders), excluders)
    })
}

pub(super) fn triplet(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let (pairs, triples) = board.pairs_and_triples();
    let excluders = Excluders::new(board, pairs | triples);
    excluders.bases(board).find_map(|(low, high)| {
        let common = excluders.all & peers(low) & peers(high);
        let mut thirds = (excluders.all & seeing_two(common)).without(low).without(high);
        if excluders.all.contains(high) {
            // These three have been tried already, with `high` as the third.
            thirds -= if peers(high).contains(low) { Cells::ALL } else { peers(high) }.below(high);
        }
        let digits = board.candidates(low) | board.candidates(high);
        let mut try_third = |third| {
            let excluders = excluders.among(common & peers(third), digits | board.candidates(third))?;
            let cells = [low, high, third];
            conclude(board, search, TRIPLET, cells, used_by_triplet(board, cells, excluders), excluders)
        };
        let beside_low = (thirds & peers(low)).into_iter().find_map(&mut try_third);
        beside_low.or_else(|| ((thirds & peers(high)) - peers(low)).into_iter().find_map(try_third))
    })
}

/// The digits that the last cell cannot take, once the others have `taken` theirs.
#[inline]
fn ruled_out(board: &Board, excluders: Cells, taken: Mask) -> Mask {
    excluders.into_iter().fold(Mask::NONE, |digits, excluder| match board.candidates(excluder) - taken {
        Mask::NONE => Mask::ALL,
        left if left.has_several() => digits,
        left => digits | left,
    })
}

/// For each of two cells, the candidates that are part of some possible filling.
fn used_by_pair(board: &Board, [low, high]: [usize; 2], excluders: Cells) -> [Mask; 2] {
    let mut used = [Mask::NONE; 2];
    for first in board.candidates(low).into_iter().map(Mask::of) {
        let repeated = if peers(low).contains(high) { first } else { Mask::NONE };
        let fitting = board.candidates(high) - repeated - ruled_out(board, excluders, first);
        if !fitting.is_empty() {
            used = [used[0] | first, used[1] | fitting];
        }
    }
    used
}

/// The same for three cells.
fn used_by_triplet(board: &Board, cells: [usize; 3], excluders: Cells) -> [Mask; 3] {
    let link = |a: usize, b: usize| if peers(cells[a]).contains(cells[b]) { Mask::ALL } else { Mask::NONE };
    let (first_second, first_third, second_third) = (link(0, 1), link(0, 2), link(1, 2));
    let candidates = cells.map(|cell| board.candidates(cell));
    let mut used = [Mask::NONE; 3];
    for first in candidates[0].into_iter().map(Mask::of) {
        for second in (candidates[1] - (first & first_second)).into_iter().map(Mask::of) {
            let repeated = first & first_third | second & second_third;
            let fitting = candidates[2] - repeated - ruled_out(board, excluders, first | second);
            if !fitting.is_empty() {
                used = [used[0] | first, used[1] | second, used[2] | fitting];
            }
        }
    }
    used
}

#[inline]
fn conclude<const N: usize>(
    board: &Board,
    search: &mut StepSearch<'_>,
    difficulty: Difficulty,
    cells: [usize; N],
    used: [Mask; N],
    excluders: Cells,
) -> Option<Finding> {
    if cells.map(|cell| board.candidates(cell)) == used {
        return None;
    }
    let mut removals = Marks::default();
    for (cell, used) in cells.into_iter().zip(used) {
        (board.candidates(cell) - used).into_iter().for_each(|digit| removals[digit] |= Cells::of(cell));
    }
    search.explain(|| {
        let aligned = Cells::from_iter(cells);
        let reason = format!(
            "any way to fill {aligned} that uses such a candidate repeats a digit in a unit \
             or leaves nothing for one of {excluders}"
        );
        let cells = (aligned | excluders).into_iter().collect();
        (reason, Pattern { cells, ..Pattern::of(board.marks_of(Mask::ALL, excluders)) })
    });
    Finding::removing(difficulty, removals)
}
