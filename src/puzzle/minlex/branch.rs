//! One branch of the search: an order of the columns, some of them still tied, and the digits met.

use std::array::from_fn;

/// Where a digit was first met: a row of the form, and a column of the source.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub(super) row: u8,
    pub(super) column: u8,
}

/// The choices made on one branch of the search.
#[derive(Clone, Copy)]
pub(super) struct Branch<const SIDE: usize> {
    /// 1 if the source is transposed, else 0.
    pub(super) orientation: u8,
    /// The source column at each position of the form.
    pub(super) columns: [u8; SIDE],
    /// The inverse: the position of each source column.
    pub(super) positions: [u8; SIDE],
    /// Bit `p` is set while position `p` is tied with position `p + 1`.
    pub(super) ties: u32,
    /// The source rows taken so far, a bit for each.
    pub(super) used_rows: u32,
    /// For each digit, from 1.
    pub(super) anchors: [Option<Anchor>; SIDE],
    pub(super) labels_given: u8,
}

impl<const SIDE: usize> Branch<SIDE> {
    /// No row taken, and the columns of each stack all tied.
    pub(super) fn new(orientation: u8, stack_width: usize) -> Self {
        let tied = (0..SIDE).filter(|position| (position + 1) % stack_width != 0);
        Self {
            orientation,
            columns: from_fn(|column| column as u8),
            positions: from_fn(|column| column as u8),
            ties: tied.map(|position| 1 << position).sum(),
            used_rows: 0,
            anchors: [None; SIDE],
            labels_given: 0,
        }
    }

    pub(super) fn swap(&mut self, one: usize, other: usize) {
        self.positions.swap(usize::from(self.columns[one]), usize::from(self.columns[other]));
        self.columns.swap(one, other);
    }

    /// One past the last position tied with `position`.
    pub(super) fn end_of_tie(&self, position: usize) -> usize {
        position + 1 + (self.ties >> position).trailing_ones() as usize
    }

    /// Fixes the column now at `position` at the front of its tie, and returns that place.
    #[inline(always)]
    pub(super) fn settle(&mut self, position: usize) -> usize {
        if self.ties << 1 >> position & 0b11 == 0 {
            return position;
        }
        let untied_before = !self.ties & ((1 << position) - 1);
        let front = (u32::BITS - untied_before.leading_zeros()) as usize;
        self.swap(front, position);
        self.ties &= !(1 << front);
        front
    }

    /// Moves the columns that are blank in `cells` to the front of the tie that starts at
    /// `position`, unties them from the others, and counts them.
    pub(super) fn blanks_first(&mut self, position: usize, cells: &[u8; SIDE]) -> usize {
        let mut next = position;
        for member in position..self.end_of_tie(position) {
            if cells[usize::from(self.columns[member])] == 0 {
                self.swap(next, member);
                next += 1;
            }
        }
        if next > position {
            self.ties &= !(1 << (next - 1));
        }
        next - position
    }

    /// Whether these columns hold digits that differ from each other and from all met so far.
    pub(super) fn all_new(&self, columns: &[u8], cells: &[u8; SIDE]) -> bool {
        let mut met = 0u32;
        columns.iter().all(|&column| {
            let digit = usize::from(cells[usize::from(column)] - 1);
            let new = self.anchors[digit].is_none() && met >> digit & 1 == 0;
            met |= 1 << digit;
            new
        })
    }
}
