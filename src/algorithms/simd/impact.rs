//! The careful choice of a guess: the split in which every branch does most to the grid.
//!
//! Placing a digit takes it from the cell's peers. That matters most for a peer that is a *pair*, with two
//! candidates, or that lies in a line where the digit has few places. So, for each digit:
//!
//! 1. Each row and column gets a weight from the digit's places in it.
//! 2. A horizontal triad's *load* adds up, over its cells that hold the digit, their column's weight and a
//!    bonus for a pair. A vertical triad's uses the rows.
//! 3. A triad's *impact* is the load of the other two in its line and three quarters of that of its box,
//!    less its own.
//! 4. A candidate costs a base, less the impacts of its two triads, and less the bonus unless it is a pair.
//!
//! A split costs the sum of its candidates and a bias for its kind, and the cheapest is taken. All of it is
//! done in bytes: each byte is another grid or, when the grids are few, another digit of one.

use super::board::WIDE;
use super::lanes::{Lanes, group_of};
use super::slot::{CELL_AT, CELLS, GROUPS_PER_BAND, NINTH_CELLS, PLACE_OF, PLACES, Slot};
use super::split::{Choices, FIRST_LINE, LINES, Split};
use super::weights::Weights;
use super::word::{Block, MOST_LANES, Word, transpose_bytes, unrolled};

/// A multiple of 8, so that it leaves alone the bits in which places are counted.
const PAIR_BONUS: u8 = 8;
/// The cost of a split that the grid does not offer.
const NEVER: u8 = u8::MAX;

/// What a cell takes off the weight of its line for one of three digits: all if it lacks the digit, none if
/// it is a pair, and otherwise the bonus. The index has a bit for each digit, and a fourth for a pair.
const PENALTIES: [Block; 3] = {
    let (mut penalties, mut entry) = ([[u8::MAX; 16]; 3], 0);
    while entry < 48 {
        let (digit, index) = (entry / 16, entry % 16);
        if index >> digit & 1 == 1 {
            penalties[digit][index] = if index < 8 { PAIR_BONUS } else { 0 };
        }
        entry += 1;
    }
    penalties
};

/// The cheapest split in each lane: its cost in the high byte, and its number in the low.
#[derive(Clone, Copy)]
pub(super) struct Cheapest<W>([W; 2]);

impl<W: Word> Cheapest<W> {
    #[inline(always)]
    fn new() -> Self {
        Self([W::splat_byte(NEVER); 2])
    }

    #[inline(always)]
    fn offer(&mut self, splits: W, costs: W) {
        let [low, high] = splits.zip_bytes(costs);
        self.0 = [self.0[0].least(low), self.0[1].least(high)];
    }
}

/// `None` if there is no split of any kind that is scored.
#[inline(always)]
fn split_in(lane: u16) -> Option<Split> {
    let [split, cost] = lane.to_le_bytes();
    (cost < NEVER).then_some(split)
}

/// The weights as tables, and the memory to work in. Cells are in reading order, with one more for the
/// places that are no cell's.
pub(super) struct Scorer<W> {
    weights: Weights,
    /// By a line's places less one, modulo 8.
    line_weights: Block,
    line_biases: Block,
    /// By a cell's candidates.
    cell_biases: Block,
    /// For each three digits, each cell's index into [`PENALTIES`].
    indices: [[W; CELLS + 1]; 3],
    cell_costs: [W; CELLS + 1],
    /// These are for the digit being scored.
    penalties: [W; CELLS + 1],
    lines: Lines<W>,
}

struct Lines<W> {
    /// Of the rows, then of the columns.
    weights: [[W; 9]; 2],
    biases: [[W; 9]; 2],
    /// Of the three triads of each row, then of each column.
    impacts: [[[W; 3]; 9]; 2],
}

