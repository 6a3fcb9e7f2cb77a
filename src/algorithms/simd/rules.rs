//! The rules of Sudoku, for one box.
//!
//! A [`Word`] is a set of digits for each of several grids, and every operation acts on each grid
//! separately, so the code reads as if for one. It has no branch that depends on a grid. A *triad* is
//! the three cells that a box shares with a row or a column.

use super::slot::ALL;
use super::word::{Word, unrolled};

/// The nine cells of a box, in reading order.
pub(super) type BoxCells<W> = [W; 9];

/// The candidates of a box's three horizontal and three vertical triads.
#[derive(Clone, Copy)]
pub(super) struct Triads<W> {
    pub(super) rows: [W; 3],
    pub(super) columns: [W; 3],
}

impl<W: Word> Triads<W> {
    #[inline(always)]
    pub(super) fn of(&[a, b, c, d, e, f, g, h, i]: &BoxCells<W>) -> Self {
        Self { rows: [a | b | c, d | e | f, g | h | i], columns: [a | d | g, b | e | h, c | f | i] }
    }
}

/// The digits that may lie in each of a box's three parallel triads, given the same triads of its
/// two neighbours: a digit can take one line here only if the neighbours can take the other two.
#[inline(always)]
pub(super) fn locked_candidates<W: Word>(p: [W; 3], q: [W; 3]) -> [W; 3] {
    [(p[1] & q[2]) | (p[2] & q[1]), (p[0] & q[2]) | (p[2] & q[0]), (p[0] & q[1]) | (p[1] & q[0])]
}

/// Where three digits are allowed in only one of three parallel triads, that triad allows nothing else.
#[inline(always)]
pub(super) fn hidden_triples<W: Word>([a, b, c]: [W; 3]) -> [W; 3] {
    [a.without_if_three_remain(b | c), b.without_if_three_remain(a | c), c.without_if_three_remain(a | b)]
}

#[inline(always)]
pub(super) fn restrict<W: Word>(cells: &mut BoxCells<W>, allowed: Triads<W>) {
    unrolled!(index in 0..9 => cells[index] = cells[index] & allowed.rows[index / 3] & allowed.columns[index % 3]);
}

/// Gives each digit that has one place in the box to that cell, and returns those that have several.
/// After [`locked_candidates`], that covers the digits with one place in a row or column too.
#[inline(always)]
pub(super) fn hidden_singles<W: Word>(cells: &mut BoxCells<W>) -> W {
    // Two cells differ in their row or in their column.
    let Triads { rows, columns } = Triads::of(cells);
    let in_several = in_two_or_more(rows) | in_two_or_more(columns);
    unrolled!(index in 0..9 => cells[index] = cells[index].without_if(in_several, cells[index].without(in_several)));
    in_several
}

#[inline(always)]
fn in_two_or_more<W: Word>([a, b, c]: [W; 3]) -> W {
    (a & b) | (c & (a | b))
}

/// The digits of a box's solved cells.
#[derive(Clone, Copy)]
pub(super) struct Singles<W> {
    pub(super) union: W,
    /// It differs from the union if a digit is there twice.
    sum: W,
}

/// Removes the digit of each solved cell from the rest of the box.
#[inline(always)]
pub(super) fn naked_singles<W: Word>(cells: &mut BoxCells<W>) -> Singles<W> {
    let (mut solved, mut union, mut sum) = ([W::ZERO; 9], W::ZERO, W::ZERO);
    unrolled!(index in 0..9 => {
        solved[index] = cells[index].if_single();
        (union, sum) = (union | solved[index], sum.plus(solved[index]));
    });
    unrolled!(index in 0..9 => cells[index] = cells[index].without(union) | solved[index]);
    Singles { union, sum }
}

/// Not zero if the box holds a digit twice, has lost a digit, or has a cell with no candidate.
#[inline(always)]
pub(super) fn faults<W: Word>(cells: &BoxCells<W>, in_several: W, singles: Singles<W>) -> W {
    let repeated = singles.sum ^ singles.union;
    // A digit with one place that did not get it was beaten to that cell by another.
    let lost = W::splat(ALL) ^ (in_several | singles.union);
    let mut least = cells[0];
    unrolled!(index in 0..8 => least = least.least(cells[index + 1]));
    repeated | lost | W::splat(1).saturating_minus(least)
}
