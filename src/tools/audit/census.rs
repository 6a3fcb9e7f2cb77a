//! The totals of one dataset.

use std::collections::BTreeMap;
use std::fmt;

use super::Flaw;
use crate::base::choice::Choice;
use crate::base::table::{self, Align};
use crate::base::text::thousands;
use crate::puzzle::Grade;
use crate::puzzle::Puzzle;

/// Beyond this many, the labels are names rather than groups, and the rest are counted together.
const MOST_LABELS: usize = 50;

/// A dataset's puzzles by clue count and label, and its flaws by kind. Displays as a table.
#[derive(Debug, Default)]
pub(crate) struct Census {
    /// Puzzles by side of the grid and number of clues.
    clues: BTreeMap<(usize, usize), u64>,
    labels: BTreeMap<String, u64>,
    other_labels: u64,
    unlabelled: u64,
    pub(super) flaws: [u64; Flaw::KINDS.len()],
    /// Repeats of a puzzle in an earlier dataset.
    pub(super) leaks: u64,
    /// Puzzles that could not be compared up to symmetry.
    pub(super) without_form: u64,
}

impl Census {
    pub(super) fn add_puzzle(&mut self, puzzle: Puzzle<'_>, label: Option<&str>) {
        *self.clues.entry((puzzle.shape().side(), puzzle.clues())).or_default() += 1;
        let Some(label) = label else { return self.unlabelled += 1 };
        if let Some(count) = self.labels.get_mut(label) {
            *count += 1;
        } else if self.labels.len() < MOST_LABELS {
            self.labels.insert(label.to_owned(), 1);
        } else {
            self.other_labels += 1;
        }
    }

    pub(crate) fn puzzles(&self) -> u64 {
        self.clues.values().sum()
    }

    pub(crate) fn faults(&self) -> u64 {
        self.flaws.iter().sum()
    }

    fn clue_rows(&self) -> impl Iterator<Item = (String, u64)> {
        let all_classic = self.clues.keys().all(|&(side, _)| side == 9);
        self.clues.iter().map(move |(&(side, clues), &count)| {
            (if all_classic { clues.to_string() } else { format!("{clues} ({side}x{side})") }, count)
        })
    }

    fn label_rows(&self) -> impl Iterator<Item = (String, u64)> {
        let mut labels: Vec<_> = self.labels.iter().collect();
        labels.sort_by_key(|(label, _)| (Grade::named(label).is_none(), Grade::named(label)));
        let unlabelled = if labels.is_empty() { 0 } else { self.unlabelled };
        let rest = [("(other labels)".to_owned(), self.other_labels), ("(no label)".to_owned(), unlabelled)];
        labels.into_iter().map(|(label, &count)| (label.escape_debug().to_string(), count)).chain(rest)
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_section(f, "clues", self.clue_rows())?;
        write_section(f, "label", self.label_rows())?;
        write_section(f, "fault", Flaw::KINDS.map(str::to_owned).into_iter().zip(self.flaws))?;
        let notes = [
            ("also in an earlier input".to_owned(), self.leaks),
            ("not compared up to symmetry".to_owned(), self.without_form),
        ];
        write_section(f, "note", notes.into_iter())
    }
}

/// Writes the rows that count anything, under a heading.
fn write_section(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    rows: impl Iterator<Item = (String, u64)>,
) -> fmt::Result {
    let mut cells = vec![[format!("  {heading}"), "puzzles".to_owned()]];
    cells.extend(rows.filter(|row| row.1 > 0).map(|(name, count)| [format!("    {name}"), thousands(count)]));
    let lines = table::lines(&[Align::Left(33), Align::Right(10)], &cells);
    if lines.len() > 1 { f.write_str(&lines.concat()) } else { Ok(()) }
}
