//! From a puzzle's digits to triads, and from a solution's triads back to digits.

use super::board::{Board, WIDE, is_used};
use super::lanes::block_at;
use super::rules::{BoxCells, Triads, triads_of};
use super::slot::{ALL, CELLS, Cell, PLACES_PER_BAND, Slot};
use super::word::{Block, NOTHING, Word, transpose_bytes, unrolled};

/// By given, the low and the high byte of its set. A blank's is empty.
const SET_OF_GIVEN: [Block; 2] =
    [[0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]];

/// A band's 27 cells are taken as two blocks that overlap. The second starts here.
const SECOND_BLOCK: usize = 27 - 16;

impl<W: Word, const BANDS: usize> Board<W, BANDS> {
    /// Fills the board with the first puzzles, repeating the last if there are too few.
    #[inline(always)]
    pub(super) fn load(&mut self, puzzles: &[[u8; CELLS]]) {
        W::stage(
            #[inline(always)]
            || {
                let mut starts = [&puzzles[0][..27 * BANDS]; 32];
                for (lane, start) in starts[..W::LANES].iter_mut().enumerate() {
                    let (grid, band) = (lane / Self::LANES_PER_GRID, lane % Self::LANES_PER_GRID % 3);
                    *start = &puzzles[grid.min(puzzles.len() - 1)][27 * band..][..27 * BANDS];
                }
                unrolled!(band in 0..3 => if band < BANDS {
                    let (givens, mut by_stack) = (transposed::<W, BANDS>(&starts, puzzles.len(), 27 * band), [[[W::ZERO; 3]; 2]; 3]);
                    unrolled!(stack in 0..3 => {
                        let mut cells = [W::ZERO; 9];
                        unrolled!(index in 0..9 => cells[index] = givens[index / 3 * 9 + stack * 3 + index % 3]);
                        by_stack[stack] = triads_of_givens(&cells);
                    });
                    unrolled!(diagonal in 0..3 => self.triads[band % BANDS][diagonal] = if BANDS == WIDE {
                        by_stack[(band + diagonal) % 3]
                    } else {
                        of_each_band([by_stack[diagonal], by_stack[(diagonal + 1) % 3], by_stack[(diagonal + 2) % 3]])
                    });
                });
            },
        );
    }
}

/// A word for each of 27 cells, from the `first`, with the set of each lane's given there.
#[inline(always)]
fn transposed<W: Word, const BANDS: usize>(lanes: &[&[u8]; 32], grids: usize, first: usize) -> [W; 27] {
    let mut cells = [W::ZERO; 27];
    if !W::SHUFFLES {
        let busy = W::LANES.min(grids * Board::<W, BANDS>::LANES_PER_GRID);
        for lane in (0..busy).filter(|&lane| is_used::<BANDS>(lane)) {
            for (cell, &given) in cells.iter_mut().zip(&lanes[lane][first..][..27]) {
                cell.lanes_mut()[lane] = const { [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0] }
                    [usize::from(given) % 16];
            }
        }
        std::hint::black_box(&mut cells);
        return cells;
    }
    let (low, high) = (W::table(&SET_OF_GIVEN[0]), W::table(&SET_OF_GIVEN[1]));
    unrolled!(start in [SECOND_BLOCK, 0] => {
        let block = |lane: usize| lanes[lane % W::LANES][first + start..].first_chunk().unwrap_or(&[0; 16]);
        let mut rows = [W::ZERO; 8];
        unrolled!(lane in 0..8 => rows[lane] = W::from_blocks([block(lane), block(lane + 8), block(lane + 16), block(lane + 24)]));
        let pairs = transpose_bytes(rows);
        unrolled!(pair in 0..8 => {
            let sets = low.look_up(pairs[pair]).zip_bytes(high.look_up(pairs[pair]));
            [cells[start + 2 * pair], cells[start + 2 * pair + 1]] = sets;
        });
    });
    cells
}

