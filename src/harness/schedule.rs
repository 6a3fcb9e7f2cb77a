//! Cutting a run into chunks, and handing them out in one fixed order.
//!
//! Each round goes through every group's seeded order a window at a time, and in each window the
//! solvers take their turns in a shuffled order, so that drift in the machine's speed touches all
//! alike. The cuts and serial numbers depend on neither threads, shards nor timing: a budget or a
//! shard only leaves chunks out.

use std::collections::VecDeque;
use std::time::Duration;

use crate::base::random::{Rng, derive_seed};
use crate::results::folder::{Chunk, Manifest, Shard, SolverInfo};

/// The puzzles of a group that a solver takes before the next has its turn.
const WINDOW: u32 = 1024;

/// The chunk that starts at `offset` has this many puzzles, unless the group ends first.
///
/// Chunks grow with the work already done, so a hopeless solver overruns its budget by an eighth
/// at most, and a small dataset still spreads over the threads.
fn chunk_size(solver: &SolverInfo, offset: u32) -> u32 {
    let (smallest, largest) = match (solver.batched, solver.is_in_process()) {
        // Vector lanes idle at the end of each call, so short chunks would understate its speed.
        (true, true) => (WINDOW, WINDOW),
        (true, false) => (32, WINDOW),
        (false, _) => (1, 256),
    };
    1 << (offset / 8).clamp(smallest, largest).ilog2()
}

/// The share of the budget that one solver has for one round of a group.
pub(super) fn allowance(Manifest { settings, groups, .. }: &Manifest, group: usize) -> Option<Duration> {
    let siblings = groups.iter().filter(|other| other.dataset == groups[group].dataset).count() as u32;
    let shards = settings.shard.map_or(1, |shard| shard.count);
    settings.budget.0.map(|budget| budget / siblings / settings.repeats / shards)
}

/// One solver's entry in one group: how far it has come, and what that has cost.
#[derive(Clone, Debug, Default)]
struct Entry {
    /// The puzzles before this offset are attempted; the budget lowers it during the first round.
    end: u32,
    /// What the first round may take.
    allowance: Option<Duration>,
    spent: Duration,
    /// First-round puzzles that are done, and that are being attempted.
    done: u32,
    under_way: u32,
    /// The end of the furthest first-round chunk that is done.
    reached: u32,
    /// Attempts that are done, in all rounds.
    attempts: u64,
}

impl Entry {
    fn is_spent(&self) -> bool {
        self.done > 0 && self.allowance.is_some_and(|allowance| self.spent >= allowance)
    }

    /// Whether the chunks under way may well use up the allowance by themselves.
    fn is_in_doubt(&self) -> bool {
        const BLIND_START: u32 = 16;
        let Some(allowance) = self.allowance.filter(|_| self.under_way > 0) else { return false };
        if self.done == 0 {
            return self.under_way >= BLIND_START;
        }
        self.spent.mul_f64(1.0 + f64::from(self.under_way) / f64::from(self.done)) >= allowance
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Next {
    /// A chunk to attempt, with no results in it yet.
    Chunk(Chunk),
    /// Ask again when a chunk under way is done.
    Wait,
    Finished,
}

pub(super) struct Schedule<'a> {
    manifest: &'a Manifest,
    entries: Vec<Entry>,
    upcoming: VecDeque<Chunk>,
    /// The round and the offset of the window to be cut next.
    repeat: u32,
    window: u32,
    next_serial: u64,
    /// The chunks cut so far in this round, for each entry of `entries`.
    cuts: Vec<u32>,
    /// Chunks before this one were dealt with before the run was resumed.
    resume_at: u64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let mut entries = Vec::new();
        for (group, info) in manifest.groups.iter().enumerate() {
            let entry =
                Entry { end: info.puzzles as u32, allowance: allowance(manifest, group), ..Entry::default() };
            entries.extend(std::iter::repeat_n(entry, manifest.solvers.len()));
        }
        let cuts = vec![0; entries.len()];
        Self {
            manifest,
            entries,
            upcoming: VecDeque::new(),
            repeat: 1,
            window: 0,
            next_serial: 0,
            cuts,
            resume_at: 0,
        }
    }

