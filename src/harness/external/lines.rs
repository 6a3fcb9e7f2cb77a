//! An unmodified program that stays running and answers each line as it reads it.
//!
//! A time runs from the write of the puzzle to the read of its answer.

use std::time::{Duration, Instant};

use super::driver::{Dialogue, Reply, Request, Round};
use super::launcher::Launcher;
use super::listener::{Listener, Style, says_no_solution};
use super::probe;
use super::process::{Process, Silence, deadline};
use crate::puzzle::Puzzle;
use crate::solver::{Claim, Limits};

#[derive(Default)]
pub(super) struct Lines {
    process: Option<Process>,
}

/// Starts the program and waits for its answer to a trivial puzzle, which takes its start-up and
/// any banner out of the attempts that follow. Returns the time that all this took.
pub(super) fn start(
    program: &Launcher,
    patience: Option<Duration>,
    limits: &Limits,
) -> Result<(Process, Duration), Silence> {
    let mut process = program.start(None)?;
    let style = Style { echo: program.habits.style.echo, ..Style::SOLVABLE };
    let (_, at) = exchange(&mut process, program, probe::TRIVIAL[0].puzzle(), style, patience, limits)?;
    let startup = at - process.started;
    Ok((process, startup))
}

/// Sends one puzzle. Returns the reply and when it came.
pub(super) fn exchange(
    process: &mut Process,
    program: &Launcher,
    puzzle: Puzzle<'_>,
    style: Style,
    patience: Option<Duration>,
    limits: &Limits,
) -> Result<(Reply, Instant), Silence> {
    let mut listener = Listener::new(style, &program.definition.no_solution);
    process.discard_output();
    process.send(program.input(puzzle.into()));
    let deadline = deadline(Instant::now(), patience);
    loop {
        let line = process.read_line(deadline, limits)?;
        // Half an answer is part of the crash that cut it short, which the next read reports.
        let reply = listener.hear(&line.text, puzzle);
        if let Some(reply) = reply.filter(|reply| reply.complaint.is_none() || !process.ended_mid_line) {
            process.answered();
            return Ok((reply, line.at));
        }
    }
}

impl Lines {
    /// The process is kept only if it can be trusted to be in step.
    fn attempt(&mut self, program: &Launcher, puzzle: Puzzle<'_>, limits: &Limits) -> Result<Reply, Silence> {
        let (mut process, patience) = match self.process.take() {
            Some(process) => (process, limits.timeout),
            None if program.habits.answers => {
                (start(program, program.startup_timeout(), limits)?.0, limits.timeout)
            }
            None => (program.start(None)?, program.with_startup(limits.timeout)),
        };
        let (reply, at) = exchange(&mut process, program, puzzle, program.habits.style, patience, limits)?;
        let reply = reply.took(at.saturating_duration_since(process.last_write()));
        self.process = (!reply.is_wrong_grid(puzzle)).then_some(process);
        Ok(reply)
    }
}

impl Dialogue for Lines {
    fn ask(&mut self, Request { program, puzzles, limits, .. }: Request<'_>) -> Round {
        let (was_running, began) = (self.process.is_some(), Instant::now());
        let mut attempt = self.attempt(program, puzzles.get(0), limits);
        if was_running && matches!(&attempt, Err(Silence::Ended(ending)) if ending.is_clean()) {
            // It may have left after the puzzle before, which is no fault of this one.
            attempt = self.attempt(program, puzzles.get(0), limits);
        }
        Round::from(attempt.unwrap_or_else(|silence| {
            let waited = began.elapsed().min(limits.timeout.unwrap_or(Duration::MAX));
            match &silence {
                Silence::Ended(ending)
                    if says_no_solution(&ending.last_words, &program.definition.no_solution) =>
                {
                    Reply::claim(Claim::NoSolution).took(waited)
                }
                _ => Reply::none(&silence).took(waited),
            }
        }))
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.process.as_mut().map(Process::finish);
    }
}
