//! The costliest puzzles so far.

use std::collections::HashSet;

use super::mutate::ProperPuzzle;
use crate::base::text::thousands;
use crate::puzzle::{Fingerprint, Puzzle};

/// A puzzle and what it cost.
#[derive(Clone, Copy, Debug)]
pub struct Find {
    pub(super) proper: ProperPuzzle,
    /// What the attempt cost.
    pub nodes: u64,
    /// False if the solver was stopped or gave up, so that `nodes` is only a lower bound.
    pub finished: bool,
}

impl Find {
    /// The puzzle.
    pub fn puzzle(&self) -> Puzzle<'_> {
        self.proper.puzzle()
    }

    pub(crate) fn cost(&self) -> String {
        format!("{} nodes{}", thousands(self.nodes), if self.finished { "" } else { " and still unsolved" })
    }
}

/// The worst finds, worst first. Of a puzzle's scrambles only the worst is kept, or else they
/// would crowd out every other puzzle.
pub(super) struct Ranking {
    capacity: usize,
    finds: Vec<(Find, Fingerprint)>,
    classes: HashSet<Fingerprint>,
}

impl Ranking {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, finds: Vec::new(), classes: HashSet::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.finds.len()
    }

    pub(super) fn get(&self, rank: usize) -> Option<&Find> {
        self.finds.get(rank).map(|(find, _)| find)
    }

    /// A new find goes before its equals, so that the search drifts across plateaus.
    pub(super) fn offer(&mut self, find: Find) {
        let rank = self.finds.partition_point(|(other, _)| other.nodes > find.nodes);
        if rank >= self.capacity {
            return;
        }
        let class =
            Fingerprint::up_to_symmetry(find.puzzle()).expect("every plain 9x9 puzzle has a minimal form");
        if !self.classes.insert(class) {
            let Some(below) = self.finds[rank..].iter().position(|(_, other)| *other == class) else {
                return;
            };
            self.finds.remove(rank + below);
        }
        self.finds.insert(rank, (find, class));
        if self.finds.len() > self.capacity {
            self.finds.pop().map(|(_, class)| self.classes.remove(&class));
        }
    }
}
