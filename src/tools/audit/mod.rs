//! Auditing datasets: improper puzzles, wrong given solutions, and repeats within and across them.

mod census;
mod inspect;
mod repeats;

use std::fmt;

use anyhow::Result;

pub(crate) use census::Census;

use self::repeats::{Repeat, Repeats};
use crate::formats::Block;
use crate::puzzle::Fault;
use crate::solver::Limits;

/// Something wrong with one puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Conflict,
    NoSolution,
    SeveralSolutions,
    Undecided,
    WrongSolution(Fault),
    /// It equals the puzzle at this location.
    Duplicate(String),
    /// It is a scramble of the puzzle at this location.
    Equivalent(String),
}

impl Flaw {
    /// The headings under which flaws are counted.
    const KINDS: [&str; 7] = [
        "conflicting givens",
        "no solution",
        "several solutions",
        "undecided in the time allowed",
        "wrong given solution",
        "exact duplicate",
        "same up to symmetry",
    ];

    fn kind(&self) -> usize {
        match self {
            Self::Conflict => 0,
            Self::NoSolution => 1,
            Self::SeveralSolutions => 2,
            Self::Undecided => 3,
            Self::WrongSolution(_) => 4,
            Self::Duplicate(_) => 5,
            Self::Equivalent(_) => 6,
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::KINDS[self.kind()])?;
        match self {
            Self::WrongSolution(fault) => write!(f, ": {fault}"),
            Self::Duplicate(original) => write!(f, " of {original}"),
            Self::Equivalent(original) => write!(f, " as {original}"),
            _ => Ok(()),
        }
    }
}

/// An audit of one dataset after another. It remembers every puzzle, to find leaks between them.
pub(crate) struct Audit {
    limits: Limits,
    repeats: Repeats,
    census: Census,
}

impl Audit {
    /// The limits apply to counting each puzzle's solutions.
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, repeats: Repeats::default(), census: Census::default() }
    }

    /// The flaws in the next puzzles of the dataset, each with its location. Works in parallel.
    pub(crate) fn examine(&mut self, block: &Block) -> Result<Vec<(String, Flaw)>> {
        let mut found = Vec::new();
        for (index, inspection) in inspect::block(block, &self.limits)?.into_iter().enumerate() {
            self.census.add_puzzle(block.puzzles().get(index), block.label(index));
            self.census.without_form += u64::from(inspection.class.is_none());
            let class = inspection.class.unwrap_or(inspection.exact);
            let repeat = self.repeats.record(inspection.exact, class, block.file(index), block.line(index));
            let repeat = repeat.map(|Repeat { exact, original, in_earlier_dataset }| {
                self.census.leaks += u64::from(in_earlier_dataset);
                if exact { Flaw::Duplicate(original) } else { Flaw::Equivalent(original) }
            });
            for flaw in inspection.flaws.into_iter().chain(repeat) {
                self.census.flaws[flaw.kind()] += 1;
                found.push((block.location(index), flaw));
            }
        }
        Ok(found)
    }

    /// Ends a dataset, and returns its totals.
    pub(crate) fn end_dataset(&mut self) -> Census {
        self.repeats.end_dataset();
        std::mem::take(&mut self.census)
    }
}
