//! What the generator is asked for.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::span::{Share, Span};
use super::symmetry::ClueSymmetry;
use crate::base::limit::Limit;
use crate::logic::Rating;
use crate::puzzle::{Grade, Shape};

/// Which puzzles to [`generate`](super::generate). The default is one 9x9 puzzle with few clues.
///
/// The settings are the flags of `dokubench generate`, and the keys of a `[[generate]]` table.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[must_use]
pub struct GenerateOptions {
    pub(crate) grade: Option<Grade>,
    pub(crate) count: u64,
    pub(crate) seed: u64,
    pub(crate) rating: Option<Span<Rating>>,
    pub(crate) clues: Option<Span<usize>>,
    pub(crate) symmetry: ClueSymmetry,
    pub(crate) minimal: bool,
    pub(crate) size: usize,
    pub(crate) givens: Option<Share>,
    pub(crate) unique: bool,
    pub(crate) timeout: Option<Limit<Duration>>,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            grade: None,
            count: 1,
            seed: 1,
            rating: None,
            clues: None,
            symmetry: ClueSymmetry::None,
            minimal: false,
            size: Shape::CLASSIC.side(),
            givens: None,
            unique: false,
            timeout: None,
        }
    }
}

impl GenerateOptions {
    /// The band of difficulty. It also sets a newspaper's number of clues, unless another setting does.
    pub fn grade(self, grade: Grade) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// How many puzzles. A smaller count gives the start of a larger one.
    pub fn count(self, count: u64) -> Self {
        Self { count, ..self }
    }

    /// The same seed and settings always give the same puzzles. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The ratings allowed. `"9.0+".parse()` gives the top of the scale.
    pub fn rating(self, ratings: RangeInclusive<Rating>) -> Self {
        Self { rating: Some(ratings.into()), ..self }
    }

    /// The numbers of clues allowed.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Self {
        Self { clues: Some(clues.into()), ..self }
    }

    /// The symmetry of the clues' positions.
    pub fn symmetry(self, symmetry: ClueSymmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Only puzzles from which no clue can be removed.
    pub fn minimal(self, minimal: bool) -> Self {
        Self { minimal, ..self }
    }

    /// The side of the grid: 4, 6, 9, 12, 16 or 25.
    pub fn size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// Keeps this percentage of a full grid, however many solutions that leaves.
    pub fn givens(self, percent: f64) -> Self {
        Self { givens: Some(Share(percent)), ..self }
    }

    /// One solution only, even with [`givens`](Self::givens).
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Gives up after this long without a new puzzle. The default is 20 s, or 1 minute above 9x9.
    pub fn timeout(self, timeout: Option<Duration>) -> Self {
        Self { timeout: Some(Limit(timeout)), ..self }
    }
}
