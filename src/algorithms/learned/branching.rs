//! Choosing the guess: the model's score of each two-way split.
//!
//! A *split* is a cell with two candidates, or a digit with two places in a unit: exactly one of its
//! two placements is right. The model values a placement by the options that it would take from other
//! cells and units, and scores a split by the product of its two values, since a proof has to go
//! down both sides. All this is read off the grid as it stands; nothing is tried out.

use super::model::Weights;
use crate::algorithms::shared::candidates::{Candidates, Single};
use crate::algorithms::shared::geometry::{Geometry, Size9};
use crate::base::bits::Members;
use crate::puzzle::Shape;

pub(super) type Grid = Candidates<Size9>;
const SIDE: usize = Size9::SIDE;
pub(super) const CELLS: usize = Size9::CELLS;
const UNITS: usize = Size9::UNITS;

/// A set of cells: bit `c` for the cell `c`.
type Cells = u128;

/// The placement to try first of the best split, in a grid with no singles. `None` if there is no
/// split.
pub(super) fn choose(grid: &Grid, weights: &Weights) -> Option<Single> {
    let mut values = PlacementValues::count(grid, weights.base());
    values.add_losses(grid, weights);
    let mut best = None;
    let mut consider = |one: Single, other: Single| {
        let (value, other_value) = (values.value(one), values.value(other));
        let score = u64::from(value) * u64::from(other_value);
        if best.is_none_or(|(best_score, _)| score > best_score) {
            // The placement that removes less is the likelier to be right.
            best = Some((score, if value <= other_value { one } else { other }));
        }
    };
    for cell in (0..CELLS).filter(|&cell| grid.count(cell) == 2) {
        let mut digits = grid.of(cell);
        consider((cell, digits.next()?), (cell, digits.next()?));
    }
    for unit in &values.units {
        for (places, digit) in unit.iter().zip(0..).filter(|(places, _)| places.count == 2) {
            consider((places.latest[0].into(), digit), (places.latest[1].into(), digit));
        }
    }
    best.map(|(_, placement)| placement)
}

/// An entry for each digit, which indexes it directly.
type PerDigit<T> = [T; SIDE + 1];

/// The places that a unit has for a digit.
#[derive(Clone, Copy, Default)]
struct Places {
    count: u8,
    /// The last two cells counted.
    latest: [u8; 2],
}

/// What the model reads in one grid, and the value of every candidate.
struct PlacementValues {
    units: [PerDigit<Places>; UNITS],
    /// The cells that have each digit as a candidate.
    holders: PerDigit<Cells>,
    values: [PerDigit<u32>; CELLS],
}

impl PlacementValues {
    /// Counts the places of every digit, and starts every value at `base`.
    fn count(grid: &Grid, base: u32) -> Self {
        let mut values = Self { units: [[Places::default(); _]; _], holders: [0; _], values: [[base; _]; _] };
        for cell in 0..CELLS {
            for digit in grid.of(cell).map(usize::from) {
                values.holders[digit] |= 1 << cell;
                for unit in Shape::CLASSIC.unit_numbers(cell) {
                    let places = &mut values.units[unit][digit];
                    *places = Places { count: places.count + 1, latest: [places.latest[1], cell as u8] };
                }
            }
        }
        values
    }

    #[inline]
    fn value(&self, (cell, digit): Single) -> u32 {
        self.values[cell][usize::from(digit)]
    }

    fn add_losses(&mut self, grid: &Grid, weights: &Weights) {
        (1..=SIDE).for_each(|digit| self.add_losses_of_peers(grid, weights, digit));
        (0..CELLS).for_each(|cell| self.add_losses_of_own_units(grid, weights, cell));
    }

