//! Random full grids.
//!
//! Backtracking gets lost in an empty 25x25 grid, so a grid is built from matchings, a band at a
//! time. First each box assigns its digits to its columns, avoiding the columns that hold them higher
//! up. Then each row takes one of the digits assigned to each column, all different. Both steps match
//! the two sides of a regular bipartite graph, which by Hall's theorem cannot fail.

use crate::base::random::Rng;
use crate::puzzle::Shape;

const MAX_SIDE: usize = 25;

/// A random solution grid. Any grid can come out, though not all are equally likely.
pub(super) fn full_grid(shape: Shape, rng: &mut Rng) -> Vec<u8> {
    let side = shape.side();
    let mut cells = Vec::with_capacity(shape.cells());
    // Sets of digits, with bit 0 for 1.
    let mut missing = vec![(1u32 << side) - 1; side];
    while cells.len() < shape.cells() {
        let mut assigned = vec![0u32; side];
        for first_column in (0..side).step_by(shape.box_width()) {
            let column_of = |place: usize| first_column + place % shape.box_width();
            let places: Vec<u32> = (0..side).map(|place| missing[column_of(place)]).collect();
            for (place, digit) in random_matching(&places, rng).enumerate() {
                assigned[column_of(place)] |= 1 << digit;
            }
        }
        for _ in 0..shape.box_height() {
            for (column, digit) in random_matching(&assigned, rng).enumerate() {
                assigned[column] &= !(1 << digit);
                missing[column] &= !(1 << digit);
                cells.push(digit + 1);
            }
        }
    }
    cells
}

/// A different digit for each place, from the set that the place allows. There must be a way.
fn random_matching(allowed: &[u32], rng: &mut Rng) -> impl Iterator<Item = u8> + use<> {
    let mut matching = Matching { allowed, digit_at: [0; MAX_SIDE], place_of: [0; MAX_SIDE], taken: 0 };
    let mut places: Vec<usize> = (0..allowed.len()).collect();
    rng.shuffle(&mut places);
    for place in places {
        let matched = matching.augment(place, &mut 0, rng);
        assert!(matched, "a regular bipartite graph has a perfect matching");
    }
    matching.digit_at.into_iter().take(allowed.len())
}

struct Matching<'a> {
    allowed: &'a [u32],
    digit_at: [u8; MAX_SIDE],
    place_of: [usize; MAX_SIDE],
    taken: u32,
}

impl Matching<'_> {
    /// Follows an augmenting path: `place` takes a free digit, or that of a place which can take another.
    fn augment(&mut self, place: usize, tried: &mut u32, rng: &mut Rng) -> bool {
        while self.allowed[place] & !*tried != 0 {
            let untried = self.allowed[place] & !*tried;
            let free = untried & !self.taken;
            let digit = random_bit(if free != 0 { free } else { untried }, rng);
            *tried |= 1 << digit;
            if free != 0 || self.augment(self.place_of[digit], tried, rng) {
                self.taken |= 1 << digit;
                (self.digit_at[place], self.place_of[digit]) = (digit as u8, place);
                return true;
            }
        }
        false
    }
}

fn random_bit(mut bits: u32, rng: &mut Rng) -> usize {
    for _ in 0..rng.below(bits.count_ones() as usize) {
        bits &= bits - 1;
    }
    bits.trailing_zeros() as usize
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::puzzle::{Puzzle, verify};

    #[test]
    fn grids_of_every_size_obey_the_rules() {
        let mut rng = Rng::new(1);
        for shape in Shape::ALL {
            let blank = vec![0; shape.cells()];
            for _ in 0..50 {
                assert_eq!(verify(Puzzle::new(shape, &blank), &full_grid(shape, &mut rng)), Ok(()));
            }
        }
    }

    #[test]
    fn all_288_grids_of_4x4_come_out() {
        let (shape, mut rng) = (Shape::with_side(4).unwrap(), Rng::new(1));
        assert_eq!((0..10_000).map(|_| full_grid(shape, &mut rng)).collect::<HashSet<_>>().len(), 288);
    }
}
