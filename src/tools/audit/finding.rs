//! What an audit finds wrong with one puzzle.

use std::fmt;

use crate::base::choice::choices;
use crate::puzzle::Fault;

choices! {
    /// A way in which a puzzle of a dataset can be wrong.
    #[non_exhaustive]
    pub enum Flaw {
        /// A row, column or box holds a digit twice
        Conflict = "conflicting givens",
        /// No givens conflict, but the grid cannot be completed
        NoSolution = "no solution",
        /// It has at least two solutions
        SeveralSolutions = "several solutions",
        /// Counting its solutions passed the timeout
        Undecided = "undecided in the time allowed",
        /// The solution beside it does not solve it
        WrongSolution = "wrong given solution",
        /// It has the same cells as an earlier puzzle
        Duplicate = "exact duplicate",
        /// It is a scramble of an earlier puzzle
        Equivalent = "same up to symmetry",
        /// A puzzle of an earlier file has the same solution, up to symmetry
        SharedSolution = "same solution up to symmetry",
    }
}

impl Flaw {
    /// Whether it is only worth knowing, and no fault.
    pub fn is_warning(self) -> bool {
        self == Self::SharedSolution
    }
}

/// Where a puzzle is. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The position of its input among those audited, from 0.
    pub input: usize,
    /// Its file, as messages name it.
    pub file: String,
    /// The line that it starts on, from 1. In a dataset made from cells, its number.
    pub line: u64,
}

/// One flaw of one puzzle. It displays as the line that `dokubench check` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The puzzle.
    pub location: Location,
    /// What is wrong with it.
    pub flaw: Flaw,
    /// For a wrong given solution, how it is wrong.
    pub fault: Option<Fault>,
    /// For a repeat, the puzzle that it repeats.
    pub original: Option<Location>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}{}",
            self.location,
            if self.flaw.is_warning() { "warning: " } else { "" },
            self.flaw
        )?;
        match (&self.fault, &self.original) {
            (Some(fault), _) => write!(f, ": {fault}"),
            (_, Some(original)) if self.flaw == Flaw::Duplicate => write!(f, " of {original}"),
            (_, Some(original)) => write!(f, " as {original}"),
            _ => Ok(()),
        }
    }
}
