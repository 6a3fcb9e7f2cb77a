//! The careful choice of a guess: the split in which every branch does most to the grid.
//!
//! Placing a digit takes it from the cell's peers. That matters most for a peer that is a *pair*, with two
//! candidates, or that lies in a line where the digit has few cells. So, for each digit:
//!
//! 1. Each row and column gets a weight from the cells that it has for the digit.
//! 2. A horizontal triad's *load* adds up, over its cells that hold the digit, their column's weight and a
//!    bonus for a pair. A vertical triad's uses the rows.
//! 3. A triad's *impact* is the load of the other two in its line, and the mean of the other two in its box.
//! 4. A candidate costs a base, less the impacts of its two triads, and less the bonus unless it is a pair.
//!
//! A split costs the sum of its candidates and a bias for its kind, and the cheapest is taken. All of it is
//! done in bytes, as [`layout`] arranges them. A sum that overflows only makes for a worse guess.

mod layout;

use std::sync::atomic::{Ordering, compiler_fence};

use layout::{Columns, Layout, Threes};

use super::board::{Board, Boxes, WIDE};
use super::rules::{BoxCells, Triads};
use super::split::{Choices, FIRST_LINE, LINES, NEVER, Split};
use super::weights::Weights;
use super::word::{Word, unrolled};

/// A multiple of 8, so that it leaves alone the bits in which cells are counted.
const PAIR_BONUS: u8 = 8;
/// Set beside three of a cell's digits if it is a pair.
const PAIR_FLAG: u8 = 8;
/// Loads are added up as their complements, so a candidate's two triads sum to 238 less their impacts. Every
/// cell's penalty is at least this, another multiple of 8, which brings that down to the base of 126.
/// The costs of any two candidates then fit in a byte.
const LEAST_PENALTY: u8 = 112;

/// The weights as tables, and the memory to work in.
pub(super) struct Scorer<W, const BANDS: usize> {
    /// For each of three digits, a cell's *penalty*: what it takes off its line's weight in step 2, and off its
    /// cost in step 4. That is everything if it lacks the digit, so no other mask is needed.
    penalty_tables: [W; 3],
    /// These go by a line's cells less one, modulo 8.
    line_weight_table: W,
    line_bias_table: W,
    /// By a cell's candidates.
    cell_bias_table: W,
    threes: Threes<W, BANDS>,
    cell_costs: Boxes<BoxCells<W>, BANDS>,
    /// The rest is for the digit being scored.
    penalties: Boxes<BoxCells<W>, BANDS>,
    row_weights: [[W; 3]; BANDS],
    row_biases: [[W; 3]; BANDS],
    column_weights: Columns<W>,
    column_biases: Columns<W>,
    impacts: Boxes<Triads<W>, BANDS>,
}

impl<W: Word, const BANDS: usize> Scorer<W, BANDS> {
    pub(super) fn new(weights: Weights) -> Self {
        let Weights { lines: [two, three, four, more], biases: [line_bias, biases @ ..] } = weights;
        let penalties = |digit: usize| {
            std::array::from_fn(|index| match (index >> digit & 1, index as u8 & PAIR_FLAG) {
                (0, _) => u8::MAX,
                (_, 0) => LEAST_PENALTY + PAIR_BONUS,
                _ => LEAST_PENALTY,
            })
        };
        let (mut line_weights, mut line_biases, mut cell_biases) = ([0; 16], [NEVER; 16], [NEVER; 16]);
        line_weights[1..8].copy_from_slice(&[two, three, four, more, more, more, more]);
        let line_weights = line_weights.map(|weight| !(weight + LEAST_PENALTY + PAIR_BONUS));
        line_biases[1..3].copy_from_slice(&[0, line_bias]);
        cell_biases[2..5].copy_from_slice(&biases);
        let (cells, lines) = ([[[W::ZERO; 9]; 3]; BANDS], [W::ZERO; 3]);
        Self {
            penalty_tables: [0, 1, 2].map(|digit| W::table(&penalties(digit))),
            line_weight_table: W::table(&line_weights),
            line_bias_table: W::table(&line_biases),
            cell_bias_table: W::table(&cell_biases),
            threes: [cells; 3],
            cell_costs: cells,
            penalties: cells,
            row_weights: [lines; BANDS],
            row_biases: [lines; BANDS],
            column_weights: [lines; 3],
            column_biases: [lines; 3],
            impacts: [[[lines; 2]; 3]; BANDS],
        }
    }

