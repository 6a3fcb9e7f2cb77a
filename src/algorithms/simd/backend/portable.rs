//! Plain Rust for any processor: a word is an array, and the compiler vectorises the loops over it.

use std::ops::{BitAnd, BitOr, BitXor};

use super::kernel::{Backend, Kernel};
use crate::algorithms::simd::search::{LaneSearch, Work};
use crate::algorithms::simd::slot::{CELLS, Digits};
use crate::algorithms::simd::word::{LaneSet, Tops, Word};

pub(super) const BACKEND: Backend = Backend {
    name: "portable",
    is_available: || true,
    kernel: || Box::new(LaneSearch::<Portable, LANES>::new()),
};

const LANES: usize = 8;

impl Kernel for LaneSearch<Portable, LANES> {
    fn run(&mut self, work: Work<'_>) {
        LaneSearch::run(self, work);
    }
}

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
    fn zero_lanes(self) -> LaneSet {
        self.0.iter().rev().fold(0, |lanes, &digits| lanes << 1 | LaneSet::from(digits == 0))
    }

    #[inline(always)]
    fn gather<const L: usize>(tops: &Tops<'_, L>, cells: &mut [Self; CELLS]) {
        for (cell, word) in cells.iter_mut().enumerate() {
            tops.gather_cell(cell, word);
        }
    }

    #[inline(always)]
    fn scatter<const L: usize>(cells: &[Self; CELLS], tops: &mut Tops<'_, L>) {
        for (cell, word) in cells.iter().enumerate() {
            tops.scatter_cell(cell, word);
        }
    }
}