impl<W: Word> Scorer<W> {
    pub(super) fn new(weights: Weights) -> Self {
        let Weights { lines: [two, three, four, more], biases: [line, pair, triple], .. } = weights;
        let (mut line_weights, mut line_biases, mut cell_biases) =
            ([PAIR_BONUS; 16], [NEVER; 16], [NEVER; 16]);
        line_weights[1..8]
            .copy_from_slice(&[two, three, four, more, more, more, more].map(|weight| weight + PAIR_BONUS));
        (line_biases[1], cell_biases[2], cell_biases[3]) = (line, pair, triple);
        let (cells, by_line) = ([W::ZERO; CELLS + 1], [[W::ZERO; 9]; 2]);
        let lines = Lines { weights: by_line, biases: by_line, impacts: [[[W::ZERO; 3]; 9]; 2] };
        Self {
            weights,
            line_weights,
            line_biases,
            cell_biases,
            indices: [cells; 3],
            cell_costs: cells,
            penalties: cells,
            lines,
        }
    }

    /// Takes in one place of two words' grids, or sixteen places of one grid for each block. Returns the indices
    /// into [`PENALTIES`], and the bias of a split on the cell.
    #[inline(always)]
    fn classify(&self, first: W, second: W) -> ([W; 3], W) {
        let (seven, low_six) = (W::splat_byte(7), W::splat(63));
        let low_six = (first & low_six).pack(second & low_six);
        let (low, middle) = (low_six & seven, low_six.eighth() & seven);
        let high = first.eighth().eighth().pack(second.eighth().eighth());
        let sizes = W::table(&[0, 1, 1, 2, 1, 2, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0]);
        let size = sizes.look_up(low).bytes_plus(sizes.look_up(middle)).bytes_plus(sizes.look_up(high));
        let pair = W::table(&[0, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]).look_up(size);
        ([low | pair, middle | pair, high | pair], W::table(&self.cell_biases).look_up(size))
    }

    /// Loads a grid into each byte.
    #[inline(always)]
    pub(super) fn load(&mut self, lanes: &Lanes<'_, W, WIDE, 2>) {
        W::stage(
            #[inline(always)]
            || {
                for band in 0..3 {
                    for group in 0..GROUPS_PER_BAND {
                        let (first, second) = (lanes.gather(0, band, group), lanes.gather(1, band, group));
                        unrolled!(index in 0..8 => if index < 3 || group != NINTH_CELLS {
                            let cell = usize::from(CELL_AT[(band * GROUPS_PER_BAND + group) * 8 + index]);
                            let indices;
                            (indices, self.cell_costs[cell]) = self.classify(first[index], second[index]);
                            unrolled!(three in 0..3 => self.indices[three][cell] = indices[three]);
                        });
                    }
                }
            },
        );
    }

    /// The best split for each of the grids that were loaded, a digit at a time.
    #[inline(always)]
    pub(super) fn score_loaded(&mut self) -> Cheapest<W> {
        W::stage(
            #[inline(always)]
            || {
                let (mut cheapest, mut splits) = (Cheapest::new(), W::splat_byte(FIRST_LINE));
                for digit in 0..9 {
                    let (penalties, indices) = (W::table(&PENALTIES[digit % 3]), &self.indices[digit / 3]);
                    let mut sums = LineSums::new();
                    for row in 0..9 {
                        unrolled!(column in 0..9 => self.penalties[row * 9 + column] = penalties.look_up(indices[row * 9 + column]));
                        sums.add_row(
                            row,
                            &self.penalties,
                            &mut self.lines,
                            [&self.line_weights, &self.line_biases],
                        );
                    }
                    sums.finish(&mut self.lines, [&self.line_weights, &self.line_biases]);
                    self.cost_candidates::<true>(splits, &mut cheapest);
                    splits = splits.bytes_plus(W::splat_byte(LINES as u8));
                }
                for (&place, &cost) in PLACE_OF.iter().zip(&self.cell_costs) {
                    cheapest.offer(W::splat_byte(place), cost);
                }
                cheapest
            },
        )
    }

