//! Making new puzzles.
//!
//! Draft number `n` depends only on the request and on `n`: a random full grid ([`fill`]) loses
//! clues in a random order ([`dig`]), and is kept if it meets the [`plan`]. The output is the drafts
//! kept, in order, so it is the same on any number of threads and a short run starts a longer one.

mod dig;
mod fill;
mod pattern;
mod plan;
mod request;
mod span;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rayon::prelude::*;

pub(crate) use request::Request;

use self::dig::{Digger, is_large};
use self::plan::Plan;
use crate::base::limit::Limit;
use crate::base::text::{counted, thousands};
use crate::puzzle::{Batch, Fingerprint, Puzzles, Shape};

/// Jobs run in waves, which grow until one takes about this long.
const WAVE_TIME: Duration = Duration::from_millis(50);

impl Request {
    /// Hands the puzzles to `emit` in order, some at a time, working on the current rayon pool.
    /// An impossible request fails at once; a request that is too rare, after its timeout.
    pub(crate) fn stream(&self, mut emit: impl FnMut(Batch<'_>) -> Result<()>) -> Result<()> {
        let plan = Plan::new(self)?;
        let default_timeout = Duration::from_secs(if is_large(plan.shape) { 60 } else { 20 });
        let timeout = self.timeout.unwrap_or(Limit(Some(default_timeout)));
        let next_deadline = || timeout.0.and_then(|timeout| Instant::now().checked_add(timeout));
        let mut deadline = next_deadline();
        let mut waves = Waves { plan: &plan, jobs_done: 0, jobs_at_once: rayon::current_num_threads() };
        let (mut made, mut seen) = (0, HashSet::new());
        while made < self.count {
            let cells = waves.next(deadline);
            // Only small grids are few enough for the same puzzle to come twice by chance.
            let may_repeat = plan.unique && plan.shape.side() < Shape::CLASSIC.side();
            let all = Batch::new(plan.shape, &cells).iter();
            let distinct = all.filter(|&puzzle| !may_repeat || seen.insert(Fingerprint::exact(puzzle)));
            let new: Puzzles =
                distinct.take(usize::try_from(self.count - made).unwrap_or(usize::MAX)).collect();
            if !new.is_empty() {
                emit(new.batch())?;
                made += new.len() as u64;
                deadline = next_deadline();
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                bail!(
                    "made {} of {}, then gave up after {timeout} without a new one ({} in all): such \
                     puzzles are too rare to find, or do not exist; ask for a wider range, or raise --timeout",
                    thousands(made),
                    counted(self.count, "puzzle"),
                    counted(waves.jobs_done * Digger::drafts_at_once(plan.shape), "attempt"),
                );
            }
        }
        Ok(())
    }
}

/// The endless series of jobs, run in parallel some at a time.
struct Waves<'a> {
    plan: &'a Plan,
    jobs_done: u64,
    jobs_at_once: usize,
}

impl Waves<'_> {
    /// The cells of the puzzles from the next jobs, up to the first job that ran out of time.
    fn next(&mut self, deadline: Option<Instant>) -> Vec<u8> {
        let start = Instant::now();
        let dig = |digger: &mut Digger<'_>, job: usize| digger.dig(self.jobs_done + job as u64, deadline);
        let jobs: Vec<_> =
            (0..self.jobs_at_once).into_par_iter().map_init(|| Digger::new(self.plan), dig).collect();
        if start.elapsed() < WAVE_TIME / 2 {
            self.jobs_at_once *= 2;
        }
        let finished: Vec<_> = jobs.into_iter().map_while(Result::ok).collect();
        self.jobs_done += finished.len() as u64;
        finished.concat()
    }
}
