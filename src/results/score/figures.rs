//! From marks to figures. The puzzle is the unit, however many answers it has.

use std::collections::{BTreeSet, HashMap};

use super::groups::Groups;
use super::marking::{Mark, Verdict};
use super::questions::Questions;
use super::sheet::Sheet;
use crate::puzzle::{Classes, GroupBy};
use crate::referee::count::Solutions;
use crate::results::stats::{Estimate, PairedSuccess, holm, wilson};

/// One model on one group of puzzles: a row of `scores.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The model's name.
    pub model: String,
    /// The group's name.
    pub group: String,
    /// The puzzles that it was asked.
    pub puzzles: u64,
    /// Its answers, which are more than the puzzles where it has several samples.
    pub answers: u64,
    /// The answers that are a solution.
    pub solved: u64,
    /// The other full grids.
    pub invalid: u64,
    /// The grids with a blank.
    pub incomplete: u64,
    /// The answers that hold no grid of the right size.
    pub unreadable: u64,
    /// The share of puzzles solved by one answer, with Wilson's interval.
    pub exact_accuracy: Estimate,
    /// The share of blank cells that are right.
    pub blank_accuracy: Option<f64>,
    /// The share of all cells that are right, givens included.
    pub cell_accuracy: Option<f64>,
    /// With several samples: each k, and the chance that one of k samples is a solution.
    pub pass_at: Vec<(usize, f64)>,
    /// With several samples: the share of puzzles whose most frequent grid is a solution.
    pub majority_accuracy: Option<f64>,
    pub(crate) model_index: usize,
    pub(crate) group_index: usize,
    /// The answers that change or blank a given.
    pub(crate) changed_givens: u64,
    /// The rows, columns and boxes that hold a digit twice.
    pub(crate) broken: [u64; 3],
    pub(crate) several_solutions: u64,
    pub(crate) no_solution: u64,
}

/// Two models on the puzzles of one group that both were asked: a row of `pairs.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScorePair {
    /// The models' names.
    pub models: [String; 2],
    /// The group's name.
    pub group: String,
    /// The puzzles that they share.
    pub puzzles: u64,
    /// The first's exact accuracy on them, less the second's.
    pub difference: f64,
    /// The puzzles on which each did better than the other.
    pub ahead: [u64; 2],
    /// McNemar's exact test, with Holm's correction for the pairs of the group.
    pub p_value: f64,
}

/// One model's answers to one puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<'a>(&'a [Mark]);

impl Sheet {
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
        self.marks.chunk_by(|a, b| a.question == b.question).map(Outcome)
    }
}

impl Outcome<'_> {
    pub(crate) fn question(self) -> usize {
        self.0[0].question as usize
    }

    pub(crate) fn answers(self) -> usize {
        self.0.len()
    }

    pub(crate) fn count(self, verdict: Verdict) -> usize {
        self.0.iter().filter(|mark| mark.verdict == verdict).count()
    }

    fn mean(self, of: impl Fn(&Mark) -> u16) -> f64 {
        self.0.iter().map(|mark| f64::from(of(mark))).sum::<f64>() / self.0.len() as f64
    }

    fn accuracy(self) -> f64 {
        self.count(Verdict::Solved) as f64 / self.answers() as f64
    }

    /// The right blanks, the changed givens, and the broken rows, columns and boxes of the mean answer.
    pub(crate) fn means(self) -> [f64; 5] {
        let broken = |kind: usize| self.mean(|mark| mark.broken[kind].into());
        [
            self.mean(|mark| mark.right_blanks),
            self.mean(|mark| mark.changed_givens),
            broken(0),
            broken(1),
            broken(2),
        ]
    }

    /// The unbiased estimate of Chen and others (2021). A puzzle with fewer than `k` answers uses them all.
    fn pass_at(self, k: usize) -> f64 {
        let (all, wrong) = (self.answers(), self.answers() - self.count(Verdict::Solved));
        1.0 - (0..k.min(all))
            .map(|drawn| wrong.saturating_sub(drawn) as f64 / (all - drawn) as f64)
            .product::<f64>()
    }

    /// The verdict on the most frequent grid. Of equally frequent ones the first given counts.
    pub(crate) fn majority(self) -> Verdict {
        let [first, _, ..] = self.0 else { return self.0[0].verdict };
        let (grids, mut votes) =
            (|| self.0.iter().filter(|mark| mark.verdict != Verdict::Unreadable), HashMap::new());
        grids().for_each(|mark| *votes.entry(mark.hash).or_insert(0) += 1);
        grids().rev().max_by_key(|mark| votes[&mark.hash]).unwrap_or(first).verdict
    }
}

