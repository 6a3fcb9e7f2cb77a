//! The conformance suite: what every solver must get right, whatever its speed.
//!
//! [`cases`] makes puzzles whose truth [`mod@reference`] knows, and [`examiner`] marks the replies.
//! Running out of time, or being stuck when declared incomplete, is no fault.

mod cases;
mod examiner;
mod reference;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::puzzle::Shape;
use crate::solver::{Contestant, Goal, Limits};
use cases::Case;
use examiner::{Examiner, Mark, Question};
use reference::MOST_COUNTED;

/// Around the widths that a lane-parallel solver is likely to have.
const BATCH_SIZES: [usize; 8] = [0, 1, 2, 15, 16, 17, 33, 70];
/// The time that the search for a smaller failing puzzle may lose to attempts that decide nothing.
const SHRINK_PATIENCE: Duration = Duration::from_secs(5);

/// A group of questions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Check {
    OneSolution,
    ManySolutions,
    NoSolution,
    Conflicts,
    FullGrids,
    EmptyGrid,
    Scrambles,
    PencilMarks,
    NodeLimits,
    Repeatability,
    Batches,
}

impl Check {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::OneSolution => "one solution",
            Self::ManySolutions => "many solutions",
            Self::NoSolution => "no solution",
            Self::Conflicts => "conflicting givens",
            Self::FullGrids => "full grids",
            Self::EmptyGrid => "empty grid",
            Self::Scrambles => "scrambles",
            Self::PencilMarks => "pencil marks",
            Self::NodeLimits => "node limits",
            Self::Repeatability => "repeatability",
            Self::Batches => "batches",
        }
    }
}

/// The marks of one check.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Score {
    pub(crate) right: u64,
    pub(crate) undecided: u64,
    pub(crate) wrong: u64,
}

/// A puzzle that a solver gets wrong.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    case: Case,
    /// `None` for a fault that shows only in a batch.
    question: Option<Question>,
    pub(crate) fault: String,
}

impl Failure {
    pub(crate) fn puzzle(&self) -> crate::puzzle::Puzzle<'_> {
        self.case.puzzle()
    }

    /// The truth about the puzzle, in words.
    pub(crate) fn truth(&self) -> String {
        match self.case.solutions {
            0 if self.puzzle().has_conflict() => "conflicting givens".to_owned(),
            0 => "no solution".to_owned(),
            MOST_COUNTED => "many solutions".to_owned(),
            count => crate::base::text::counted(count, "solution"),
        }
    }

    /// Failures on a lone puzzle come first, since they can be shrunk and replayed.
    fn size(&self) -> impl Ord + use<> {
        (self.question.is_none(), self.puzzle().shape().side(), self.case.constrained_cells().len())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub(crate) shapes: Vec<Shape>,
    pub(crate) scores: BTreeMap<Check, Score>,
    /// On the smallest grid, with as few clues as still show a fault.
    pub(crate) smallest_failure: Option<Failure>,
}

impl Findings {
    pub(crate) fn total(&self, figure: impl Fn(&Score) -> u64) -> u64 {
        self.scores.values().map(figure).sum()
    }
}

/// Runs the suite. Each attempt has the time limit of `limits`. `progress` hears of each check.
pub(crate) fn examine(
    contestant: &Contestant,
    limits: &Limits,
    seed: u64,
    progress: &dyn Fn(Shape, Check),
) -> Result<Findings> {
    let algorithm = &contestant.algorithm;
    let goals = [Goal::FIRST, Goal::UNIQUE, Goal::count(MOST_COUNTED)];
    let goals = &goals[..if algorithm.counts { goals.len() } else { 1 }];
    let mut findings = Findings::default();
    for shape in Shape::ALL.into_iter().filter(|&shape| algorithm.any_size || shape == Shape::CLASSIC) {
        findings.shapes.push(shape);
        let examiner = Examiner::new(contestant, shape, limits, seed)?;
        let mut sitting = Sitting { examiner, goals, findings: &mut findings, progress };
        sitting.sit(&cases::plain(shape, seed)?)?;
        if algorithm.pencil_marks {
            sitting.sit(&cases::with_marks(shape, seed))?;
        }
    }
    if let Some(failure) = &mut findings.smallest_failure {
        shrink(failure, &mut Examiner::new(contestant, failure.puzzle().shape(), limits, seed)?)?;
    }
    Ok(findings)
}

