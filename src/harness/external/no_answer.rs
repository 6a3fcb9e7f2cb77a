//! Why a program gave no answer.

use std::process::ExitStatus;
use std::time::Instant;
use std::{fmt, io};

/// The most output that may precede an answer. The longest real answer is under 16 KB.
pub(super) const MOST_UNANSWERED: usize = 1 << 20;

#[derive(Debug)]
pub(super) enum NoAnswer {
    Timeout,
    Cancelled,
    TooMuchOutput,
    TooMuchMemory,
    Exited(Exit),
}

/// How a program ended.
#[derive(Debug)]
pub(super) struct Exit {
    /// `None` if it closed its output and had to be killed, or never started.
    pub(super) status: Option<ExitStatus>,
    /// The last line on its standard error that is not blank.
    pub(super) last_error: String,
    pub(super) at: Instant,
}

impl Exit {
    pub(super) fn is_clean(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

impl From<io::Error> for NoAnswer {
    fn from(error: io::Error) -> Self {
        Self::Exited(Exit { status: None, last_error: error.to_string(), at: Instant::now() })
    }
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Timeout => f.write_str("gave no answer in time"),
            Self::Cancelled => f.write_str("was interrupted"),
            Self::TooMuchOutput => write!(f, "printed over {} MB with no answer", MOST_UNANSWERED >> 20),
            Self::TooMuchMemory => f.write_str("held more memory than --memory-limit allows"),
            Self::Exited(Exit { status, last_error, .. }) => {
                f.write_str("ended with no answer")?;
                status.map_or(Ok(()), |status| write!(f, " ({status})"))?;
                if last_error.is_empty() { Ok(()) } else { write!(f, ", saying {}", quoted(last_error)) }
            }
        }
    }
}

/// The start of a program's text, safe to show on a terminal.
pub(super) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(240).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(240).is_some() { "..." } else { "" })
}
