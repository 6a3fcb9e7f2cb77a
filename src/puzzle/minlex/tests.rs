//! The search against trying every arrangement, and against scrambles.

use super::*;
use crate::base::random::Rng;
use crate::puzzle::samples::full_grid;
use crate::puzzle::{Puzzles, Shape, Symmetry};

/// Every order of `side` lines that keeps the bands of `size` whole.
fn line_orders(side: usize, size: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for place in 0..side {
        let extend = |order: &Vec<usize>| -> Vec<Vec<usize>> {
            let fits = |line: &usize| place % size == 0 || line / size == order[place - 1] / size;
            let free = (0..side).filter(|line| !order.contains(line));
            free.filter(fits).map(|line| [&order[..], &[line]].concat()).collect()
        };
        orders = orders.iter().flat_map(extend).collect();
    }
    orders
}

fn brute_force(puzzle: Puzzle<'_>) -> Vec<u8> {
    let (shape, side) = (puzzle.shape(), puzzle.shape().side());
    let (all_rows, all_columns) =
        (line_orders(side, shape.box_height()), line_orders(side, shape.box_width()));
    let steps = [(side, 1), (1, side)];
    let mut best = vec![u8::MAX; shape.cells()];
    for (row_step, column_step) in &steps[..1 + usize::from(shape.box_height() == shape.box_width())] {
        for (rows, columns) in all_rows.iter().flat_map(|rows| all_columns.iter().map(move |c| (rows, c))) {
            let (mut labels, mut given) = ([0; 10], 0);
            let image = (0..shape.cells()).map(move |cell| {
                let source = rows[cell / side] * row_step + columns[cell % side] * column_step;
                let digit = usize::from(puzzle.cells()[source]);
                if digit != 0 && labels[digit] == 0 {
                    given += 1;
                    labels[digit] = given;
                }
                labels[digit]
            });
            if image.clone().lt(best.iter().copied()) {
                best = image.collect();
            }
        }
    }
    best
}

/// Part of a valid grid, or, if `digits` is given, that many digits strewn with no regard to the rules.
fn random_cells(shape: Shape, share: f64, digits: Option<usize>, rng: &mut Rng) -> Vec<u8> {
    let cell = |valid| digits.map_or(valid, |n| rng.below(n) as u8 + 1) * u8::from(rng.chance(share));
    full_grid(shape).map(cell).collect()
}

fn assert_matches_brute_force(puzzle: Puzzle<'_>) {
    assert_eq!(minlex(puzzle).unwrap().puzzle().cells(), brute_force(puzzle), "{puzzle}");
}

#[test]
fn small_grids_of_every_density_match_brute_force_with_or_without_conflicts() {
    let mut rng = Rng::new(1);
    for shape in [4, 6].map(|side| Shape::with_side(side).unwrap()) {
        for case in 0..660 {
            let digits = [None, None, Some(1), Some(2), Some(3), Some(shape.side())][case % 6];
            let cells = random_cells(shape, (case % 11) as f64 / 10.0, digits, &mut rng);
            assert_matches_brute_force(Puzzle::new(shape, &cells));
        }
    }
}

#[test]
fn classic_grids_match_brute_force() {
    for text in [
        "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79",
        "534678912672195348198342567859761423426853791713924856961537284287419635345286179",
        ".99..5.1.85.4....2432......1...69.83.9.....6.62.71...9......1945....4.37.4.3..6..",
        "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9",
    ] {
        assert_matches_brute_force(text.parse::<Grid>().unwrap().puzzle());
    }
}

#[test]
fn scrambles_share_their_form_at_every_size() {
    let mut rng = Rng::new(2);
    for shape in Shape::ALL {
        let small = shape.side() <= 9;
        for case in 0..if small { 330 } else { 2 } {
            let share = if small { (case % 11) as f64 / 10.0 } else { 0.45 * case as f64 };
            let cells = random_cells(shape, share, [None, None, Some(1 + case % 4)][case % 3], &mut rng);
            let puzzle = Puzzle::new(shape, &cells);
            let mut scrambled = Puzzles::default();
            Symmetry::random(shape, &mut rng).apply(puzzle, &mut scrambled);
            assert_eq!(minlex(puzzle).unwrap(), minlex(scrambled.batch().get(0)).unwrap(), "{puzzle}");
        }
    }
}

#[test]
fn pencil_marks_and_endless_ties_are_refused() {
    let shape = Shape::with_side(25).unwrap();
    let diagonal: Vec<u8> = (0..625).map(|cell| u8::from(cell % 26 == 0)).collect();
    assert_eq!(minlex(Puzzle::new(shape, &diagonal)), Err(NoMinlex::TooManyTies));
    let marked = Puzzle::new(Shape::CLASSIC, &[0; 81]).with_marks(Some(&[3; 81]));
    assert_eq!(minlex(marked), Err(NoMinlex::PencilMarks));
}
