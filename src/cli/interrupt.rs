//! Ctrl-C, and the signal that a job scheduler sends at its time limit.
//!
//! Either ends the program at once with status 130, unless the call under way has something to tidy
//! up. Then it cancels that call.

use std::sync::LazyLock;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::base::control::Control;

pub(super) const EXIT_STATUS: u8 = 130;

static CONTROL: LazyLock<Control> = LazyLock::new(Control::default);

/// A control that the signals cancel.
pub(super) fn control() -> Control {
    CONTROL.clone()
}

/// Takes over the signals. Call it once.
pub(super) fn install() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), CONTROL.may_exit.clone())?;
        flag::register(signal, CONTROL.cancelled.clone())?;
    }
    // Passing the limit on file size is then a failed write, like a full disk, and not sudden death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}
