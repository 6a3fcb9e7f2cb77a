//! The line protocol, which `docs/protocol.md` specifies.

use std::fmt::Write;
use std::time::{Duration, Instant};

use super::driver::{Dialogue, Reply, Request, Round};
use super::launcher::Launcher;
use super::listener::Listener;
use super::process::{Line, Process, Silence, deadline, quoted};
use crate::base::limit::nanoseconds;
use crate::base::text::suggestion;
use crate::puzzle::digit_of;
use crate::solver::{Claim, Limits, Stop};

pub(super) const VERSION: &str = "1";

/// Stands for no limit. Every number sent fits a signed 64-bit integer, which all languages have.
const UNLIMITED: u64 = i64::MAX as u64;
/// The time past the limit that a program gets to say `timeout` itself, and so avoid a restart.
const OVERRUN: Duration = Duration::from_millis(50);

/// What a program declares in its first line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Greeting {
    pub(super) timed: bool,
    pub(super) counts: bool,
    pub(super) incomplete: bool,
    pub(super) stochastic: bool,
    pub(super) any_size: bool,
    pub(super) pencil_marks: bool,
    pub(super) node: String,
}

pub(super) fn is_greeting(line: &str) -> bool {
    let version = line.strip_prefix("dokubench ").and_then(|rest| rest.split_whitespace().next());
    version.is_some_and(|version| version.parse::<u32>().is_ok())
}

impl Greeting {
    /// Reads a line that [`is_greeting`]. An unknown word is passed to `warn`, and ignored.
    pub(super) fn parse(line: &str, warn: impl Fn(String)) -> Result<Self, String> {
        let (line, node) = line.split_once(" node=").unwrap_or((line, ""));
        let mut words = line.split_whitespace().skip(1);
        let version = words.next().unwrap_or_default();
        if version != VERSION {
            return Err(format!(
                "it speaks version {version} of the protocol, and this dokubench speaks {VERSION}"
            ));
        }
        let mut greeting =
            Self { node: node.chars().filter(|c| !c.is_control()).take(80).collect(), ..Self::default() };
        let mut flags = [
            ("timed", &mut greeting.timed),
            ("counts", &mut greeting.counts),
            ("incomplete", &mut greeting.incomplete),
            ("stochastic", &mut greeting.stochastic),
            ("any-size", &mut greeting.any_size),
            ("pencil-marks", &mut greeting.pencil_marks),
        ];
        for word in words {
            match flags.iter_mut().find(|(name, _)| *name == word) {
                Some((_, flag)) => **flag = true,
                None => {
                    let hint = suggestion(word, flags.iter().map(|(name, _)| *name));
                    warn(format!("{} in its greeting means nothing{hint}", quoted(word)));
                }
            }
        }
        Ok(greeting)
    }
}

/// Starts the program and waits for its greeting. Returns the time that this took.
pub(super) fn start(
    program: &Launcher,
    patience: Option<Duration>,
    limits: &Limits,
) -> Result<(Process, Duration), Silence> {
    let mut process = program.start(None)?;
    loop {
        let line = process.read_line(deadline(process.started, patience), limits)?;
        if is_greeting(&line.text) {
            let startup = line.at - process.started;
            return Ok((process, startup));
        }
    }
}

fn encode(Request { puzzles, seeds, goal, limits, .. }: Request<'_>) -> String {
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
            _ => {}
        }
    }
    Some(reply)
}

/// The reply on a line, held to the request's limits. `observed` is the time since it was sent.
fn accept(line: &str, request: Request<'_>, observed: Duration) -> Reply {
    let Some(mut reply) = decode(line, request.puzzles.shape().cells()) else {
        return Listener::garbage(line).took(observed);
    };
    let time = match reply.outcome.time_ns.map(Duration::from_nanos) {
        _ if !request.program.habits.greeting.timed => observed,
        // The tenth allows for two clocks that disagree.
        Some(time) if time <= observed + observed / 10 + OVERRUN => time,
        _ => return Reply::garbage(format!("gave no possible time_ns in {}", quoted(line))).took(observed),
    };
    let (limits, outcome) = (request.limits, &mut reply.outcome);
    if matches!(outcome.claim, Claim::Solved(count) if !(1..=request.goal.limit()).contains(&count)) {
        return Reply::garbage(format!("gave a count outside the request in {}", quoted(line))).took(time);
    }
    if outcome.nodes.zip(limits.nodes).is_some_and(|(nodes, limit)| nodes > limit) {
        (outcome.claim, outcome.nodes) = (Stop::NodeLimit.into(), limits.nodes);
    } else if limits.timeout.is_some_and(|timeout| time > timeout) {
        outcome.claim = Stop::Timeout.into();
    }
    reply.took(time)
}

