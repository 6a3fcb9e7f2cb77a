//! The numbers in the [`impact`](super::impact) rule.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    /// Of a line in which the digit has two places, three, four, or more.
    pub(super) lines: [u8; 4],
    /// Added to each triad's impact before that is floored at 0.
    pub(super) offset: u8,
    /// The cost of a candidate that has no impact.
    pub(super) base: u8,
    /// The further cost of a split on a line, on a cell with two candidates, and on one with three.
    pub(super) biases: [u8; 3],
}

impl Weights {
    /// As printed by the command in `docs/algorithms/simd.md`.
    pub(super) const FITTED: Self =
        Self { lines: [22, 16, 12, 7], offset: 0, base: 127, biases: [3, 49, 76] };

    /// Where fitting starts: fewer places weigh more, and fewer branches cost less.
    pub(super) const PLAIN: Self = Self { lines: [16, 12, 8, 4], offset: 0, base: 112, biases: [0, 32, 64] };

    /// Each weight, with the most that it may be. Beyond that, sums would not fit in a byte.
    pub(super) fn each_mut(&mut self) -> impl Iterator<Item = (&mut u8, u8)> {
        let lines = self.lines.iter_mut().map(|weight| (weight, 24));
        lines
            .chain([(&mut self.offset, 32), (&mut self.base, 127)])
            .chain(self.biases.iter_mut().map(|bias| (bias, 200)))
    }
}
