//! The ant colony system of Lloyd and Amos, "Solving Sudoku with Ant Colony Optimization" (2020).
//!
//! Every digit of every cell carries *pheromone*. In each iteration, each ant takes a copy of the
//! puzzle and walks round it from a random cell. In each cell that still has candidates it chooses
//! one, favouring those with more pheromone, and places the singles that follow. It never takes a
//! choice back. The grid with the fewest blanks so far is rewarded with pheromone on its digits, and
//! its record fades a little each iteration, so that the colony does not stay with it for ever.
//!
//! A node is one digit chosen by an ant. There is always another to choose, so each is a guess too.

mod grid;

use self::grid::{AntGrid, Constraints};
use crate::base::bits::Members;
use crate::base::random::Rng;
use crate::puzzle::Shape;
use crate::solver::{Algorithm, Claim, Meter, Outcome, Parameter, Settings, Solver, Stop, Task};

/// A choice that fills more cells than this costs too much to leave to the meter's own checks.
const LONG_CASCADE: usize = 64;

pub(super) fn algorithm() -> Algorithm {
    let share = |name, default, help| Parameter::real(name, default, 0.0..=1.0, help);
    let build = |settings: &Settings, shape| Ok(Box::new(Colony::new(settings, shape)?) as Box<dyn Solver>);
    Algorithm::new("ants", "Lloyd and Amos's ant colony system, with singles propagated", build)
        .node("one digit chosen by an ant")
        .incomplete()
        .stochastic()
        .any_size()
        .pencil_marks()
        .parameter(Parameter::integer("ants", 10, 1..=500, "grids built in each iteration"))
        .parameter(share(
            "greedy",
            0.1,
            "chance of taking the digit with most pheromone, not a weighted draw",
        ))
        .parameter(share("rho", 0.9, "how far the best grid's pheromone moves towards its reward"))
        .parameter(share("local", 0.1, "how far a chosen digit's pheromone moves back to its first value"))
        .parameter(share(
            "evaporation",
            0.005,
            "the share of its reward that the best grid loses each iteration",
        ))
        .parameter(Parameter::integer("iterations", 1_000_000, 1..=u64::MAX, "iterations before giving up"))
}

/// How much each digit of each cell attracts the ants.
struct Pheromone {
    levels: Vec<f64>,
    side: usize,
    initial: f64,
    greedy: f64,
    local: f64,
    rho: f64,
}

impl Pheromone {
    /// Picks one of a cell's `candidates`, counted from 0, and makes it less attractive, so that
    /// the ants behind try something else.
    fn pick(&mut self, cell: usize, candidates: u32, rng: &mut Rng) -> usize {
        let levels = &mut self.levels[cell * self.side..][..self.side];
        let digit = if rng.chance(self.greedy) {
            strongest(levels, candidates)
        } else {
            weighted_draw(levels, candidates, rng)
        };
        levels[digit] = (1.0 - self.local) * levels[digit] + self.local * self.initial;
        digit
    }

    /// Moves the pheromone of each digit in `grid` towards `reward`.
    fn reinforce(&mut self, grid: &[u8], reward: f64) {
        for (levels, &digit) in self.levels.chunks_exact_mut(self.side).zip(grid) {
            if let Some(digit) = usize::from(digit).checked_sub(1) {
                levels[digit] = (1.0 - self.rho) * levels[digit] + self.rho * reward;
            }
        }
    }
}

fn strongest(levels: &[f64], candidates: u32) -> usize {
    let stronger = |best: usize, digit: usize| if levels[digit] > levels[best] { digit } else { best };
    Members(candidates).fold(candidates.trailing_zeros() as usize, stronger)
}

fn weighted_draw(levels: &[f64], candidates: u32, rng: &mut Rng) -> usize {
    let mut left = rng.unit() * Members(candidates).map(|digit| levels[digit]).sum::<f64>();
    let drawn = Members(candidates).find(|&digit| {
        left -= levels[digit];
        left < 0.0
    });
    // Rounding can carry the draw just past the last candidate.
    drawn.unwrap_or(candidates.ilog2() as usize)
}

