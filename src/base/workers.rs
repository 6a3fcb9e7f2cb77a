//! Running one job on every thread of a pool, so that a failure or a cancellation stops them all.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use super::control::Control;
use super::error::Result;

/// How often a waiting thread looks up.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// Runs `work` on every thread, and `tick` on this one meanwhile. Returns the first error.
///
/// `work` gets a control of its own, which is cancelled with `control` and at any failure.
pub(crate) fn run_on_all(
    pool: &rayon::ThreadPool,
    control: &Control,
    work: impl Fn(&Control) -> Result<()> + Sync,
    mut tick: impl FnMut() -> Result<()>,
) -> Result<()> {
    let (work, shared) = (&work, &control.with_own_cancellation());
    let (report, reports) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| match catch_unwind(AssertUnwindSafe(|| work(shared))) {
            Ok(result) => drop(report.send(result)),
            Err(panic) => {
                shared.cancel();
                resume_unwind(panic)
            }
        });
        let (mut outcome, mut cancelled_at) = (Ok(()), None);
        loop {
            let latest = match reports.recv_timeout(TICK) {
                Ok(result) => result,
                Err(mpsc::RecvTimeoutError::Timeout) => tick(),
                Err(mpsc::RecvTimeoutError::Disconnected) => return outcome,
            };
            outcome = outcome.and(latest);
            if outcome.is_err() || control.is_cancelled() {
                shared.cancel();
            }
            // A solver that never consults its meter cannot be stopped, except by leaving.
            if control.is_cancelled()
                && cancelled_at.get_or_insert_with(Instant::now).elapsed().as_secs() >= 1
            {
                control.allow_exit();
            }
        }
    })
}

/// A poisoned lock means that a thread has panicked, which the pool passes on in any case.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
