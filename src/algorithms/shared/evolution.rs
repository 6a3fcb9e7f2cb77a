//! The genetic algorithm that `genetic` and `memetic` share.
//!
//! The individuals are [fillings](super::filling), and the fewer conflicts one has, the fitter it
//! is. Each generation keeps the best few and breeds the rest: two parents win a tournament each,
//! the child takes every box from one or the other, and a mutation swaps two digits in a box. When
//! the best stops improving, the search restarts from a random population. The two solvers differ
//! in their [`LocalSearch`]: what is done to a new individual before it is evaluated.

use super::filling::FillingSpace;
use crate::base::bits::Members;
use crate::base::random::Rng;
use crate::puzzle::Shape;
use crate::solver::{Algorithm, Claim, Event, Meter, Outcome, Parameter, Settings, Solver, Stop, Task};

/// What a solver does with each new individual.
pub(crate) trait LocalSearch: Send {
    /// Returns the conflicts of `filling`, which it may first improve.
    fn improve(
        &mut self,
        space: &FillingSpace,
        filling: &mut [u8],
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<u32, Stop>;
}

/// The parameters of the genetic algorithm, whose help is in [`Genetics::declare`].
#[derive(Clone, Copy)]
pub(crate) struct Genetics {
    pub(crate) population: usize,
    pub(crate) elite: usize,
    pub(crate) tournament: usize,
    pub(crate) crossover: f64,
    pub(crate) mutation: f64,
    pub(crate) swaps: usize,
    pub(crate) stagnation: u64,
    pub(crate) restarts: u64,
}

impl Genetics {
    /// Adds the parameters to `algorithm`, with these values as their defaults.
    pub(crate) fn declare(self, algorithm: Algorithm) -> Algorithm {
        let count = |name, default: usize, range, help| Parameter::integer(name, default as u64, range, help);
        let chance = |name, default, help| Parameter::real(name, default, 0.0..=1.0, help);
        [
            count("population", self.population, 2..=10_000, "grids in each generation"),
            count("elite", self.elite, 0..=9_999, "best grids that pass unchanged to the next generation"),
            count("tournament", self.tournament, 1..=100, "grids drawn at random, of which the best breeds"),
            chance("crossover", self.crossover, "chance that a child mixes the boxes of two parents"),
            chance("mutation", self.mutation, "chance that a child is mutated"),
            count("swaps", self.swaps, 1..=100, "most swaps in one mutation"),
            Parameter::integer(
                "stagnation",
                self.stagnation,
                1..=u64::MAX,
                "generations without a better grid before a restart",
            ),
            Parameter::integer("restarts", self.restarts, 0..=u64::MAX, "restarts before giving up"),
        ]
        .into_iter()
        .fold(algorithm.incomplete().stochastic().any_size(), Algorithm::parameter)
    }

    fn read(settings: &Settings) -> Result<Self, String> {
        let count = |name| settings.integer(name) as usize;
        let population = count("population");
        let (elite, tournament) = (count("elite"), count("tournament"));
        if elite >= population {
            return Err(format!(
                "`elite` ({elite}) must be less than `population` ({population}), or no child is born"
            ));
        }
        if tournament > population {
            return Err(format!("`tournament` ({tournament}) must be at most `population` ({population})"));
        }
        Ok(Self {
            population,
            elite,
            tournament,
            crossover: settings.real("crossover"),
            mutation: settings.real("mutation"),
            swaps: count("swaps"),
            stagnation: settings.integer("stagnation"),
            restarts: settings.integer("restarts"),
        })
    }
}

/// The fillings of one generation, back to back, and the conflicts of each.
struct Generation {
    fillings: Vec<u8>,
    /// The length of one filling.
    blanks: usize,
    conflicts: Vec<u32>,
}

impl Generation {
    fn new(population: usize, shape: Shape) -> Self {
        Self { fillings: vec![0; population * shape.cells()], blanks: 0, conflicts: vec![0; population] }
    }

    fn get(&self, individual: usize) -> &[u8] {
        &self.fillings[individual * self.blanks..][..self.blanks]
    }

    fn get_mut(&mut self, individual: usize) -> &mut [u8] {
        &mut self.fillings[individual * self.blanks..][..self.blanks]
    }

    /// The best of `size` individuals drawn at random.
    fn tournament_winner(&self, size: usize, rng: &mut Rng) -> &[u8] {
        let entrants = (0..size).map(|_| rng.below(self.conflicts.len()));
        self.get(entrants.min_by_key(|&entrant| self.conflicts[entrant]).unwrap_or(0))
    }

    /// Moves the best `count` individuals to the front of `ranking`, in order.
    fn rank_best(&self, count: usize, ranking: &mut [usize]) {
        // Ties go to the later individual, so that a child displaces an equally fit elder. No two
        // keys are equal, so the result does not depend on the standard library's algorithms.
        let rank = |&individual: &usize| (self.conflicts[individual], std::cmp::Reverse(individual));
        ranking.select_nth_unstable_by_key(count, rank);
        ranking[..count].sort_unstable_by_key(rank);
    }