    /// The best splits for the grids of each board. Of narrow boards, only the first is scored.
    #[inline(always)]
    pub(super) fn choose(&mut self, boards: &[Board<W, BANDS>; 2]) -> [Choices<W, BANDS>; 2] {
        W::stage(
            #[inline(always)]
            || self.load(boards),
        );
        let [first, second] = W::stage(
            #[inline(always)]
            || self.score(),
        );
        [Choices::new(if BANDS == WIDE { first } else { first.least(second) }), Choices::new(second)]
    }

    /// The cells of a split on a line, for one of the grids that were last scored.
    #[inline(always)]
    pub(super) fn cells_of(&self, board: usize, grid: usize, split: Split) -> u16 {
        Layout::<W, BANDS>::cells_of(&self.threes, board, grid, split)
    }

    /// Flags the pairs, and starts each cell's cost at the bias of a split on it.
    #[inline(always)]
    fn load(&mut self, [first, second]: &[Board<W, BANDS>; 2]) {
        let sizes = W::table(&[0, 1, 1, 2, 1, 2, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0]);
        let flags = W::table(&[0, 0, PAIR_FLAG, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        // Halves that will be added up must not both have the bias.
        let (biases, once) = (self.cell_bias_table, Layout::<W, BANDS>::numbered(u8::MAX, 0, 1));
        for band in 0..BANDS {
            for diagonal in 0..3 {
                let cells = [first.cells(band, diagonal), second.cells(band, diagonal)];
                unrolled!(index in 0..9 => {
                    let threes @ [a, b, c] = Layout::<W, BANDS>::in_threes(cells[0][index], cells[1][index]);
                    let size = sizes.look_up(a).bytes_plus(sizes.look_up(b)).bytes_plus(sizes.look_up(c));
                    let size = Layout::<W, BANDS>::over_digits(size);
                    unrolled!(three in 0..3 => if three * 3 < Layout::<W, BANDS>::DIGITS {
                        self.threes[three][band][diagonal][index] = threes[three] | flags.look_up(size);
                    });
                    self.cell_costs[band][diagonal][index] = biases.look_up(size) & once;
                });
            }
        }
    }

    /// The cheapest split in each lane of each half.
    #[inline(always)]
    fn score(&mut self) -> [W; 2] {
        let mut cheapest = [W::splat_byte(NEVER); 2];
        let mut splits = Layout::<W, BANDS>::numbered(FIRST_LINE, 3, 5 * LINES as u8);
        for digit in 0..Layout::<W, BANDS>::DIGITS {
            self.weigh_lines(digit);
            unrolled!(third in 0..3 => if third < BANDS {
                self.weigh_triads::<0>(third);
                self.weigh_triads::<1>(third);
            });
            self.cost_candidates(splits, &mut cheapest);
            splits = splits.bytes_plus(W::splat_byte(LINES as u8));
        }
        let mut splits = Layout::<W, BANDS>::numbered(0, 27, 0);
        for costs in self.cell_costs.as_flattened() {
            unrolled!(index in 0..9 => {
                offer(&mut cheapest, &mut splits, Layout::<W, BANDS>::over_digits(costs[index]));
            });
        }
        cheapest
    }

    /// Step 1. A cell that lacks the digit has a penalty of -1, so a line's sum is its cells less one, modulo 8.
    #[inline(always)]
    fn weigh_lines(&mut self, digit: usize) {
        let (table, threes, seven) =
            (self.penalty_tables[digit % 3], &self.threes[digit / 3], W::splat_byte(7));
        let mut columns = [[W::ZERO; 3]; 3];
        for (band, threes) in threes.iter().enumerate() {
            unrolled!(row in 0..3 => {
                let mut sum = W::ZERO;
                unrolled!(diagonal in 0..3 => unrolled!(column in 0..3 => {
                    let penalty = table.look_up(threes[diagonal][row * 3 + column]);
                    self.penalties[band][diagonal][row * 3 + column] = penalty;
                    sum = sum.bytes_plus(penalty);
                    columns[diagonal][column] = columns[diagonal][column].bytes_plus(penalty).now();
                }));
                self.row_weights[band][row] = self.line_weight_table.look_up(sum & seven);
                self.row_biases[band][row] = self.line_bias_table.look_up(sum & seven);
            });
            columns = Layout::<W, BANDS>::carried_down(columns, W::bytes_plus);
        }
        unrolled!(diagonal in 0..3 => unrolled!(column in 0..3 => {
            let cells = columns[diagonal][column] & seven;
            self.column_weights[diagonal][column] = self.line_weight_table.look_up(cells);
            if diagonal < BANDS {
                self.column_biases[diagonal][column] = self.line_bias_table.look_up(cells);
            }
        }));
    }

    /// Steps 2 and 3 for the horizontal triads of a band, where `WAY` is 0, or the vertical ones of a stack.
    #[inline(always)]
    fn weigh_triads<const WAY: usize>(&mut self, third: usize) {
        let box_at = |along: usize| match (WAY, BANDS) {
            (1, WIDE) => (along % BANDS, (third + 3 - along) % 3),
            _ => (third, along),
        };
        let mut loads = [[W::ZERO; 3]; 3];
        unrolled!(along in 0..3 => {
            let (band, diagonal) = box_at(along);
            let crossing = if WAY == 0 { &self.column_weights[(band + diagonal) % 3] } else { &self.row_weights[band] };
            unrolled!(across in 0..3 => unrolled!(line in 0..3 => {
                let index = if WAY == 0 { line * 3 + across } else { across * 3 + line };
                let penalty = self.penalties[band][diagonal][index];
                loads[along][line] = loads[along][line].bytes_plus(crossing[across].bytes_saturating_plus(penalty));
            }));
        });
        unrolled!(along in 0..3 => unrolled!(line in 0..3 => {
            let (mut next, mut last) = (loads[(along + 1) % 3][line], loads[(along + 2) % 3][line]);
            if WAY == 1 {
                (next, last) = (Layout::<W, BANDS>::below::<2>(next), Layout::<W, BANDS>::below::<1>(last));
            }
            let in_box = loads[along][(line + 1) % 3].bytes_mean(loads[along][(line + 2) % 3]);
            let (band, diagonal) = box_at(along);
            self.impacts[band][diagonal][WAY][line] = next.bytes_plus(last).bytes_plus(in_box);
        }));
        read_afresh();
    }

    /// Step 4. Adds to each cell's cost, and offers each line, numbered from `first`.
    #[inline(always)]
    fn cost_candidates(&mut self, first: W, cheapest: &mut [W; 2]) {
        let (mut columns, mut splits) = ([[W::ZERO; 3]; 3], first);
        for band in 0..BANDS {
            unrolled!(row in 0..3 => {
                let mut sum = W::ZERO;
                unrolled!(diagonal in 0..3 => unrolled!(column in 0..3 => {
                    let ([horizontal, vertical], index) = (&self.impacts[band][diagonal], row * 3 + column);
                    let cost = horizontal[row].bytes_plus(vertical[column]);
                    let cost = cost.bytes_saturating_minus(self.penalties[band][diagonal][index]);
                    let of_cell = &mut self.cell_costs[band][diagonal][index];
                    (*of_cell, sum) = (cost.bytes_saturating_plus(*of_cell), sum.bytes_saturating_plus(cost));
                    columns[diagonal][column] = columns[diagonal][column].bytes_saturating_plus(cost).now();
                }));
                offer(cheapest, &mut splits, sum.bytes_saturating_plus(self.row_biases[band][row]));
                read_afresh();
            });
            columns = Layout::<W, BANDS>::carried_down(columns, W::bytes_saturating_plus);
        }
        splits = first.bytes_plus(W::splat_byte(9));
        // The first diagonal of a narrow board meets every column.
        unrolled!(diagonal in 0..3 => unrolled!(column in 0..3 => if diagonal < BANDS {
            let bias = self.column_biases[diagonal][column];
            offer(cheapest, &mut splits, columns[diagonal][column].bytes_saturating_plus(bias));
        }));
    }
}

/// Keeps a split if it is the cheapest yet, and numbers the next.
#[inline(always)]
fn offer<W: Word>(cheapest: &mut [W; 2], splits: &mut W, costs: W) {
    let [first, second] = splits.zip_bytes(costs);
    *cheapest = [cheapest[0].least(first), cheapest[1].least(second)];
    *splits = splits.bytes_plus(W::splat_byte(1)).now();
}

/// Stops the compiler from keeping what it has read for later, which would only spill registers.
#[inline(always)]
fn read_afresh() {
    compiler_fence(Ordering::SeqCst);
}
