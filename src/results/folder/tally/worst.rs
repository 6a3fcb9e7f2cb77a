//! The few attempts on which a solver did worst.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::results::folder::{Attempt, Chunk, Status};

const KEPT: usize = 3;

/// One of a solver's worst attempts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Worst {
    pub(crate) group: usize,
    pub(crate) puzzle: u32,
    pub(crate) repeat: u32,
    pub(crate) status: Status,
    pub(crate) time_ns: Option<u64>,
    pub(crate) nodes: Option<u64>,
}

impl Worst {
    /// A total order, so that the worst of a whole run are among the worst of its shards.
    fn badness(&self) -> impl Ord + use<> {
        (cost(self.status, self.nodes, self.time_ns), self.group, Reverse((self.puzzle, self.repeat)))
    }
}

/// Failures, the most serious first, then successes by nodes: the longest times are mostly the system's pauses.
#[inline]
fn cost(status: Status, nodes: Option<u64>, time_ns: Option<u64>) -> (u8, u64) {
    match status {
        Status::Wrong => (4, 0),
        Status::Crashed => (3, 0),
        Status::Timeout | Status::NodeLimit => (2, 0),
        Status::Stuck | Status::Unconfirmed => (1, 0),
        _ => (0, nodes.or(time_ns).unwrap_or(0)),
    }
}

/// A solver's worst attempts, on different puzzles, the very worst first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WorstList(pub(crate) Vec<Worst>);

impl WorstList {
    pub(super) fn add(&mut self, chunk: &Chunk, attempts: &[Attempt]) {
        let mut threshold = self.threshold();
        for &Attempt { puzzle, status, time_ns, nodes, .. } in attempts {
            if cost(status, nodes, time_ns) >= threshold && status != Status::Unsupported {
                self.offer(Worst {
                    group: chunk.group,
                    puzzle,
                    repeat: chunk.repeat,
                    status,
                    time_ns,
                    nodes,
                });
                threshold = self.threshold();
            }
        }
    }

    /// The least cost that can enter the list.
    fn threshold(&self) -> (u8, u64) {
        self.0.get(KEPT - 1).map_or((0, 0), |last| cost(last.status, last.nodes, last.time_ns))
    }

    pub(super) fn offer(&mut self, new: Worst) {
        if self.0.get(KEPT - 1).is_some_and(|last| new.badness() < last.badness()) {
            return;
        }
        match self.0.iter_mut().find(|old| (old.group, old.puzzle) == (new.group, new.puzzle)) {
            Some(old) if old.badness() < new.badness() => *old = new,
            Some(_) => {}
            None => self.0.push(new),
        }
        self.0.sort_by_key(|worst| Reverse(worst.badness()));
        self.0.truncate(KEPT);
    }
}
