//! Where each puzzle was first seen.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::finding::{Flaw, Location};
use crate::puzzle::Fingerprint;

/// A puzzle was seen before.
pub(super) struct Repeat {
    pub(super) flaw: Flaw,
    pub(super) original: Location,
    /// Whether some form of it is in an earlier input.
    pub(super) is_leak: bool,
}

/// A [`Location`] in few bytes, since one is kept for every puzzle.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    file: usize,
    line: u64,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// The input and the name of each file so far.
    files: Vec<(usize, String)>,
    /// For each class of equivalent puzzles, its first member.
    classes: HashMap<Fingerprint, (Fingerprint, Occurrence)>,
    /// The members that came later. Most datasets have none.
    variants: HashMap<Fingerprint, Occurrence>,
    solutions: HashMap<Fingerprint, Occurrence>,
}

impl Repeats {
    /// The place of a puzzle. Ask in the order of the inputs.
    pub(super) fn occurrence(&mut self, input: usize, file: &str, line: u64) -> Occurrence {
        if self.files.last().is_none_or(|last| last.0 != input || last.1 != file) {
            self.files.push((input, file.to_owned()));
        }
        Occurrence { file: self.files.len() - 1, line }
    }

    fn location(&self, occurrence: Occurrence) -> Location {
        let (input, file) = self.files[occurrence.file].clone();
        Location { input, file, line: occurrence.line }
    }

    /// The first puzzle with such a solution, if that is in an earlier file.
    pub(super) fn record_solution(&mut self, class: Fingerprint, here: Occurrence) -> Option<Location> {
        let first = *self.solutions.entry(class).or_insert(here);
        (first.file != here.file).then(|| self.location(first))
    }

    pub(super) fn record(
        &mut self,
        exact: Fingerprint,
        class: Fingerprint,
        here: Occurrence,
    ) -> Option<Repeat> {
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
        let (flaw, original) = twin.map_or((Flaw::Equivalent, first), |twin| (Flaw::Duplicate, twin));
        let is_leak = self.files[first.file].0 < self.files[here.file].0;
        Some(Repeat { flaw, original: self.location(original), is_leak })
    }
}
