//! An unmodified program that stays running and answers each line as it reads it.
//!
//! A time runs from the write of the puzzle to the read of its answer.

use std::time::{Duration, Instant};

use super::launcher::{Launcher, TRIVIAL};
use super::output::{AnswerParser, OutputStyle, says_no_solution};
use super::process::{NoAnswer, Process, deadline};
use super::round::{Reply, Request, Round};
use crate::puzzle::Puzzle;
use crate::solver::{Claim, Limits};

/// Starts the program and waits for its answer to a trivial puzzle, which takes its start-up and
/// any banner out of the attempts that follow.
pub(super) fn start(
    program: &Launcher,
    timeout: Option<Duration>,
    limits: &Limits,
) -> Result<Process, NoAnswer> {
    let mut process = program.start(None)?;
    let style = OutputStyle { echo: program.behaviour.style.echo, ..OutputStyle::SOLVABLE };
    exchange(&mut process, program, TRIVIAL[0].puzzle(), style, timeout, limits)?;
    Ok(process)
}

/// Sends one puzzle, and reads until there is a reply.
pub(super) fn exchange(
    process: &mut Process,
    program: &Launcher,
    puzzle: Puzzle<'_>,
    style: OutputStyle,
    timeout: Option<Duration>,
    limits: &Limits,
) -> Result<Reply, NoAnswer> {
    let mut parser = AnswerParser::new(style, &program.definition.no_solution);
    process.discard_output();
    process.send(program.input(puzzle.into()));
    let deadline = deadline(Instant::now(), timeout);
    loop {
        let line = process.read_line(deadline, limits)?;
        // Half an answer is part of the crash that cut it short, which the next read reports.
        let reply = parser.parse_line(&line, puzzle);
        if let Some(reply) = reply.filter(|reply| reply.fault.is_none() || !process.ended_mid_line) {
            process.answered();
            return Ok(reply.took(process.response_time()));
        }
    }
}

/// Sends the first puzzle of the request.
pub(super) fn ask(program: &Launcher, running: &mut Option<Process>, request: Request<'_>) -> Round {
    let (puzzle, limits) = (request.puzzles.get(0), request.limits);
    let (was_running, began) = (running.is_some(), Instant::now());
    let mut result = attempt(program, running, puzzle, limits);
    if was_running && matches!(&result, Err(NoAnswer::Exited(exit)) if exit.is_clean()) {
        // It may have left after the puzzle before, which is no fault of this one.
        result = attempt(program, running, puzzle, limits);
    }
    Round::from(match result {
        Ok(reply) => reply,
        Err(NoAnswer::Exited(exit))
            if says_no_solution(&exit.last_error, &program.definition.no_solution) =>
        {
            Reply::claim(Claim::NoSolution).waited(began.elapsed(), limits)
        }
        Err(cause) => Reply::missing(&cause).waited(began.elapsed(), limits),
    })
}

/// The process is left in `running` only if it can be trusted to be in step.
fn attempt(
    program: &Launcher,
    running: &mut Option<Process>,
    puzzle: Puzzle<'_>,
    limits: &Limits,
) -> Result<Reply, NoAnswer> {
    let (mut process, timeout) = match running.take() {
        Some(process) => (process, limits.timeout),
        None if program.behaviour.answers => {
            (start(program, program.startup_timeout(), limits)?, limits.timeout)
        }
        None => (program.start(None)?, program.with_startup(limits.timeout)),
    };
    let reply = exchange(&mut process, program, puzzle, program.behaviour.style, timeout, limits)?;
    *running = (!reply.is_wrong_grid(puzzle)).then_some(process);
    Ok(reply)
}
