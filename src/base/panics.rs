//! Catching the panic of a solver or a decoder, to record it instead of printing it.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CONTAINING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`; if it panics, returns the message. Whatever it was changing must then be discarded.
#[inline]
pub(crate) fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IS_CONTAINING.get() { MESSAGE.set(info.to_string().replace('\n', " ")) } else { usual(info) }
        }));
    });
    IS_CONTAINING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINING.set(false);
    result.map_err(|_| MESSAGE.take())
}
