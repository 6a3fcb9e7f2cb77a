//! Where the scorer keeps the byte for each grid, cell and digit.
//!
//! A word has twice as many bytes as lanes, so each block has two *halves* of eight. They hold two wide boards,
//! or the lower five and the higher four digits of a narrow one.

use std::marker::PhantomData;

use crate::algorithms::simd::board::{Board, Boxes, NARROW, WIDE};
use crate::algorithms::simd::lanes::bytes_of;
use crate::algorithms::simd::rules::BoxCells;
use crate::algorithms::simd::slot::Cell;
use crate::algorithms::simd::split::{FIRST_LINE, LINES, Split};
use crate::algorithms::simd::word::{Block, Word, rotation_of_threes, unrolled};

/// Something for each column, by the diagonal on which a band meets it.
pub(super) type Columns<W> = [[W; 3]; 3];

/// Each cell's candidates, three digits to a byte.
pub(super) type Threes<W, const BANDS: usize> = [Boxes<BoxCells<W>, BANDS>; 3];

/// Where to look for the digit of a split on a line.
#[derive(Clone, Copy)]
struct LineSplit {
    line: u8,
    bit: u8,
    offset: u16,
}

pub(super) struct Layout<W, const BANDS: usize>(PhantomData<W>);

impl<W: Word, const BANDS: usize> Layout<W, BANDS> {
    /// The digits in each half.
    pub(super) const DIGITS: usize = if BANDS == WIDE { 9 } else { 5 };

    /// For each line, the offset of each cell's word and band.
    const OFFSETS: &'static [[u16; 16]; LINES] = &{
        let (mut offsets, mut entry) = ([[0; 16]; LINES], 0);
        while entry < LINES * 9 {
            let cell = Cell::in_line(entry / 9, entry % 9).0 as usize;
            offsets[entry / 9][entry % 9] =
                (cell % (27 * BANDS) * size_of::<W>() + cell / (27 * BANDS)) as u16;
            entry += 1;
        }
        offsets
    };

    const LINE_SPLITS: &'static [LineSplit; 256] = &{
        let (mut splits, mut number) = ([LineSplit { line: 0, offset: 0, bit: 0 }; 256], 0);
        while number < 9 * LINES {
            let (digit, line) = (number / LINES, (number % LINES) as u8);
            let (half, in_half) = (digit / Self::DIGITS, digit % Self::DIGITS);
            let offset = (in_half / 3 * 27 * BANDS * size_of::<W>() + half * 8) as u16;
            splits[FIRST_LINE as usize + number] = LineSplit { line, offset, bit: 1 << (in_half % 3) };
            number += 1;
        }
        splits
    };

    /// A cell of each board, three digits to a byte.
    #[inline(always)]
    pub(super) fn in_threes(first: W, second: W) -> [W; 3] {
        let (six, last) = if BANDS == WIDE {
            (
                (first & W::splat(63)).pack(second & W::splat(63)),
                first.shifted_down(6).pack(second.shifted_down(6)),
            )
        } else {
            ((first & W::splat(31)).pack(first.shifted_down(5)), W::ZERO)
        };
        [six & W::splat_byte(7), six.shifted_down(3) & W::splat_byte(7), last]
    }

    /// The cells of a line that have the digit of a split on it, a bit for each.
    #[inline(always)]
    pub(super) fn cells_of(threes: &Threes<W, BANDS>, board: usize, grid: usize, split: Split) -> u16 {
        let LineSplit { line, bit, offset } = Self::LINE_SPLITS[usize::from(split)];
        let (offsets, lane) = (&Self::OFFSETS[usize::from(line)], grid * Board::<W, BANDS>::LANES_PER_GRID);
        let first = usize::from(offset) + lane / 8 * 16 + board * 8 + lane % 8;
        let (bytes, mut found) =
            (&bytes_of(threes.as_flattened().as_flattened().as_flattened())[first..], 0u32);
        unrolled!(index in 0..9 => found = found * 2 + u32::from(bytes[usize::from(offsets[8 - index])] & bit));
        (found >> bit.trailing_zeros()) as u16
    }

    /// The same byte everywhere or, on a narrow board, one that grows by so much with each band and half.
    #[inline(always)]
    pub(super) fn numbered(first: u8, by_band: u8, by_half: u8) -> W {
        let narrow: Block = std::array::from_fn(|byte| {
            (first + byte as u8 % 4 * by_band).wrapping_add(byte as u8 / 8 * by_half)
        });
        if BANDS == WIDE { W::splat_byte(first) } else { W::table(&narrow) }
    }

    /// A sum over the digits, from one over each half's.
    #[inline(always)]
    pub(super) fn over_digits(sums: W) -> W {
        let other_half = W::table(&[8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7]);
        if BANDS == WIDE { sums } else { sums.bytes_saturating_plus(sums.look_up(other_half)) }
    }

    /// On a narrow board, the bytes of the band that is `BY` further down, wrapping round.
    #[inline(always)]
    pub(super) fn below<const BY: usize>(bytes: W) -> W {
        if BANDS == WIDE { bytes } else { bytes.look_up(W::table(&const { rotation_of_threes(BY, 1) })) }
    }

    /// Sums down the columns, as the next band meets them. On a narrow board, that adds those of the other lanes.
    #[inline(always)]
    pub(super) fn carried_down([a, b, c]: Columns<W>, plus: impl Fn(W, W) -> W) -> Columns<W> {
        let mut columns = [b, c, a];
        if BANDS == NARROW {
            unrolled!(column in 0..3 => {
                let sum = plus(plus(a[column], Self::below::<2>(b[column])), Self::below::<1>(c[column]));
                columns[0][column] = sum;
                (columns[1][column], columns[2][column]) = (Self::below::<1>(sum), Self::below::<2>(sum));
            });
        }
        columns
    }
}
