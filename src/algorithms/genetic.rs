//! A plain genetic algorithm: [evolution](super::shared::evolution) with nothing added.
//!
//! It knows nothing of Sudoku beyond counting conflicts: no candidates and no deductions.
//!
//! A node is one grid made and evaluated.

use super::shared::evolution::{Evolution, Genetics, LocalSearch};
use super::shared::filling::FillingSpace;
use crate::base::random::Rng;
use crate::solver::{Algorithm, Meter, Stop};

const DEFAULTS: Genetics = Genetics {
    population: 20,
    elite: 1,
    tournament: 3,
    crossover: 0.8,
    mutation: 0.9,
    swaps: 1,
    stagnation: 500,
    restarts: 10_000,
};

pub(super) fn algorithm() -> Algorithm {
    let summary = "A genetic algorithm that breeds filled grids for fewer conflicts";
    let algorithm = Algorithm::new("genetic", summary, |settings, shape| {
        Evolution::build(settings, shape, NoLocalSearch)
    });
    DEFAULTS.declare(algorithm.node("one grid evaluated"))
}

/// Evaluates each individual as it is.
struct NoLocalSearch;

impl LocalSearch for NoLocalSearch {
    #[inline]
    fn improve(
        &mut self,
        space: &FillingSpace,
        filling: &mut [u8],
        _: &mut Rng,
        _: &mut Meter<'_>,
    ) -> Result<u32, Stop> {
        Ok(space.conflicts(filling))
    }
}
