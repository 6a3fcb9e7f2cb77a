//! The numbers in the [`impact`](super::impact) rule.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    /// Of a line in which the digit has two cells, three, four, or more.
    pub(super) lines: [u8; 4],
    /// The cost of a candidate that has no impact. It moves in steps of 8.
    pub(super) base: u8,
    /// The further cost of a split on a line, two ways or three.
    pub(super) line_biases: [u8; 2],
    /// That of one on a cell, two ways, three or four.
    pub(super) cell_biases: [u8; 3],
}

impl Weights {
    /// As printed by the command in `docs/algorithms/simd.md`.
    pub(super) const FITTED: Self =
        Self { lines: [29, 19, 14, 9], base: 148, line_biases: [10, 36], cell_biases: [61, 76, 107] };

    /// Where fitting starts: fewer cells weigh more, and fewer branches cost less.
    pub(super) const PLAIN: Self =
        Self { lines: [20, 15, 10, 5], base: 112, line_biases: [0, 32], cell_biases: [32, 64, 96] };

    /// Each weight, and what it may be. Beyond that, the scorer's tables would not fit in bytes.
    pub(super) fn each_mut(&mut self) -> impl Iterator<Item = (&mut u8, RangeInclusive<u8>)> {
        let lines = self.lines.iter_mut().map(|weight| (weight, 0..=40));
        let biases = self.line_biases.iter_mut().chain(&mut self.cell_biases).map(|bias| (bias, 0..=200));
        lines.chain([(&mut self.base, 64..=152)]).chain(biases)
    }
}
