//! The grids that are in the lanes.
//!
//! A wide board has a grid in each lane. A narrow one gives each band a lane of its own, so it has a third of
//! the words to work on, which is quicker when there are few grids. Code for both takes the bands that a lane
//! holds as its parameter `BANDS`.

use super::lanes::{LANES_OF_NARROW_GRID, Lanes};
pub(super) use super::lanes::{NARROW, WIDE};
use super::rules::{BoxCells, Triads, hidden_singles, in_several};
use super::slot::CELLS;
use super::word::{LaneSet, Word};

/// Something for each box that a lane holds, by band and then by diagonal.
pub(super) type Boxes<T, const BANDS: usize> = [[T; 3]; BANDS];

pub(super) struct Board<W, const BANDS: usize> {
    pub(super) triads: Boxes<Triads<W>, BANDS>,
    /// A measure of the solved cells, as the last sweep found it.
    pub(super) placed: [W; 2],
}

impl<W: Word, const BANDS: usize> Board<W, BANDS> {
    pub(super) const LANES_PER_GRID: usize = if BANDS == WIDE { 1 } else { LANES_OF_NARROW_GRID };
    pub(super) const GRIDS: usize = W::LANES / Self::LANES_PER_GRID;
    pub(super) const EMPTY: Self = Self { triads: [[[[W::ZERO; 3]; 2]; 3]; BANDS], placed: [W::ZERO; 2] };

    #[inline(always)]
    pub(super) fn gather(&mut self, lanes: &Lanes<'_, W, BANDS>) {
        W::stage(
            #[inline(always)]
            || lanes.gather(self.triads.as_flattened_mut().as_flattened_mut().as_flattened_mut()),
        );
    }

    #[inline(always)]
    pub(super) fn scatter(&self, lanes: &mut Lanes<'_, W, BANDS>) {
        W::stage(
            #[inline(always)]
            || lanes.scatter(self.triads.as_flattened().as_flattened().as_flattened()),
        );
    }

    #[inline(always)]
    pub(super) fn cells(&self, band: usize, diagonal: usize) -> BoxCells<W> {
        let triads = self.triads[band][diagonal];
        hidden_singles(triads, in_several(triads))
    }

    /// The grids that have no more than so many solved cells.
    #[inline(always)]
    pub(super) fn with_few_solved(&self, few: u16) -> LaneSet {
        let (sizes, nibbles) =
            (W::table(&[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]), W::splat_byte(15));
        let mut open = W::ZERO;
        for &triads in self.triads.as_flattened() {
            let digits = in_several(triads);
            open = open
                .plus(sizes.look_up(digits & nibbles))
                .plus(sizes.look_up(digits.shifted_down(4) & nibbles));
        }
        let open = Self::over_bands((open & W::splat(0xFF)).plus(open.shifted_down(8)), W::plus);
        Self::where_zero(W::splat(CELLS as u16 - few).saturating_minus(open))
    }

    /// For each grid, the combination of its lanes.
    #[inline(always)]
    pub(super) fn over_bands(word: W, combine: impl Fn(W, W) -> W) -> W {
        if BANDS == WIDE {
            word
        } else {
            combine(combine(word, word.rotate_threes::<1>()), word.rotate_threes::<2>())
        }
    }

    /// The grids that have only zeros.
    #[inline(always)]
    pub(super) fn where_zero(word: W) -> LaneSet {
        let zero = word.zero_lanes();
        if BANDS == WIDE {
            return zero;
        }
        // Moves every fourth bit next to the one before: first in twos, then fours, then all eight.
        let firsts = zero & zero >> 1 & zero >> 2 & 0x1111_1111;
        let twos = (firsts | firsts >> 3) & 0x0303_0303;
        let fours = (twos | twos >> 6) & 0x000F_000F;
        (fours | fours >> 12) & 0xFF
    }
}

/// The triads that continue those of a box, in its two neighbours each way. They lie on the other two diagonals.
#[inline(always)]
pub(super) fn neighbours<W: Word, const BANDS: usize>(
    boxes: &Boxes<Triads<W>, BANDS>,
    band: usize,
    diagonal: usize,
) -> [Triads<W>; 2] {
    let (next, last) = ((diagonal + 1) % 3, (diagonal + 2) % 3);
    let below = |diagonal: usize, by: usize| boxes[(band + by) % BANDS][diagonal][1];
    let ([a, b, c], [d, e, f]) = (below(next, 2), below(last, 1));
    let columns = if BANDS == WIDE {
        [[a, b, c], [d, e, f]]
    } else {
        [
            [a.rotate_threes::<2>(), b.rotate_threes::<2>(), c.rotate_threes::<2>()],
            [d.rotate_threes::<1>(), e.rotate_threes::<1>(), f.rotate_threes::<1>()],
        ]
    };
    [[boxes[band][next][0], columns[0]], [boxes[band][last][0], columns[1]]]
}
