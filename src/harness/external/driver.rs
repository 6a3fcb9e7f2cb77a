//! Feeding a program its puzzles, and finding which of them it broke down on.
//!
//! A program that is given several puzzles may hold its answers back, so a crash or a hang does not
//! say which puzzle caused it. The puzzles are then given again in smaller rounds until one stands
//! alone. Rounds grow again while they are quick.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::launcher::Launcher;
use super::process::Silence;
use crate::base::limit::nanoseconds;
use crate::base::random::Rng;
use crate::puzzle::{Batch, Puzzle, Puzzles, Symmetry, verify};
use crate::solver::{Claim, Goal, Limits, Meter, Outcome, Solver, Stop, Task};

const LARGEST_ROUND: usize = 4096;

/// Puzzles to hand over together.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) program: &'a Launcher,
    pub(super) puzzles: Batch<'a>,
    pub(super) seeds: &'a [u64],
    pub(super) goal: Goal,
    pub(super) limits: &'a Limits,
}

/// What became of one puzzle.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Reply {
    pub(super) outcome: Outcome,
    /// Empty unless the program printed a grid.
    pub(super) grid: Vec<u8>,
    /// What to tell the user, if the program broke down.
    pub(super) complaint: Option<String>,
}

impl Reply {
    pub(super) fn claim(claim: impl Into<Claim>) -> Self {
        Self { outcome: Outcome::new(claim), grid: Vec::new(), complaint: None }
    }

    pub(super) fn grid(grid: Vec<u8>) -> Self {
        Self { grid, ..Self::claim(Claim::Solved(1)) }
    }

    /// An answer that no checker will accept.
    pub(super) fn garbage(complaint: String) -> Self {
        Self { complaint: Some(complaint), ..Self::grid(Vec::new()) }
    }

    pub(super) fn none(silence: &Silence) -> Self {
        match silence {
            Silence::Timeout => Self::claim(Stop::Timeout),
            Silence::Cancelled => Self::claim(Stop::Cancelled),
            Silence::Flood => Self::garbage(silence.to_string()),
            Silence::Ended(_) => Self { complaint: Some(silence.to_string()), ..Self::claim(Claim::Crashed) },
        }
    }

    pub(super) fn took(mut self, time: Duration) -> Self {
        self.outcome.time_ns = Some(nanoseconds(time));
        self
    }

    pub(super) fn is_wrong_grid(&self, puzzle: Puzzle<'_>) -> bool {
        matches!(self.outcome.claim, Claim::Solved(_)) && verify(puzzle, &self.grid).is_err()
    }
}

/// The result of a request.
#[derive(Default)]
pub(super) struct Round {
    /// Final results for the first puzzles: at least one, unless there is a `mystery`.
    pub(super) replies: Vec<Reply>,
    /// A breakdown on one of the other puzzles, and the position in the request of the likeliest.
    pub(super) mystery: Option<(usize, Reply)>,
    /// The longest wait for an answer.
    pub(super) longest_wait: Duration,
}

impl From<Reply> for Round {
    fn from(reply: Reply) -> Self {
        Self { replies: vec![reply], ..Self::default() }
    }
}

/// One way of speaking to a program.
pub(super) trait Dialogue: Send {
    fn ask(&mut self, request: Request<'_>) -> Round;

    /// The size of the next round, when one of `suspects` puzzles broke the program.
    fn narrow(&self, _suspects: usize) -> usize {
        1
    }
}

/// A breakdown whose puzzle is still being sought.
struct Inquiry {
    suspects: Range<usize>,
    likeliest: usize,
    breakdown: Reply,
}

pub(super) struct Driver {
    dialogue: Box<dyn Dialogue>,
    program: Arc<Launcher>,
    round_size: usize,
    /// The warm-up that is still to be done.
    warm_up: Option<Duration>,
}

impl Driver {
    pub(super) fn new(program: Arc<Launcher>, dialogue: Box<dyn Dialogue>) -> Self {
        let warm_up = program.definition.warm_up.and_then(|limit| limit.0);
        let warm_up = warm_up.filter(|_| program.habits.mode.stays_running());
        Self { dialogue, program, round_size: 16, warm_up }
    }

