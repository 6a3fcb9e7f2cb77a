//! One evolutionary search.
//!
//! Each round makes mutants of the costliest puzzles so far, takes a few more of the starting puzzles,
//! and has the solver attempt them all. A round depends only on the seed and the rounds before it,
//! never on the number of threads.

use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;

use super::mutate::{Mutator, ProperPuzzle};
use super::ranking::{Find, Ranking};
use crate::base::error::{Result, bail};
use crate::base::random::{Rng, derive_seed};
use crate::base::workers::lock;
use crate::referee::{Instance, Status, judge};
use crate::solver::{Claim, Goal, Limits, Task};

const MUTANTS_A_ROUND: usize = 16;
const STARTERS_A_ROUND: usize = 8;
/// The ranks from which parents are drawn.
const PARENTS: usize = 64;
/// From so many nodes, an attempt costs more than screening mutants by an `estimate`.
const SCREENING_FROM: u64 = 1_000_000;
/// Screening stops at so many times the parent's nodes, so that the attempt can still be finished.
const SCREENING_GAIN: f64 = 8.0;

/// What all the climbs of a hunt share.
pub(crate) struct Setup<'a> {
    pub(super) solver: &'a str,
    pub(super) goal: Goal,
    /// On each attempt. The time limit is replaced by the time left to the deadline.
    pub(super) limits: Limits,
    pub(super) starters: Vec<[u8; 81]>,
    pub(super) pool: rayon::ThreadPool,
    /// One for each thread.
    pub(super) workers: Vec<Mutex<(Instance, Mutator)>>,
}

pub(super) struct Climb<'a> {
    setup: &'a Setup<'a>,
    seed: u64,
    deadline: Option<Instant>,
    /// The indices of the starting puzzles not yet attempted, and what draws from them.
    undrawn: (Vec<u32>, Rng),
    ranking: Ranking,
    pub(super) rounds: u64,
    pub(super) attempts: u64,
}

impl<'a> Climb<'a> {
    /// A climb that remembers the `keep` worst puzzles.
    pub(super) fn new(setup: &'a Setup<'a>, seed: u64, deadline: Option<Instant>, keep: usize) -> Self {
        let undrawn = ((0..setup.starters.len() as u32).collect(), Rng::new(seed));
        Self {
            setup,
            seed,
            deadline,
            undrawn,
            ranking: Ranking::new(keep.max(PARENTS)),
            rounds: 0,
            attempts: 0,
        }
    }

    /// The costliest puzzles so far, worst first. No two are the same up to symmetry.
    pub(super) fn worst(&self) -> impl Iterator<Item = &Find> {
        (0..).map_while(|rank| self.ranking.get(rank))
    }

    /// Whether the deadline has passed or the user has interrupted.
    pub(super) fn must_stop(&self) -> bool {
        self.setup.limits.is_cancelled() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Runs one round. It counts in [`Self::rounds`] only if it was not cut short.
    pub(super) fn round(&mut self) -> Result<()> {
        let (undrawn, rng) = &mut self.undrawn;
        let draw = || (!undrawn.is_empty()).then(|| undrawn.swap_remove(rng.below(undrawn.len())));
        let starters = Vec::from_iter(std::iter::from_fn(draw).take(STARTERS_A_ROUND));
        let round_seed = derive_seed(self.seed, self.rounds);
        let try_candidate = |number: usize| {
            let (instance, mutator) =
                &mut *lock(&self.setup.workers[rayon::current_thread_index().unwrap_or(0)]);
            let rng = &mut Rng::new(derive_seed(round_seed, number as u64));
            let proper = match starters.iter().nth_back(number) {
                Some(&starter) => mutator.first_proper(&[self.setup.starters[starter as usize]]),
                None => self.parent(rng).map(|parent| offspring(parent, mutator, rng)),
            };
            proper.filter(|_| !self.must_stop()).map(|proper| self.attempt(instance, proper))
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

    fn attempt(&self, instance: &mut Instance, proper: ProperPuzzle) -> Result<Find> {
        let (&Setup { solver, goal, ref limits, .. }, puzzle) = (self.setup, proper.puzzle());
        let timeout = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let attempt =
            instance.attempt(Task::new(puzzle, goal, self.seed), &Limits { timeout, ..limits.clone() })?;
        let reply = attempt.reply(puzzle.into(), 0);
        // The mutator has proved that the puzzle has one solution.
        let verdict = judge(&reply, goal, |_| Ok(Some(1)))?;
        match (verdict.status, verdict.fault) {
            _ if limits.is_cancelled() && matches!(reply.outcome.claim, Claim::Stopped(_)) => {}
            (Status::Crashed, Some(cause)) => bail!(Fault, "the solver crashed ({cause}) on {puzzle}"),
            (_, Some(fault)) => bail!(Fault, "the solver is wrong ({fault}) on {puzzle}"),
            (Status::Unsupported, _) => bail!(Invalid, "solver `{solver}` does not support {puzzle}"),
            _ => {}
        }
        let Some(nodes) = reply.outcome.nodes else { bail!(Invalid, "solver `{solver}` counts no nodes") };
        Ok(Find { proper, nodes, finished: verdict.status == Status::Solved })
    }
}

/// Half the mutants of a costly puzzle stay unscreened, since the estimate does not fit every solver.
fn offspring(parent: &Find, mutator: &mut Mutator, rng: &mut Rng) -> ProperPuzzle {
    if parent.nodes >= SCREENING_FROM && rng.chance(0.5) {
        mutator.aimed_mutant(&parent.proper, SCREENING_GAIN * parent.nodes as f64, rng)
    } else {
        mutator.mutant(&parent.proper, rng)
    }
}
