//! Moving grids between their slots and the lanes of words.

#![allow(unsafe_code, reason = "unchecked access to the slots, and prefetching")]

use std::marker::PhantomData;

use super::rules::BoxCells;
use super::slot::{Digits, GROUPS_PER_BAND, Group, NINTH_CELLS, Slot, place_in_band};
use super::word::{Block, MOST_LANES, Word, transpose, unrolled};

/// For each lane of `WORDS` words, `BANDS` bands of some slot. The bounds are checked once, and not at every access.
pub(super) struct Lanes<'a, W, const BANDS: usize, const WORDS: usize = 1> {
    starts: [[*mut Block; MOST_LANES]; WORDS],
    borrowed: PhantomData<(&'a mut [Slot], W)>,
}

impl<'a, W: Word, const BANDS: usize, const WORDS: usize> Lanes<'a, W, BANDS, WORDS> {
    /// `first_band` gives each lane's, by word and lane, counting through all the slots.
    #[inline(always)]
    pub(super) fn new(slots: &'a mut [Slot], first_band: impl Fn(usize, usize) -> u32) -> Self {
        let (mut starts, mut highest) = ([[std::ptr::null_mut(); MOST_LANES]; WORDS], 0);
        let (blocks, bands) = (slots.as_mut_ptr().cast::<Block>(), slots.len() * 3);
        for (word, starts) in starts.iter_mut().enumerate() {
            for (lane, start) in starts[..W::LANES].iter_mut().enumerate() {
                let band = first_band(word, lane);
                (*start, highest) = (blocks.wrapping_add(band as usize * GROUPS_PER_BAND), band.max(highest));
            }
        }
        assert!(highest as usize + BANDS <= bands);
        Self { starts, borrowed: PhantomData }
    }

    /// It points into the slots, which are plain numbers.
    #[inline(always)]
    fn block(&self, word: usize, lane: usize, band: usize, group: usize) -> *mut Block {
        assert!(band < BANDS && group < GROUPS_PER_BAND);
        // SAFETY: it comes from a reference. Read just once, all the starts would have to be spilled.
        let start = unsafe { std::ptr::from_ref(&self.starts[word][..W::LANES][lane]).read_volatile() };
        start.wrapping_add(band * GROUPS_PER_BAND + group)
    }

    /// Whether a box is best handed back by itself, as soon as it is done.
    pub(super) const SCATTERS_BY_BOX: bool = W::SHUFFLES && BANDS > 1 && W::BLOCKS < GROUPS_PER_BAND;

    /// Copies the cells of a band's three boxes out of the slots.
    #[inline(always)]
    pub(super) fn gather_band(&self, word: usize, band: usize, boxes: [&mut BoxCells<W>; 3]) {
        if !W::SHUFFLES {
            for (diagonal, cells) in boxes.into_iter().enumerate() {
                for lane in 0..W::LANES {
                    // SAFETY: as in `gather`.
                    let places = unsafe { &*self.band(word, lane, band) };
                    unrolled!(index in 0..9 => cells[index].lanes_mut()[lane] = places[place_in_band(diagonal, index)]);
                }
            }
        } else if W::BLOCKS == GROUPS_PER_BAND {
            let mut groups = [[W::ZERO; 8]; GROUPS_PER_BAND];
            unrolled!(lane in 0..8 => {
                let mut bands = [W::ZERO; 4];
                // SAFETY: as in `gather`.
                unrolled!(block in [0, 1, 2, 3] => bands[block] = W::load(unsafe { &*self.band(word, block * 8 + lane, band) }));
                [groups[0][lane], groups[1][lane], groups[2][lane], groups[3][lane]] = W::transpose_blocks(bands);
            });
            let ninth_cells = transpose(groups[NINTH_CELLS]);
            unrolled!(diagonal in 0..3 => *boxes[diagonal] = with_ninth(transpose(groups[diagonal]), ninth_cells[diagonal]));
        } else {
            let ninth_cells = self.gather(word, band, NINTH_CELLS);
            unrolled!(diagonal in 0..3 => *boxes[diagonal] = with_ninth(self.gather(word, band, diagonal), ninth_cells[diagonal]));
        }
    }

