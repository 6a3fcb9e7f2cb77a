//! Keeping all solvers on one core, so that none is luckier than another in the core that it gets.

/// Binds this thread, and every process that it goes on to start, to the core that it is on.
#[cfg(target_os = "linux")]
pub(super) fn stay_on_this_core() {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
    let (core, mut cores) = (sched_getcpu(), CpuSet::new());
    if core < CpuSet::MAX_CPU {
        cores.set(core);
        // Where the system refuses, the intervals are only wider.
        let _ = sched_setaffinity(None, &cores);
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn stay_on_this_core() {}
