//! The tools for puzzles that lie back to back in memory, as in an array. Results come in order.
//!
//! ```
//! use dokubench::{Batch, Control, Shape, tools::batch};
//!
//! let cells = [1, 0, 0, 4, 0, 0, 1, 0, 0, 3, 0, 0, 4, 0, 0, 3];
//! let puzzles = Batch::from_cells(Shape::with_side(4).unwrap(), &cells)?;
//! assert_eq!(batch::solve(puzzles, &Control::default())?[..4], [1, 2, 3, 4]);
//! assert_eq!(batch::count(puzzles, 2, &Control::default())?, [1]);
//! # Ok::<(), dokubench::Error>(())
//! ```

use rayon::prelude::*;

use super::rate::{Unrated, rate_all};
use super::solve::{Answer, Answers, SolveOptions, Worker};
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::random::{Rng, derive_seed};
use crate::logic::Difficulty;
use crate::puzzle::{Batch, Puzzle, Shape, Symmetry};

/// So many quick puzzles make a piece of work.
const PIECE: usize = 2048;

/// Calls `work` with pieces of `size` puzzles, the index of each one's first, and its part of `out`.
/// A single piece is done on this thread.
fn in_pieces<T: Send>(
    puzzles: Batch<'_>,
    size: usize,
    out: &mut [T],
    control: &Control,
    work: impl Fn(usize, Batch<'_>, &mut [T]) -> Result<()> + Sync,
) -> Result<()> {
    let (width, done) = (out.len() / puzzles.len().max(1), std::sync::atomic::AtomicUsize::new(0));
    let piece = |(index, out): (usize, &mut [T])| {
        control.check_cancelled()?;
        work(index * size, puzzles.slice(index * size..puzzles.len().min((index + 1) * size)), out)?;
        let done = done.fetch_add(size, std::sync::atomic::Ordering::Relaxed) + size;
        control.progress("puzzles", (done as f64 / puzzles.len() as f64).min(1.0));
        Ok(())
    };
    match puzzles.len() {
        0 => Ok(()),
        length if length <= size => piece((0, out)),
        _ => control.pool()?.install(|| out.par_chunks_mut(size * width).enumerate().try_for_each(piece)),
    }
}

/// `store` puts each checked answer into its `width` items of the result.
fn answers<T: Clone + Default + Send>(
    puzzles: Batch<'_>,
    options: &SolveOptions,
    width: usize,
    control: &Control,
    store: impl Fn(Answer<'_>, &mut [T]) + Sync,
) -> Result<Vec<T>> {
    let mut out = vec![T::default(); puzzles.len() * width];
    let size = if puzzles.shape().side() <= Shape::CLASSIC.side() && options.goal.limit() <= 100 {
        PIECE
    } else {
        1
    };
    in_pieces(puzzles, size, &mut out, control, |first, piece, out| {
        let mut answers = Answers::default();
        Worker::new(options, control).answer(piece, first as u64, &mut answers)?;
        control.check_cancelled()?;
        for (index, (answer, out)) in answers.iter().zip(out.chunks_exact_mut(width)).enumerate() {
            ensure!(answer.status.is_success(), Internal, "a built-in solver failed on {}", piece.get(index));
            store(answer, out);
        }
        Ok(())
    })?;
    Ok(out)
}

/// The cells of a checked solution of each puzzle, or blanks where there is none.
pub fn solve(puzzles: Batch<'_>, control: &Control) -> Result<Vec<u8>> {
    answers(puzzles, &SolveOptions::default(), puzzles.shape().cells(), control, |answer, out| {
        answer.solution.inspect(|solution| out.copy_from_slice(solution.cells()));
    })
}

/// Each puzzle's number of solutions, stopping at `limit`.
pub fn count(puzzles: Batch<'_>, limit: u64, control: &Control) -> Result<Vec<u64>> {
    ensure!(limit > 0, Invalid, "the limit must be at least 1");
    answers(puzzles, &SolveOptions::default().count(limit), 1, control, |answer, out| {
        out[0] = answer.count.unwrap_or(0)
    })
}

/// Whether each grid of `answers` solves its puzzle.
pub fn verify(puzzles: Batch<'_>, answers: &[u8], control: &Control) -> Result<Vec<bool>> {
    let (mut out, cells) = (vec![false; puzzles.len()], puzzles.shape().cells());
    let (given, needed) = (answers.len(), puzzles.cells().len());
    ensure!(given == needed, Invalid, "the answers have {given} cells, but the puzzles have {needed}");
    in_pieces(puzzles, 16 * PIECE, &mut out, control, |first, piece, out| {
        for ((puzzle, answer), out) in piece.iter().zip(answers[first * cells..].chunks_exact(cells)).zip(out)
        {
            *out = crate::puzzle::verify(puzzle, answer).is_ok();
        }
        Ok(())
    })?;
    Ok(out)
}

/// What [`rate`](crate::rate) gives for each puzzle.
pub fn rate(puzzles: Batch<'_>, control: &Control) -> Result<Vec<Result<Difficulty, Unrated>>> {
    let (pool, mut ratings) = (control.pool()?, Vec::with_capacity(puzzles.len()));
    for piece in puzzles.chunks(PIECE) {
        ratings.extend(pool.install(|| rate_all(piece, control))?);
        control.progress("rating", ratings.len() as f64 / puzzles.len() as f64);
    }
    Ok(ratings)
}

/// The cells of so many scrambles of each grid, as [`convert`](super::convert()) makes them. The symmetries
/// depend only on the seed and the grid's position, so one seed scrambles puzzles and solutions alike.
pub fn scramble(grids: Batch<'_>, copies: usize, seed: u64, control: &Control) -> Result<Vec<u8>> {
    ensure!(copies > 0, Invalid, "there must be at least 1 copy");
    let (shape, length) = (grids.shape(), grids.cells().len().saturating_mul(copies));
    ensure!(
        Vec::<u8>::new().try_reserve_exact(length).is_ok(),
        Invalid,
        "{copies} copies do not fit in memory"
    );
    let mut out = vec![0; length];
    in_pieces(grids, (8 * PIECE).div_ceil(copies), &mut out, control, |first, piece, out| {
        let mut copies_out = out.chunks_exact_mut(shape.cells());
        for (position, grid) in (first as u64 + 1..).zip(piece.iter()) {
            let mut rng = Rng::new(derive_seed(seed, position));
            for copy in copies_out.by_ref().take(copies) {
                control.check_cancelled()?;
                Symmetry::random(shape, &mut rng).apply_to_cells(grid.cells(), copy);
            }
        }
        Ok(())
    })?;
    Ok(out)
}

/// The cells of each grid's minimal form, which all its scrambles share.
pub fn minlex(grids: Batch<'_>, control: &Control) -> Result<Vec<u8>> {
    let mut out = vec![0; grids.cells().len()];
    in_pieces(grids, 64, &mut out, control, |first, piece, out| {
        let outs = out.chunks_exact_mut(grids.shape().cells());
        (first + 1..).zip(piece.iter().zip(outs)).try_for_each(
            |(number, (grid, out)): (_, (Puzzle<'_>, _))| {
                control.check_cancelled()?;
                let form = crate::puzzle::minlex(grid)
                    .map_err(|cause| Error::Invalid(format!("grid {number}: {cause}")))?;
                out.copy_from_slice(form.puzzle().cells());
                Ok(())
            },
        )
    })?;
    Ok(out)
}
