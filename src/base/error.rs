//! The errors of the library.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

/// Why a call failed. It displays as the message that the command line prints.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Puzzles could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A solver could not be found or built.
    #[error(transparent)]
    Solver(#[from] SpecError),
    /// A setting is out of range, or does not fit the others or the puzzles.
    #[error("{0}")]
    Invalid(String),
    /// An experiment file, or a file of a run folder, does not hold what it should.
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The line, from 1, if one is at fault.
        line: Option<u64>,
        /// What is wrong there.
        cause: String,
    },
    /// Runs, or parts of a run, do not belong together.
    #[error("{0}")]
    Mismatch(String),
    /// Going on would replace an input, a stored run, or a file that dokubench did not write.
    #[error("{0}")]
    WouldOverwrite(String),
    /// The system refused something, such as a write to a full disk.
    #[error("{action}: {cause}")]
    Io {
        /// What could not be done.
        action: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// The caller's writer or callback failed.
    #[error(transparent)]
    Output(#[from] io::Error),
    /// A solver crashed or was wrong, where there is no table to record that in.
    #[error("{0}")]
    Fault(String),
    /// A search ended without finding what was asked for.
    #[error("{0}")]
    GaveUp(String),
    /// [`Control::cancel`](crate::Control::cancel) was called.
    #[error("interrupted")]
    Cancelled,
    /// A run failed after it began. What it had done is stored, and it can be resumed.
    #[error(
        "the run stopped; finish it with `dokubench run --resume --out {}`: {cause}",
        super::text::shell_word(folder)
    )]
    Stopped {
        /// The run folder.
        folder: PathBuf,
        /// What stopped it.
        cause: Box<Error>,
    },
    /// dokubench contradicted itself.
    #[error("{0}; please report this as a bug")]
    Internal(String),
}

/// The result of a call to the library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input could not be read. It displays the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub(crate) String);

/// A solver specification that names no solver, or that its solver cannot be built from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("solver `{spec}`: {cause}")]
pub struct SpecError {
    pub(crate) spec: String,
    pub(crate) cause: String,
}

impl Error {
    /// For a library's failure on data of our own making, such as drawing a chart in memory.
    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    pub(crate) fn damaged(path: impl Into<PathBuf>, line: Option<u64>, cause: impl Display) -> Self {
        Self::Damaged { path: path.into(), line, cause: cause.to_string() }
    }
}

/// Says what could not be done when the system refuses.
pub(crate) trait Context<T>: Sized {
    fn with_context(self, action: impl FnOnce() -> String) -> Result<T>;

    fn context(self, action: &str) -> Result<T> {
        self.with_context(|| action.to_owned())
    }

    /// As in "cannot `verb` `path`".
    fn cannot(self, verb: &str, path: &std::path::Path) -> Result<T> {
        self.with_context(|| format!("cannot {verb} {}", path.display()))
    }
}

impl<T> Context<T> for io::Result<T> {
    fn with_context(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Io { action: action(), cause })
    }
}

/// Returns an [`Error`] of the named kind, with a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::base::error::Error::$kind(format!($($message)+)).into())
    };
}

/// [`bail!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        match $condition {
            true => {}
            false => $crate::base::error::bail!($kind, $($message)+),
        }
    };
}

pub(crate) use {bail, ensure};
