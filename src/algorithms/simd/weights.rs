//! The numbers in the [`impact`](super::impact) rule.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    /// Of a line in which the digit has two places, three, four, or more.
    pub(super) lines: [u8; 4],
    /// The cost of a candidate that has no impact.
    pub(super) base: u8,
    /// The further cost of a split on a line, on a cell with two candidates, and on one with three.
    pub(super) biases: [u8; 3],
}

impl Weights {
    /// As printed by the command in `docs/algorithms/simd.md`.
    pub(super) const FITTED: Self = Self { lines: [21, 15, 11, 7], base: 124, biases: [8, 49, 63] };

    /// Where fitting starts: fewer places weigh more, and fewer branches cost less.
    pub(super) const PLAIN: Self = Self { lines: [16, 12, 8, 4], base: 112, biases: [0, 32, 64] };

    /// Each weight, with the most that it may be. Beyond that, sums would not fit in a byte.
    pub(super) fn each_mut(&mut self) -> impl Iterator<Item = (&mut u8, u8)> {
        let lines = self.lines.iter_mut().map(|weight| (weight, 24));
        lines.chain([(&mut self.base, 127)]).chain(self.biases.iter_mut().map(|bias| (bias, 200)))
    }
}
