//! The operations that a back end provides, and the memory that they work on.

#![allow(unsafe_code, reason = "unchecked access to the slots, and prefetching")]

use std::ops::{BitAnd, BitOr, BitXor};

use super::scorer::CellScorer;
use super::slot::{CANDIDATES_OF_GIVEN, CELLS, Digits, PADDED, Slot};

/// A set of lanes, a bit for each.
pub(super) type LaneSet = u32;

/// One register: a set of digits in each of [`LANES`](Self::LANES) lanes.
pub(super) trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const LANES: usize;
    const ZERO: Self;

    fn lanes(&self) -> &[Digits];
    fn lanes_mut(&mut self) -> &mut [Digits];

    /// The same value in every lane.
    fn splat(value: Digits) -> Self;

    /// The digits of `self` that are not in `other`.
    fn without(self, other: Self) -> Self;
    /// Wrapping addition.
    fn plus(self, other: Self) -> Self;
    fn saturating_minus(self, other: Self) -> Self;
    /// `self` in the lanes where `test` is zero, and zero in the others.
    fn where_zero(self, test: Self) -> Self;
    fn zero_lanes(self) -> LaneSet;

    /// Copies each lane's top slot into that lane of `cells`.
    fn gather<const L: usize>(tops: &Tops<'_, L>, cells: &mut [Self; CELLS]);
    /// The reverse of [`gather`](Self::gather).
    fn scatter<const L: usize>(cells: &[Self; CELLS], tops: &mut Tops<'_, L>);

    /// Reads the first lanes of a slice.
    #[inline(always)]
    fn load(from: &[Digits]) -> Self {
        let mut word = Self::ZERO;
        word.lanes_mut().copy_from_slice(&from[..Self::LANES]);
        word
    }

    #[inline(always)]
    fn store(self, to: &mut [Digits]) {
        to[..Self::LANES].copy_from_slice(self.lanes());
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        self.plus(Self::splat(Digits::MAX))
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.minus_one()
    }

    /// `self` where it is exactly one digit, otherwise zero.
    #[inline(always)]
    fn if_single(self) -> Self {
        // Subtracting one flips the bits up to the lowest digit. Any higher digit outweighs them.
        let below = self.minus_one();
        (self ^ below).saturating_minus(below)
    }

    /// `self` where it has a digit, otherwise `fallback`.
    #[inline(always)]
    fn if_any(self, fallback: Self) -> Self {
        self | fallback.where_zero(self)
    }

    /// `self` where it has three digits or more, otherwise `superset`.
    #[inline(always)]
    fn if_three_or_more(self, superset: Self) -> Self {
        self | superset.where_zero(self.without_lowest().without_lowest())
    }

    /// In each group of four lanes, the first three take the value `BY` places on, wrapping round
    /// among themselves. The fourth may take any.
    #[inline(always)]
    fn rotate_threes<const BY: usize>(self) -> Self {
        let mut rotated = self;
        for (to, from) in rotated.lanes_mut().chunks_exact_mut(4).zip(self.lanes().chunks_exact(4)) {
            (to[0], to[1], to[2]) = (from[BY % 3], from[(BY + 1) % 3], from[(BY + 2) % 3]);
        }
        rotated
    }

    /// The places of `value` among `bytes`, a bit for each.
    #[inline(always)]
    fn positions(bytes: &[u8; PADDED], value: u8) -> u128 {
        let mut flags = [0; PADDED];
        for (flag, &byte) in flags.iter_mut().zip(bytes) {
            *flag = u8::from(byte == value);
        }
        let mut positions = 0;
        for (group, &flags) in flags.as_chunks().0.iter().enumerate() {
            // The product collects the low bits of eight bytes in its top byte.
            let bits = u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            positions |= u128::from(bits) << (group * 8);
        }
        positions
    }

    /// A cell with a high score among `choices`, which is not empty.
    #[inline(always)]
    fn best_choice(scorer: &CellScorer, choices: u128) -> usize {
        scorer.best_of(choices)
    }

    /// Turns givens into candidates.
    #[inline(always)]
    fn encode(givens: &[u8; CELLS], slot: &mut Slot) {
        for (cell, &given) in slot.0.iter_mut().zip(givens) {
            *cell = CANDIDATES_OF_GIVEN[usize::from(given) % 16];
        }
    }

    /// Turns the candidates of a solved grid into digits.
    #[inline(always)]
    fn decode(slot: &Slot, digits: &mut [u8; CELLS]) {
        for (digit, cell) in digits.iter_mut().zip(&slot.0) {
            *digit = cell.trailing_zeros() as u8 + 1;
        }
    }
}

/// The slot that each lane is working on, with the bounds checked once and not at every access.
pub(super) struct Tops<'a, const L: usize> {
    slots: &'a mut [Slot],
    /// In bytes, which saves a multiplication at every access.
    offsets: [u32; L],
}

impl<'a, const L: usize> Tops<'a, L> {
    #[inline(always)]
    pub(super) fn new(slots: &'a mut [Slot], indexes: &[u32; L]) -> Self {
        let (mut highest, mut offsets) = (0, [0; L]);
        for (offset, &index) in offsets.iter_mut().zip(indexes) {
            (highest, *offset) = (index.max(highest), index.wrapping_mul(size_of::<Slot>() as u32));
        }
        assert!((highest as usize) < slots.len() && size_of_val(slots) <= u32::MAX as usize);
        Self { slots, offsets }
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> &[Digits] {
        // SAFETY: `new` checked that each offset is that of one of the slots, which are still borrowed.
        unsafe { &(*self.slots.as_ptr().byte_add(self.offsets[lane] as usize)).0 }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, lane: usize) -> &mut [Digits] {
        // SAFETY: as in `get`.
        unsafe { &mut (*self.slots.as_mut_ptr().byte_add(self.offsets[lane] as usize)).0 }
    }

    /// Gathers one cell, lane by lane. The vector back ends need it for the 81st.
    #[inline(always)]
    pub(super) fn gather_cell(&self, cell: usize, into: &mut impl Word) {
        for (lane, digits) in into.lanes_mut().iter_mut().enumerate() {
            *digits = self.get(lane)[cell];
        }
    }

    #[inline(always)]
    pub(super) fn scatter_cell(&mut self, cell: usize, from: &impl Word) {
        for (lane, &digits) in from.lanes().iter().enumerate() {
            self.get_mut(lane)[cell] = digits;
        }
    }
}

/// Asks for an item, of up to two cache lines, to be fetched before it is needed.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    let item = items.as_ptr().wrapping_add(index).cast::<i8>();
    for _address in [item, item.wrapping_add(64)] {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has this instruction, and it accepts any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}