#[derive(Default)]
struct Ant {
    grid: AntGrid,
    cell: usize,
}

struct Colony {
    constraints: Constraints,
    ants: Vec<Ant>,
    pheromone: Pheromone,
    evaporation: f64,
    iterations: u64,
}

impl Colony {
    fn new(settings: &Settings, shape: Shape) -> Result<Self, String> {
        let pheromone = Pheromone {
            levels: vec![0.0; shape.cells() * shape.side()],
            side: shape.side(),
            initial: 1.0 / shape.cells() as f64,
            greedy: settings.real("greedy"),
            local: settings.real("local"),
            rho: settings.real("rho"),
        };
        if pheromone.greedy == 1.0 && pheromone.rho == 0.0 {
            return Err("with `greedy=1` and `rho=0` every choice is the lowest digit: change one".to_owned());
        }
        Ok(Self {
            constraints: Constraints::new(shape),
            ants: (0..settings.integer("ants")).map(|_| Ant::default()).collect(),
            pheromone,
            evaporation: settings.real("evaporation"),
            iterations: settings.integer("iterations"),
        })
    }

    /// Iterates until `best` is a solution (true) or it gives up (false).
    fn search(
        &mut self,
        start: &AntGrid,
        best: &mut [u8],
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        if (0..best.len()).all(|cell| start.candidates(cell) == 0) {
            // The singles have left nothing to choose.
            best.copy_from_slice(start.cells());
            return Ok(start.blanks() == 0);
        }
        self.pheromone.levels.fill(self.pheromone.initial);
        let mut best_reward = 0.0;
        for _ in 0..self.iterations {
            let grid = self.walk(start, rng, meter)?;
            let reward = best.len() as f64 / grid.blanks() as f64;
            if reward > best_reward {
                best.copy_from_slice(grid.cells());
                best_reward = reward;
            }
            if grid.blanks() == 0 {
                return Ok(true);
            }
            self.pheromone.reinforce(best, best_reward);
            best_reward *= 1.0 - self.evaporation;
        }
        Ok(false)
    }

    /// Sends the ants round the grid in step, and returns the grid with the fewest blanks.
    fn walk(&mut self, start: &AntGrid, rng: &mut Rng, meter: &mut Meter<'_>) -> Result<&AntGrid, Stop> {
        // On a nearly full grid, the walk takes far longer than its few choices suggest.
        meter.check_clock()?;
        let cells = start.cells().len();
        for ant in &mut self.ants {
            ant.grid.copy_from(start);
            ant.cell = rng.below(cells);
        }
        for _ in 0..cells {
            for ant in &mut self.ants {
                let candidates = ant.grid.candidates(ant.cell);
                if candidates != 0 {
                    meter.tick()?;
                    let digit = self.pheromone.pick(ant.cell, candidates, rng);
                    let blanks = ant.grid.blanks();
                    self.constraints.choose(&mut ant.grid, (ant.cell, digit));
                    if blanks - ant.grid.blanks() > LONG_CASCADE {
                        meter.check_clock()?;
                    }
                }
                ant.cell = if ant.cell + 1 == cells { 0 } else { ant.cell + 1 };
            }
        }
        let grids = self.ants.iter().map(|ant| &ant.grid);
        Ok(grids.min_by_key(|grid| grid.blanks()).expect("a colony has an ant"))
    }
}

impl Solver for Colony {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        let claim = if task.puzzle.has_conflict() {
            Claim::NoSolution
        } else {
            let start = self.constraints.start(task.puzzle);
            match self.search(&start, answer, &mut Rng::new(task.seed), meter) {
                Ok(true) => Claim::Solved(1),
                Ok(false) => Claim::Stuck,
                Err(stop) => stop.into(),
            }
        };
        Outcome::new(claim).with_nodes(meter.nodes()).with_guesses(meter.nodes()).with_trials(0)
    }
}
