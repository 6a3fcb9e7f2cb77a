//! What both layouts of the board share: the order of the boxes, and the two halves of a step on one.
//!
//! A sweep takes the boxes by diagonals. Diagonal 0 runs from the top left to the bottom right, and 1
//! and 2 lie that many boxes to its right, wrapping round. The boxes of a diagonal share no row or
//! column, so all three can be worked on at once.

use super::rules::{BoxCells, Narrowed, Triads};
use super::rules::{faults, hidden_triples, locked_candidates, naked_singles};
use super::slot::ALL;
use super::word::{LaneSet, Word};

/// The top left cell of a box.
#[inline(always)]
pub(super) fn first_cell(diagonal: usize, band: usize) -> usize {
    band * 27 + (band + diagonal) % 3 * 3
}

/// What other boxes need to know of one.
#[derive(Clone, Copy)]
pub(super) struct BoxSummary<W> {
    pub(super) triads: Triads<W>,
    /// The digits of its solved cells.
    pub(super) placed: W,
}

impl<W: Word> BoxSummary<W> {
    pub(super) const EMPTY: Self =
        Self { triads: Triads { rows: [W::ZERO; 3], columns: [W::ZERO; 3] }, placed: W::ZERO };

    /// The digits left to each triad of this box by the other two boxes of its band and of its stack.
    #[inline(always)]
    pub(super) fn allowed<const FIRST_SWEEP: bool>(
        &self,
        band: [[W; 3]; 2],
        stack: [[W; 3]; 2],
    ) -> Triads<W> {
        let (rows, columns) = (locked_candidates(band[0], band[1]), locked_candidates(stack[0], stack[1]));
        if FIRST_SWEEP {
            let own = &self.triads;
            Triads { rows: hidden_triples(rows, own.rows), columns: hidden_triples(columns, own.columns) }
        } else {
            Triads { rows, columns }
        }
    }

    /// Finishes this box with naked singles. A fault never goes away, so only the second sweep of a
    /// round looks for them.
    #[inline(always)]
    pub(super) fn settle<const FIRST_SWEEP: bool>(
        &mut self,
        diagonal: usize,
        Narrowed { mut cells, in_several_cells }: Narrowed<W>,
        findings: &mut Findings<W>,
    ) -> BoxCells<W> {
        let singles = naked_singles(&mut cells);
        let triads = Triads::of(&cells);
        if !FIRST_SWEEP {
            findings.faults = findings.faults | faults(&triads, in_several_cells, singles);
            findings.gains[diagonal] = findings.gains[diagonal] | (singles.union ^ self.placed);
            findings.placed_everywhere = findings.placed_everywhere & singles.union;
        }
        *self = Self { triads, placed: singles.union };
        cells
    }
}

/// What the second sweep of a round gathers.
pub(super) struct Findings<W> {
    /// Not zero where a grid breaks a rule.
    faults: W,
    /// For each diagonal, not zero where a grid has gained a solved cell.
    gains: [W; 3],
    placed_everywhere: W,
}

impl<W: Word> Findings<W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { faults: W::ZERO, gains: [W::ZERO; 3], placed_everywhere: W::splat(ALL) }
    }

    /// The status of grids that each take `SPAN` lanes, given in the first of them.
    #[inline(always)]
    pub(super) fn status<const SPAN: usize>(&self) -> Status {
        let alive = zero_for::<W, SPAN>(self.faults);
        let full = zero_for::<W, SPAN>(self.placed_everywhere ^ W::splat(ALL));
        // What the first diagonal gains, the other two have already made use of.
        let unchanged = zero_for::<W, SPAN>(self.gains[1] | self.gains[2]);
        Status { dead: !alive, solved: alive & full, stuck: alive & !full & unchanged }
    }
}

/// The lanes at which `SPAN` zeros begin.
#[inline(always)]
fn zero_for<W: Word, const SPAN: usize>(word: W) -> LaneSet {
    let mut zero = word.zero_lanes();
    for _ in 1..SPAN {
        zero &= zero >> 1;
    }
    zero
}

/// What a round found, as sets of lanes. A lane in none of them is still making progress.
#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    pub(super) dead: LaneSet,
    pub(super) solved: LaneSet,
    pub(super) stuck: LaneSet,
}

impl Status {
    #[inline(always)]
    pub(super) fn concerns(self, lanes: LaneSet) -> bool {
        (self.dead | self.solved | self.stuck) & lanes != 0
    }
}
