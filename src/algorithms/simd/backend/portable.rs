//! Plain Rust for any processor: a word is an array, and the compiler vectorises the loops over it.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use super::kernel::Backend;
use crate::algorithms::simd::search::Search;
use crate::algorithms::simd::slot::Digits;
use crate::algorithms::simd::word::{Block, LaneSet, Word};

pub(super) const BACKEND: Backend = Backend {
    name: "portable",
    is_available: || true,
    kernel: |weights| Box::new(Search::<Portable>::new(weights)),
};

const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(in super::super) struct Portable([Digits; LANES]);

impl Portable {
    #[inline(always)]
    fn with(mut self, other: Self, operation: impl Fn(Digits, Digits) -> Digits) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn with_bytes(self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        let (mut ours, theirs) = (self.block(0), other.block(0));
        for index in 0..ours.len() {
            ours[index] = operation(ours[index], theirs[index]);
        }
        Self::table(&ours)
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, Digits::$method)
            }
        }
    )*};
}

lane_by_lane!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Word for Portable {
    const LANES: usize = LANES;
    const ZERO: Self = Self([0; LANES]);
    const SHUFFLES: bool = false;

    #[inline(never)]
    fn stage<T>(stage: impl FnOnce() -> T) -> T {
        stage()
    }

    #[inline(always)]
    fn lanes(&self) -> &[Digits] {
        &self.0
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [Digits] {
        &mut self.0
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.with(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.with(other, Digits::wrapping_add)
    }

    #[inline(always)]
    fn saturating_minus(self, other: Self) -> Self {
        self.with(other, Digits::saturating_sub)
    }

    #[inline(always)]
    fn where_zero(self, test: Self) -> Self {
        self.with(test, |value, test| if test == 0 { value } else { 0 })
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        self.with(test, |value, test| if test == 0 { 0 } else { value })
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        // As in `rotate_threes`.
        std::hint::black_box(self)
            .0
            .iter()
            .rev()
            .fold(0, |lanes, &digits| lanes << 1 | LaneSet::from(digits == 0))
    }

    #[inline(always)]
    fn from_blocks([block, ..]: [&Block; 4]) -> Self {
        // SAFETY: any bits are valid lanes.
        Self(unsafe { std::mem::transmute::<Block, [Digits; LANES]>(*block) })
    }

    #[inline(always)]
    fn block(self, _: usize) -> Block {
        // SAFETY: any bits are valid bytes.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.with(other, Digits::min)
    }

    #[inline(always)]
    fn shifted_down(self, bits: u8) -> Self {
        self.with(self, |value, _| value >> bits)
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        let zipped = |first: usize| Self(from_fn(|lane| [self, other][lane % 2].0[first + lane / 2]));
        [zipped(0), zipped(LANES / 2)]
    }

    #[inline(always)]
    fn bytes_plus(self, other: Self) -> Self {
        self.with_bytes(other, u8::wrapping_add)
    }

    #[inline(always)]
    fn bytes_saturating_plus(self, other: Self) -> Self {
        self.with_bytes(other, u8::saturating_add)
    }

    #[inline(always)]
    fn bytes_saturating_minus(self, other: Self) -> Self {
        self.with_bytes(other, u8::saturating_sub)
    }

    #[inline(always)]
    fn bytes_mean(self, other: Self) -> Self {
        self.with_bytes(other, |a, b| ((u16::from(a) + u16::from(b) + 1) >> 1) as u8)
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> [Self; 2] {
        let blocks = [self.block(0), other.block(0)];
        let zipped = |first: usize| Self::table(&from_fn(|index| blocks[index % 2][first + index / 2]));
        [zipped(0), zipped(8)]
    }

    #[inline(always)]
    fn pack(self, other: Self) -> Self {
        Self::table(&from_fn(|index| [self, other][index / LANES].0[index % LANES] as u8))
    }

    #[inline(always)]
    fn look_up(self, indices: Self) -> Self {
        let table = self.block(0);
        indices.with_bytes(indices, |index, _| *table.get(usize::from(index)).unwrap_or(&0))
    }

    #[inline(always)]
    fn rotate_threes<const BY: usize>(self) -> Self {
        let mut rotated = self;
        for (to, from) in rotated.0.chunks_exact_mut(4).zip(self.0.chunks_exact(4)) {
            (to[0], to[1], to[2]) = (from[BY % 3], from[(BY + 1) % 3], from[(BY + 2) % 3]);
        }
        // Left to see where the lanes go, the compiler would stop vectorising whatever uses them.
        std::hint::black_box(rotated)
    }
}
