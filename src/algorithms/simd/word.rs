//! The operations that a back end provides.

use std::ops::{BitAnd, BitOr, BitXor};

use super::slot::Digits;
use crate::base::bits::Members;

/// A set of lanes, a bit for each.
pub(super) type LaneSet = u32;
/// The lanes of the widest back end.
pub(super) const MOST_LANES: usize = 32;
/// Sixteen bytes, or eight lanes: the part of a register within which bytes and lanes can move.
pub(super) type Block = [u8; 16];
/// An index for which [`Word::look_up`] gives zero.
pub(super) const NOTHING: u8 = 0x80;

/// One register: a set of digits in each of [`LANES`](Self::LANES) lanes, or twice as many bytes.
pub(super) trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const LANES: usize;
    const BLOCKS: usize = Self::LANES / 8;
    const ZERO: Self;
    /// False if moving bytes or lanes within a word is a loop over them.
    const SHUFFLES: bool = true;

    /// Runs `stage` as a function of its own that may use this back end's instructions. The closure and
    /// all that it calls must be `#[inline(always)]`.
    fn stage<T>(stage: impl FnOnce() -> T) -> T;

    fn lanes(&self) -> &[Digits];
    fn lanes_mut(&mut self) -> &mut [Digits];
    /// Takes as many of the blocks as it has room for.
    fn from_blocks(blocks: [&Block; 4]) -> Self;
    fn block(self, index: usize) -> Block;

    /// The same value in every lane.
    fn splat(value: Digits) -> Self;
    /// The digits of `self` that are not in `other`.
    fn without(self, other: Self) -> Self;
    /// Wrapping addition.
    fn plus(self, other: Self) -> Self;
    fn saturating_minus(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn shifted_down(self, bits: u8) -> Self;
    /// `self` in the lanes where `test` is zero, and zero in the others.
    fn where_zero(self, test: Self) -> Self;
    fn zero_lanes(self) -> LaneSet;
    /// Alternates the lanes of two words in each block: first their lower halves, then their upper halves.
    fn zip(self, other: Self) -> [Self; 2];

    /// Wrapping.
    fn bytes_plus(self, other: Self) -> Self;
    fn bytes_saturating_plus(self, other: Self) -> Self;
    fn bytes_saturating_minus(self, other: Self) -> Self;
    /// Rounded up.
    fn bytes_mean(self, other: Self) -> Self;
    fn zip_bytes(self, other: Self) -> [Self; 2];
    /// Makes a byte of each lane, all of which must fit. Each block gets eight of `self`, then eight of `other`.
    fn pack(self, other: Self) -> Self;
    /// For each of `indices`, which are below 16 or [`NOTHING`], that byte of the same block of `self`.
    fn look_up(self, indices: Self) -> Self;

    /// Reads the first lanes of a slice.
    #[inline(always)]
    fn load(from: &[Digits]) -> Self {
        let mut word = Self::ZERO;
        word.lanes_mut().copy_from_slice(&from[..Self::LANES]);
        word
    }

    #[inline(always)]
    fn store(self, to: &mut [Digits]) {
        to[..Self::LANES].copy_from_slice(self.lanes());
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> Digits {
        self.lanes()[index % Self::LANES]
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.zero_lanes() == first_lanes(Self::LANES)
    }

    #[inline(always)]
    fn splat_byte(value: u8) -> Self {
        Self::splat(Digits::from_ne_bytes([value; 2]))
    }

    #[inline(always)]
    fn of_blocks<'a>(block: impl Fn(usize) -> &'a Block) -> Self {
        Self::from_blocks([
            block(0),
            block(1 % Self::BLOCKS),
            block(2 % Self::BLOCKS),
            block(3 % Self::BLOCKS),
        ])
    }

    /// The same bytes in every block, for [`look_up`](Self::look_up).
    #[inline(always)]
    fn table(bytes: &Block) -> Self {
        Self::from_blocks([bytes; 4])
    }

    /// The same value. It makes the compiler work it out now, where putting that off would spill registers.
    #[inline(always)]
    fn now(self) -> Self {
        self
    }

    #[inline(always)]
    fn minus_one(self) -> Self {
        self.plus(Self::splat(Digits::MAX))
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.minus_one()
    }

    /// `self` where it is exactly one digit, otherwise zero.
    #[inline(always)]
    fn if_single(self) -> Self {
        // Subtracting one flips the bits up to the lowest digit. Any higher digit outweighs them.
        let below = self.minus_one();
        (self ^ below).saturating_minus(below)
    }

    /// `self` in the lanes where `test` has a digit, and zero in the others.
    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        self ^ self.where_zero(test)
    }

    /// `self` without `others`, in the lanes where `test` has a digit.
    #[inline(always)]
    fn without_if(self, others: Self, test: Self) -> Self {
        self.without(others.where_any(test))
    }

    /// `self` without `others`, in the lanes where that leaves three digits or more.
    #[inline(always)]
    fn without_if_three_remain(self, others: Self) -> Self {
        self.without_if(others, self.without(others).without_lowest().without_lowest())
    }

    /// In each group of four lanes, the first three take the value `BY` places on, wrapping round
    /// among themselves. The fourth may take any.
    #[inline(always)]
    fn rotate_threes<const BY: usize>(self) -> Self {
        // Left to see the order, the compiler would use two shuffles.
        self.look_up(Self::table(&const { rotation_of_threes(BY, 2) }).now())
    }

    /// Transposes the 4x4 blocks of four words that have so many.
    #[inline(always)]
    fn transpose_blocks(words: [Self; 4]) -> [Self; 4] {
        words
    }
}

