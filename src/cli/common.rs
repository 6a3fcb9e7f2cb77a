//! What several verbs share: messages, progress bars, and the parsing of choices.

use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::choice::Choice;
use crate::base::control::Control;

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic on a closed pipe.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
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

/// A control that the signals cancel, with its notes on standard error, above `bar` while that lives.
pub(super) fn noting_above(bar: &ProgressBar, threads: Option<u16>) -> Control {
    let bar = bar.downgrade();
    let control = super::interrupt::control().on_note(move |message| match bar.upgrade() {
        Some(bar) => bar.suspend(|| note(message)),
        None => note(message),
    });
    threads.into_iter().fold(control, |control, threads| control.threads(threads.into()))
}

/// The same, with its progress shown as a bar for as long as the second part lives.
pub(super) fn watched(threads: Option<u16>) -> (Control, ProgressBar) {
    const STEPS: u64 = 1000;
    let bar = progress_bar(Some(STEPS));
    let for_progress = bar.downgrade();
    let control = noting_above(&bar, threads).on_progress(move |activity, share| {
        if let Some(bar) = for_progress.upgrade() {
            bar.set_message(activity.to_owned());
            bar.set_position((share * STEPS as f64) as u64);
        }
    });
    (control, bar)
}

/// Parses a flag that takes one of a few words, and lists them in its help.
pub(super) fn choice<T: Choice>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().copied().map(possible_value)).try_map(|word| T::parse(&word))
}

pub(super) fn possible_value(choice: impl Choice) -> PossibleValue {
    PossibleValue::new(choice.name()).aliases(&choice.spellings()[1..]).help(choice.help())
}

/// The `--threads` flag.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Threads {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
}
