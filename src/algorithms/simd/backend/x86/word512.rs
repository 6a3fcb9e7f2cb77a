//! 32 lanes in a 512-bit register.

use std::arch::x86_64::*;

use super::{bytes, register};
use crate::algorithms::simd::backend::register::*;
use crate::algorithms::simd::slot::Digits;
use crate::algorithms::simd::word::{Block, LaneSet, Word};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Word512(__m512i);

bit_operators!(Word512: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Word512 {
    /// The even blocks of both words, then the odd.
    #[inline(always)]
    fn unzip_blocks(self, other: Self) -> [Self; 2] {
        vector!([
            Self(_mm512_shuffle_i64x2::<0b10_00_10_00>(self.0, other.0)),
            Self(_mm512_shuffle_i64x2::<0b11_01_11_01>(self.0, other.0))
        ])
    }
}

impl Word for Word512 {
    lane_access!(32);
    combinators! {
        without(a, b) = _mm512_andnot_si512(b, a);
        plus(a, b) = _mm512_add_epi16(a, b);
        saturating_minus(a, b) = _mm512_subs_epu16(a, b);
        least(a, b) = _mm512_min_epu16(a, b);
        bytes_plus(a, b) = _mm512_add_epi8(a, b);
        bytes_saturating_plus(a, b) = _mm512_adds_epu8(a, b);
        bytes_saturating_minus(a, b) = _mm512_subs_epu8(a, b);
        bytes_mean(a, b) = _mm512_avg_epu8(a, b);
        pack(a, b) = _mm512_packus_epi16(a, b);
        look_up(a, b) = _mm512_shuffle_epi8(a, b);
    }
    zips! {
        zip = _mm512_unpacklo_epi16, _mm512_unpackhi_epi16;
        zip_bytes = _mm512_unpacklo_epi8, _mm512_unpackhi_epi8;
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self(vector!(_mm512_set1_epi16(value.cast_signed())))
    }

    #[inline(always)]
    fn shifted_down(self, bits: u8) -> Self {
        Self(vector!(_mm512_srl_epi16(self.0, _mm_cvtsi32_si128(bits.into()))))
    }

    #[inline(never)]
    fn stage<T>(stage: impl FnOnce() -> T) -> T {
        vector!(super::with_avx512(stage))
    }

    #[inline(always)]
    fn from_blocks([a, b, c, d]: [&Block; 4]) -> Self {
        let (low, high) =
            vector!((_mm256_set_m128i(register(b), register(a)), _mm256_set_m128i(register(d), register(c))));
        Self(vector!(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)))
    }

    #[inline(always)]
    fn block(self, index: usize) -> Block {
        bytes(vector!(match index {
            0 => _mm512_castsi512_si128(self.0),
            1 => _mm512_extracti32x4_epi32::<1>(self.0),
            2 => _mm512_extracti32x4_epi32::<2>(self.0),
            _ => _mm512_extracti32x4_epi32::<3>(self.0),
        }))
    }

    #[inline(always)]
    fn transpose_blocks([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ([a, b], [c, d]) = (a.unzip_blocks(b), c.unzip_blocks(d));
        let ([first, third], [second, fourth]) = (a.unzip_blocks(c), b.unzip_blocks(d));
        [first, second, third, fourth]
    }

    #[inline(always)]
    fn where_zero(self, test: Self) -> Self {
        Self(vector!(_mm512_maskz_mov_epi16(test.zero_lanes(), self.0)))
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        vector!(_mm512_testn_epi16_mask(self.0, self.0))
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        Self(vector!(_mm512_maskz_mov_epi16(!test.zero_lanes(), self.0)))
    }

    #[inline(always)]
    fn without_if(self, others: Self, test: Self) -> Self {
        Self(vector!(_mm512_mask_mov_epi16(self.without(others).0, test.zero_lanes(), self.0)))
    }

    #[inline(always)]
    fn without_if_three_remain(self, others: Self) -> Self {
        let rest = self.without(others).0;
        let fewer = vector!(_mm512_cmplt_epu16_mask(_mm512_popcnt_epi16(rest), Self::splat(3).0));
        Self(vector!(_mm512_mask_mov_epi16(rest, fewer, self.0)))
    }
}