    /// The best split for a grid in each block, with all its digits at once.
    #[inline(always)]
    pub(super) fn score_few(&mut self, slots: [&Slot; 4]) -> [Option<Split>; 4] {
        W::stage(
            #[inline(always)]
            || {
                let mut biases = [W::ZERO; PLACES / 16];
                for (part, cells) in CELL_AT.as_chunks::<16>().0.iter().enumerate() {
                    let [a, b, c, d] = slots;
                    let first = W::from_blocks([
                        group_of(a, 2 * part),
                        group_of(b, 2 * part),
                        group_of(c, 2 * part),
                        group_of(d, 2 * part),
                    ]);
                    let second = W::from_blocks([
                        group_of(a, 2 * part + 1),
                        group_of(b, 2 * part + 1),
                        group_of(c, 2 * part + 1),
                        group_of(d, 2 * part + 1),
                    ]);
                    let (indices, mut by_digit);
                    ((indices, biases[part]), by_digit) =
                        (self.classify(first, second), [W::splat_byte(u8::MAX); 16]);
                    unrolled!(digit in 0..9 => by_digit[digit] = W::table(&PENALTIES[digit % 3]).look_up(indices[digit / 3]));
                    let by_place = transpose_sixteen(by_digit);
                    unrolled!(index in 0..8 => unrolled!(half in [0, 8] => self.penalties[usize::from(cells[half + index])] = by_place[half + index]));
                }
                let mut sums = LineSums::new();
                for row in 0..9 {
                    sums.add_row(
                        row,
                        &self.penalties,
                        &mut self.lines,
                        [&self.line_weights, &self.line_biases],
                    );
                }
                sums.finish(&mut self.lines, [&self.line_weights, &self.line_biases]);
                let mut cheapest = Cheapest::new();
                self.cost_candidates::<false>(
                    W::table(&const { counting(FIRST_LINE, LINES as u8) }),
                    &mut cheapest,
                );
                for (part, cells) in CELL_AT.as_chunks::<16>().0.iter().enumerate() {
                    let (mut by_place, mut costs) = ([W::ZERO; 16], biases[part]);
                    unrolled!(index in 0..8 => unrolled!(half in [0, 8] => by_place[half + index] = self.cell_costs[usize::from(cells[half + index])]));
                    let by_digit = transpose_sixteen(by_place);
                    unrolled!(digit in 0..9 => costs = costs.bytes_saturating_plus(by_digit[digit]));
                    cheapest.offer(
                        W::table(&const { counting(0, 1) }).bytes_plus(W::splat_byte(part as u8 * 16)),
                        costs,
                    );
                }
                let (least, mut splits) = (cheapest.0[0].least(cheapest.0[1]), [None; 4]);
                for (split, lanes) in splits.iter_mut().zip(least.lanes().as_chunks::<8>().0) {
                    *split = split_in(lanes.iter().fold(u16::MAX, |least, &lane| least.min(lane)));
                }
                splits
            },
        )
    }

    /// Steps 2 to 4. Offers each line, numbered from `splits`, and adds to or sets each cell's cost.
    #[inline(always)]
    fn cost_candidates<const ADD: bool>(&mut self, mut splits: W, cheapest: &mut Cheapest<W>) {
        for third in 0..3 {
            self.weigh_triads::<0>(third);
            self.weigh_triads::<1>(third);
        }
        let (Lines { biases, impacts, .. }, mut columns) = (&self.lines, [W::ZERO; 9]);
        for row in 0..9 {
            let mut in_row = W::ZERO;
            unrolled!(column in 0..9 => {
                let (cell, cost) = (row * 9 + column, impacts[0][row][column / 3]);
                let cost = cost.bytes_saturating_minus(impacts[1][column][row / 3]).bytes_saturating_minus(self.penalties[cell]);
                self.cell_costs[cell] = if ADD { cost.bytes_saturating_plus(self.cell_costs[cell]) } else { cost };
                (in_row, columns[column]) = (in_row.bytes_plus(cost), columns[column].bytes_plus(cost));
            });
            cheapest.offer(splits, in_row.bytes_saturating_plus(biases[0][row]));
            splits = splits.bytes_plus(W::splat_byte(1));
        }
        unrolled!(column in 0..9 => {
            let split = splits.bytes_plus(W::splat_byte(column as u8));
            cheapest.offer(split, columns[column].bytes_saturating_plus(biases[1][column]));
        });
    }

