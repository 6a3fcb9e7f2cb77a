//! What the suite found, as figures and as text.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::cases::Case;
use super::check::Check;
use super::examiner::Question;
use super::reference::MOST_COUNTED;
use crate::base::limit::Limit;
use crate::base::table::{self, Align::Left, Align::Right};
use crate::base::text::counted;
use crate::puzzle::{Puzzle, Shape};

/// The marks of one check.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Marks {
    /// Correct verdicts.
    pub right: u64,
    /// Attempts that ran out of time, or honestly gave up.
    pub undecided: u64,
    /// Faults.
    pub wrong: u64,
}

/// A puzzle that a solver gets wrong.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) case: Case,
    /// `None` for a fault that shows only in a batch.
    pub(super) question: Option<Question>,
    pub(super) fault: String,
}

impl Failure {
    pub(super) fn puzzle(&self) -> Puzzle<'_> {
        self.case.puzzle()
    }

    /// The truth about the puzzle, in words.
    pub(super) fn truth(&self) -> String {
        match self.case.solutions {
            0 if self.puzzle().has_conflict() => "conflicting givens".to_owned(),
            0 => "no solution".to_owned(),
            MOST_COUNTED => "many solutions".to_owned(),
            count => counted(count, "solution"),
        }
    }

    /// Failures on a lone puzzle come first, since they can be shrunk and replayed.
    pub(super) fn size(&self) -> impl Ord + use<> {
        (self.question.is_none(), self.puzzle().shape().side(), self.case.constrained_cells().len())
    }
}

/// The result of the conformance suite. It displays as `dokubench test` prints it.
#[derive(Clone, Debug)]
pub struct Findings {
    pub(super) label: String,
    pub(super) timeout: Option<Duration>,
    pub(super) shapes: Vec<Shape>,
    pub(super) scores: BTreeMap<Check, Marks>,
    pub(super) smallest_failure: Option<Failure>,
}

impl Findings {
    /// Whether the solver answered something, and made no fault.
    pub fn passed(&self) -> bool {
        self.smallest_failure.is_none() && self.total(|marks| marks.right) > 0
    }

    /// The marks of each check that was made.
    pub fn marks(&self) -> impl Iterator<Item = (Check, Marks)> {
        self.scores.iter().map(|(&check, &marks)| (check, marks))
    }

    /// The smallest puzzle that the solver gets wrong, and the fault in words.
    pub fn failure(&self) -> Option<(Puzzle<'_>, &str)> {
        self.smallest_failure.as_ref().map(|failure| (failure.puzzle(), &*failure.fault))
    }

    fn total(&self, figure: impl Fn(&Marks) -> u64) -> u64 {
        self.scores.values().map(figure).sum()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, timeout) = (&self.label, Limit(self.timeout));
        let shapes: Vec<String> = self.shapes.iter().map(ToString::to_string).collect();
        writeln!(f, "{label} on {}\n", shapes.join(", "))?;
        let mut rows = vec![["check", "right", "wrong", "undecided"].map(String::from)];
        for (check, Marks { right, wrong, undecided }) in self.marks() {
            rows.push([check.to_string(), right.to_string(), wrong.to_string(), undecided.to_string()]);
        }
        f.write_str(&table::lines(&[Left(18), Right(5), Right(5), Right(9)], &rows).concat())?;
        if self.total(|marks| marks.undecided) > 0 {
            writeln!(
                f,
                "\nUndecided is no fault: out of time (--timeout {timeout}), stuck, or unsupported."
            )?;
        }
        let (right, wrong) = (self.total(|marks| marks.right), self.total(|marks| marks.wrong));
        match &self.smallest_failure {
            Some(failure) => {
                let (puzzle, faults) = (failure.puzzle(), counted(wrong, "fault"));
                let clues = counted(puzzle.clues() as u64, "clue");
                writeln!(f, "\nFAILED: {faults}. The smallest puzzle that {label} gets wrong:")?;
                writeln!(f, "{puzzle}\nIt has {clues} and {}. Fault: {}", failure.truth(), failure.fault)
            }
            None if right == 0 => writeln!(f, "\nFAILED: {label} answered nothing, not even a full grid."),
            None => writeln!(f, "\nPASSED: no fault in {}.", counted(right, "answer")),
        }
    }
}
