//! One grid, as it is kept between rounds: not the candidates of its 81 cells, but those of its 54 triads.
//!
//! A *triad* is the three cells that a box shares with a row or a column. Each box has its three horizontal
//! triads and then its three vertical ones. A *place* is an index in that order.
//!
//! Boxes are listed by band, and within a band by diagonal. Diagonal 0 runs from the top left to the bottom
//! right, and 1 and 2 lie that many boxes to its right, wrapping round.

/// A set of digits: bit 0 stands for 1, bit 1 for 2, and so on.
pub(super) type Digits = u16;

pub(super) const ALL: Digits = 0x1FF;
pub(super) const CELLS: usize = 81;
pub(super) const PLACES_PER_BOX: usize = 6;
pub(super) const PLACES_PER_BAND: usize = 3 * PLACES_PER_BOX;
/// With some to spare, to fill two cache lines.
pub(super) const PLACES: usize = 64;

/// A cell, numbered by its box in the order above, and then in reading order within the box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cell(pub(super) u8);

impl Cell {
    pub(super) const fn at(row: usize, column: usize) -> Self {
        let (band, diagonal) = (row / 3, (column / 3 + 3 - row / 3) % 3);
        Self((band * 27 + diagonal * 9 + row % 3 * 3 + column % 3) as u8)
    }

    /// Rows are numbered before columns.
    pub(super) const fn in_line(line: usize, index: usize) -> Self {
        if line < 9 { Self::at(line, index) } else { Self::at(index, line - 9) }
    }

    /// The places of its horizontal and its vertical triad.
    pub(super) const fn places(self) -> [usize; 2] {
        let (first, index) = (self.0 as usize / 9 * PLACES_PER_BOX, self.0 as usize % 9);
        [first + index / 3, first + 3 + index % 3]
    }
}

/// What a guess needs to know of a cell.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Position {
    /// Every digit in the four triads of its box that do not hold it.
    other_triads: [Digits; 8],
    first_of_box: u8,
    places: [u8; 2],
}

static POSITIONS: [Position; 256] = {
    let other_triads = [ALL, ALL, ALL, ALL, ALL, ALL, 0, 0];
    let (mut positions, mut cell) = ([Position { other_triads, first_of_box: 0, places: [0; 2] }; 256], 0);
    while cell < CELLS {
        let ([row, column], first, position) =
            (Cell(cell as u8).places(), cell / 9 * PLACES_PER_BOX, &mut positions[cell]);
        (position.other_triads[row - first], position.other_triads[column - first]) = (0, 0);
        (position.first_of_box, position.places) = (first as u8, [row as u8, column as u8]);
        cell += 1;
    }
    positions
};

/// Eight places from the first of some box, which is as many as move at once.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    first: usize,
    triads: [Digits; 8],
}

/// The digits that can still go in the triad at each place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(128))]
pub(super) struct Slot(pub(super) [Digits; PLACES]);

impl Slot {
    pub(super) const EMPTY: Self = Self([0; PLACES]);

    /// The candidates of a cell that is not yet solved.
    #[inline(always)]
    pub(super) fn candidates(&self, cell: Cell) -> Digits {
        let [row, column] = &POSITIONS[usize::from(cell.0)].places;
        self.0[usize::from(*row) % PLACES] & self.0[usize::from(*column) % PLACES]
    }

    /// The digits that can go in every triad of a cell's box.
    #[inline(always)]
    pub(super) fn anywhere_in_box(&self, cell: Cell) -> Digits {
        let first = usize::from(POSITIONS[usize::from(cell.0)].first_of_box);
        self.0[first..first + PLACES_PER_BOX].iter().fold(ALL, |common, triad| common & triad)
    }

    /// The box of a cell, with no other cell left for the digit. Propagation does the rest.
    #[inline(always)]
    pub(super) fn with_placed(&self, cell: Cell, digit: Digits) -> Patch {
        let Position { other_triads, first_of_box, .. } = &POSITIONS[usize::from(cell.0)];
        let first = usize::from(*first_of_box);
        let triads = &self.0[first..first + 8];
        Patch { first, triads: std::array::from_fn(|index| triads[index] & !(digit & other_triads[index])) }
    }

    #[inline(always)]
    pub(super) fn set_box(&mut self, Patch { first, triads }: Patch) {
        self.0[first..first + 8].copy_from_slice(&triads);
    }
}
