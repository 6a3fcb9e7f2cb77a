//! What several verbs share: messages, progress bars, thread pools and limits.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A [`note`] for other threads to call, which keeps clear of `bar` for as long as that lasts.
pub(super) fn notes_above(bar: &ProgressBar) -> crate::harness::external::Notify {
    let bar = bar.downgrade();
    std::sync::Arc::new(move |message| match bar.upgrade() {
        Some(bar) => bar.suspend(|| note(message)),
        None => note(message),
    })
}

/// A progress bar on standard error, or a counter if the total is unknown. Hidden off a terminal.
pub(super) fn progress_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{bar:30} {percent:>3}% {elapsed:>4} {wide_msg}"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} {elapsed:>4} {wide_msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// The `--threads` flag.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Threads {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
}

impl Threads {
    pub(super) fn count(self) -> usize {
        self.threads
            .map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }

    pub(super) fn pool(self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.count())
            .build()
            .context("cannot start the worker threads")
    }
}
