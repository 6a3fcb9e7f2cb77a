//! A set of digits in one machine word.

use crate::base::bits::set_operators;
use crate::puzzle::Puzzle;

/// A set of digits: bit 0 for 1, bit 1 for 2, and so on. It iterates in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digits(u32);

set_operators!(Digits);

impl Digits {
    /// The digits from 1 to `side`.
    #[inline]
    pub(crate) const fn all(side: usize) -> Self {
        Self((1 << side) - 1)
    }

    #[inline]
    pub(crate) fn only(digit: u8) -> Self {
        Self(1 << (digit - 1))
    }

    /// What the pencil marks allow in a cell: every digit if the puzzle has none.
    #[inline]
    pub(crate) fn marked(puzzle: Puzzle<'_>, cell: usize) -> Self {
        Self::all(puzzle.shape().side()) & Self(puzzle.marks().map_or(u32::MAX, |marks| marks[cell]))
    }

    /// Whether there are exactly two. Cheaper than [`len`](Self::len).
    #[inline]
    pub(crate) fn is_pair(self) -> bool {
        let rest = Self(self.0 & self.0.wrapping_sub(1));
        !rest.has_several() && !rest.is_empty()
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) fn contains(self, digit: u8) -> bool {
        self.0 >> (digit - 1) & 1 == 1
    }

    /// The smallest digit of a set that is not empty.
    #[inline]
    pub(crate) fn lowest(self) -> u8 {
        self.0.trailing_zeros() as u8 + 1
    }

    /// Removes the smallest digit, and returns it as a set of one.
    #[inline]
    pub(crate) fn take_lowest(&mut self) -> Option<Self> {
        let lowest = Self(self.0 & self.0.wrapping_neg());
        self.0 &= self.0.wrapping_sub(1);
        (!lowest.is_empty()).then_some(lowest)
    }
}

/// Which digits occur in a series of sets, and which in more than one of them.
#[derive(Clone, Copy)]
pub(crate) struct Occurrences {
    pub(crate) somewhere: Digits,
    pub(crate) twice: Digits,
}

impl Occurrences {
    pub(crate) const EMPTY: Self = Self { somewhere: Digits::NONE, twice: Digits::NONE };

    #[inline]
    pub(crate) fn add(&mut self, digits: Digits) {
        self.twice |= self.somewhere & digits;
        self.somewhere |= digits;
    }
}

impl Iterator for Digits {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        self.take_lowest().map(Self::lowest)
    }
}
