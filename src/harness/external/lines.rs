//! An unmodified program that stays running and answers each line as it reads it.
//!
//! A time runs from the write of the puzzle to the read of its answer. Lines that are no answer are let
//! pass. If nothing follows them for a while, the program is given a trivial puzzle as well: an answer
//! to that shows that those lines were all it had to say.

use std::time::{Duration, Instant};

use super::launcher::{Launcher, TRIVIAL};
use super::no_answer::NoAnswer;
use super::output::{AnswerParser, says_no_solution, without_a_grid};
use super::process::{GRACE, Process, deadline};
use super::resident::{self, Resident};
use super::round::{Reply, Request, Round};
use crate::puzzle::{Grid, Puzzle};
use crate::solver::{Claim, Limits};

/// The silence after such a line at which the trivial puzzle is sent.
const PAUSE: Duration = Duration::from_millis(10);

/// Starts the program and waits for its answer to a trivial puzzle, which takes its start-up and
/// any banner out of the attempts that follow.
pub(super) fn start(
    program: &Launcher,
    timeout: Option<Duration>,
    limits: &Limits,
) -> Result<Process, NoAnswer> {
    let mut process = program.start(None)?;
    solve_trivial(&mut process, program, &TRIVIAL[0], timeout, limits)?;
    Ok(process)
}

pub(super) fn solve_trivial(
    process: &mut Process,
    program: &Launcher,
    puzzle: &Grid,
    timeout: Option<Duration>,
    limits: &Limits,
) -> Result<(), NoAnswer> {
    process.discard_output();
    process.send(program.input(puzzle.puzzle().into()));
    skip_answer(process, puzzle.puzzle(), deadline(Instant::now(), timeout), limits)
}

fn skip_answer(
    process: &mut Process,
    puzzle: Puzzle<'_>,
    deadline: Option<Instant>,
    limits: &Limits,
) -> Result<(), NoAnswer> {
    let mut parser = AnswerParser::for_solvable();
    while parser.parse_line(&process.read_line(deadline, limits)?, puzzle).is_none() {}
    process.answered();
    Ok(())
}

/// Sends one puzzle, and reads until there is a reply.
fn exchange(
    program: &Launcher,
    Resident { process, last_puzzle, is_in_step }: &mut Resident,
    puzzle: Puzzle<'_>,
    timeout: Option<Duration>,
    limits: &Limits,
) -> Result<Reply, NoAnswer> {
    let mut parser = AnswerParser::new(program.behaviour.style, &program.definition.no_solution);
    let (before, trivial) = (last_puzzle.replace(Grid::of(puzzle)), TRIVIAL[1].puzzle());
    process.discard_output();
    process.send(program.input(puzzle.into()));
    let end = deadline(Instant::now(), timeout);
    // When the puzzle was written and when its latest line came, once there is one.
    let (mut times, mut sent_trivial): (Option<[Instant; 2]>, _) = (None, false);
    loop {
        let pause = times.filter(|_| !sent_trivial).map(|[_, latest]| latest + PAUSE);
        let line = match process.read_line(pause.into_iter().chain(end).min(), limits) {
            Err(NoAnswer::Timeout) if pause.is_some() => {
                process.send(program.input(trivial.into()));
                sent_trivial = true;
                continue;
            }
            line => line?,
        };
        let written = times.map_or_else(|| process.arrived - process.response_time(), |[written, _]| written);
        let said = parser.other_text.clone();
        let reply = parser.parse_line(&line, puzzle);
        let belongs_to = |reply: &Reply, other: Puzzle<'_>| {
            reply.is_wrong_grid(puzzle) && (reply.solves(other) || reply.grid == other.cells())
        };
        match reply {
            Some(reply) if sent_trivial && belongs_to(&reply, trivial) => {
                let grace = deadline(Instant::now(), Some(GRACE));
                *is_in_step = reply.solves(trivial) || skip_answer(process, trivial, grace, limits).is_ok();
                return Ok(
                    without_a_grid(said.as_deref()).took(times.map_or(PAUSE, |[_, latest]| latest - written))
                );
            }
            Some(reply) if before.as_ref().is_some_and(|before| belongs_to(&reply, before.puzzle())) => {
                parser.other_text = Some(line);
            }
            Some(reply) => {
                let (time, grace) = (process.arrived - written, deadline(Instant::now(), Some(GRACE)));
                process.answered();
                *is_in_step = !sent_trivial || skip_answer(process, trivial, grace, limits).is_ok();
                return Ok(reply.took(time));
            }
            // Half an answer is part of the crash that cut it short, which the next read reports.
            None if !program.behaviour.answers && parser.other_text.is_some() && !process.ended_mid_line => {
                return Ok(without_a_grid(Some(&line)).took(process.arrived - written));
            }
            None => {}
        }
        if !sent_trivial {
            times = Some([written, process.arrived]);
        }
    }
}

/// Sends the first puzzle of the request.
pub(super) fn ask(program: &Launcher, running: &mut Option<Resident>, mut request: Request<'_>) -> Round {
    request.puzzles = request.puzzles.slice(0..1);
    let (limits, was_running) = (request.limits, running.is_some());
    let timeout = if was_running || program.behaviour.answers {
        limits.timeout
    } else {
        program.with_startup(limits.timeout)
    };
    let start = || match program.behaviour.answers {
        true => start(program, program.startup_timeout(), limits),
        false => Ok(program.start(None)?),
    };
    let mut had_left = false;
    let round = resident::ask(running, request, start, |resident| {
        let began = Instant::now();
        resident.is_in_step = false;
        let reply =
            exchange(program, resident, request.puzzles.get(0), timeout, limits).unwrap_or_else(|cause| {
                let exit = if let NoAnswer::Exited(exit) = &cause { Some(exit) } else { None };
                had_left = was_running && exit.is_some_and(|exit| exit.is_clean());
                match exit
                    .is_some_and(|exit| says_no_solution(&exit.last_error, &program.definition.no_solution))
                {
                    true => Reply::claim(Claim::NoSolution).waited(began.elapsed(), limits),
                    false => Reply::missing(&cause).waited(began.elapsed(), limits),
                }
            });
        reply.into()
    });
    // It may have left after the puzzle before, which is no fault of this one.
    if had_left { ask(program, running, request) } else { round }
}
