//! A scorer as short as its formulas, for 9x9 puzzles with one solution.

use std::collections::{BTreeMap, BTreeSet};

pub struct Case {
    pub puzzle: Vec<u8>,
    pub solution: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

pub fn score(cases: &[Case]) -> BTreeMap<&'static str, f64> {
    let mut sums = BTreeMap::new();
    let mut add = |name, amount: usize| *sums.entry(name).or_insert(0.0) += amount as f64;
    for Case { puzzle, solution, answer } in cases {
        let cells = answer.clone().unwrap_or(vec![0; 81]);
        let count = |test: &dyn Fn(usize) -> bool| (0..81).filter(|&cell| test(cell)).count();
        let (is_read, is_full) = (answer.is_some(), !cells.contains(&0));
        add("solved", usize::from(cells == *solution));
        add("invalid", usize::from(is_full && cells != *solution));
        add("incomplete", usize::from(is_read && !is_full));
        add("unreadable", usize::from(!is_read));
        add("blank_accuracy", count(&|cell| puzzle[cell] == 0 && cells[cell] == solution[cell]));
        add("blanks", count(&|cell| puzzle[cell] == 0));
        add("cell_accuracy", count(&|cell| cells[cell] == solution[cell]));
        add(
            "changed_givens",
            usize::from(is_read && count(&|cell| puzzle[cell] != 0 && cells[cell] != puzzle[cell]) > 0),
        );
        let repeats = |unit_of: fn(usize) -> usize| {
            let digits = |unit| {
                Vec::from_iter(
                    (0..81).filter(|&cell| unit_of(cell) == unit && cells[cell] != 0).map(|cell| cells[cell]),
                )
            };
            (0..9).map(digits).filter(|digits| BTreeSet::from_iter(digits).len() < digits.len()).count()
        };
        add("broken_rows", repeats(|cell| cell / 9));
        add("broken_columns", repeats(|cell| cell % 9));
        add("broken_boxes", repeats(|cell| cell / 27 * 3 + cell % 9 / 3));
    }
    let (puzzles, blanks) = (cases.len() as f64, sums.remove("blanks").unwrap());
    let shares = [
        ("puzzles", puzzles),
        ("exact_accuracy", sums["solved"] / puzzles),
        ("blank_accuracy", sums["blank_accuracy"] / blanks),
        ("cell_accuracy", sums["cell_accuracy"] / (81.0 * puzzles)),
    ];
    sums.extend(shares);
    sums
}
