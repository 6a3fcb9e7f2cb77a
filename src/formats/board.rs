//! A puzzle drawn as a board.

use crate::puzzle::{Puzzle, symbol};

/// The board with lines round its boxes, at any size. Every line ends with a newline.
pub(crate) fn pretty(puzzle: Puzzle<'_>) -> String {
    let shape = puzzle.shape();
    let segment = "-".repeat(2 * shape.box_width() + 1);
    let rule = format!("+{}\n", format!("{segment}+").repeat(shape.box_height()));
    let mut board = rule.clone();
    for band in puzzle.cells().chunks(shape.side() * shape.box_height()) {
        for row in band.chunks(shape.side()) {
            for cells in row.chunks(shape.box_width()) {
                board.push_str("| ");
                board.extend(cells.iter().flat_map(|&digit| [char::from(symbol(digit)), ' ']));
            }
            board.push_str("|\n");
        }
        board.push_str(&rule);
    }
    board
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    #[test]
    fn boxes_of_a_6x6_board_are_two_rows_by_three_columns() {
        let grid: Grid = ".2.3.113...62.3..5.5612.3625.454.6.2".parse().unwrap();
        let board = pretty(grid.puzzle());
        let top = "+-------+-------+\n| . 2 . | 3 . 1 |\n| 1 3 . | . . 6 |\n+-------+-------+\n";
        assert!(board.starts_with(top), "{board}");
        assert_eq!(board.lines().count(), 10);
    }
}
