//! Rating any puzzle: first the check that it has exactly one solution, then the logic engine.

use rayon::prelude::*;

use super::blocks::for_each_block;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::formats::{Block, ReadOptions, Source};
use crate::logic::{Difficulty, Rater};
use crate::puzzle::{Batch, Puzzle, Shape};
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// Enough puzzles to keep the lanes of the fastest solver full.
const COUNTED_AT_ONCE: usize = 512;

/// Why a puzzle has no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unrated {
    /// It is already solved.
    #[error("full grid")]
    Full,
    /// It cannot be solved.
    #[error("no solution")]
    NoSolution,
    /// It has more than one solution.
    #[error("multiple solutions")]
    Multiple,
    /// The scale is defined for 9x9 puzzles only.
    #[error("not 9x9")]
    Size,
}

/// Rates a puzzle on the Sudoku Explainer scale, by the hardest step of a solve without guessing.
///
/// ```
/// let grid: dokubench::Grid =
///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
/// let difficulty = dokubench::rate(grid.puzzle())?;
/// assert_eq!(format!("{} {}", difficulty.rating, difficulty.technique), "1.2 hidden single");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rate(puzzle: Puzzle<'_>) -> Result<Difficulty, Unrated> {
    check_proper(puzzle.into())[0]?;
    rate_proper(&mut Rater::default(), puzzle)
}

/// [Rates](rate) every puzzle of the inputs in parallel, and hands `take` each block with its ratings.
///
/// ```
/// use dokubench::formats::{ReadOptions, Source};
/// use dokubench::{Control, Grade};
///
/// let (inputs, mut ratings) = ([Source::Builtin(Grade::Easy)], Vec::new());
/// dokubench::tools::grade(&inputs, &ReadOptions::new(), &Control::default(), |_, rated| {
///     Ok(ratings.extend_from_slice(rated))
/// })?;
/// assert_eq!(ratings[0].map(|difficulty| difficulty.rating.grade()), Ok(Grade::Easy));
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn grade(
    inputs: &[Source],
    reading: &ReadOptions,
    control: &Control,
    mut take: impl FnMut(&Block, &[Result<Difficulty, Unrated>]) -> Result<()>,
) -> Result<()> {
    let pool = control.pool()?;
    for input in inputs {
        let mut unrated = 0;
        for_each_block(input, reading, control, |block| {
            let ratings = pool.install(|| rate_all(block.puzzles(), control))?;
            unrated += ratings.iter().filter(|rating| rating.is_err()).count() as u64;
            take(block, &ratings)
        })?;
        if unrated > 0 {
            control.note(format_args!("{}: no rating for {}", input.name(), counted(unrated, "puzzle")));
        }
    }
    Ok(())
}

/// What [`rate`] gives for each puzzle, worked out on the current rayon pool.
pub(crate) fn rate_all(puzzles: Batch<'_>, control: &Control) -> Result<Vec<Result<Difficulty, Unrated>>> {
    let starts = (0..puzzles.len()).into_par_iter().step_by(COUNTED_AT_ONCE);
    let checks: Vec<_> = starts
        .flat_map_iter(|start| check_proper(puzzles.slice(start..puzzles.len().min(start + COUNTED_AT_ONCE))))
        .collect();
    let rate_one = |rater: &mut Rater, (index, check): (usize, Result<(), Unrated>)| {
        (!control.is_cancelled()).then(|| check.and_then(|()| rate_proper(rater, puzzles.get(index))))
    };
    let ratings: Vec<_> = checks.into_par_iter().enumerate().map_init(Rater::default, rate_one).collect();
    control.check_cancelled()?;
    Ok(ratings.into_iter().flatten().collect())
}

/// For each puzzle, whether it is 9x9 with exactly one solution.
fn check_proper(puzzles: Batch<'_>) -> Vec<Result<(), Unrated>> {
    if puzzles.shape() != Shape::CLASSIC {
        return vec![Err(Unrated::Size); puzzles.len()];
    }
    let verdict = |solutions| match solutions {
        Solutions::One => Ok(()),
        Solutions::None => Err(Unrated::NoSolution),
        Solutions::Several => Err(Unrated::Multiple),
        Solutions::Unknown => unreachable!("a complete solver with no limit always decides"),
    };
    Counter::fastest(puzzles).count(puzzles, &Limits::default()).map(|(count, _)| verdict(count)).collect()
}

fn rate_proper(rater: &mut Rater, puzzle: Puzzle<'_>) -> Result<Difficulty, Unrated> {
    rater.rate(puzzle).ok_or(Unrated::Full)
}
