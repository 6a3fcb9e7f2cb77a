//! Ratings on the Sudoku Explainer scale.

use std::fmt;
use std::str::FromStr;

use crate::puzzle::Grade;

/// A rating on the Sudoku Explainer scale, exact to a tenth, or the bound `9.0+` for a puzzle that
/// is beyond the techniques known here. The bound sorts after every exact rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(u8);

impl Rating {
    /// `9.0+`.
    pub(crate) const BEYOND: Self = Self(u8::MAX);

    /// The exact rating of so many tenths.
    pub(crate) const fn from_tenths(tenths: u8) -> Self {
        Self(tenths)
    }

    /// The rating in tenths: 26 for 2.6, and 90 for the bound `9.0+`.
    pub const fn tenths(self) -> u8 {
        if self.is_exact() { self.0 } else { 90 }
    }

    /// False for the bound `9.0+`.
    pub const fn is_exact(self) -> bool {
        self.0 != Self::BEYOND.0
    }

    /// False in the gaps that the scale leaves between its easier techniques. 1.9 is one of them,
    /// because direct pointing always forestalls direct claiming.
    pub(crate) fn occurs(self) -> bool {
        matches!(self.0, 10 | 12 | 15 | 17 | 20 | 23 | 25 | 26 | 28 | 30 | 32 | 34 | 36 | 38 | 40..)
    }

    /// As in a column of numbers, where the top of the scale is 9.
    pub fn as_number(self) -> f32 {
        if self.is_exact() { f32::from(self.tenths()) / 10.0 } else { 9.0 }
    }

    /// The band of the scale that it is in.
    pub fn grade(self) -> Grade {
        match self.0 {
            ..15 => Grade::Easy,
            15..25 => Grade::Medium,
            25..50 => Grade::Hard,
            50.. => Grade::Diabolical,
        }
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.is_exact() { "" } else { "+" };
        f.pad(&format!("{}.{}{bound}", self.tenths() / 10, self.tenths() % 10))
    }
}

impl FromStr for Rating {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "9.0+" {
            return Ok(Self::BEYOND);
        }
        match text.parse::<f64>().map(|rating| rating * 10.0) {
            Ok(tenths) if (0.0..=200.0).contains(&tenths) && (tenths - tenths.round()).abs() < 1e-9 => {
                Ok(Self(tenths.round() as u8))
            }
            _ => Err(format!(
                "`{text}` is not a rating: write one such as 2.6, with one decimal at most, or 9.0+"
            )),
        }
    }
}

/// How hard a puzzle is: the rating and the technique of its hardest step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difficulty {
    /// The rating on the Sudoku Explainer scale.
    pub rating: Rating,
    /// The name of the technique, such as `naked pair`.
    pub technique: &'static str,
}

impl Difficulty {
    pub(super) const BEYOND: Self = Self { rating: Rating::BEYOND, technique: "beyond dynamic chains" };
    pub(super) const NO_STEP: Self = Self::new(0, "");

    pub(super) const fn new(tenths: u8, technique: &'static str) -> Self {
        Self { rating: Rating::from_tenths(tenths), technique }
    }

    /// Of two equally hard steps, the earlier names the technique.
    #[inline]
    pub(super) fn raise_to(&mut self, step: Self) {
        if step.rating > self.rating {
            *self = step;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_print_as_they_are_typed_and_the_bound_sorts_last() {
        let ratings = ["1.0", "2.6", "9.0", "9.3", "9.0+"].map(|text| text.parse::<Rating>().unwrap());
        assert_eq!(ratings.map(|rating| rating.to_string()), ["1.0", "2.6", "9.0", "9.3", "9.0+"]);
        assert!(ratings.is_sorted());
        assert_eq!("4".parse(), Ok(Rating(40)));
        for text in ["", "2.65", "-1", "nan", "25.5", "hard", "3+"] {
            assert!(text.parse::<Rating>().is_err(), "{text}");
        }
    }

    #[test]
    fn grades_change_at_their_thresholds() {
        let grades = [14, 15, 24, 25, 49, 50].map(|tenths| Rating(tenths).grade().to_string());
        assert_eq!(grades, ["easy", "medium", "medium", "hard", "hard", "diabolical"]);
        assert_eq!(Rating::BEYOND.grade(), Grade::Diabolical);
    }
}
