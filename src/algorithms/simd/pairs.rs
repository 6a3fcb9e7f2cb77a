//! The quick choice of a guess, for a grid that almost any guess will settle.
//!
//! It takes a *pair*, which is a cell with two candidates, whose digits are elsewhere in both of its lines, and
//! in other pairs. Then either guess is likely to solve more cells. It needs no look-ups, so every back end has it.

use super::board::{Board, Boxes, WIDE, neighbours};
use super::rules::{BoxCells, Triads, in_several, triads_of};
use super::split::{Choices, NEVER};
use super::word::{LaneSet, Word, unrolled};

/// A lane holds a cell's number, and above it a cost in these units.
const UNIT: u16 = 0x100;
/// The cost starts at [`NEVER`], and falls by this much for a cell that may be chosen.
const ON_OFFER: u16 = 64 * UNIT;
/// It rises for each line that lacks one of a pair's digits outside the box.
const MISSING_FROM_LINE: u16 = 4 * UNIT;
/// It falls for each line, and for the box, where another pair has one of them.
const SHARED_IN_LINE: u16 = 2 * UNIT;
const SHARED_IN_BOX: u16 = UNIT;

/// The memory to work in: a board's candidates, in only the cells that are pairs.
pub(super) struct Pairs<W, const BANDS: usize> {
    cells: Boxes<BoxCells<W>, BANDS>,
    triads: Boxes<Triads<W>, BANDS>,
}

impl<W: Word, const BANDS: usize> Pairs<W, BANDS> {
    pub(super) const NONE: Self =
        Self { cells: [[[W::ZERO; 9]; 3]; BANDS], triads: Board::<W, BANDS>::EMPTY.triads };

    #[inline(always)]
    pub(super) fn find(&mut self, board: &Board<W, BANDS>) {
        W::stage(
            #[inline(always)]
            || {
                for band in 0..BANDS {
                    for diagonal in 0..3 {
                        let mut cells = board.cells(band, diagonal);
                        unrolled!(index in 0..9 => {
                            cells[index] = cells[index].where_any(cells[index].without_lowest().if_single());
                        });
                        (self.cells[band][diagonal], self.triads[band][diagonal]) =
                            (cells, triads_of(&cells));
                    }
                }
            },
        );
    }

    /// The grids in which no more than so many were found.
    #[inline(always)]
    pub(super) fn with_few(&self, few: u16) -> LaneSet {
        let mut count = W::ZERO;
        for pair in self.cells.as_flattened().as_flattened() {
            count = count.plus(pair.least(W::splat(1)));
        }
        let count = Board::<W, BANDS>::over_bands(count, W::plus);
        Board::<W, BANDS>::where_zero(count.saturating_minus(W::splat(few)))
    }

    /// The best of those that were found. A grid that has none gets no split.
    #[inline(always)]
    pub(super) fn choose(&self, board: &Board<W, BANDS>) -> Choices<W, BANDS> {
        W::stage(
            #[inline(always)]
            || self.cheapest(board),
        )
    }

    #[inline(always)]
    fn cheapest(&self, board: &Board<W, BANDS>) -> Choices<W, BANDS> {
        let (mut cheapest, mut cell) = (W::splat(u16::MAX), first_cells::<W, BANDS>());
        for band in 0..BANDS {
            for diagonal in 0..3 {
                let in_lines = either(neighbours(&board.triads, band, diagonal));
                let in_pairs = either(neighbours(&self.triads, band, diagonal));
                let in_box = in_several(self.triads[band][diagonal]);
                unrolled!(index in 0..9 => {
                    let (pair, lines) = (self.cells[band][diagonal][index], [index / 3, index % 3]);
                    let mut cost = cell.saturating_minus(W::splat(ON_OFFER).where_any(pair));
                    unrolled!(way in [0, 1] => {
                        let line = lines[way];
                        let (missing, shared) = (pair.without(in_lines[way][line]), pair & in_pairs[way][line]);
                        cost = cost.plus(W::splat(MISSING_FROM_LINE).where_any(missing));
                        cost = cost.saturating_minus(W::splat(SHARED_IN_LINE).where_any(shared));
                    });
                    cost = cost.saturating_minus(W::splat(SHARED_IN_BOX).where_any(pair & in_box));
                    (cheapest, cell) = (cheapest.least(cost).now(), cell.plus(W::splat(1)).now());
                });
            }
        }
        Choices::new(cheapest)
    }
}

/// The last resort: a cell with three candidates or fewer, or else with four, or else with more.
#[inline(always)]
pub(super) fn smallest_cell<W: Word, const BANDS: usize>(board: &Board<W, BANDS>) -> Choices<W, BANDS> {
    W::stage(
        #[inline(always)]
        || {
            let (mut cheapest, mut cell, unit) =
                (W::splat(u16::MAX), first_cells::<W, BANDS>(), W::splat(UNIT));
            for band in 0..BANDS {
                for diagonal in 0..3 {
                    for candidates in board.cells(band, diagonal) {
                        let past_one = candidates.without_lowest();
                        let past_three = past_one.without_lowest().without_lowest();
                        let size =
                            unit.where_any(past_three).plus(unit.where_any(past_three.without_lowest()));
                        let cost = cell.saturating_minus(W::splat(ON_OFFER).where_any(past_one)).plus(size);
                        (cheapest, cell) = (cheapest.least(cost), cell.plus(W::splat(1)));
                    }
                }
            }
            Choices::new(cheapest)
        },
    )
}

/// Each lane's first cell, at the cost of a split that is not on offer.
#[inline(always)]
fn first_cells<W: Word, const BANDS: usize>() -> W {
    let (mut cells, per_band) = (W::ZERO, if BANDS == WIDE { 0 } else { 27 });
    for (lane, cell) in (0..).zip(cells.lanes_mut()) {
        *cell = u16::from(NEVER) * UNIT + lane % 4 * per_band;
    }
    cells
}

#[inline(always)]
fn either<W: Word>([mut first, second]: [Triads<W>; 2]) -> Triads<W> {
    unrolled!(way in [0, 1] => unrolled!(line in 0..3 => first[way][line] = first[way][line] | second[way][line]));
    first
}
