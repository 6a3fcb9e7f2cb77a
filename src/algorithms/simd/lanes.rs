//! Moving grids between their slots and the lanes of words.

#![allow(unsafe_code, reason = "unchecked access to the slots, and prefetching")]

use std::marker::PhantomData;

use super::slot::{Digits, PLACES, PLACES_PER_BAND, Slot};
use super::word::{Block, MOST_LANES, Word, transpose, unrolled};

/// The bands that a lane holds: a whole grid's, or one of them.
pub(super) const WIDE: usize = 3;
pub(super) const NARROW: usize = 1;

/// Three for its bands, and one to spare.
pub(super) const LANES_OF_NARROW_GRID: usize = 4;

/// False for a spare lane.
#[inline(always)]
pub(super) fn is_used<const BANDS: usize>(lane: usize) -> bool {
    BANDS == WIDE || lane % LANES_OF_NARROW_GRID < 3
}

/// For each lane of a word, `BANDS` bands of some slot. The bounds are checked once, and not at every access.
///
/// Places move in groups of eight, which is what a block holds.
pub(super) struct Lanes<'a, W, const BANDS: usize> {
    slots: *mut u8,
    /// In bytes.
    starts: [u32; MOST_LANES],
    borrowed: PhantomData<(&'a mut [Slot], W)>,
}

impl<'a, W: Word, const BANDS: usize> Lanes<'a, W, BANDS> {
    const GROUPS: usize = (BANDS * PLACES_PER_BAND).div_ceil(8);
    /// Whether to move half a slot to or from a word at once, and not a group to or from each block.
    const BY_HALVES: bool = W::LANES == PLACES / 2 && BANDS == WIDE;

    /// The first lanes of `indices` give a slot for each grid.
    #[inline(always)]
    pub(super) fn new(slots: &'a mut [Slot], indices: W) -> Self {
        assert!(indices.saturating_minus(W::splat((slots.len() - 1) as u16)).is_zero());
        let mut starts = [0; MOST_LANES];
        for (lane, start) in starts[..W::LANES].iter_mut().enumerate() {
            let (slot, band) = match lane % LANES_OF_NARROW_GRID {
                _ if BANDS == WIDE => (indices.lane(lane), 0),
                band @ 0..3 => (indices.lane(lane / LANES_OF_NARROW_GRID), band),
                _ => (0, 0),
            };
            *start = u32::from(slot) * size_of::<Slot>() as u32
                + (band * PLACES_PER_BAND * size_of::<Digits>()) as u32;
        }
        Self { slots: slots.as_mut_ptr().cast(), starts, borrowed: PhantomData }
    }

    /// `N` places of a lane. They lie within its slot, which is plain numbers.
    #[inline(always)]
    fn places<const N: usize>(&self, lane: usize, first: usize) -> *mut [Digits; N] {
        assert!((3 - BANDS) * PLACES_PER_BAND + first + N <= PLACES);
        self.slots
            .wrapping_add(self.starts[..W::LANES][lane] as usize)
            .cast::<Digits>()
            .wrapping_add(first)
            .cast()
    }

    /// Copies each lane's places into that lane of `words`.
    #[inline(always)]
    pub(super) fn gather(&self, words: &mut [W]) {
        if !W::SHUFFLES {
            for lane in (0..W::LANES).filter(|&lane| is_used::<BANDS>(lane)) {
                for (place, word) in words.iter_mut().enumerate() {
                    // SAFETY: `places` has checked the pointer, and nothing writes to the slots meanwhile.
                    word.lanes_mut()[lane] = unsafe { *self.places::<1>(lane, place) }[0];
                }
            }
        } else if Self::BY_HALVES {
            unrolled!(half in [0, 1] => {
                let mut groups = [[W::ZERO; 8]; 4];
                unrolled!(lane in 0..8 => {
                    let mut halves = [W::ZERO; 4];
                    unrolled!(block in [0, 1, 2, 3] => {
                        // SAFETY: as above.
                        halves[block] = W::load(unsafe { &*self.places::<32>(block * 8 + lane, half * 32) });
                    });
                    [groups[0][lane], groups[1][lane], groups[2][lane], groups[3][lane]] = W::transpose_blocks(halves);
                });
                unrolled!(group in [0, 1, 2, 3] => set_group(words, half * 4 + group, groups[group]));
            });
        } else {
            unrolled!(group in 0..8 => if group < Self::GROUPS {
                let mut rows = [W::ZERO; 8];
                unrolled!(lane in 0..8 => {
                    // SAFETY: as above.
                    rows[lane] = W::of_blocks(|block| unsafe { &*self.places::<8>(block * 8 + lane, group * 8).cast() });
                });
                set_group(words, group, rows);
            });
        }
    }

    /// The reverse.
    #[inline(always)]
    pub(super) fn scatter(&mut self, words: &[W]) {
        if !W::SHUFFLES {
            for lane in (0..W::LANES).filter(|&lane| is_used::<BANDS>(lane)) {
                for (place, word) in words.iter().enumerate() {
                    // SAFETY: `places` has checked the pointer, and the slots are borrowed for writing.
                    unsafe { *self.places(lane, place) = [word.lanes()[lane]] };
                }
            }
        } else if Self::BY_HALVES {
            unrolled!(half in [0, 1] => {
                let mut groups = [[W::ZERO; 8]; 4];
                unrolled!(group in [0, 1, 2, 3] => groups[group] = group_of(words, half * 4 + group));
                unrolled!(lane in 0..8 => {
                    let [a, b, c, d] = &groups;
                    let halves = W::transpose_blocks([a[lane], b[lane], c[lane], d[lane]]);
                    unrolled!(block in [0, 1, 2, 3] => {
                        // SAFETY: as above.
                        halves[block].store(unsafe { &mut *self.places::<32>(block * 8 + lane, half * 32) });
                    });
                });
            });
        } else {
            // The last group runs over into the next band, so it is written first.
            unrolled!(group in [6, 5, 4, 3, 2, 1, 0] => if group < Self::GROUPS {
                let rows = group_of(words, group);
                unrolled!(lane in 0..8 => for block in 0..W::BLOCKS {
                    // SAFETY: as above.
                    unsafe { *self.places::<8>(block * 8 + lane, group * 8).cast() = rows[lane].block(block) }
                });
            });
        }
    }
}

/// Each block of `rows` has a group of one lane's places. Those past the end of `words` are dropped.
#[inline(always)]
fn set_group<W: Word>(words: &mut [W], group: usize, rows: [W; 8]) {
    let places = transpose(rows);
    unrolled!(index in 0..8 => if let Some(word) = words.get_mut(group * 8 + index) {
        *word = places[index];
    });
}

/// The reverse, with zeros past the end.
#[inline(always)]
fn group_of<W: Word>(words: &[W], group: usize) -> [W; 8] {
    let mut places = [W::ZERO; 8];
    unrolled!(index in 0..8 => places[index] = *words.get(group * 8 + index).unwrap_or(&W::ZERO));
    transpose(places)
}

/// Eight places of a slot, as their bytes.
#[inline(always)]
pub(super) fn block_at(slot: &Slot, first: usize) -> &Block {
    // SAFETY: the two have the same size, and any bits are valid bytes.
    unsafe { &*slot.0[first..][..8].as_ptr().cast() }
}

#[inline(always)]
pub(super) fn bytes_of<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: it is the same memory, and any bits are valid bytes.
    unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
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
