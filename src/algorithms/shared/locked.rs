//! Locked candidates. A *segment* is the cells that a line shares with a box. If the line or the box
//! has a digit only in that segment, then the digit goes there, and neither has it anywhere else.

use std::marker::PhantomData;

use super::digits::{Digits, Occurrences};
use super::geometry::Geometry;

/// The most rows, or columns, that a box has.
const LONGEST_BOX: usize = 5;

/// The candidates in each segment of one line.
type Line = [Digits; LONGEST_BOX];

/// The candidates that each segment keeps once the rule has been applied to all of them.
pub(crate) struct Segments<G> {
    rows: [Line; LONGEST_BOX * LONGEST_BOX],
    columns: [Line; LONGEST_BOX * LONGEST_BOX],
    geometry: PhantomData<G>,
}

impl<G: Geometry> Segments<G> {
    /// Applies the rule once, given every blank cell and its candidates.
    #[inline]
    pub(crate) fn narrowed(blanks: impl Iterator<Item = (usize, Digits)>) -> Self {
        let mut rows = [[Digits::NONE; LONGEST_BOX]; LONGEST_BOX * LONGEST_BOX];
        let mut columns = rows;
        for (cell, candidates) in blanks {
            let (row, column) = (cell / G::SIDE, cell % G::SIDE);
            rows[row][column / G::BOX_WIDTH] |= candidates;
            columns[column][row / G::BOX_HEIGHT] |= candidates;
        }
        rows[..G::SIDE].chunks_exact_mut(G::BOX_HEIGHT).for_each(narrow_band);
        columns[..G::SIDE].chunks_exact_mut(G::BOX_WIDTH).for_each(narrow_band);
        Self { rows, columns, geometry: PhantomData }
    }

    /// The digits that the rule leaves to a cell.
    #[inline]
    pub(crate) fn allow(&self, cell: usize) -> Digits {
        let (row, column) = (cell / G::SIDE, cell % G::SIDE);
        self.rows[row][column / G::BOX_WIDTH] & self.columns[column][row / G::BOX_HEIGHT]
    }
}

/// A *band* is the lines that cross the same boxes. It has as many boxes as lines.
#[inline]
fn narrow_band(band: &mut [Line]) {
    let size = band.len();
    let (mut in_line, mut in_box) = ([Occurrences::EMPTY; LONGEST_BOX], [Occurrences::EMPTY; LONGEST_BOX]);
    for_each_segment(size, |line, block| {
        in_line[line].add(band[line][block]);
        in_box[block].add(band[line][block]);
    });
    for_each_segment(size, |line, block| {
        // Confined to this segment in one of the two, and not yet in the other.
        let locked = band[line][block] & (in_line[line].twice ^ in_box[block].twice);
        if !locked.is_empty() {
            band[line][..size].iter_mut().for_each(|segment| *segment -= locked);
            band[..size].iter_mut().for_each(|segments| segments[block] -= locked);
            band[line][block] |= locked;
        }
    });
}

#[inline]
fn for_each_segment(size: usize, mut visit: impl FnMut(usize, usize)) {
    for line in 0..size {
        for block in 0..size {
            visit(line, block);
        }
    }
}
