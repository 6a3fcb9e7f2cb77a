//! Splitting a dataset's seeded sample by grade, clue count, rating or a column.

use std::collections::BTreeMap;

use super::corpus::Corpus;
use super::store::Kind;
use crate::base::choice::Choice;
use crate::base::error::{Error, Result};
use crate::puzzle::{Classes, Grade, GroupBy, GroupKey};

/// Puzzles of one kind that are summarised together.
pub(super) struct Group {
    pub(super) name: String,
    pub(super) kind: Kind,
    /// Positions in the dataset, in the seeded order in which every solver takes them.
    pub(super) members: Vec<u32>,
}

/// Splits `sample`. `grades` has the grades worked out for unlabelled puzzles, by position.
pub(super) fn split(
    corpus: &Corpus,
    sample: Vec<u32>,
    by: Option<&GroupBy>,
    grades: &[Option<Grade>],
) -> Result<Vec<Group>> {
    let sole_kind = corpus.store.sole_kind();
    // The usual case, which spares a large sample being copied.
    if let Some(kind) = sole_kind.filter(|_| by.is_none() && corpus.is_labelled_alike()) {
        let Classes { names, of } = classify(corpus, &sample[..1], &GroupBy::GRADE, grades)?;
        return Ok(vec![Group { name: names[of[0] as usize].clone(), kind, members: sample }]);
    }
    let Classes { names, of } = classify(corpus, &sample, by.unwrap_or(&GroupBy::GRADE), grades)?;
    let mut sorted: BTreeMap<_, (Kind, Vec<u32>)> = BTreeMap::new();
    for (position, class) in sample.into_iter().zip(of) {
        let kind = sole_kind.unwrap_or_else(|| corpus.store.kind(position));
        sorted.entry((kind.shape.side(), kind.marks, class)).or_insert((kind, Vec::new())).1.push(position);
    }
    let group = |((_, _, class), (kind, members)): ((_, _, u32), (Kind, _))| {
        let class = names[class as usize].replace(char::is_control, " ");
        let size = format!("{}{}", kind.shape, if kind.marks { " pencil marks" } else { "" });
        let name = if sole_kind.is_some() { class } else { format!("{size} {class}").trim_end().to_owned() };
        Group { name, kind, members }
    };
    Ok(sorted.into_iter().map(group).collect())
}

fn classify(corpus: &Corpus, sample: &[u32], by: &GroupBy, grades: &[Option<Grade>]) -> Result<Classes> {
    let positions = || sample.iter().copied();
    let clues = |position| Some(corpus.store.with_puzzle(position, |puzzle| puzzle.clues()) as f32);
    let classes = match &by.key {
        GroupKey::Clues => Ok(by.by_numbers(&Vec::from_iter(positions().map(clues)))),
        GroupKey::Rating => {
            Ok(by.by_numbers(&Vec::from_iter(positions().map(|position| corpus.rating(position)))))
        }
        GroupKey::Grade => {
            let labels = Vec::from_iter(corpus.label_names.iter().map(String::as_str));
            let label = |position: u32| {
                let computed = || Some((*grades.get(position as usize)?)?.name());
                corpus.label(position).map(|index| labels[index]).or_else(computed)
            };
            by.by_texts(&Vec::from_iter(positions().map(label)), &labels)
        }
        GroupKey::Column(name) => corpus.columns.named(name).and_then(|column| {
            by.by_texts(&Vec::from_iter(positions().map(|position| column.get(position as usize))), &[])
        }),
    };
    classes.map_err(|cause| Error::Invalid(format!("{}: cannot group: {cause}", corpus.info.source)))
}
