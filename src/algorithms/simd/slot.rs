//! One grid of candidates, as it is kept between rounds.
//!
//! A vector moves eight cells at a time, so a slot is made of groups of eight. Each band has a group for
//! the first eight cells of each of its boxes, and a fourth for their ninth cells. A *place* is an index
//! in that order, and a *cell* is one in reading order.
//!
//! A band's boxes are listed by diagonal. Diagonal 0 runs from the top left to the bottom right, and 1
//! and 2 lie that many boxes to its right, wrapping round.

use crate::puzzle::Shape;

/// A set of digits: bit 0 stands for 1, bit 1 for 2, and so on.
pub(super) type Digits = u16;
pub(super) type Group = [Digits; 8];

pub(super) const ALL: Digits = 0x1FF;
pub(super) const CELLS: usize = 81;
pub(super) const PLACES: usize = 96;
pub(super) const GROUPS_PER_BAND: usize = 4;
/// The group of a band that holds the ninth cells.
pub(super) const NINTH_CELLS: usize = 3;

/// The candidates at each place. A place that is no cell's has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Slot(pub(super) [Digits; PLACES]);

impl Slot {
    pub(super) const EMPTY: Self = Self([0; PLACES]);
}

/// The candidates of a cell that holds this given, or 0 for a blank.
pub(super) const CANDIDATES_OF_GIVEN: [Digits; 16] =
    [ALL, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];

/// The band and diagonal of a cell's box, and its index there.
pub(super) const fn box_of(cell: usize) -> (usize, usize, usize) {
    let (row, column) = (cell / 9, cell % 9);
    (row / 3, (column / 3 + 3 - row / 3) % 3, row % 3 * 3 + column % 3)
}

#[inline(always)]
pub(super) const fn place_in_band(diagonal: usize, index: usize) -> usize {
    if index < 8 { diagonal * 8 + index } else { NINTH_CELLS * 8 + diagonal }
}

pub(super) const PLACE_OF: [u8; CELLS] = {
    let (mut places, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        let (band, diagonal, index) = box_of(cell);
        places[cell] = (band * GROUPS_PER_BAND * 8 + place_in_band(diagonal, index)) as u8;
        cell += 1;
    }
    places
};

/// [`CELLS`] for a place that is no cell's.
pub(super) const CELL_AT: [u8; PLACES] = {
    let (mut cells, mut cell) = ([CELLS as u8; PLACES], 0);
    while cell < CELLS {
        cells[PLACE_OF[cell] as usize] = cell as u8;
        cell += 1;
    }
    cells
};

/// A byte for each place.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Bytes(pub(super) [u8; PLACES]);

/// The places of one band.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Band(pub(super) [Digits; PLACES / 3]);

/// For each place and band, all bits set in the other cells of its row, column and box there. Most of these
/// masks are alike, and sharing them keeps them in the cache.
#[inline(always)]
pub(super) fn peers(place: usize, band: usize) -> &'static Band {
    static PEERS: ([[u8; 4]; PLACES], [Band; 64]) = {
        let (mut numbers, mut masks, mut pair) = ([[0; 4]; PLACES], [Band([0; PLACES / 3]); 64], 0);
        while pair < CELLS * CELLS {
            let (cell, other) = (pair / CELLS, pair % CELLS);
            let (place, theirs, (band, diagonal, _)) =
                (PLACE_OF[cell] as usize, PLACE_OF[other] as usize, box_of(other));
            if matches!(shared_units(cell, other), 1 | 2) {
                let number = if band == cell / 27 { place % 32 } else { 32 + diagonal * 3 + cell % 3 };
                (numbers[place][band], masks[number].0[theirs % 32]) = (number as u8, ALL);
            }
            pair += 1;
        }
        (numbers, masks)
    };
    &PEERS.1[usize::from(PEERS.0[place][band]) % 64]
}

/// For each place, all bits set in the 16 peers that share only one unit with it.
pub(super) static FAR_PEERS: [Bytes; PLACES] = {
    let (mut far_peers, mut pair) = ([Bytes([0; PLACES]); PLACES], 0);
    while pair < CELLS * CELLS {
        let (cell, other) = (pair / CELLS, pair % CELLS);
        if shared_units(cell, other) == 1 {
            far_peers[PLACE_OF[cell] as usize].0[PLACE_OF[other] as usize] = u8::MAX;
        }
        pair += 1;
    }
    far_peers
};

const fn shared_units(cell: usize, other: usize) -> u8 {
    let (ours, theirs) = (Shape::CLASSIC.unit_numbers(cell), Shape::CLASSIC.unit_numbers(other));
    (ours[0] == theirs[0]) as u8 + (ours[1] == theirs[1]) as u8 + (ours[2] == theirs[2]) as u8
}
