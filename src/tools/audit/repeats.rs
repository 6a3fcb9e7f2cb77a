//! Where each puzzle was first seen.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::puzzle::Fingerprint;

/// A puzzle was seen before.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Repeat {
    /// Cell for cell, and not only up to symmetry.
    pub(super) exact: bool,
    /// `file:line` of the first sighting.
    pub(super) original: String,
    /// Whether some form of it is in an earlier dataset.
    pub(super) in_earlier_dataset: bool,
}

#[derive(Clone, Copy)]
struct Sighting {
    file: usize,
    line: u64,
}

#[derive(Default)]
pub(super) struct Repeats {
    files: Vec<String>,
    /// How many of the files belong to earlier datasets.
    earlier_files: usize,
    /// For each class of equivalent puzzles, its first member.
    classes: HashMap<Fingerprint, (Fingerprint, Sighting)>,
    /// The members that came later. Most datasets have none.
    variants: HashMap<Fingerprint, Sighting>,
}

impl Repeats {
    pub(super) fn record(
        &mut self,
        exact: Fingerprint,
        class: Fingerprint,
        file: &str,
        line: u64,
    ) -> Option<Repeat> {
        if self.files[self.earlier_files..].last().is_none_or(|last| last != file) {
            self.files.push(file.to_owned());
        }
        let here = Sighting { file: self.files.len() - 1, line };
        let (first_member, first) = match self.classes.entry(class) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                entry.insert((exact, here));
                return None;
            }
        };
        let twin = if exact == first_member { Some(first) } else { self.variants.get(&exact).copied() };
        if twin.is_none() {
            self.variants.insert(exact, here);
        }
        let original = twin.unwrap_or(first);
        Some(Repeat {
            exact: twin.is_some(),
            original: format!("{}:{}", self.files[original.file], original.line),
            in_earlier_dataset: first.file < self.earlier_files,
        })
    }

    pub(super) fn end_dataset(&mut self) {
        self.earlier_files = self.files.len();
    }
}
