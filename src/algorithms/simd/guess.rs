//! Choosing where to guess in a grid that propagation cannot advance.
//!
//! The best cell has two candidates and shares them with many cells that are nearly solved. Only its
//! *far* peers count, which share one unit with it and not two: that makes fewer guesses than
//! counting all of them.

use super::scorer::CellScorer;
use super::slot::{PADDED, PEERS, Slot};
use super::word::Word;

/// How much it is worth to take a candidate from a cell with two, three, or more.
const TWO: u8 = 10;
const THREE: u8 = 4;
const MORE: u8 = 2;

impl CellScorer {
    #[inline(always)]
    pub(super) fn load<W: Word>(&mut self, slot: &Slot) {
        let (mut digits, mut weights) = ([0; PADDED], [0; PADDED]);
        for cell in 0..PADDED {
            let (low, nine) = (slot.0[cell] as u8, (slot.0[cell] >> 8) as u8);
            let but_one = low & low.wrapping_add(nine).wrapping_sub(1);
            let but_two = but_one & but_one.wrapping_sub(1);
            let but_three = but_two & but_two.wrapping_sub(1);
            digits[cell] = low | nine;
            weights[cell] = MORE
                + if but_three == 0 { THREE - MORE } else { 0 }
                + if but_two == 0 { TWO - THREE } else { 0 }
                - if but_one == 0 { TWO } else { 0 };
        }
        (self.digits.0, self.weights.0) = (digits, weights);
        self.choices = W::positions(&weights, TWO);
    }

    /// The cell with the fewest candidates that bears most on the others, unless all are solved.
    #[inline(always)]
    pub(super) fn best_cell<W: Word>(&self) -> Option<usize> {
        let mut choices = self.choices;
        for weight in [THREE, MORE] {
            if choices == 0 {
                choices = W::positions(&self.weights.0, weight);
            }
        }
        if choices == 0 { None } else { Some(W::best_choice(self, choices)) }
    }
}

/// Writes to `taken` the grid in which `cell` holds its lowest candidate, and leaves in `slot` the
/// grid in which it does not. A solved cell's digit leaves its peers at once, which saves a sweep.
#[inline(always)]
pub(super) fn split<W: Word>(cell: usize, slot: &mut Slot, taken: &mut Slot) {
    let others = slot.0[cell] & (slot.0[cell] - 1);
    let digit = slot.0[cell] ^ others;
    let (digit_taken, digit_left) = (W::splat(digit), W::splat(others).if_single());
    for word in 0..PADDED / W::LANES {
        let at = word * W::LANES;
        let (cells, peers) = (W::load(&slot.0[at..]), W::load(&PEERS[cell].0[at..]));
        cells.without(peers & digit_taken).store(&mut taken.0[at..]);
        cells.without(peers & digit_left).store(&mut slot.0[at..]);
    }
    (taken.0[cell], slot.0[cell]) = (digit, others);
}
