//! Keeping the worker threads supplied with chunks, and the journal with their results.

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::journal::Journal;
use super::schedule::{Next, Schedule};
use super::worker::{Judged, Worker};
use super::{Destination, Listener, Plan, extras};
use crate::cli::interrupt;
use crate::results::folder::Tally;
use crate::results::folder::{Chunk, EncodedChunk, Encoder, Manifest};
use crate::solver::Limits;

const TICK: Duration = Duration::from_millis(50);
/// How many attempts may wait in memory behind a slow chunk.
const BACKLOG: usize = 1 << 17;

/// Runs the plan, or what is left of it. The manifest says whether it finished or was interrupted.
pub(crate) fn execute(
    mut plan: Plan,
    destination: &Destination,
    listener: &dyn Listener,
) -> Result<(Manifest, Tally)> {
    let folder = &destination.folder;
    destination.open(&mut plan, listener)?;
    if plan.manifest.finished {
        listener.note(&format!("{} had already finished", folder.path().display()));
        let tally = Tally::load(folder, &plan.manifest)?;
        return Ok((plan.manifest, tally));
    }
    let mut schedule = Schedule::new(&plan.manifest);
    let journal = Journal::reopen(folder, &plan.manifest, |chunk| schedule.replay(chunk))?;
    let stopped =
        || format!("the run stopped; finish it with `dokubench run --resume --out {}`", folder.as_argument());
    let tally = Race::new(&plan, schedule, journal, listener)?.run().with_context(stopped)?;
    extras::write(&plan, &tally, folder, listener).with_context(stopped)?;
    plan.manifest.finished = !interrupt::received();
    folder.write_manifest(&plan.manifest).with_context(stopped)?;
    Ok((plan.manifest, tally))
}

/// What the workers share.
struct Race<'a> {
    plan: &'a Plan,
    listener: &'a dyn Listener,
    encoder: Encoder,
    stop: Arc<AtomicBool>,
    desk: Mutex<Desk<'a>>,
    /// Signalled when a chunk is done, for workers that were told to wait.
    chunk_done: Condvar,
    books: Mutex<Books<'a>>,
}

/// The chunks that have been handed out and not yet stored. Held only for moments.
struct Desk<'a> {
    schedule: Schedule<'a>,
    /// In the order handed out, each with its result once there is one.
    open: VecDeque<(Chunk, Option<(Judged, EncodedChunk)>)>,
    open_attempts: usize,
    waiting_workers: usize,
}

