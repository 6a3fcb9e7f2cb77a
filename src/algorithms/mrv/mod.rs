//! Backtracking that branches on the cell with the fewest candidates ("minimum remaining values").
//!
//! It keeps a list of the blanks, scans it for the next cell, and swaps that cell to the front. The
//! scan ends at a cell with one candidate or none, so every naked single is filled before a guess.
//! `propagate` adds stronger deductions, and `tie` picks among the cells that have equally few.
//!
//! A node is one placement, whether forced or guessed.

mod deduce;

use std::cmp::Reverse;
use std::marker::PhantomData;

use self::deduce::Choice;
use super::shared::blanks::{Blank, MissingDigits, write_answer};
use super::shared::candidates::Contradiction;
use super::shared::digits::Digits;
use super::shared::geometry::{Array, Geometry, with_geometry};
use super::shared::search::{Halt, Observer, Progress, TreeSearch};
use crate::puzzle::Puzzle;
use crate::solver::{Algorithm, Parameter};

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("mrv", "Backtracking on the cell with the fewest candidates", |settings, shape| {
        let propagate = match settings.text("propagate") {
            "singles" => Propagate::Singles,
            "locked" => Propagate::Locked,
            _ => Propagate::None,
        };
        let tie = match settings.text("tie") {
            "first" => Tie::First,
            "degree" => Tie::Degree,
            _ => Tie::List,
        };
        let (blanks, missing, eliminated) = (Vec::new(), MissingDigits::everything(shape.side()), Vec::new());
        Ok(with_geometry!(shape, G => {
            Mrv::<G> { propagate, tie, blanks, missing, eliminated, geometry: PhantomData }.boxed()
        }))
    })
    .parameter(Parameter::choice(
        "propagate",
        &["none", "singles", "locked"],
        "what to deduce before a guess: nothing more, hidden singles, or those and locked candidates",
    ))
    .parameter(Parameter::choice(
        "tie",
        &["list", "first", "degree"],
        "where to guess among equals: first in the list of blanks, first in reading order, or most blank peers",
    ))
    .node("one placement, forced or guessed")
    .any_size()
    .pencil_marks()
}

#[derive(Clone, Copy, PartialEq)]
enum Propagate {
    None,
    Singles,
    Locked,
}

#[derive(Clone, Copy)]
enum Tie {
    List,
    First,
    Degree,
}

struct Mrv<G> {
    propagate: Propagate,
    tie: Tie,
    /// At each depth, the blanks before that position are filled and the others are open.
    blanks: Vec<Blank>,
    missing: MissingDigits,
    /// The cell and digits of each elimination by locked candidates, so that it can be undone.
    eliminated: Vec<(usize, Digits)>,
    geometry: PhantomData<G>,
}

impl<G: Geometry> TreeSearch for Mrv<G> {
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        let Some(missing) = MissingDigits::load(G::SHAPE, puzzle, &mut self.blanks) else { return Ok(()) };
        self.missing = missing;
        self.eliminated.clear();
        self.fill(&puzzle, 0, progress)
    }
}

impl<G: Geometry> Mrv<G> {
    /// Fills the blanks from position `depth` on, in every way.
    fn fill(
        &mut self,
        puzzle: &Puzzle<'_>,
        depth: usize,
        progress: &mut Progress<impl Observer>,
    ) -> Result<(), Halt> {
        if depth == self.blanks.len() {
            return progress.solution(|answer| write_answer(*puzzle, &self.blanks, answer));
        }
        let forced = at_most_one_candidate(&self.blanks[depth..], &self.missing);
        let Some((position, mut untried)) = forced.or_else(|| self.deduce_or_guess(depth).ok()) else {
            return Ok(());
        };
        let blank = self.blanks[depth + position];
        self.blanks.swap(depth, depth + position);
        let eliminations = self.eliminated.len();
        while let Some(digit) = untried.take_lowest() {
            if self.eliminated.len() > eliminations {
                self.undo_eliminations(depth, eliminations);
            }
            progress.place(blank.cell(), digit.lowest(), !untried.is_empty())?;
            self.blanks[depth].placed = digit;
            self.missing.toggle(&blank, digit);
            self.fill(puzzle, depth + 1, progress)?;
            self.missing.toggle(&blank, digit);
            progress.observer.rewind(depth);
        }
        Ok(())
    }

    /// The blank to fill next, given that every open one has two candidates or more.
    #[inline(never)]
    fn deduce_or_guess(&mut self, depth: usize) -> Result<Choice, Contradiction> {
        let (open, missing) = (&mut self.blanks[depth..], &self.missing);
        while self.propagate != Propagate::None {
            if let Some(single) = deduce::hidden_single::<G>(open, missing)? {
                return Ok(single);
            }
            if self.propagate != Propagate::Locked
                || !deduce::locked::<G>(open, missing, &mut self.eliminated)
            {
                break;
            }
            if let Some(forced) = at_most_one_candidate(open, missing) {
                return Ok(forced);
            }
        }
        Ok(fewest_candidates::<G>(open, missing, self.tie))
    }

    /// Out of line, so that its array is not part of every frame of the recursion.
    #[inline(never)]
    fn undo_eliminations(&mut self, depth: usize, keep: usize) {
        let mut restored: G::PerCell<Digits> = Array::filled(Digits::NONE);
        for (cell, digits) in self.eliminated.drain(keep..) {
            restored[cell] |= digits;
        }
        for blank in &mut self.blanks[depth..] {
            blank.marked |= restored[blank.cell()];
        }
    }
}

#[inline]
fn at_most_one_candidate(open: &[Blank], missing: &MissingDigits) -> Option<Choice> {
    open.iter().map(|blank| missing.allowed(blank)).enumerate().find(|(_, digits)| !digits.has_several())
}

/// Where to guess, given that every open blank has two candidates or more.
#[inline]
fn fewest_candidates<G: Geometry>(open: &[Blank], missing: &MissingDigits, tie: Tie) -> Choice {
    let choices = open.iter().map(|blank| missing.allowed(blank)).enumerate();
    let pair = choices.clone().find(|(_, digits)| digits.is_pair());
    let first = pair.or_else(|| choices.clone().min_by_key(|(_, digits)| digits.len()));
    let first = first.expect("a full grid is a solution, not a place to guess");
    let tied = choices.filter(|(_, digits)| digits.len() == first.1.len());
    let chosen = match tie {
        Tie::List => return first,
        Tie::First => tied.min_by_key(|&(position, _)| open[position].cell()),
        Tie::Degree => {
            let mut is_open: G::PerCell<u8> = Array::filled(0);
            open.iter().for_each(|blank| is_open[blank.cell()] = 1);
            let rank = |cell| (Reverse(G::SHAPE.peers(cell).map(|peer| is_open[peer]).sum::<u8>()), cell);
            tied.min_by_key(|&(position, _)| rank(open[position].cell()))
        }
    };
    chosen.unwrap_or(first)
}
