//! Turning one grid's digits into a slot and back, by byte shuffles, for both widths.
//!
//! A band is 27 bytes in reading order, taken as two blocks that overlap, and 32 in a slot's order.

use std::arch::x86_64::*;

use crate::algorithms::simd::backend::register::vector;
use crate::algorithms::simd::lanes::group_of;
use crate::algorithms::simd::slot::{Bytes, CELLS, PLACE_OF, Slot};
use crate::algorithms::simd::word::Block;

/// Where the second block of a band starts, in reading order.
const SECOND: usize = 27 - 16;
/// A shuffle gives 0 for this index.
const NOTHING: u8 = 0x80;

/// By band, the shuffles that give each block in one order from each block in the other.
type Shuffles = [[[Block; 2]; 2]; 3];

/// To a slot's order, and from it.
const SHUFFLES: (Shuffles, Shuffles) = {
    let (mut to_slot, mut from_slot) = ([[[[NOTHING; 16]; 2]; 2]; 3], [[[[NOTHING; 16]; 2]; 2]; 3]);
    let mut byte = 0;
    while byte < 96 {
        let (band, block, index) = (byte / 32, byte / 16 % 2, byte % 16);
        let place = PLACE_OF[band * 27 + block * SECOND + index] as usize % 32;
        to_slot[band][place / 16][block][place % 16] = index as u8;
        from_slot[band][block][place / 16][index] = place as u8 % 16;
        byte += 1;
    }
    (to_slot, from_slot)
};

#[inline(always)]
pub(super) fn register(bytes: &Block) -> __m128i {
    // SAFETY: any bits are a valid register.
    unsafe { std::mem::transmute(*bytes) }
}

#[inline(always)]
pub(super) fn bytes(register: __m128i) -> Block {
    // SAFETY: any bits are valid bytes.
    unsafe { std::mem::transmute(register) }
}

#[inline(always)]
fn shuffled([first, second]: [__m128i; 2], [of_first, of_second]: &[Block; 2]) -> __m128i {
    vector!(_mm_or_si128(
        _mm_shuffle_epi8(first, register(of_first)),
        _mm_shuffle_epi8(second, register(of_second))
    ))
}

#[inline(always)]
pub(super) fn encode(givens: &[u8; CELLS], slot: &mut Slot) {
    let low = register(&[255, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0]);
    let high = register(&[1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
    let mut groups = slot.0.as_chunks_mut::<8>().0.iter_mut();
    for (givens, shuffles) in givens.as_chunks::<27>().0.iter().zip(&SHUFFLES.0) {
        let (Some(first), Some(second)) = (givens.first_chunk(), givens.last_chunk()) else { return };
        let blocks = [register(first), register(second)];
        for shuffles in shuffles {
            // Where both blocks give nothing there is no cell, and that must not pass for a blank.
            let no_cell = vector!(_mm_and_si128(
                _mm_and_si128(register(&shuffles[0]), register(&shuffles[1])),
                register(&[NOTHING; 16])
            ));
            let givens = vector!(_mm_or_si128(shuffled(blocks, shuffles), no_cell));
            let (low, high) = vector!((_mm_shuffle_epi8(low, givens), _mm_shuffle_epi8(high, givens)));
            for (cells, group) in vector!([_mm_unpacklo_epi8(low, high), _mm_unpackhi_epi8(low, high)])
                .into_iter()
                .zip(&mut groups)
            {
                // SAFETY: any bits are valid sets.
                *group = unsafe { std::mem::transmute::<__m128i, [u16; 8]>(cells) };
            }
        }
    }
}

#[inline(always)]
pub(super) fn decode(slot: &Slot, answer: &mut [u8; CELLS]) {
    let digit_of_nibble = register(&[1, 2, 3, 6, 4, 0, 7, 0, 0, 5, 9, 0, 0, 8, 0, 0]);
    for (band, (answer, shuffles)) in answer.as_chunks_mut::<27>().0.iter_mut().zip(&SHUFFLES.1).enumerate() {
        let blocks = [nibbles(slot, band * 4), nibbles(slot, band * 4 + 2)];
        for (start, shuffles) in [0, SECOND].into_iter().zip(shuffles) {
            let digits = vector!(_mm_shuffle_epi8(digit_of_nibble, shuffled(blocks, shuffles)));
            answer[start..][..16].copy_from_slice(&bytes(digits));
        }
    }
}

/// A byte for each solved cell of two groups, which tells its digit.
#[inline(always)]
fn nibbles(slot: &Slot, group: usize) -> __m128i {
    vector!({
        let cells = _mm256_set_m128i(register(group_of(slot, group + 1)), register(group_of(slot, group)));
        // Multiplied by this de Bruijn number, each single bit leaves a different top nibble.
        let nibbles = _mm256_srli_epi16::<12>(_mm256_mullo_epi16(cells, _mm256_set1_epi16(0x09AF)));
        _mm_packus_epi16(_mm256_castsi256_si128(nibbles), _mm256_extracti128_si256::<1>(nibbles))
    })
}

#[inline(always)]
pub(super) fn places_of(bytes: &Bytes, value: u8) -> u128 {
    let mut places = 0;
    for (band, bytes) in bytes.0.as_chunks::<32>().0.iter().enumerate() {
        // SAFETY: the chunk is the 32 bytes that are read.
        let bytes = unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) };
        let bits =
            vector!(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(value.cast_signed()))));
        places |= u128::from(bits.cast_unsigned()) << (band * 32);
    }
    places
}
