//! Cutting a run into chunks, in the one order in which they are stored.
//!
//! Each round goes through every group's seeded order a window at a time. The cuts and serial numbers
//! depend on neither threads, shards nor timing: a budget or a shard only leaves chunks out.

use std::collections::VecDeque;

use crate::base::random::{Rng, derive_seed};
use crate::results::folder::{Chunk, Manifest, Shard, SolverInfo};

/// The puzzles of a group that all solvers finish before any goes on.
pub(super) const WINDOW: u32 = 1024;

/// One solver's chunks in a window, in order.
pub(super) type Lane = VecDeque<Chunk>;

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

/// Gives the lanes of each window of each group in turn, with the solvers in a shuffled order.
pub(super) struct Windows<'a> {
    manifest: &'a Manifest,
    ready: VecDeque<Vec<Lane>>,
    /// The round and the offset of the windows to be cut next.
    repeat: u32,
    offset: u32,
    next_serial: u64,
    /// The chunks cut so far in this round, by group and then by solver.
    cuts: Vec<u32>,
}

impl<'a> Windows<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let cuts = vec![0; manifest.groups.len() * manifest.solvers.len()];
        Self { manifest, ready: VecDeque::new(), repeat: 1, offset: 0, next_serial: 0, cuts }
    }

    fn cut_every_group(&mut self) {
        let Manifest { groups, solvers, settings, .. } = self.manifest;
        let mut rng = Rng::new(derive_seed(settings.seed, self.next_serial));
        let mut order: Vec<usize> = (0..solvers.len()).collect();
        for group in 0..groups.len() {
            rng.shuffle(&mut order);
            let lanes = order.iter().map(|&solver| self.cut(group, solver)).collect();
            self.ready.push_back(lanes);
        }
        self.offset = self.offset.saturating_add(WINDOW);
        if groups.iter().all(|group| group.puzzles <= self.offset.into()) {
            (self.repeat, self.offset) = (self.repeat.saturating_add(1), 0);
            self.cuts.fill(0);
        }
    }

    fn cut(&mut self, group: usize, solver: usize) -> Lane {
        let Manifest { groups, solvers, settings, .. } = self.manifest;
        let end = self.offset.saturating_add(WINDOW).min(groups[group].puzzles as u32);
        let (mut lane, mut offset) = (Lane::new(), self.offset);
        while offset < end {
            let puzzles = chunk_size(&solvers[solver], offset).min(end - offset);
            let (serial, repeat) = (self.next_serial, self.repeat);
            let cuts = &mut self.cuts[group * solvers.len() + solver];
            if is_in_shard(settings.shard, u64::from(*cuts) + group as u64) {
                lane.push_back(Chunk { serial, group, solver, repeat, offset, puzzles, ..Chunk::default() });
            }
            *cuts += 1;
            self.next_serial += 1;
            offset += puzzles;
        }
        lane
    }
}

impl Iterator for Windows<'_> {
    type Item = Vec<Lane>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() && self.repeat <= self.manifest.settings.repeats && !self.cuts.is_empty() {
            self.cut_every_group();
        }
        self.ready.pop_front()
    }
}

/// Chunks are dealt out in turn, so solvers that are cut alike meet the same puzzles in a shard.
fn is_in_shard(shard: Option<Shard>, turn: u64) -> bool {
    shard.is_none_or(|shard| turn % u64::from(shard.count) == u64::from(shard.index - 1))
}
