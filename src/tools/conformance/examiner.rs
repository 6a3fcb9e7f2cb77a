//! Putting one question to a solver, and marking its reply.

use std::time::Duration;

use cpu_time::ThreadTime;

use super::cases::Case;
use crate::base::error::{Error, Result};
use crate::puzzle::{Batch, Puzzles, Shape};
use crate::referee::{Attempts, Instance, Reply, judge};
use crate::solver::{Claim, Contestant, Goal, Limits, Outcome, Stop, Task};

/// The CPU time by which an attempt may pass its limit. Far more than any solver should need.
const OVERRUN: Duration = Duration::from_millis(250);

/// What is asked about a case.
#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    Solve(Goal),
    /// Solve within this many nodes.
    WithinNodes(u64),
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

pub(super) struct Examiner<'a> {
    pub(super) contestant: &'a Contestant,
    limits: &'a Limits,
    seed: u64,
    shape: Shape,
    instance: Instance,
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
        Ok(Self {
            contestant,
            limits,
            seed,
            shape,
            instance: Instance::new(contestant, shape)?,
            has_seen_nodes: false,
        })
    }

    pub(super) fn ask(&mut self, question: Question, case: &Case) -> Result<Mark> {
        let (goal, nodes) = match question {
            Question::Solve(goal) => (goal, None),
            Question::WithinNodes(nodes) => (Goal::FIRST, Some(nodes)),
            Question::Repeat => return self.ask_twice(case),
        };
        let limits = Limits { nodes, ..self.limits.clone() };
        let began = ThreadTime::now();
        let attempt = self.instance.attempt(Task::new(case.puzzle(), goal, self.seed), &limits)?;
        let (spent, reply) = (began.elapsed(), attempt.reply(case.puzzle().into(), 0));
        self.has_seen_nodes |= reply.outcome.nodes.is_some();
        Ok(match (self.mark(case, goal, &limits, reply)?, limits.timeout) {
            (Mark::Wrong(fault), _) => Mark::Wrong(fault),
            (_, Some(timeout))
                if self.contestant.algorithm.in_process && spent > timeout.saturating_add(OVERRUN) =>
            {
                Mark::Wrong(format!("it went on for {spent:.1?}, and the time limit is {timeout:?}"))
            }
            _ if nodes.is_some() && reply.outcome.claim == Stop::NodeLimit.into() => Mark::Right,
            _ if nodes.is_some() && reply.outcome.nodes.is_none() => Mark::Undecided,
            (mark, _) => mark,
        })
    }

    /// Puts the cases in one batch, which is held to the same truth as single calls.
    pub(super) fn ask_together(&mut self, cases: &[&Case], goal: Goal) -> Result<Vec<Mark>> {
        let (stored, mut attempts) =
            (Puzzles::from_iter(cases.iter().map(|case| case.puzzle())), Attempts::default());
        let puzzles = if cases.is_empty() { Batch::new(self.shape, &[]) } else { stored.batch() };
        attempts.prepare(puzzles, std::iter::repeat(self.seed));
        self.instance.attempt_together(puzzles, goal, self.limits, &mut attempts)?;
        if cases.is_empty() {
            return Ok(attempts.panic.into_iter().map(|(_, message)| Mark::Wrong(message)).collect());
        }
        let mark = |(index, case): (usize, &&Case)| {
            self.mark(case, goal, self.limits, attempts.reply(puzzles, index))
        };
        cases.iter().enumerate().map(mark).collect()
    }

    fn ask_twice(&mut self, case: &Case) -> Result<Mark> {
        let stochastic = self.contestant.algorithm.stochastic;
        let task = |seed| Task::new(case.puzzle(), Goal::FIRST, seed);
        let on_used = self.instance.attempt(task(self.seed), self.limits)?;
        let seed = if stochastic { self.seed } else { !self.seed };
        let on_new = Instance::new(self.contestant, self.shape)?.attempt(task(seed), self.limits)?;
        if let Some((_, panic)) = on_used.panic.or(on_new.panic) {
            return Ok(Mark::Wrong(panic));
        }
        let (used, new) = (on_used.outcomes[0], on_new.outcomes[0]);
        if [used, new]
            .iter()
            .any(|outcome| matches!(outcome.claim, Claim::Stopped(_)) || outcome.nodes.is_none())
        {
            return Ok(Mark::Undecided);
        }
        let work = |outcome| Outcome { time_ns: None, ..outcome };
        if work(used) == work(new)
            && (on_used.answers == on_new.answers || !matches!(used.claim, Claim::Solved(_)))
        {
            return Ok(Mark::Right);
        }
        let cause =
            if stochastic { "has randomness beside the seed" } else { "is stochastic and does not say so" };
        let [used, new] = [used, new].map(|outcome| outcome.nodes.unwrap_or(0));
        Ok(Mark::Wrong(format!(
            "two attempts differ ({used} and {new} nodes): it keeps something from earlier puzzles, or {cause}"
        )))
    }

    /// The referee's verdict, given the known truth, and then the solver's promises.
    fn mark(&self, case: &Case, goal: Goal, limits: &Limits, reply: Reply<'_>) -> Result<Mark> {
        if limits.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if let Some((nodes, limit)) =
            reply.outcome.nodes.zip(limits.nodes).filter(|(nodes, limit)| nodes > limit)
        {
            return Ok(Mark::Wrong(format!("it used {nodes} nodes, and the limit is {limit}")));
        }
        let verdict = judge(&reply, goal, |limit| Ok(Some(case.solutions.min(limit))))?;
        // An unmodified program declares nothing, so it cannot break a promise.
        let algorithm = &self.contestant.algorithm;
        let broken_promise = match reply.outcome.claim {
            Claim::Stuck if algorithm.complete && algorithm.in_process => {
                "it is stuck, and is not declared incomplete"
            }
            Claim::Unsupported if algorithm.in_process => "it refuses a puzzle of a kind that it declares",
            Claim::Stopped(Stop::Timeout) if limits.timeout.is_none() => {
                "it claims a timeout, but there is no time limit"
            }
            Claim::Stopped(Stop::NodeLimit) if limits.nodes.is_none() => {
                "it claims a node limit, but there is none"
            }
            _ if verdict.status.is_success() => return Ok(Mark::Right),
            _ => return Ok(verdict.fault.map_or(Mark::Undecided, Mark::Wrong)),
        };
        Ok(Mark::Wrong(broken_promise.to_owned()))
    }
}
