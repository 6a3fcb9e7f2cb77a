//! The puzzles and flaws that the readers have found, in order, waiting to go into a block.
//!
//! The newest puzzles wait in `pairing`, because a solution or a label may follow them.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::alphabet::Alphabet;
use super::find::{Entry, Find, Origin, Standing};
use super::input::GRACE;
use super::options::ReadOptions;
use super::pairing::Pairing;
use super::words::Notes;
use crate::puzzle::Shape;

/// Why some text gave no puzzle.
#[derive(Debug)]
pub(super) struct Flaw {
    pub(super) line: u64,
    pub(super) cause: String,
    /// Whether what follows cannot be trusted either, so that `--skip-bad` cannot go on.
    pub(super) is_fatal: bool,
}

pub(super) type Event = (Arc<Origin>, Result<Entry, Flaw>);

/// How much of each thing has been found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) puzzles: u64,
    pub(super) flaws: u64,
    /// Grids of their own that were read as solutions.
    pub(super) solutions: u64,
    pub(super) unreadable_solutions: u64,
    pub(super) lost_zeros: u64,
}

pub(super) struct Collector {
    options: ReadOptions,
    origin: Arc<Origin>,
    alphabet: Alphabet,
    ready: VecDeque<Event>,
    pairing: Pairing,
    /// The shape of the last puzzle of this file.
    shape: Option<Shape>,
    has_trailers: bool,
    /// Here the puzzles include the solutions, which `pairing` counts.
    tally: Tally,
}

impl Collector {
    pub(super) fn new(options: &ReadOptions) -> Self {
        Self {
            options: options.clone(),
            origin: Arc::default(),
            alphabet: Alphabet::new(options.symbols),
            ready: VecDeque::new(),
            pairing: Pairing::default(),
            shape: None,
            has_trailers: false,
            tally: Tally::default(),
        }
    }

    pub(super) fn start_file(&mut self, origin: Origin) {
        self.origin = Arc::new(origin);
        self.alphabet = Alphabet::new(self.options.symbols);
        self.shape = None;
    }

    pub(super) fn options(&self) -> &ReadOptions {
        &self.options
    }

    pub(super) fn origin(&self) -> &Arc<Origin> {
        &self.origin
    }

    pub(super) fn tally(&self) -> Tally {
        let solutions = self.pairing.solutions.count;
        Tally { puzzles: self.tally.puzzles - solutions, solutions, ..self.tally }
    }

    /// The least and the most puzzles that the grids so far can turn out to be.
    pub(super) fn puzzles_above(&self) -> RangeInclusive<u64> {
        let most = self.tally().puzzles;
        most - self.pairing.undecided()..=most
    }

    pub(super) fn pairing(&self) -> &Pairing {
        &self.pairing
    }

    /// The shape that was asked for, or else that of this file's last puzzle.
    pub(super) fn shape(&self) -> Option<Shape> {
        self.options.size.and_then(Shape::with_side).or(self.shape)
    }

    /// Whether ordinary 9x9 puzzles may bypass the collector.
    pub(super) fn takes_plain(&self) -> bool {
        self.shape == Some(Shape::CLASSIC) && self.alphabet.is_from_one() && self.pairing.allows_plain()
    }

    pub(super) fn count_plain(&mut self, puzzles: usize) {
        self.tally.puzzles += puzzles as u64;
        self.pairing.push_plain(puzzles);
    }

    pub(super) fn add(&mut self, find: Find) {
        if let Some(pieces) = find.unglued(self.options.size) {
            return pieces.into_iter().for_each(|piece| self.add(piece));
        }
        let line = find.line;
        let standing = match (self.options.no_pairing, self.origin.holds_solutions) {
            (true, _) => Standing::Puzzle,
            (false, true) => Standing::Solution,
            (false, false) => find.standing,
        };
        let expected = self.shape();
        match find.decode(&mut self.alphabet, expected) {
            Ok(entry) => match self.options.size {
                Some(side) if side != entry.shape.side() => {
                    self.flaw(line, format!("this is a {} puzzle, but --size is {side}", entry.shape));
                }
                _ => self.accept(entry, standing),
            },
            Err(cause) => self.flaw(line, cause),
        }
    }

    fn accept(&mut self, entry: Entry, standing: Standing) {
        self.shape = Some(entry.shape);
        self.tally.puzzles += 1;
        self.tally.lost_zeros += u64::from(entry.lost_zeros);
        let is_unreadable =
            entry.solution.as_ref().is_some_and(|solution| memchr::memchr(0, solution).is_some());
        self.tally.unreadable_solutions += u64::from(is_unreadable);
        self.pairing.push(Arc::clone(&self.origin), entry, standing);
        self.take_decided(false);
    }

    fn take_decided(&mut self, is_final: bool) {
        while let Some((origin, entry)) = self.pairing.next(is_final) {
            self.ready.push_back((origin, Ok(entry)));
        }
    }

    /// Adds notes that follow their puzzle.
    pub(super) fn annotate(&mut self, notes: &Notes) {
        self.has_trailers = true;
        self.pairing.annotate(notes);
    }

    /// Takes a remark that the newest puzzle has no solution in place of one.
    pub(super) fn excuse(&mut self) {
        self.pairing.excuse();
    }

    /// Takes back the newest puzzle, which what follows has put in doubt; false if it is too late.
    pub(super) fn retract(&mut self) -> bool {
        let is_retracted = self.pairing.retract();
        self.tally.puzzles -= u64::from(is_retracted);
        is_retracted
    }

    pub(super) fn flaw(&mut self, line: u64, cause: String) {
        self.push_flaw(Flaw { line, cause, is_fatal: false });
    }

    pub(super) fn fatal(&mut self, line: u64, cause: String) {
        self.push_flaw(Flaw { line, cause, is_fatal: true });
    }

    fn push_flaw(&mut self, flaw: Flaw) {
        self.release();
        self.pairing.push_flaw();
        self.tally.flaws += 1;
        self.ready.push_back((Arc::clone(&self.origin), Err(flaw)));
    }

    /// How long to wait on a pipe before handing on the newest puzzle as it is.
    pub(super) fn patience(&self) -> Duration {
        let may_be_followed = self.has_trailers
            || self.tally.puzzles == 1
            || self.pairing.solutions.count + self.pairing.undecided() > 0;
        if self.is_holding() && may_be_followed { GRACE } else { Duration::ZERO }
    }

    pub(super) fn is_holding(&self) -> bool {
        self.pairing.is_holding()
    }

    /// Stops holding back the newest puzzles.
    pub(super) fn release(&mut self) {
        self.take_decided(true);
    }

    pub(super) fn next_if(&mut self, is_wanted: impl FnOnce(&Event) -> bool) -> Option<Event> {
        self.ready.pop_front_if(|event| is_wanted(event))
    }

    pub(super) fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }
}
