//! What can be learnt of each puzzle alone.

use rayon::prelude::*;

use super::finding::Flaw;
use crate::base::error::{Error, Result};
use crate::formats::{Block, Record};
use crate::puzzle::{Fault, Fingerprint, Shape, verify};
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// The 9x9 puzzles in one parallel job. A larger puzzle is a job of its own.
const CHUNK: usize = 256;

pub(super) struct Inspection {
    /// Why it was not shown to have exactly one solution.
    pub(super) improper: Option<Flaw>,
    pub(super) wrong_solution: Option<Fault>,
    pub(super) exact: Fingerprint,
    /// The fingerprint up to symmetry, if the puzzle has a minimal form.
    pub(super) class: Option<Fingerprint>,
}

/// Inspects every puzzle of a block, in parallel.
pub(super) fn inspect_block(block: &Block, limits: &Limits) -> Result<Vec<Inspection>> {
    let puzzles = block.puzzles();
    let size = if puzzles.shape().side() <= Shape::CLASSIC.side() { CHUNK } else { 1 };
    let inspect_chunk = |counter: &mut Counter, start: usize| {
        let chunk = start..puzzles.len().min(start + size);
        let counts = counter.count(puzzles.slice(chunk.clone()), limits);
        let inspections = chunk.zip(counts).map(|(index, (solutions, answer))| {
            if let (Solutions::One | Solutions::Several, Err(fault)) =
                (solutions, verify(puzzles.get(index), answer))
            {
                let location = block.location(index);
                return Err(Error::Internal(format!("{location}: the built-in solver is at fault: {fault}")));
            }
            Ok(inspect(block.record(index), solutions))
        });
        inspections.collect::<Vec<_>>()
    };
    let starts = (0..puzzles.len()).into_par_iter().step_by(size);
    starts.map_init(|| Counter::fastest(puzzles), inspect_chunk).flatten_iter().collect()
}

fn inspect(Record { puzzle, solution, .. }: Record<'_>, solutions: Solutions) -> Inspection {
    let improper = match solutions {
        Solutions::One => None,
        Solutions::None if puzzle.has_conflict() => Some(Flaw::Conflict),
        Solutions::None => Some(Flaw::NoSolution),
        Solutions::Several => Some(Flaw::SeveralSolutions),
        Solutions::Unknown => Some(Flaw::Undecided),
    };
    Inspection {
        improper,
        wrong_solution: solution.and_then(|solution| verify(puzzle, solution).err()),
        exact: Fingerprint::exact(puzzle),
        class: Fingerprint::up_to_symmetry(puzzle).ok(),
    }
}
