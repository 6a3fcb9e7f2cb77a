//! An unmodified program that is started anew for each input: a whole stream, a file or a puzzle.
//!
//! A time runs from the start of the process to its last answer, less the start-up that probing
//! measured. One that is lost in the start-up's own variation is recorded as that, and marked.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

use super::footprint::Footprint;
use super::greeting::is_greeting;
use super::launcher::{FILE, Launcher, PUZZLE};
use super::no_answer::NoAnswer;
use super::output::{AnswerParser, OutputStyle, says_no_solution, without_a_grid};
use super::process::{GRACE, Process, deadline};
use super::program::ProgramMode;
use super::round::{Reply, Request, Round};
use crate::puzzle::Batch;
use crate::solver::{Claim, Limits};

/// What one process made of its input.
#[derive(Default)]
pub(super) struct Transcript {
    /// At most one more than there were puzzles.
    pub(super) replies: Vec<Reply>,
    /// Why there are too few.
    pub(super) no_answer: Option<NoAnswer>,
    /// The protocol's greeting, if that is what it began with.
    pub(super) greeting: Option<String>,
    /// The style of the last reply, with the phrases for no solution that any line held.
    pub(super) style: OutputStyle,
    /// The latest line that was no answer, if it came after the last reply.
    pub(super) other_text: Option<String>,
    /// From the start to the last reply, or to the failure.
    pub(super) time: Duration,
    longest_wait: Duration,
    pub(super) peak_bytes: Option<u64>,
}

impl Transcript {
    pub(super) fn of_greeting(line: String) -> Self {
        Self { greeting: Some(line), ..Self::default() }
    }
}

/// Runs the program once, and fails only if it cannot be started. The first answer may take
/// `first_timeout`, and each of the others the time limit.
pub(super) fn run(
    program: &Launcher,
    puzzles: Batch<'_>,
    style: OutputStyle,
    first_timeout: Option<Duration>,
    limits: &Limits,
) -> io::Result<Transcript> {
    let (mut process, _file) = start(program, puzzles)?;
    let mut parser = AnswerParser::new(style, &program.definition.no_solution);
    let mut transcript = Transcript::default();
    let (mut last, mut wait) = (process.started, first_timeout);
    while transcript.replies.len() < puzzles.len() {
        let line = match process.read_line(deadline(last, wait), limits) {
            Ok(line) if transcript.replies.is_empty() && is_greeting(&line) => {
                transcript.greeting = Some(line);
                break;
            }
            Ok(line) => line,
            Err(cause) => {
                last = if let NoAnswer::Exited(exit) = &cause { exit.at } else { Instant::now() };
                transcript.no_answer = Some(cause);
                break;
            }
        };
        if let Some(reply) = parser.parse_line(&line, puzzles.get(transcript.replies.len())) {
            process.answered();
            transcript.replies.push(reply);
            transcript.longest_wait = transcript.longest_wait.max(process.arrived - last);
            (last, wait) = (process.arrived, limits.timeout);
        }
    }
    transcript.time = last - process.started;
    (transcript.style, transcript.other_text) = (parser.seen, parser.other_text.take());
    if transcript.replies.len() == puzzles.len() {
        let surplus = surplus_answer(&mut process, &mut parser, puzzles, limits);
        transcript.replies.extend(surplus.filter(|_| puzzles.len() > 1));
    }
    transcript.style.ignored_phrases = parser.phrases;
    if transcript.no_answer.is_none() && transcript.greeting.is_none() {
        process.end();
        if let Err(cause) = process.check_memory() {
            (transcript.replies, transcript.no_answer) = (Vec::new(), Some(cause));
        }
    }
    transcript.peak_bytes = process.footprint.bytes;
    Ok(transcript)
}

fn start(program: &Launcher, puzzles: Batch<'_>) -> io::Result<(Process, Option<TempPath>)> {
    let input = program.input(puzzles);
    let (mut process, file) = match program.behaviour.mode {
        ProgramMode::Argument => (program.start(Some((PUZZLE, input.trim_end_matches('\n'))))?, None),
        ProgramMode::File | ProgramMode::SingleFile => {
            let mut file = NamedTempFile::with_suffix(".txt")?;
            file.write_all(input.as_bytes())?;
            let path = file.into_temp_path();
            (program.start(Some((FILE, &path.to_string_lossy())))?, Some(path))
        }
        _ => {
            let mut process = program.start(None)?;
            process.send(input);
            (process, None)
        }
    };
    process.close_input();
    Ok((process, file))
}

