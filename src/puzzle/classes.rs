//! Sorting puzzles into named classes by a number or a word.

use std::collections::HashMap;

use super::Grade;
use super::group_by::{Cut, GroupBy, GroupKey, MOST_GROUPS};
use crate::base::choice::Choice;

/// A column with more different numbers than this is cut into bands.
const MOST_NUMBERS: usize = 30;

/// The classes in the order in which to show them. Some may be empty.
pub(crate) struct Classes {
    pub(crate) names: Vec<String>,
    /// For each puzzle, an index into `names`.
    pub(crate) of: Vec<u32>,
}

impl GroupBy {
    /// Classes by each puzzle's number.
    pub(crate) fn by_numbers(&self, numbers: &[Option<f32>]) -> Classes {
        let mut sorted = Vec::from_iter(numbers.iter().flatten().copied());
        sorted.sort_unstable_by(f32::total_cmp);
        let edges = match &self.cut {
            Some(Cut::Edges(edges)) => edges.clone(),
            Some(Cut::Quantiles(count)) => quantile_edges(&sorted, *count),
            None => {
                sorted.dedup();
                let is_banded = self.key == GroupKey::Rating
                    || (self.key != GroupKey::Clues && sorted.len() > MOST_NUMBERS);
                if is_banded {
                    let bands = Bands::spanning(sorted.iter().copied());
                    let [first, last] =
                        [sorted.first(), sorted.last()].map(|end| end.map_or(0, |&end| bands.index_of(end)));
                    let names = (first..=last).map(|index| bands.name(index)).collect();
                    return self.classes(names, numbers, |&number| (bands.index_of(number) - first) as usize);
                }
                let names = sorted.iter().map(f32::to_string).collect();
                return self.classes(names, numbers, |number| sorted.partition_point(|known| known < number));
            }
        };
        let name = |class: usize| match (class.checked_sub(1).map(|below| edges[below]), edges.get(class)) {
            (Some(start), Some(end)) => format!("{start} to <{end}"),
            (Some(start), None) => format!("{start} and over"),
            (None, Some(end)) => format!("under {end}"),
            (None, None) => sorted.first().map(f32::to_string).unwrap_or_default(),
        };
        self.classes((0..=edges.len()).map(name).collect(), numbers, |number| {
            edges.partition_point(|edge| edge <= number)
        })
    }

    /// Classes by each puzzle's text: grades first, then those `known`, then others as they come. A column
    /// of numbers is taken as such.
    pub(crate) fn by_texts(&self, texts: &[Option<&str>], known: &[&str]) -> Result<Classes, String> {
        let number = |text: &str| text.trim().parse().ok().filter(|number: &f32| number.is_finite());
        let is_missing = |text: &str| ["nan", "na", "n/a", "null", "none"].contains(&&*text.to_lowercase());
        let word = texts.iter().flatten().find(|text| number(text).is_none() && !is_missing(text));
        // A long id would lose its last digits as a number.
        let is_exact =
            || texts.iter().flatten().all(|text| number(text).is_none_or(|number| number.abs() < 1e7));
        if let Some(word) = word.filter(|_| self.cut.is_some()) {
            return Err(format!("`{}` cannot be cut, since `{word:.40}` is no number", self.key));
        } else if word.is_none() && self.key != GroupKey::Grade && (self.cut.is_some() || is_exact()) {
            return Ok(self.by_numbers(&Vec::from_iter(texts.iter().map(|text| number((*text)?)))));
        }
        let (mut names, mut seen) = (Vec::new(), std::collections::HashSet::new());
        names.extend(
            known
                .iter()
                .chain(texts.iter().flatten())
                .copied()
                .filter(|&text| seen.insert(text))
                .take(2 * MOST_GROUPS),
        );
        if names.len() > MOST_GROUPS + Grade::ALL.len() {
            return Err(format!(
                "`{}` has over {MOST_GROUPS} different values, which are too many groups",
                self.key
            ));
        }
        names.sort_by_key(|name| Grade::named(name).map_or(usize::MAX, |grade| grade as usize));
        let indices: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        Ok(self.classes(names.into_iter().map(str::to_owned).collect(), texts, |text| indices[text]))
    }

