//! Telling the full grids that are solutions of their neighbours from those that are puzzles.
//!
//! A name or a heading settles it. Otherwise the order of the file does: a full grid is a solution
//! where puzzles and solutions alternate, or where all the solutions follow all the puzzles, and a
//! puzzle where it strays into a list. Seeing which takes at most three more grids, so the newest
//! ones wait in a window. When a pipe pauses, puzzles are handed on early, but they stay in the
//! window, so the pause changes no verdict.

use std::collections::VecDeque;
use std::time::Duration;

use super::found::{Entry, Standing};
use super::input::PATIENCE;
use super::words::Notes;

/// How long the first puzzle on a pipe waits for a solution or a label.
const GRACE: Duration = Duration::from_millis(40);

/// Which of a pair comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    PuzzleFirst,
    SolutionFirst,
}

/// What the first grid of the window is.
enum Verdict {
    Puzzle,
    /// Half of a pair with the second.
    Pair(Order),
    /// The solution of a puzzle that is malformed, or not next to it.
    Solution(Option<Order>),
}

#[derive(Clone)]
struct Slot {
    entry: Entry,
    /// Whether it has no blank, or is named as an answer to the puzzle before.
    is_full: bool,
    follows_flaw: bool,
    /// Whether it does not break the alternation, as it has its solution or a reason to lack one.
    is_accounted_for: bool,
    is_handed_on: bool,
    /// Whether it solves a neighbour, but in a list.
    is_stray: bool,
}

impl Slot {
    fn may_be_solution(&self) -> bool {
        self.is_full && self.entry.standing != Standing::Puzzle && self.entry.solution.is_none()
    }

    fn is_named_solution(&self) -> bool {
        self.may_be_solution() && self.entry.standing != Standing::Unknown
    }

    fn may_take(&self, full: &Self) -> bool {
        full.may_be_solution()
            && self.entry.solution.is_none()
            && self.entry.shape == full.entry.shape
            && !self.is_named_solution()
    }

    /// Whether `full` keeps so many givens that it is meant as the solution, even if it has a typo.
    fn is_solved_by(&self, full: &Self) -> bool {
        self.may_take(full) && keeps_givens(&self.entry, &full.entry)
    }

    fn pairs_with(&self, next: &Self, order: Order) -> bool {
        match order {
            Order::PuzzleFirst => self.is_solved_by(next),
            // A generator prints the full grid, and then digs many cells out of it.
            Order::SolutionFirst => {
                next.entry.standing == Standing::Unknown
                    && next.is_solved_by(self)
                    && next.entry.puzzle().clues() * 3 <= next.entry.cells.len() * 2
            }
        }
    }
}

fn keeps_givens(puzzle: &Entry, answer: &Entry) -> bool {
    let pairs = puzzle.cells.iter().zip(&answer.cells);
    let kept: u16 = pairs.map(|(&given, &digit)| u16::from(given == digit && given != 0)).sum();
    let givens = puzzle.puzzle().clues();
    puzzle.shape == answer.shape && givens >= puzzle.shape.side() && usize::from(kept) * 10 >= givens * 9
}

/// How many full grids were read in some way, and where the first is.
#[derive(Default)]
pub(super) struct Sightings {
    pub(super) count: u64,
    pub(super) first: String,
}

impl Sightings {
    fn add(&mut self, slot: &Slot) {
        if self.count == 0 {
            self.first = format!("{}:{}", slot.entry.origin.name, slot.entry.line);
        }
        self.count += 1;
    }
}

#[derive(Default)]
pub(super) struct Pairing {
    window: VecDeque<Slot>,
    /// The order of the last pair.
    order: Option<Order>,
    /// The puzzles with no solution since that pair, or since the start.
    pub(super) lone: u64,
    /// The first two grids, by which a list of solutions is known.
    openers: Vec<Slot>,
    /// Whether such a list is being read.
    in_solutions: bool,
    has_seen_blanks: bool,
    follows_flaw: bool,
    has_late_notes: bool,
    /// Whether a full grid has been handed on early.
    takes_full_grids: bool,
    /// The puzzles that are settled.
    pub(super) ready: VecDeque<Entry>,
    /// Why the reading cannot go on, once those are taken.
    pub(super) error: Option<String>,
    pub(super) solutions: Sightings,
    pub(super) strays: Sightings,
}

