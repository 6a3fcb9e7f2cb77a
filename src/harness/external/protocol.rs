//! The line protocol, which `docs/protocol.md` specifies.

use std::fmt::Write;
use std::time::{Duration, Instant};

use super::greeting::is_greeting;
use super::launcher::Launcher;
use super::no_answer::{NoAnswer, quoted};
use super::process::{Process, deadline};
use super::resident::{self, Resident};
use super::round::{Reply, Request, Round};
use crate::base::limit::nanoseconds;
use crate::puzzle::{Grid, digit_of};
use crate::solver::{Claim, Limits, Stop};

/// Stands for no limit. Every number sent fits a signed 64-bit integer, which all languages have.
const UNLIMITED: u64 = i64::MAX as u64;
/// The time past the limit that a program gets to say `timeout` itself, and so avoid a restart.
const OVERRUN: Duration = Duration::from_millis(50);

/// Starts the program and waits for its greeting.
pub(super) fn start(
    program: &Launcher,
    timeout: Option<Duration>,
    limits: &Limits,
) -> Result<Process, NoAnswer> {
    let mut process = program.start(None)?;
    while !is_greeting(&process.read_line(deadline(process.started, timeout), limits)?) {}
    Ok(process)
}

fn encode(Request { puzzles, seeds, goal, limits }: Request<'_>) -> String {
    let [solutions, time, nodes] = [Some(goal.limit()), limits.timeout.map(nanoseconds), limits.nodes]
        .map(|limit| limit.map_or(UNLIMITED, |limit| limit.min(UNLIMITED)));
    let mut text = format!("batch {} {solutions} {time} {nodes}\n", puzzles.len());
    for (puzzle, seed) in puzzles.iter().zip(seeds) {
        let _ = writeln!(text, "{puzzle} {}", seed & UNLIMITED);
    }
    text
}

/// `None` if the line breaks the protocol.
fn decode(line: &str, cells: usize) -> Option<Reply> {
    let mut words = line.split_whitespace();
    let mut reply = match words.next()? {
        "no_solution" => Reply::claim(Claim::NoSolution),
        "stuck" => Reply::claim(Claim::Stuck),
        "timeout" => Reply::claim(Stop::Timeout),
        "node_limit" => Reply::claim(Stop::NodeLimit),
        "crashed" => Reply::claim(Claim::Crashed),
        "unsupported" => Reply::claim(Claim::Unsupported),
        grid if grid.len() == cells => Reply::grid(grid.bytes().map(digit_of).collect::<Option<_>>()?),
        _ => return None,
    };
    let outcome = &mut reply.outcome;
    for word in words {
        let (key, value) = word.split_once('=')?;
        let figure = || value.parse().ok().filter(|&figure| figure <= UNLIMITED);
        match key {
            "count" if !reply.grid.is_empty() => outcome.claim = Claim::Solved(figure()?),
            "time_ns" => outcome.time_ns = Some(figure()?),
            "nodes" => outcome.nodes = Some(figure()?),
            "guesses" => outcome.guesses = Some(figure()?),
            "trials" => outcome.trials = Some(figure()?),
            "count" => {}
            _ => {
                let number = value.parse().ok().filter(|number: &f64| number.is_finite());
                reply.counters.extend(number.map(|number| (key.to_owned(), number)));
            }
        }
    }
    Some(reply)
}

/// The reply on a line, held to the request's limits. `observed` is the time since it was sent.
fn accept(line: &str, request: Request<'_>, is_timed: bool, observed: Duration) -> Reply {
    let Some(mut reply) = decode(line, request.puzzles.shape().cells()) else {
        return Reply::unreadable(line).took(observed);
    };
    let time = match reply.outcome.time_ns.map(Duration::from_nanos) {
        _ if !is_timed => observed,
        Some(Duration::ZERO) => {
            reply = reply.took_at_most(Duration::ZERO);
            Duration::ZERO
        }
        // The tenth allows for two clocks that disagree.
        Some(time) if time <= observed + observed / 10 + OVERRUN => time,
        _ => return Reply::malformed(format!("gave no possible time_ns in {}", quoted(line))).took(observed),
    };
    let (limits, outcome) = (request.limits, &mut reply.outcome);
    if matches!(outcome.claim, Claim::Solved(count) if !(1..=request.goal.limit()).contains(&count)) {
        return Reply::malformed(format!("gave a count outside the request in {}", quoted(line))).took(time);
    }
    if outcome.nodes.zip(limits.nodes).is_some_and(|(nodes, limit)| nodes > limit) {
        (outcome.claim, outcome.nodes) = (Stop::NodeLimit.into(), limits.nodes);
    } else if limits.timeout.is_some_and(|timeout| time > timeout) {
        outcome.claim = Stop::Timeout.into();
    }
    reply.took(time)
}

