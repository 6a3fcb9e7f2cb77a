//! Propagation for a few grids, in a third of the steps.
//!
//! A [`WideBoard`](super::wide::WideBoard) takes as long for one grid as for a full set. Here each grid has
//! a lane for each of its three bands, so one step does all three boxes of a diagonal. The rules and
//! their order are the same, and so is the result.

use super::rules::{BoxCells, Triads, hidden_singles, restricted};
use super::slot::Slot;
use super::sweep::{BoxSummary, Findings, Status, first_cell};
use super::word::Word;

/// Three for its bands, and one to spare.
pub(super) const LANES_PER_GRID: usize = 4;

/// A word for each cell of each diagonal's box.
pub(super) struct NarrowBoard<W> {
    cells: [BoxCells<W>; 3],
    boxes: [BoxSummary<W>; 3],
}

impl<W: Word> NarrowBoard<W> {
    pub(super) fn new() -> Self {
        Self { cells: [[[W::ZERO; 3]; 3]; 3], boxes: [BoxSummary::EMPTY; 3] }
    }

    /// Copies a grid into the lanes from `first_lane` on.
    #[inline(always)]
    pub(super) fn load(&mut self, first_lane: usize, slot: &Slot) {
        for (diagonal, cells) in self.cells.iter_mut().enumerate() {
            for (index, word) in cells.as_flattened_mut().iter_mut().enumerate() {
                for (band, digits) in word.lanes_mut()[first_lane..][..3].iter_mut().enumerate() {
                    *digits = slot.0[first_cell(diagonal, band) + index / 3 * 9 + index % 3];
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, first_lane: usize, slot: &mut Slot) {
        for (diagonal, cells) in self.cells.iter().enumerate() {
            for (index, word) in cells.as_flattened().iter().enumerate() {
                for (band, &digits) in word.lanes()[first_lane..][..3].iter().enumerate() {
                    slot.0[first_cell(diagonal, band) + index / 3 * 9 + index % 3] = digits;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn summarise(&mut self) {
        for diagonal in 0..3 {
            self.boxes[diagonal].triads = Triads::of(&self.cells[diagonal]);
        }
    }

    /// Sweeps the boxes twice. A grid's status is in its first lane.
    #[inline(always)]
    pub(super) fn propagate(&mut self) -> Status {
        let mut findings = Findings::new();
        for diagonal in 0..3 {
            self.diagonal_step::<true>(diagonal, &mut findings);
        }
        for diagonal in 0..3 {
            self.diagonal_step::<false>(diagonal, &mut findings);
        }
        findings.status::<3>()
    }

    #[inline(always)]
    fn diagonal_step<const FIRST_SWEEP: bool>(&mut self, diagonal: usize, findings: &mut Findings<W>) {
        let (next, last) = (&self.boxes[(diagonal + 1) % 3].triads, &self.boxes[(diagonal + 2) % 3].triads);
        let stack = [from_band_after::<W, 2>(next.columns), from_band_after::<W, 1>(last.columns)];
        let allowed = self.boxes[diagonal].allowed::<FIRST_SWEEP>([next.rows, last.rows], stack);
        let narrowed = hidden_singles(restricted(self.cells[diagonal], allowed));
        self.cells[diagonal] = self.boxes[diagonal].settle::<FIRST_SWEEP>(diagonal, narrowed, findings);
    }
}

/// Gives each band's lane the triads of the band that is `BY` further down, wrapping round.
#[inline(always)]
fn from_band_after<W: Word, const BY: usize>([a, b, c]: [W; 3]) -> [W; 3] {
    [a.rotate_threes::<BY>(), b.rotate_threes::<BY>(), c.rotate_threes::<BY>()]
}
