//! The two back ends for x86-64.

mod scoring;
mod word256;
mod word512;

use word256::Word256;
use word512::Word512;

use super::kernel::{Backend, Kernel};
use crate::algorithms::simd::search::{LaneSearch, Work};
use crate::algorithms::simd::word::Word;

/// Most x86-64 processors made since 2013.
pub(super) const AVX2: Backend = Backend { name: "avx2", is_available: has_avx2, kernel: Avx2::boxed };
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

struct Avx2(LaneSearch<Word256<false>, 16>);

impl Avx2 {
    fn boxed() -> Box<dyn Kernel> {
        assert!(has_avx2());
        Box::new(Self(LaneSearch::new()))
    }
}

impl Kernel for Avx2 {
    fn run(&mut self, work: Work<'_>) {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run(search: &mut LaneSearch<Word256<false>, 16>, work: Work<'_>) {
            search.run(work);
        }
        // SAFETY: `boxed` checked these features before it built `self`.
        unsafe { run(&mut self.0, work) }
    }
}

struct Avx512 {
    whole: LaneSearch<Word512, 32>,
    half: LaneSearch<Word256<true>, 16>,
}

impl Avx512 {
    fn boxed() -> Box<dyn Kernel> {
        assert!(has_avx512());
        Box::new(Self { whole: LaneSearch::new(), half: LaneSearch::new() })
    }
}

impl Kernel for Avx512 {
    fn run(&mut self, work: Work<'_>) {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,bmi1,bmi2,popcnt"
        )]
        fn run<W: Word, const L: usize>(search: &mut LaneSearch<W, L>, work: Work<'_>) {
            search.run(work);
        }
        // Short of a long count, a few puzzles cannot keep 32 lanes busy, and 16 make quicker rounds.
        let is_light = work.puzzles.len() <= 16 && work.enough <= 2;
        // SAFETY: `boxed` checked these features before it built `self`.
        unsafe { if is_light { run(&mut self.half, work) } else { run(&mut self.whole, work) } }
    }
}
