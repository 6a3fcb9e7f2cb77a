//! Feeding a program its puzzles, and finding which of them it failed on.
//!
//! A program that is given several puzzles may hold its answers back, so a crash or a hang does not
//! say which puzzle caused it. The puzzles are then given again in smaller rounds until one stands
//! alone. Rounds grow again while they are quick.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::launcher::Launcher;
use super::program::ProgramMode;
use super::resident::Resident;
use super::round::{Reply, Request};
use super::{lines, oneshot, protocol};
use crate::base::random::Rng;
use crate::puzzle::{Batch, Puzzles, Symmetry};
use crate::solver::{Claim, Counter, Goal, Limits, Meter, Outcome, Readings, Solver, Stop, Task};

const LARGEST_ROUND: usize = 4096;

/// A failure whose puzzle is still being sought.
struct FailureSearch {
    suspects: Range<usize>,
    likeliest: usize,
    failure: Reply,
}

pub(super) struct Driver {
    program: Arc<Launcher>,
    /// The process that waits for more puzzles, in the modes that keep one.
    running: Option<Resident>,
    readings: Readings,
    round_size: usize,
    /// The warm-up that is still to be done.
    warm_up: Option<Duration>,
}

impl Driver {
    pub(super) fn new(program: Arc<Launcher>) -> Self {
        let warm_up = program.definition.warm_up.and_then(|limit| limit.0);
        let warm_up = warm_up.filter(|_| program.behaviour.mode.stays_running());
        // A program that is started afresh for each round would otherwise begin every one with short batches.
        let round_size = if program.behaviour.greeting.timed { 256 } else { 16 };
        Self { program, running: None, readings: Readings::default(), round_size, warm_up }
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
        let mut search: Option<FailureSearch> = None;
        while replies.len() < puzzles.len() && !limits.is_cancelled() {
            let end = search.as_ref().map_or(puzzles.len(), |search| search.suspects.end);
            let asked = replies.len()..end.min(replies.len() + self.round_size);
            let request =
                Request { puzzles: puzzles.slice(asked.clone()), seeds: &seeds[asked.clone()], goal, limits };
            let mode = self.program.behaviour.mode;
            let round = match mode {
                ProgramMode::Protocol => protocol::ask(&self.program, &mut self.running, request),
                ProgramMode::Lines => lines::ask(&self.program, &mut self.running, request),
                _ => oneshot::ask(&self.program, request),
            };
            self.readings.peak_bytes = self.readings.peak_bytes.max(round.footprint.bytes);
            if let Some(waited) = round.footprint.waited_ns {
                *self.readings.waited_ns.get_or_insert(0) += waited;
            }
            let quick = limits.timeout.is_none_or(|timeout| round.longest_wait < timeout / 3);
            let is_solved =
                |reply: &Reply| matches!(reply.outcome.claim, Claim::Solved(_)) && reply.fault.is_none();
            let all_solved = round.replies.iter().all(is_solved);
            let timed_out = round.replies.iter().any(|reply| reply.outcome.claim == Stop::Timeout.into());
            replies.extend(round.replies);
            if let Some((likeliest, failure)) = round.failure {
                let suspects = replies.len()..asked.end;
                // Where each round costs a start-up, it pays to narrow the suspects down in steps.
                self.round_size = if mode.stays_running() { 1 } else { suspects.len().div_ceil(4) };
                search = Some(FailureSearch { suspects, likeliest: asked.start + likeliest, failure });
            } else if search.is_none() && quick && !timed_out && asked.len() == self.round_size {
                self.round_size = LARGEST_ROUND.min(self.round_size * 2);
            } else if !all_solved {
                search = None;
            } else if let Some(finished) = search.take_if(|search| search.suspects.end == replies.len()) {
                finished.close(&mut replies);
            }
        }
        replies.resize_with(puzzles.len(), || Reply::claim(Stop::Cancelled));
        replies
    }
}

impl FailureSearch {
    /// No suspect failed again. A time-out was then only the sum of their times, but a crash did
    /// happen, and must not vanish from the results.
    fn close(self, replies: &mut [Reply]) {
        if let Some(fault) = &self.failure.fault {
            let fault = Some(format!("{fault}, though only in a batch,"));
            replies[self.likeliest] = Reply { fault, ..self.failure };
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.running.as_mut().map(|resident| resident.process.finish());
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
        self.readings = Readings::default();
        let replies = self.ask_all(puzzles, goal, seeds, limits);
        let slots = answers.chunks_exact_mut(puzzles.shape().cells()).zip(outcomes);
        for (attempt, (mut reply, (answer, outcome))) in replies.into_iter().zip(slots).enumerate() {
            let counter = |(name, value): (String, f64)| {
                Some(Counter { attempt, name: self.program.counter(&name)?, value })
            };
            self.readings.counters.extend(reply.counters.into_iter().filter_map(counter));
            if let Some(fault) = reply.fault {
                self.program.note_fault(format_args!("{fault} on {}", puzzles.get(attempt)));
            }
            reply.grid.resize(answer.len(), 0);
            answer.copy_from_slice(&reply.grid);
            *outcome = reply.outcome;
        }
    }

    fn readings(&mut self) -> Readings {
        std::mem::take(&mut self.readings)
    }
}
