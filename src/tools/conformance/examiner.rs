//! Putting one question to a solver, and marking its reply.

use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;

use super::cases::Case;
use crate::puzzle::{Batch, Puzzles, Shape, symbol, verify};
use crate::solver::{Claim, Contestant, Goal, Limits, Meter, Outcome, Solver, Stop, Task, contain};

/// The CPU time by which an attempt may pass its limit. Far more than any solver should need.
const OVERRUN: Duration = Duration::from_millis(250);

/// What is asked about a case.
#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    Solve(Goal),
    /// Solve within this many nodes.
    Hurry(u64),
    /// Solve on this instance and on a new one, and do the same work both times.
    Repeat,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Right,
    /// A limit, or an honest admission of defeat.
    Undecided,
    Wrong(String),
}

/// A reply, or the message of a panic.
type Attempt = Result<(Outcome, Vec<u8>), String>;

pub(super) struct Examiner<'a> {
    contestant: &'a Contestant,
    limits: &'a Limits,
    seed: u64,
    shape: Shape,
    solver: Box<dyn Solver>,
    /// Whether any reply so far has given its nodes.
    pub(super) has_seen_nodes: bool,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        contestant: &'a Contestant,
        shape: Shape,
        limits: &'a Limits,
        seed: u64,
    ) -> Result<Self> {
        Ok(Self { contestant, limits, seed, shape, solver: contestant.build(shape)?, has_seen_nodes: false })
    }

    pub(super) fn ask(&mut self, question: Question, case: &Case) -> Result<Mark> {
        let (goal, nodes) = match question {
            Question::Solve(goal) => (goal, None),
            Question::Hurry(nodes) => (Goal::FIRST, Some(nodes)),
            Question::Repeat => return self.ask_twice(case),
        };
        let limits = Limits { nodes, ..self.limits.clone() };
        let began = ThreadTime::now();
        let attempt = self.attempt(case, goal, &limits)?;
        let (spent, in_process) = (began.elapsed(), self.contestant.algorithm.external.is_none());
        Ok(match (attempt, limits.timeout) {
            (Err(panic), _) => Mark::Wrong(panic),
            (_, Some(timeout)) if in_process && spent > timeout.saturating_add(OVERRUN) => {
                Mark::Wrong(format!("it went on for {spent:.1?}, and the time limit is {timeout:?}"))
            }
            (Ok((outcome, answer)), _) => match self.mark(case, goal, &limits, outcome, &answer) {
                Mark::Wrong(fault) => Mark::Wrong(fault),
                _ if nodes.is_some() && outcome.claim == Stop::NodeLimit.into() => Mark::Right,
                _ if nodes.is_some() && outcome.nodes.is_none() => Mark::Undecided,
                mark => mark,
            },
        })
    }

    /// Whether a batch is more to this solver than a loop over single calls.
    pub(super) fn has_own_batches(&self) -> bool {
        let algorithm = &self.contestant.algorithm;
        algorithm.batched || algorithm.external.as_ref().is_some_and(|external| external.self_timed)
    }

    /// Puts the cases in one batch, which is held to the same truth as single calls.
    pub(super) fn ask_together(&mut self, cases: &[&Case], goal: Goal) -> Result<Vec<Mark>> {
        let stored: Puzzles = cases.iter().map(|case| case.puzzle()).collect();
        let puzzles = if cases.is_empty() { Batch::new(self.shape, &[]) } else { stored.batch() };
        let (seeds, mut answers) = (vec![self.seed; cases.len()], vec![0; puzzles.cells().len()]);
        let mut outcomes = vec![Outcome::new(Claim::Crashed); cases.len()];
        let (solver, limits) = (&mut self.solver, self.limits);
        if let Err(panic) =
            contain(|| solver.solve_batch(puzzles, goal, &seeds, limits, &mut answers, &mut outcomes))
        {
            self.solver = self.contestant.build(self.shape)?;
            return Ok(vec![Mark::Wrong(panic)]);
        }
        let replies = outcomes.into_iter().zip(answers.chunks_exact(self.shape.cells()));
        let mark = |(case, (outcome, answer)): (&&Case, _)| self.mark(case, goal, limits, outcome, answer);
        Ok(cases.iter().zip(replies).map(mark).collect())
    }

    fn ask_twice(&mut self, case: &Case) -> Result<Mark> {
        let on_used = self.attempt(case, Goal::FIRST, self.limits)?;
        let stochastic = self.contestant.algorithm.stochastic;
        let seed = if stochastic { self.seed } else { !self.seed };
        let on_new = Self::new(self.contestant, self.shape, self.limits, seed)?.attempt(
            case,
            Goal::FIRST,
            self.limits,
        )?;
        let ((used, used_answer), (new, new_answer)) = match (on_used, on_new) {
            (Ok(used), Ok(new)) => (used, new),
            (Err(panic), _) | (_, Err(panic)) => return Ok(Mark::Wrong(panic)),
        };
        if [used, new]
            .iter()
            .any(|outcome| matches!(outcome.claim, Claim::Stopped(_)) || outcome.nodes.is_none())
        {
            return Ok(Mark::Undecided);
        }
        let work = |outcome| Outcome { time_ns: None, ..outcome };
        if work(used) == work(new) && (used_answer == new_answer || !matches!(used.claim, Claim::Solved(_))) {
            return Ok(Mark::Right);
        }
        let cause =
            if stochastic { "has randomness beside the seed" } else { "is stochastic and does not say so" };
        let [used, new] = [used, new].map(|outcome| outcome.nodes.unwrap_or(0));
        Ok(Mark::Wrong(format!(
            "two attempts differ ({used} and {new} nodes): it keeps something from earlier puzzles, or {cause}"
        )))
    }

    fn attempt(&mut self, case: &Case, goal: Goal, limits: &Limits) -> Result<Attempt> {
        let (task, mut answer) = (Task::new(case.puzzle(), goal, self.seed), vec![0; self.shape.cells()]);
        let outcome = contain(|| self.solver.solve(task, &mut Meter::new(limits), &mut answer));
        match &outcome {
            Ok(outcome) => self.has_seen_nodes |= outcome.nodes.is_some(),
            Err(_) => self.solver = self.contestant.build(self.shape)?,
        }
        Ok(outcome.map(|outcome| (outcome, answer)))
    }

    fn mark(&self, case: &Case, goal: Goal, limits: &Limits, outcome: Outcome, answer: &[u8]) -> Mark {
        if let Some((nodes, limit)) = outcome.nodes.zip(limits.nodes).filter(|(nodes, limit)| nodes > limit) {
            return Mark::Wrong(format!("it used {nodes} nodes, and the limit is {limit}"));
        }
        let (algorithm, truth) = (&self.contestant.algorithm, case.solutions.min(goal.limit()));
        Mark::Wrong(match outcome.claim {
            Claim::Solved(count) => match verify(case.puzzle(), answer) {
                Ok(()) if count == truth => return Mark::Right,
                Ok(()) => format!("asked to count up to {}, it finds {count} and not {truth}", goal.limit()),
                Err(_) if answer.iter().all(|&digit| digit == 0) => "its answer is no grid".to_owned(),
                Err(fault) => {
                    format!("{fault}: {}", answer.iter().map(|&d| char::from(symbol(d))).collect::<String>())
                }
            },
            Claim::NoSolution if truth == 0 => return Mark::Right,
            Claim::NoSolution => "it claims that there is no solution".to_owned(),
            Claim::Crashed => "it crashed".to_owned(),
            Claim::Stuck if algorithm.complete && algorithm.external.is_none() => {
                "it is stuck, and is not declared incomplete".to_owned()
            }
            Claim::Unsupported if algorithm.external.is_none() => {
                "it refuses a puzzle of a kind that it declares".to_owned()
            }
            Claim::Stopped(stop) if !is_in_force(stop, limits) => {
                format!("it stopped for no reason ({stop:?})")
            }
            Claim::Stuck | Claim::Stopped(_) | Claim::Unsupported => return Mark::Undecided,
        })
    }
}

fn is_in_force(stop: Stop, limits: &Limits) -> bool {
    match stop {
        Stop::Timeout => limits.timeout.is_some(),
        Stop::NodeLimit => limits.nodes.is_some(),
        Stop::Cancelled => limits.is_cancelled(),
    }
}
