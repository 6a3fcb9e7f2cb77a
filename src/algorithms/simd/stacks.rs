//! The grids that are yet to be searched.

use std::marker::PhantomData;

use super::board::{LANES_PER_GRID, NARROW, WIDE};
use super::lanes::Lanes;
use super::slot::Slot;
pub(super) use super::word::Top;
use super::word::{LaneSet, MOST_LANES, Word};

/// One for each lane.
pub(super) type Tops = [Top; MOST_LANES];

/// The index of its slot, above a byte for its stack.
impl Top {
    /// For the lanes that have no grid.
    pub(super) const IDLE: Self = Self(0);

    pub(super) fn bottom_of(stack: u8) -> Self {
        Self(u32::from(stack) * 0x101)
    }

    #[inline(always)]
    pub(super) fn stack(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    fn slot(self) -> u32 {
        self.0 >> 8
    }
}

/// Stacks of slots. They are interleaved, level by level, so they grow together and stay close in the cache.
pub(super) struct Stacks<W> {
    slots: Vec<Slot>,
    word: PhantomData<W>,
}

impl<W: Word> Stacks<W> {
    /// Enough that some step can always fill its lanes. They are numbered from 1.
    pub(super) const COUNT: u8 = 4 * W::LANES as u8;
    const LEVEL: u32 = Self::COUNT as u32 + 1;

    pub(super) fn new() -> Self {
        Self { slots: vec![Slot::EMPTY; Self::LEVEL as usize], word: PhantomData }
    }

    /// A grid in each lane.
    #[inline(always)]
    pub(super) fn wide<const WORDS: usize>(&mut self, tops: [&Tops; WORDS]) -> Lanes<'_, W, WIDE, WORDS> {
        Lanes::new(&mut self.slots, |word, lane| tops[word][lane].slot() * 3)
    }

    /// The first grids, with a band in each lane.
    #[inline(always)]
    pub(super) fn narrow(&mut self, tops: &Tops) -> Lanes<'_, W, NARROW> {
        Lanes::new(&mut self.slots, |_, lane| match lane % LANES_PER_GRID {
            band @ 0..3 => tops[lane / LANES_PER_GRID].slot() * 3 + band as u32,
            _ => Top::IDLE.slot(),
        })
    }

    #[inline(always)]
    pub(super) fn get(&self, top: Top) -> &Slot {
        &self.slots[top.slot() as usize]
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, top: Top) -> &mut Slot {
        &mut self.slots[top.slot() as usize]
    }

    /// Adds a slot. Returns the old top, and the new one for the caller to fill.
    #[inline(always)]
    pub(super) fn push(&mut self, top: &mut Top) -> (&mut Slot, &mut Slot) {
        let (old, level) = (top.slot() as usize, Self::LEVEL as usize);
        top.0 += Self::LEVEL << 8;
        if old + level >= self.slots.len() {
            self.add_level();
        }
        let both = &mut self.slots[old..=old + level];
        let (below, above) = both.split_at_mut(level);
        (&mut below[0], &mut above[0])
    }

    #[cold]
    fn add_level(&mut self) {
        self.slots.resize(self.slots.len() + Self::LEVEL as usize, Slot::EMPTY);
    }

    /// Drops the top slot in some lanes, and returns those whose stacks that leaves empty.
    #[inline(always)]
    pub(super) fn pop(tops: &mut Tops, lanes: LaneSet) -> LaneSet {
        let mut emptied = 0;
        for (lane, top) in tops[..W::LANES].iter_mut().enumerate() {
            top.0 = top.0.wrapping_sub(if lanes & 1 << lane == 0 { 0 } else { Self::LEVEL << 8 });
            emptied |= if top.0.cast_signed() < 0 { 1 << lane } else { 0 };
        }
        emptied
    }

    /// Moves the bottom grid of `victim`, which promises the most work, to the empty stack `thief`. The
    /// victim's top grid fills the gap. False if that is its only one.
    #[inline(always)]
    pub(super) fn steal(&mut self, victim: &mut Top, thief: Top) -> bool {
        if victim.slot() < Self::LEVEL {
            return false;
        }
        let bottom = Top::bottom_of(victim.stack());
        *self.get_mut(thief) = *self.get(bottom);
        *self.get_mut(bottom) = *self.get(*victim);
        victim.0 -= Self::LEVEL << 8;
        true
    }
}
