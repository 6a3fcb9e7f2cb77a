//! The groups of puzzles that get figures of their own.

use std::collections::{HashMap, HashSet};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::options::ScoreOptions;
use super::questions::{Question, Questions};
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::text::{counted, thousands};
use crate::formats::{Block, ReadOptions, Source};
use crate::puzzle::{Classes, Fingerprint, GroupBy, GroupKey, Shape};
use crate::tools::blocks::for_each_block;
use crate::tools::rate::rate_all;

/// More puzzles than this are graded only on request, since a hard one takes milliseconds.
const MOST_GRADED: usize = 10_000;

/// Every puzzle is in `all`, in one class, and with a training set in one of two more groups.
pub(crate) struct Groups {
    pub(crate) names: Vec<String>,
    /// For each puzzle, an index into `names`. Empty if the puzzles are not split.
    classes: Vec<u32>,
    pub(crate) is_in_training: Vec<bool>,
}

impl Groups {
    pub(super) fn new(
        questions: &mut Questions,
        options: &ScoreOptions,
        pool: &ThreadPool,
        control: &Control,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut groups =
            Self { names: vec!["all".to_owned()], classes: Vec::new(), is_in_training: Vec::new() };
        if let Some(by) = options.group_by.clone().or_else(|| default_grouping(questions, notes)) {
            notes.extend(pool.install(|| rate_if_needed(questions, &by, control))?);
            let Classes { names, of } = classify(questions, &by)?;
            // A sole class that has no name says nothing that `all` does not.
            if of.iter().any(|&class| !names[class as usize].is_empty()) {
                let name = |name: &String| if name == "all" { "(all)".to_owned() } else { by.describe(name) };
                groups.names.extend(names.iter().map(name));
                groups.classes = of.into_iter().map(|class| class + 1).collect();
            }
        }
        if let Some(train) = &options.train {
            groups.names.extend(["in training set", "not in training set"].map(str::to_owned));
            groups.is_in_training = occurring_in(train, questions, &options.reading, pool, control)?;
            let seen = groups.is_in_training.iter().filter(|&&is_seen| is_seen).count() as u64;
            let all = counted(questions.len() as u64, "puzzle");
            notes.push(format!("{} of {all} found in the training set, up to symmetry", thousands(seen)));
        }
        Ok(groups)
    }

    pub(crate) fn class_of(&self, question: usize) -> Option<usize> {
        self.classes.get(question).map(|&class| class as usize)
    }

    pub(super) fn of(&self, question: usize) -> impl Iterator<Item = usize> {
        let training =
            self.is_in_training.get(question).map(|&is_seen| self.names.len() - 1 - usize::from(is_seen));
        [Some(0), self.class_of(question), training].into_iter().flatten()
    }
}

fn default_grouping(questions: &Questions, notes: &mut Vec<String>) -> Option<GroupBy> {
    let any = |has: fn(&Question) -> bool| questions.all.iter().any(has);
    if any(|question| question.label.is_some()) {
        Some(GroupBy::GRADE)
    } else if any(|question| question.rating.is_some()) {
        "rating:q4".parse().ok()
    } else if questions.len() > MOST_GRADED {
        notes.push("the puzzles have no grades: --group-by grade works them out".to_owned());
        None
    } else {
        Some(GroupBy::GRADE)
    }
}

/// Gives the puzzles the grades or ratings that they lack, and says so.
fn rate_if_needed(questions: &mut Questions, by: &GroupBy, control: &Control) -> Result<Option<String>> {
    let is_needed = match by.key {
        GroupKey::Grade => questions.all.iter().any(|question| question.label.is_none()),
        GroupKey::Rating => questions.all.iter().all(|question| question.rating.is_none()),
        _ => false,
    };
    let mut rated = Vec::new();
    for (first, batch) in questions
        .batches(0, 1024)
        .into_iter()
        .filter(|(_, batch)| is_needed && batch.shape() == Shape::CLASSIC)
    {
        control.progress("rating", first as f64 / questions.len() as f64);
        rated.extend(
            (first..)
                .zip(rate_all(batch, control)?)
                .filter_map(|(index, rated)| Some((index, rated.ok()?.rating))),
        );
    }
    for &(index, rating) in &rated {
        let grade = questions.number_of(rating.grade().name());
        questions.all[index].label.get_or_insert(grade);
        questions.all[index].rating.get_or_insert(rating.as_number());
    }
    Ok((!rated.is_empty())
        .then(|| format!("each missing {} was computed on the Sudoku Explainer scale", by.key)))
}

fn classify(questions: &Questions, by: &GroupBy) -> Result<Classes> {
    let (all, texts) = (&questions.all, questions.texts());
    let by_text = |number: fn(&Question) -> Option<u32>| {
        let texts = Vec::from_iter(all.iter().map(|question| Some(texts[number(question)? as usize])));
        by.by_texts(&texts, &[]).map_err(|cause| Error::Invalid(format!("--group-by: {cause}")))
    };
    match &by.key {
        GroupKey::Clues => Ok(by
            .by_numbers(&Vec::from_iter((0..all.len()).map(|at| Some(questions.puzzle(at).clues() as f32))))),
        GroupKey::Rating => Ok(by.by_numbers(&Vec::from_iter(all.iter().map(|question| question.rating)))),
        GroupKey::Grade => by_text(|question| question.label),
        GroupKey::Column(name) => {
            ensure!(
                all.iter().any(|question| question.group.is_some()),
                Invalid,
                "--group-by: no input has values in a column `{name}`"
            );
            by_text(|question| question.group)
        }
    }
}

/// For each puzzle, whether it or a scramble of it is in `train`, which streams.
fn occurring_in(
    train: &Source,
    questions: &Questions,
    reading: &ReadOptions,
    pool: &ThreadPool,
    control: &Control,
) -> Result<Vec<bool>> {
    let class_of = |question| Fingerprint::of_class(questions.puzzle(question)).0;
    let classes: Vec<_> = pool.install(|| (0..questions.len()).into_par_iter().map(class_of).collect());
    let mut is_seen: HashMap<_, _> = classes.iter().map(|&class| (class, false)).collect();
    let note = |block: &Block| {
        let puzzles = block.puzzles();
        let classes = (0..puzzles.len()).into_par_iter().map(|at| Fingerprint::of_class(puzzles.get(at)).0);
        let found: HashSet<_> =
            pool.install(|| classes.filter(|class| is_seen.contains_key(class)).collect());
        is_seen.extend(found.into_iter().map(|class| (class, true)));
        Ok(())
    };
    // The names of columns belong to the file that is scored.
    let reading = ReadOptions { column: None, solution_column: None, format: None, ..reading.clone() };
    for_each_block(train, &reading, control, note)?;
    Ok(classes.iter().map(|class| is_seen[class]).collect())
}
