//! 16 lanes in a 256-bit register.

use std::arch::x86_64::*;

use super::scoring;
use crate::algorithms::simd::backend::register::*;
use crate::algorithms::simd::scorer::CellScorer;
use crate::algorithms::simd::slot::{CANDIDATES_OF_GIVEN, CELLS, Digits, PADDED, Slot};
use crate::algorithms::simd::word::{LaneSet, Tops, Word};

/// Needs only AVX2, unless `AVX512` allows more.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Word256<const AVX512: bool>(__m256i);

bit_operators!(Word256<AVX512>: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl<const AVX512: bool> Zip for Word256<AVX512> {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        vector!([Self(_mm256_unpacklo_epi16(self.0, other.0)), Self(_mm256_unpackhi_epi16(self.0, other.0))])
    }
}

impl<const AVX512: bool> Word for Word256<AVX512> {
    lane_access!(16);
    combinators! {
        without(a, b) = _mm256_andnot_si256(b, a);
        plus(a, b) = _mm256_add_epi16(a, b);
        saturating_minus(a, b) = _mm256_subs_epu16(a, b);
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self(vector!(_mm256_set1_epi16(value.cast_signed())))
    }

    #[inline(always)]
    fn where_zero(self, test: Self) -> Self {
        self & Self(vector!(_mm256_cmpeq_epi16(test.0, _mm256_setzero_si256())))
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        let zero = vector!(_mm256_cmpeq_epi16(self.0, _mm256_setzero_si256()));
        let bytes =
            vector!(_mm_packs_epi16(_mm256_castsi256_si128(zero), _mm256_extracti128_si256::<1>(zero)));
        vector!(_mm_movemask_epi8(bytes)).cast_unsigned()
    }

