//! The built-in solvers: a module and a line of the table for each.

mod anneal;
mod ants;
mod backtrack;
mod cartesian;
mod dlx;
mod genetic;
mod learned;
mod logic;
mod memetic;
mod mrv;
mod norvig;
mod sat;
mod shared;
pub(crate) mod simd;
mod singles;

pub use self::sat::{Encoding, write_dimacs};
pub(crate) use learned::training;

use crate::solver::Registry;

impl Registry {
    /// The solvers that come with dokubench.
    #[rustfmt::skip]
    pub fn builtin() -> Self {
        Self::of(vec![
            singles::algorithm(),
            cartesian::algorithm(),
            backtrack::algorithm(),
            mrv::algorithm(),
            genetic::algorithm(),
            dlx::algorithm(),
            simd::single(),
            simd::batch(),
            logic::algorithm(),
            norvig::algorithm(),
            sat::algorithm(),
            anneal::algorithm(),
            ants::algorithm(),
            memetic::algorithm(),
            learned::algorithm(),
        ])
    }
}

/// The specification of the fastest complete solver for puzzles like these.
///
/// From 12x12 up, `dlx` is quicker on most grids but stalls on a few, and `sat` on none: see
/// `docs/sizes.md`.
pub(crate) fn fastest_for(puzzles: crate::puzzle::Batch<'_>) -> &'static str {
    match puzzles.shape().side() {
        9 if !puzzles.has_marks() => "simd-batch",
        ..=9 => "dlx",
        _ => "sat:encoding=lean",
    }
}
