//! The conformance suite: what every solver must get right, whatever its speed.
//!
//! [`cases`] makes puzzles whose truth [`mod@reference`] knows, and [`examiner`] marks the replies.
//! Running out of time, or being stuck when declared incomplete, is no fault.

mod cases;
mod check;
mod examiner;
mod findings;
mod reference;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub use check::Check;
pub use findings::{Findings, Marks};

use crate::base::control::Control;
use crate::base::error::Result;
use crate::puzzle::Shape;
use crate::solver::{Contestant, Goal, Limits};
use cases::Case;
use examiner::{Examiner, Mark, Question};
use findings::Failure;
use reference::MOST_COUNTED;

/// Around the widths that a lane-parallel solver is likely to have.
const BATCH_SIZES: [usize; 8] = [0, 1, 2, 15, 16, 17, 33, 70];
/// The time that the search for a smaller failing puzzle may lose to attempts that decide nothing.
const SHRINK_PATIENCE: Duration = Duration::from_secs(5);

/// Runs the conformance suite, with `timeout` for each attempt and puzzles made from `seed`.
///
/// ```
/// use dokubench::{Control, Registry, tools};
/// use std::time::Duration;
///
/// let solver = Registry::builtin().select("simd")?;
/// let findings = tools::conformance(&solver, Duration::from_millis(250), 1, &Control::default())?;
/// assert!(findings.passed(), "{findings}");
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn conformance(
    contestant: &Contestant,
    timeout: impl Into<Option<Duration>>,
    seed: u64,
    control: &Control,
) -> Result<Findings> {
    let (algorithm, timeout) = (&contestant.algorithm, timeout.into());
    // Programs must be ended on Ctrl-C. A solver in this process may never notice it.
    let _deferred = (!algorithm.in_process).then(|| control.defer_exit());
    let limits = &Limits::new(timeout, None).under(control);
    let goals = [Goal::FIRST, Goal::UNIQUE, Goal::count(MOST_COUNTED)];
    let goals = &goals[..if algorithm.counts { goals.len() } else { 1 }];
    let shapes =
        Vec::from_iter(Shape::ALL.into_iter().filter(|&shape| algorithm.any_size || shape == Shape::CLASSIC));
    let label = contestant.label.clone();
    let mut findings =
        Findings { label, timeout, shapes: shapes.clone(), scores: BTreeMap::new(), smallest_failure: None };
    for (done, &shape) in shapes.iter().enumerate() {
        control
            .progress(&format!("testing {} on {shape}", contestant.label), done as f64 / shapes.len() as f64);
        let examiner = Examiner::new(contestant, shape, limits, seed)?;
        let mut suite = Suite { examiner, goals, findings: &mut findings };
        suite.run(&cases::plain(shape, seed)?)?;
        if algorithm.pencil_marks {
            suite.run(&cases::with_marks(shape, seed))?;
        }
    }
    if let Some(failure) = &mut findings.smallest_failure {
        shrink(failure, &mut Examiner::new(contestant, failure.puzzle().shape(), limits, seed)?)?;
    }
    Ok(findings)
}

/// The questions on one shape.
struct Suite<'a> {
    examiner: Examiner<'a>,
    goals: &'a [Goal],
    findings: &'a mut Findings,
}

impl Suite<'_> {
    /// Only the cases that the solver gets right are put to it again, which keeps the suite short.
    fn run(&mut self, cases: &[Case]) -> Result<()> {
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
            self.ask(Check::NodeLimits, Question::WithinNodes(nodes), case)?;
        }
        for case in mastered.iter().step_by(4) {
            self.ask(Check::Repeatability, Question::Repeat, case)?;
        }
        Ok(())
    }

    fn ask(&mut self, check: Check, question: Question, case: &Case) -> Result<bool> {
        let mark = self.examiner.ask(question, case)?;
        let is_right = mark == Mark::Right;
        self.record(check, Some(question), case, mark);
        Ok(is_right)
    }

    fn ask_in_batches(&mut self, cases: &[&Case], goal: Goal) -> Result<()> {
        let Some(&first) = cases.first() else { return Ok(()) };
        let sizes = if self.examiner.contestant.algorithm.has_own_batches() {
            &BATCH_SIZES[..]
        } else {
            &BATCH_SIZES[..3]
        };
        let mut supply = cases.iter().copied().cycle();
        for &size in sizes {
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
