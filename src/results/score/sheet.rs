//! One model's answers, matched to their puzzles and marked.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::marking::{Mark, Verdict};
use super::options::ScoreOptions;
use super::questions::{Questions, TIMEOUT, plain_id};
use crate::base::control::Control;
use crate::base::error::{Error, Result, bail, ensure};
use crate::base::text::{counted, thousands};
use crate::formats::{Dataset, Decoder, Prediction, Source, Wanted, read_predictions};
use crate::referee::Status;
use crate::solver::Contestant;
use crate::tools::{SolveOptions, solve_all};

/// How many of each kind of failure are kept to be shown.
const MISTAKES: [(Verdict, usize); 3] =
    [(Verdict::Invalid, 4), (Verdict::Incomplete, 2), (Verdict::Unreadable, 2)];

#[derive(Default)]
pub(crate) struct Sheet {
    pub(crate) name: String,
    /// In the order of the puzzles, and for each in the order given.
    pub(crate) marks: Vec<Mark>,
    pub(crate) mistakes: Vec<Mistake>,
    /// The column of steps, tokens or seconds.
    pub(super) compute: Option<Arc<str>>,
    /// A solver gives a solution or nothing, so its cells are not counted.
    pub(crate) is_baseline: bool,
}

pub(crate) struct Mistake {
    pub(crate) question: usize,
    pub(crate) verdict: Verdict,
    pub(crate) wrong_cells: usize,
    pub(crate) answer: Option<Vec<u8>>,
    /// Its file and line, and how its text ends.
    pub(crate) place: String,
    pub(crate) ending: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Grid,
    Id,
    Order,
}

impl Sheet {
    /// The sheet, and what to say of it.
    pub(super) fn read(
        name: &str,
        source: &Source,
        questions: &mut Questions,
        decoder: &Decoder,
        options: &ScoreOptions,
        pool: &ThreadPool,
        control: &Control,
    ) -> Result<(Self, Vec<String>)> {
        let has_puzzles = options.puzzles.is_some();
        let wanted = Wanted {
            prediction: options.prediction_column.as_deref(),
            id: options.id_column.as_deref(),
            compute: options.compute_column.as_deref(),
            group: options.group_by.as_ref().and_then(|by| by.column()),
            has_puzzles,
            reading: &options.reading,
        };
        let mut sheet = Self { name: name.to_owned(), ..Self::default() };
        let (mut rows, mut matching, mut fitted) = (0, Matching::Grid, None);
        let layout = read_predictions(source, wanted, control, &mut |block| {
            let mut matched = Vec::with_capacity(block.len());
            for row in block {
                let question;
                (question, matching) = find_question(row, rows, questions, has_puzzles)?;
                rows += 1;
                matched.extend(question.map(|question| (row, question as usize)));
            }
            for &(row, question) in &matched {
                if let Some(group) = row.group.as_ref().filter(|_| questions.all[question].group.is_none()) {
                    questions.all[question].group = Some(questions.number_of(group));
                }
                sheet.compute = sheet.compute.take().or_else(|| Some(Arc::clone(&row.compute.as_ref()?.0)));
            }
            control.progress(
                &format!("{name}: {}", counted(rows as u64, "row")),
                rows as f64 / (questions.len() + 1) as f64,
            );
            pool.install(|| {
                questions.settle(control)?;
                let sample = matched.iter().map(|&(row, question)| (row, questions.puzzle(question)));
                sheet.mark(&matched, questions, fitted.get_or_insert_with(|| decoder.fitted(sample)));
                Ok(())
            })
        })?;
        ensure!(
            matching != Matching::Order || rows == questions.len(),
            Mismatch,
            "{name} has {}, but --puzzles has {}: give one for each, or match them with --id-column",
            counted(rows as u64, "prediction"),
            counted(questions.len() as u64, "puzzle")
        );
        ensure!(rows > 0, Invalid, "{name} has no prediction to score");

        let how = match matching {
            Matching::Grid => None,
            Matching::Id => Some("matched by id"),
            Matching::Order => Some("matched in order"),
        };
        let layout = [Some(&*layout), fitted.as_ref().and_then(Decoder::describe), how];
        let layout = Vec::from_iter(layout.into_iter().flatten()).join(", ");
        let mut notes = vec![format!("{name}: {}; {layout}", counted(sheet.marks.len() as u64, "answer"))];
        notes.extend(sheet.suspicion());
        notes.extend(has_puzzles.then(|| sheet.add_missing(questions.len())).flatten());
        sheet.marks.sort_by_key(|mark| mark.question);
        Ok((sheet, notes))
    }

