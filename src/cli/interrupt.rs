//! Ctrl-C, and the signal that a job scheduler sends at its time limit.
//!
//! Either ends the program at once with status 130, unless a [`Deferral`] is alive.
use crate::base::control::Control;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub(crate) const EXIT_STATUS: u8 = 130;

static CONTROL: LazyLock<Control> = LazyLock::new(Control::default);

/// A control that the signals cancel.
pub(super) fn control() -> Control {
    CONTROL.clone()
}

/// Takes over the signals. Call it once.
pub(crate) fn install() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), CONTROL.may_exit.clone())?;
        flag::register(signal, CONTROL.cancelled.clone())?;
    }
    // Passing the limit on file size is then a failed write, like a full disk, and not sudden death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Whether an interruption has come during a deferral.
pub(crate) fn received() -> bool {
    CONTROL.cancelled.load(Ordering::Relaxed)
}

/// The flag behind [`received`], for `Limits::cancel`.
pub(crate) fn flag() -> Arc<AtomicBool> {
    CONTROL.cancelled.clone()
}

/// While this lives an interruption only sets the flag, so that its holder can tidy up.
pub(crate) struct Deferral {
    exited_at_once: bool,
}

impl Deferral {
    pub(crate) fn new() -> Self {
        Self { exited_at_once: CONTROL.may_exit.swap(false, Ordering::SeqCst) }
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        CONTROL.may_exit.store(self.exited_at_once, Ordering::SeqCst);
    }
}

/// Lets a further interruption end the program, for when tidying up does not finish.
pub(crate) fn stop_deferring() {
    CONTROL.may_exit.store(true, Ordering::SeqCst);
}
