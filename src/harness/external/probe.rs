//! Finding out, by trial, how a program takes its puzzles and how long it takes to start.

use std::time::{Duration, Instant};

use super::greeting::Greeting;
use super::launcher::{Behaviour, FILE, Launcher, PUZZLE, TRIVIAL, grid};
use super::no_answer::{NoAnswer, quoted};
use super::oneshot::{self, Transcript};
use super::output::OutputStyle;
use super::process::Process;
use super::program::{InputLayout, ProgramMode};
use super::{hosts, lines, protocol};
use crate::base::choice::Choice;
use crate::puzzle::{Batch, Grid, Puzzles, verify};
use crate::solver::Limits;

/// No givens conflict, but no digit fits the second cell.
const UNSOLVABLE: &str = "2.3456789456789123789123456.31564897564897231897231564312645978645978312978312645";

/// Fills in the program's behaviour, and tells the user of it.
pub(super) fn probe(mut program: Launcher, limits: &Limits) -> Result<Launcher, String> {
    let transcript = match program.definition.is_command() {
        true => find_way_to_ask(&mut program, limits)?,
        false => Transcript::of_greeting(hosts::prepare(&mut program, limits)?),
    };
    if let Some(line) = &transcript.greeting {
        program.behaviour.mode = ProgramMode::Protocol;
        program.behaviour.greeting = Greeting::parse(line, |warning| program.note(warning))?;
    } else if program.definition.mode.is_none() {
        program.behaviour.mode = refine_mode(&program, &transcript, limits);
    }
    let responded = transcript.greeting.is_some() || !transcript.replies.is_empty();
    program.behaviour.style = transcript.style;
    match responded.then(|| measure_startup(&program, limits)).flatten() {
        Some([startup, resolution]) => {
            let behaviour = &mut program.behaviour;
            (behaviour.answers, behaviour.startup, behaviour.resolution) = (true, startup, resolution);
            program.behaviour.no_solution_status = no_solution_status(&program, limits);
            program.behaviour.startup_bytes = startup_bytes(&mut program, limits);
            let Behaviour { mode, layout, .. } = program.behaviour;
            let mut mode = mode.help().trim_start_matches("It ").to_owned();
            if !program.definition.is_command() {
                mode = "runs in a host process".to_owned();
            } else if layout != InputLayout::Line {
                mode += &format!(", given as {}", layout.help().to_lowercase());
            }
            program.note(format_args!("{mode}; starts in {:.1} ms", startup.as_secs_f64() * 1e3));
        }
        None if limits.is_cancelled() => {}
        None => {
            program.behaviour.style = OutputStyle::default();
            if matches!(transcript.no_answer, Some(NoAnswer::Exited(_))) {
                program.behaviour.startup = transcript.time;
            }
            program.note(diagnosis(&program, &transcript));
        }
    }
    Ok(program)
}

/// Tries each way of handing over puzzles, and settles on the first that gets a right answer. Failing
/// that, it takes the first that gets any answer, or else the very first.
fn find_way_to_ask(program: &mut Launcher, limits: &Limits) -> Result<Transcript, String> {
    use ProgramMode::{Argument, File, Single, SingleFile};
    let modes = match program.definition.mode {
        Some(mode) => vec![mode],
        None if program.mentions(FILE) => vec![File, SingleFile],
        None if program.mentions(PUZZLE) => vec![Argument],
        None => vec![ProgramMode::Batch, Single, File, SingleFile, Argument],
    };
    let blanks = program.definition.blank.map_or(vec!['.', '0'], |blank| vec![blank]);
    let layouts = program.definition.layout.map_or(InputLayout::ALL.to_vec(), |layout| vec![layout]);
    let mut ways = Vec::new();
    for (&layout, &mode) in layouts.iter().flat_map(|layout| modes.iter().map(move |mode| (layout, mode))) {
        if layout == layouts[0] || !matches!(mode, Argument | ProgramMode::Protocol) {
            ways.extend(blanks.iter().map(|&blank| Behaviour::new(mode, layout, blank)));
        }
    }
    let (mut fallback, mut hangs): (Option<(Behaviour, Transcript)>, _) = (None, Vec::new());
    for way in ways {
        // Each hang is a long wait. So after one, only that mode is tried further, and less patiently.
        if hangs.first().is_some_and(|&mode| mode != way.mode) || limits.is_cancelled() {
            continue;
        }
        let timeout = program.startup_timeout().map(|timeout| timeout / [1, 2, 20][hangs.len().min(2)]);
        let puzzles = trivial(if way.mode.takes_one_puzzle() { 1 } else { 2 });
        program.behaviour = way;
        let transcript =
            trial(program, puzzles.batch(), timeout, limits).map_err(|error| program.cannot_start(&error))?;
        let mut pairs = puzzles.batch().iter().zip(&transcript.replies);
        if transcript.greeting.is_some() || pairs.any(|(puzzle, reply)| verify(puzzle, &reply.grid).is_ok()) {
            return Ok(transcript);
        }
        if matches!(transcript.no_answer, Some(NoAnswer::Timeout | NoAnswer::TooMuchOutput)) {
            hangs.push(program.behaviour.mode);
        }
        if fallback.as_ref().is_none_or(|(_, best)| best.replies.is_empty() && !transcript.replies.is_empty())
        {
            fallback = Some((program.behaviour.clone(), transcript));
        }
    }
    let (behaviour, transcript) = fallback.ok_or("there is no mode to try")?;
    program.behaviour = behaviour;
    Ok(transcript)
}