    /// Steps 2 and 3 for three rows, where `WAY` is 0, or three columns. For rows it keeps the base less the impact.
    #[inline(always)]
    fn weigh_triads<const WAY: usize>(&mut self, third: usize) {
        let (line_step, cell_step) = if WAY == 0 { (9, 1) } else { (1, 9) };
        let (crossing, mut loads) = (&self.lines.weights[1 - WAY], [[W::ZERO; 3]; 3]);
        unrolled!(along in 0..9 => unrolled!(line in 0..3 => {
            let weight = crossing[along].bytes_saturating_minus(self.penalties[(third * 3 + line) * line_step + along * cell_step]);
            loads[line][along / 3] = loads[line][along / 3].bytes_plus(weight);
        }));
        let mut boxes = [W::ZERO; 3];
        unrolled!(triad in 0..3 => {
            let load = loads[0][triad].bytes_plus(loads[1][triad]).bytes_plus(loads[2][triad]);
            boxes[triad] = load.bytes_mean(load.bytes_mean(W::ZERO)).bytes_plus(W::splat_byte(self.weights.offset));
        });
        unrolled!(line in 0..3 => unrolled!(triad in 0..3 => {
            let others = loads[line][(triad + 1) % 3].bytes_plus(loads[line][(triad + 2) % 3]);
            let impact = others.bytes_plus(boxes[triad]).bytes_saturating_minus(loads[line][triad]);
            let base = W::splat_byte(self.weights.base);
            self.lines.impacts[WAY][third * 3 + line][triad] = if WAY == 0 { base.bytes_saturating_minus(impact) } else { impact };
        }));
    }
}

impl<W: Word> Cheapest<W> {
    /// Those for the grids of the first or second word that was loaded.
    #[inline(always)]
    pub(super) fn of(&self, word: usize) -> Choices {
        let (cheapest, mut splits) = (self.0[word], [0; MOST_LANES]);
        splits.iter_mut().zip(cheapest.lanes()).for_each(|(split, &lane)| *split = lane as Split);
        let made = cheapest.saturating_minus(W::splat(u16::from_le_bytes([0, NEVER]) - 1)).zero_lanes();
        let on_cells =
            (cheapest & W::splat(0xFF)).saturating_minus(W::splat(u16::from(FIRST_LINE) - 1)).zero_lanes();
        Choices { splits, made, on_lines: !on_cells }
    }
}

/// Step 1. A cell that lacks the digit has a penalty of -1, so the sum for a line is its places less one, modulo 8.
struct LineSums<W>([W; 9]);

impl<W: Word> LineSums<W> {
    #[inline(always)]
    fn new() -> Self {
        Self([W::ZERO; 9])
    }

    #[inline(always)]
    fn add_row(&mut self, row: usize, penalties: &[W; CELLS + 1], lines: &mut Lines<W>, tables: [&Block; 2]) {
        let mut sum = W::ZERO;
        unrolled!(column in 0..9 => {
            sum = sum.bytes_plus(penalties[row * 9 + column]);
            self.0[column] = self.0[column].bytes_plus(penalties[row * 9 + column]);
        });
        lines.weigh(0, row, sum, tables);
    }

    #[inline(always)]
    fn finish(self, lines: &mut Lines<W>, tables: [&Block; 2]) {
        unrolled!(column in 0..9 => lines.weigh(1, column, self.0[column], tables));
    }
}

impl<W: Word> Lines<W> {
    #[inline(always)]
    fn weigh(&mut self, way: usize, line: usize, sum: W, [weights, biases]: [&Block; 2]) {
        let places = sum & W::splat_byte(7);
        (self.weights[way][line], self.biases[way][line]) =
            (W::table(weights).look_up(places), W::table(biases).look_up(places));
    }
}

const fn counting(first: u8, step: u8) -> Block {
    let (mut numbers, mut index) = ([first; 16], 1);
    while index < numbers.len() {
        numbers[index] = numbers[index - 1].wrapping_add(step);
        index += 1;
    }
    numbers
}

/// Transposes the 16x16 bytes in each block.
#[inline(always)]
fn transpose_sixteen<W: Word>(rows: [W; 16]) -> [W; 16] {
    let (mut even, mut odd, mut columns) = ([W::ZERO; 8], [W::ZERO; 8], rows);
    unrolled!(index in 0..8 => (even[index], odd[index]) = (rows[2 * index], rows[2 * index + 1]));
    let (even, odd) = (transpose_bytes(even), transpose_bytes(odd));
    unrolled!(index in 0..8 => [columns[2 * index], columns[2 * index + 1]] = even[index].zip_bytes(odd[index]));
    columns
}
