//! A puzzle as a formula in conjunctive normal form.
//!
//! There is a variable for each digit in each cell. The variables fall into groups, one for each
//! cell and one for each digit in each unit, and a solution makes exactly one of every group true.
//! The encodings differ in how much of that they say outright.

use std::convert::Infallible;
use std::io::{self, Write};

use crate::algorithms::shared::candidates::Candidates;
use crate::algorithms::shared::digits::Digits;
use crate::algorithms::shared::geometry::with_geometry;
use crate::base::choice::choices;
use crate::puzzle::{Puzzle, Shape};

/// As in DIMACS: a variable, counted from 1, or its negative for "not".
pub(super) type Literal = i32;

choices! {
    /// A way to write the rules as clauses.
    #[non_exhaustive]
    pub enum Encoding {
        /// Exactly one digit in each cell, and each digit exactly once in each row, column and box
        Extended = "extended",
        /// At least one digit in each cell, and each digit at most once in each row, column and box
        Minimal = "minimal",
        /// The extended encoding, less what the givens settle and less repeated clauses
        Lean = "lean",
    }
}

/// The variable that says that `cell` holds `digit`.
#[inline]
pub(super) fn variable(side: usize, cell: usize, digit: u8) -> Literal {
    (cell * side) as Literal + Literal::from(digit)
}

/// Calls `emit` with each clause, the unit clauses first, until it fails.
pub(super) fn encode<E>(
    puzzle: Puzzle<'_>,
    encoding: Encoding,
    emit: &mut dyn FnMut(&[Literal]) -> Result<(), E>,
) -> Result<(), E> {
    match encoding {
        Encoding::Lean => lean(puzzle, emit),
        _ => published(puzzle, encoding == Encoding::Extended, emit),
    }
}

/// Lynce and Ouaknine's two encodings, with a unit clause for each given and each missing mark.
fn published<E>(
    puzzle: Puzzle<'_>,
    extended: bool,
    emit: &mut dyn FnMut(&[Literal]) -> Result<(), E>,
) -> Result<(), E> {
    let shape = puzzle.shape();
    settle(puzzle, |cell| Digits::marked(puzzle, cell), emit)?;
    for_each_group(
        shape,
        |_| Digits::all(shape.side()),
        |unit, group| {
            if extended || unit.is_none() {
                emit(group)?;
            }
            if extended || unit.is_some() {
                pairs(group).try_for_each(|(one, other)| emit(&[-one, -other]))?;
            }
            Ok(())
        },
    )
}

fn lean<E>(puzzle: Puzzle<'_>, emit: &mut dyn FnMut(&[Literal]) -> Result<(), E>) -> Result<(), E> {
    let shape = puzzle.shape();
    let Some(possible) = possible_digits(puzzle) else { return emit(&[]) };
    let in_line = |one: Literal, other: Literal| {
        let [one, other] = [one, other].map(|variable| (variable - 1) / shape.side() as Literal);
        let [one, other] = [one, other].map(|cell| shape.unit_numbers(cell as usize));
        one[0] == other[0] || one[1] == other[1]
    };
    settle(puzzle, |cell| possible[cell], emit)?;
    for_each_group(
        shape,
        |cell| possible[cell],
        |unit, group| {
            emit(group)?;
            // A pair that shares a box and a line already has its clause from the line.
            let is_box = unit.is_some_and(|unit| unit >= 2 * shape.side());
            let mut new_pairs = pairs(group).filter(|&(one, other)| !(is_box && in_line(one, other)));
            new_pairs.try_for_each(|(one, other)| emit(&[-one, -other]))
        },
    )
}

/// Each cell's given, or else its candidates. `None` if the givens conflict.
fn possible_digits(puzzle: Puzzle<'_>) -> Option<Vec<Digits>> {
    let (shape, givens) = (puzzle.shape(), puzzle.cells().iter().enumerate());
    if shape.is_tall() {
        let wide = shape.transpose(puzzle.cells());
        return Some(shape.transpose(&possible_digits(Puzzle::new(shape.transposed(), &wide))?));
    }
    with_geometry!(puzzle.shape(), G => {
        let grid = Candidates::<G>::new(puzzle).ok()?;
        Some(givens.map(|(cell, &given)| if given == 0 { grid.of(cell) } else { Digits::only(given) }).collect())
    })
}

