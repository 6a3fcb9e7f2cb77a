//! One thread's part: timing a solver for a turn, then judging what it said.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::judged::Judged;
use super::plan::Plan;
use super::schedule::Turn;
use super::yardstick;
use crate::base::error::Result;
use crate::base::limit::nanoseconds;
use crate::base::random::Rng;
use crate::puzzle::{Batch, Puzzles, Shape, Symmetry};
use crate::referee::{Attempts, Instance, Panel, Status, judge};
use crate::results::folder::{Attempt, Chunk};
use crate::solver::{Contestant, Counter, Goal, Limits, Outcome, Readings};

const WARM_UP: Duration = Duration::from_millis(3);

/// What came of a turn.
pub(super) struct Played {
    /// One for each of its chunks.
    pub(super) parts: Vec<Judged>,
    pub(super) time: Duration,
    pub(super) checking_time: Duration,
    /// Whether the solver's instance was new.
    pub(super) started: bool,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan,
    limits: Limits,
    panel: Panel,
    instances: HashMap<(usize, Shape), Instance>,
    /// The [`start`](crate::results::folder::RunSettings::start_of) that they belong to.
    start: u32,
    puzzles: Puzzles,
    attempts: Attempts,
}

impl<'a> Worker<'a> {
    pub(super) fn new(plan: &'a Plan, limits: Limits) -> Self {
        let (instances, puzzles, attempts) = Default::default();
        Self { plan, panel: Panel::new(&limits), limits, instances, start: 0, puzzles, attempts }
    }

    /// Checking may take `allowance`. `None` if the run was interrupted meanwhile.
    pub(super) fn play(&mut self, turn: &Turn, allowance: Option<Duration>) -> Result<Option<Played>> {
        let mut whole =
            Chunk { offset: turn.places.start, puzzles: turn.places.len() as u32, ..turn.chunks[0] };
        let start = self.plan.manifest.settings.start_of(whole.repeat);
        if std::mem::replace(&mut self.start, start) != start {
            // All go before any is built, so that none inherits its own place in memory.
            self.instances.clear();
        }
        self.plan.fetch(whole.group, self.plan.positions(&whole), whole.repeat, &mut self.puzzles);
        let (contestant, puzzles) = (&self.plan.contestants[whole.solver], self.puzzles.batch());
        self.attempts.prepare(puzzles, self.plan.seeds(whole.solver, whole.repeat, puzzles));
        let instances = self.instances.len();
        if contestant.supports(puzzles, self.plan.goal()) {
            self.time(&mut whole, contestant)?;
        } else {
            self.attempts.mark_unsupported();
        }
        let began = Instant::now();
        self.panel.deadline = allowance.and_then(|allowance| began.checked_add(allowance));
        let parts =
            turn.parts().map(|part| self.judge_part(part, &whole, contestant)).collect::<Result<_>>()?;
        let (time, started) = (Duration::from_nanos(whole.wall_ns), self.instances.len() > instances);
        Ok((!self.limits.is_cancelled()).then(|| Played {
            parts,
            time,
            checking_time: began.elapsed(),
            started,
        }))
    }

    fn time(&mut self, turn: &mut Chunk, contestant: &Contestant) -> Result<()> {
        let (puzzles, goal) = (self.puzzles.batch(), self.plan.goal());
        let instance = match self.instances.entry((turn.solver, puzzles.shape())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(warmed_up(contestant, puzzles, goal, &self.limits)?),
        };
        turn.reference_ns = Some(yardstick::measure());
        let cpu_start = ThreadTime::try_now().ok();
        let start = Instant::now();
        turn.time_ns = Some(instance.attempt_timed(puzzles, goal, &self.limits, &mut self.attempts)?);
        turn.wall_ns = nanoseconds(start.elapsed());
        let cpu_ns = cpu_start.and_then(|start| start.try_elapsed().ok()).map(nanoseconds);
        turn.cpu_ns = cpu_ns.filter(|_| contestant.algorithm.in_process);
        let Readings { counters, peak_bytes, mut waited_ns } = instance.readings();
        if self.plan.pins && !contestant.algorithm.in_process {
            // Waiting for this thread is no sign of a busy machine. The program may be waiting still, to
            // go back to sleep, which it must not do in another solver's turn.
            waited_ns = waited_ns.map(|waited| waited.saturating_sub(cpu_ns.unwrap_or(0)));
            std::thread::yield_now();
        }
        (self.attempts.counters, turn.peak_bytes, turn.waited_ns) = (counters, peak_bytes, waited_ns);
        Ok(())
    }

    fn judge_part(&mut self, part: Chunk, turn: &Chunk, contestant: &Contestant) -> Result<Judged> {
        let (puzzles, positions) = (self.puzzles.batch(), self.plan.positions(&part));
        let indices = (part.offset - turn.offset) as usize..(part.end() - turn.offset) as usize;
        let mut chunk = share_of(turn, part, &self.attempts.outcomes[indices.clone()]);
        let (corpus, known_counts) = self.plan.dataset_of(chunk.group);
        let (goal, timeout_ns) = (self.plan.goal(), self.limits.timeout.map_or(u64::MAX, nanoseconds));
        let (mut attempts, mut fault) = (Vec::with_capacity(positions.len()), None);
        for (index, &position) in indices.clone().zip(positions) {
            let reply = self.attempts.reply(puzzles, index);
            let (puzzle, outcome) = (reply.puzzle, reply.outcome);
            let count =
                |limit| self.panel.count(contestant, puzzle, limit, Some(&known_counts[position as usize]));
            let verdict = judge(&reply, goal, count)?;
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
        let counters = (self.attempts.counters.iter().filter(|counter| indices.contains(&counter.attempt)))
            .map(|counter| Counter { attempt: counter.attempt - indices.start, ..counter.clone() })
            .collect();
        Ok(Judged { chunk, attempts, counters, fault })
    }
}

/// A part of a turn, with its share of what was measured for the whole.
fn share_of(turn: &Chunk, part: Chunk, outcomes: &[Outcome]) -> Chunk {
    if part.puzzles == turn.puzzles {
        return *turn;
    }
    let time_ns = outcomes.iter().filter_map(|outcome| outcome.time_ns).fold(0, u64::saturating_add);
    let (own, all) = match turn.time_ns {
        Some(all @ 1..) => (time_ns, all),
        _ => (part.puzzles.into(), turn.puzzles.into()),
    };
    let share = |time: u64| (u128::from(time) * u128::from(own) / u128::from(all)) as u64;
    Chunk {
        time_ns: turn.time_ns.and(Some(time_ns)),
        wall_ns: share(turn.wall_ns),
        cpu_ns: turn.cpu_ns.map(share),
        waited_ns: turn.waited_ns.map(share),
        reference_ns: turn.reference_ns,
        peak_bytes: turn.peak_bytes,
        ..part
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
