//! One solver's entry in one group: how far it has come, what that has cost, and its budget.

use std::time::Duration;

use crate::results::folder::{Chunk, Manifest};

/// The time that a turn aims at. Longer turns let the machine drift between two solvers, and
/// shorter ones cost each its warm caches.
const TURN: Duration = Duration::from_millis(2);

/// The share of the budget that one solver has for one round of a group.
pub(in crate::harness) fn allowance(
    Manifest { settings, groups, .. }: &Manifest,
    group: usize,
) -> Option<Duration> {
    let siblings = groups.iter().filter(|other| other.dataset == groups[group].dataset).count() as u32;
    let shards = settings.shard.map_or(1, |shard| shard.count);
    settings.budget.0.map(|budget| budget / siblings / settings.repeats / shards)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    /// The puzzles before this offset are attempted; the budget lowers it during the first round.
    pub(super) end: u32,
    /// The end of the furthest first-round chunk that is done.
    pub(super) reached: u32,
    /// First-round puzzles that are being attempted, and that are done.
    pub(super) under_way: u32,
    done: u32,
    /// What the first round may take.
    allowance: Option<Duration>,
    spent: Duration,
    /// Attempts that are done, in all rounds.
    attempts: u64,
    /// The puzzles and seconds of its turns, each counting for less than the one after it.
    recent: (f64, f64),
}

impl Entry {
    pub(super) fn new(manifest: &Manifest, group: usize) -> Self {
        let end = manifest.groups[group].puzzles as u32;
        Self { end, allowance: allowance(manifest, group), ..Self::default() }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.done > 0 && self.allowance.is_some_and(|allowance| self.spent >= allowance)
    }

    /// Whether the turns under way may well use up the allowance by themselves.
    pub(super) fn is_in_doubt(&self) -> bool {
        const BLIND_START: u32 = 16;
        let Some(allowance) = self.allowance.filter(|_| self.under_way > 0) else { return false };
        if self.done == 0 {
            return self.under_way >= BLIND_START;
        }
        self.spent.mul_f64(1.0 + f64::from(self.under_way) / f64::from(self.done)) >= allowance
    }

    /// Counts attempts that are done, and the time that they and their checks took.
    pub(super) fn count(&mut self, done: &Chunk, time: Duration) {
        self.attempts += u64::from(done.puzzles);
        if done.repeat == 1 {
            self.spent += time;
            self.done = self.done.saturating_add(done.puzzles);
            self.under_way = self.under_way.saturating_sub(done.puzzles);
            self.reached = self.reached.max(done.offset.saturating_add(done.puzzles));
        }
    }

    pub(super) fn note_pace(&mut self, puzzles: u32, time: Duration) {
        const KEPT: f64 = 0.75;
        self.recent = (self.recent.0 * KEPT + f64::from(puzzles), self.recent.1 * KEPT + time.as_secs_f64());
    }

    /// The puzzles of its next turn. A power of two, so that solvers of like speed stop at the same places.
    pub(super) fn turn_size(&self) -> u32 {
        let (puzzles, seconds) = self.recent;
        let size = (puzzles * TURN.as_secs_f64() / seconds).min(puzzles * 4.0) as u32;
        1 << size.max(1).ilog2()
    }

    /// A rough share of its work that is done.
    pub(super) fn progress(&self, rounds: f64, shards: f64) -> f64 {
        let by_time = self.allowance.map_or(0.0, |allowance| self.spent.div_duration_f64(allowance).min(1.0));
        (self.attempts as f64 * shards / f64::from(self.end.max(1))).max(by_time).min(rounds) / rounds
    }
}
