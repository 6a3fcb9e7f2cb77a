//! Handing out a run's work in short turns, so that drift in the machine's speed touches all solvers alike.
//!
//! Within a window, the solver that is furthest behind goes next. Of those that are level, the one that
//! went last goes first, so each leads as often as it follows. A turn may take in several small chunks
//! or a part of a large one, and its length has no effect on what is stored.

mod chunks;
mod entry;

use std::ops::Range;
use std::time::Duration;

use crate::results::folder::{Chunk, Manifest};
use chunks::{Lane, WINDOW, Windows};
use entry::Entry;
pub(super) use entry::allowance;

/// No chunk is cut into smaller parts, lest a program that gains from batches lose them.
const SMALLEST_PART: u32 = 16;
/// A window has at least so many turns for each solver.
const FEWEST_TURNS: u32 = 4;
/// Only the first solver's chunks of a window can be stored at once, and an interruption loses the
/// rest. So after this long, the solvers finish the window one after another.
const LONGEST_IN_TURNS: Duration = Duration::from_secs(2);

/// Consecutive puzzles for one solver to attempt in one call.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Turn {
    /// Places in the group's seeded order.
    pub(super) places: Range<u32>,
    /// The chunks that they lie in.
    pub(super) chunks: Vec<Chunk>,
}

impl Turn {
    /// The part of each chunk that it covers.
    pub(super) fn parts(&self) -> impl Iterator<Item = Chunk> {
        self.chunks.iter().map(|chunk| {
            let offset = chunk.offset.max(self.places.start);
            Chunk { offset, puzzles: chunk.end().min(self.places.end) - offset, ..*chunk }
        })
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Next {
    Turn(Turn),
    /// Ask again when a turn under way is done.
    Wait,
    Finished,
}

/// What is left of one solver's chunks in the window.
struct Runner {
    lane: Lane,
    /// The next place to attempt.
    place: u32,
    /// The number of its latest turn.
    last_turn: u64,
}

pub(super) struct Schedule<'a> {
    manifest: &'a Manifest,
    /// By group and then by solver.
    entries: Vec<Entry>,
    windows: Windows<'a>,
    /// In the order of their chunks. None has an empty lane.
    runners: Vec<Runner>,
    time_in_window: Duration,
    turns: u64,
    /// Chunks before this one were dealt with before the run was resumed.
    resume_at: u64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let of_group = |group| std::iter::repeat_n(Entry::new(manifest, group), manifest.solvers.len());
        Self {
            manifest,
            entries: (0..manifest.groups.len()).flat_map(of_group).collect(),
            windows: Windows::new(manifest),
            runners: Vec::new(),
            time_in_window: Duration::ZERO,
            turns: 0,
            resume_at: 0,
        }
    }

    /// The next turn, in a chunk whose serial number is at most `last_serial`.
    pub(super) fn next(&mut self, last_serial: u64) -> Next {
        loop {
            self.drop_what_is_not_due();
            if !self.runners.is_empty() {
                break;
            }
            let Some(lanes) = self.windows.next() else { return Next::Finished };
            self.runners = lanes.into_iter().map(|lane| Runner { lane, place: 0, last_turn: 0 }).collect();
            self.time_in_window = Duration::ZERO;
        }
        let in_the_running = if self.time_in_window < LONGEST_IN_TURNS { self.runners.len() } else { 1 };
        let is_free = |&index: &usize| {
            let Runner { lane, place, .. } = &self.runners[index];
            let must_wait = lane[0].repeat == 1 && self.entries[self.entry_of(&lane[0])].is_in_doubt();
            lane[0].serial <= last_serial && (*place > lane[0].offset || !must_wait)
        };
        let precedence =
            |&index: &usize| (self.runners[index].place, u64::MAX - self.runners[index].last_turn);
        let chosen = (0..in_the_running).filter(is_free).min_by_key(precedence);
        chosen.map_or(Next::Wait, |runner| Next::Turn(self.take_turn(runner)))
    }

