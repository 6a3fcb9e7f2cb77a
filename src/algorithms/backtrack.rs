//! The textbook recursion: take the first blank in reading order, try its digits in ascending
//! order, place one if its row, column and box allow it, and undo it at a dead end.
//!
//! `docs/algorithms/backtrack.md` has the plain recursion. This one makes the same placements, but
//! keeps each unit's digits as bits, and sees a dead end in the next blank without a call.
//!
//! A node is one placement. A digit that clashes is not placed, so it is not counted.

use super::shared::blanks::{Blank, MissingDigits, write_answer};
use super::shared::digits::Digits;
use super::shared::search::{Halt, Observer, Progress, TreeSearch};
use crate::puzzle::Puzzle;
use crate::solver::Algorithm;

#[cfg(doctest)]
#[doc = include_str!("../../docs/algorithms/backtrack.md")]
struct Page;

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("backtrack", "Textbook backtracking: first blank, digits ascending", |_, _| {
        Ok(Backtrack { blanks: Vec::new() }.boxed())
    })
    .node("one placement")
    .any_size()
    .pencil_marks()
}

struct Backtrack {
    blanks: Vec<Blank>,
}

impl TreeSearch for Backtrack {
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        let Some(missing) = MissingDigits::load(puzzle.shape(), puzzle, &mut self.blanks) else {
            return Ok(());
        };
        match self.blanks.first().map(|first| missing.allowed(first)) {
            Some(digits) => Descent { puzzle, blanks: &mut self.blanks, missing }.fill(0, digits, progress),
            None => progress.solution(|answer| write_answer(puzzle, &[], answer)),
        }
    }
}

/// The search on one puzzle.
struct Descent<'a> {
    puzzle: Puzzle<'a>,
    blanks: &'a mut [Blank],
    missing: MissingDigits,
}

impl Descent<'_> {
    /// Tries each of `untried` in blank number `depth`, and fills the later blanks in every way.
    fn fill(
        &mut self,
        depth: usize,
        mut untried: Digits,
        progress: &mut Progress<impl Observer>,
    ) -> Result<(), Halt> {
        let blank = self.blanks[depth];
        // Worked out before any digit is placed, so that a dead end costs no call and no update.
        let next = self.blanks.get(depth + 1).map(|next| (self.missing.allowed(next), next.sees(&blank)));
        while let Some(digit) = untried.take_lowest() {
            progress.place(blank.cell(), digit.lowest(), !untried.is_empty())?;
            self.blanks[depth].placed = digit;
            match next.map(|(allowed, sees)| allowed - if sees { digit } else { Digits::NONE }) {
                None => progress.solution(|answer| write_answer(self.puzzle, self.blanks, answer))?,
                Some(Digits::NONE) => {}
                Some(digits) => {
                    self.missing.toggle(&blank, digit);
                    self.fill(depth + 1, digits, progress)?;
                    self.missing.toggle(&blank, digit);
                }
            }
            progress.observer.rewind(depth);
        }
        Ok(())
    }
}