/// Asserts the givens, and denies every digit that is not `possible` in its cell.
fn settle<E>(
    puzzle: Puzzle<'_>,
    possible: impl Fn(usize) -> Digits,
    emit: &mut dyn FnMut(&[Literal]) -> Result<(), E>,
) -> Result<(), E> {
    let shape = puzzle.shape();
    for (cell, &given) in puzzle.cells().iter().enumerate() {
        if given != 0 {
            emit(&[variable(shape.side(), cell, given)])?;
        }
        (Digits::all(shape.side()) - possible(cell))
            .try_for_each(|digit| emit(&[-variable(shape.side(), cell, digit)]))?;
    }
    Ok(())
}

/// Visits the `possible` variables of each group, with its unit; the group of a cell has none.
fn for_each_group<E>(
    shape: Shape,
    possible: impl Fn(usize) -> Digits,
    mut visit: impl FnMut(Option<usize>, &[Literal]) -> Result<(), E>,
) -> Result<(), E> {
    let mut group = Vec::with_capacity(shape.side());
    for cell in 0..shape.cells() {
        group.clear();
        group.extend(possible(cell).map(|digit| variable(shape.side(), cell, digit)));
        visit(None, &group)?;
    }
    for (unit, cells) in shape.units().enumerate() {
        for digit in Digits::all(shape.side()) {
            let places = cells.clone().filter(|&cell| possible(cell).contains(digit));
            group.clear();
            group.extend(places.map(|cell| variable(shape.side(), cell, digit)));
            visit(Some(unit), &group)?;
        }
    }
    Ok(())
}

fn pairs(group: &[Literal]) -> impl Iterator<Item = (Literal, Literal)> {
    group
        .iter()
        .enumerate()
        .flat_map(|(index, &one)| group[index + 1..].iter().map(move |&other| (one, other)))
}

/// Writes the formula of one puzzle as a DIMACS file.
pub fn write_dimacs(puzzle: Puzzle<'_>, encoding: Encoding, out: &mut dyn Write) -> io::Result<()> {
    let (side, mut clauses) = (puzzle.shape().side(), 0);
    let Ok(()) = encode::<Infallible>(puzzle, encoding, &mut |_| {
        clauses += 1;
        Ok(())
    });
    writeln!(out, "c Sudoku {puzzle}")?;
    writeln!(out, "c Row r, column c holds digit d: variable {} (r - 1) + {side} (c - 1) + d", side * side)?;
    writeln!(out, "p cnf {} {clauses}", side.pow(3))?;
    encode(puzzle, encoding, &mut |clause| {
        clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
        writeln!(out, "0")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    const PUZZLE: &str = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    const SOLUTION: &str =
        "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

    /// The clauses of the DIMACS file, read back and checked against its header.
    fn clauses(puzzle: &str, encoding: Encoding) -> Vec<Vec<Literal>> {
        let mut file = Vec::new();
        write_dimacs(puzzle.parse::<Grid>().unwrap().puzzle(), encoding, &mut file).unwrap();
        let file = String::from_utf8(file).unwrap();
        let mut lines = file.lines().skip_while(|line| line.starts_with("c "));
        let header = lines.next().unwrap();
        let literals = |line: &str| {
            line.strip_suffix('0').unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
        };
        let clauses: Vec<_> = lines.map(literals).collect();
        assert_eq!(header, format!("p cnf 729 {}", clauses.len()));
        clauses
    }

    #[test]
    fn the_clause_counts_are_lynce_and_ouaknines() {
        for (encoding, rules) in [(Encoding::Minimal, 8_829), (Encoding::Extended, 11_988)] {
            assert_eq!(clauses(&".".repeat(81), encoding).len(), rules);
            assert_eq!(clauses(PUZZLE, encoding).len(), rules + 30, "a clause more for each given");
        }
    }

    #[test]
    fn the_lean_encoding_is_the_extended_one_without_repeats() {
        let mut extended = clauses(&".".repeat(81), Encoding::Extended);
        let mut lean = clauses(&".".repeat(81), Encoding::Lean);
        lean.sort();
        extended.sort();
        extended.dedup();
        assert_eq!(lean, extended);
    }

    #[test]
    fn the_solution_satisfies_every_encoding_and_a_relabelled_one_does_not() {
        let relabelled = SOLUTION.replace('1', "x").replace('2', "1").replace('x', "2");
        for encoding in [Encoding::Minimal, Encoding::Extended, Encoding::Lean] {
            let formula = clauses(PUZZLE, encoding);
            let satisfied_by = |grid: &str| {
                let holds = |literal: &Literal| {
                    let index = literal.unsigned_abs() as usize - 1;
                    (usize::from(grid.as_bytes()[index / 9] - b'1') == index % 9) == (*literal > 0)
                };
                formula.iter().all(|clause| clause.iter().any(holds))
            };
            assert!(satisfied_by(SOLUTION) && !satisfied_by(&relabelled), "{encoding:?}");
        }
    }
}
