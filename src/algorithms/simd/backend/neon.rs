//! 8 lanes in a 128-bit register: every 64-bit Arm processor that runs an ordinary system.

use std::arch::aarch64::*;

use super::kernel::{Backend, Kernel};
use super::register::*;
use crate::algorithms::simd::search::{LaneSearch, Work};
use crate::algorithms::simd::slot::{ALL, CANDIDATES_OF_GIVEN, CELLS, Digits, Slot};
use crate::algorithms::simd::word::{LaneSet, Tops, Word};

pub(super) const BACKEND: Backend = Backend { name: "neon", is_available, kernel };

fn is_available() -> bool {
    std::arch::is_aarch64_feature_detected!("neon")
}

fn kernel() -> Box<dyn Kernel> {
    assert!(is_available());
    Box::new(NeonKernel(LaneSearch::new()))
}

struct NeonKernel(LaneSearch<Neon, 8>);

impl Kernel for NeonKernel {
    fn run(&mut self, work: Work<'_>) {
        #[target_feature(enable = "neon")]
        fn run(search: &mut LaneSearch<Neon, 8>, work: Work<'_>) {
            search.run(work);
        }
        // SAFETY: `kernel` checked this feature before it built `self`.
        unsafe { run(&mut self.0, work) }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Neon(uint16x8_t);

bit_operators!(Neon: vandq_u16, vorrq_u16, veorq_u16);

impl Zip for Neon {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        vector!([Self(vzip1q_u16(self.0, other.0)), Self(vzip2q_u16(self.0, other.0))])
    }
}

impl Word for Neon {
    lane_access!(8);
    combinators! {
        without(a, b) = vbicq_u16(a, b);
        plus(a, b) = vaddq_u16(a, b);
        saturating_minus(a, b) = vqsubq_u16(a, b);
    }

    #[inline(always)]
    fn splat(value: Digits) -> Self {
        Self(vector!(vdupq_n_u16(value)))
    }

    #[inline(always)]
    fn where_zero(self, test: Self) -> Self {
        self & Self(vector!(vceqzq_u16(test.0)))
    }

    #[inline(always)]
    fn zero_lanes(self) -> LaneSet {
        let bits = Self::load(&[1, 2, 4, 8, 16, 32, 64, 128]).where_zero(self);
        LaneSet::from(vector!(vaddvq_u16(bits.0)))
    }

    #[inline(always)]
    fn if_any(self, fallback: Self) -> Self {
        Self(vector!(vbslq_u16(vceqzq_u16(self.0), fallback.0, self.0)))
    }

    #[inline(always)]
    fn gather<const L: usize>(tops: &Tops<'_, L>, cells: &mut [Self; CELLS]) {
        tops.gather_cell(80, &mut cells[80]);
        for (block, cells) in cells.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut rows = [Self::ZERO; 8];
            for (lane, row) in rows.iter_mut().enumerate() {
                *row = Self::load(&tops.get(lane)[block * 8..]);
            }
            *cells = transpose(rows);
        }
    }

    #[inline(always)]
    fn scatter<const L: usize>(cells: &[Self; CELLS], tops: &mut Tops<'_, L>) {
        tops.scatter_cell(80, &cells[80]);
        for (block, &cells) in cells.as_chunks::<8>().0.iter().enumerate() {
            for (lane, row) in transpose(cells).iter().enumerate() {
                row.store(&mut tops.get_mut(lane)[block * 8..]);
            }
        }
    }

    #[inline(always)]
    fn encode(givens: &[u8; CELLS], slot: &mut Slot) {
        for (givens, cells) in givens.as_chunks::<8>().0.iter().zip(slot.0.as_chunks_mut::<8>().0) {
            // SAFETY: the chunk is the 8 bytes that are read.
            let givens = Self(unsafe { vmovl_u8(vld1_u8(givens.as_ptr())) });
            // A blank shifts by -1, which leaves nothing.
            let bit = Self(vector!(vshlq_u16(vdupq_n_u16(1), vreinterpretq_s16_u16(givens.minus_one().0))));
            (bit.if_any(Self::splat(ALL)) & Self::splat(ALL)).store(cells);
        }
        slot.0[80] = CANDIDATES_OF_GIVEN[usize::from(givens[80]) % 16];
    }

    #[inline(always)]
    fn decode(slot: &Slot, digits: &mut [u8; CELLS]) {
        for (cells, digits) in slot.0.as_chunks::<8>().0.iter().zip(digits.as_chunks_mut::<8>().0) {
            let found = vector!(vmovn_u16(vsubq_u16(vdupq_n_u16(16), vclzq_u16(Self::load(cells).0))));
            // SAFETY: the chunk is the 8 bytes that are written.
            unsafe { vst1_u8(digits.as_mut_ptr(), found) }
        }
        digits[80] = slot.0[80].trailing_zeros() as u8 + 1;
    }
}
