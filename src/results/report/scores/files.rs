//! The scores as CSV: plain numbers, for other programs.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::base::choice::Choice;
use crate::base::error::Result;
use crate::referee::count::Solutions;
use crate::results::report::spreadsheet::{Row, table, write_table};
use crate::results::score::{Outcome, Score, ScorePair, Scores, Sheet, Verdict};
use crate::results::stats::{Estimate, LEVEL};

const UNITS: [&str; 3] = ["broken_rows", "broken_columns", "broken_boxes"];

fn exact(row: &mut Row, accuracy: Estimate) {
    row.real("exact_accuracy", Some(accuracy.value));
    row.interval("exact", "", accuracy.interval);
}

impl Scores {
    /// The table as `dokubench score --csv` prints it.
    pub fn to_csv(&self) -> Result<String> {
        let ks = BTreeSet::from_iter(self.scores.iter().flat_map(|score| &score.pass_at).map(|&(k, _)| k));
        let row = |score: &Score| {
            let mut row = Row::default();
            row.text("model", &score.model);
            row.text("group", &score.group);
            let counts = [
                score.puzzles,
                score.answers,
                score.solved,
                score.invalid,
                score.incomplete,
                score.unreadable,
            ];
            let names =
                ["puzzles", "answers"].into_iter().chain(Verdict::ALL.iter().map(|verdict| verdict.name()));
            names.zip(counts).for_each(|(name, count)| row.plain(name, Some(count)));
            exact(&mut row, score.exact_accuracy);
            row.real("blank_accuracy", score.blank_accuracy);
            row.real("cell_accuracy", score.cell_accuracy);
            row.plain("changed_givens", Some(score.changed_givens));
            UNITS.into_iter().zip(score.broken).for_each(|(name, count)| row.plain(name, Some(count)));
            row.plain("several_solutions", Some(score.several_solutions));
            row.plain("no_solution", Some(score.no_solution));
            row.real("majority_accuracy", score.majority_accuracy);
            for k in &ks {
                row.real(
                    &format!("pass_at_{k}"),
                    score.pass_at.iter().find(|pass| pass.0 == *k).map(|pass| pass.1),
                );
            }
            row
        };
        Ok(String::from_utf8_lossy(&table(row(&self.scores[0]), self.scores.iter().map(row))?).into_owned())
    }
}

pub(super) fn pairs(scores: &Scores) -> Result<Vec<u8>> {
    let row = |pair: &ScorePair| {
        let mut row = Row::default();
        row.text("group", &pair.group);
        row.text("model", &pair.models[0]);
        row.text("rival", &pair.models[1]);
        row.plain("puzzles", Some(pair.puzzles));
        row.real("difference", Some(pair.difference));
        row.plain("model_ahead", Some(pair.ahead[0]));
        row.plain("rival_ahead", Some(pair.ahead[1]));
        row.real("p_value", Some(pair.p_value));
        let side = if pair.ahead[0] > pair.ahead[1] { "better" } else { "worse" };
        row.text("verdict", if pair.p_value < LEVEL { side } else { "inconclusive" });
        row
    };
    let blank = ScorePair {
        models: Default::default(),
        group: String::new(),
        puzzles: 0,
        difference: 0.0,
        ahead: [0; 2],
        p_value: 1.0,
    };
    table(row(&blank), scores.pairs.iter().map(row))
}

pub(super) fn compute(scores: &Scores) -> Result<Option<Vec<u8>>> {
    let rows = || {
        scores.curves.iter().flat_map(|curve| {
            curve.points.iter().map(|&(compute, puzzles, accuracy)| {
                let mut row = Row::default();
                row.text("model", &scores.sheets[curve.model].name);
                row.text("column", &curve.column);
                row.real("compute", Some(compute));
                row.plain("puzzles", Some(puzzles));
                exact(&mut row, accuracy);
                row
            })
        })
    };
    rows().next().map(|first| table(first, rows())).transpose()
}

/// A row for each model and puzzle. With several samples, cells and units are means.
pub(super) fn puzzles(scores: &Scores, out: &mut dyn Write) -> io::Result<()> {
    let Scores { questions, groups, .. } = scores;
    let row = |(sheet, outcome): (&Sheet, Outcome<'_>)| {
        let (mut row, question) = (Row::default(), outcome.question());
        let puzzle = questions.puzzle(question);
        row.text("model", &sheet.name);
        row.plain("puzzle", Some(question + 1));
        row.plain("grid", Some(puzzle));
        row.text("group", groups.class_of(question).map_or("", |class| &groups.names[class]));
        let solutions = match questions.solutions(question) {
            Solutions::None => "none",
            Solutions::One => "one",
            Solutions::Several => "several",
            Solutions::Unknown => "",
        };
        row.text("solutions", solutions);
        row.plain("in_training_set", groups.is_in_training.get(question));
        row.text("status", outcome.majority().name());
        row.plain("answers", Some(outcome.answers()));
        row.plain("solved", Some(outcome.count(Verdict::Solved)));
        row.plain("blanks", Some(puzzle.cells().len() - puzzle.clues()));
        let names = ["right_blanks", "changed_givens"].into_iter().chain(UNITS);
        for (index, (name, mean)) in names.zip(outcome.means()).enumerate() {
            let is_known = !sheet.is_baseline && (index > 0 || questions.reference(question).is_some());
            row.plain(name, is_known.then_some(mean as f32));
        }
        row
    };
    let rows = || {
        scores.sheets.iter().flat_map(|sheet| sheet.outcomes().map(move |outcome| (sheet, outcome))).map(row)
    };
    write_table(rows().next().unwrap_or_default(), rows(), out)
}
