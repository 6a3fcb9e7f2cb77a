//! What each back end provides.

use crate::algorithms::simd::search::Work;

/// The search, compiled for one back end, with its scratch memory.
pub(in crate::algorithms::simd) trait Kernel: Send {
    fn run(&mut self, work: Work<'_>);
}

/// A back end that this build contains.
pub(in crate::algorithms::simd) struct Backend {
    pub(in crate::algorithms::simd) name: &'static str,
    pub(in crate::algorithms::simd) is_available: fn() -> bool,
    /// Panics unless the back end is available.
    pub(in crate::algorithms::simd) kernel: fn() -> Box<dyn Kernel>,
}
