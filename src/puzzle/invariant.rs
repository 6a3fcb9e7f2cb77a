//! A hash that every scramble of a puzzle shares, at any size and far quicker than its minimal form.
//!
//! Each cell gets a colour, which is then mixed a few times with the colours in its row, its column,
//! its box and the other cells of its digit (colour refinement). In a full grid all cells look alike,
//! so there each line starts from the cycles of the permutations that take it to the other lines.

use super::grid::Puzzle;
use crate::base::random::derive_seed as mix;

const ROUNDS: usize = 3;

/// The hash, and whether it tells all rows and columns apart. If so, only scrambles share it.
pub(super) fn invariant(puzzle: Puzzle<'_>) -> (u64, bool) {
    let (shape, digits) = (puzzle.shape(), puzzle.cells());
    let side = shape.side();
    let sum = |a: u64, b: u64| a.wrapping_add(b);
    let mut units = vec![0; 3 * side];
    if !digits.contains(&0) && !puzzle.has_conflict() {
        for (first, (along, across)) in [(0, (1, side)), (side, (side, 1))] {
            let line =
                |number: usize| (0..side).map(move |at| usize::from(digits[number * across + at * along]));
            for (one, other) in (0..side).flat_map(|one| (0..one).map(move |other| (one, other))) {
                let cycles = cycle_lengths(line(one).zip(line(other)));
                [one, other]
                    .into_iter()
                    .for_each(|line| units[first + line] = sum(units[first + line], cycles));
            }
        }
    }
    let candidates = |cell: usize| puzzle.marks().map_or(0, |marks| marks[cell].count_ones().into());
    let mut colours =
        Vec::from_iter((0..digits.len()).map(|cell| mix(candidates(cell), (digits[cell] != 0).into())));
    let mut by_digit = [0; 26];
    for _ in 0..=ROUNDS {
        let (old_units, old_digits) =
            (std::mem::replace(&mut units, vec![0; 3 * side]), std::mem::take(&mut by_digit));
        for (cell, colour) in colours.iter_mut().enumerate() {
            let (numbers, digit) = (shape.unit_numbers(cell), usize::from(digits[cell]));
            let [row, column, block] = numbers.map(|unit| old_units[unit]);
            // Transposing exchanges rows and columns.
            *colour =
                [row.min(column), row.max(column), block, old_digits[digit]].into_iter().fold(*colour, mix);
            numbers.into_iter().for_each(|unit| units[unit] = sum(units[unit], *colour));
            by_digit[digit] = sum(by_digit[digit], *colour);
        }
    }
    let mut told_apart = [&units[..2 * side], &by_digit[1..=side]].concat();
    told_apart.sort_unstable();
    (
        colours.into_iter().fold(0, sum),
        puzzle.marks().is_none() && told_apart.windows(2).all(|pair| pair[0] != pair[1]),
    )
}

/// A hash of the lengths of the cycles of a permutation of the digits.
fn cycle_lengths(pairs: impl Iterator<Item = (usize, usize)>) -> u64 {
    let (mut next, mut hash) = ([0; 26], 0u64);
    pairs.for_each(|(from, to)| next[from] = to);
    for start in 1..next.len() {
        let (mut digit, mut length) = (start, 0);
        while next[digit] != 0 {
            (digit, length) = (std::mem::take(&mut next[digit]), length + 1);
        }
        hash = hash.wrapping_add(if length > 0 { mix(1, length) } else { 0 });
    }
    mix(hash, 0)
}
