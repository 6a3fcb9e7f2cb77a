//! The grids that are yet to be searched.

use std::marker::PhantomData;

use super::lanes::Lanes;
use super::slot::Slot;
use super::split::Branch;
use super::word::{LaneSet, Word};

/// The index of a stack's top slot. It fits in a lane, since the splits that fill a box add 42 grids at most.
pub(super) type Top = u16;

/// Stacks of slots. They are interleaved, level by level, so they grow together and stay close in the cache.
pub(super) struct Stacks<W> {
    slots: Vec<Slot>,
    word: PhantomData<W>,
}

impl<W: Word> Stacks<W> {
    /// Enough that some step can always fill its lanes. Stack 0 is idle: it is for the lanes that have no grid.
    pub(super) const COUNT: Top = 4 * W::LANES as Top;

    pub(super) fn new() -> Self {
        Self { slots: vec![Slot::EMPTY; Self::COUNT.into()], word: PhantomData }
    }

    /// It also numbers the stack.
    #[inline(always)]
    pub(super) fn bottom(top: Top) -> Top {
        top % Self::COUNT
    }

    /// The lanes whose stacks have only one grid.
    #[inline(always)]
    pub(super) fn at_bottom(tops: W) -> LaneSet {
        tops.without(W::splat(Self::COUNT - 1)).zero_lanes()
    }

    #[inline(always)]
    pub(super) fn popped(tops: W) -> W {
        tops.saturating_minus(W::splat(Self::COUNT))
    }

    /// The first grids, as many as a board holds.
    #[inline(always)]
    pub(super) fn lanes<const BANDS: usize>(&mut self, tops: W) -> Lanes<'_, W, BANDS> {
        Lanes::new(&mut self.slots, tops)
    }

    #[inline(always)]
    pub(super) fn get(&self, top: Top) -> &Slot {
        &self.slots[usize::from(top)]
    }

    /// Makes sure that each of these stacks can take another grid.
    #[inline(always)]
    pub(super) fn reserve(&mut self, tops: W) {
        let highest = W::splat((self.slots.len() - 1) as Top);
        if !W::is_zero(tops.plus(W::splat(Self::COUNT)).saturating_minus(highest)) {
            self.add_level();
        }
    }

    #[cold]
    fn add_level(&mut self) {
        self.slots.resize(self.slots.len() + usize::from(Self::COUNT), Slot::EMPTY);
    }

    /// Leaves the first branch in place of the top grid, and puts the second above it.
    #[inline(always)]
    pub(super) fn split(&mut self, top: Top, [first, second]: [Branch; 2]) {
        let (below, level) = (usize::from(top), usize::from(Self::COUNT));
        let [below, .., above] = &mut self.slots[below..below + level + 1] else { unreachable!() };
        let boxes =
            [below.with_placed(first.cell, first.digit), below.with_placed(second.cell, second.digit)];
        *above = *below;
        below.set_box(boxes[0]);
        above.set_box(boxes[1]);
    }

    /// Moves the bottom grid of `victim`, which promises the most work, to the empty stack `thief`. The
    /// victim's top grid fills the gap. False if that is its only one.
    #[inline(always)]
    pub(super) fn steal(&mut self, victim: &mut Top, thief: Top) -> bool {
        if *victim < Self::COUNT {
            return false;
        }
        let bottom = Self::bottom(*victim);
        self.slots[usize::from(thief)] = *self.get(bottom);
        self.slots[usize::from(bottom)] = *self.get(*victim);
        *victim -= Self::COUNT;
        true
    }
}
