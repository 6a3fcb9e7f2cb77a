//! A step that a technique has found, and the choice of the best among several.

use crate::logic::Difficulty;
use crate::logic::board::{Marks, Position};
use crate::logic::sets::Cells;

/// What a step does to the grid.
#[derive(Clone, Copy, Debug)]
pub(in crate::logic) enum Effect {
    Place { cell: usize, digit: usize },
    Remove(Marks),
}

impl Effect {
    pub(in crate::logic) fn apply(&self, position: &mut Position) {
        match *self {
            Self::Place { cell, digit } => {
                position.place(cell, digit);
                position.tidy();
            }
            Self::Remove(marks) => {
                position.places.iter_mut().zip(marks).for_each(|(left, gone)| *left -= gone)
            }
        }
    }
}

/// A step that a technique has found.
#[derive(Clone, Copy, Debug)]
pub(in crate::logic) struct Finding {
    pub(in crate::logic) difficulty: Difficulty,
    pub(in crate::logic) effect: Effect,
}

impl Finding {
    pub(super) fn placing(difficulty: Difficulty, cell: usize, digit: usize) -> Self {
        Self { difficulty, effect: Effect::Place { cell, digit } }
    }

    /// `None` if there is nothing to remove, since such a pattern does not count.
    #[inline]
    pub(super) fn removing(difficulty: Difficulty, marks: Marks) -> Option<Self> {
        let cells = marks.iter().fold(Cells::NONE, |cells, &places| cells | places);
        (!cells.is_empty()).then_some(Self { difficulty, effect: Effect::Remove(marks) })
    }
}

/// The best of the findings offered: the one of least rank, and the earliest among equals.
pub(super) struct Best<R, F = Finding>(pub(super) Option<(R, F)>);

impl<R: Ord, F> Best<R, F> {
    pub(super) fn new() -> Self {
        Self(None)
    }

    pub(super) fn is_beaten_by(&self, rank: &R) -> bool {
        self.0.as_ref().is_none_or(|(best, _)| rank < best)
    }

    /// Says whether the finding is the best so far.
    pub(super) fn offer(&mut self, rank: R, finding: F) -> bool {
        let better = self.is_beaten_by(&rank);
        if better {
            self.0 = Some((rank, finding));
        }
        better
    }

    pub(super) fn take(self) -> Option<F> {
        self.0.map(|(_, finding)| finding)
    }
}
