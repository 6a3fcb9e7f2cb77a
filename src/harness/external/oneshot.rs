//! An unmodified program that is started anew for each input: a whole stream, a file or a puzzle.
//!
//! A time runs from the start of the process to its last answer, less the start-up that probing
//! measured.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

use super::driver::{Dialogue, Reply, Request, Round};
use super::launcher::{FILE, Launcher, PUZZLE};
use super::listener::{Listener, NO_SOLUTION_SIGNS, Style, says_no_solution};
use super::process::{GRACE, Process, Silence, deadline};
use super::program::ProgramMode;
use super::protocol::is_greeting;
use crate::puzzle::Batch;
use crate::solver::{Claim, Limits};

/// What one process made of its input.
#[derive(Default)]
pub(super) struct Transcript {
    /// At most one more than there were puzzles.
    pub(super) replies: Vec<Reply>,
    /// Why there are too few.
    pub(super) silence: Option<Silence>,
    /// The protocol's greeting, if that is what it began with.
    pub(super) greeting: Option<String>,
    /// The style of the last reply, with every denial that was heard.
    pub(super) style: Style,
    /// The latest line that was no answer, if it came after the last reply.
    pub(super) chatter: Option<String>,
    /// From the start to the last reply, or to the breakdown.
    pub(super) time: Duration,
    longest_wait: Duration,
}

/// The longest waits for a process's first answer and for each of the others.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub(super) first: Option<Duration>,
    pub(super) next: Option<Duration>,
}

/// Runs the program once. It fails only if the program cannot be started.
pub(super) fn run(
    program: &Launcher,
    puzzles: Batch<'_>,
    style: Style,
    patience: Patience,
    limits: &Limits,
) -> io::Result<Transcript> {
    let (mut process, _file) = start(program, puzzles)?;
    let mut listener = Listener::new(style, &program.definition.no_solution);
    let mut transcript = Transcript::default();
    let (mut last, mut wait) = (process.started, patience.first);
    while transcript.replies.len() < puzzles.len() {
        let line = match process.read_line(deadline(last, wait), limits) {
            Ok(line) if transcript.replies.is_empty() && is_greeting(&line.text) => {
                transcript.greeting = Some(line.text);
                break;
            }
            Ok(line) => line,
            Err(silence) => {
                last = if let Silence::Ended(ending) = &silence { ending.at } else { Instant::now() };
                transcript.silence = Some(silence);
                break;
            }
        };
        if let Some(reply) = listener.hear(&line.text, puzzles.get(transcript.replies.len())) {
            process.answered();
            transcript.replies.push(reply);
            transcript.longest_wait = transcript.longest_wait.max(line.at.saturating_duration_since(last));
            (last, wait) = (line.at, patience.next);
        }
    }
    transcript.time = last.saturating_duration_since(process.started);
    (transcript.style, transcript.chatter) = (listener.seen, listener.chatter.take());
    if transcript.replies.len() == puzzles.len() {
        let surplus = hear_out(&mut process, &mut listener, puzzles, limits);
        transcript.replies.extend(surplus.filter(|_| puzzles.len() > 1));
    }
    transcript.style.empty_denials = listener.denials;
    Ok(transcript)
}

fn start(program: &Launcher, puzzles: Batch<'_>) -> io::Result<(Process, Option<TempPath>)> {
    let input = program.input(puzzles);
    let (mut process, file) = match program.habits.mode {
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
fn hear_out(
    process: &mut Process,
    listener: &mut Listener<'_>,
    puzzles: Batch<'_>,
    limits: &Limits,
) -> Option<Reply> {
    let deadline = deadline(Instant::now(), Some(GRACE));
    std::iter::from_fn(|| process.read_line(deadline, limits).ok())
        .filter_map(|line| listener.hear(&line.text, puzzles.get(puzzles.len() - 1)))
        .find(|reply| !reply.grid.is_empty())
}

pub(super) struct OneShot;

impl Dialogue for OneShot {
    fn ask(&mut self, Request { program, puzzles, limits, .. }: Request<'_>) -> Round {
        let habits = &program.habits;
        let puzzles = if habits.mode.takes_one_puzzle() { puzzles.slice(0..1) } else { puzzles };
        // The end of the output shows whether an answer is missing, so other lines can be let pass.
        let style = habits.style.lenient();
        let patience = Patience { first: program.with_startup(limits.timeout), next: limits.timeout };
        let mut transcript = match run(program, puzzles, style, patience, limits) {
            Ok(transcript) => transcript,
            Err(error) => return Reply::none(&error.into()).took(Duration::ZERO).into(),
        };
        let time = transcript.time.saturating_sub(habits.startup);
        let longest_wait = transcript.longest_wait.saturating_sub(habits.startup);
        if transcript.replies.len() == puzzles.len() {
            let share = time / puzzles.len() as u32;
            let replies = transcript.replies.into_iter().map(|reply| reply.took(share)).collect();
            return Round { replies, mystery: None, longest_wait };
        }
        let waited = time.min(limits.timeout.unwrap_or(Duration::MAX));
        if puzzles.len() == 1 {
            return unanswered(program, &transcript).took(waited).into();
        }
        let breakdown =
            transcript.silence.take().map_or(Reply::claim(Claim::Stuck), |silence| Reply::none(&silence));
        let in_step = transcript.replies.iter().zip(puzzles.iter());
        let likeliest = in_step.take_while(|(reply, puzzle)| !reply.is_wrong_grid(*puzzle)).count();
        let mystery = Some((likeliest.min(puzzles.len() - 1), breakdown.took(waited)));
        Round { replies: Vec::new(), mystery, longest_wait }
    }

    fn narrow(&self, suspects: usize) -> usize {
        suspects.div_ceil(4)
    }
}

/// What it means that the program printed no answer to a lone puzzle.
fn unanswered(program: &Launcher, transcript: &Transcript) -> Reply {
    let Some(silence) = &transcript.silence else {
        return Listener::garbage(transcript.greeting.as_deref().unwrap_or_default());
    };
    let Silence::Ended(ending) = silence else { return Reply::none(silence) };
    let habits = &program.habits;
    let usual_status = habits.answers
        && ending.status.and_then(|status| status.code()) == Some(habits.no_solution_status.unwrap_or(0));
    let means_no_solution = match &transcript.chatter {
        Some(line) => NO_SOLUTION_SIGNS.contains(&line.as_str()),
        None => usual_status && ending.last_words.is_empty(),
    };
    if means_no_solution || says_no_solution(&ending.last_words, &program.definition.no_solution) {
        return Reply::claim(Claim::NoSolution);
    }
    match &transcript.chatter {
        Some(line) if ending.is_clean() => Listener::garbage(line),
        _ => Reply::none(silence),
    }
}
