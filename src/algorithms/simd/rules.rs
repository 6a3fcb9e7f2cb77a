//! The rules of Sudoku, for one box.
//!
//! A [`Word`] is a set of digits for each of several grids, and every operation acts on each grid
//! separately, so the code reads as if for one. It has no branch that depends on a grid.

use super::word::{Word, unrolled};

/// The nine cells of a box, in reading order.
pub(super) type BoxCells<W> = [W; 9];

/// The candidates of a box's three horizontal triads, and of its three vertical ones.
pub(super) type Triads<W> = [[W; 3]; 2];

#[inline(always)]
pub(super) fn triads_of<W: Word>(&[a, b, c, d, e, f, g, h, i]: &BoxCells<W>) -> Triads<W> {
    [[a | b | c, d | e | f, g | h | i], [a | d | g, b | e | h, c | f | i]]
}

/// Given three parallel triads and the same three of the box's two neighbours: a digit can take one line here
/// only if the neighbours can take the other two.
#[inline(always)]
pub(super) fn locked_candidates<W: Word>([a, b, c]: [W; 3], p: [W; 3], q: [W; 3]) -> [W; 3] {
    [
        a & ((p[1] & q[2]) | (p[2] & q[1])),
        b & ((p[0] & q[2]) | (p[2] & q[0])),
        c & ((p[0] & q[1]) | (p[1] & q[0])),
    ]
}

/// Where three digits fit in only one of three parallel triads, nothing else fits there.
#[inline(always)]
pub(super) fn hidden_triples<W: Word>([a, b, c]: [W; 3]) -> [W; 3] {
    let shared = in_two_or_more([a, b, c]);
    [a.without_if_three_remain(shared), b.without_if_three_remain(shared), c.without_if_three_remain(shared)]
}

/// Where four digits fit in only one of three parallel triads there is no solution, so all three are emptied.
#[inline(always)]
pub(super) fn pigeonholes<W: Word>([a, b, c]: [W; 3]) -> [W; 3] {
    let (shared, mut too_many) = (in_two_or_more([a, b, c]), W::ZERO);
    for triad in [a, b, c] {
        too_many = too_many | triad.without(shared).without_lowest().without_lowest().without_lowest();
    }
    [a.where_zero(too_many), b.where_zero(too_many), c.where_zero(too_many)]
}

/// The digits that have several cells in the box. Two cells differ in their row or in their column.
#[inline(always)]
pub(super) fn in_several<W: Word>([rows, columns]: Triads<W>) -> W {
    in_two_or_more(rows) | in_two_or_more(columns)
}

#[inline(always)]
fn in_two_or_more<W: Word>([a, b, c]: [W; 3]) -> W {
    (a & b) | (c & (a | b))
}

/// The candidates of each cell: what both of its triads have or, if one of those digits has no other cell in the
/// box, just that. After [`locked_candidates`], this covers the digits with one cell in a row or column too.
#[inline(always)]
pub(super) fn hidden_singles<W: Word>([rows, columns]: Triads<W>, in_several: W) -> BoxCells<W> {
    let mut cells = [W::ZERO; 9];
    unrolled!(index in 0..9 => {
        let both = rows[index / 3] & columns[index % 3];
        cells[index] = both.without_if(in_several, both.without(in_several));
    });
    cells
}

/// The triads, once the digit of each solved cell has left the rest of the box, and those digits.
#[inline(always)]
pub(super) fn naked_singles<W: Word>(cells: &BoxCells<W>) -> (Triads<W>, W) {
    let (mut triads, mut solved) = ([[W::ZERO; 3]; 2], [[W::ZERO; 3]; 2]);
    // A cell at a time, so that each can leave its register.
    unrolled!(index in 0..9 => unrolled!(way in [0, 1] => {
        let (line, is_first) = if way == 0 { (index / 3, index.is_multiple_of(3)) } else { (index % 3, index < 3) };
        let (all, single) = (triads[way][line] | cells[index], solved[way][line] | cells[index].if_single());
        (triads[way][line], solved[way][line]) = if is_first { (all, single) } else { (all.now(), single.now()) };
    }));
    unrolled!(way in [0, 1] => unrolled!(line in 0..3 => {
        triads[way][line] = triads[way][line].without(solved[way][(line + 1) % 3] | solved[way][(line + 2) % 3]);
    }));
    (triads, solved[0][0] | solved[0][1] | solved[0][2])
}

/// Zero if the box has a cell with no candidate.
#[inline(always)]
pub(super) fn least_cell<W: Word>(cells: &BoxCells<W>) -> W {
    let [a, b, c, d, e, f, g, h, i] = *cells;
    a.least(b).least(c).least(d.least(e).least(f)).least(g.least(h).least(i))
}