#[derive(Clone, Default)]
struct Sums {
    puzzles: u64,
    verdicts: [u64; 4],
    accuracy: f64,
    /// Each as those that are right, and those that are counted.
    blanks: [f64; 2],
    cells: [f64; 2],
    pass_at: Vec<f64>,
    majority: u64,
    changed_givens: u64,
    broken: [u64; 3],
    several_solutions: u64,
    no_solution: u64,
}

impl Sums {
    fn add(&mut self, outcome: Outcome<'_>, questions: &Questions, ks: &[usize]) {
        let question = outcome.question();
        self.puzzles += 1;
        self.accuracy += outcome.accuracy();
        self.majority += u64::from(outcome.majority() == Verdict::Solved);
        self.pass_at.resize(ks.len(), 0.0);
        self.pass_at.iter_mut().zip(ks).for_each(|(sum, &k)| *sum += outcome.pass_at(k));
        self.several_solutions += u64::from(questions.solutions(question) == Solutions::Several);
        self.no_solution += u64::from(questions.solutions(question) == Solutions::None);
        for mark in outcome.0 {
            self.verdicts[mark.verdict as usize] += 1;
            self.changed_givens += u64::from(mark.changed_givens > 0);
            (0..3).for_each(|kind| self.broken[kind] += u64::from(mark.broken[kind]));
        }
        if questions.reference(question).is_some() {
            let (puzzle, right) = (questions.puzzle(question), outcome.mean(|mark| mark.right_blanks));
            let (cells, kept) = (puzzle.cells().len() as f64, outcome.mean(|mark| mark.kept_givens));
            self.blanks = [self.blanks[0] + right, self.blanks[1] + cells - puzzle.clues() as f64];
            self.cells = [self.cells[0] + right + kept, self.cells[1] + cells];
        }
    }
}

fn estimate(sum: f64, puzzles: u64) -> Estimate {
    let value = (sum / puzzles as f64).min(1.0);
    Estimate { value, interval: Some(wilson(value, puzzles as f64)) }
}

/// The powers of two, 5, 10 and 100 up to the usual number of samples, and that number. None for one sample.
fn sample_counts(sheet: &Sheet) -> Vec<usize> {
    let mut counts = Vec::from_iter(sheet.outcomes().map(Outcome::answers));
    let middle = (counts.len() - 1) / 2;
    let usual = *counts.select_nth_unstable(middle).1;
    let ks = (0..20).map(|power| 1 << power).chain([5, 10, 100, usual]).filter(|&k| k <= usual && usual > 1);
    BTreeSet::from_iter(ks).into_iter().collect()
}

pub(super) fn work_out(
    sheets: &[Sheet],
    questions: &Questions,
    groups: &Groups,
) -> (Vec<Score>, Vec<ScorePair>) {
    let mut scores = Vec::new();
    for (model_index, sheet) in sheets.iter().enumerate() {
        let (ks, mut all) = (sample_counts(sheet), vec![Sums::default(); groups.names.len()]);
        for outcome in sheet.outcomes() {
            groups.of(outcome.question()).for_each(|group| all[group].add(outcome, questions, &ks));
        }
        for (group_index, sums) in all.into_iter().enumerate().filter(|(_, sums)| sums.puzzles > 0) {
            let Sums { puzzles, verdicts: [solved, invalid, incomplete, unreadable], .. } = sums;
            let share = |[right, all]: [f64; 2]| (all > 0.0 && !sheet.is_baseline).then(|| right / all);
            scores.push(Score {
                model: sheet.name.clone(),
                group: groups.names[group_index].clone(),
                puzzles,
                answers: sums.verdicts.iter().sum(),
                solved,
                invalid,
                incomplete,
                unreadable,
                exact_accuracy: estimate(sums.accuracy, puzzles),
                blank_accuracy: share(sums.blanks),
                cell_accuracy: share(sums.cells),
                pass_at: ks.iter().zip(&sums.pass_at).map(|(&k, sum)| (k, sum / puzzles as f64)).collect(),
                majority_accuracy: (!ks.is_empty()).then(|| sums.majority as f64 / puzzles as f64),
                model_index,
                group_index,
                changed_givens: sums.changed_givens,
                broken: sums.broken,
                several_solutions: sums.several_solutions,
                no_solution: sums.no_solution,
            });
        }
    }
    scores.sort_by_key(|score| score.group_index);
    (scores, pairs(sheets, questions.len(), groups))
}

