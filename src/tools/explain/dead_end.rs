//! Why a partly filled board cannot be completed.

use super::steps::cell_name;
use crate::puzzle::{Puzzle, symbol};

/// The cells at fault, and a sentence about them. It is read off the board, so it holds for any solver.
pub(super) fn cause(puzzle: Puzzle<'_>, board: &[u8]) -> (Vec<usize>, String) {
    let (shape, side) = (puzzle.shape(), puzzle.shape().side());
    let bit = |digit: u8| (1u32 << digit) >> 1;
    let unit_name = |unit: usize| format!("{} {}", ["row", "column", "box"][unit / side], unit % side + 1);
    let mut used = vec![0; 3 * side];
    for (cell, &digit) in board.iter().enumerate() {
        for unit in shape.unit_numbers(cell) {
            if used[unit] & bit(digit) != 0 {
                let twins = shape.unit(unit).filter(|&other| board[other] == digit).collect();
                return (twins, format!("{} is in {} twice.", char::from(symbol(digit)), unit_name(unit)));
            }
            used[unit] |= bit(digit);
        }
    }
    let candidates = |cell: usize| {
        let marked = puzzle.marks().map_or((1 << side) - 1, |marks| marks[cell]);
        shape.unit_numbers(cell).into_iter().fold(marked, |left, unit| left & !used[unit])
    };
    if let Some(cell) = (0..board.len()).find(|&cell| board[cell] == 0 && candidates(cell) == 0) {
        return (vec![cell], format!("{} has run out of digits.", cell_name(cell, side)));
    }
    for (unit, &placed) in used.iter().enumerate() {
        let blanks: Vec<usize> = shape.unit(unit).filter(|&cell| board[cell] == 0).collect();
        let possible = blanks.iter().fold(placed, |all, &cell| all | candidates(cell));
        if let Some(digit) = (1..=side as u8).find(|&digit| possible & bit(digit) == 0) {
            return (
                blanks,
                format!("{} has no place left in {}.", char::from(symbol(digit)), unit_name(unit)),
            );
        }
    }
    (Vec::new(), "The solver's own deductions, which the board does not show, ruled this out.".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    #[test]
    fn each_kind_of_dead_end_is_named() {
        let cause_on = |board: &str| {
            let grid: Grid = board.parse().unwrap();
            cause(grid.puzzle(), grid.puzzle().cells())
        };
        assert_eq!(cause_on("12........3...4."), (vec![2], "r1c3 has run out of digits.".to_owned()));
        assert_eq!(cause_on("12....3........."), (vec![2, 3], "3 has no place left in row 1.".to_owned()));
        assert_eq!(cause_on(".1...........1.."), (vec![1, 13], "1 is in column 2 twice.".to_owned()));
        assert!(cause_on("1...............").0.is_empty());
    }
}