/// The remainder changes nothing, but spares a check at each use as an index.
#[inline(always)]
pub(super) fn lanes_of(lanes: LaneSet) -> impl Iterator<Item = usize> {
    Members(lanes).map(|lane| lane % MOST_LANES)
}

#[inline(always)]
pub(super) fn first_lanes(count: usize) -> LaneSet {
    ((1u64 << count) - 1) as LaneSet
}

#[inline(always)]
pub(super) fn lanes_in(block: Block) -> [Digits; 8] {
    std::array::from_fn(|lane| Digits::from_ne_bytes([block[2 * lane], block[2 * lane + 1]]))
}

/// For lanes of `width` bytes.
pub(super) const fn rotation_of_threes(by: usize, width: usize) -> Block {
    let (mut sources, mut byte) = ([0; 16], 0);
    while byte < sources.len() {
        let lane = byte / width;
        sources[byte] = ((lane / 4 * 4 + (lane % 4 + by) % 3) * width + byte % width) as u8;
        byte += 1;
    }
    sources
}

/// Transposes the 8x8 matrix of lanes that eight words hold in each block.
#[inline(always)]
pub(super) fn transpose<W: Word>(mut rows: [W; 8]) -> [W; 8] {
    // Each perfect shuffle trades one bit of the row's number for one of the lane's.
    for _ in 0..3 {
        let ([a, b], [c, d]) = (rows[0].zip(rows[4]), rows[1].zip(rows[5]));
        let ([e, f], [g, h]) = (rows[2].zip(rows[6]), rows[3].zip(rows[7]));
        rows = [a, b, c, d, e, f, g, h];
    }
    rows
}

/// The same for 8x16 bytes. Each word of the result has one column in the lower half of each block, and
/// the next in the upper half.
#[inline(always)]
pub(super) fn transpose_bytes<W: Word>(mut rows: [W; 8]) -> [W; 8] {
    for _ in 0..3 {
        let ([a, b], [c, d]) = (rows[0].zip_bytes(rows[4]), rows[1].zip_bytes(rows[5]));
        let ([e, f], [g, h]) = (rows[2].zip_bytes(rows[6]), rows[3].zip_bytes(rows[7]));
        rows = [a, b, c, d, e, f, g, h];
    }
    rows
}

/// Repeats a block of code for each of some numbers. A loop that the compiler left rolled would keep its
/// arrays in memory, not in registers.
macro_rules! unrolled {
    ($index:ident in 0..3 => $body:expr) => { unrolled!($index in [0, 1, 2] => $body) };
    ($index:ident in 0..8 => $body:expr) => { unrolled!($index in [0, 1, 2, 3, 4, 5, 6, 7] => $body) };
    ($index:ident in 0..9 => $body:expr) => { unrolled!($index in [0, 1, 2, 3, 4, 5, 6, 7, 8] => $body) };
    ($index:ident in [$($value:expr),*] => $body:expr) => {{$({
        let $index: usize = $value;
        $body;
    })*}};
}

pub(super) use unrolled;
