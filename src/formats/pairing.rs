//! Telling the full grids that are solutions of their neighbours from those that are puzzles.
//!
//! A name or a heading settles it. Otherwise the order of the file does: a full grid is a solution
//! where puzzles and solutions alternate, or where all the solutions follow all the puzzles, and a
//! puzzle where it strays into a list. Seeing which takes at most three more grids, so the newest
//! ones wait in a window.

use std::collections::VecDeque;
use std::sync::Arc;

use super::find::{Entry, Origin, Standing};
use super::words::Notes;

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
    origin: Arc<Origin>,
    entry: Entry,
    standing: Standing,
    is_full: bool,
    follows_flaw: bool,
    /// Whether it does not break the alternation, as it has its solution or a reason to lack one.
    is_accounted_for: bool,
    /// Whether it stays only so that a solution that comes late is recognised.
    is_handed_on: bool,
    /// Whether it solves a neighbour, but in a list.
    is_stray: bool,
}

impl Slot {
    fn may_be_solution(&self) -> bool {
        self.is_full
            && self.standing != Standing::Puzzle
            && self.entry.solution.is_none()
            && !self.is_handed_on
    }

    fn is_named_solution(&self) -> bool {
        self.may_be_solution() && self.standing == Standing::Solution
    }

    fn may_take(&self, full: &Self) -> bool {
        full.may_be_solution()
            && self.entry.solution.is_none()
            && self.entry.shape == full.entry.shape
            && !self.is_named_solution()
    }

    /// Whether `full` keeps so many givens that it is meant as the solution, even if it has a typo.
    fn is_solved_by(&self, full: &Self) -> bool {
        let pairs = || self.entry.cells.iter().zip(&full.entry.cells);
        self.may_take(full) && {
            let (givens, kept) = (self.entry.puzzle().clues(), pairs().filter(|(a, b)| a == b).count());
            givens >= self.entry.shape.side() && kept * 10 >= givens * 9
        }
    }

    fn pairs_with(&self, next: &Self, order: Order) -> bool {
        match order {
            Order::PuzzleFirst => self.is_solved_by(next),
            // A generator prints the full grid, and then digs many cells out of it.
            Order::SolutionFirst => {
                next.standing == Standing::Unknown
                    && next.is_solved_by(self)
                    && next.entry.puzzle().clues() * 3 <= next.entry.cells.len() * 2
            }
        }
    }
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
            self.first = format!("{}:{}", slot.origin.name, slot.entry.line);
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
    lone: u64,
    /// The first two grids, by which a list of solutions is known.
    openers: Vec<Slot>,
    /// Whether such a list is being read.
    in_solutions: bool,
    has_seen_blanks: bool,
    follows_flaw: bool,
    pub(super) solutions: Sightings,
    pub(super) strays: Sightings,
}

impl Pairing {
    pub(super) fn push(&mut self, origin: Arc<Origin>, entry: Entry, standing: Standing) {
        let is_full = memchr::memchr(0, &entry.cells).is_none();
        let follows_flaw = std::mem::take(&mut self.follows_flaw);
        self.has_seen_blanks |= !is_full;
        self.window.push_back(Slot {
            origin,
            entry,
            standing,
            is_full,
            follows_flaw,
            is_accounted_for: follows_flaw,
            is_handed_on: false,
            is_stray: false,
        });
        if self.openers.len() < 2 {
            self.openers.extend(self.window.back().cloned());
        }
    }

    /// Notes a malformed grid, which may be the solution of the one before or the puzzle of the next.
    pub(super) fn push_flaw(&mut self) {
        self.window.clear();
        self.follows_flaw = true;
    }

    /// Whether nothing here needs to see the coming puzzles.
    pub(super) fn allows_plain(&self) -> bool {
        self.openers.len() == 2 && self.undecided() == 0
    }

    /// Notes puzzles that went past on the fast path.
    pub(super) fn push_plain(&mut self, puzzles: usize) {
        self.lone += (self.window.drain(..).len() + puzzles) as u64;
    }

    /// Notes that the file says why the newest puzzle has no solution.
    pub(super) fn excuse(&mut self) {
        if let Some(newest) = self.window.back_mut() {
            newest.is_accounted_for = true;
        }
    }

    pub(super) fn annotate(&mut self, notes: &Notes) {
        if let Some(newest) = self.window.back_mut() {
            newest.entry.notes.fill_from(notes);
        }
    }

    /// Takes back the newest grid; false if it is too late.
    pub(super) fn retract(&mut self) -> bool {
        self.window.pop_back_if(|slot| !slot.is_handed_on && slot.entry.solution.is_none()).is_some()
    }

    pub(super) fn is_holding(&self) -> bool {
        self.window.back().is_some_and(|slot| !slot.is_handed_on)
    }

    /// The full grids in the window that may still turn out to be solutions.
    pub(super) fn undecided(&self) -> u64 {
        self.window.iter().filter(|slot| slot.may_be_solution()).count() as u64
    }

    /// The next grid that is sure to be a puzzle, and to have nothing more added to it. With
    /// `is_final` it goes by the grids so far, and holds none back.
    pub(super) fn next(&mut self, is_final: bool) -> Option<(Arc<Origin>, Entry)> {
        while self.window.len() > 1 || (is_final && self.is_holding()) {
            match self.judge(is_final)? {
                Verdict::Pair(order) => self.join(order),
                Verdict::Solution(order) => {
                    self.solutions.add(&self.window.pop_front()?);
                    if order.is_some() {
                        (self.order, self.lone) = (order, 0);
                    }
                }
                Verdict::Puzzle => {
                    if let Some(puzzle) = self.hand_on() {
                        return Some(puzzle);
                    }
                }
            }
        }
        None
    }

    fn hand_on(&mut self) -> Option<(Arc<Origin>, Entry)> {
        let first = self.window.front().filter(|first| first.is_stray);
        first.into_iter().for_each(|stray| self.strays.add(stray));
        if self.window.len() == 1 {
            let newest = &mut self.window[0];
            (newest.is_handed_on, newest.is_stray) = (true, false);
            return Some((Arc::clone(&newest.origin), newest.entry.clone()));
        }
        let first = self.window.pop_front()?;
        self.lone += u64::from(!first.is_accounted_for);
        (!first.is_handed_on).then_some((first.origin, first.entry))
    }

    fn join(&mut self, order: Order) {
        let Some(full) = self.window.remove(usize::from(order == Order::PuzzleFirst)) else { return };
        self.solutions.add(&full);
        let puzzle = &mut self.window[0];
        puzzle.entry.notes.fill_from(&full.entry.notes);
        puzzle.entry.solution = Some(full.entry.cells);
        puzzle.is_accounted_for = true;
        (self.order, self.lone) = (Some(order), 0);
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
        } else if first.is_named_solution() && (self.has_seen_blanks || first.origin.holds_solutions) {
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