/// The next line that is no comment, and the comments before it.
fn next_reply(
    process: &mut Process,
    deadline: Option<Instant>,
    limits: &Limits,
) -> Result<[String; 2], NoAnswer> {
    let mut comments = String::new();
    loop {
        let line = process.read_line(deadline, limits)?;
        if let Some(comment) = line.strip_prefix('#') {
            comments.extend(["\n", &comment.replace(char::is_control, " ")]);
        } else if !line.is_empty() {
            process.answered();
            return Ok([line, comments]);
        }
    }
}

/// Sends one batch.
pub(super) fn ask(program: &Launcher, running: &mut Option<Resident>, mut request: Request<'_>) -> Round {
    let (limits, behaviour) = (request.limits, &program.behaviour);
    if !behaviour.greeting.timed {
        request.puzzles = request.puzzles.slice(0..1);
    }
    let timeout =
        if behaviour.answers { program.startup_timeout() } else { program.with_startup(limits.timeout) };
    let start = || start(program, timeout, limits);
    resident::ask(running, request, start, |resident| exchange(program, resident, request))
}

fn exchange(program: &Launcher, resident: &mut Resident, request: Request<'_>) -> Round {
    let (process, limits, greeting) = (&mut resident.process, request.limits, &program.behaviour.greeting);
    process.discard_output();
    process.send(encode(request));
    // A program that works on a whole batch at once has no answer until it has all.
    let at_once = if greeting.batched { request.puzzles.len() as u32 } else { 1 };
    let timeout = limits.timeout.and_then(|timeout| timeout.checked_mul(at_once)?.checked_add(OVERRUN));
    let (mut round, mut last) = (Round::default(), Instant::now());
    resident.is_in_step = false;
    for (index, puzzle) in request.puzzles.iter().enumerate() {
        let [line, comments] = match next_reply(process, deadline(last, timeout), limits) {
            Ok(lines) => lines,
            Err(cause) => {
                round.fail(Reply::missing(&cause).waited(last.elapsed(), limits), request);
                return round;
            }
        };
        round.longest_wait = round.longest_wait.max((process.arrived - last) / at_once);
        last = process.arrived;
        let reply = accept(&line, request, greeting.timed, process.response_time());
        if !comments.is_empty() && (reply.outcome.claim == Claim::Crashed || reply.is_wrong_grid(puzzle)) {
            program.note_once(format_args!("on {puzzle}, it said:{comments}"));
        }
        // A grid that is merely wrong is no reason to load a network again.
        let before = index.checked_sub(1).map(|index| request.puzzles.get(index));
        let before = before.or(resident.last_puzzle.as_ref().map(Grid::puzzle));
        let is_stale = reply.is_wrong_grid(puzzle) && before.is_some_and(|before| reply.solves(before));
        let is_out_of_step = is_stale || reply.fault.is_some();
        round.replies.push(reply);
        if is_out_of_step {
            return round;
        }
    }
    resident.last_puzzle = request.puzzles.iter().last().map(Grid::of);
    resident.is_in_step = true;
    round
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_carry_figures_and_malformed_ones_are_refused() {
        let reply = decode("1234341221434321 count=2 nodes=7 colour=blue watts=1.5e1", 16).unwrap();
        assert_eq!((reply.outcome.claim, reply.outcome.nodes), (Claim::Solved(2), Some(7)));
        assert_eq!(reply.counters, [("watts".to_owned(), 15.0)]);
        assert_eq!((reply.outcome.guesses, &reply.grid[..5]), (None, &[1, 2, 3, 4, 3][..]));
        assert_eq!(decode("no_solution count=0", 16).unwrap().outcome.claim, Claim::NoSolution);
        for line in ["123", "stuck nodes=-1", "stuck time_ns=1.5", "stuck 12", "solved"] {
            assert!(decode(line, 16).is_none(), "{line}");
        }
    }
}
