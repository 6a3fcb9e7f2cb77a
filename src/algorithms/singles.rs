//! Solving as a beginner does, with no guessing.
//!
//! A sweep visits every row, column and box, fullest first. In each it fills the cells that have
//! one candidate left (naked singles) and the digits that have one place left (hidden singles).
//! Sweeps repeat until one changes nothing; if blanks remain, the solver is stuck.
//!
//! A node is one placement.

use std::marker::PhantomData;

use super::shared::candidates::{Candidates, Single};
use super::shared::digits::Digits;
use super::shared::geometry::{Geometry, with_geometry};
use super::shared::search::{Halt, Observer, Progress, TreeSearch};
use crate::puzzle::Puzzle;
use crate::solver::{Algorithm, Parameter};

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("singles", "Naked and hidden singles, with no guessing", |settings, shape| {
        let (hidden, passes) = (settings.flag("hidden"), settings.integer("passes"));
        Ok(with_geometry!(shape, G => {
            Singles::<G> { hidden, passes, order: Vec::new(), geometry: PhantomData }.boxed()
        }))
    })
    .parameter(Parameter::flag("hidden", true, "also place a digit that has one place left in a unit"))
    .parameter(Parameter::integer(
        "passes",
        1000,
        1..=u64::MAX,
        "the most sweeps over the grid; no puzzle needs as many as the default",
    ))
    .node("one placement")
    .incomplete()
    .any_size()
    .pencil_marks()
}

struct Singles<G> {
    hidden: bool,
    passes: u64,
    /// Each unfinished unit: its blanks in the high byte, and its number in the low one.
    order: Vec<u16>,
    geometry: PhantomData<G>,
}

impl<G: Geometry> Singles<G> {
    /// Visits each unfinished unit once. Returns whether it placed anything.
    fn sweep(
        &mut self,
        grid: &mut Candidates<G>,
        progress: &mut Progress<impl Observer>,
    ) -> Result<bool, Halt> {
        let units = (0..G::UNITS).map(|unit| [grid.missing_from(unit).len() as u8, unit as u8]);
        self.order.clear();
        self.order.extend(units.filter(|&[blanks, _]| blanks > 0).map(u16::from_be_bytes));
        self.order.sort_unstable();
        let mut changed = false;
        for [_, unit] in self.order.iter().map(|key| key.to_be_bytes()) {
            while let Some((cell, digit)) = self.single_in(grid, unit.into())? {
                progress.place(cell, digit, false)?;
                grid.place(cell, digit);
                changed = true;
            }
        }
        Ok(changed)
    }

    /// A contradiction leaves the solver stuck: only complete methods claim "no solution".
    #[inline(always)]
    fn single_in(&self, grid: &Candidates<G>, unit: usize) -> Result<Option<Single>, Halt> {
        if grid.missing_from(unit) == Digits::NONE {
            return Ok(None);
        }
        match G::SHAPE.unit(unit).find(|&cell| grid.count(cell) == 1) {
            Some(cell) => Ok(Some((cell, grid.of(cell).lowest()))),
            None if self.hidden => grid.hidden_single_in(unit).map_err(|_| Halt::Stuck),
            None => Ok(None),
        }
    }
}

impl<G: Geometry> TreeSearch for Singles<G> {
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt> {
        let Ok(mut grid) = Candidates::new(puzzle) else { return Ok(()) };
        for _ in 0..self.passes {
            if !self.sweep(&mut grid, progress)? {
                break;
            }
        }
        if grid.cells().contains(&0) {
            return Err(Halt::Stuck);
        }
        progress.solution(|answer| answer.copy_from_slice(grid.cells()))
    }
}
