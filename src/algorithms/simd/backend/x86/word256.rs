//! 16 lanes in a 256-bit register.

use std::arch::x86_64::*;

use super::{bytes, register};
use crate::algorithms::simd::backend::register::*;
use crate::algorithms::simd::slot::Digits;
use crate::algorithms::simd::word::{Block, LaneSet, Word};

/// Needs only AVX2, unless `AVX512` allows more.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Word256<const AVX512: bool>(__m256i);

bit_operators!(Word256<AVX512>: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl<const AVX512: bool> Word for Word256<AVX512> {
    lane_access!(16);
    combinators! {
        without(a, b) = _mm256_andnot_si256(b, a);
        plus(a, b) = _mm256_add_epi16(a, b);
        saturating_minus(a, b) = _mm256_subs_epu16(a, b);
        least(a, b) = _mm256_min_epu16(a, b);
        bytes_plus(a, b) = _mm256_add_epi8(a, b);
        bytes_saturating_plus(a, b) = _mm256_adds_epu8(a, b);
        bytes_saturating_minus(a, b) = _mm256_subs_epu8(a, b);
        bytes_mean(a, b) = _mm256_avg_epu8(a, b);
        pack(a, b) = _mm256_packus_epi16(a, b);
        look_up(a, b) = _mm256_shuffle_epi8(a, b);
    }
    zips! {
        zip = _mm256_unpacklo_epi16, _mm256_unpackhi_epi16;
        zip_bytes = _mm256_unpacklo_epi8, _mm256_unpackhi_epi8;
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self(vector!(_mm256_set1_epi16(value.cast_signed())))
    }

    #[inline(always)]
    fn shifted_down(self, bits: u8) -> Self {
        Self(vector!(_mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits.into()))))
    }

    #[inline(never)]
    fn stage<T>(stage: impl FnOnce() -> T) -> T {
        vector!(if AVX512 { super::with_avx512(stage) } else { super::with_avx2(stage) })
    }

    #[inline(always)]
    fn from_blocks([low, high, ..]: [&Block; 4]) -> Self {
        Self(vector!(_mm256_set_m128i(register(high), register(low))))
    }

    #[inline(always)]
    fn block(self, index: usize) -> Block {
        bytes(vector!(if index == 0 {
            _mm256_castsi256_si128(self.0)
        } else {
            _mm256_extracti128_si256::<1>(self.0)
        }))
    }

    #[inline(always)]
    fn now(self) -> Self {
        if AVX512 { self } else { Self(vector!(opaque(self.0))) }
    }

    #[inline(always)]
    fn where_zero(self, test: Self) -> Self {
        self & Self(vector!(_mm256_cmpeq_epi16(test.0, _mm256_setzero_si256())))
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        let zero = vector!(_mm256_cmpeq_epi16(self.0, _mm256_setzero_si256()));
        let bytes =
            vector!(_mm_packs_epi16(_mm256_castsi256_si128(zero), _mm256_extracti128_si256::<1>(zero)));
        vector!(_mm_movemask_epi8(bytes)).cast_unsigned()
    }

    #[inline(always)]
    fn without_if_three_remain(self, others: Self) -> Self {
        let rest = self.without(others);
        if !AVX512 {
            return self.without_if(others, rest.without_lowest().without_lowest());
        }
        let fewer = vector!(_mm256_cmplt_epu16_mask(_mm256_popcnt_epi16(rest.0), Self::splat(3).0));
        Self(vector!(_mm256_mask_mov_epi16(rest.0, fewer, self.0)))
    }

    #[inline(always)]
    fn without_if(self, others: Self, test: Self) -> Self {
        if AVX512 {
            return Self(vector!(_mm256_mask_mov_epi16(
                self.without(others).0,
                _mm256_testn_epi16_mask(test.0, test.0),
                self.0
            )));
        }
        self.without(others.where_any(test))
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        // A set of digits is never negative, so its sign is 0 or 1.
        Self(vector!(_mm256_sign_epi16(self.0, test.0)))
    }
}

#[inline]
#[target_feature(enable = "avx")]
fn opaque(mut register: __m256i) -> __m256i {
    // SAFETY: it is only a comment.
    unsafe {
        std::arch::asm!("/* {0} */", inout(ymm_reg) register, options(nomem, nostack, preserves_flags))
    };
    register
}
