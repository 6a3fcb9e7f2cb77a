//! Making pipes and starting programs, one thread at a time.
//!
//! macOS cannot make a pipe close-on-exec in one step. A program started in between would inherit it,
//! and its reader would then never see the end.

use std::io::{self, PipeReader, PipeWriter};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Instant;

use super::workers::lock;

static SPAWNING: Mutex<()> = Mutex::new(());

pub(crate) fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _alone = lock(&SPAWNING);
    io::pipe()
}

/// Starts a program, and says when.
pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Instant)> {
    let (_alone, started) = (lock(&SPAWNING), Instant::now());
    Ok((command.spawn()?, started))
}
