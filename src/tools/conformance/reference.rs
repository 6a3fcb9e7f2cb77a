//! The suite's own solution counter. It shares no code with any solver, so it can test them all.

use crate::puzzle::Puzzle;

/// Counts are known up to this many.
pub(super) const MOST_COUNTED: u64 = 40;
const PATIENCE_IN_NODES: u32 = 50_000;

/// The number of solutions, up to [`MOST_COUNTED`]; `None` if that is too hard to find out.
pub(super) fn count(puzzle: Puzzle<'_>) -> Option<u64> {
    let shape = puzzle.shape();
    let mut search = Search { used: [[0; 25]; 3], solutions: 0, patience: PATIENCE_IN_NODES };
    let mut blanks = Vec::new();
    for (cell, &digit) in puzzle.cells().iter().enumerate() {
        let allowed = puzzle.marks().map_or((1 << shape.side()) - 1, |marks| marks[cell]);
        let cell = Cell { units: shape.units_of(cell), allowed };
        match digit {
            0 => blanks.push(cell),
            _ if search.candidates(cell) >> (digit - 1) & 1 == 0 => return Some(0),
            _ => search.toggle(cell, 1 << (digit - 1)),
        }
    }
    search.fill(&mut blanks)?;
    Some(search.solutions)
}

#[derive(Clone, Copy)]
struct Cell {
    units: [usize; 3],
    allowed: u32,
}

struct Search {
    /// The digits in each row, column and box.
    used: [[u32; 25]; 3],
    solutions: u64,
    patience: u32,
}

impl Search {
    fn candidates(&self, Cell { units: [row, column, block], allowed }: Cell) -> u32 {
        allowed & !(self.used[0][row] | self.used[1][column] | self.used[2][block])
    }

    fn toggle(&mut self, cell: Cell, digit: u32) {
        self.used.iter_mut().zip(cell.units).for_each(|(used, unit)| used[unit] ^= digit);
    }

    fn fill(&mut self, blanks: &mut [Cell]) -> Option<()> {
        self.patience = self.patience.checked_sub(1)?;
        let Some(tightest) = (0..blanks.len()).min_by_key(|&at| self.candidates(blanks[at]).count_ones())
        else {
            self.solutions += 1;
            return Some(());
        };
        blanks.swap(0, tightest);
        let (cell, mut untried) = (blanks[0], self.candidates(blanks[0]));
        while untried != 0 && self.solutions < MOST_COUNTED {
            let digit = 1 << untried.trailing_zeros();
            untried ^= digit;
            self.toggle(cell, digit);
            self.fill(&mut blanks[1..])?;
            self.toggle(cell, digit);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    #[test]
    fn counts_follow_from_the_288_grids_of_4x4() {
        let count_of = |text: &str| count(text.parse::<Grid>().unwrap().puzzle());
        assert_eq!(count_of("1234............"), Some(288 / 24));
        assert_eq!(count_of("12.............."), Some(288 / 12));
        assert_eq!(count_of("................"), Some(MOST_COUNTED));
        assert_eq!(count_of("1..1............"), Some(0));
        assert_eq!(count_of("12....3.......4."), Some(0));
    }
}
