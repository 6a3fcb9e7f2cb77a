//! The numbers in the [`impact`](super::impact) rule.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    /// Of a line in which the digit has two cells, three, four, or more.
    pub(super) lines: [u8; 4],
    /// How much more a split costs than one of a line two ways: of a line three ways, and of a cell two ways,
    /// three and four.
    pub(super) biases: [u8; 4],
}

impl Weights {
    /// As printed by the command in `docs/algorithms/simd.md`.
    pub(super) const FITTED: Self = Self { lines: [23, 16, 11, 8], biases: [26, 43, 57, 96] };

    /// Where fitting starts: fewer cells weigh more, and fewer branches cost less.
    pub(super) const PLAIN: Self = Self { lines: [24, 18, 12, 6], biases: [32, 32, 64, 96] };

    /// Beyond these, sums would not fit in a byte.
    pub(super) const MOST: Self = Self { lines: [40; 4], biases: [200; 4] };

    pub(super) fn numbers(self) -> [f64; 8] {
        std::array::from_fn(|index| [self.lines, self.biases][index / 4][index % 4].into())
    }

    /// The nearest to some numbers.
    pub(super) fn near(numbers: [f64; 8]) -> Self {
        let weight = |index: usize| numbers[index].min(Self::MOST.numbers()[index]).round() as u8;
        Self { lines: [0, 1, 2, 3].map(weight), biases: [4, 5, 6, 7].map(weight) }
    }
}
