//! What can be learnt of each puzzle alone.

use rayon::prelude::*;

use super::finding::Flaw;
use crate::base::error::{Error, Result};
use crate::formats::{Block, Record};
use crate::puzzle::{Fault, Fingerprint, Puzzle, Shape, verify};
use crate::referee::Panel;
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
    /// The same for its only solution, or else the right one that is given, if that was asked for.
    pub(super) solution_class: Option<Fingerprint>,
}

/// Inspects every puzzle of a block, in parallel.
pub(super) fn inspect_block(block: &Block, limits: &Limits, with_solutions: bool) -> Result<Vec<Inspection>> {
    let puzzles = block.puzzles();
    let size = if puzzles.shape().side() <= Shape::CLASSIC.side() { CHUNK } else { 1 };
    let inspect_chunk = |(counter, panel): &mut (Counter, Panel), start: usize| {
        let chunk = start..puzzles.len().min(start + size);
        let counts = counter.count(puzzles.slice(chunk.clone()), limits);
        let inspections = chunk.zip(counts).map(|(index, (solutions, answer))| {
            if let (Solutions::One | Solutions::Several, Err(fault)) =
                (solutions, verify(puzzles.get(index), answer))
            {
                let location = block.location(index);
                return Err(Error::Internal(format!("{location}: the built-in solver is at fault: {fault}")));
            }
            let solutions = panel.confirm(puzzles.get(index), solutions)?;
            Ok(inspect(block.record(index), solutions, with_solutions.then_some(answer)))
        });
        inspections.collect::<Vec<_>>()
    };
    let starts = (0..puzzles.len()).into_par_iter().step_by(size);
    starts
        .map_init(|| (Counter::fastest(puzzles), Panel::new(limits)), inspect_chunk)
        .flatten_iter()
        .collect()
}

fn inspect(
    Record { puzzle, solution, .. }: Record<'_>,
    solutions: Solutions,
    answer: Option<&[u8]>,
) -> Inspection {
    let improper = match solutions {
        Solutions::One => None,
        Solutions::None if puzzle.has_conflict() => Some(Flaw::Conflict),
        Solutions::None => Some(Flaw::NoSolution),
        Solutions::Several => Some(Flaw::SeveralSolutions),
        Solutions::Unknown => Some(Flaw::Undecided),
    };
    let wrong_solution = solution.and_then(|solution| verify(puzzle, solution).err());
    let grid = answer
        .and_then(|answer| improper.map_or(Some(answer), |_| solution.filter(|_| wrong_solution.is_none())));
    // Smaller grids are so few that any two datasets share them.
    let grid = grid.filter(|_| puzzle.shape().side() >= Shape::CLASSIC.side());
    let solution_class = grid.map(|grid| Fingerprint::of_class(Puzzle::new(puzzle.shape(), grid)));
    Inspection {
        improper,
        wrong_solution,
        solution_class: solution_class.and_then(|(class, is_exact)| is_exact.then_some(class)),
        exact: Fingerprint::exact(puzzle),
        class: Fingerprint::up_to_symmetry(puzzle).ok(),
    }
}