struct Books<'a> {
    journal: Journal<'a>,
    /// Solvers whose first fault has been shown.
    faulted: HashSet<usize>,
    /// After a failed write nothing more may be stored, or the journal would have a gap.
    is_broken: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Race<'a> {
    fn new(
        plan: &'a Plan,
        schedule: Schedule<'a>,
        journal: Journal<'a>,
        listener: &'a dyn Listener,
    ) -> Result<Self> {
        Ok(Self {
            plan,
            listener,
            encoder: Encoder::new(&plan.manifest)?,
            stop: Arc::default(),
            desk: Mutex::new(Desk { schedule, open: VecDeque::new(), open_attempts: 0, waiting_workers: 0 }),
            chunk_done: Condvar::new(),
            books: Mutex::new(Books { journal, faulted: HashSet::new(), is_broken: false }),
        })
    }

    fn run(self) -> Result<Tally> {
        let limits = self.plan.limits(self.stop.clone());
        let (report, reports) = mpsc::channel();
        self.plan.pool.in_place_scope(|scope| {
            let (race, limits) = (&self, &limits);
            scope.spawn_broadcast(move |_, _| drop(report.send(race.work(limits))));
            self.supervise(&reports)
        })?;
        self.store_ready(&mut lock(&self.books))?;
        self.books.into_inner().unwrap_or_else(PoisonError::into_inner).journal.close()
    }

    /// Shows progress and flushes the journal until every worker has reported. Returns the first error.
    fn supervise(&self, reports: &mpsc::Receiver<Result<()>>) -> Result<()> {
        let (mut outcome, mut interrupted_at) = (Ok(()), None);
        loop {
            let latest = match reports.recv_timeout(TICK) {
                Ok(report) => report,
                Err(mpsc::RecvTimeoutError::Timeout) => self.tick(),
                Err(mpsc::RecvTimeoutError::Disconnected) => return outcome,
            };
            outcome = outcome.and(latest);
            if outcome.is_err() || interrupt::received() {
                self.stop.store(true, Ordering::Relaxed);
            }
            // A solver that never consults its meter cannot be stopped, except by leaving.
            if interrupt::received()
                && interrupted_at.get_or_insert_with(Instant::now).elapsed().as_secs() >= 1
            {
                interrupt::stop_deferring();
            }
        }
    }

    fn tick(&self) -> Result<()> {
        let desk = lock(&self.desk);
        let (share, oldest) = (desk.schedule.progress(), desk.open.front().map(|&(chunk, _)| chunk));
        drop(desk);
        if let Some(chunk) = oldest {
            let Manifest { solvers, groups, .. } = &self.plan.manifest;
            self.listener.progress(
                &format!("{} on {}", solvers[chunk.solver].label, groups[chunk.group].dataset),
                share,
            );
        }
        let mut books = lock(&self.books);
        self.store_ready(&mut books)?;
        books.guarded(Journal::checkpoint)
    }

    fn work(&self, limits: &Limits) -> Result<()> {
        let mut worker = Worker::new(self.plan, limits)?;
        while let Some(chunk) = self.take_chunk() {
            let Some(judged) = worker.attempt(chunk)?.filter(|_| !interrupt::received()) else { break };
            let encoded = self.encoder.encode(&judged.chunk, &judged.attempts);
            self.hand_in(judged, encoded);
            // If another thread is storing, it or the next tick will take this chunk too.
            if let Ok(mut books) = self.books.try_lock() {
                self.store_ready(&mut books)?;
            }
        }
        Ok(())
    }

    fn take_chunk(&self) -> Option<Chunk> {
        let mut desk = lock(&self.desk);
        while !self.stop.load(Ordering::Relaxed) {
            match if desk.open_attempts < BACKLOG { desk.schedule.next() } else { Next::Wait } {
                Next::Chunk(chunk) => {
                    desk.open.push_back((chunk, None));
                    desk.open_attempts += chunk.puzzles as usize;
                    return Some(chunk);
                }
                Next::Wait => {
                    desk.waiting_workers += 1;
                    desk = self.chunk_done.wait_timeout(desk, TICK).unwrap_or_else(PoisonError::into_inner).0;
                    desk.waiting_workers -= 1;
                }
                Next::Finished => break,
            }
        }
        None
    }

    fn hand_in(&self, judged: Judged, encoded: EncodedChunk) {
        let mut desk = lock(&self.desk);
        desk.schedule.complete(&judged.chunk);
        let place = desk.open.partition_point(|(chunk, _)| chunk.serial < judged.chunk.serial);
        desk.open[place].1 = Some((judged, encoded));
        if desk.waiting_workers > 0 {
            self.chunk_done.notify_all();
        }
    }

    /// Stores the finished chunks that no unfinished one precedes.
    fn store_ready(&self, books: &mut Books<'_>) -> Result<()> {
        while let Some((judged, encoded)) = self.take_ready() {
            books.guarded(|journal| journal.append(&judged.chunk, &judged.attempts, &encoded))?;
            if let Some(fault) = judged.fault.filter(|_| books.faulted.insert(judged.chunk.solver)) {
                self.listener.note(&fault);
            }
        }
        Ok(())
    }

    fn take_ready(&self) -> Option<(Judged, EncodedChunk)> {
        let mut desk = lock(&self.desk);
        let (chunk, result) = desk.open.pop_front_if(|(_, result)| result.is_some())?;
        desk.open_attempts -= chunk.puzzles as usize;
        result
    }
}

impl<'a> Books<'a> {
    fn guarded(&mut self, write: impl FnOnce(&mut Journal<'a>) -> Result<()>) -> Result<()> {
        if self.is_broken { Ok(()) } else { write(&mut self.journal).inspect_err(|_| self.is_broken = true) }
    }
}
