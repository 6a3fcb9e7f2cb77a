//! A small fixed workload whose time shows how fast the machine is running just now.
//!
//! Stored runs are compared through it, so it must stay the same in every release.

use std::hint::black_box;
use std::time::Instant;

/// The workload's time in nanoseconds: the best of three, since an interrupt may strike one.
pub(super) fn measure() -> u64 {
    let once = || {
        let start = Instant::now();
        black_box(workload(black_box(1)));
        start.elapsed().as_nanos() as u64
    };
    once().min(once()).min(once())
}

/// The median of many measurements.
pub(super) fn typical() -> u64 {
    let mut times: Vec<u64> = (0..501).map(|_| measure()).collect();
    times.sort_unstable();
    times[times.len() / 2]
}

/// Eight independent chains of bit operations keep a core's execution units as busy as a solver
/// does. So it slows as solvers do when the core is shared, which a single chain would not.
#[inline(never)]
fn workload(seed: u64) -> u64 {
    let mut chains: [u64; 8] = std::array::from_fn(|index| seed + index as u64);
    for _ in 0..500 {
        for chain in &mut chains {
            *chain ^= *chain << 13;
            *chain = chain.rotate_left(7).wrapping_add(chain.trailing_zeros().into());
        }
    }
    chains.iter().fold(0, |all, chain| all ^ chain)
}