/// The questions on one shape.
struct Sitting<'a> {
    examiner: Examiner<'a>,
    goals: &'a [Goal],
    findings: &'a mut Findings,
    progress: &'a dyn Fn(Shape, Check),
}

impl Sitting<'_> {
    /// Only the cases that the solver gets right are put to it again, which keeps the suite short.
    fn sit(&mut self, cases: &[Case]) -> Result<()> {
        let mut mastered = Vec::new();
        for &goal in self.goals {
            let candidates =
                if goal == Goal::FIRST { cases.iter().collect() } else { std::mem::take(&mut mastered) };
            for case in candidates {
                if self.ask(case.check, Question::Solve(goal), case)? {
                    mastered.push(case);
                }
            }
            self.ask_in_batches(&mastered, goal)?;
        }
        // An unmodified program is told of neither node limits nor seeds, and shows no work.
        if !self.examiner.has_seen_nodes {
            return Ok(());
        }
        for (case, nodes) in mastered.iter().zip([0, 1, 7, 100].into_iter().cycle()) {
            self.ask(Check::NodeLimits, Question::Hurry(nodes), case)?;
        }
        for case in mastered.iter().step_by(4) {
            self.ask(Check::Repeatability, Question::Repeat, case)?;
        }
        Ok(())
    }

    fn ask(&mut self, check: Check, question: Question, case: &Case) -> Result<bool> {
        (self.progress)(case.puzzle().shape(), check);
        let mark = self.examiner.ask(question, case)?;
        let is_right = mark == Mark::Right;
        self.record(check, Some(question), case, mark);
        Ok(is_right)
    }

    fn ask_in_batches(&mut self, cases: &[&Case], goal: Goal) -> Result<()> {
        let Some(&first) = cases.first() else { return Ok(()) };
        let sizes = if self.examiner.has_own_batches() { &BATCH_SIZES[..] } else { &BATCH_SIZES[..3] };
        let mut supply = cases.iter().copied().cycle();
        for &size in sizes {
            (self.progress)(first.puzzle().shape(), Check::Batches);
            let batch: Vec<&Case> = supply.by_ref().take(size).collect();
            for (index, mark) in self.examiner.ask_together(&batch, goal)?.into_iter().enumerate() {
                let mark = match mark {
                    Mark::Wrong(fault) => Mark::Wrong(format!("in a batch of {size}, {fault}")),
                    mark => mark,
                };
                self.record(Check::Batches, None, batch.get(index).unwrap_or(&first), mark);
            }
        }
        Ok(())
    }

    fn record(&mut self, check: Check, question: Option<Question>, case: &Case, mark: Mark) {
        let score = self.findings.scores.entry(check).or_default();
        match mark {
            Mark::Right => score.right += 1,
            Mark::Undecided => score.undecided += 1,
            Mark::Wrong(fault) => {
                score.wrong += 1;
                let failure = Failure { case: case.clone(), question, fault };
                let smallest = &mut self.findings.smallest_failure;
                *smallest = smallest.take().into_iter().chain([failure]).min_by_key(Failure::size);
            }
        }
    }
}

/// Takes clues away, many at a time and then fewer, for as long as the solver still fails.
fn shrink(failure: &mut Failure, examiner: &mut Examiner<'_>) -> Result<()> {
    let Some(question) = failure.question else { return Ok(()) };
    let mut lost = Duration::ZERO;
    let mut stride = failure.case.constrained_cells().len();
    while stride > 0 {
        let before = failure.case.constrained_cells();
        for freed in before.chunks(stride) {
            let began = Instant::now();
            match failure.case.without(freed) {
                Some(case) => match examiner.ask(question, &case)? {
                    Mark::Wrong(fault) => (failure.case, failure.fault) = (case, fault),
                    Mark::Right => {}
                    Mark::Undecided => lost += began.elapsed(),
                },
                None => lost += began.elapsed(),
            }
            if lost > SHRINK_PATIENCE {
                return Ok(());
            }
        }
        if stride > 1 || failure.case.constrained_cells() == before {
            stride /= 2;
        }
    }
    Ok(())
}