fn trivial(count: usize) -> Puzzles {
    TRIVIAL.iter().take(count).map(Grid::puzzle).collect()
}

fn trial(
    program: &Launcher,
    puzzles: Batch<'_>,
    timeout: Option<Duration>,
    limits: &Limits,
) -> std::io::Result<Transcript> {
    oneshot::run(program, puzzles, OutputStyle::SOLVABLE, timeout, &Limits { timeout, ..limits.clone() })
}

/// Tells apart the modes that look alike to a program given all its input at once.
fn refine_mode(program: &Launcher, transcript: &Transcript, limits: &Limits) -> ProgramMode {
    match (program.behaviour.mode, transcript.replies.len()) {
        (ProgramMode::Batch, 1) => ProgramMode::Single,
        (ProgramMode::File, 1) => ProgramMode::SingleFile,
        (ProgramMode::Batch, 2) if answers_at_once(program, transcript, limits) => ProgramMode::Lines,
        (mode, _) => mode,
    }
}

/// Whether the program answers one puzzle and then another while its input stays open.
fn answers_at_once(program: &Launcher, transcript: &Transcript, limits: &Limits) -> bool {
    let timeout = Some(transcript.time * 3 + Duration::from_millis(500));
    program.start(None).is_ok_and(|mut process| {
        TRIVIAL.iter().all(|grid| lines::solve_trivial(&mut process, program, grid, timeout, limits).is_ok())
    })
}

/// The quickest of a few starts, so that subtracting it never flatters the program, and how much they vary.
fn measure_startup(program: &Launcher, limits: &Limits) -> Option<[Duration; 2]> {
    let timeout = program.startup_timeout();
    let until_ready = |process: Process| process.arrived - process.started;
    let start_once = || match program.behaviour.mode {
        ProgramMode::Protocol => protocol::start(program, timeout, limits).ok().map(until_ready),
        ProgramMode::Lines => lines::start(program, timeout, limits).ok().map(until_ready),
        _ => {
            let transcript = trial(program, trivial(1).batch(), timeout, limits).ok()?;
            (!transcript.replies.is_empty()).then_some(transcript.time)
        }
    };
    let began = Instant::now();
    let has_time = |&start: &u32| start == 0 || began.elapsed() < Duration::from_millis(500);
    let mut times = Vec::from_iter((0..5).take_while(has_time).map_while(|_| start_once()));
    times.sort_unstable();
    let quickest = *times.first()?;
    Some([quickest, (times[times.len() / 2] - quickest).max(quickest / 50)])
}

/// The memory of a program that lives too briefly to be looked at while it is timed.
fn startup_bytes(program: &mut Launcher, limits: &Limits) -> Option<u64> {
    if program.behaviour.mode.stays_running() || program.behaviour.startup > Duration::from_millis(200) {
        return None;
    }
    program.is_watched_closely = true;
    let watch = |_| trial(program, trivial(1).batch(), program.startup_timeout(), limits).ok()?.peak_bytes;
    let bytes = (0..2).filter_map(watch).max();
    program.is_watched_closely = false;
    bytes
}

/// The exit status of a program that takes one puzzle, when that has no solution and it says nothing.
fn no_solution_status(program: &Launcher, limits: &Limits) -> Option<i32> {
    if !program.behaviour.mode.takes_one_puzzle() {
        return None;
    }
    let timeout = program.with_startup(Some(Duration::from_secs(1)));
    let style = OutputStyle { echo: true, ..program.behaviour.style };
    let transcript = oneshot::run(program, grid(UNSOLVABLE).puzzle().into(), style, timeout, limits);
    match transcript.ok()? {
        Transcript { no_answer: Some(NoAnswer::Exited(exit)), other_text: None, .. }
            if exit.last_error.is_empty() =>
        {
            exit.status?.code()
        }
        _ => None,
    }
}

/// What to say of a program that starts and does not answer.
fn diagnosis(program: &Launcher, transcript: &Transcript) -> String {
    let uses_shell = program.words.iter().any(|word| ["|", "<", ">", "&&", ";"].contains(&word.as_str()));
    let symptom = match (&transcript.no_answer, &transcript.other_text) {
        (Some(NoAnswer::Exited(exit)), Some(line)) if exit.last_error.is_empty() => {
            format!("printed {} and no answer", quoted(line))
        }
        (Some(cause), _) => cause.to_string(),
        (None, _) => "answered only when its input ended (does it flush its output?)".to_owned(),
    };
    let hint = match transcript.no_answer {
        _ if uses_shell => " No shell reads the command: wrap it in `sh -c '...'` if it needs one.",
        Some(NoAnswer::Timeout) => " If it is slow to start, raise --startup-timeout.",
        _ => "",
    };
    format!("warning: given a trivial puzzle, it {symptom}. It is run all the same.{hint}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Claim, Goal, Meter, Registry, Task};

    #[test]
    fn the_probe_puzzles_are_what_they_are_said_to_be() {
        let mut solver = Registry::builtin().select("mrv").unwrap().build(crate::Shape::CLASSIC).unwrap();
        let mut claim = |grid: &Grid| {
            assert!(!grid.puzzle().has_conflict());
            let task = Task::new(grid.puzzle(), Goal::UNIQUE, 0);
            solver.solve(task, &mut Meter::new(&Limits::default()), &mut [0; 81]).claim
        };
        assert_eq!(TRIVIAL.each_ref().map(&mut claim), [Claim::Solved(1); 2]);
        assert_eq!(claim(&grid(UNSOLVABLE)), Claim::NoSolution);
    }
}
