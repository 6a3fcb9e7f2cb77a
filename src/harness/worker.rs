//! One thread's part: timing a solver on a chunk, then judging what it said.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use cpu_time::ThreadTime;

use super::judge::{Judge, Verdict};
use super::trial::{Sheet, Trial};
use super::{Plan, yardstick};
use crate::base::limit::nanoseconds;
use crate::puzzle::{Puzzles, Shape};
use crate::results::folder::{Attempt, Chunk, Status};
use crate::solver::{Contestant, Limits, Solver};

/// A chunk that has been attempted and judged.
pub(super) struct Judged {
    pub(super) chunk: Chunk,
    pub(super) attempts: Vec<Attempt>,
    /// Its first wrong answer or crash, in words.
    pub(super) fault: Option<String>,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan,
    limits: &'a Limits,
    judge: Judge,
    instances: HashMap<(usize, Shape), Box<dyn Solver>>,
    puzzles: Puzzles,
    sheet: Sheet,
}

impl<'a> Worker<'a> {
    pub(super) fn new(plan: &'a Plan, limits: &'a Limits) -> Result<Self> {
        Ok(Self {
            plan,
            limits,
            judge: Judge::new(plan.goal(), limits)?,
            instances: HashMap::new(),
            puzzles: Puzzles::default(),
            sheet: Sheet::default(),
        })
    }

    /// `None` if the run was interrupted meanwhile.
    pub(super) fn attempt(&mut self, mut chunk: Chunk) -> Result<Option<Judged>> {
        self.plan.fetch(chunk.group, self.plan.positions(&chunk), chunk.repeat, &mut self.puzzles);
        let contestant = &self.plan.contestants[chunk.solver];
        self.sheet.reset(self.puzzles.batch());
        if contestant.supports(self.puzzles.batch(), self.plan.goal()) {
            self.plan.fill_seeds(chunk.solver, chunk.repeat, self.puzzles.batch(), &mut self.sheet.seeds);
            self.time(&mut chunk, contestant)?;
        }
        // Ctrl-C reaches other programs too, and what it does to them is not their fault.
        if self.limits.is_cancelled() { Ok(None) } else { self.judge_all(chunk, contestant) }
    }

    fn time(&mut self, chunk: &mut Chunk, contestant: &Contestant) -> Result<()> {
        let puzzles = self.puzzles.batch();
        let trial = Trial { contestant, goal: self.plan.goal(), limits: self.limits };
        let mut solver = match self.instances.remove(&(chunk.solver, puzzles.shape())) {
            Some(solver) => solver,
            None => trial.warmed_instance(puzzles)?,
        };
        chunk.reference_ns = Some(yardstick::measure());
        let cpu_start = ThreadTime::try_now().ok().filter(|_| contestant.algorithm.external.is_none());
        let start = Instant::now();
        chunk.time_ns = Some(trial.run(&mut solver, puzzles, &mut self.sheet)?);
        chunk.wall_ns = nanoseconds(start.elapsed());
        chunk.cpu_ns = cpu_start.and_then(|start| start.try_elapsed().ok()).map(nanoseconds);
        self.instances.insert((chunk.solver, puzzles.shape()), solver);
        Ok(())
    }

    fn judge_all(&mut self, mut chunk: Chunk, contestant: &Contestant) -> Result<Option<Judged>> {
        let (puzzles, positions) = (self.puzzles.batch(), self.plan.positions(&chunk));
        let (corpus, rulings) = self.plan.dataset_of(chunk.group);
        let timeout_ns = self.limits.timeout.map_or(u64::MAX, nanoseconds);
        let answers = self.sheet.answers.chunks_exact(puzzles.shape().cells());
        let mut attempts = Vec::with_capacity(positions.len());
        let mut fault = None;
        for (((puzzle, answer), outcome), &position) in
            puzzles.iter().zip(answers).zip(&self.sheet.outcomes).zip(positions)
        {
            let time_ns = outcome.time_ns.filter(|_| !contestant.algorithm.batched);
            let mut describe = |what: &str| {
                let place = format!("puzzle {} of {}", position + 1, corpus.info.name);
                fault.get_or_insert_with(|| {
                    format!("`{}` failed on {place}: {what}\n  {puzzle}", contestant.label)
                });
            };
            let status = match self.judge.judge(
                contestant,
                puzzle,
                outcome.claim,
                answer,
                &rulings[position as usize],
            )? {
                Verdict::Cancelled => return Ok(None),
                Verdict::Wrong(reason) => {
                    describe(&reason);
                    Status::Wrong
                }
                Verdict::Is(Status::Crashed) => {
                    describe(self.sheet.panic.as_deref().unwrap_or("it crashed"));
                    Status::Crashed
                }
                // The clock is read only now and then, so an answer can arrive after the limit.
                Verdict::Is(status) if status.is_success() && time_ns > Some(timeout_ns) => Status::Timeout,
                Verdict::Is(status) => status,
            };
            attempts.push(Attempt {
                puzzle: position + 1,
                status,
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
        Ok(Some(Judged { chunk, attempts, fault }))
    }
}
