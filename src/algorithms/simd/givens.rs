//! From a puzzle's givens straight to triads in the lanes.

use super::board::{Board, WIDE};
use super::lanes::is_used;
use super::rules::{BoxCells, Triads, triads_of};
use super::slot::{ALL, CELLS, Digits};
use super::word::{Block, MOST_LANES, Word, transpose_bytes, unrolled};

/// A blank's is empty.
const SET_OF_GIVEN: [Digits; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];

/// A band's 27 cells are taken as two blocks that overlap. The second starts here.
const SECOND_BLOCK: usize = 27 - 16;

impl<W: Word, const BANDS: usize> Board<W, BANDS> {
    /// Fills the board with the first puzzles, repeating the last if there are too few.
    #[inline(always)]
    pub(super) fn load(&mut self, puzzles: &[[u8; CELLS]]) {
        W::stage(
            #[inline(always)]
            || {
                let mut starts = [&puzzles[0][..27 * BANDS]; MOST_LANES];
                for (lane, start) in starts[..W::LANES].iter_mut().enumerate() {
                    let (grid, band) = (lane / Self::LANES_PER_GRID, lane % Self::LANES_PER_GRID % 3);
                    *start = &puzzles[grid.min(puzzles.len() - 1)][27 * band..][..27 * BANDS];
                }
                unrolled!(band in 0..3 => if band < BANDS {
                    let givens = transposed::<W, BANDS>(&starts, puzzles.len(), 27 * band);
                    let mut by_stack = [[[W::ZERO; 3]; 2]; 3];
                    unrolled!(stack in 0..3 => {
                        let mut cells = [W::ZERO; 9];
                        unrolled!(index in 0..9 => cells[index] = givens[index / 3 * 9 + stack * 3 + index % 3]);
                        by_stack[stack] = triads_of_givens(&cells);
                    });
                    unrolled!(diagonal in 0..3 => {
                        let by_band = [by_stack[diagonal], by_stack[(diagonal + 1) % 3], by_stack[(diagonal + 2) % 3]];
                        self.triads[band][diagonal] = if BANDS == WIDE { by_band[band] } else { of_each_band(by_band) };
                    });
                });
            },
        );
    }
}

/// A word for each of 27 cells, from the `first`, with the set of each lane's given there.
#[inline(always)]
fn transposed<W: Word, const BANDS: usize>(
    lanes: &[&[u8]; MOST_LANES],
    grids: usize,
    first: usize,
) -> [W; 27] {
    let mut cells = [W::ZERO; 27];
    if !W::SHUFFLES {
        let busy = W::LANES.min(grids * Board::<W, BANDS>::LANES_PER_GRID);
        for lane in (0..busy).filter(|&lane| is_used::<BANDS>(lane)) {
            for (cell, &given) in cells.iter_mut().zip(&lanes[lane][first..][..27]) {
                cell.lanes_mut()[lane] = SET_OF_GIVEN[usize::from(given) % 16];
            }
        }
        // Lanes that were written one by one are to be read as words, from memory.
        std::hint::black_box(&mut cells);
        return cells;
    }
    let (low, high) = (W::table(&const { bytes_of_sets(0) }), W::table(&const { bytes_of_sets(1) }));
    unrolled!(start in [SECOND_BLOCK, 0] => {
        let block = |lane: usize| lanes[lane % W::LANES][first + start..].first_chunk().unwrap_or(&[0; 16]);
        let mut rows = [W::ZERO; 8];
        unrolled!(lane in 0..8 => rows[lane] = W::of_blocks(|index| block(index * 8 + lane)));
        let pairs = transpose_bytes(rows);
        unrolled!(pair in 0..8 => {
            let sets = low.look_up(pairs[pair]).zip_bytes(high.look_up(pairs[pair]));
            [cells[start + 2 * pair], cells[start + 2 * pair + 1]] = sets;
        });
    });
    cells
}

const fn bytes_of_sets(byte: usize) -> Block {
    let (mut bytes, mut given) = ([0; 16], 0);
    while given < bytes.len() {
        bytes[given] = SET_OF_GIVEN[given].to_le_bytes()[byte];
        given += 1;
    }
    bytes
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
        // Left to see the mask, the compiler would work on a portable word lane by lane.
        let mask = if W::SHUFFLES { mask } else { std::hint::black_box(mask) };
        unrolled!(way in [0, 1] => unrolled!(line in 0..3 => {
            triads[way][line] = triads[way][line] | (choices[band][way][line] & mask);
        }));
    });
    triads
}
