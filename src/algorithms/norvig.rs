//! Constraint propagation with search, after Peter Norvig's essay "Solving Every Sudoku Puzzle".
//!
//! Every cell starts with every digit, and the only operation is to eliminate one. That may leave
//! the cell one value, which its peers then lose, or leave the digit one place in a unit, where it
//! is then assigned. When the eliminations die out, the search takes the first cell with the fewest
//! values and tries each on a copy of the grid.
//!
//! A node is one digit tried in search. What propagation fills is not counted.

use std::marker::PhantomData;

use super::shared::candidates::Contradiction;
use super::shared::digits::Digits;
use super::shared::geometry::{Array, Geometry, with_geometry};
use super::shared::search::{Halt, Observer, Progress, TreeSearch};
use crate::puzzle::Puzzle;
use crate::solver::Algorithm;

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("norvig", "Norvig's constraint propagation with search", |_, shape| {
        Ok(with_geometry!(shape, G => Norvig::<G>(PhantomData).boxed()))
    })
    .node("one digit tried in search")
    .any_size()
    .pencil_marks()
}

struct Norvig<G>(PhantomData<G>);

impl<G: Geometry> TreeSearch for Norvig<G> {
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        if puzzle.has_conflict() {
            return Ok(());
        }
        let mut values = Values::<G>::unconstrained();
        let mut show = |cell: usize, digit| {
            if puzzle.cells()[cell] == 0 {
                progress.observer.place(cell, digit, false);
            }
        };
        let consistent = (0..G::CELLS).try_for_each(|cell| {
            let mut unmarked = Digits::all(G::SIDE) - Digits::marked(puzzle, cell);
            unmarked.try_for_each(|digit| values.eliminate(cell, digit, &mut show))?;
            match puzzle.cells()[cell] {
                0 => Ok(()),
                given => values.assign(cell, given, &mut show),
            }
        });
        consistent.map_or(Ok(()), |()| descend(&values, progress))
    }
}

fn descend<G: Geometry>(values: &Values<G>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
    let Some(cell) = values.fewest() else {
        return progress.solution(|answer| values.write(answer));
    };
    let mut untried = values.digits[cell];
    while let Some(digit) = untried.next() {
        if G::SIDE > 9 {
            // One node of a large grid can set off thousands of eliminations.
            progress.meter.check_clock()?;
        }
        let depth = progress.observer.depth();
        progress.place(cell, digit, !untried.is_empty())?;
        let mut show = |settled, digit| {
            if settled != cell {
                progress.observer.place(settled, digit, false);
            }
        };
        let mut attempt = values.copy_to_heap();
        if attempt.assign(cell, digit, &mut show).is_ok() {
            descend(&attempt, progress)?;
        }
        progress.observer.rewind(depth);
    }
    Ok(())
}

/// The values that each cell may still take. A cell with one value is filled.
///
/// The methods call `settled` with each cell that comes down to one value.
#[derive(Clone, Copy)]
struct Values<G: Geometry> {
    digits: G::PerCell<Digits>,
    /// For rows, columns and boxes, the number of places that each digit has in each unit. The
    /// essay counts them afresh after every elimination.
    places: [G::PerCell<u8>; 3],
}

impl<G: Geometry> Values<G> {
    fn unconstrained() -> Self {
        Self { digits: Array::filled(Digits::all(G::SIDE)), places: [Array::filled(G::SIDE as u8); 3] }
    }

    /// The copies that an empty 25x25 grid needs would overflow a thread's stack.
    #[inline(never)]
    fn copy_to_heap(&self) -> Box<Self> {
        Box::new(*self)
    }

    #[inline]
    fn places(&mut self, kind: usize, unit: usize, digit: u8) -> &mut u8 {
        &mut self.places[kind][(unit - kind * G::SIDE) * G::SIDE + usize::from(digit - 1)]
    }

    /// Eliminates every other value of a cell.
    fn assign(
        &mut self,
        cell: usize,
        digit: u8,
        settled: &mut impl FnMut(usize, u8),
    ) -> Result<(), Contradiction> {
        (self.digits[cell] - Digits::only(digit)).try_for_each(|other| self.eliminate(cell, other, settled))
    }

    /// Most calls find the digit gone already, so the test is inlined and the rest is not.
    #[inline(always)]
    fn eliminate(
        &mut self,
        cell: usize,
        digit: u8,
        settled: &mut impl FnMut(usize, u8),
    ) -> Result<(), Contradiction> {
        if self.digits[cell].contains(digit) { self.remove(cell, digit, settled) } else { Ok(()) }
    }

    /// Removes a value that the cell has, and follows the consequences.
    #[inline(never)]
    fn remove(
        &mut self,
        cell: usize,
        digit: u8,
        settled: &mut impl FnMut(usize, u8),
    ) -> Result<(), Contradiction> {
        self.digits[cell] -= Digits::only(digit);
        let units = G::SHAPE.unit_numbers(cell);
        for (kind, unit) in units.into_iter().enumerate() {
            *self.places(kind, unit, digit) -= 1;
        }
        let left = self.digits[cell];
        if !left.has_several() {
            let value = left.min().ok_or(Contradiction)?;
            settled(cell, value);
            G::SHAPE.peers(cell).try_for_each(|peer| self.eliminate(peer, value, settled))?;
        }
        // Written out, since a loop here is a tenth slower unless the compiler happens to unroll it.
        self.assign_if_one_place(0, units[0], digit, settled)?;
        self.assign_if_one_place(1, units[1], digit, settled)?;
        self.assign_if_one_place(2, units[2], digit, settled)
    }

    #[inline(always)]
    fn assign_if_one_place(
        &mut self,
        kind: usize,
        unit: usize,
        digit: u8,
        settled: &mut impl FnMut(usize, u8),
    ) -> Result<(), Contradiction> {
        if *self.places(kind, unit, digit) > 1 {
            return Ok(());
        }
        let place = G::SHAPE.unit(unit).find(|&place| self.digits[place].contains(digit));
        self.assign(place.ok_or(Contradiction)?, digit, settled)
    }

    /// The first unfilled cell with the fewest values.
    fn fewest(&self) -> Option<usize> {
        let mut best = None;
        for cell in (0..G::CELLS).filter(|&cell| self.digits[cell].has_several()) {
            let count = self.digits[cell].len();
            if count == 2 {
                return Some(cell);
            }
            if best.is_none_or(|(fewest, _)| count < fewest) {
                best = Some((count, cell));
            }
        }
        best.map(|(_, cell)| cell)
    }

    fn write(&self, answer: &mut [u8]) {
        for (cell, digits) in answer.iter_mut().zip(self.digits.as_ref()) {
            *cell = digits.lowest();
        }
    }
}
