//! Stacks that wait for the same step, first in, first out.

use super::stacks::{Top, Tops};
use super::word::{LaneSet, MOST_LANES, Word};

/// More than all the stacks. The queue moves back to the start of its memory once its head is past this.
const SPAN: usize = 256;

pub(super) struct Queue {
    tops: [Top; 2 * SPAN],
    head: usize,
    tail: usize,
}

impl Queue {
    pub(super) const EMPTY: Self = Self { tops: [Top::IDLE; 2 * SPAN], head: 0, tail: 0 };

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

    /// Adds those in the `chosen` lanes.
    #[inline(always)]
    pub(super) fn extend<W: Word>(&mut self, tops: &Tops, chosen: LaneSet) {
        W::compress(
            tops,
            chosen,
            self.tops[self.tail..].first_chunk_mut().expect("a queue has room to spare"),
        );
        self.tail += chosen.count_ones() as usize;
    }

    /// Takes up to `most` of a word's lanes. The other lanes are idle.
    #[inline(always)]
    pub(super) fn take<W: Word>(&mut self, most: usize) -> (Tops, usize) {
        let (mut taken, count) = ([Top::IDLE; MOST_LANES], self.len().min(most));
        for (lane, (taken, &top)) in (0..).zip(taken.iter_mut().zip(&self.tops[self.head..][..W::LANES])) {
            *taken = if lane < count as i32 { top } else { Top::IDLE };
        }
        self.skip(count);
        (taken, count)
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