    /// Writes a child of this generation.
    fn breed(&self, child: &mut [u8], space: &FillingSpace, genetics: &Genetics, rng: &mut Rng) {
        child.copy_from_slice(self.tournament_winner(genetics.tournament, rng));
        if rng.chance(genetics.crossover) {
            let other_parent = self.tournament_winner(genetics.tournament, rng);
            for index in Members(rng.next_u64() & ((1 << space.boxes().len()) - 1)) {
                let blanks = space.boxes()[index].clone();
                child[blanks.clone()].copy_from_slice(&other_parent[blanks]);
            }
        }
        if rng.chance(genetics.mutation) {
            for _ in 0..=rng.below(genetics.swaps) {
                let (first, second) = space.random_pair(rng);
                child.swap(first, second);
            }
        }
    }
}

/// A genetic algorithm and its memory.
pub(crate) struct Evolution<L> {
    genetics: Genetics,
    local_search: L,
    parents: Generation,
    children: Generation,
    /// The indices of the parents, of which the elite are moved to the front.
    ranking: Vec<usize>,
    shows_best: bool,
}

/// What one attempt works with.
struct Attempt<'a, 'm> {
    space: &'a FillingSpace,
    rng: Rng,
    meter: &'a mut Meter<'m>,
    observe: &'a mut dyn FnMut(Event),
}

impl<L: LocalSearch + 'static> Evolution<L> {
    pub(crate) fn build(
        settings: &Settings,
        shape: Shape,
        local_search: L,
    ) -> Result<Box<dyn Solver>, String> {
        let genetics = Genetics::read(settings)?;
        Ok(Box::new(Self {
            genetics,
            local_search,
            parents: Generation::new(genetics.population, shape),
            children: Generation::new(genetics.population, shape),
            ranking: (0..genetics.population).collect(),
            shows_best: false,
        }))
    }

    fn attempt(
        &mut self,
        task: Task<'_>,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        observe: &mut dyn FnMut(Event),
    ) -> Outcome {
        if task.puzzle.has_conflict() {
            return Outcome::new(Claim::NoSolution).with_nodes(0);
        }
        let space = FillingSpace::new(task.puzzle);
        (self.parents.blanks, self.children.blanks) = (space.blanks(), space.blanks());
        let claim =
            match self.evolve(&mut Attempt { space: &space, rng: Rng::new(task.seed), meter, observe }) {
                Ok(Some(winner)) => {
                    space.write(task.puzzle, self.children.get(winner), answer);
                    Claim::Solved(1)
                }
                Ok(None) => Claim::Stuck,
                Err(stop) => stop.into(),
            };
        Outcome::new(claim).with_nodes(meter.nodes())
    }

    /// Returns the child that has no conflict, or `None` on giving up.
    fn evolve(&mut self, attempt: &mut Attempt<'_, '_>) -> Result<Option<usize>, Stop> {
        for _ in 0..=self.genetics.restarts {
            let (mut record, mut stagnant) = (u32::MAX, 0);
            while stagnant < self.genetics.stagnation {
                let (fittest, best) = self.next_generation(attempt, record == u32::MAX)?;
                if self.shows_best {
                    let grid = attempt.space.cells().zip(self.children.get(fittest));
                    grid.for_each(|(cell, &digit)| (attempt.observe)(Event::Best { cell, digit }));
                }
                (attempt.observe)(Event::Generation { best });
                if best == 0 {
                    return Ok(Some(fittest));
                }
                if attempt.space.boxes().is_empty() {
                    // The puzzle has one filling, and it is wrong.
                    return Ok(None);
                }
                (record, stagnant) = if best < record { (best, 0) } else { (record, stagnant + 1) };
                std::mem::swap(&mut self.parents, &mut self.children);
            }
        }
        Ok(None)
    }

    /// Makes the children, at random if they are `founders`, and stops early at a solution.
    /// Returns the fittest and its conflicts.
    fn next_generation(
        &mut self,
        attempt: &mut Attempt<'_, '_>,
        founders: bool,
    ) -> Result<(usize, u32), Stop> {
        let Attempt { space, rng, meter, .. } = attempt;
        let kept = if founders { 0 } else { self.keep_elite(meter)? };
        for individual in kept..self.genetics.population {
            meter.tick()?;
            let child = self.children.get_mut(individual);
            if founders {
                space.randomise(child, rng);
            } else {
                self.parents.breed(child, space, &self.genetics, rng);
            }
            let conflicts = self.local_search.improve(space, child, rng, meter)?;
            if conflicts == 0 {
                return Ok((individual, 0));
            }
            self.children.conflicts[individual] = conflicts;
        }
        let everyone = self.children.conflicts.iter().copied().enumerate();
        Ok(everyone.min_by_key(|&(_, conflicts)| conflicts).unwrap_or((0, u32::MAX)))
    }

    /// Copies the best parents to the front of the children, and returns how many.
    fn keep_elite(&mut self, meter: &mut Meter<'_>) -> Result<usize, Stop> {
        const MANY: usize = 32;
        let elite = self.genetics.elite;
        if elite >= MANY {
            // Copies are not nodes, so the meter does not see the time that they take.
            meter.check_clock()?;
        }
        self.parents.rank_best(elite, &mut self.ranking);
        for (child, &parent) in self.ranking[..elite].iter().enumerate() {
            self.children.get_mut(child).copy_from_slice(self.parents.get(parent));
            self.children.conflicts[child] = self.parents.conflicts[parent];
        }
        Ok(elite)
    }
}

impl<L: LocalSearch + 'static> Solver for Evolution<L> {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        self.attempt(task, meter, answer, &mut |_| {})
    }

    fn trace(
        &mut self,
        task: Task<'_>,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        observe: &mut dyn FnMut(Event),
    ) -> Option<Outcome> {
        Some(self.attempt(task, meter, answer, observe))
    }

    fn show_best_grids(&mut self) {
        self.shows_best = true;
    }
}
