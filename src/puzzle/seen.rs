//! Recognising a puzzle that was met before, without keeping the puzzles.

use std::collections::HashSet;

use twox_hash::XxHash3_64;

use super::invariant::invariant;
use super::{NoMinlex, Puzzle, minlex};
use crate::base::random::derive_seed;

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

    /// The same for all scrambles of any puzzle, and quick. It comes with false where another puzzle
    /// might share it: for pencil marks, and for some sparse or regular grids above 9x9.
    pub(crate) fn of_class(puzzle: Puzzle<'_>) -> (Self, bool) {
        let (hash, is_exact) = invariant(puzzle);
        // On a large grid, whether the minimal form is found depends on the scramble.
        let form =
            (!is_exact && puzzle.shape().side() <= 9).then(|| Self::up_to_symmetry(puzzle).ok()).flatten();
        form.map_or((Self([hash, puzzle.cells().len() as u64]), is_exact), |form| (form, true))
    }

    /// A number that depends on nothing but this and the seed.
    pub(crate) fn seeded(self, seed: u64) -> u64 {
        self.0.into_iter().fold(seed, derive_seed)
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

    /// Sparse, dense and full grids of every size.
    #[test]
    fn a_class_is_shared_by_scrambles_and_agrees_with_the_minimal_form() {
        let (mut rng, mut classes) = (crate::base::random::Rng::new(5), std::collections::HashMap::new());
        for (shape, round) in
            Shape::ALL.into_iter().flat_map(|shape| (0..60).map(move |round| (shape, round)))
        {
            let grid = crate::puzzle::samples::random_instance(shape, [0.05, 0.3, 1.0][round % 3], &mut rng);
            let (puzzle, mut image) = (grid.puzzle(), crate::puzzle::Puzzles::default());
            crate::puzzle::Symmetry::random(shape, &mut rng).apply(puzzle, &mut image);
            let class = Fingerprint::of_class(puzzle);
            assert_eq!(class, Fingerprint::of_class(image.batch().get(0)), "{puzzle}");
            if shape.side() <= 9 {
                let form = Fingerprint::up_to_symmetry(puzzle);
                assert!(class.1 && *classes.entry(class.0).or_insert(form) == form, "{puzzle}");
            }
        }
    }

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