    #[inline(always)]
    fn gather<const L: usize>(tops: &Tops<'_, L>, cells: &mut [Self; CELLS]) {
        tops.gather_cell(80, &mut cells[80]);
        for (block, cells) in cells.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut rows = [Self::ZERO; 8];
            for (lane, row) in rows.iter_mut().enumerate() {
                let (low, high) = (&tops.get(lane)[block * 8..][..8], &tops.get(lane + 8)[block * 8..][..8]);
                // SAFETY: each slice is cut to the 16 bytes that are read.
                *row = Self(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) });
            }
            for (cell, column) in cells.iter_mut().zip(&transpose(rows)) {
                *cell = *column;
            }
        }
    }

    #[inline(always)]
    fn scatter<const L: usize>(cells: &[Self; CELLS], tops: &mut Tops<'_, L>) {
        tops.scatter_cell(80, &cells[80]);
        for (block, cells) in cells.as_chunks::<8>().0.iter().enumerate() {
            let mut columns = [Self::ZERO; 8];
            for (column, cell) in columns.iter_mut().zip(cells) {
                *column = *cell;
            }
            for (lane, &Self(row)) in transpose(columns).iter().enumerate() {
                store_half(vector!(_mm256_castsi256_si128(row)), &mut tops.get_mut(lane)[block * 8..]);
                store_half(
                    vector!(_mm256_extracti128_si256::<1>(row)),
                    &mut tops.get_mut(lane + 8)[block * 8..],
                );
            }
        }
    }

    #[inline(always)]
    fn rotate_threes<const BY: usize>(self) -> Self {
        Self(vector!(_mm256_shuffle_epi8(self.0, Self::load(&const { rotation_of_threes(BY) }).0)))
    }

    #[inline(always)]
    fn positions(bytes: &[u8; PADDED], value: u8) -> u128 {
        positions(bytes, value)
    }

    #[inline(always)]
    fn best_choice(scorer: &CellScorer, choices: u128) -> usize {
        if AVX512 { scoring::best_of_first_sixteen(scorer, choices) } else { scorer.best_of(choices) }
    }

    #[inline(always)]
    fn if_three_or_more(self, superset: Self) -> Self {
        if !AVX512 {
            return self | superset.where_zero(self.without_lowest().without_lowest());
        }
        let fewer = vector!(_mm256_cmplt_epu16_mask(_mm256_popcnt_epi16(self.0), Self::splat(3).0));
        Self(vector!(_mm256_mask_mov_epi16(self.0, fewer, superset.0)))
    }

    #[inline(always)]
    fn encode(givens: &[u8; CELLS], slot: &mut Slot) {
        // A byte shuffle is a table look-up: one for the low byte of the candidates, one for the high.
        let low = vector!(_mm_setr_epi8(-1, 1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0));
        let high = vector!(_mm_setr_epi8(1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        for (givens, cells) in givens.as_chunks::<16>().0.iter().zip(slot.0.as_chunks_mut::<16>().0) {
            // SAFETY: the chunk is the 16 bytes that are read.
            let givens = unsafe { _mm_loadu_si128(givens.as_ptr().cast()) };
            let (low, high) = vector!((_mm_shuffle_epi8(low, givens), _mm_shuffle_epi8(high, givens)));
            store_half(vector!(_mm_unpacklo_epi8(low, high)), cells);
            store_half(vector!(_mm_unpackhi_epi8(low, high)), &mut cells[8..]);
        }
        slot.0[80] = CANDIDATES_OF_GIVEN[usize::from(givens[80]) % 16];
    }

    #[inline(always)]
    fn decode(slot: &Slot, digits: &mut [u8; CELLS]) {
        // Multiplied by this de Bruijn number, each single bit leaves a different top nibble.
        let multiplier = Self::splat(0x09AF).0;
        let digit_of_nibble = vector!(_mm_setr_epi8(1, 2, 3, 6, 4, 0, 7, 0, 0, 5, 9, 0, 0, 8, 0, 0));
        for (cells, digits) in slot.0.as_chunks::<16>().0.iter().zip(digits.as_chunks_mut::<16>().0) {
            let nibbles =
                vector!(_mm256_srli_epi16::<12>(_mm256_mullo_epi16(Self::load(cells).0, multiplier)));
            let halves = vector!((_mm256_castsi256_si128(nibbles), _mm256_extracti128_si256::<1>(nibbles)));
            let found = vector!(_mm_shuffle_epi8(digit_of_nibble, _mm_packus_epi16(halves.0, halves.1)));
            // SAFETY: the chunk is the 16 bytes that are written.
            unsafe { _mm_storeu_si128(digits.as_mut_ptr().cast(), found) }
        }
        digits[80] = slot.0[80].trailing_zeros() as u8 + 1;
    }
}

#[inline(always)]
fn store_half(half: __m128i, to: &mut [Digits]) {
    // SAFETY: the slice is cut to the 16 bytes that are written.
    unsafe { _mm_storeu_si128(to[..8].as_mut_ptr().cast(), half) }
}

/// The byte shuffle that does [`Word::rotate_threes`], for both widths.
pub(super) const fn rotation_of_threes(by: usize) -> [Digits; 32] {
    let (mut pairs, mut lane) = ([0; 32], 0);
    while lane < pairs.len() {
        let source = (lane % 8 / 4 * 4 + (lane % 4 + by) % 3) as u8;
        pairs[lane] = Digits::from_le_bytes([2 * source, 2 * source + 1]);
        lane += 1;
    }
    pairs
}

/// [`Word::positions`], for both widths.
#[inline(always)]
pub(super) fn positions(bytes: &[u8; PADDED], value: u8) -> u128 {
    let mut positions = 0;
    for (group, bytes) in bytes.as_chunks::<32>().0.iter().enumerate() {
        // SAFETY: the chunk is the 32 bytes that are read.
        let bytes = unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) };
        let bits =
            vector!(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(value.cast_signed()))));
        positions |= u128::from(bits.cast_unsigned()) << (group * 32);
    }
    positions
}