impl Pairing {
    pub(super) fn push(&mut self, entry: Entry) {
        let answers_last = || {
            let last =
                self.window.iter().rposition(|slot| !slot.is_full).map(|at| (at, &self.window[at].entry));
            last.is_some_and(|(at, last)| {
                keeps_givens(last, &entry) || last.solution.is_some() || at + 1 < self.window.len()
            })
        };
        let is_full = memchr::memchr(0, &entry.cells).is_none()
            || (entry.standing == Standing::Answer && answers_last());
        let follows_flaw = std::mem::take(&mut self.follows_flaw);
        self.has_seen_blanks |= !is_full;
        let slot = Slot {
            entry,
            is_full,
            follows_flaw,
            is_accounted_for: follows_flaw,
            is_handed_on: false,
            is_stray: false,
        };
        if self.openers.len() < 2 {
            self.openers.push(slot.clone());
        }
        self.window.push_back(slot);
        self.decide(false);
    }

    /// Takes a malformed grid, which may be the solution of the one before or the puzzle of the next.
    pub(super) fn push_flaw(&mut self) {
        self.excuse();
        self.decide(true);
        self.follows_flaw = true;
    }

    /// Ends the reading after the puzzles so far.
    pub(super) fn fail(&mut self, error: String) {
        self.push_flaw();
        self.error.get_or_insert(error);
    }

    /// Ends the reading before the newest puzzle, if that has not been handed on.
    pub(super) fn refuse_variant(&mut self, error: String) {
        self.window.truncate(self.window.iter().rposition(|slot| !slot.is_full).unwrap_or(self.window.len()));
        self.fail(error);
    }

    /// Settles every grid by those so far; false if none was waiting.
    pub(super) fn finish(&mut self) -> bool {
        !self.window.is_empty() && self.decide(true).is_some()
    }

    /// The newest puzzle, if those that come may bypass the window once it is empty.
    pub(super) fn before_bypass(&self) -> Option<&Entry> {
        let is_settled = self.openers.len() == 2 && !self.window.iter().any(Slot::may_be_solution);
        self.window.back().filter(|_| is_settled).map(|slot| &slot.entry)
    }

    /// Notes that the file says why the newest puzzle has no solution.
    pub(super) fn excuse(&mut self) {
        if let Some(newest) = self.window.back_mut() {
            newest.is_accounted_for = true;
        }
    }

    pub(super) fn annotate(&mut self, notes: &Notes) {
        self.has_late_notes = true;
        if let Some(newest) = self.window.back_mut() {
            newest.entry.notes.fill_from(notes);
        }
    }

    /// How long to wait on a pipe before handing on the newest grids as they are; `None` if there
    /// are none.
    pub(super) fn patience(&self) -> Option<Duration> {
        let newest = self.window.iter().rfind(|slot| !slot.is_handed_on)?;
        let awaits_solution =
            self.order == Some(Order::PuzzleFirst) && self.lone == 0 && newest.entry.solution.is_none();
        Some(match self.window.iter().any(|slot| slot.may_be_solution() && !slot.is_handed_on) {
            true if !self.takes_full_grids => PATIENCE,
            _ if awaits_solution || self.has_late_notes => PATIENCE,
            _ if self.openers.len() == 1 => GRACE,
            _ => Duration::ZERO,
        })
    }

    /// Hands on the puzzles that wait, but for a last full grid that fits another.
    pub(super) fn hand_on_early(&mut self) {
        for at in 0..self.window.len() {
            let slot = &self.window[at];
            let mut others = self.window.iter().chain(&self.openers).filter(|other| !other.is_full);
            if slot.is_handed_on {
                continue;
            }
            if slot.may_be_solution()
                && (slot.is_named_solution()
                    || self.order.is_some()
                    || others.any(|other| other.is_solved_by(slot)))
            {
                // Puzzles must not wait behind it, so it is taken for the solution that it seems.
                if self.window.range(at..).any(|later| !later.is_full) {
                    self.window[at].entry.standing = Standing::Solution;
                }
                continue;
            }
            self.takes_full_grids |= slot.may_be_solution();
            self.ready.push_back(slot.entry.clone());
            self.window[at].is_handed_on = true;
        }
    }

    /// Settles the grids that nothing to come can change, or with `is_final` all of them.
    fn decide(&mut self, is_final: bool) -> Option<()> {
        while self.window.len() > usize::from(!is_final) {
            match self.judge(is_final)? {
                Verdict::Pair(order) => {
                    let full = self.take_solution(usize::from(order == Order::PuzzleFirst))?;
                    let puzzle = &mut self.window[0];
                    puzzle.entry.notes.fill_from(&full.notes);
                    (puzzle.entry.solution, puzzle.is_accounted_for) = (Some(full.cells), true);
                    (self.order, self.lone) = (Some(order), 0);
                }
                Verdict::Solution(order) => {
                    self.take_solution(0)?;
                    if order.is_some() {
                        (self.order, self.lone) = (order, 0);
                    }
                }
                Verdict::Puzzle => {
                    let first = self.window.pop_front()?;
                    if first.is_stray {
                        self.strays.add(&first);
                    }
                    self.lone += u64::from(!first.is_accounted_for);
                    self.ready.extend((!first.is_handed_on).then_some(first.entry));
                }
            }
        }
        Some(())
    }

