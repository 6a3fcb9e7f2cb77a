//! The quick choice of a guess, for a grid that almost any guess will settle.
//!
//! It takes a *pair*, which is a cell with two candidates, that shares them with many cells that are nearly
//! solved. Only its far peers count, which share one unit with it and not two.

use super::slot::{Bytes, FAR_PEERS, PLACES, Slot};
use crate::base::bits::Members;

/// How much it is worth to take a candidate from a cell with two, three, or more.
pub(super) const TWO: u8 = 10;
pub(super) const THREE: u8 = 4;
const MORE: u8 = 2;

/// A grid's candidates and weights, a byte for each place, so that many are looked at at once.
#[derive(Clone, Copy)]
pub(super) struct Pairs {
    /// The candidates, with 9 counted as 1 to make them fit.
    pub(super) digits: Bytes,
    pub(super) weights: Bytes,
    pub(super) places: u128,
}

impl Pairs {
    pub(super) const NONE: Self = Self { digits: Bytes([0; PLACES]), weights: Bytes([0; PLACES]), places: 0 };

    #[inline(always)]
    pub(super) fn find(&mut self, slot: &Slot) {
        let (mut digits, mut weights) = ([0; PLACES], [0; PLACES]);
        for place in 0..PLACES {
            let (low, nine) = (slot.0[place] as u8, (slot.0[place] >> 8) as u8);
            let but_one = low & low.wrapping_add(nine).wrapping_sub(1);
            let but_two = but_one & but_one.wrapping_sub(1);
            let but_three = but_two & but_two.wrapping_sub(1);
            digits[place] = low | nine;
            weights[place] = MORE
                + if but_three == 0 { THREE - MORE } else { 0 }
                + if but_two == 0 { TWO - THREE } else { 0 }
                - if but_one == 0 { TWO } else { 0 };
        }
        (self.digits.0, self.weights.0) = (digits, weights);
    }

    #[inline(always)]
    pub(super) fn count(&self) -> u64 {
        self.places.count_ones().into()
    }

    #[inline(always)]
    pub(super) fn first(&self) -> usize {
        self.places.trailing_zeros() as usize
    }

    /// The place of the best pair, of which there must be one. Ties go to the last.
    #[inline(always)]
    pub(super) fn best(&self) -> usize {
        let mut best = 0;
        for (first, places) in [(0, self.places as u64), (64, (self.places >> 64) as u64)] {
            for place in Members(places) {
                best = best.max(usize::from(self.score(first + place)) << 8 | (first + place));
            }
        }
        best & 0xFF
    }

    /// The weight of the far peers from which a guess at `place` could take a candidate.
    #[inline(always)]
    fn score(&self, place: usize) -> u8 {
        let (digits, far_peers) = (self.digits.0[place], &FAR_PEERS[place].0);
        let mut score = 0;
        for ((&theirs, &weight), &is_far) in self.digits.0.iter().zip(&self.weights.0).zip(far_peers) {
            score += weight & if theirs & is_far & digits == 0 { 0 } else { u8::MAX };
        }
        score
    }
}
