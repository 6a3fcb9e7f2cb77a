//! Keeping the worker threads supplied with turns, and the journal with their results.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Condvar, Mutex, PoisonError};

use super::journal::Journal;
use super::judged::Judged;
use super::pinning;
use super::plan::Plan;
use super::schedule::{Next, Schedule, Turn, allowance};
use super::worker::{Played, Worker};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::workers::{TICK, lock, run_on_all};
use crate::results::folder::{Chunk, EncodedChunk, Encoder, Manifest, Tally};

/// How many attempts may wait in memory behind a slow chunk.
const BACKLOG: usize = 1 << 17;

/// Runs what is left of the schedule, or until `control` is cancelled.
pub(super) fn execute(
    plan: &Plan,
    schedule: Schedule<'_>,
    journal: Journal<'_>,
    control: &Control,
) -> Result<Tally> {
    let executor = Executor {
        plan,
        control,
        encoder: Encoder::new(&plan.manifest)?,
        queue: Mutex::new(Queue { schedule, open: BTreeMap::new(), open_attempts: 0, waiting_workers: 0 }),
        turn_done: Condvar::new(),
        output: Mutex::new(Output { journal, faulted: HashSet::new(), is_broken: false }),
    };
    run_on_all(&plan.pool, control, |shared| executor.work(shared), || executor.tick())?;
    executor.store_ready(&mut lock(&executor.output))?;
    executor.output.into_inner().unwrap_or_else(PoisonError::into_inner).journal.close()
}

/// What the workers share.
struct Executor<'a> {
    plan: &'a Plan,
    control: &'a Control,
    encoder: Encoder,
    queue: Mutex<Queue<'a>>,
    /// Signalled when a turn is done, for workers that were told to wait.
    turn_done: Condvar,
    output: Mutex<Output<'a>>,
}

/// The chunks that have been handed out and not yet stored. Held only for moments.
struct Queue<'a> {
    schedule: Schedule<'a>,
    /// By serial number.
    open: BTreeMap<u64, Open>,
    open_attempts: usize,
    waiting_workers: usize,
}

struct Open {
    chunk: Chunk,
    /// Those that are done, until all are.
    parts: Vec<Judged>,
    result: Option<(Judged, EncodedChunk)>,
}

struct Output<'a> {
    journal: Journal<'a>,
    /// Solvers whose first fault has been shown.
    faulted: HashSet<usize>,
    /// After a failed write nothing more may be stored, or the journal would have a gap.
    is_broken: bool,
}

impl Executor<'_> {
    /// Shows progress and flushes the journal.
    fn tick(&self) -> Result<()> {
        let queue = lock(&self.queue);
        let (share, oldest) = (queue.schedule.progress(), queue.open.values().next().map(|open| open.chunk));
        drop(queue);
        if let Some(Chunk { solver, group, .. }) = oldest {
            let Manifest { solvers, groups, .. } = &self.plan.manifest;
            self.control.progress(&format!("{} on {}", solvers[solver].label, groups[group].dataset), share);
        }
        let mut output = lock(&self.output);
        self.store_ready(&mut output)?;
        output.guarded(Journal::checkpoint)
    }

    fn work(&self, shared: &Control) -> Result<()> {
        if self.plan.pins {
            pinning::stay_on_this_core();
        }
        let mut worker = Worker::new(self.plan, self.plan.limits().under(shared));
        while let Some(turn) = self.take_turn(shared)? {
            let played = worker.play(&turn, allowance(&self.plan.manifest, turn.chunks[0].group))?;
            // Ctrl-C reaches other programs too, and what it does to them is not their fault.
            let Some(played) = played.filter(|_| !self.control.is_cancelled()) else { break };
            for parts in self.hand_in(&turn, played) {
                let judged = Judged::joined(parts);
                let (serial, encoded) =
                    (judged.chunk.serial, self.encoder.encode(&judged.chunk, &judged.attempts));
                lock(&self.queue).open.entry(serial).and_modify(|open| open.result = Some((judged, encoded)));
            }
            // If another thread is storing, it or the next tick will take this chunk too.
            if let Ok(mut output) = self.output.try_lock() {
                self.store_ready(&mut output)?;
            }
        }
        Ok(())
    }

    fn take_turn(&self, shared: &Control) -> Result<Option<Turn>> {
        let mut queue = lock(&self.queue);
        while !shared.is_cancelled() {
            let oldest = queue.open.keys().next().copied().filter(|_| queue.open_attempts >= BACKLOG);
            match queue.schedule.next(oldest.unwrap_or(u64::MAX)) {
                Next::Turn(turn) => {
                    for &chunk in turn.chunks.iter().filter(|chunk| chunk.offset >= turn.places.start) {
                        queue.open.insert(chunk.serial, Open { chunk, parts: Vec::new(), result: None });
                        queue.open_attempts += chunk.puzzles as usize;
                    }
                    return Ok(Some(turn));
                }
                // The schedule may just have dropped the chunks that these were waiting behind.
                Next::Wait if queue.has_one_ready() => {
                    drop(queue);
                    self.store_ready(&mut lock(&self.output))?;
                    queue = lock(&self.queue);
                }
                Next::Wait => {
                    queue.waiting_workers += 1;
                    queue =
                        self.turn_done.wait_timeout(queue, TICK).unwrap_or_else(PoisonError::into_inner).0;
                    queue.waiting_workers -= 1;
                }
                Next::Finished => break,
            }
        }
        Ok(None)
    }

    /// Returns the parts of each chunk that this turn completes.
    fn hand_in(&self, turn: &Turn, played: Played) -> Vec<Vec<Judged>> {
        let mut queue = lock(&self.queue);
        queue.schedule.complete(turn, played.time, played.checking_time, played.started);
        if queue.waiting_workers > 0 {
            self.turn_done.notify_all();
        }
        let complete = |part: Judged| {
            let Open { chunk, parts, .. } = queue.open.get_mut(&part.chunk.serial)?;
            parts.push(part);
            let done: u32 = parts.iter().map(|part| part.chunk.puzzles).sum();
            (done == chunk.puzzles).then(|| std::mem::take(parts))
        };
        played.parts.into_iter().filter_map(complete).collect()
    }

    /// Stores the finished chunks that no unfinished one precedes.
    fn store_ready(&self, output: &mut Output<'_>) -> Result<()> {
        while let Some((judged, encoded)) = self.take_ready() {
            output.guarded(|journal| journal.append(&judged, &encoded))?;
            if let Some(fault) = judged.fault.filter(|_| output.faulted.insert(judged.chunk.solver)) {
                self.control.note(fault);
            }
        }
        Ok(())
    }

    fn take_ready(&self) -> Option<(Judged, EncodedChunk)> {
        let mut queue = lock(&self.queue);
        let (_, Open { chunk, result, .. }) = queue.has_one_ready().then(|| queue.open.pop_first())??;
        queue.open_attempts -= chunk.puzzles as usize;
        result
    }
}

impl Queue<'_> {
    fn has_one_ready(&self) -> bool {
        let is_ready =
            |open: &Open| open.result.is_some() && open.chunk.serial < self.schedule.first_pending();
        self.open.values().next().is_some_and(is_ready)
    }
}

impl<'a> Output<'a> {
    fn guarded(&mut self, write: impl FnOnce(&mut Journal<'a>) -> Result<()>) -> Result<()> {
        if self.is_broken { Ok(()) } else { write(&mut self.journal).inspect_err(|_| self.is_broken = true) }
    }
}