    fn mark(&mut self, rows: &[(&Prediction, usize)], questions: &Questions, decoder: &Decoder) {
        let mark_row = |&(row, question): &(&Prediction, usize)| {
            let (puzzle, reference) = (questions.puzzle(question), questions.reference(question));
            let compute = row.compute.as_ref().map_or(f32::NAN, |compute| compute.1);
            let mark = |answer: Option<Vec<u8>>| {
                (Mark { compute, ..Mark::new(question as u32, puzzle, reference, answer.as_deref()) }, answer)
            };
            Vec::from_iter(decoder.answers(row, puzzle).into_iter().map(mark))
        };
        let marked: Vec<_> = rows.par_iter().map(mark_row).collect();
        for (&(row, question), answers) in rows.iter().zip(marked) {
            for (mark, answer) in answers {
                self.marks.push(mark);
                let wrong_cells = questions.puzzle(question).cells().len()
                    - usize::from(mark.right_blanks + mark.kept_givens);
                let is_counted = answer.is_none() || questions.reference(question).is_some();
                if is_counted && self.makes_room(mark.verdict, wrong_cells) {
                    let (place, ending) =
                        (row.at("").trim_end_matches([':', ' ']).to_owned(), row.ending(240));
                    self.mistakes.push(Mistake {
                        question,
                        verdict: mark.verdict,
                        wrong_cells,
                        answer,
                        place,
                        ending,
                    });
                    self.mistakes
                        .sort_by_key(|mistake| (mistake.verdict as u8, Reverse(mistake.wrong_cells)));
                }
            }
        }
    }

    /// Whether such an answer is among the worst of its kind. If so, the least bad one goes.
    fn makes_room(&mut self, verdict: Verdict, wrong_cells: usize) -> bool {
        let Some((_, most)) = MISTAKES.into_iter().find(|kind| kind.0 == verdict) else { return false };
        match (0..self.mistakes.len()).filter(|&at| self.mistakes[at].verdict == verdict).nth(most - 1) {
            Some(last) if self.mistakes[last].wrong_cells >= wrong_cells => false,
            Some(last) => {
                self.mistakes.remove(last);
                true
            }
            None => true,
        }
    }

    /// Answers to other puzzles keep a given only by chance.
    fn suspicion(&self) -> Option<String> {
        let sum = |count: fn(&Mark) -> u16| self.marks.iter().map(|mark| u64::from(count(mark))).sum::<u64>();
        (sum(|mark| mark.changed_givens) > sum(|mark| mark.kept_givens)).then(|| {
            format!(
                "warning: {} changes most givens: are its answers matched to the right puzzles?",
                self.name
            )
        })
    }

    fn add_missing(&mut self, questions: usize) -> Option<String> {
        let (mut is_answered, before) = (vec![false; questions], self.marks.len());
        self.marks.iter().for_each(|mark| is_answered[mark.question as usize] = true);
        let missing = (0..questions).filter(|&question| !is_answered[question]);
        self.marks.extend(missing.map(|question| Mark::bare(question as u32, Verdict::Unreadable)));
        let missing = (self.marks.len() - before) as u64;
        (missing > 0).then(|| {
            format!(
                "warning: {} has no answer to {}, counted as unreadable",
                self.name,
                counted(missing, "puzzle")
            )
        })
    }

    /// A built-in solver's answers. Where it gives up, its answer is incomplete.
    pub(super) fn of_solver(
        solver: Contestant,
        questions: &Questions,
        control: &Control,
    ) -> Result<(Self, Option<String>)> {
        let mut sheet = Self { name: solver.label.clone(), is_baseline: true, ..Self::default() };
        let batches = questions.batches(0, usize::MAX).into_iter();
        let datasets = batches.map(|(_, batch)| Dataset::from_cells(batch.shape(), batch.cells()));
        let (options, quiet) =
            (SolveOptions::default().solver(solver).timeout(TIMEOUT), control.clone().on_note(|_| {}));
        let mut next = 0;
        solve_all(datasets.collect::<Result<Vec<_>>>()?, &options, &quiet, |answers| {
            for answer in answers.iter() {
                let verdict = if answer.solution.is_some() { Verdict::Solved } else { Verdict::Incomplete };
                sheet.marks.extend((answer.status != Status::Unsupported).then(|| Mark::bare(next, verdict)));
                next += 1;
            }
            control.progress(&sheet.name, f64::from(next) / questions.len() as f64);
            Ok(())
        })?;
        let left_out = (questions.len() - sheet.marks.len()) as u64;
        let note = (left_out > 0).then(|| {
            format!("{} does not take the size of {} of the puzzles", sheet.name, thousands(left_out))
        });
        Ok((sheet, note))
    }
}

/// The puzzle that the row at `position` answers. `None` if the rows outnumber the puzzles.
fn find_question(
    row: &Prediction,
    position: usize,
    questions: &mut Questions,
    has_puzzles: bool,
) -> Result<(Option<u32>, Matching)> {
    let in_order = (position < questions.len()).then_some(position as u32);
    if let Some(record) = row.record() {
        // Of equal puzzles in --puzzles, each has its own answer.
        let in_order = in_order.filter(|_| has_puzzles && questions.puzzle(position) == record.puzzle);
        let question = match in_order.or_else(|| questions.find(record.puzzle)) {
            Some(question) => question,
            None if has_puzzles => {
                bail!(Mismatch, "{}", row.at("this puzzle is not among those of --puzzles"))
            }
            None => questions.add(record, |cause| row.at(cause))?,
        };
        return Ok((Some(question), Matching::Grid));
    }
    let Some(id) = row.id.as_ref().filter(|_| !questions.by_id.is_empty()) else {
        return Ok((in_order, Matching::Order));
    };
    let unknown =
        || Error::Mismatch(row.at(&format!("no puzzle has the id {id:.40?}: see --puzzles and --id-column")));
    Ok((Some(*questions.by_id.get(plain_id(id)).ok_or_else(unknown)?), Matching::Id))
}
