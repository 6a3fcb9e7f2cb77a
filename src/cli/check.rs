//! `dokubench check`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use super::common::{Threads, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::choice::Choice;
use crate::base::error::Result;
use crate::base::limit::Limit;
use crate::base::table::{self, Align};
use crate::base::text::{counted, thousands};
use crate::puzzle::Grade;
use crate::tools::{AuditSummary, audit};

/// Audit datasets: solution counts, wrong given solutions, duplicates and leaks
#[derive(clap::Args)]
#[command(
    after_help = "Exits with status 1 if it finds a fault.\n\nExample:\n  dokubench check train.csv test.csv"
)]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The longest to spend counting one puzzle's solutions, or `none`
    #[arg(long, value_name = "D", default_value = "10s")]
    timeout: Limit<Duration>,
    /// Print the totals only, not a line for each fault
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let mut sound = true;
        let printed = self.audit(&mut sound);
        Exit::verdict(sound, printed)
    }

    /// Clears `sound` as soon as it finds a fault.
    fn audit(&self, sound: &mut bool) -> Result<()> {
        let (inputs, (control, bar)) = (files::inputs(&self.inputs)?, watched(self.threads.threads));
        let mut out = BufWriter::new(io::stdout().lock());
        let mut has_listed = false;
        let summaries = audit(&inputs, &self.reading.options(), self.timeout.0, &control, |found| {
            *sound &= found.iter().all(|finding| finding.flaw.is_warning());
            has_listed = !self.summary;
            let shown = if self.summary { &[] } else { found };
            bar.suspend(|| {
                shown.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
                Ok(out.flush()?)
            })
        })?;
        drop(bar);
        for (position, (input, summary)) in inputs.iter().zip(&summaries).enumerate() {
            if position > 0 || has_listed {
                writeln!(out)?;
            }
            print_summary(&mut out, &input.name(), summary)?;
        }
        Ok(out.flush()?)
    }
}

fn print_summary(out: &mut dyn Write, name: &str, summary: &AuditSummary) -> io::Result<()> {
    let flaws =
        |warnings| summary.flaws.clone().into_iter().filter(move |(flaw, _)| flaw.is_warning() == warnings);
    let faults = match flaws(false).map(|(_, count)| count).sum() {
        0 => "no faults".to_owned(),
        faults => counted(faults, "fault"),
    };
    writeln!(out, "{name}: {}, {faults}", counted(summary.puzzles(), "puzzle"))?;

    let all_classic = summary.clues.keys().all(|&(side, _)| side == 9);
    let clues = summary.clues.iter().map(|(&(side, clues), &count)| {
        (if all_classic { clues.to_string() } else { format!("{clues} ({side}x{side})") }, count)
    });
    print_counts(out, "clues", clues)?;

    if !summary.labels.is_empty() {
        let mut labels: Vec<_> = summary.labels.iter().collect();
        labels.sort_by_key(|(label, _)| (Grade::named(label).is_none(), Grade::named(label)));
        let labels = labels.into_iter().map(|(label, &count)| (label.escape_debug().to_string(), count));
        let unlabelled = summary.puzzles() - summary.labels.values().sum::<u64>() - summary.other_labels;
        let rest =
            [("(other labels)".to_owned(), summary.other_labels), ("(no label)".to_owned(), unlabelled)];
        print_counts(out, "label", labels.chain(rest))?;
    }

    print_counts(out, "fault", flaws(false))?;
    print_counts(out, "warning", flaws(true))?;
    let notes =
        [("also in an earlier input", summary.leaks), ("not compared up to symmetry", summary.without_form)];
    print_counts(out, "note", notes)
}

/// Prints the rows that count anything, under a heading.
fn print_counts(
    out: &mut dyn Write,
    heading: &str,
    rows: impl IntoIterator<Item = (impl Display, u64)>,
) -> io::Result<()> {
    let counts = rows.into_iter().filter(|&(_, count)| count > 0);
    let mut rows = vec![[format!("  {heading}"), "puzzles".to_owned()]];
    rows.extend(counts.map(|(name, count)| [format!("    {name}"), thousands(count)]));
    if rows.len() == 1 {
        return Ok(());
    }
    out.write_all(table::lines(&[Align::Left(33), Align::Right(10)], &rows).concat().as_bytes())
}
