//! Other crates' solvers in tdoku's convention, for `dokubench run --library`.
//!
//! `docs/performance.md` has the race.

use rustoku_lib::Rustoku;
use rustoku_lib::core::Board;
use sudoku::Sudoku;

type Cells = [u8; 81];

fn digits(puzzle: &Cells) -> Cells {
    puzzle.map(|symbol| symbol.saturating_sub(b'0'))
}

/// The `sudoku` crate.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn sudoku(puzzle: &Cells, limit: usize, _: u32, solution: &mut Cells, _: *mut usize) -> usize {
    let Ok(puzzle) = Sudoku::from_bytes(digits(puzzle)) else { return 0 };
    if limit > 1 {
        return puzzle.solutions_count_up_to(limit);
    }
    let found = puzzle.solutions_up_to_buffer(std::slice::from_mut(solution), 1);
    *solution = solution.map(|digit| b'0' + digit);
    found
}

/// The `rustoku-lib` crate.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn rustoku(puzzle: &Cells, limit: usize, _: u32, solution: &mut Cells, _: *mut usize) -> usize {
    let cells = digits(puzzle);
    let Ok(mut solver) = Rustoku::new(Board::new(std::array::from_fn(|row| cells.as_chunks().0[row]))) else {
        return 0;
    };
    if limit > 1 {
        return solver.count_solutions_until(limit);
    }
    let Some(found) = solver.solve_any() else { return 0 };
    *solution = std::array::from_fn(|cell| b'0' + found.board.get(cell / 9, cell % 9));
    1
}
