//! The two back ends for x86-64.

mod word256;
mod word512;

use std::arch::x86_64::__m128i;

use word256::Word256;
use word512::Word512;

use super::kernel::{Backend, Kernel};
use crate::algorithms::simd::jobs::{Effort, Work};
use crate::algorithms::simd::search::Search;
use crate::algorithms::simd::weights::Weights;
use crate::algorithms::simd::word::Block;

/// Most x86-64 processors made since 2013.
pub(super) const AVX2: Backend = Backend { name: "avx2", is_available: has_avx2, kernel: avx2 };
/// Intel Ice Lake and AMD Zen 4 onwards. Besides the width, it gains twice the registers, three-input
/// logic, which the compiler finds by itself, and a count of the bits in each lane.
pub(super) const AVX512: Backend =
    Backend { name: "avx512", is_available: has_avx512, kernel: Avx512::boxed };

fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512bitalg")
}

fn avx2(weights: Weights) -> Box<dyn Kernel> {
    assert!(has_avx2());
    Box::new(Search::<Word256<false>>::new(weights))
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<T>(stage: impl FnOnce() -> T) -> T {
    stage()
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,bmi1,bmi2,popcnt")]
fn with_avx512<T>(stage: impl FnOnce() -> T) -> T {
    stage()
}

#[inline(always)]
fn register(bytes: &Block) -> __m128i {
    // SAFETY: any bits are a valid register.
    unsafe { std::mem::transmute(*bytes) }
}

#[inline(always)]
fn bytes(register: __m128i) -> Block {
    // SAFETY: any bits are valid bytes.
    unsafe { std::mem::transmute(register) }
}

/// Each width is built when it is first needed.
struct Avx512 {
    weights: Weights,
    whole: Option<Box<Search<Word512>>>,
    half: Option<Box<Search<Word256<true>>>>,
}

impl Avx512 {
    fn boxed(weights: Weights) -> Box<dyn Kernel> {
        assert!(has_avx512());
        Box::new(Self { weights, whole: None, half: None })
    }
}

impl Kernel for Avx512 {
    fn run(&mut self, work: Work<'_>) -> Effort {
        // Short of a long count, a few puzzles cannot keep 32 lanes busy, and 16 make quicker rounds.
        if work.puzzles.len() <= 16 && work.enough <= 2 {
            Kernel::run(&mut **self.half.get_or_insert_with(|| Box::new(Search::new(self.weights))), work)
        } else {
            Kernel::run(&mut **self.whole.get_or_insert_with(|| Box::new(Search::new(self.weights))), work)
        }
    }
}
