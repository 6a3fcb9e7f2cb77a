//! What each back end provides.

use crate::algorithms::simd::jobs::{Effort, Work};
use crate::algorithms::simd::search::Search;
use crate::algorithms::simd::weights::Weights;
use crate::algorithms::simd::word::Word;

/// The search, compiled for one back end, with its scratch memory.
pub(in crate::algorithms::simd) trait Kernel: Send {
    fn run(&mut self, work: Work<'_>) -> Effort;
}

impl<W: Word + Send> Kernel for Search<W> {
    fn run(&mut self, work: Work<'_>) -> Effort {
        W::stage(
            #[inline(always)]
            || Search::run(self, work),
        )
    }
}

/// A back end that this build contains.
pub(in crate::algorithms::simd) struct Backend {
    pub(in crate::algorithms::simd) name: &'static str,
    pub(in crate::algorithms::simd) is_available: fn() -> bool,
    /// Panics unless the back end is available.
    pub(in crate::algorithms::simd) kernel: fn(Weights) -> Box<dyn Kernel>,
}