    fn take_solution(&mut self, at: usize) -> Option<Entry> {
        let full = self.window.remove(at)?;
        self.solutions.add(&full);
        if full.is_handed_on {
            let cause = "this full grid was taken for a puzzle while the pipe paused, but it solves a later one: \
                read from a file, or add --no-pairing";
            self.error = Some(full.entry.origin.at(full.entry.line, cause));
        }
        Some(full.entry)
    }

    /// What the first grid is; `None` if that depends on grids to come.
    fn judge(&mut self, is_final: bool) -> Option<Verdict> {
        self.in_solutions =
            self.window[0].may_be_solution() && (self.in_solutions || self.starts_solutions());
        if self.in_solutions {
            return Some(Verdict::Solution(None));
        }
        for (order, full) in [(Order::PuzzleFirst, 1), (Order::SolutionFirst, 0)] {
            if self.window.len() > 1 && self.window[full].may_be_solution() {
                let fits = self.window[0].pairs_with(&self.window[1], order);
                if self.is_pair(order, fits, is_final)? {
                    return Some(Verdict::Pair(order));
                }
                self.window[full].is_stray |= fits && !self.window[1 - full].is_full;
            }
        }
        let first = &self.window[0];
        Some(if !first.may_be_solution() {
            Verdict::Puzzle
        } else if first.is_named_solution() && (self.has_seen_blanks || first.entry.origin.holds_solutions) {
            Verdict::Solution(None)
        } else if self.continues(Order::SolutionFirst, 0)
            && self.window.get(1).is_none_or(|next| !next.is_full)
        {
            Verdict::Solution(Some(Order::SolutionFirst))
        } else if first.follows_flaw && self.follows_malformed_puzzle(is_final)? {
            Verdict::Solution(Some(Order::PuzzleFirst))
        } else {
            Verdict::Puzzle
        })
    }

    fn starts_solutions(&self) -> bool {
        let solves = |(puzzle, full): (&Slot, &Slot)| !puzzle.is_full && puzzle.is_solved_by(full);
        self.order.is_none() && self.window.len() > 1 && self.openers.iter().zip(&self.window).all(solves)
    }

    /// Whether the first two grids are a pair. `fits` says whether the one solves the other.
    fn is_pair(&self, order: Order, fits: bool, is_final: bool) -> Option<bool> {
        let (puzzle, full) = match order {
            Order::PuzzleFirst => (&self.window[0], &self.window[1]),
            Order::SolutionFirst => (&self.window[1], &self.window[0]),
        };
        if fits && full.is_named_solution() {
            return Some(true);
        }
        if puzzle.is_full {
            return Some(fits && self.continues(order, 0));
        }
        if fits {
            // One puzzle that lacks its solution does not make a list.
            let alternates = self.continues(order, 1) || self.has_pair_ahead(order, 2, 1, is_final)?;
            let is_list = self.window.get(3).is_some_and(|fourth| fourth.is_full != self.window[1].is_full);
            return Some(alternates || (self.is_at_start() && !is_list));
        }
        // A wrong solution is kept for the audit, where nothing else can be meant.
        if !puzzle.may_take(full) || (self.order.is_some_and(|last| last != order)) || self.lone > 0 {
            return Some(false);
        }
        let is_announced = full.is_named_solution() && order == Order::PuzzleFirst;
        Some(is_announced || self.order.is_some() || self.has_pair_ahead(order, 2, 0, is_final)?)
    }

    fn follows_malformed_puzzle(&self, is_final: bool) -> Option<bool> {
        if !self.is_at_start() {
            return Some(self.continues(Order::PuzzleFirst, 0));
        }
        Some(self.has_pair_ahead(Order::PuzzleFirst, 1, 0, is_final)? || self.window.len() == 1)
    }

    fn is_at_start(&self) -> bool {
        self.order.is_none() && self.lone == 0
    }

    /// Whether a pair in this order came at most `slack` puzzles ago.
    fn continues(&self, order: Order, slack: u64) -> bool {
        self.order == Some(order) && self.lone <= slack
    }

    /// Whether a pair in this order starts at `start`, or up to `slack` puzzles later.
    fn has_pair_ahead(&self, order: Order, start: usize, slack: usize, is_final: bool) -> Option<bool> {
        for at in start..=start + slack {
            let Some(second) = self.window.get(at + 1) else { return is_final.then_some(false) };
            if self.window[at].is_full != second.is_full && self.window[at].pairs_with(second, order) {
                return Some(true);
            }
        }
        Some(false)
    }
}
