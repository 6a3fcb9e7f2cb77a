//! One thread's part: timing a solver on a chunk, then judging what it said.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::plan::Plan;
use super::yardstick;
use crate::base::error::Result;
use crate::base::limit::nanoseconds;
use crate::base::random::Rng;
use crate::puzzle::{Batch, Puzzles, Shape, Symmetry};
use crate::referee::{Attempts, Instance, Panel, Status, judge};
use crate::results::folder::{Attempt, Chunk};
use crate::solver::{Contestant, Goal, Limits};

const WARM_UP: Duration = Duration::from_millis(3);

/// A chunk that has been attempted and judged.
pub(super) struct Judged {
    pub(super) chunk: Chunk,
    pub(super) attempts: Vec<Attempt>,
    /// Its first wrong answer or crash, in words.
    pub(super) fault: Option<String>,
    pub(super) checking_time: Duration,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan,
    limits: Limits,
    panel: Panel,
    instances: HashMap<(usize, Shape), Instance>,
    puzzles: Puzzles,
    attempts: Attempts,
}

impl<'a> Worker<'a> {
    pub(super) fn new(plan: &'a Plan, limits: Limits) -> Self {
        let (instances, puzzles, attempts) = Default::default();
        Self { plan, panel: Panel::new(&limits), limits, instances, puzzles, attempts }
    }

    /// Checking may take `allowance`. `None` if the run was interrupted meanwhile.
    pub(super) fn attempt(
        &mut self,
        mut chunk: Chunk,
        allowance: Option<Duration>,
    ) -> Result<Option<Judged>> {
        self.plan.fetch(chunk.group, self.plan.positions(&chunk), chunk.repeat, &mut self.puzzles);
        let (contestant, puzzles) = (&self.plan.contestants[chunk.solver], self.puzzles.batch());
        self.attempts.prepare(puzzles, self.plan.seeds(chunk.solver, chunk.repeat, puzzles));
        if contestant.supports(puzzles, self.plan.goal()) {
            self.time(&mut chunk, contestant)?;
        } else {
            self.attempts.mark_unsupported();
        }
        let judged = self.judge_all(chunk, contestant, allowance)?;
        Ok((!self.limits.is_cancelled()).then_some(judged))
    }

    fn time(&mut self, chunk: &mut Chunk, contestant: &Contestant) -> Result<()> {
        let (puzzles, goal) = (self.puzzles.batch(), self.plan.goal());
        let instance = match self.instances.entry((chunk.solver, puzzles.shape())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(warmed_up(contestant, puzzles, goal, &self.limits)?),
        };
        chunk.reference_ns = Some(yardstick::measure());
        let cpu_start = ThreadTime::try_now().ok().filter(|_| contestant.algorithm.in_process);
        let start = Instant::now();
        chunk.time_ns = Some(instance.attempt_timed(puzzles, goal, &self.limits, &mut self.attempts)?);
        chunk.wall_ns = nanoseconds(start.elapsed());
        chunk.cpu_ns = cpu_start.and_then(|start| start.try_elapsed().ok()).map(nanoseconds);
        Ok(())
    }

    fn judge_all(
        &mut self,
        mut chunk: Chunk,
        contestant: &Contestant,
        allowance: Option<Duration>,
    ) -> Result<Judged> {
        let (puzzles, positions) = (self.puzzles.batch(), self.plan.positions(&chunk));
        let (corpus, known_counts) = self.plan.dataset_of(chunk.group);
        let (goal, timeout_ns) = (self.plan.goal(), self.limits.timeout.map_or(u64::MAX, nanoseconds));
        let (mut attempts, mut fault, start) = (Vec::with_capacity(positions.len()), None, Instant::now());
        self.panel.deadline = allowance.and_then(|allowance| start.checked_add(allowance));
        for (index, &position) in positions.iter().enumerate() {
            let reply = self.attempts.reply(puzzles, index);
            let (puzzle, outcome) = (reply.puzzle, reply.outcome);
            let count =
                |limit| self.panel.count(contestant, puzzle, limit, Some(&known_counts[position as usize]));
            let verdict = judge(reply, goal, count)?;
            if let (Some(what), None) = (verdict.fault, &fault) {
                let (solver, dataset) = (&contestant.label, &corpus.info.name);
                fault = Some(format!(
                    "`{solver}` failed on puzzle {} of {dataset}: {what}\n  {puzzle}",
                    position + 1
                ));
            }
            let time_ns = outcome.time_ns.filter(|_| !contestant.algorithm.batched);
            // The clock is read only now and then, so an answer can arrive after the limit.
            let is_late = verdict.status.is_success() && time_ns > Some(timeout_ns);
            attempts.push(Attempt {
                puzzle: position + 1,
                status: if is_late { Status::Timeout } else { verdict.status },
                time_ns,
                nodes: outcome.nodes,
                guesses: outcome.guesses,
                trials: outcome.trials,
                clues: puzzle.clues() as u16,
                rating: corpus.rating(position),
                space_log10: outcome.space_log10.filter(|space| space.is_finite()),
            });
        }
        chunk.successes = attempts.iter().filter(|attempt| attempt.status.is_success()).count() as u32;
        chunk.nodes = attempts.iter().filter_map(|attempt| attempt.nodes).reduce(u64::saturating_add);
        Ok(Judged { chunk, attempts, fault, checking_time: start.elapsed() })
    }
}

/// A new instance that has spent a moment on other scrambles of these puzzles.
fn warmed_up(contestant: &Contestant, puzzles: Batch<'_>, goal: Goal, limits: &Limits) -> Result<Instance> {
    let mut instance = Instance::new(contestant, puzzles.shape())?;
    let limits = Limits { timeout: Some(WARM_UP), ..limits.clone() };
    let (mut rng, mut scrambled, mut attempts) = (Rng::new(0), Puzzles::default(), Attempts::default());
    let (start, most) = (Instant::now(), if contestant.algorithm.in_process { 256 } else { 0 });
    for index in (0..puzzles.len()).cycle().take(most).take_while(|_| start.elapsed() < WARM_UP) {
        scrambled.clear();
        Symmetry::random(puzzles.shape(), &mut rng).apply(puzzles.get(index), &mut scrambled);
        attempts.prepare(scrambled.batch(), [0]);
        instance.attempt_timed(scrambled.batch(), goal, &limits, &mut attempts)?;
    }
    Ok(instance)
}
