//! A memetic algorithm: [evolution](super::shared::evolution) in which every individual climbs a hill.
//!
//! A *sweep* goes through the pairs of blanks in each box, and makes every swap that adds no
//! conflict. Taking the swaps that change nothing lets it cross plateaus. It passes over a swap
//! that would put a digit in the row or column of an equal given. The improved grid is what breeds.
//!
//! A node is one grid evaluated: a new individual, or a swap priced in a sweep.

use super::shared::evolution::{Breeding, Evolution, Upbringing};
use super::shared::filling::{Layout, Tally};
use crate::base::random::Rng;
use crate::solver::{Algorithm, Meter, Parameter, Settings, Stop};

const DEFAULTS: Breeding = Breeding {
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

impl Upbringing for HillClimb {
    fn raise(
        &mut self,
        layout: &Layout,
        filling: &mut [u8],
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<u32, Stop> {
        let mut tally = Tally::new(layout, filling);
        for _ in 0..self.sweeps {
            if tally.conflicts() == 0 || !sweep(layout, &mut tally, rng, meter)? {
                break;
            }
        }
        Ok(tally.conflicts())
    }
}

/// Sweeps the boxes, from a random one round, and says whether any swap was made.
fn sweep(layout: &Layout, tally: &mut Tally<'_>, rng: &mut Rng, meter: &mut Meter<'_>) -> Result<bool, Stop> {
    let (before, after) = layout.boxes().split_at(rng.below(layout.boxes().len()));
    let mut moved = false;
    for blanks in after.iter().chain(before) {
        for first in blanks.clone() {
            for second in first + 1..blanks.end {
                let clash = layout.givens_seen_by(first) >> tally.digit(second)
                    | layout.givens_seen_by(second) >> tally.digit(first);
                if clash & 1 == 1 {
                    continue;
                }
                meter.tick()?;
                let price = tally.price(first, second);
                if price <= 0 {
                    tally.swap(first, second, price);
                    moved = true;
                    if tally.conflicts() == 0 {
                        return Ok(true);
                    }
                }
            }
        }
    }
    Ok(moved)
}
