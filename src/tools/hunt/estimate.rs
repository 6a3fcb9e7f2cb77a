//! A quick guess at the size of the tree that filling cells in reading order explores.
//!
//! The largest such trees take seconds to walk, so a hunt can afford few of them. Sampling one takes
//! microseconds. The guess only screens mutants: every count that is reported comes from the solver.

use crate::base::random::Rng;
use crate::puzzle::Shape;

/// The most partial grids that are carried from one blank to the next.
const SAMPLE: usize = 128;

/// The placements in the whole tree. It goes down a level at a time, and thins a level that is too
/// wide to a random sample, whose members then stand for the rest.
pub(super) fn tree_size(cells: &[u8; 81], rng: &mut Rng) -> f64 {
    let with = |mut used: [u16; 27], units: [usize; 3], digit: u8| {
        units.into_iter().for_each(|unit| used[unit] |= 1 << digit);
        used
    };
    let units_of = |cell| Shape::CLASSIC.unit_numbers(cell);
    let givens = (0..81).fold([0; 27], |used, cell| with(used, units_of(cell), cells[cell]));
    let (mut level, mut next) = (vec![givens], Vec::new());
    let (mut stands_for, mut size) = (1.0, 0.0);
    for units in (0..81).filter(|&cell| cells[cell] == 0).map(units_of) {
        for used in level.drain(..) {
            let taken = used[units[0]] | used[units[1]] | used[units[2]];
            next.extend(
                (1..=9).filter(|digit| taken >> digit & 1 == 0).map(|digit| with(used, units, digit)),
            );
        }
        size += stands_for * next.len() as f64;
        stands_for *= (next.len() as f64 / SAMPLE as f64).max(1.0);
        while next.len() > SAMPLE {
            next.swap_remove(rng.below(next.len()));
        }
        std::mem::swap(&mut level, &mut next);
    }
    size
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;
    use crate::solver::{Goal, Limits, Meter, Registry, Task};

    #[test]
    fn the_mean_guess_is_what_backtracking_counts() {
        let grid: Grid = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
            .parse()
            .unwrap();
        let mut solver = Registry::builtin().select("backtrack").unwrap().build(Shape::CLASSIC).unwrap();
        let (task, limits) = (Task::new(grid.puzzle(), Goal::UNIQUE, 0), Limits::default());
        let nodes = solver.solve(task, &mut Meter::new(&limits), &mut [0; 81]).nodes.unwrap() as f64;
        let (cells, mut rng) = (grid.puzzle().cells().try_into().unwrap(), Rng::new(1));
        let mean = (0..100).map(|_| tree_size(cells, &mut rng)).sum::<f64>() / 100.0;
        assert!((mean / nodes - 1.0).abs() < 0.1, "{mean} for {nodes}");
    }
}
