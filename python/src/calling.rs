//! Calling the library without the interpreter's lock, and turning its errors into exceptions.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dokubench::{Control, Error};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How often a waiting call looks for Ctrl-C and shows its progress.
const TICK: Duration = Duration::from_millis(50);

pub(crate) fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        Error::Read(_)
        | Error::Solver(_)
        | Error::Invalid(_)
        | Error::Damaged { .. }
        | Error::Mismatch(_) => PyValueError::new_err(message),
        Error::WouldOverwrite(_) => PyFileExistsError::new_err(message),
        Error::Io { .. } | Error::Output(_) => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Settings arrive as JSON with the keys of an experiment file.
pub(crate) fn settings<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    let value: Result<serde_json::Value, _> = serde_json::from_str(json);
    value.and_then(serde_json::from_value).map_err(|error| PyValueError::new_err(error.to_string()))
}

fn control(threads: Option<usize>) -> PyResult<Control> {
    match threads {
        None => Ok(Control::default()),
        Some(threads @ 1..=1024) => Ok(Control::default().threads(threads)),
        Some(_) => Err(PyValueError::new_err("threads must be from 1 to 1024")),
    }
}

/// For work that ends before anyone could press Ctrl-C.
pub(crate) fn quick<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&Control) -> dokubench::Result<T> + Send,
) -> PyResult<T> {
    let control = control(threads)?;
    py.detach(|| work(&control)).map_err(exception)
}

/// Does `work` on another thread. This one passes its notes and progress to Python, and cancels it when a
/// signal's handler raises.
pub(crate) fn watched<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&Control) -> dokubench::Result<T> + Send,
) -> PyResult<T> {
    let watcher = py.import("dokubench._progress")?.call_method0("Watcher")?;
    let ((send_note, notes), progress) = (channel(), Arc::new(Mutex::new(None)));
    let latest = Arc::clone(&progress);
    let control = control(threads)?.on_note(move |note| drop(send_note.send(note.to_owned()))).on_progress(
        move |activity, share| {
            drop(latest.lock().map(|mut latest| *latest = Some((activity.to_owned(), share))))
        },
    );
    let show = || {
        notes.try_iter().try_for_each(|note| watcher.call_method1("note", (note,)).map(drop))?;
        let latest = progress.lock().ok().and_then(|mut latest| latest.take());
        latest.map(|latest| watcher.call_method1("progress", latest)).transpose()?;
        py.check_signals()
    };
    let result = std::thread::scope(|scope| {
        let ((send, mut results), control, mut shown) = (channel(), &control, Ok(()));
        std::thread::Builder::new().spawn_scoped(scope, move || drop(send.send(work(control))))?;
        loop {
            let waiting = &mut results;
            let result = py.detach(move || waiting.recv_timeout(TICK));
            shown = shown.and_then(|()| show()).inspect_err(|_| control.cancel());
            match result {
                Ok(result) => return shown.and(result.map_err(exception)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("dokubench failed"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    });
    watcher.call_method0("close")?;
    result
}
