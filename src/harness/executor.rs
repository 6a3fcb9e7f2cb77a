//! Keeping the worker threads supplied with chunks, and the journal with their results.

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};

use super::journal::Journal;
use super::plan::Plan;
use super::schedule::{Next, Schedule, allowance};
use super::worker::{Judged, Worker};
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
        queue: Mutex::new(Queue { schedule, open: VecDeque::new(), open_attempts: 0, waiting_workers: 0 }),
        chunk_done: Condvar::new(),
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
    /// Signalled when a chunk is done, for workers that were told to wait.
    chunk_done: Condvar,
    output: Mutex<Output<'a>>,
}

/// The chunks that have been handed out and not yet stored. Held only for moments.
struct Queue<'a> {
    schedule: Schedule<'a>,
    /// In the order handed out, each with its result once there is one.
    open: VecDeque<(Chunk, Option<(Judged, EncodedChunk)>)>,
    open_attempts: usize,
    waiting_workers: usize,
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
        let (share, oldest) = (queue.schedule.progress(), queue.open.front().map(|&(chunk, _)| chunk));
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
        let mut worker = Worker::new(self.plan, self.plan.limits().under(shared));
        while let Some(chunk) = self.take_chunk(shared) {
            let judged = worker.attempt(chunk, allowance(&self.plan.manifest, chunk.group))?;
            // Ctrl-C reaches other programs too, and what it does to them is not their fault.
            let Some(judged) = judged.filter(|_| !self.control.is_cancelled()) else { break };
            let encoded = self.encoder.encode(&judged.chunk, &judged.attempts);
            self.hand_in(judged, encoded);
            // If another thread is storing, it or the next tick will take this chunk too.
            if let Ok(mut output) = self.output.try_lock() {
                self.store_ready(&mut output)?;
            }
        }
        Ok(())
    }

    fn take_chunk(&self, shared: &Control) -> Option<Chunk> {
        let mut queue = lock(&self.queue);
        while !shared.is_cancelled() {
            match if queue.open_attempts < BACKLOG { queue.schedule.next() } else { Next::Wait } {
                Next::Chunk(chunk) => {
                    queue.open.push_back((chunk, None));
                    queue.open_attempts += chunk.puzzles as usize;
                    return Some(chunk);
                }
                Next::Wait => {
                    queue.waiting_workers += 1;
                    queue =
                        self.chunk_done.wait_timeout(queue, TICK).unwrap_or_else(PoisonError::into_inner).0;
                    queue.waiting_workers -= 1;
                }
                Next::Finished => break,
            }
        }
        None
    }

    fn hand_in(&self, judged: Judged, encoded: EncodedChunk) {
        let mut queue = lock(&self.queue);
        queue.schedule.complete(&judged.chunk, judged.checking_time);
        let place = queue.open.partition_point(|(chunk, _)| chunk.serial < judged.chunk.serial);
        queue.open[place].1 = Some((judged, encoded));
        if queue.waiting_workers > 0 {
            self.chunk_done.notify_all();
        }
    }

    /// Stores the finished chunks that no unfinished one precedes.
    fn store_ready(&self, output: &mut Output<'_>) -> Result<()> {
        while let Some((judged, encoded)) = self.take_ready() {
            output.guarded(|journal| journal.append(&judged.chunk, &judged.attempts, &encoded))?;
            if let Some(fault) = judged.fault.filter(|_| output.faulted.insert(judged.chunk.solver)) {
                self.control.note(fault);
            }
        }
        Ok(())
    }

    fn take_ready(&self) -> Option<(Judged, EncodedChunk)> {
        let mut queue = lock(&self.queue);
        let (chunk, result) = queue.open.pop_front_if(|(_, result)| result.is_some())?;
        queue.open_attempts -= chunk.puzzles as usize;
        result
    }
}

impl<'a> Output<'a> {
    fn guarded(&mut self, write: impl FnOnce(&mut Journal<'a>) -> Result<()>) -> Result<()> {
        if self.is_broken { Ok(()) } else { write(&mut self.journal).inspect_err(|_| self.is_broken = true) }
    }
}
