//! Recognising a puzzle that was met before, without keeping the puzzles.

use std::collections::HashSet;

use twox_hash::XxHash3_64;

use super::{NoMinlex, Puzzle, minlex};

/// A 128-bit hash of a puzzle: wide enough that two of a billion puzzles will not collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint([u64; 2]);

impl Fingerprint {
    /// The same for puzzles that are equal cell for cell.
    pub(crate) fn exact(puzzle: Puzzle<'_>) -> Self {
        let hash = |bytes: &[u8]| Self([0, 1].map(|seed| XxHash3_64::oneshot_with_seed(seed, bytes)));
        match puzzle.marks() {
            None => hash(puzzle.cells()),
            Some(_) => hash(puzzle.to_string().as_bytes()),
        }
    }

    /// The same for a puzzle and all its scrambles.
    pub(crate) fn up_to_symmetry(puzzle: Puzzle<'_>) -> Result<Self, NoMinlex> {
        minlex(puzzle).map(|form| Self::exact(form.puzzle()))
    }
}

/// The puzzles met so far, up to symmetry.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    classes: HashSet<Fingerprint>,
    without_form: u64,
}

impl Seen {
    /// Records `puzzle`, and says whether it is new. One that has no minimal form is only
    /// recognised when it is repeated exactly.
    pub(crate) fn insert(&mut self, puzzle: Puzzle<'_>) -> bool {
        let class = Fingerprint::up_to_symmetry(puzzle);
        self.without_form += u64::from(class.is_err());
        self.classes.insert(class.unwrap_or_else(|_| Fingerprint::exact(puzzle)))
    }

    /// How many puzzles had no minimal form, which the user should be told.
    pub(crate) fn without_form(&self) -> u64 {
        self.without_form
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Grid, Shape};

    #[test]
    fn scrambles_are_repeats_and_pencil_marks_are_compared_exactly() {
        let mut seen = Seen::default();
        let texts = ["12..............", "..............43", "1.2.............", "12.............."];
        let new = texts.map(|text| seen.insert(text.parse::<Grid>().unwrap().puzzle()));
        assert_eq!(new, [true, false, true, false]);
        let blank = Puzzle::new(Shape::CLASSIC, &[0; 81]);
        let new = [3, 5, 3].map(|mask| seen.insert(blank.with_marks(Some(&[mask; 81]))));
        assert_eq!((new, seen.without_form()), ([true, true, false], 3));
    }
}
