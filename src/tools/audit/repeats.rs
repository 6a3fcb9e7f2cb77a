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
struct Sighting {
    file: usize,
    line: u64,
}

#[derive(Default)]
pub(super) struct Repeats {
    /// The input and the name of each file so far.
    files: Vec<(usize, String)>,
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
        input: usize,
        file: &str,
        line: u64,
    ) -> Option<Repeat> {
        if self.files.last().is_none_or(|last| last.0 != input || last.1 != file) {
            self.files.push((input, file.to_owned()));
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
        let (flaw, original) = twin.map_or((Flaw::Equivalent, first), |twin| (Flaw::Duplicate, twin));
        let is_leak = self.files[first.file].0 < input;
        let (input, file) = self.files[original.file].clone();
        Some(Repeat { flaw, original: Location { input, file, line: original.line }, is_leak })
    }
}