    /// The first round finds how far the budget reaches, and later rounds go as far.
    fn drop_what_is_not_due(&mut self) {
        let solvers = self.manifest.solvers.len();
        self.runners.retain_mut(|Runner { lane, place, .. }| {
            while let Some(chunk) = lane.front().filter(|chunk| *place <= chunk.offset) {
                let entry = &mut self.entries[chunk.group * solvers + chunk.solver];
                let is_past = chunk.serial < self.resume_at;
                let is_beyond_budget = if is_past { chunk.offset >= entry.reached } else { entry.is_spent() };
                if chunk.repeat == 1 && is_beyond_budget {
                    entry.end = entry.end.min(chunk.offset);
                }
                if !is_past && chunk.offset < entry.end {
                    *place = chunk.offset;
                    break;
                }
                lane.pop_front();
            }
            !lane.is_empty()
        });
    }

    fn take_turn(&mut self, runner: usize) -> Turn {
        let (first, start) = (self.runners[runner].lane[0], self.runners[runner].place);
        let entry = self.entry_of(&first);
        let (entry, runner) = (&mut self.entries[entry], &mut self.runners[runner]);
        let window = self.manifest.groups[first.group].puzzles.min(WINDOW.into()) as u32;
        let size = entry.turn_size().min(1 << (window / FEWEST_TURNS).max(1).ilog2());
        let border = |size: u32| (start / size + 1).saturating_mul(size);
        let (mut chunks, mut end) = (vec![first], first.end());
        if !self.manifest.solvers[first.solver].batched {
            end = end.min(border(size.max(SMALLEST_PART)));
            for chunk in runner.lane.iter().skip(1) {
                if chunk.offset != end || chunk.end() > border(size).min(entry.end) {
                    break;
                }
                chunks.push(*chunk);
                end = chunk.end();
            }
        }
        while runner.lane.pop_front_if(|chunk| chunk.end() <= end).is_some() {}
        self.turns += 1;
        (runner.place, runner.last_turn) = (end, self.turns);
        entry.under_way += if first.repeat == 1 { end - start } else { 0 };
        Turn { places: start..end, chunks }
    }

    /// The serial number of the first chunk that may still be given a turn.
    pub(super) fn first_pending(&self) -> u64 {
        self.runners.iter().find_map(|runner| runner.lane.front()).map_or(u64::MAX, |chunk| chunk.serial)
    }

    /// Notes that a turn is done, in `time` with `checking_time` more. One that began by starting the
    /// solver says nothing of its pace.
    pub(super) fn complete(&mut self, turn: &Turn, time: Duration, checking_time: Duration, started: bool) {
        let (offset, puzzles) = (turn.places.start, turn.places.len() as u32);
        let entry = self.entry_of(&turn.chunks[0]);
        self.entries[entry].count(&Chunk { offset, puzzles, ..turn.chunks[0] }, time + checking_time);
        if !started {
            self.entries[entry].note_pace(puzzles, time);
            self.time_in_window += time + checking_time;
        }
    }

    /// Notes a stored chunk of the run being resumed. Call it for each, in order, before `next`.
    pub(super) fn replay(&mut self, chunk: &Chunk) {
        let entry = self.entry_of(chunk);
        self.entries[entry].count(chunk, Duration::from_nanos(chunk.wall_ns));
        self.resume_at = chunk.serial.saturating_add(1);
    }

    /// A rough share of the run that is done.
    pub(super) fn progress(&self) -> f64 {
        let settings = &self.manifest.settings;
        let shards = settings.shard.map_or(1.0, |shard| shard.count.into());
        let shares = self.entries.iter().map(|entry| entry.progress(settings.repeats.into(), shards));
        shares.sum::<f64>() / self.entries.len() as f64
    }

    fn entry_of(&self, chunk: &Chunk) -> usize {
        chunk.group * self.manifest.solvers.len() + chunk.solver
    }
}

#[cfg(test)]
mod tests;
