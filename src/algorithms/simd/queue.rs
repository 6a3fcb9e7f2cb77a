//! Stacks that wait for the same step, first in, first out.

use super::stacks::Top;
use super::word::{Block, LaneSet, MOST_LANES, Word, lanes_in};

/// At least all the stacks. The queue moves back to the start of its memory once its head is past this.
const SPAN: usize = 4 * MOST_LANES;

/// A word read from the `n`th place before the middle has its first `n` lanes set.
static FIRST_LANES: [[u16; MOST_LANES]; 2] = [[u16::MAX; MOST_LANES], [0; MOST_LANES]];

/// For each set of a block's lanes, the look-up that moves them to its start.
static COMPRESSIONS: [Block; 256] = {
    let (mut compressions, mut set) = ([[0; 16]; 256], 1usize);
    while set < compressions.len() {
        let (first, others) =
            (set.trailing_zeros() as u128, u128::from_le_bytes(compressions[set & (set - 1)]));
        compressions[set] = (others << 16 | (first * 0x202 + 0x100)).to_le_bytes();
        set += 1;
    }
    compressions
};

pub(super) struct Queue {
    tops: [Top; 3 * SPAN],
    head: usize,
    tail: usize,
}

impl Queue {
    pub(super) const EMPTY: Self = Self { tops: [0; 3 * SPAN], head: 0, tail: 0 };

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.tail - self.head
    }

    #[inline(always)]
    pub(super) fn waiting(&mut self) -> &mut [Top] {
        &mut self.tops[self.head..self.tail]
    }

    #[inline(always)]
    pub(super) fn push(&mut self, top: Top) {
        self.tops[self.tail] = top;
        self.tail += 1;
    }

    /// Adds those in the `chosen` lanes. It has no branch, since which they are is as good as random.
    #[inline(always)]
    pub(super) fn extend<W: Word>(&mut self, tops: W, chosen: LaneSet) {
        let (room, mut added) = (&mut self.tops[self.tail..][..MOST_LANES], 0);
        if W::SHUFFLES {
            let sets = chosen.to_le_bytes();
            let kept = tops.look_up(W::of_blocks(|block| &COMPRESSIONS[usize::from(sets[block])]));
            for (block, set) in sets[..W::BLOCKS].iter().enumerate() {
                room[added..][..8].copy_from_slice(&lanes_in(kept.block(block)));
                added += set.count_ones() as usize;
            }
        } else {
            for (lane, &top) in tops.lanes().iter().enumerate() {
                room[added] = top;
                added += (chosen >> lane & 1) as usize;
            }
        }
        self.tail += added;
    }

    /// The first, up to `most` and one to a lane, and how many they are. The other lanes get the idle stack.
    #[inline(always)]
    pub(super) fn peek<W: Word>(&self, most: usize) -> (W, usize) {
        let count = self.len().min(most).min(W::LANES);
        (W::load(&self.tops[self.head..]) & W::load(&FIRST_LANES.as_flattened()[MOST_LANES - count..]), count)
    }

    #[inline(always)]
    pub(super) fn take<W: Word>(&mut self, most: usize) -> (W, usize) {
        let (tops, count) = self.peek(most);
        self.skip(count);
        (tops, count)
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, count: usize) {
        self.head += count;
        if self.head >= SPAN {
            self.tops.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.len());
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(Top) -> bool) {
        for index in self.head..std::mem::replace(&mut self.tail, self.head) {
            if keep(self.tops[index]) {
                self.push(self.tops[index]);
            }
        }
    }
}
