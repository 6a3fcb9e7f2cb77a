//! The exit status.

use std::io::ErrorKind;

use super::{common, interrupt};
use crate::base::error::{Error, Result};

const BAD_USAGE_OR_INPUT: u8 = 2;

/// How a command ended, short of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Done = 0,
    /// The command did its job, and the verdict is negative.
    Negative = 1,
    Interrupted = interrupt::EXIT_STATUS as isize,
}

impl Exit {
    /// A closed pipe ends the program quietly, but must not turn a negative verdict into a pass.
    pub(super) fn verdict(passed: bool, printed: Result<()>) -> Result<Self> {
        match printed {
            Err(error) if passed || !is_closed_pipe(&error) => Err(error),
            _ => Ok(if passed { Self::Done } else { Self::Negative }),
        }
    }
}

/// Prints the error, if there is one.
pub(super) fn status(ending: Result<Exit>) -> u8 {
    match ending {
        Ok(exit) => exit as u8,
        Err(error) if is_closed_pipe(&error) => Exit::Done as u8,
        Err(Error::Cancelled) => Exit::Interrupted as u8,
        Err(error) => {
            common::note(format_args!("error: {error}"));
            BAD_USAGE_OR_INPUT
        }
    }
}

fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Output(cause) if cause.kind() == ErrorKind::BrokenPipe)
}