    pub(super) fn next(&mut self) -> Next {
        loop {
            let Some(&chunk) = self.upcoming.front() else {
                if self.repeat > self.manifest.settings.repeats || self.entries.is_empty() {
                    return Next::Finished;
                }
                self.cut_window();
                continue;
            };
            let is_past = chunk.serial < self.resume_at;
            let entry = self.entry(&chunk);
            // The first round finds how far the budget reaches, and later rounds go as far.
            let is_first_round = chunk.repeat == 1;
            let is_beyond_budget = if is_past { chunk.offset >= entry.reached } else { entry.is_spent() };
            if is_first_round && is_beyond_budget {
                entry.end = entry.end.min(chunk.offset);
            }
            let is_due = !is_past && chunk.offset < entry.end;
            if is_due && is_first_round {
                if entry.is_in_doubt() {
                    return Next::Wait;
                }
                entry.under_way += chunk.puzzles;
            }
            self.upcoming.pop_front();
            if is_due {
                return Next::Chunk(chunk);
            }
        }
    }

    /// Notes that a chunk from [`next`](Self::next) is done. Checking it counts against the budget too.
    pub(super) fn complete(&mut self, chunk: &Chunk, checking_time: Duration) {
        let entry = self.entry(chunk);
        entry.attempts += u64::from(chunk.puzzles);
        if chunk.repeat == 1 {
            entry.spent += Duration::from_nanos(chunk.wall_ns) + checking_time;
            entry.done = entry.done.saturating_add(chunk.puzzles);
            entry.under_way = entry.under_way.saturating_sub(chunk.puzzles);
            entry.reached = entry.reached.max(chunk.offset.saturating_add(chunk.puzzles));
        }
    }

    /// Notes a stored chunk of the run being resumed. Call it for each, in order, before `next`.
    pub(super) fn replay(&mut self, chunk: &Chunk) {
        self.complete(chunk, Duration::ZERO);
        self.resume_at = chunk.serial.saturating_add(1);
    }

    /// A rough share of the run that is done.
    pub(super) fn progress(&self) -> f64 {
        let settings = &self.manifest.settings;
        let (rounds, shards) =
            (f64::from(settings.repeats), settings.shard.map_or(1.0, |shard| shard.count.into()));
        let share = |entry: &Entry| {
            let by_time =
                entry.allowance.map_or(0.0, |allowance| entry.spent.div_duration_f64(allowance).min(1.0));
            (entry.attempts as f64 * shards / f64::from(entry.end.max(1))).max(by_time).min(rounds) / rounds
        };
        self.entries.iter().map(share).sum::<f64>() / self.entries.len() as f64
    }

    fn entry(&mut self, chunk: &Chunk) -> &mut Entry {
        &mut self.entries[chunk.group * self.manifest.solvers.len() + chunk.solver]
    }

    fn cut_window(&mut self) {
        let Manifest { groups, solvers, settings, .. } = self.manifest;
        let mut rng = Rng::new(derive_seed(settings.seed, self.next_serial));
        let mut turns: Vec<usize> = (0..solvers.len()).collect();
        for (group, info) in groups.iter().enumerate() {
            rng.shuffle(&mut turns);
            let end = self.window.saturating_add(WINDOW).min(info.puzzles as u32);
            for &solver in &turns {
                let mut offset = self.window;
                while offset < end {
                    let puzzles = chunk_size(&solvers[solver], offset).min(end - offset);
                    let (serial, repeat) = (self.next_serial, self.repeat);
                    let cuts = &mut self.cuts[group * solvers.len() + solver];
                    if is_in_shard(settings.shard, u64::from(*cuts) + group as u64) {
                        self.upcoming.push_back(Chunk {
                            serial,
                            group,
                            solver,
                            repeat,
                            offset,
                            puzzles,
                            ..Chunk::default()
                        });
                    }
                    *cuts += 1;
                    self.next_serial += 1;
                    offset += puzzles;
                }
            }
        }
        self.window = self.window.saturating_add(WINDOW);
        if groups.iter().all(|group| group.puzzles <= self.window.into()) {
            (self.repeat, self.window) = (self.repeat + 1, 0);
            self.cuts.fill(0);
        }
    }
}

