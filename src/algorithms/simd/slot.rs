//! One grid of candidates, as it is kept between rounds.

use crate::puzzle::Shape;

/// A set of digits: bit 0 stands for 1, bit 1 for 2, and so on.
pub(super) type Digits = u16;

pub(super) const ALL: Digits = 0x1FF;
pub(super) const CELLS: usize = 81;
/// The cells rounded up to whole vectors of any width.
pub(super) const PADDED: usize = 96;

/// The candidates of each cell in reading order, then zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Slot(pub(super) [Digits; PADDED]);

impl Slot {
    pub(super) const EMPTY: Self = Self([0; PADDED]);
}

/// The candidates of a cell that holds this given, or 0 for a blank.
pub(super) const CANDIDATES_OF_GIVEN: [Digits; 16] =
    [ALL, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];

/// A byte for each cell.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Bytes(pub(super) [u8; PADDED]);

/// For each cell, all bits set in the 20 other cells of its row, column and box.
pub(super) static PEERS: [Slot; CELLS] = TABLES.0;
/// The same for the 16 peers that share only one unit with it.
pub(super) static FAR_PEERS: [Bytes; CELLS] = TABLES.1;

const TABLES: ([Slot; CELLS], [Bytes; CELLS]) = {
    let (mut peers, mut far_peers) = ([Slot::EMPTY; CELLS], [Bytes([0; PADDED]); CELLS]);
    let mut pair = 0;
    while pair < CELLS * CELLS {
        let (a, b) = (pair / CELLS, pair % CELLS);
        let (ours, theirs) = (Shape::CLASSIC.unit_numbers(a), Shape::CLASSIC.unit_numbers(b));
        match (ours[0] == theirs[0]) as u8 + (ours[1] == theirs[1]) as u8 + (ours[2] == theirs[2]) as u8 {
            1 => (peers[a].0[b], far_peers[a].0[b]) = (ALL, u8::MAX),
            2 => peers[a].0[b] = ALL,
            _ => {}
        }
        pair += 1;
    }
    (peers, far_peers)
};
