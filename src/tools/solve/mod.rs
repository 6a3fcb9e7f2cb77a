//! Answering a stream of puzzles on several threads, in input order and constant memory.
//!
//! Each thread takes a piece of the input from the [`Feed`], turns it into text with its own
//! [`Worker`], and hands the text to the [`Outlet`]. No thread only reads or only writes, so one
//! thread does the whole job without a hand-over, and a typed puzzle is answered at once.

mod feed;
mod outlet;
mod worker;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::formats::{ReadOptions, Source};
use crate::solver::{Contestant, Goal, Limits, Registry};
use feed::{Feed, Piece};
use outlet::Outlet;
use worker::Worker;

/// What to print for a puzzle that is solved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Line,
    Board,
    Count,
}

/// What is asked of every puzzle.
pub(crate) struct Question<'a> {
    pub(crate) registry: &'a Registry,
    /// `None` for the fastest on each kind of puzzle.
    pub(crate) solver: Option<Contestant>,
    pub(crate) goal: Goal,
    pub(crate) style: Style,
    pub(crate) limits: Limits,
    pub(crate) seed: u64,
}

/// How the stream ended.
pub(crate) struct Ending {
    /// An error in the input comes after the answers to all the puzzles before it.
    pub(crate) result: Result<()>,
    /// The puzzles that got a status word.
    pub(crate) unanswered: u64,
    /// What was read, and the first wrong answer or crash that each thread met.
    pub(crate) notes: Vec<String>,
}

/// Answers every puzzle. `emit` gets the text in input order, with the number of puzzles it covers.
pub(crate) fn solve_all(
    sources: Vec<Source>,
    reading: &ReadOptions,
    question: &Question<'_>,
    pool: &rayon::ThreadPool,
    emit: impl FnMut(&[u8], usize) -> io::Result<()> + Send,
) -> Ending {
    let feed = Mutex::new(Feed::new(sources, reading));
    let outlet = Outlet::new(emit, pool.current_num_threads());
    let failed = Arc::new(AtomicBool::new(false));
    let limits = Limits { cancel: Some(failed.clone()), ..question.limits.clone() };
    let finished = pool.broadcast(|_| {
        let mut worker = Worker::new(question, &limits);
        let result = work(&mut worker, &feed, &outlet);
        if result.is_err() {
            outlet.close();
            failed.store(true, Ordering::Relaxed);
        }
        (result, worker.unanswered, worker.first_fault)
    });
    let (result, notes) = feed.into_inner().unwrap_or_else(PoisonError::into_inner).finish();
    let mut ending = Ending { result, unanswered: 0, notes };
    for (result, unanswered, fault) in finished {
        ending.result = result.and(ending.result);
        ending.unanswered += unanswered;
        ending.notes.extend(fault);
    }
    ending
}

fn work<E>(worker: &mut Worker<'_>, feed: &Mutex<Feed<'_>>, outlet: &Outlet<E>) -> Result<()>
where
    E: FnMut(&[u8], usize) -> io::Result<()>,
{
    let (mut piece, mut text) = (Piece::default(), Vec::new());
    while lock(feed).take(&mut piece, |puzzles| worker.appetite(puzzles)) {
        text.clear();
        worker.answer(&piece, &mut text)?;
        if !outlet.deliver(piece.positions(), &mut text)? {
            break;
        }
    }
    Ok(())
}

/// A poisoned lock means that a thread has panicked, which the pool passes on in any case.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Algorithm, Claim, Meter, Outcome, Solver, Task};

    /// Does what the first cell of a 4x4 puzzle tells it to.
    struct Unreliable;

    impl Solver for Unreliable {
        fn solve(&mut self, task: Task<'_>, _: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
            answer.copy_from_slice(&[1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]);
            match task.puzzle.cells()[0] {
                3 => Outcome::new(Claim::NoSolution),
                4 => panic!("a four"),
                _ => Outcome::new(Claim::Solved(1)),
            }
        }
    }

    #[test]
    fn wrong_answers_false_claims_and_panics_spoil_only_their_own_puzzles() {
        let algorithm =
            Algorithm::new("unreliable", "", |_, _| Ok(Box::new(Unreliable))).any_size().batched();
        let registry = &Registry::builtin().with(algorithm);
        let solver = registry.select("unreliable").ok();
        let (goal, style, limits) = (Goal::FIRST, Style::Line, Limits::default());
        let question = Question { registry, solver, goal, style, limits, seed: 0 };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [1, 4, 2, 3, 1].map(|first| format!("{first:.<16}\n")).concat()).unwrap();
        let sources = vec![Source::resolve(file.path().to_str().unwrap()).unwrap()];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let mut out = Vec::new();
        let emit = |text: &[u8], _| io::Write::write_all(&mut out, text);
        let ending = solve_all(sources, &ReadOptions::default(), &question, &pool, emit);
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "1234341221434321\ncrashed\nwrong\nwrong\n1234341221434321\n"
        );
        assert_eq!(ending.unanswered, 3);
        assert!(ending.notes.iter().any(|note| note.contains(":2: ") && note.ends_with("a four")));
    }
}