    /// Adds a last class for the puzzles that have no value.
    fn classes<T>(
        &self,
        mut names: Vec<String>,
        values: &[Option<T>],
        class_of: impl Fn(&T) -> usize,
    ) -> Classes {
        let of = values.iter().map(|value| value.as_ref().map_or(names.len(), &class_of) as u32).collect();
        // In brackets, so that it cannot be the same as a label.
        let unknown = if self.column().is_some() { "(empty)" } else { "(unrated)" };
        names.push(if values.iter().any(Option::is_some) { unknown } else { "" }.to_owned());
        Classes { names, of }
    }
}

/// Edges that give shares as equal as ties allow. A value that fills a share alone gets a class of its own.
fn quantile_edges(sorted: &[f32], count: usize) -> Vec<f32> {
    let (mut edges, mut rest) = (Vec::new(), sorted);
    for left in (2..=count).rev() {
        let Some(&last) = rest.get(rest.len().div_ceil(left).saturating_sub(1)) else { break };
        rest = &rest[rest.partition_point(|&number| number <= last)..];
        edges.extend(rest.first());
    }
    edges
}

/// Equal bands of a round width, few enough to chart.
#[derive(Clone, Copy)]
struct Bands {
    width: f64,
}

impl Bands {
    fn spanning(ratings: impl Iterator<Item = f32>) -> Self {
        const MOST: f64 = 10.0;
        let (low, high) =
            ratings.fold((f32::MAX, f32::MIN), |(low, high), rating| (low.min(rating), high.max(rating)));
        let mut widths = (-1..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        Self { width: widths.find(|width| f64::from(high) - f64::from(low) < width * MOST).unwrap_or(1.0) }
    }

    fn index_of(self, rating: f32) -> i64 {
        // 2.3 is stored as a little less, and must still fall in the band that starts at 2.3.
        (f64::from(rating) / self.width + 1e-4).floor() as i64
    }

    /// From its start to its end, which belongs to the next band.
    fn name(self, index: i64) -> String {
        let (start, decimals) = (index as f64 * self.width, usize::from(self.width < 1.0));
        format!("{start:.decimals$} to <{:.decimals$}", start + self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(by: &str, texts: &[&str]) -> String {
        let texts = Vec::from_iter(texts.iter().map(|&text| Some(text).filter(|text| !text.is_empty())));
        let Classes { names, of } = by.parse::<GroupBy>().unwrap().by_texts(&texts, &[]).unwrap();
        Vec::from_iter(of.into_iter().map(|class| format!("{class}={}", names[class as usize]))).join("|")
    }

    #[test]
    fn a_rating_on_a_boundary_starts_its_band() {
        assert_eq!(named("rating", &["1.5", "2.3"]), "0=1.5 to <1.6|8=2.3 to <2.4");
        assert!(named("rating", &["2.5", "4.0", "9.2"]).contains("=4 to <5|"));
        assert_eq!(named("rating", &["0", "49", "465"]), "0=0 to <50|0=0 to <50|9=450 to <500");
        assert_eq!(
            named("rating:1,10", &["0", "1", "10", ""]),
            "0=under 1|1=1 to <10|2=10 and over|3=(unrated)"
        );
    }

    #[test]
    fn ties_leave_the_other_quantiles_their_share() {
        let classes = named("x:q3", &["0", "0", "0", "0", "0", "1", "2", "3", "90"]);
        assert!(classes.ends_with("0=under 1|1=1 to <3|1=1 to <3|2=3 and over|2=3 and over"), "{classes}");
    }

    #[test]
    fn a_column_is_ordered_by_number_or_grade_or_else_as_it_comes() {
        assert_eq!(named("x", &["10", "9", "NaN"]), "1=10|0=9|2=(empty)");
        assert_eq!(named("x", &["b", "hard", "a", "Easy"]), "2=b|1=hard|3=a|0=Easy");
        assert!(["x:3,1", "x:q1", "grade:1", ""].iter().all(|text| text.parse::<GroupBy>().is_err()));
    }
}
