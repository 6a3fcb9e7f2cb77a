//! Scoring 16 guesses at once, with no loop for the processor to mispredict.
//!
//! A byte permutation looks up 64 cells of a grid in one instruction: four far peers of each choice.

use std::arch::x86_64::*;

use crate::algorithms::simd::backend::register::vector;
use crate::algorithms::simd::pairs::Pairs;
use crate::algorithms::simd::slot::{Bytes, CELLS, PLACE_OF, PLACES};

/// What [`Pairs::best`] gives, among the first 16 pairs in reading order. There are seldom more.
#[inline(always)]
pub(super) fn best_of_first_sixteen(pairs: &Pairs) -> usize {
    let (digits, weights) = (in_reading_order(&pairs.digits), in_reading_order(&pairs.weights));
    let size = vector!(_mm512_set1_epi8(pairs.weights.0[pairs.first()] as i8));
    let (low, high) =
        vector!((_mm512_cmpeq_epi8_mask(weights[0], size), _mm512_cmpeq_epi8_mask(weights[1], size)));
    let cells = first_sixteen(u128::from(high) << 64 | u128::from(low));
    let scores = score_sixteen(digits, weights, cells);
    // Beneath each score is its cell, which makes the highest rank name the winner.
    let ranks = vector!(_mm_max_epu16(_mm_unpacklo_epi8(cells, scores), _mm_unpackhi_epi8(cells, scores)));
    let lowest_inverted = vector!(_mm_minpos_epu16(_mm_xor_si128(ranks, _mm_set1_epi8(-1))));
    PLACE_OF[usize::from(!vector!(_mm_cvtsi128_si32(lowest_inverted)) as u8)].into()
}

#[inline(always)]
fn in_reading_order(bytes: &Bytes) -> [__m512i; 2] {
    /// Past the last cell, a place that is no cell's.
    const ORDER: [__m512i; 2] = {
        let mut places = [PLACES as u8 - 1; 128];
        places.split_at_mut(CELLS).0.copy_from_slice(&PLACE_OF);
        // SAFETY: any bits are valid registers.
        unsafe { std::mem::transmute::<[u8; 128], _>(places) }
    };
    [look_up(load_bytes(bytes), ORDER[0]), look_up(load_bytes(bytes), ORDER[1])]
}

/// The first 16 members of a set of cells, a byte each. If it has fewer, the first is repeated.
#[inline(always)]
fn first_sixteen(cells: u128) -> __m128i {
    let ([low_cells, high_cells], low, high) = (load_bytes(&NUMBERS), cells as u64, (cells >> 64) as u64);
    vector!({
        let first = _mm512_set1_epi8(cells.trailing_zeros() as i8);
        let low_list = _mm512_castsi512_si128(_mm512_mask_compress_epi8(first, low, low_cells));
        let high_list = _mm512_castsi512_si128(_mm512_mask_compress_epi8(first, high, high_cells));
        _mm_mask_expand_epi8(low_list, u16::MAX.unbounded_shl(low.count_ones()), high_list)
    })
}

/// The scores of 16 cells. Each quarter of a word holds one far peer of each of them.
#[inline(always)]
fn score_sixteen(digits: [__m512i; 2], weights: [__m512i; 2], cells: __m128i) -> __m128i {
    let cells = vector!(_mm512_broadcast_i32x4(cells));
    let own_digits = look_up(digits, cells);
    let (rows, columns) = (look_up(load_bytes(&ROWS), cells), look_up(load_bytes(&COLUMNS), cells));
    let mut sums = vector!(_mm512_setzero_si512());
    for (row_starts, peer_columns) in PEER_ROW_STARTS.into_iter().zip(PEER_COLUMNS) {
        sums = vector!({
            let peers = _mm512_add_epi8(
                _mm512_shuffle_epi8(row_starts, rows),
                _mm512_shuffle_epi8(peer_columns, columns),
            );
            let sharing = _mm512_test_epi8_mask(own_digits, look_up(digits, peers));
            _mm512_mask_add_epi8(sums, sharing, sums, look_up(weights, peers))
        });
    }
    vector!({
        let sums = _mm256_add_epi8(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64::<1>(sums));
        _mm_add_epi8(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums))
    })
}

/// For each cell, its number divided by `divisor`, modulo `modulus`.
const fn of_each_cell(divisor: usize, modulus: usize) -> Bytes {
    let (mut bytes, mut cell) = ([0; PLACES], 0);
    while cell < PLACES {
        bytes[cell] = (cell / divisor % modulus) as u8;
        cell += 1;
    }
    Bytes(bytes)
}

const NUMBERS: Bytes = of_each_cell(1, PLACES);
const ROWS: Bytes = of_each_cell(9, 9);
const COLUMNS: Bytes = of_each_cell(1, 9);

/// For each far peer and each of a cell's nine lines, the peer's line times `scale`. A move is the
/// lines to go within the box, plus three times the boxes to go; both wrap round.
const fn lines_after(moves: [usize; 16], scale: usize) -> [__m512i; 4] {
    let (mut lines, mut index) = ([0; 256], 0);
    while index < lines.len() {
        let (by, line) = (moves[index / 16], index % 16);
        lines[index] = (((line / 3 + by / 3) % 3 * 3 + (line + by) % 3) * scale) as u8;
        index += 1;
    }
    // SAFETY: any bits are valid registers.
    unsafe { std::mem::transmute::<[u8; 256], _>(lines) }
}

// Six peers in the row, six in the column, and four in the box.
const PEER_ROW_STARTS: [__m512i; 4] = lines_after([0, 0, 0, 0, 0, 0, 3, 4, 5, 6, 7, 8, 1, 1, 2, 2], 9);
const PEER_COLUMNS: [__m512i; 4] = lines_after([3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 1, 2, 1, 2], 1);

#[inline(always)]
fn look_up([low, high]: [__m512i; 2], cells: __m512i) -> __m512i {
    vector!(_mm512_permutex2var_epi8(low, cells, high))
}

/// The first 64 bytes and the other 32: together, a table for a byte permutation.
#[inline(always)]
fn load_bytes(bytes: &Bytes) -> [__m512i; 2] {
    let (low, high) = (bytes.0.as_ptr().cast(), bytes.0[64..].as_ptr().cast());
    // SAFETY: these are the 96 bytes of the array.
    unsafe { [_mm512_loadu_si512(low), _mm512_zextsi256_si512(_mm256_loadu_si256(high))] }
}