/// Lets a program that has answered everything exit. Returns a further grid if it prints one, since
/// its answers are then out of step with the puzzles.
fn surplus_answer(
    process: &mut Process,
    parser: &mut AnswerParser<'_>,
    puzzles: Batch<'_>,
    limits: &Limits,
) -> Option<Reply> {
    let deadline = deadline(Instant::now(), Some(GRACE));
    std::iter::from_fn(|| process.read_line(deadline, limits).ok())
        .filter_map(|line| parser.parse_line(&line, puzzles.get(puzzles.len() - 1)))
        .find(|reply| !reply.grid.is_empty())
}

/// Starts one process for the request, or for its first puzzle if the program takes only one.
pub(super) fn ask(program: &Launcher, Request { puzzles, limits, .. }: Request<'_>) -> Round {
    let behaviour = &program.behaviour;
    let puzzles = if behaviour.mode.takes_one_puzzle() { puzzles.slice(0..1) } else { puzzles };
    match run(program, puzzles, behaviour.style, program.with_startup(limits.timeout), limits) {
        Ok(transcript) => {
            let footprint =
                Footprint { bytes: transcript.peak_bytes.max(behaviour.startup_bytes), waited_ns: None };
            Round { footprint, ..interpret(program, transcript, puzzles, limits) }
        }
        Err(error) => Reply::missing(&error.into()).took(Duration::ZERO).into(),
    }
}

fn interpret(program: &Launcher, transcript: Transcript, puzzles: Batch<'_>, limits: &Limits) -> Round {
    let behaviour = &program.behaviour;
    let time = transcript.time.saturating_sub(behaviour.startup);
    let longest_wait = transcript.longest_wait.saturating_sub(behaviour.startup);
    let share = time.max(behaviour.resolution) / puzzles.len() as u32;
    let timed = |reply: Reply| {
        if time < behaviour.resolution { reply.took_at_most(share) } else { reply.took(share) }
    };
    if transcript.replies.len() == puzzles.len() {
        return Round {
            replies: transcript.replies.into_iter().map(timed).collect(),
            longest_wait,
            ..Round::default()
        };
    }
    if puzzles.len() == 1 {
        return timed(unanswered(program, &transcript)).waited(share, limits).into();
    }
    let failure = transcript.no_answer.as_ref().map_or(Reply::claim(Claim::Stuck), Reply::missing);
    let in_step = transcript.replies.iter().zip(puzzles.iter());
    let likeliest = in_step.take_while(|(reply, puzzle)| !reply.is_wrong_grid(*puzzle)).count();
    let failure = Some((likeliest.min(puzzles.len() - 1), failure.waited(time, limits)));
    Round { failure, longest_wait, ..Round::default() }
}

/// What it means that the program printed no answer to a lone puzzle.
fn unanswered(program: &Launcher, transcript: &Transcript) -> Reply {
    let Some(cause) = &transcript.no_answer else {
        return Reply::unreadable(transcript.greeting.as_deref().unwrap_or_default());
    };
    let NoAnswer::Exited(exit) = cause else { return Reply::missing(cause) };
    let behaviour = &program.behaviour;
    let usual_status = behaviour.answers
        && exit.status.and_then(|status| status.code()) == Some(behaviour.no_solution_status.unwrap_or(0));
    let means_no_solution = match &transcript.other_text {
        Some(line) => without_a_grid(Some(line)).fault.is_none(),
        None => usual_status && exit.last_error.is_empty(),
    };
    if means_no_solution || says_no_solution(&exit.last_error, &program.definition.no_solution) {
        return Reply::claim(Claim::NoSolution);
    }
    match &transcript.other_text {
        Some(line) if exit.is_clean() => Reply::unreadable(line),
        _ => Reply::missing(cause),
    }
}
