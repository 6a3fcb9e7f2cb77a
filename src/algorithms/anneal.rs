//! Simulated annealing, after Lewis, "Metaheuristics can solve Sudoku puzzles" (2007).
//!
//! It holds one [filling](super::shared::filling) and proposes random swaps inside boxes. A swap that adds
//! no conflict is made; one that adds `d` is made with probability `exp(-d / t)`. The temperature
//! `t` starts at the standard deviation of the conflicts along a short random walk, and falls after
//! each *chain* of proposals. When many chains in a row end no better than they began, the search
//! *reheats*: it starts again from a new filling.
//!
//! A node is one swap proposed.

use super::shared::filling::{FillingSpace, ScoredFilling};
use crate::base::random::Rng;
use crate::solver::{Algorithm, Claim, Meter, Outcome, Parameter, Settings, Solver, Stop, Task};

/// The steps of the random walk that sets the first temperature.
const WALK: u32 = 200;

pub(super) fn algorithm() -> Algorithm {
    let build = |settings: &Settings, _| Ok(Box::new(Anneal::new(settings)?) as Box<dyn Solver>);
    Algorithm::new("anneal", "Lewis's simulated annealing on filled grids", build)
        .node("one swap proposed")
        .incomplete()
        .stochastic()
        .any_size()
        .parameter(Parameter::real(
            "temperature",
            0.0,
            0.0..=1000.0,
            "the first temperature; 0 measures it on a random walk",
        ))
        .parameter(Parameter::real("cooling", 0.99, 0.01..=1.0, "factor on the temperature after each chain"))
        .parameter(Parameter::real(
            "chain",
            1.0,
            0.0001..=1000.0,
            "swaps proposed at each temperature, as a multiple of the blanks squared",
        ))
        .parameter(Parameter::integer(
            "stagnation",
            20,
            1..=u64::MAX,
            "chains in a row that end no better than they began before a reheat",
        ))
        .parameter(Parameter::integer("reheats", 1000, 0..=u64::MAX, "reheats before giving up"))
}

struct Anneal {
    temperature: Option<f64>,
    cooling: f64,
    chain: f64,
    stagnation: u64,
    reheats: u64,
}

/// The current filling, and what it takes to propose swaps in it.
struct MarkovChain<'a, 'm> {
    space: &'a FillingSpace,
    scored: ScoredFilling<'a>,
    rng: &'a mut Rng,
    meter: &'a mut Meter<'m>,
}

impl MarkovChain<'_, '_> {
    /// Makes random swaps, and returns the standard deviation of the conflicts on the way.
    fn measure_temperature(&mut self) -> Result<f64, Stop> {
        let (mut sum, mut sum_of_squares) = (0.0, 0.0);
        for _ in 0..WALK {
            self.run_chain(1, f64::INFINITY)?;
            let conflicts = f64::from(self.scored.conflicts());
            sum += conflicts;
            sum_of_squares += conflicts * conflicts;
        }
        let steps = f64::from(WALK);
        Ok((steps * sum_of_squares - sum * sum).sqrt() / steps)
    }

    /// Proposes `length` swaps at one temperature, or fewer if it reaches a solution.
    fn run_chain(&mut self, length: u64, temperature: f64) -> Result<(), Stop> {
        // The platform's own `exp` may round differently from one system to the next.
        let once = libm::exp(-1.0 / temperature);
        let chance_by_delta = [1.0, once, once * once, once * once * once, once * once * once * once];
        for _ in 0..length {
            if self.scored.conflicts() == 0 {
                break;
            }
            self.meter.tick()?;
            let (first, second) = self.space.random_pair(self.rng);
            let delta = self.scored.delta(first, second);
            if self.rng.chance(chance_by_delta[delta.max(0) as usize]) {
                self.scored.swap(first, second, delta);
            }
        }
        Ok(())
    }
}

impl Anneal {
    fn new(settings: &Settings) -> Result<Self, String> {
        let temperature = Some(settings.real("temperature")).filter(|&degrees| degrees > 0.0);
        let cooling = settings.real("cooling");
        if cooling == 1.0 && temperature.is_none() {
            return Err(
                "`cooling=1` holds the temperature fixed, so set `temperature` too (try 0.4)".to_owned()
            );
        }
        Ok(Self {
            temperature,
            cooling,
            chain: settings.real("chain"),
            stagnation: settings.integer("stagnation"),
            reheats: settings.integer("reheats"),
        })
    }

    /// Says whether it made `filling` a solution before giving up.
    fn search(
        &self,
        space: &FillingSpace,
        filling: &mut [u8],
        seed: u64,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        let mut rng = Rng::new(seed);
        let mut first_temperature = self.temperature;
        for _ in 0..=self.reheats {
            space.randomise(filling, &mut rng);
            let mut markov =
                MarkovChain { space, scored: ScoredFilling::new(space, filling), rng: &mut rng, meter };
            if space.boxes().is_empty() {
                return Ok(markov.scored.conflicts() == 0);
            }
            let temperature = first_temperature.map_or_else(|| markov.measure_temperature(), Ok)?;
            first_temperature = Some(temperature);
            if self.cool(&mut markov, temperature)? {
                return Ok(true);
            }
            // With very short chains a reheat costs more than the nodes between two of them.
            meter.check_clock()?;
        }
        Ok(false)
    }

    /// Runs chains at falling temperatures until it solves the puzzle (true) or stagnates (false).
    fn cool(&self, markov: &mut MarkovChain<'_, '_>, mut temperature: f64) -> Result<bool, Stop> {
        let length = (self.chain * markov.space.blanks().pow(2) as f64).ceil() as u64;
        let mut stagnant = 0;
        while stagnant < self.stagnation && markov.scored.conflicts() > 0 {
            let before = markov.scored.conflicts();
            markov.run_chain(length, temperature)?;
            stagnant = if markov.scored.conflicts() < before { 0 } else { stagnant + 1 };
            temperature *= self.cooling;
        }
        Ok(markov.scored.conflicts() == 0)
    }
}

impl Solver for Anneal {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        if task.puzzle.has_conflict() {
            return Outcome::new(Claim::NoSolution).with_nodes(0);
        }
        let space = FillingSpace::new(task.puzzle);
        let mut filling = vec![0; space.blanks()];
        let claim = match self.search(&space, &mut filling, task.seed, meter) {
            Ok(true) => {
                space.write(task.puzzle, &filling, answer);
                Claim::Solved(1)
            }
            Ok(false) => Claim::Stuck,
            Err(stop) => stop.into(),
        };
        Outcome::new(claim).with_nodes(meter.nodes())
    }
}
