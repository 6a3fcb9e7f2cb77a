//! The caller's hold on a long call: its threads, its progress, its messages and its cancellation.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{Context, Error, Result, ensure};

type OnNote = dyn Fn(&str) + Send + Sync;
type OnProgress = dyn Fn(&str, f64) + Send + Sync;

/// How a long call is watched and stopped. The default is silent and uses every core.
///
/// Clones share their cancellation, so hand one to the call and keep one to [`cancel`](Self::cancel) it.
#[derive(Clone)]
pub struct Control {
    threads: Option<usize>,
    on_note: Arc<OnNote>,
    on_progress: Arc<OnProgress>,
    pub(crate) cancelled: Arc<AtomicBool>,
    /// Whether the process could end now without losing work or leaving another process behind.
    pub(crate) may_exit: Arc<AtomicBool>,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            threads: None,
            on_note: Arc::new(|_| {}),
            on_progress: Arc::new(|_, _| {}),
            cancelled: Arc::default(),
            may_exit: Arc::new(AtomicBool::new(true)),
        }
    }
}

impl Control {
    /// Uses this many worker threads, from 1 to 1024. An experiment's own setting comes first.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Calls `listener`, from any thread, with each line that the command would print on standard
    /// error: how an input was read, a warning, a solver's first fault.
    #[must_use]
    pub fn on_note(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Arc::new(listener), ..self }
    }

    /// Calls `listener`, from any thread, with the current activity and the share of it that is
    /// done, from 0 to 1.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(&str, f64) + Send + Sync + 'static) -> Self {
        Self { on_progress: Arc::new(listener), ..self }
    }

    /// Ends every call that was given this control or a clone of it, and any later one.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn with_own_cancellation(&self) -> Self {
        Self { cancelled: Arc::new(self.is_cancelled().into()), ..self.clone() }
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn note(&self, message: impl fmt::Display) {
        (self.on_note)(&message.to_string());
    }

    pub(crate) fn progress(&self, activity: &str, share: f64) {
        (self.on_progress)(activity, share);
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Threads for one call. Rayon's global pool is left to the program that hosts the library.
    pub(crate) fn pool(&self) -> Result<rayon::ThreadPool> {
        let threads = self.thread_count();
        ensure!((1..=1024).contains(&threads), Invalid, "--threads must be from 1 to 1024");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(std::io::Error::other).context("cannot start the worker threads")
    }

    /// While the result lives, a signal should cancel the call and not end the process, so that
    /// the call can tidy up.
    pub(crate) fn defer_exit(&self) -> DeferredExit {
        DeferredExit {
            could_exit: self.may_exit.swap(false, Ordering::SeqCst),
            may_exit: self.may_exit.clone(),
        }
    }

    /// Ends the deferral early, for when tidying up does not finish.
    pub(super) fn allow_exit(&self) {
        self.may_exit.store(true, Ordering::SeqCst);
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("threads", &self.threads).finish_non_exhaustive()
    }
}

pub(crate) struct DeferredExit {
    could_exit: bool,
    may_exit: Arc<AtomicBool>,
}

impl Drop for DeferredExit {
    fn drop(&mut self) {
        self.may_exit.store(self.could_exit, Ordering::SeqCst);
    }
}