fn next_reply(process: &mut Process, deadline: Option<Instant>, limits: &Limits) -> Result<Line, Silence> {
    loop {
        let line = process.read_line(deadline, limits)?;
        if !line.text.is_empty() && !line.text.starts_with('#') {
            process.answered();
            return Ok(line);
        }
    }
}

#[derive(Default)]
pub(super) struct Protocol {
    process: Option<Process>,
}

impl Protocol {
    fn ready_process(&mut self, program: &Launcher, limits: &Limits) -> Result<Process, Silence> {
        let patience = if program.habits.answers {
            program.startup_timeout()
        } else {
            program.with_startup(limits.timeout)
        };
        self.process.take().map_or_else(|| Ok(start(program, patience, limits)?.0), Ok)
    }
}

impl Dialogue for Protocol {
    fn ask(&mut self, mut request: Request<'_>) -> Round {
        let Request { program, limits, .. } = request;
        if !program.habits.greeting.timed {
            request.puzzles = request.puzzles.slice(0..1);
        }
        let mut process = match self.ready_process(program, limits) {
            Ok(process) => process,
            Err(silence) => return Reply::none(&silence).took(Duration::ZERO).into(),
        };
        process.discard_output();
        process.send(encode(request));
        let patience = limits.timeout.and_then(|timeout| timeout.checked_add(OVERRUN));
        let (mut round, mut last) = (Round::default(), Instant::now());
        for (index, puzzle) in request.puzzles.iter().enumerate() {
            let line = match next_reply(&mut process, deadline(last, patience), limits) {
                Ok(line) => line,
                Err(silence) => {
                    let waited = last.elapsed().min(limits.timeout.unwrap_or(Duration::MAX));
                    let breakdown = Reply::none(&silence).took(waited);
                    if index + 1 == request.puzzles.len() {
                        round.replies.push(breakdown);
                    } else {
                        round.mystery = Some((index, breakdown));
                    }
                    return round;
                }
            };
            round.longest_wait = round.longest_wait.max(line.at.saturating_duration_since(last));
            last = line.at;
            let reply = accept(&line.text, request, line.at.saturating_duration_since(process.last_write()));
            let out_of_step = reply.is_wrong_grid(puzzle);
            round.replies.push(reply);
            if out_of_step {
                return round;
            }
        }
        self.process = Some(process);
        round
    }
}

impl Drop for Protocol {
    fn drop(&mut self) {
        self.process.as_mut().map(Process::finish);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_declares_abilities_and_the_node_unit() {
        let warnings = std::cell::RefCell::new(Vec::new());
        let line = "dokubench 1 timed count any-size node=one placement";
        let greeting = Greeting::parse(line, |warning| warnings.borrow_mut().push(warning)).unwrap();
        let node = "one placement".to_owned();
        assert_eq!(greeting, Greeting { timed: true, any_size: true, node, ..Greeting::default() });
        assert!(warnings.borrow()[0].ends_with("did you mean `counts`?"));
        assert!(Greeting::parse("dokubench 2", drop).unwrap_err().contains("version 2"));
        assert!(!is_greeting("dokubench solver v1"));
    }

    #[test]
    fn replies_carry_figures_and_malformed_ones_are_refused() {
        let reply = decode("1234341221434321 count=2 nodes=7 colour=blue", 16).unwrap();
        assert_eq!((reply.outcome.claim, reply.outcome.nodes), (Claim::Solved(2), Some(7)));
        assert_eq!((reply.outcome.guesses, &reply.grid[..5]), (None, &[1, 2, 3, 4, 3][..]));
        assert_eq!(decode("no_solution count=0", 16).unwrap().outcome.claim, Claim::NoSolution);
        for line in ["123", "stuck nodes=-1", "stuck time_ns=1.5", "stuck 12", "solved"] {
            assert_eq!(decode(line, 16), None, "{line}");
        }
    }
}
