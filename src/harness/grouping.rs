//! Drawing a dataset's seeded sample, and splitting it by grade, clue count or rating.

use std::collections::BTreeMap;

use super::corpus::Corpus;
use super::store::Kind;
use crate::base::choice::Choice;
use crate::puzzle::Grade;
use crate::results::folder::GroupBy;

/// Puzzles of one kind that are summarised together.
pub(super) struct Group {
    pub(super) name: String,
    pub(super) kind: Kind,
    /// Positions in the dataset, in the seeded order in which every solver takes them.
    pub(super) members: Vec<u32>,
}

/// What sets a group apart. The variants are in the order in which groups are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Grade(Grade),
    /// An index into the dataset's label names.
    Label(usize),
    Clues(usize),
    /// Ratings from this multiple of the band's width.
    Band(i64),
    Unknown,
}

/// Splits `sample`. `grades` has the grades worked out for unlabelled puzzles, by position.
pub(super) fn split(
    corpus: &Corpus,
    sample: Vec<u32>,
    by: Option<GroupBy>,
    grades: &[Option<Grade>],
) -> Vec<Group> {
    let banded = if by == Some(GroupBy::Rating) { &sample[..] } else { &[] };
    let bands = Bands::spanning(banded.iter().filter_map(|&position| corpus.rating(position)));
    let label_classes: Vec<Class> = (corpus.label_names.iter().enumerate())
        .map(|(index, name)| Grade::named(name).map_or(Class::Label(index), Class::Grade))
        .collect();
    let class_of = |position: u32| match by {
        None | Some(GroupBy::Grade) => (corpus.label(position).map(|index| label_classes[index]))
            .or_else(|| grades.get(position as usize).copied().flatten().map(Class::Grade)),
        Some(GroupBy::Clues) => {
            Some(Class::Clues(corpus.store.with_puzzle(position, |puzzle| puzzle.clues())))
        }
        Some(GroupBy::Rating) => corpus.rating(position).map(|rating| Class::Band(bands.index_of(rating))),
    };
    let sole_kind = corpus.store.sole_kind();
    let place_of = |position| {
        let kind = sole_kind.unwrap_or_else(|| corpus.store.kind(position));
        ((kind.shape.side(), kind.marks, class_of(position).unwrap_or(Class::Unknown)), kind)
    };
    let mut sorted: BTreeMap<_, (Kind, Vec<u32>)> = BTreeMap::new();
    // The usual case, which spares a large sample being copied.
    if let Some(&first) =
        sample.first().filter(|_| by.is_none() && sole_kind.is_some() && corpus.is_labelled_alike())
    {
        let (key, kind) = place_of(first);
        sorted.insert(key, (kind, sample));
    } else {
        for position in sample {
            let (key, kind) = place_of(position);
            sorted.entry(key).or_insert((kind, Vec::new())).1.push(position);
        }
    }
    let is_classed = sorted.keys().any(|&(_, _, class)| class != Class::Unknown);
    let group = |((_, _, class), (kind, members)): ((_, _, Class), (Kind, _))| {
        let class = match class {
            Class::Grade(grade) => grade.to_string(),
            Class::Label(index) => corpus.label_names[index].clone(),
            Class::Clues(clues) => clues.to_string(),
            Class::Band(index) => bands.name(index),
            // In brackets, so that it cannot be the same as a label.
            Class::Unknown if is_classed => "(unrated)".to_owned(),
            Class::Unknown => String::new(),
        };
        let size = format!("{}{}", kind.shape, if kind.marks { " pencil marks" } else { "" });
        let name = if sole_kind.is_some() { class } else { format!("{size} {class}").trim_end().to_owned() };
        Group { name, kind, members }
    };
    sorted.into_iter().map(group).collect()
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

    #[test]
    fn a_rating_on_a_boundary_starts_its_band() {
        let name = |span: [f32; 2], rating| {
            let bands = Bands::spanning(span.into_iter());
            bands.name(bands.index_of(rating))
        };
        assert_eq!(name([1.5, 2.3], 2.3), "2.3 to <2.4");
        assert_eq!(name([2.5, 9.2], 4.0), "4 to <5");
        assert_eq!(name([0.0, 465.0], 49.0), "0 to <50");
    }
}
