//! From the triads of a solved grid to its digits. Each cell has the one digit that its two triads share.

use super::lanes::block_at;
use super::slot::{ALL, CELLS, Cell, PLACES_PER_BAND, Slot};
use super::word::{Block, NOTHING, Word, unrolled};

/// The cells at which an answer's blocks start. Each band is two that overlap.
const STARTS: [usize; 6] = [0, 11, 27, 38, 54, 65];

/// For each block of an answer, where its cells find their triads: the horizontal and the vertical one among
/// the low bytes of the band's first 16 places, or else the vertical one among its last eight places.
const SOURCES: [[Block; 3]; 6] = {
    let (mut sources, mut entry) = ([[[NOTHING; 16]; 3]; 6], 0);
    while entry < 6 * 16 {
        let (block, index) = (entry / 16, entry % 16);
        let cell = STARTS[block] + index;
        let [row, column] = Cell::at(cell / 9, cell % 9).places();
        sources[block][0][index] = (row % PLACES_PER_BAND) as u8;
        match column % PLACES_PER_BAND {
            place @ 0..16 => sources[block][1][index] = place as u8,
            place => sources[block][2][index] = 2 * (place + 8 - PLACES_PER_BAND) as u8,
        }
        entry += 1;
    }
    sources
};

/// A digit is the sum of one of these for each half of the low byte of its set. For 9 that byte is empty.
const DIGIT_OF_NIBBLE: [Block; 2] = [
    [5, 253, 254, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    [4, 0, 1, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0],
];

static DIGIT_OF_SET: [u8; 512] = {
    let (mut digits, mut digit) = ([0; 512], 0);
    while digit < 9 {
        digits[1 << digit] = digit + 1;
        digit += 1;
    }
    digits
};

#[inline(always)]
pub(super) fn write_answer<W: Word>(slot: &Slot, answer: &mut [u8; CELLS]) {
    if !W::SHUFFLES {
        unrolled!(row in 0..9 => unrolled!(column in 0..9 => {
            let [horizontal, vertical] = Cell::at(row, column).places();
            let set = slot.0[horizontal] & slot.0[vertical] & ALL;
            answer[row * 9 + column] = DIGIT_OF_SET[usize::from(set)];
        }));
        return;
    }
    unrolled!(first in [0, 1, 2, 3, 4, 5] => if first.is_multiple_of(W::BLOCKS) {
        let digits = digits_of::<W>(slot, first);
        unrolled!(index in [0, 1, 2, 3] => if let Some(&start) = STARTS[first..].get(index) && index < W::BLOCKS {
            answer[start..][..16].copy_from_slice(&digits.block(index));
        });
    });
}

/// A word's worth of an answer's blocks, from the `first`.
#[inline(always)]
fn digits_of<W: Word>(slot: &Slot, first: usize) -> W {
    let (mut places, mut sources) = ([W::ZERO; 3], [W::ZERO; 3]);
    unrolled!(part in 0..3 => {
        let in_band = [0, 8, PLACES_PER_BAND - 8][part];
        places[part] = W::of_blocks(|index| block_at(slot, (first + index) % 6 / 2 * PLACES_PER_BAND + in_band));
        sources[part] = W::of_blocks(|index| &SOURCES[(first + index) % 6][part]);
    });
    let low_bytes = (places[0] & W::splat(0xFF)).pack(places[1] & W::splat(0xFF));
    let sets =
        low_bytes.look_up(sources[0]) & (low_bytes.look_up(sources[1]) | places[2].look_up(sources[2]));
    let low = W::table(&DIGIT_OF_NIBBLE[0]).look_up(sets & W::splat_byte(15));
    low.bytes_plus(W::table(&DIGIT_OF_NIBBLE[1]).look_up(sets.shifted_down(4) & W::splat_byte(15)))
}
