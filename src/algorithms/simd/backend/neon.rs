//! 8 lanes in a 128-bit register: every 64-bit Arm processor that runs an ordinary system.

use std::arch::aarch64::*;

use super::kernel::{Backend, Kernel};
use super::register::*;
use crate::algorithms::simd::search::Search;
use crate::algorithms::simd::slot::Digits;
use crate::algorithms::simd::weights::Weights;
use crate::algorithms::simd::word::{Block, LaneSet, Word};

pub(super) const BACKEND: Backend = Backend { name: "neon", is_available, kernel };

fn is_available() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

fn kernel(weights: Weights) -> Box<dyn Kernel> {
    assert!(is_available());
    Box::new(Search::<Neon>::new(weights))
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Neon(uint16x8_t);

bit_operators!(Neon: vandq_u16, vorrq_u16, veorq_u16);

/// Runs an intrinsic on the bytes of two registers.
macro_rules! on_bytes {
    ($intrinsic:ident($a:expr, $b:expr)) => {
        vreinterpretq_u16_u8($intrinsic(vreinterpretq_u8_u16($a), vreinterpretq_u8_u16($b)))
    };
}

impl Word for Neon {
    lane_access!(8);
    combinators! {
        without(a, b) = vbicq_u16(a, b);
        plus(a, b) = vaddq_u16(a, b);
        saturating_minus(a, b) = vqsubq_u16(a, b);
        least(a, b) = vminq_u16(a, b);
        where_zero(a, b) = vandq_u16(a, vceqzq_u16(b));
        bytes_plus(a, b) = on_bytes!(vaddq_u8(a, b));
        bytes_saturating_plus(a, b) = on_bytes!(vqaddq_u8(a, b));
        bytes_saturating_minus(a, b) = on_bytes!(vqsubq_u8(a, b));
        bytes_mean(a, b) = on_bytes!(vrhaddq_u8(a, b));
        pack(a, b) = on_bytes!(vuzp1q_u8(a, b));
        look_up(a, b) = on_bytes!(vqtbl1q_u8(a, b));
    }
    zips! {
        zip = vzip1q_u16, vzip2q_u16;
    }

    #[inline(never)]
    fn stage<T>(stage: impl FnOnce() -> T) -> T {
        stage()
    }

    #[inline(always)]
    fn from_blocks([block, ..]: [&Block; 4]) -> Self {
        // SAFETY: any bits are a valid register.
        Self(unsafe { std::mem::transmute::<Block, uint16x8_t>(*block) })
    }

    #[inline(always)]
    fn block(self, _: usize) -> Block {
        // SAFETY: any bits are valid bytes.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self(vector!(vdupq_n_u16(value)))
    }

    #[inline(always)]
    fn shifted_down(self, bits: u8) -> Self {
        Self(vector!(vshlq_u16(self.0, vdupq_n_s16(-i16::from(bits)))))
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        let bits = Self::load(&[1, 2, 4, 8, 16, 32, 64, 128]).where_zero(self);
        LaneSet::from(vector!(vaddvq_u16(bits.0)))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self) -> [Self; 2] {
        vector!([Self(on_bytes!(vzip1q_u8(self.0, other.0))), Self(on_bytes!(vzip2q_u8(self.0, other.0)))])
    }

    #[inline(always)]
    fn without_if(self, others: Self, test: Self) -> Self {
        Self(vector!(vbslq_u16(vceqzq_u16(test.0), self.0, self.without(others).0)))
    }
}
