//! 32 lanes in a 512-bit register.

use std::arch::x86_64::*;

use super::scoring;
use super::word256::{positions, rotation_of_threes};
use crate::algorithms::simd::backend::register::*;
use crate::algorithms::simd::scorer::CellScorer;
use crate::algorithms::simd::slot::{CANDIDATES_OF_GIVEN, CELLS, Digits, PADDED, Slot};
use crate::algorithms::simd::word::{LaneSet, Tops, Word};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Word512(__m512i);

bit_operators!(Word512: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Zip for Word512 {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        vector!([Self(_mm512_unpacklo_epi16(self.0, other.0)), Self(_mm512_unpackhi_epi16(self.0, other.0))])
    }
}

impl Word for Word512 {
    lane_access!(32);
    combinators! {
        without(a, b) = _mm512_andnot_si512(b, a);
        plus(a, b) = _mm512_add_epi16(a, b);
        saturating_minus(a, b) = _mm512_subs_epu16(a, b);
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self(vector!(_mm512_set1_epi16(value.cast_signed())))
    }

    #[inline(always)]
    fn where_zero(self, test: Self) -> Self {
        Self(vector!(_mm512_maskz_mov_epi16(test.zero_lanes(), self.0)))
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        vector!(_mm512_testn_epi16_mask(self.0, self.0))
    }

    #[inline(always)]
    fn if_any(self, fallback: Self) -> Self {
        Self(vector!(_mm512_mask_mov_epi16(self.0, self.zero_lanes(), fallback.0)))
    }

    #[inline(always)]
    fn if_three_or_more(self, superset: Self) -> Self {
        let fewer = vector!(_mm512_cmplt_epu16_mask(_mm512_popcnt_epi16(self.0), Self::splat(3).0));
        Self(vector!(_mm512_mask_mov_epi16(self.0, fewer, superset.0)))
    }

    /// Takes 16 cells at a time. Each half of the lanes is transposed in 8x8 blocks, and then the
    /// two halves trade blocks.
    #[inline(always)]
    fn gather<const L: usize>(tops: &Tops<'_, L>, cells: &mut [Self; CELLS]) {
        tops.gather_cell(80, &mut cells[80]);
        for (block, cells) in cells.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let lower = transpose(load_rows(tops, 0, block * 16));
            let upper = transpose(load_rows(tops, 16, block * 16));
            for cell in 0..8 {
                let (lower, upper) = (lower[cell].0, upper[cell].0);
                cells[cell] = Self(vector!(_mm512_shuffle_i64x2::<0b10_00_10_00>(lower, upper)));
                cells[cell + 8] = Self(vector!(_mm512_shuffle_i64x2::<0b11_01_11_01>(lower, upper)));
            }
        }
    }

    #[inline(always)]
    fn scatter<const L: usize>(cells: &[Self; CELLS], tops: &mut Tops<'_, L>) {
        tops.scatter_cell(80, &cells[80]);
        let lower_blocks = vector!(_mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11));
        let upper_blocks = vector!(_mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15));
        for (block, cells) in cells.as_chunks::<16>().0.iter().enumerate() {
            let (mut lower, mut upper) = ([Self::ZERO; 8], [Self::ZERO; 8]);
            for cell in 0..8 {
                let (Self(first), Self(second)) = (cells[cell], cells[cell + 8]);
                lower[cell] = Self(vector!(_mm512_permutex2var_epi64(first, lower_blocks, second)));
                upper[cell] = Self(vector!(_mm512_permutex2var_epi64(first, upper_blocks, second)));
            }
            store_rows(transpose(lower), tops, 0, block * 16);
            store_rows(transpose(upper), tops, 16, block * 16);
        }
    }

    #[inline(always)]
    fn rotate_threes<const BY: usize>(self) -> Self {
        Self(vector!(_mm512_shuffle_epi8(self.0, Self::load(&const { rotation_of_threes(BY) }).0)))
    }

    #[inline(always)]
    fn positions(bytes: &[u8; PADDED], value: u8) -> u128 {
        positions(bytes, value)
    }

    #[inline(always)]
    fn best_choice(scorer: &CellScorer, choices: u128) -> usize {
        scoring::best_of_first_sixteen(scorer, choices)
    }

    #[inline(always)]
    fn encode(givens: &[u8; CELLS], slot: &mut Slot) {
        let table = vector!(_mm512_zextsi256_si512(load_half(&CANDIDATES_OF_GIVEN)));
        for (part, in_grid) in IN_GRID.into_iter().enumerate() {
            // SAFETY: the mask leaves out the bytes past the 81st.
            let givens = unsafe { _mm256_maskz_loadu_epi8(in_grid, givens[part * 32..].as_ptr().cast()) };
            let cells = vector!(_mm512_maskz_permutexvar_epi16(in_grid, _mm512_cvtepu8_epi16(givens), table));
            Self(cells).store(&mut slot.0[part * 32..]);
        }
    }

    #[inline(always)]
    fn decode(slot: &Slot, digits: &mut [u8; CELLS]) {
        for (part, in_grid) in IN_GRID.into_iter().enumerate() {
            let cells = Self::load(&slot.0[part * 32..]);
            let found = vector!(_mm512_cvtepi16_epi8(_mm512_popcnt_epi16((cells ^ cells.minus_one()).0)));
            // SAFETY: the mask leaves out the bytes past the 81st.
            unsafe { _mm256_mask_storeu_epi8(digits[part * 32..].as_mut_ptr().cast(), in_grid, found) }
        }
    }
}

/// The lanes of a slot's three words that are cells and not padding.
const IN_GRID: [LaneSet; 3] = [LaneSet::MAX, LaneSet::MAX, (1 << (CELLS - 64)) - 1];

/// Sixteen cells of sixteen lanes, two lanes to a word.
#[inline(always)]
fn load_rows<const L: usize>(tops: &Tops<'_, L>, first_lane: usize, first_cell: usize) -> [Word512; 8] {
    let mut rows = [Word512::ZERO; 8];
    for (index, row) in rows.iter_mut().enumerate() {
        let low = load_half(&tops.get(first_lane + index)[first_cell..]);
        let high = load_half(&tops.get(first_lane + index + 8)[first_cell..]);
        *row = Word512(vector!(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)));
    }
    rows
}

#[inline(always)]
fn store_rows<const L: usize>(
    rows: [Word512; 8],
    tops: &mut Tops<'_, L>,
    first_lane: usize,
    first_cell: usize,
) {
    for (index, &Word512(row)) in rows.iter().enumerate() {
        let (low, high) = vector!((_mm512_castsi512_si256(row), _mm512_extracti64x4_epi64::<1>(row)));
        store_half(low, &mut tops.get_mut(first_lane + index)[first_cell..]);
        store_half(high, &mut tops.get_mut(first_lane + index + 8)[first_cell..]);
    }
}

#[inline(always)]
fn load_half(from: &[Digits]) -> __m256i {
    // SAFETY: the slice is cut to the 32 bytes that are read.
    unsafe { _mm256_loadu_si256(from[..16].as_ptr().cast()) }
}

#[inline(always)]
fn store_half(half: __m256i, to: &mut [Digits]) {
    // SAFETY: the slice is cut to the 32 bytes that are written.
    unsafe { _mm256_storeu_si256(to[..16].as_mut_ptr().cast(), half) }
}