/// Each triad gets its own givens, and the digits that the box is not given. If one is given twice it gets none
/// of those, which is a fault.
#[inline(always)]
fn triads_of_givens<W: Word>(cells: &BoxCells<W>) -> Triads<W> {
    let [[a, b, c], [d, e, f]] = triads_of(cells);
    let mut sum = cells[0];
    unrolled!(index in 0..8 => sum = sum.plus(cells[index + 1]));
    let given = a | b | c;
    let open = (W::splat(ALL) ^ given).where_zero(sum ^ given);
    [[a | open, b | open, c | open], [d | open, e | open, f | open]]
}

/// For a narrow board: the first triads in the lanes of the first band, and so on.
#[inline(always)]
fn of_each_band<W: Word>(choices: [Triads<W>; 3]) -> Triads<W> {
    let mut triads = [[W::ZERO; 3]; 2];
    unrolled!(band in 0..3 => {
        let mask = W::table(&(0xFFFF_0000_0000_0000_FFFF_u128 << (16 * band)).to_le_bytes());
        let mask = if W::SHUFFLES { mask } else { std::hint::black_box(mask) };
        unrolled!(way in [0, 1] => unrolled!(line in 0..3 => triads[way][line] = triads[way][line] | (choices[band][way][line] & mask)));
    });
    triads
}

/// For each block of an answer, where its cells find their triads: the horizontal and the vertical one among
/// the low bytes of the band's first 16 places, or else the vertical one among its last eight places.
const SOURCES: [[Block; 3]; 6] = {
    let (mut sources, mut entry) = ([[[NOTHING; 16]; 3]; 6], 0);
    while entry < 6 * 16 {
        let (block, index) = (entry / 16, entry % 16);
        let cell = block / 2 * 27 + block % 2 * SECOND_BLOCK + index;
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

/// Writes the digits of a solved grid. Each cell has the one digit that its two triads share.
#[inline(always)]
pub(super) fn write_answer<W: Word>(slot: &Slot, answer: &mut [u8; CELLS]) {
    if !W::SHUFFLES {
        unrolled!(row in 0..9 => unrolled!(column in 0..9 => {
            let [horizontal, vertical] = Cell::at(row, column).places();
            answer[row * 9 + column] = DIGIT_OF_SET[usize::from(slot.0[horizontal] & slot.0[vertical] & ALL)];
        }));
        return;
    }
    unrolled!(first in [0, 1, 2, 3, 4, 5] => if first % W::BLOCKS == 0 {
        let blocks = [first, (first + 1) % 6, (first + 2) % 6, (first + 3) % 6];
        let (mut places, mut sources) = ([W::ZERO; 3], [W::ZERO; 3]);
        unrolled!(part in 0..3 => {
            let start = |index: usize| blocks[index] / 2 * PLACES_PER_BAND + [0, 8, PLACES_PER_BAND - 8][part];
            places[part] = W::from_blocks([block_at(slot, start(0)), block_at(slot, start(1)), block_at(slot, start(2)), block_at(slot, start(3))]);
            sources[part] = W::from_blocks([&SOURCES[blocks[0]][part], &SOURCES[blocks[1]][part], &SOURCES[blocks[2]][part], &SOURCES[blocks[3]][part]]);
        });
        let (low_bytes, nibble) = ((places[0] & W::splat(0xFF)).pack(places[1] & W::splat(0xFF)), W::splat_byte(15));
        let sets = low_bytes.look_up(sources[0]) & (low_bytes.look_up(sources[1]) | places[2].look_up(sources[2]));
        let low = W::table(&DIGIT_OF_NIBBLE[0]).look_up(sets & nibble);
        let digits = low.bytes_plus(W::table(&DIGIT_OF_NIBBLE[1]).look_up(sets.shifted_down(4) & nibble));
        unrolled!(index in [0, 1, 2, 3] => if index < W::BLOCKS && first + index < 6 {
            let start = blocks[index] / 2 * 27 + blocks[index] % 2 * SECOND_BLOCK;
            answer[start..][..16].copy_from_slice(&digits.block(index));
        });
    });
}
