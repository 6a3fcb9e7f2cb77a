//! The supervisor where there are no process groups: it ends the program, but not its children.

use std::io;
use std::process::{Child, Command};
use std::time::Instant;

pub(super) struct Supervisor;

impl Supervisor {
    pub(super) fn new() -> Self {
        Self
    }

    pub(super) fn start(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        let started = Instant::now();
        Ok((command.spawn()?, started))
    }

    pub(super) fn end(&self, child: &mut Child) {
        let _ = child.kill();
        let _ = child.wait();
    }
}