    /// Lets the program practise on scrambles of these puzzles, and ignores what it answers.
    fn warm_up(&mut self, puzzles: Batch<'_>, goal: Goal, limits: &Limits) {
        let Some(duration) = self.warm_up.take() else { return };
        let limits =
            Limits { timeout: Some(duration.min(limits.timeout.unwrap_or(duration))), ..limits.clone() };
        let (began, mut rng) = (Instant::now(), Rng::new(0));
        while !puzzles.is_empty() && began.elapsed() < duration && !limits.is_cancelled() {
            let mut scrambled = Puzzles::default();
            Symmetry::random(puzzles.shape(), &mut rng)
                .apply(puzzles.get(rng.below(puzzles.len())), &mut scrambled);
            self.ask_all(scrambled.batch(), goal, &[rng.next_u64()], &limits);
        }
    }

    /// A reply for each puzzle.
    fn ask_all(&mut self, puzzles: Batch<'_>, goal: Goal, seeds: &[u64], limits: &Limits) -> Vec<Reply> {
        let mut replies: Vec<Reply> = Vec::with_capacity(puzzles.len());
        let mut inquiry: Option<Inquiry> = None;
        while replies.len() < puzzles.len() && !limits.is_cancelled() {
            let end = inquiry.as_ref().map_or(puzzles.len(), |inquiry| inquiry.suspects.end);
            let asked = replies.len()..end.min(replies.len() + self.round_size);
            let (puzzles, seeds) = (puzzles.slice(asked.clone()), &seeds[asked.clone()]);
            let round = self.dialogue.ask(Request { program: &self.program, puzzles, seeds, goal, limits });
            let quick = limits.timeout.is_none_or(|timeout| round.longest_wait < timeout / 3);
            let all_solved =
                round.replies.iter().all(|reply| matches!(reply.outcome.claim, Claim::Solved(_)))
                    && round.replies.iter().all(|reply| reply.complaint.is_none());
            let timed_out = round.replies.iter().any(|reply| reply.outcome.claim == Stop::Timeout.into());
            replies.extend(round.replies);
            if let Some((likeliest, breakdown)) = round.mystery {
                let suspects = replies.len()..asked.end;
                self.round_size = self.dialogue.narrow(suspects.len());
                inquiry = Some(Inquiry { suspects, likeliest: asked.start + likeliest, breakdown });
            } else if inquiry.is_none() && quick && !timed_out && asked.len() == self.round_size {
                self.round_size = LARGEST_ROUND.min(self.round_size * 2);
            } else if !all_solved {
                inquiry = None;
            } else if let Some(unsolved) = inquiry.take_if(|inquiry| inquiry.suspects.end == replies.len()) {
                unsolved.close(&mut replies);
            }
        }
        replies.resize(puzzles.len(), Reply::claim(Stop::Cancelled));
        replies
    }
}

impl Inquiry {
    /// No suspect broke the program again. A long silence was then only the sum of their times, but
    /// anything else did happen, and must not vanish from the results.
    fn close(self, replies: &mut [Reply]) {
        if let Some(complaint) = &self.breakdown.complaint {
            let complaint = Some(format!("{complaint}, though only in a batch,"));
            replies[self.likeliest] = Reply { complaint, ..self.breakdown };
        }
    }
}

impl Solver for Driver {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        let mut outcome = [Outcome::default()];
        self.solve_batch(task.puzzle.into(), task.goal, &[task.seed], meter.limits(), answer, &mut outcome);
        outcome[0]
    }

    fn solve_batch(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        seeds: &[u64],
        limits: &Limits,
        answers: &mut [u8],
        outcomes: &mut [Outcome],
    ) {
        self.warm_up(puzzles, goal, limits);
        let replies = self.ask_all(puzzles, goal, seeds, limits);
        let slots = answers.chunks_exact_mut(puzzles.shape().cells()).zip(outcomes);
        for ((puzzle, mut reply), (answer, outcome)) in puzzles.iter().zip(replies).zip(slots) {
            if let Some(complaint) = reply.complaint {
                self.program.complain(format_args!("{complaint} on {puzzle}"));
            }
            reply.grid.resize(answer.len(), 0);
            answer.copy_from_slice(&reply.grid);
            *outcome = reply.outcome;
        }
    }
}
