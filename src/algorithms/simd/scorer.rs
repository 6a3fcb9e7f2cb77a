//! A grid as it looks when choosing a guess, and the score of a guess in it.

use super::slot::{Bytes, FAR_PEERS, PADDED};
use crate::base::bits::Members;

/// The candidates and the weight of each cell, a byte each, so that many are scored at once.
#[derive(Clone, Copy)]
pub(super) struct CellScorer {
    /// The candidates, with 9 counted as 1 to make them fit.
    pub(super) digits: Bytes,
    pub(super) weights: Bytes,
    /// The cells with two candidates, a bit for each.
    pub(super) choices: u128,
}

impl CellScorer {
    pub(super) const BLANK: Self =
        Self { digits: Bytes([0; PADDED]), weights: Bytes([0; PADDED]), choices: 0 };

    /// Scores the choices one by one. Ties go to the last cell.
    #[inline(always)]
    pub(super) fn best_of(&self, choices: u128) -> usize {
        let mut best = 0;
        for cell in Members(choices) {
            best = best.max(usize::from(self.score(cell)) << 8 | cell);
        }
        best & 0xFF
    }

    /// The weight of the far peers from which a guess in `cell` could take a candidate.
    #[inline(always)]
    fn score(&self, cell: usize) -> u8 {
        let (digits, far_peers) = (self.digits.0[cell], &FAR_PEERS[cell].0);
        let mut score = 0;
        for ((&theirs, &weight), &is_far) in self.digits.0.iter().zip(&self.weights.0).zip(far_peers) {
            score += weight & if theirs & is_far & digits == 0 { 0 } else { u8::MAX };
        }
        score
    }
}
