//! The rows, columns and boxes of the 9x9 grid, and which cells see each other, as sets of bits.
//!
//! The units are numbered in the order in which the scale searches them: boxes, columns, rows.

use std::fmt;

use super::sets::{Cells, Mask, table};
use crate::base::bits::Members;
use crate::puzzle::Shape;

/// The three kinds of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Box,
    Column,
    Row,
}

impl Kind {
    /// The order in which loops and chains try a cell's units.
    pub(super) const BOX_ROW_COLUMN: [Self; 3] = [Self::Box, Self::Row, Self::Column];

    pub(super) fn name(self) -> &'static str {
        ["box", "column", "row"][self as usize]
    }

    #[inline]
    pub(super) fn unit(self, number: usize) -> Unit {
        Unit((self as usize * 9 + number) as u8)
    }

    #[inline]
    pub(super) fn units(self) -> impl Iterator<Item = Unit> {
        (0..9).map(move |number| self.unit(number))
    }

    /// The unit of this kind that holds `cell`.
    #[inline]
    pub(super) fn around(self, cell: usize) -> Unit {
        Unit(HOMES[cell][self as usize].0)
    }
}

/// A row, column or box. It displays as `row 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unit(u8);

const fn cell_at(unit: usize, position: usize) -> usize {
    Shape::CLASSIC.unit_table((2 - unit / 9) * 9 + unit % 9)[position] as usize
}

/// A cell's box, column and row, each with the cell's position in it.
const fn homes(cell: usize) -> [(u8, u8); 3] {
    let [row, column, block] = Shape::CLASSIC.units_of(cell);
    let (row, column) = (row as u8, column as u8);
    [(block as u8, row % 3 * 3 + column % 3), (9 + column, row), (18 + row, column)]
}

const fn area(unit: usize) -> u128 {
    let (mut cells, mut position) = (0, 0);
    while position < 9 {
        cells |= 1 << cell_at(unit, position);
        position += 1;
    }
    cells
}

static MEMBERS: [[u8; 9]; 27] = table!(|unit: 27| table!(|position: 9| cell_at(unit, position) as u8));
static HOMES: [[(u8, u8); 3]; 81] = table!(|cell: 81| homes(cell));
static AREAS: [u128; 27] = table!(|unit: 27| area(unit));
static PEERS: [u128; 81] = table!(|cell: 81| {
    let [(a, _), (b, _), (c, _)] = homes(cell);
    (area(a as usize) | area(b as usize) | area(c as usize)) & !(1 << cell)
});

impl Unit {
    /// The boxes, then the columns, then the rows.
    #[inline]
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..27).map(Self)
    }

    /// The units whose index is a set bit, in the same order.
    #[inline]
    pub(super) fn among(bits: u32) -> impl Iterator<Item = Self> {
        Members(bits).map(|index| Self(index as u8))
    }

    /// The units that hold all of `cells`: box, then row, then column.
    pub(super) fn holding(cells: Cells) -> impl Iterator<Item = Self> {
        let around =
            cells.first().into_iter().flat_map(|cell| Kind::BOX_ROW_COLUMN.map(|kind| kind.around(cell)));
        around.filter(move |unit| (cells - unit.area()).is_empty())
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    pub(super) fn kind(self) -> Kind {
        match self.0 {
            0..9 => Kind::Box,
            9..18 => Kind::Column,
            _ => Kind::Row,
        }
    }

    #[inline]
    pub(super) fn area(self) -> Cells {
        Cells(AREAS[self.index()])
    }

    /// The nine cells, each counted from 0 in reading order.
    #[inline]
    pub(crate) fn cells(self) -> [usize; 9] {
        MEMBERS[self.index()].map(usize::from)
    }

    #[inline]
    pub(super) fn cell(self, position: usize) -> usize {
        usize::from(MEMBERS[self.index()][position])
    }

    #[inline]
    pub(super) fn cells_at(self, positions: Mask) -> Cells {
        positions.into_iter().map(|position| self.cell(position)).collect()
    }

    #[inline]
    pub(super) fn positions_of(self, cells: Cells) -> Mask {
        let kind = self.kind() as usize;
        (cells & self.area()).into_iter().map(|cell| usize::from(HOMES[cell][kind].1)).collect()
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind().name(), self.0 % 9 + 1)
    }
}

/// A cell's box, column and row, each with the cell's position in it.
#[inline]
pub(super) fn homes_of(cell: usize) -> [(Unit, usize); 3] {
    HOMES[cell].map(|(unit, position)| (Unit(unit), usize::from(position)))
}

/// The 20 cells that `cell` sees.
#[inline]
pub(super) fn peers(cell: usize) -> Cells {
    Cells(PEERS[cell])
}

/// The cells that see every one of `cells`.
#[inline]
pub(super) fn common_peers(cells: Cells) -> Cells {
    cells.into_iter().fold(Cells::ALL, |seen, cell| seen & peers(cell))
}