    /// A placement takes its digit from its peers, and so a place for it from their other units.
    ///
    /// The losses are added up once for each unit, and not once for each candidate's peers. A cell's
    /// peers are its three units, less the two *segments* in which its box overlaps its lines.
    fn add_losses_of_peers(&mut self, grid: &Grid, weights: &Weights, digit: usize) {
        let worth = self.units.each_ref().map(|unit| weights.peer_unit(unit[digit].count));
        let loss = |cell: usize| {
            let [row, column, block] = Shape::CLASSIC.unit_numbers(cell);
            weights.peer_cell(grid.count(cell)) + worth[row] + worth[column] + worth[block]
        };
        let segments_of = |cell: usize| [cell / 3, 27 + cell / 27 * SIDE + cell % SIDE];
        let (mut in_unit, mut in_segment) = ([0; UNITS], [0; 54]);
        for cell in Members(self.holders[digit]) {
            let loss = loss(cell);
            Shape::CLASSIC.unit_numbers(cell).into_iter().for_each(|unit| in_unit[unit] += loss);
            segments_of(cell).into_iter().for_each(|segment| in_segment[segment] += loss);
        }
        for cell in Members(self.holders[digit]) {
            let ([row, column, block], [across, down]) =
                (Shape::CLASSIC.unit_numbers(cell), segments_of(cell));
            let in_units = in_unit[row] + in_unit[column] + in_unit[block];
            let in_peers = in_units - in_segment[across] - in_segment[down] - loss(cell);
            // The placement settles its own units, so the places that they lose do not count.
            let settled = |unit: usize| u32::from(self.units[unit][digit].count - 1) * worth[unit];
            self.values[cell][digit] += in_peers - settled(row) - settled(column) - settled(block);
        }
    }

    /// A placement costs its cell's row, column and box a place for each of the other candidates.
    fn add_losses_of_own_units(&mut self, grid: &Grid, weights: &Weights, cell: usize) {
        let [row, column, block] = Shape::CLASSIC.unit_numbers(cell);
        let worth = |unit: usize, digit: usize| weights.own_unit(self.units[unit][digit].count);
        let loss = |digit: usize| worth(row, digit) + worth(column, digit) + worth(block, digit);
        let digits = || grid.of(cell).map(usize::from);
        let all: u32 = digits().map(loss).sum();
        digits().for_each(|digit| self.values[cell][digit] += all - loss(digit));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::learned::model::FEATURES;
    use crate::base::random::Rng;
    use crate::puzzle::samples::random_instance;

    /// The options of every cell, then of every digit in every unit.
    fn options(grid: &Grid) -> Vec<u32> {
        let places =
            |(unit, digit)| Shape::CLASSIC.unit(unit).filter(|&cell| grid.of(cell).contains(digit)).count();
        let units = (0..UNITS).flat_map(|unit| (1..=9).map(move |digit| (unit, digit)));
        (0..CELLS)
            .map(|cell| grid.of(cell).len())
            .chain(units.map(places))
            .map(|count| count as u32)
            .collect()
    }

    #[test]
    fn with_weights_of_one_a_value_counts_the_options_that_the_placement_really_removes() {
        let instance = random_instance(Shape::CLASSIC, 0.3, &mut Rng::new(5));
        let grid = Grid::new(instance.puzzle()).unwrap();
        let mut values = PlacementValues::count(&grid, 1);
        values.add_losses(&grid, &Weights([1; FEATURES]));
        let before = options(&grid);
        for (cell, digit) in (0..CELLS).flat_map(|cell| grid.of(cell).map(move |digit| (cell, digit))) {
            let mut after = grid;
            after.place(cell, digit);
            let removed = before.iter().sum::<u32>() - options(&after).iter().sum::<u32>();
            // The cell and the three units that the placement settles are not counted.
            let units = Shape::CLASSIC
                .unit_numbers(cell)
                .map(|unit| before[CELLS + unit * SIDE + usize::from(digit) - 1]);
            let settled = before[cell] + units.iter().sum::<u32>();
            assert_eq!(values.value((cell, digit)), 1 + removed - settled);
        }
    }
}
