//! Replacing a stuck grid by the grids of its alternatives.

use super::slot::{Digits, PLACE_OF, PLACES, Slot, peers};
use super::stacks::{Stacks, Top};
use super::word::{LaneSet, MOST_LANES, Word, unrolled};

/// A way to split a grid: the candidates of the cell at a place below [`FIRST_LINE`], or else the two
/// places of a digit in a line. Those are numbered by digit and then by line, rows before columns.
pub(super) type Split = u8;
pub(super) const FIRST_LINE: Split = 92;
pub(super) const LINES: usize = 18;

/// A split for each of some lanes.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    pub(super) splits: [Split; MOST_LANES],
    /// The lanes that have one.
    pub(super) made: LaneSet,
    pub(super) on_lines: LaneSet,
}

impl Choices {
    pub(super) const NONE: Self = Self { splits: [0; MOST_LANES], made: 0, on_lines: 0 };

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, split: Option<Split>) {
        self.splits[lane] = split.unwrap_or(0);
        self.made |= LaneSet::from(split.is_some()) << lane;
        self.on_lines |= LaneSet::from(split >= Some(FIRST_LINE)) << lane;
    }
}

/// A digit, and the places of a line's cells.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct LineSplit {
    digit: u8,
    places: [u8; 9],
}

static LINE_SPLITS: [LineSplit; 256] = {
    let (mut splits, mut entry) = ([LineSplit { digit: 0, places: [0; 9] }; 256], 0);
    while entry < 9 * LINES * 9 {
        let (number, index) = (entry / 9, entry % 9);
        let (split, line) = (&mut splits[FIRST_LINE as usize + number], number % LINES);
        split.digit = (number / LINES) as u8;
        split.places[index] = PLACE_OF[if line < 9 { line * 9 + index } else { index * 9 + line - 9 }];
        entry += 1;
    }
    splits
};

/// Some candidates, to which the cell at a place is cut down.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    place: u16,
    digits: Digits,
}

impl Branch {
    /// Whether it leaves a choice that was counted on, so that it is to be split at once.
    #[inline(always)]
    pub(super) fn is_pair(self) -> bool {
        self.digits & (self.digits - 1) != 0
    }

    /// Its lowest candidate, and its others.
    #[inline(always)]
    pub(super) fn halves(self) -> [Self; 2] {
        let others = self.digits & (self.digits - 1);
        [Self { digits: self.digits ^ others, ..self }, Self { digits: others, ..self }]
    }

    #[inline(always)]
    fn place(self) -> usize {
        self.place.into()
    }
}

/// A cell's lowest candidate, and its others. It must have two.
#[inline(always)]
pub(super) fn of_cell(slot: &Slot, place: usize) -> [Branch; 2] {
    Branch { place: place as u16, digits: slot.0[place] }.halves()
}

/// The digit of a split on a line, in each of its two places.
#[inline(always)]
pub(super) fn of_line(slot: &Slot, split: Split) -> [Branch; 2] {
    let LineSplit { digit, places } = &LINE_SPLITS[usize::from(split)];
    let (digits, mut found) = (1 << digit, 0u32);
    unrolled!(index in 0..9 => found = found * 2 + u32::from(slot.0[usize::from(places[8 - index])] & digits));
    found >>= digit;
    let branch = |found: u32| Branch { place: places[found.trailing_zeros() as usize].into(), digits };
    [branch(found), branch(found & found.wrapping_sub(1))]
}

/// The open cell with the fewest candidates, if there is one.
#[cold]
pub(super) fn smallest_cell(slot: &Slot) -> Option<usize> {
    (0..PLACES)
        .filter(|&place| slot.0[place].count_ones() > 1)
        .min_by_key(|&place| slot.0[place].count_ones())
}

/// Leaves the second branch in place of a stack's top grid, and pushes the first.
#[inline(always)]
pub(super) fn apply<W: Word>(stacks: &mut Stacks<W>, top: &mut Top, [first, second]: [Branch; 2]) {
    let (slot, above) = stacks.push(top);
    // A solved cell's digit leaves its peers at once, which saves a sweep.
    let (first_digit, second_digit) =
        (W::splat(first.digits).if_single(), W::splat(second.digits).if_single());
    unrolled!(band in 0..3 => {
        let (first_peers, second_peers) = (&peers(first.place(), band).0, &peers(second.place(), band).0);
        for in_band in (0..PLACES / 3).step_by(W::LANES) {
            let at = band * PLACES / 3 + in_band;
            let cells = W::load(&slot.0[at..]);
            cells.without(W::load(&first_peers[in_band..]) & first_digit).store(&mut above.0[at..]);
            cells.without(W::load(&second_peers[in_band..]) & second_digit).store(&mut slot.0[at..]);
        }
    });
    (above.0[first.place()], slot.0[second.place()]) = (first.digits, second.digits);
}
