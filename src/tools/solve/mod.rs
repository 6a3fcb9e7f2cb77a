//! Solving one puzzle, or a stream of them on several threads, in input order and constant memory.
//!
//! Each thread takes a piece of the input from the [`Feed`], answers it with its own [`Worker`], and
//! hands the answers to the [`ReorderBuffer`]. No thread only reads or only writes, so one thread does the
//! whole job without a hand-over, and a typed puzzle is answered at once.

mod answers;
mod completer;
mod feed;
mod options;
mod reorder;
mod worker;

use std::sync::{Mutex, PoisonError};

pub use answers::{Answer, Answers};
pub(crate) use completer::Completer;
pub use options::SolveOptions;

use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::base::workers::{lock, run_on_all};
use crate::formats::Source;
use crate::puzzle::{Grid, Puzzle, Shape};
use feed::{Feed, Piece};
use reorder::ReorderBuffer;
pub(crate) use worker::Worker;

/// A checked solution from the fastest solver, or `None` if another confirms that there is none.
///
/// ```
/// let grid: dokubench::Grid = "1..4..1..3..4..3".parse()?;
/// let solution = dokubench::tools::solve(grid.puzzle())?.unwrap();
/// assert_eq!(solution.puzzle().to_string(), "1234341223414123");
/// assert_eq!(dokubench::tools::count(grid.puzzle(), 10)?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(puzzle: Puzzle<'_>) -> Result<Option<Grid>> {
    let answers = answer_one(puzzle, &SolveOptions::default())?;
    Ok(answers.iter().find_map(|answer| Grid::from_cells(answer.solution?.cells()).ok()))
}

/// The number of solutions, stopping at `limit`, which is at least 1. A count that may take long is
/// better made with [`solve_all`], which can be timed and cancelled.
pub fn count(puzzle: Puzzle<'_>, limit: u64) -> Result<u64> {
    Ok(answer_one(puzzle, &SolveOptions::default().count(limit))?
        .iter()
        .filter_map(|answer| answer.count)
        .sum())
}

fn answer_one(puzzle: Puzzle<'_>, options: &SolveOptions) -> Result<Answers> {
    let mut answers = Answers::default();
    Worker::new(options, &Control::default()).answer(puzzle.into(), 0, &mut answers)?;
    let is_settled = answers.iter().all(|answer| answer.status.is_success());
    ensure!(is_settled, Internal, "a built-in solver failed on {puzzle}");
    Ok(answers)
}

/// Answers every puzzle of the sources, and hands the answers to `take` in order, some at a time.
///
/// An error in the input comes after the answers to all the puzzles before it. At the end, `control`
/// is told what was read, and of the first wrong answer or crash that each thread met.
///
/// ```
/// use dokubench::tools::{SolveOptions, solve_all};
/// use dokubench::{Control, Dataset, Status};
///
/// let (hard, mut unique) = (Dataset::open("hard")?, 0);
/// solve_all([hard.clone()], &SolveOptions::default().count(2), &Control::default(), |answers| {
///     Ok(unique += answers.iter().filter(|answer| answer.status == Status::Solved).count())
/// })?;
/// assert_eq!(unique, hard.len());
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn solve_all(
    sources: impl IntoIterator<Item = impl Into<Source>>,
    options: &SolveOptions,
    control: &Control,
    mut take: impl FnMut(&Answers) -> Result<()> + Send,
) -> Result<()> {
    stream(sources.into_iter().map(Into::into).collect(), options, control, &mut take)
}

fn stream(
    sources: Vec<Source>,
    options: &SolveOptions,
    control: &Control,
    take: reorder::Take<'_>,
) -> Result<()> {
    if let Some(solver) = &options.solver {
        // A solver that cannot be built is reported before any input is awaited.
        solver.build(Shape::CLASSIC)?;
    }
    let pool = control.pool()?;
    let feed = Mutex::new(Feed::new(sources, &options.reading));
    let (buffer, faults) = (ReorderBuffer::new(take, pool.current_num_threads()), Mutex::new(Vec::new()));
    let work = |shared: &Control| {
        let (mut worker, mut has_met_a_fault) = (Worker::new(options, shared), false);
        let (mut piece, mut answers) = (Piece::default(), Answers::default());
        while !shared.is_cancelled() && lock(&feed).take(&mut piece, |puzzles| worker.piece_size(puzzles)) {
            let fault = worker.answer(piece.puzzles(), piece.first_position, &mut answers)?;
            if let Some((index, fault)) = fault.filter(|_| !has_met_a_fault && !shared.is_cancelled()) {
                lock(&faults).push(format!("{}: {fault}", piece.location(index)));
                has_met_a_fault = true;
            }
            buffer.deliver(piece.first_position, &mut answers, shared)?;
        }
        Ok(())
    };
    let worked = run_on_all(&pool, control, work, || Ok(()));
    let (read, summaries) = feed.into_inner().unwrap_or_else(PoisonError::into_inner).finish();
    summaries.iter().chain(&*lock(&faults)).for_each(|note| control.note(note));
    worked.and(read).and(control.check_cancelled())
}
