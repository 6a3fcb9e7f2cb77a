//! A program that stays running between requests.

use std::time::{Duration, Instant};

use super::footprint::Footprint;
use super::no_answer::NoAnswer;
use super::process::Process;
use super::round::{Reply, Request, Round};
use crate::puzzle::Grid;

pub(super) struct Resident {
    pub(super) process: Process,
    /// A grid that solves the puzzle before was printed for that one.
    pub(super) last_puzzle: Option<Grid>,
    /// Whether it can still be trusted to answer the puzzle that it is given.
    pub(super) is_in_step: bool,
}

/// Holds one `exchange` with the program in `running`, which is `start`ed if need be. It is left there
/// only if it is in step and within its memory.
pub(super) fn ask(
    running: &mut Option<Resident>,
    request: Request<'_>,
    start: impl FnOnce() -> Result<Process, NoAnswer>,
    exchange: impl FnOnce(&mut Resident) -> Round,
) -> Round {
    let started = || start().map(|process| Resident { process, last_puzzle: None, is_in_step: true });
    let mut resident = match running.take().map_or_else(started, Ok) {
        Ok(resident) => resident,
        Err(cause) => return Reply::missing(&cause).took(Duration::ZERO).into(),
    };
    let (waited_before, began) = (resident.process.footprint.waited_ns, Instant::now());
    let mut round = exchange(&mut resident);
    if let (Err(cause), true) = (resident.process.check_memory(), resident.is_in_step) {
        round.replies.clear();
        round.fail(Reply::missing(&cause).waited(began.elapsed(), request.limits), request);
        resident.is_in_step = false;
    }
    let Footprint { bytes, waited_ns } = resident.process.footprint;
    round.footprint =
        Footprint { bytes, waited_ns: waited_ns.map(|waited| waited - waited_before.unwrap_or(0)) };
    *running = resident.is_in_step.then_some(resident);
    round
}