/// Samples are paired as rounds are, as far as both have them. Otherwise one sample would tend to beat the mean
/// of several from the same model.
fn pairs(sheets: &[Sheet], questions: usize, groups: &Groups) -> Vec<ScorePair> {
    let mut by_group = vec![Vec::new(); groups.names.len()];
    for (index, second) in sheets.iter().enumerate().skip(1) {
        let mut outcomes = vec![None; questions];
        second.outcomes().for_each(|outcome| outcomes[outcome.question()] = Some(outcome));
        for first in &sheets[..index] {
            let mut tests = vec![(PairedSuccess::default(), 0, 0.0); groups.names.len()];
            for ours in first.outcomes() {
                let Some(theirs) = outcomes[ours.question()] else { continue };
                for group in groups.of(ours.question()) {
                    let (test, puzzles, lead) = &mut tests[group];
                    for (a, b) in ours.0.iter().zip(theirs.0) {
                        test.add(ours.question() as u64, [a, b].map(|mark| mark.verdict == Verdict::Solved));
                    }
                    (*puzzles, *lead) = (*puzzles + 1, *lead + ours.accuracy() - theirs.accuracy());
                }
            }
            for (group, (test, puzzles, lead)) in tests.into_iter().enumerate().filter(|(_, test)| test.1 > 0)
            {
                by_group[group].push(ScorePair {
                    models: [first.name.clone(), second.name.clone()],
                    group: groups.names[group].clone(),
                    puzzles,
                    difference: lead / puzzles as f64,
                    ahead: test.ahead,
                    p_value: test.p_value(),
                });
            }
        }
    }
    for pairs in &mut by_group {
        let corrected = holm(&Vec::from_iter(pairs.iter().map(|pair| pair.p_value)));
        pairs.iter_mut().zip(corrected).for_each(|(pair, p_value)| pair.p_value = p_value);
    }
    by_group.concat()
}

/// One model's exact accuracy against what its answers cost.
pub(crate) struct ComputeCurve {
    pub(crate) model: usize,
    pub(crate) column: String,
    /// The mean compute of a band of answers, their puzzles, and their accuracy.
    pub(crate) points: Vec<(f64, u64, Estimate)>,
}

impl ComputeCurve {
    /// Where every puzzle was answered at each of several budgets, those are no samples of one model: the
    /// sheet then keeps only the answers at the largest.
    pub(super) fn new(model: usize, sheet: &mut Sheet, notes: &mut Vec<String>) -> Option<Self> {
        const MOST_LEVELS: usize = 12;
        let column = sheet.compute.as_deref()?.to_owned();
        let amounts = Vec::from_iter(
            sheet.marks.iter().map(|mark| Some(mark.compute).filter(|amount| !amount.is_nan())),
        );
        let levels = |marks: &[Mark]| BTreeSet::from_iter(marks.iter().map(|mark| mark.compute.to_bits()));
        let all = levels(&sheet.marks);
        let are_budgets = all.len() > 1
            && sheet.outcomes().nth(1).is_some()
            && amounts.iter().all(Option::is_some)
            && sheet.outcomes().all(|outcome| levels(outcome.0) == all);
        let of = if are_budgets || all.len() <= MOST_LEVELS {
            let places: HashMap<u32, u32> = all.iter().copied().zip(0..).collect();
            sheet.marks.iter().map(|mark| places[&mark.compute.to_bits()]).collect()
        } else {
            let Classes { of, .. } = "compute:q8".parse::<GroupBy>().ok()?.by_numbers(&amounts);
            of
        };
        let mut bands: HashMap<u32, Vec<Mark>> = HashMap::new();
        for (mark, band) in sheet.marks.iter().zip(of).filter(|(mark, _)| !mark.compute.is_nan()) {
            bands.entry(band).or_default().push(*mark);
        }
        let point = |marks: Vec<Mark>| {
            let outcomes = || marks.chunk_by(|a, b| a.question == b.question).map(Outcome);
            let (puzzles, compute) =
                (outcomes().count() as u64, marks.iter().map(|mark| f64::from(mark.compute)).sum::<f64>());
            (
                compute / marks.len() as f64,
                puzzles,
                estimate(outcomes().map(Outcome::accuracy).sum(), puzzles),
            )
        };
        let mut points = Vec::from_iter(bands.into_values().map(point));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        if are_budgets {
            let largest = amounts.iter().flatten().copied().fold(f32::MIN, f32::max);
            sheet.marks.retain(|mark| mark.compute == largest);
            notes.push(format!(
                "{} answers every puzzle at {} values of `{column}`: the table is for {largest}",
                sheet.name,
                all.len()
            ));
        }
        Some(Self { model, column, points })
    }
}
