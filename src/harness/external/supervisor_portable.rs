//! The supervisor where there are no process groups: it ends the program, but not its children.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Instant;

pub(super) struct Supervisor;

impl Supervisor {
    pub(super) fn new() -> Self {
        Self
    }

    pub(super) fn start(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        crate::base::spawning::spawn(command)
    }

    pub(super) fn has_exited(child: &mut Child) -> bool {
        !matches!(child.try_wait(), Ok(None))
    }

    pub(super) fn end(&self, child: &mut Child) -> (Option<ExitStatus>, Option<u64>) {
        let _ = child.kill();
        (child.wait().ok(), None)
    }
}
