//! Small random changes to a puzzle that leave it exactly one solution.

use super::estimate::tree_size;
use crate::base::random::Rng;
use crate::puzzle::{Batch, Puzzle, Shape};
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// How many new clues are tried in place of an old one.
const REPLACEMENTS_TRIED: usize = 48;
/// The most mutants that are screened for one attempt.
const MUTANTS_SCREENED: usize = 300;

/// A 9x9 puzzle and its only solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ProperPuzzle {
    pub(super) cells: [u8; 81],
    solution: [u8; 81],
}

impl ProperPuzzle {
    pub(super) fn puzzle(&self) -> Puzzle<'_> {
        Puzzle::new(Shape::CLASSIC, &self.cells)
    }

    fn clues(&self) -> Vec<usize> {
        (0..81).filter(|&cell| self.cells[cell] != 0).collect()
    }

    fn relabel(&mut self, new_digit: [u8; 10]) {
        [self.cells, self.solution] =
            [self.cells, self.solution].map(|grid| grid.map(|old| new_digit[usize::from(old)]));
    }

    fn rearrange(&mut self, source: impl Fn(usize, usize) -> (usize, usize)) {
        let moved = |grid: [u8; 81]| {
            std::array::from_fn(|cell| {
                let (row, column) = source(cell / 9, cell % 9);
                grid[row * 9 + column]
            })
        };
        [self.cells, self.solution] = [self.cells, self.solution].map(moved);
    }

    fn swap_digits(&mut self, rng: &mut Rng) {
        let mut new_digit = std::array::from_fn(|digit| digit as u8);
        let (one, other) = two_below(9, rng);
        new_digit.swap(one + 1, other + 1);
        self.relabel(new_digit);
    }

    /// Relabels so that the first blanks hold 9, 8, 7 and so on: what most solvers try last.
    fn hide_answer(&mut self) {
        let blanks_first = (0..81).filter(|&cell| self.cells[cell] == 0).chain(0..9);
        let (mut new_digit, mut next) = ([0; 10], 9);
        for old in blanks_first.map(|cell| usize::from(self.solution[cell])) {
            if new_digit[old] == 0 {
                new_digit[old] = next;
                next -= 1;
            }
        }
        self.relabel(new_digit);
    }

    /// Puts the emptiest bands and rows on top, where most solvers begin.
    fn sparse_rows_first(&mut self, rng: &mut Rng) {
        if rng.chance(0.5) {
            self.transpose();
        }
        let clues_in = |row: usize| self.cells[row * 9..][..9].iter().filter(|&&digit| digit != 0).count();
        let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        bands.iter_mut().for_each(|rows| rows.sort_by_key(|&row| clues_in(row)));
        bands.sort_by_key(|rows| rows.map(clues_in).iter().sum::<usize>());
        self.rearrange(|row, column| (bands[row / 3][row % 3], column));
        self.hide_answer();
    }

    fn transpose(&mut self) {
        self.rearrange(|row, column| (column, row));
    }

    /// Exchanges two bands, two stacks, or two lines inside one.
    fn swap_lines(&mut self, rng: &mut Rng) {
        let mut lines: [usize; 9] = std::array::from_fn(|line| line);
        let (one, other) = two_below(3, rng);
        match rng.below(4) {
            3 => (0..3).for_each(|offset| lines.swap(one * 3 + offset, other * 3 + offset)),
            band => lines.swap(band * 3 + one, band * 3 + other),
        }
        let rows = rng.chance(0.5);
        self.rearrange(|row, column| if rows { (lines[row], column) } else { (row, lines[column]) });
    }
}

fn two_below(bound: usize, rng: &mut Rng) -> (usize, usize) {
    let one = rng.below(bound);
    (one, (one + 1 + rng.below(bound - 1)) % bound)
}

/// Makes proper puzzles, with the solver that proves them unique.
pub(super) struct Mutator {
    counter: Counter,
}

impl Mutator {
    pub(super) fn new() -> Self {
        Self { counter: Counter::using("simd-batch", Shape::CLASSIC) }
    }

    /// The first of these puzzles that has exactly one solution.
    pub(super) fn first_proper(&mut self, puzzles: &[[u8; 81]]) -> Option<ProperPuzzle> {
        let verdicts =
            self.counter.count(Batch::new(Shape::CLASSIC, puzzles.as_flattened()), &Limits::default());
        let (&cells, (_, answer)) =
            puzzles.iter().zip(verdicts).find(|(_, (count, _))| *count == Solutions::One)?;
        Some(ProperPuzzle { cells, solution: answer.try_into().ok()? })
    }

