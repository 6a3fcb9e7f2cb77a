//! Brute force with no pruning, here to show how hopeless that is.
//!
//! It fills the cells that have one candidate until there are none. Then it runs through every
//! combination of the candidates of the other cells, like an odometer, and tests each complete grid.
//! The number of combinations is recorded, so that a report can project the time to try them all.
//!
//! A node is one complete grid tested.

use std::marker::PhantomData;

use super::shared::candidates::Candidates;
use super::shared::digits::Digits;
use super::shared::geometry::{Geometry, with_geometry};
use crate::puzzle::Puzzle;
use crate::solver::{Algorithm, Claim, Goal, Meter, Outcome, Solver, Stop, Task};

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("cartesian", "Tests every combination of the blanks' candidates", |_, shape| {
        Ok(with_geometry!(shape, G => {
            Box::new(Cartesian::<G> { odometer: Odometer::default(), geometry: PhantomData }) as Box<dyn Solver>
        }))
    })
    .node("one complete grid tested")
    .any_size()
    .pencil_marks()
}

struct Cartesian<G> {
    odometer: Odometer,
    geometry: PhantomData<G>,
}

impl<G: Geometry> Solver for Cartesian<G> {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        // With nothing to enumerate, the space counts as one grid: 0 has no logarithm.
        let (mut claim, mut space_log10, mut guesses) = (Claim::NoSolution, 0.0, 0);
        if let Some(grid) = fill_naked_singles::<G>(task.puzzle) {
            answer.copy_from_slice(grid.cells());
            self.odometer.reset(&grid);
            space_log10 = self.odometer.space_log10();
            let found = self.odometer.enumerate(task.goal, meter, answer, &mut guesses);
            claim = found.map_or_else(Claim::from, Claim::found);
        }
        let outcome = Outcome::new(claim).with_nodes(meter.nodes()).with_guesses(guesses).with_trials(0);
        Outcome { space_log10: Some(space_log10), ..outcome }
    }
}

/// `None` if the givens conflict or a cell is left with no candidate.
fn fill_naked_singles<G: Geometry>(puzzle: Puzzle<'_>) -> Option<Candidates<G>> {
    let mut grid = Candidates::new(puzzle).ok()?;
    while let Some(cell) = grid.fewest().filter(|&cell| grid.count(cell) <= 1) {
        grid.place(cell, grid.of(cell).next()?);
    }
    Some(grid)
}

/// One blank cell, which turns through its candidates.
struct Wheel {
    cell: usize,
    units: [usize; 3],
    candidates: Digits,
    /// The digit showing, which is the lowest, and those still to come.
    ahead: Digits,
}

/// A complete grid that steps through the combinations. It keeps a count of the clashes as it goes,
/// so testing a grid costs the same at every size.
#[derive(Default)]
struct Odometer {
    wheels: Vec<Wheel>,
    /// For each unit, how many wheels show each digit. No candidate clashes with a filled cell.
    showing: Vec<[u8; 32]>,
    /// The pairs of wheels that show the same digit, counted in each unit that they share.
    clashes: u32,
}

impl Odometer {
    fn reset<G: Geometry>(&mut self, grid: &Candidates<G>) {
        let blanks = (0..G::CELLS).filter(|&cell| grid.cells()[cell] == 0);
        self.wheels.clear();
        self.showing.clear();
        self.showing.resize(G::UNITS, [0; 32]);
        self.clashes = 0;
        for cell in blanks {
            let (units, candidates) = (G::SHAPE.unit_numbers(cell), grid.of(cell));
            self.wheels.push(Wheel { cell, units, candidates, ahead: candidates });
            self.show(units, candidates.lowest());
        }
    }

    fn space_log10(&self) -> f32 {
        self.wheels.iter().fold(0.0, |sum, wheel| sum + (wheel.candidates.len() as f64).log10()) as f32
    }

    /// Tests the grids in turn, and returns the number of solutions among them.
    fn enumerate(
        &mut self,
        goal: Goal,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        guesses: &mut u64,
    ) -> Result<u64, Stop> {
        let mut solutions = 0;
        loop {
            meter.tick()?;
            if self.clashes == 0 {
                if solutions == 0 {
                    self.wheels.iter().for_each(|wheel| answer[wheel.cell] = wheel.ahead.lowest());
                }
                solutions += 1;
            }
            let another = self.advance();
            *guesses += u64::from(another);
            if !another || solutions == goal.limit() {
                return Ok(solutions);
            }
        }
    }

    /// Turns the last wheel, and the one before it if that wraps round, and so on. Returns false
    /// once every combination has been shown.
    #[inline]
    fn advance(&mut self) -> bool {
        for index in (0..self.wheels.len()).rev() {
            let wheel = &mut self.wheels[index];
            let old = wheel.ahead.lowest();
            let wraps = !wheel.ahead.has_several();
            wheel.ahead = if wraps { wheel.candidates } else { wheel.ahead - Digits::only(old) };
            let (units, new) = (wheel.units, wheel.ahead.lowest());
            self.hide(units, old);
            self.show(units, new);
            if !wraps {
                return true;
            }
        }
        false
    }

    #[inline]
    fn show(&mut self, units: [usize; 3], digit: u8) {
        for unit in units {
            let showing = &mut self.showing[unit][usize::from(digit)];
            self.clashes += u32::from(*showing);
            *showing += 1;
        }
    }

    #[inline]
    fn hide(&mut self, units: [usize; 3], digit: u8) {
        for unit in units {
            let showing = &mut self.showing[unit][usize::from(digit)];
            *showing -= 1;
            self.clashes -= u32::from(*showing);
        }
    }
}
