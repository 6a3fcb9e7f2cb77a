//! What can be learnt of each puzzle alone.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Flaw;
use crate::formats::Block;
use crate::puzzle::{Fingerprint, Puzzle, Shape, verify};
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// The 9x9 puzzles in one parallel job. A larger puzzle is a job of its own.
const CHUNK: usize = 256;

pub(super) struct Inspection {
    pub(super) flaws: Vec<Flaw>,
    pub(super) exact: Fingerprint,
    /// The fingerprint up to symmetry, if the puzzle has a minimal form.
    pub(super) class: Option<Fingerprint>,
}

/// Inspects every puzzle of a block, in parallel.
pub(super) fn block(block: &Block, limits: &Limits) -> Result<Vec<Inspection>> {
    let puzzles = block.puzzles();
    let size = if puzzles.shape().side() <= Shape::CLASSIC.side() { CHUNK } else { 1 };
    let inspect_chunk = |counter: &mut Counter, start: usize| {
        let chunk = start..puzzles.len().min(start + size);
        let counts = counter.count(puzzles.slice(chunk.clone()), limits);
        let inspections = chunk.zip(counts).map(|(index, (solutions, answer))| {
            inspect(puzzles.get(index), solutions, answer, block.solution(index))
                .with_context(|| block.location(index))
        });
        inspections.collect::<Vec<_>>()
    };
    let starts = (0..puzzles.len()).into_par_iter().step_by(size);
    starts.map_init(|| Counter::fastest(puzzles), inspect_chunk).flatten_iter().collect()
}

fn inspect(
    puzzle: Puzzle<'_>,
    solutions: Solutions,
    answer: &[u8],
    given: Option<&[u8]>,
) -> Result<Inspection> {
    if matches!(solutions, Solutions::One | Solutions::Several) {
        verify(puzzle, answer).context("the built-in solver is at fault, which is a bug")?;
    }
    let improper = match solutions {
        Solutions::One => None,
        Solutions::None if puzzle.has_conflict() => Some(Flaw::Conflict),
        Solutions::None => Some(Flaw::NoSolution),
        Solutions::Several => Some(Flaw::SeveralSolutions),
        Solutions::Unknown => Some(Flaw::Undecided),
    };
    let wrong = given.and_then(|solution| verify(puzzle, solution).err()).map(Flaw::WrongSolution);
    Ok(Inspection {
        flaws: improper.into_iter().chain(wrong).collect(),
        exact: Fingerprint::exact(puzzle),
        class: Fingerprint::up_to_symmetry(puzzle).ok(),
    })
}
