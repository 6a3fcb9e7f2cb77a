//! A memetic algorithm: [evolution](super::shared::evolution) in which every individual climbs a hill.
//!
//! A *sweep* goes through the pairs of blanks in each box, and makes every swap that adds no
//! conflict. Taking the swaps that change nothing lets it cross plateaus. It passes over a swap
//! that would put a digit in the row or column of an equal given. The improved grid is what breeds.
//!
//! A node is one grid evaluated: a new individual, or a swap judged in a sweep.

use super::shared::evolution::{Evolution, Genetics, LocalSearch};
use super::shared::filling::{FillingSpace, ScoredFilling};
use crate::base::random::Rng;
use crate::solver::{Algorithm, Meter, Parameter, Settings, Stop};

const DEFAULTS: Genetics = Genetics {
    population: 20,
    elite: 1,
    tournament: 2,
    crossover: 0.5,
    mutation: 1.0,
    swaps: 10,
    stagnation: 20,
    restarts: 10_000,
};

pub(super) fn algorithm() -> Algorithm {
    let build = |settings: &Settings, shape| {
        Evolution::build(settings, shape, HillClimb { sweeps: settings.integer("sweeps") })
    };
    let algorithm =
        Algorithm::new("memetic", "The genetic algorithm with a local search on each grid", build)
            .node("one grid or swap evaluated");
    DEFAULTS.declare(algorithm).parameter(Parameter::integer(
        "sweeps",
        4,
        1..=1000,
        "most passes of the local search over each new grid",
    ))
}

struct HillClimb {
    sweeps: u64,
}

impl LocalSearch for HillClimb {
    fn improve(
        &mut self,
        space: &FillingSpace,
        filling: &mut [u8],
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<u32, Stop> {
        let mut scored = ScoredFilling::new(space, filling);
        for _ in 0..self.sweeps {
            if scored.conflicts() == 0 || !sweep(space, &mut scored, rng, meter)? {
                break;
            }
        }
        Ok(scored.conflicts())
    }
}

/// Sweeps the boxes, from a random one round, and says whether any swap was made.
fn sweep(
    space: &FillingSpace,
    scored: &mut ScoredFilling<'_>,
    rng: &mut Rng,
    meter: &mut Meter<'_>,
) -> Result<bool, Stop> {
    let (before, after) = space.boxes().split_at(rng.below(space.boxes().len()));
    let mut moved = false;
    for blanks in after.iter().chain(before) {
        for first in blanks.clone() {
            for second in first + 1..blanks.end {
                let clash = space.givens_seen_by(first) >> scored.digit(second)
                    | space.givens_seen_by(second) >> scored.digit(first);
                if clash & 1 == 1 {
                    continue;
                }
                meter.tick()?;
                let delta = scored.delta(first, second);
                if delta <= 0 {
                    scored.swap(first, second, delta);
                    moved = true;
                    if scored.conflicts() == 0 {
                        return Ok(true);
                    }
                }
            }
        }
    }
    Ok(moved)
}