    /// `parent` after one or more moves.
    pub(super) fn mutant(&mut self, parent: &ProperPuzzle, rng: &mut Rng) -> ProperPuzzle {
        let mut child = *parent;
        while child == *parent || rng.chance(0.3) {
            match rng.below(20) {
                0..3 => child.swap_digits(rng),
                3 => child.sparse_rows_first(rng),
                4..8 => child.swap_lines(rng),
                8 => child.transpose(),
                9..12 => self.move_clues(&mut child, rng),
                _ => self.replace_clue(&mut child, rng),
            }
        }
        if rng.chance(0.3) {
            child.hide_answer();
        }
        child
    }

    /// A descendant of `parent`, bred without the solver until its tree in reading order seems to
    /// have `goal` nodes.
    pub(super) fn aimed_mutant(&mut self, parent: &ProperPuzzle, goal: f64, rng: &mut Rng) -> ProperPuzzle {
        let (mut best, mut largest) = (*parent, tree_size(&parent.cells, rng));
        for _ in 0..MUTANTS_SCREENED {
            if largest >= goal {
                break;
            }
            let child = self.mutant(&best, rng);
            let size = tree_size(&child.cells, rng);
            if size > largest {
                (best, largest) = (child, size);
            }
        }
        best.hide_answer();
        if best == *parent { self.mutant(parent, rng) } else { best }
    }

    /// Reveals a few cells of the solution, then drops the old clues that this frees.
    fn move_clues(&mut self, proper: &mut ProperPuzzle, rng: &mut Rng) {
        let old_clues = proper.clues();
        for _ in 0..=rng.below(4) {
            let cell = rng.below(81);
            proper.cells[cell] = proper.solution[cell];
        }
        self.drop_needless(proper, old_clues, rng);
    }

    /// Trades a clue for any other that makes a proper puzzle, which may have another solution.
    fn replace_clue(&mut self, proper: &mut ProperPuzzle, rng: &mut Rng) {
        let (mut clues, mut rest) = (proper.clues(), proper.cells);
        let removed = clues.swap_remove(rng.below(clues.len()));
        rest[removed] = 0;
        let with_new_clue = |_| {
            let mut cells = rest;
            let cell = if rng.chance(0.15) { removed } else { rng.below(81) };
            cells[cell] = 1 + rng.below(9) as u8;
            cells
        };
        let fits =
            |cells: &[u8; 81]| *cells != proper.cells && !Puzzle::new(Shape::CLASSIC, cells).has_conflict();
        let trials: Vec<_> = (0..)
            .map(with_new_clue)
            .take(4 * REPLACEMENTS_TRIED)
            .filter(fits)
            .take(REPLACEMENTS_TRIED)
            .collect();
        if let Some(found) = self.first_proper(&trials) {
            *proper = found;
            self.drop_needless(proper, clues, rng);
        }
    }

    /// Removes, in random order, each of `clues` that the solution can do without.
    fn drop_needless(&mut self, proper: &mut ProperPuzzle, mut clues: Vec<usize>, rng: &mut Rng) {
        rng.shuffle(&mut clues);
        loop {
            let without = |&clue: &usize| -> [u8; 81] {
                std::array::from_fn(|cell| if cell == clue { 0 } else { proper.cells[cell] })
            };
            let trials: Vec<_> = clues.iter().map(without).collect();
            let batch = Batch::new(Shape::CLASSIC, trials.as_flattened());
            let mut verdicts = self.counter.count(batch, &Limits::default());
            clues.retain(|_| verdicts.next().is_some_and(|(count, _)| count == Solutions::One));
            let Some(clue) = clues.pop() else { return };
            proper.cells[clue] = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Grid, verify};

    #[test]
    fn a_long_line_of_mutants_stays_proper_and_wanders_from_its_start() {
        let start: Grid = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
            .parse()
            .unwrap();
        let (mut mutator, mut rng) = (Mutator::new(), Rng::new(3));
        let mut judge = Counter::using("dlx", Shape::CLASSIC);
        let mut proper = mutator.first_proper(start.puzzle().cells().as_chunks().0).unwrap();
        for _ in 0..200 {
            proper = mutator.mutant(&proper, &mut rng);
            assert_eq!(verify(proper.puzzle(), &proper.solution), Ok(()));
            assert_eq!(
                judge.count(proper.puzzle().into(), &Limits::default()).next().unwrap().0,
                Solutions::One
            );
        }
        assert!(proper.puzzle().clues() < 30);
    }

    #[test]
    fn an_aimed_mutant_costs_backtracking_far_more_than_its_parent() {
        let start: Grid = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
            .parse()
            .unwrap();
        let mut mutator = Mutator::new();
        let parent = mutator.first_proper(start.puzzle().cells().as_chunks().0).unwrap();
        let child = mutator.aimed_mutant(&parent, 2e6, &mut Rng::new(1));
        let (mut judge, limits) =
            (Counter::using("backtrack", Shape::CLASSIC), Limits::new(None, Some(200_000)));
        let verdicts = [parent, child].map(|one| judge.count(one.puzzle().into(), &limits).next().unwrap().0);
        assert_eq!(verdicts, [Solutions::One, Solutions::Unknown]);
    }
}
