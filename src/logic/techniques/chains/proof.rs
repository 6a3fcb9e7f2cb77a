//! What a chain assumes, what it proves, and how its size is rated.

use super::network::{Group, Network, Node, Statement};
use crate::logic::Difficulty;
use crate::logic::board::Marks;
use crate::logic::sets::Cells;
use crate::logic::techniques::{Effect, Finding};

/// What a proof assumes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cases {
    /// A candidate on, and the same candidate off.
    BothWays(Node),
    /// Each candidate of a group on.
    Group(Group),
    /// One statement, which leads to a contradiction.
    Refuted(Statement),
}

impl Cases {
    /// The order among proofs of one size: both ways, cell, unit, contradiction.
    pub(super) fn kind(self) -> usize {
        match self {
            Self::BothWays(_) => 0,
            Self::Group(group) => 1 + usize::from(group >= 81),
            Self::Refuted(_) => 3,
        }
    }
}

/// The tenths added for a proof of `size` statements: one for each of 4, 6, 8, 12, 16, 24... that
/// `size - 2` exceeds.
pub(super) fn length_bonus(size: usize) -> u8 {
    let below = size.saturating_sub(3).max(3);
    let doublings = below.ilog2() as usize;
    // The bit after the highest says whether the half-way threshold has been passed.
    (2 * doublings + (below >> (doublings - 1) & 1) - 3) as u8
}

/// The step that follows from proving a statement.
pub(super) fn proving(network: &Network, statement: Statement, difficulty: Difficulty) -> Finding {
    let (cell, digit) = network.locate(statement.node());
    if statement.is_on() {
        return Finding::placing(difficulty, cell, digit);
    }
    let mut removals = Marks::default();
    removals[digit] = Cells::of(cell);
    Finding { difficulty, effect: Effect::Remove(removals) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_bonus_rises_just_past_each_threshold() {
        let last_sizes = [6, 8, 10, 14, 18, 26, 34, 50, 66, 98, 130, 194, 258, 386, 514];
        for (bonus, size) in (0..).zip(last_sizes) {
            assert_eq!((length_bonus(size), length_bonus(size + 1)), (bonus, bonus + 1));
        }
    }
}
