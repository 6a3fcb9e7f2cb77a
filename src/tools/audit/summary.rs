//! The totals of one audited input.

use std::collections::BTreeMap;

use super::finding::Flaw;
use crate::formats::Record;

/// Beyond this many, the labels are names rather than groups.
const MOST_LABELS: usize = 50;

/// An input's puzzles by clue count, label and flaw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditSummary {
    /// The puzzles by the side of their grid and their number of clues.
    pub clues: BTreeMap<(usize, usize), u64>,
    /// The puzzles by label, for the first 50 labels.
    pub labels: BTreeMap<String, u64>,
    /// The puzzles with any further label.
    pub other_labels: u64,
    /// The puzzles with each flaw that was found.
    pub flaws: BTreeMap<Flaw, u64>,
    /// The puzzles that repeat one of an earlier input.
    pub leaks: u64,
    /// The puzzles with no minimal form, which were only compared cell for cell.
    pub without_form: u64,
}

impl AuditSummary {
    /// The number of puzzles.
    pub fn puzzles(&self) -> u64 {
        self.clues.values().sum()
    }

    pub(super) fn add(&mut self, Record { puzzle, label, .. }: Record<'_>) {
        *self.clues.entry((puzzle.shape().side(), puzzle.clues())).or_default() += 1;
        let Some(label) = label else { return };
        if let Some(count) = self.labels.get_mut(label) {
            *count += 1;
        } else if self.labels.len() < MOST_LABELS {
            self.labels.insert(label.to_owned(), 1);
        } else {
            self.other_labels += 1;
        }
    }
}
