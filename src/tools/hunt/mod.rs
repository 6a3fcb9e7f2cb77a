//! Searching for the puzzles that cost a solver most.
//!
//! The search is evolutionary. Each round makes mutants ([`mutate`]) of the costliest puzzles so far
//! ([`ranking`]), takes a few more of the starting puzzles, and has the solver attempt them all. A
//! round depends only on the seed and the rounds before it, never on the number of threads.

mod estimate;
mod mutate;
mod ranking;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

pub(crate) use ranking::Find;

use self::mutate::{Breeder, Specimen};
use self::ranking::Ranking;
use crate::base::random::{Rng, derive_seed};
use crate::puzzle::{Shape, verify};
use crate::solver::{Claim, Contestant, Goal, Limits, Meter, Solver, Task};

const MUTANTS_A_ROUND: usize = 16;
const STARTERS_A_ROUND: usize = 8;
/// The ranks from which parents are drawn.
const PARENTS: usize = 64;
/// From so many nodes, an attempt costs more than screening mutants by an [`estimate`].
const SCREENING_FROM: u64 = 1_000_000;
/// Screening stops at so many times the parent's nodes, so that the attempt can still be finished.
const SCREENING_GAIN: f64 = 8.0;

/// The solver is not slow on some puzzle, but broken.
#[derive(Debug, thiserror::Error)]
#[error("the solver {misdeed} on {puzzle}")]
pub(crate) struct Broken {
    misdeed: String,
    puzzle: String,
}

/// What to hunt for.
#[derive(Clone)]
pub(crate) struct Quarry {
    pub(crate) contestant: Contestant,
    pub(crate) goal: Goal,
    /// On each attempt. The time limit is replaced by the time left to the deadline.
    pub(crate) limits: Limits,
    pub(crate) deadline: Option<Instant>,
    pub(crate) seed: u64,
}

/// A search in progress, on the rayon pool that it was made in.
pub(crate) struct Hunt {
    quarry: Quarry,
    /// The starting puzzles not yet attempted.
    starters: Vec<[u8; 81]>,
    ranking: Ranking,
    /// One for each thread.
    workers: Vec<Mutex<(Box<dyn Solver>, Breeder)>>,
    pub(crate) rounds: u64,
    pub(crate) attempts: u64,
}

impl Hunt {
    /// A hunt that remembers the `keep` worst puzzles.
    pub(crate) fn new(quarry: Quarry, mut starters: Vec<[u8; 81]>, keep: usize) -> Result<Self> {
        Rng::new(quarry.seed).shuffle(&mut starters);
        let worker = |_| Ok(Mutex::new((quarry.contestant.build(Shape::CLASSIC)?, Breeder::new())));
        let workers = (0..rayon::current_num_threads()).map(worker).collect::<Result<_>>()?;
        Ok(Self {
            quarry,
            starters,
            ranking: Ranking::new(keep.max(PARENTS)),
            workers,
            rounds: 0,
            attempts: 0,
        })
    }

    /// The costliest puzzles so far, worst first. No two are the same up to symmetry.
    pub(crate) fn worst(&self) -> impl Iterator<Item = &Find> {
        (0..).map_while(|rank| self.ranking.get(rank))
    }

    /// Whether the deadline has passed or the user has interrupted.
    pub(crate) fn must_stop(&self) -> bool {
        self.quarry.limits.is_cancelled() || self.quarry.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Runs one round. It counts in [`Self::rounds`] only if it was not cut short.
    pub(crate) fn round(&mut self) -> Result<()> {
        if self.starters.is_empty() && self.ranking.len() == 0 {
            bail!("none of the starting puzzles has exactly one solution");
        }
        let starters = self.starters.split_off(self.starters.len().saturating_sub(STARTERS_A_ROUND));
        let round_seed = derive_seed(self.quarry.seed, self.rounds);
        let try_candidate = |number: usize| {
            let worker = &self.workers[rayon::current_thread_index().unwrap_or(0)];
            let (solver, breeder) = &mut *worker.lock().unwrap_or_else(PoisonError::into_inner);
            let rng = &mut Rng::new(derive_seed(round_seed, number as u64));
            let specimen = match starters.get(number) {
                Some(&cells) => breeder.first_proper(&[cells]),
                None => self.parent(rng).map(|parent| offspring(parent, breeder, rng)),
            };
            specimen.filter(|_| !self.must_stop()).map(|specimen| self.attempt(solver.as_mut(), specimen))
        };
        let candidates = (0..starters.len() + MUTANTS_A_ROUND).into_par_iter().with_max_len(1);
        for find in candidates.filter_map(try_candidate).collect::<Vec<_>>() {
            self.ranking.offer(find?);
            self.attempts += 1;
        }
        self.rounds += u64::from(!self.must_stop());
        Ok(())
    }

    /// One of the worst puzzles, the very worst most often.
    fn parent(&self, rng: &mut Rng) -> Option<&Find> {
        let rank =
            (0..3).fold(self.ranking.len().min(PARENTS).checked_sub(1)?, |rank, _| rng.below(rank + 1));
        self.ranking.get(rank)
    }

    fn attempt(&self, solver: &mut dyn Solver, specimen: Specimen) -> Result<Find> {
        let Quarry { contestant, goal, limits, deadline, seed } = &self.quarry;
        let timeout = deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let limits = Limits { timeout, ..limits.clone() };
        let (puzzle, mut answer) = (specimen.puzzle(), [0; 81]);
        let broken = |misdeed: &str| Broken { misdeed: misdeed.to_owned(), puzzle: puzzle.to_string() };
        let solve = || solver.solve(Task::new(puzzle, *goal, *seed), &mut Meter::new(&limits), &mut answer);
        let outcome = catch_unwind(AssertUnwindSafe(solve)).map_err(|_| broken("crashed"))?;
        match outcome.claim {
            Claim::Solved(1) => {
                verify(puzzle, &answer).map_err(|fault| broken(&format!("is wrong ({fault})")))?
            }
            Claim::Solved(_) | Claim::NoSolution => bail!(broken("miscounts the solutions")),
            Claim::Crashed => bail!(broken("crashed")),
            Claim::Unsupported => bail!("solver `{}` does not support {puzzle}", contestant.label),
            Claim::Stuck | Claim::Stopped(_) => {}
        }
        let nodes =
            outcome.nodes.with_context(|| format!("solver `{}` counts no nodes", contestant.label))?;
        Ok(Find { specimen, nodes, finished: outcome.claim == Claim::Solved(1) })
    }
}

/// Half the mutants of a costly puzzle stay unscreened, since the estimate does not fit every solver.
fn offspring(parent: &Find, breeder: &mut Breeder, rng: &mut Rng) -> Specimen {
    if parent.nodes >= SCREENING_FROM && rng.chance(0.5) {
        breeder.aimed_mutant(&parent.specimen, SCREENING_GAIN * parent.nodes as f64, rng)
    } else {
        breeder.mutant(&parent.specimen, rng)
    }
}
