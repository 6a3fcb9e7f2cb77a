//! Propagation: the rules applied to every box in turn, with a grid in every lane.

use super::rules::{BoxCells, Narrowed, Triads, hidden_singles, restricted};
use super::slot::CELLS;
use super::sweep::{BoxSummary, Findings, Status, first_cell};
use super::word::Word;

/// Grids side by side: a word for each cell, a lane for each grid.
pub(super) struct WideBoard<W> {
    pub(super) cells: [W; CELLS],
    /// By diagonal, then band.
    boxes: [[BoxSummary<W>; 3]; 3],
}

impl<W: Word> WideBoard<W> {
    pub(super) fn new() -> Self {
        Self { cells: [W::ZERO; CELLS], boxes: [[BoxSummary::EMPTY; 3]; 3] }
    }

    /// Brings the triads up to date after the cells have been replaced.
    #[inline(always)]
    pub(super) fn summarise(&mut self) {
        for diagonal in 0..3 {
            for band in 0..3 {
                self.boxes[diagonal][band].triads = Triads::of(&self.cells_of(diagonal, band));
            }
        }
    }

    /// Sweeps the boxes twice.
    #[inline(always)]
    pub(super) fn propagate(&mut self) -> Status {
        let mut findings = Findings::new();
        for diagonal in 0..3 {
            self.diagonal_step::<true>(diagonal, &mut findings);
        }
        for diagonal in 0..3 {
            self.diagonal_step::<false>(diagonal, &mut findings);
        }
        findings.status::<1>()
    }

    /// Each box is begun before the last is finished, so the processor always has work that is
    /// ready. All three at once would not fit in its registers.
    #[inline(always)]
    fn diagonal_step<const FIRST_SWEEP: bool>(&mut self, diagonal: usize, findings: &mut Findings<W>) {
        let top = self.allowed::<FIRST_SWEEP>(diagonal, 0);
        let top = hidden_singles(restricted(self.cells_of(diagonal, 0), top));
        let middle = self.allowed::<FIRST_SWEEP>(diagonal, 1);
        self.settle::<FIRST_SWEEP>(diagonal, 0, top, findings);
        let middle = hidden_singles(restricted(self.cells_of(diagonal, 1), middle));
        let bottom = self.allowed::<FIRST_SWEEP>(diagonal, 2);
        self.settle::<FIRST_SWEEP>(diagonal, 1, middle, findings);
        let bottom = hidden_singles(restricted(self.cells_of(diagonal, 2), bottom));
        self.settle::<FIRST_SWEEP>(diagonal, 2, bottom, findings);
    }

    #[inline(always)]
    fn allowed<const FIRST_SWEEP: bool>(&self, diagonal: usize, band: usize) -> Triads<W> {
        let (next, last) = (&self.boxes[(diagonal + 1) % 3], &self.boxes[(diagonal + 2) % 3]);
        self.boxes[diagonal][band].allowed::<FIRST_SWEEP>(
            [next[band].triads.rows, last[band].triads.rows],
            [next[(band + 2) % 3].triads.columns, last[(band + 1) % 3].triads.columns],
        )
    }

    #[inline(always)]
    fn settle<const FIRST_SWEEP: bool>(
        &mut self,
        diagonal: usize,
        band: usize,
        narrowed: Narrowed<W>,
        findings: &mut Findings<W>,
    ) {
        let cells = self.boxes[diagonal][band].settle::<FIRST_SWEEP>(diagonal, narrowed, findings);
        let to = &mut self.cells[first_cell(diagonal, band)..][..21];
        [[to[0], to[1], to[2]], [to[9], to[10], to[11]], [to[18], to[19], to[20]]] = cells;
    }

    #[inline(always)]
    fn cells_of(&self, diagonal: usize, band: usize) -> BoxCells<W> {
        let cells = &self.cells[first_cell(diagonal, band)..][..21];
        [[cells[0], cells[1], cells[2]], [cells[9], cells[10], cells[11]], [cells[18], cells[19], cells[20]]]
    }
}