    /// The reverse, for the first word. Where it scatters by box, only the ninth cells are left to do.
    #[inline(always)]
    pub(super) fn scatter_band(&mut self, band: usize, boxes: [&BoxCells<W>; 3]) {
        let mut ninth_cells = [W::ZERO; 8];
        unrolled!(diagonal in 0..3 => ninth_cells[diagonal] = boxes[diagonal][8]);
        if !W::SHUFFLES {
            for (diagonal, cells) in boxes.into_iter().enumerate() {
                for lane in 0..W::LANES {
                    // SAFETY: as in `scatter`.
                    let places = unsafe { &mut *self.band(0, lane, band) };
                    unrolled!(index in 0..9 => places[place_in_band(diagonal, index)] = cells[index].lanes()[lane]);
                }
            }
        } else if W::BLOCKS == GROUPS_PER_BAND {
            let [a, b, c] = [
                transpose(first_eight(boxes[0])),
                transpose(first_eight(boxes[1])),
                transpose(first_eight(boxes[2])),
            ];
            let ninth_cells = transpose(ninth_cells);
            unrolled!(lane in 0..8 => {
                let bands = W::transpose_blocks([a[lane], b[lane], c[lane], ninth_cells[lane]]);
                // SAFETY: as in `scatter`.
                unrolled!(block in [0, 1, 2, 3] => bands[block].store(unsafe { &mut *self.band(0, block * 8 + lane, band) }));
            });
        } else {
            if !Self::SCATTERS_BY_BOX {
                unrolled!(diagonal in 0..3 => self.scatter_box(band, diagonal, boxes[diagonal]));
            }
            self.scatter(band, NINTH_CELLS, ninth_cells);
        }
    }

    /// All but its ninth cell.
    #[inline(always)]
    pub(super) fn scatter_box(&mut self, band: usize, diagonal: usize, cells: &BoxCells<W>) {
        self.scatter(band, diagonal, first_eight(cells));
    }

    #[inline(always)]
    fn band(&self, word: usize, lane: usize, band: usize) -> *mut [Digits; 8 * GROUPS_PER_BAND] {
        self.block(word, lane, band, 0).cast()
    }

    /// A word for each place of a group, with each lane's candidates there.
    #[inline(always)]
    pub(super) fn gather(&self, word: usize, band: usize, group: usize) -> [W; 8] {
        let mut rows = [W::ZERO; 8];
        unrolled!(lane in 0..8 => {
            let mut blocks = [&[0; 16]; 4];
            for (index, block) in blocks[..W::BLOCKS].iter_mut().enumerate() {
                // SAFETY: `block` has checked the pointer, and nothing writes to the slots meanwhile.
                *block = unsafe { &*self.block(word, index * 8 + lane, band, group) };
            }
            rows[lane] = W::from_blocks(blocks);
        });
        transpose(rows)
    }

    /// The reverse of [`gather`](Self::gather), for the first word.
    #[inline(always)]
    fn scatter(&mut self, band: usize, group: usize, places: [W; 8]) {
        let rows = transpose(places);
        unrolled!(lane in 0..8 => for block in 0..W::BLOCKS {
            // SAFETY: `block` has checked the pointer, and the slots are borrowed for writing.
            unsafe { *self.block(0, block * 8 + lane, band, group) = rows[lane].block(block) }
        });
    }
}

#[inline(always)]
fn with_ninth<W>([a, b, c, d, e, f, g, h]: [W; 8], ninth: W) -> BoxCells<W> {
    [a, b, c, d, e, f, g, h, ninth]
}

#[inline(always)]
fn first_eight<W: Copy>(&[a, b, c, d, e, f, g, h, _]: &BoxCells<W>) -> [W; 8] {
    [a, b, c, d, e, f, g, h]
}

/// One of a slot's groups, as its bytes.
#[inline(always)]
pub(super) fn group_of(slot: &Slot, group: usize) -> &Block {
    let group: &Group = &slot.0.as_chunks().0[group];
    // SAFETY: the two have the same size, and any bits are valid bytes.
    unsafe { &*std::ptr::from_ref(group).cast() }
}

/// Asks for some items to be fetched before they are needed. They may lie past the end.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], first: usize, count: usize) {
    for _line in 0..(count * size_of::<T>()).div_ceil(64) {
        let _address = items.as_ptr().wrapping_add(first).cast::<i8>().wrapping_add(_line * 64);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has this instruction, and it accepts any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}