/// Chunks are dealt out in turn, so solvers that are cut alike meet the same puzzles in a shard.
fn is_in_shard(shard: Option<Shard>, turn: u64) -> bool {
    shard.is_none_or(|shard| turn % u64::from(shard.count) == u64::from(shard.index - 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limit::Limit;
    use crate::results::folder::{GroupInfo, RunSettings};

    /// Two groups; solver 0 is batched, and solver 1 is the slow one.
    fn manifest(budget: Option<Duration>, shard: Option<Shard>) -> Manifest {
        let group =
            |dataset: &str, puzzles| GroupInfo { dataset: dataset.into(), puzzles, ..GroupInfo::default() };
        Manifest {
            settings: RunSettings { repeats: 2, budget: Limit(budget), shard, ..RunSettings::default() },
            groups: vec![group("a", 5000), group("b", 37)],
            solvers: [true, false, false]
                .map(|batched| SolverInfo { batched, ..SolverInfo::default() })
                .into(),
            ..Manifest::default()
        }
    }

    /// Runs the schedule on pretend threads, where the slow solver takes a second a puzzle.
    fn drain(mut schedule: Schedule<'_>, threads: usize) -> Vec<Chunk> {
        let (mut all, mut under_way) = (Vec::new(), VecDeque::new());
        loop {
            let next = if under_way.len() < threads { schedule.next() } else { Next::Wait };
            match next {
                Next::Chunk(chunk) => {
                    let each = if chunk.solver == 1 { 1_000_000_000 } else { 1 };
                    all.push(Chunk { wall_ns: each * u64::from(chunk.puzzles), ..chunk });
                    under_way.push_back(all[all.len() - 1]);
                }
                Next::Wait => {
                    schedule.complete(&under_way.pop_front().expect("waiting for nothing"), Duration::ZERO)
                }
                Next::Finished => return all,
            }
        }
    }

    fn offsets(chunks: &[Chunk], group: usize, solver: usize, repeat: u32) -> Vec<u32> {
        let ours = chunks
            .iter()
            .filter(|chunk| (chunk.group, chunk.solver, chunk.repeat) == (group, solver, repeat));
        ours.flat_map(|chunk| chunk.offset..chunk.offset + chunk.puzzles).collect()
    }

    #[test]
    fn every_puzzle_is_attempted_once_a_round_and_shards_add_up_to_the_whole() {
        let whole = drain(Schedule::new(&manifest(None, None)), 1);
        for (solver, repeat) in [(0, 1), (1, 2), (2, 1)] {
            assert_eq!(offsets(&whole, 0, solver, repeat), Vec::from_iter(0..5000));
            assert_eq!(offsets(&whole, 1, solver, repeat), Vec::from_iter(0..37));
        }
        let part = |index| drain(Schedule::new(&manifest(None, Some(Shard { index, count: 3 }))), 4);
        let mut parts: Vec<Chunk> = (1..=3).flat_map(part).collect();
        parts.sort_by_key(|chunk| chunk.serial);
        assert_eq!(parts, whole);
    }

    #[test]
    fn a_budget_leaves_the_same_prefix_in_every_round_on_any_thread_count() {
        let manifest = manifest(Some(Duration::from_secs(200)), None);
        for threads in [1, 2, 64] {
            let chunks = drain(Schedule::new(&manifest), threads);
            // Each round may take 100 s, and the chunk that crosses that line ends at 104.
            assert_eq!(offsets(&chunks, 0, 1, 1), Vec::from_iter(0..104));
            assert_eq!(offsets(&chunks, 0, 1, 2), Vec::from_iter(0..104));
            assert_eq!(offsets(&chunks, 0, 2, 2).len(), 5000);
        }
    }

    #[test]
    fn resuming_anywhere_gives_the_rest_of_the_chunks() {
        let manifest = manifest(Some(Duration::from_secs(200)), Some(Shard { index: 2, count: 2 }));
        let whole = drain(Schedule::new(&manifest), 1);
        for stop in 0..=whole.len() {
            let mut schedule = Schedule::new(&manifest);
            whole[..stop].iter().for_each(|chunk| schedule.replay(chunk));
            assert_eq!(drain(schedule, 2), whole[stop..]);
        }
    }
}
