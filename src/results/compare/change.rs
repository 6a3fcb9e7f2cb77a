//! Adding up how one solver changed on one dataset.

use std::collections::BTreeMap;

use super::ratio::{self, Ratio, Stretch};
use crate::results::folder::{Attempt, Chunk, Status};
use crate::results::stats::mcnemar;

/// Pairs of figures are old, then new.
#[derive(Clone, Debug, Default)]
pub(super) struct Change {
    pub(super) pairs: u64,
    /// Pairs with no time ratio, because an attempt timed out or the two ended differently.
    pub(super) censored: u64,
    /// The geometric mean of new time over old.
    pub(super) time: Option<Ratio>,
    pub(super) total_time: Option<Ratio>,
    /// New time over old for the reference workload, which both ratios have been divided by.
    pub(super) drift: Option<f64>,
    pub(super) nodes: Option<[u64; 2]>,
    pub(super) failures: [u64; 2],
    /// Pairs in which only the old attempt succeeded, and only the new.
    pub(super) lost: u64,
    pub(super) gained: u64,
    /// Those lost for another reason than time.
    pub(super) lost_outright: u64,
    /// Wrong answers and crashes that the old run did not have.
    pub(super) new_faults: u64,
    /// The pairs that moved most, the largest move first.
    pub(super) movers: Vec<[Attempt; 2]>,
}

impl Change {
    pub(super) fn nodes_ratio(&self) -> Option<f64> {
        self.nodes.map(|[old, new]| if old == new { 1.0 } else { new as f64 / old as f64 })
    }

    pub(super) fn failure_p_value(&self) -> f64 {
        mcnemar(self.lost, self.gained)
    }

    fn add_nodes(&mut self, old: Option<u64>, new: Option<u64>) {
        if let Some((old, new)) = old.zip(new) {
            let [old_total, new_total] = self.nodes.unwrap_or_default();
            self.nodes = Some([old_total.saturating_add(old), new_total.saturating_add(new)]);
        }
    }
}

/// A change that is still being added up.
pub(super) struct Ledger {
    change: Change,
    most_movers: usize,
    /// By the serial number of the new run's chunk.
    stretches: BTreeMap<u64, Stretch>,
}

impl Ledger {
    pub(super) fn new(most_movers: usize) -> Self {
        Self { change: Change::default(), most_movers, stretches: BTreeMap::new() }
    }

    pub(super) fn add_attempts(&mut self, [(old, old_chunk), (new, new_chunk)]: &[(Attempt, Chunk); 2]) {
        let change = &mut self.change;
        let [was_solved, is_solved] = [old, new].map(|attempt| attempt.status.is_success());
        let [timed_out, times_out] = [old, new].map(|attempt| attempt.status == Status::Timeout);
        let is_fault = |attempt: &Attempt| matches!(attempt.status, Status::Wrong | Status::Crashed);
        change.pairs += 1;
        change.failures[0] += u64::from(!was_solved);
        change.failures[1] += u64::from(!is_solved);
        change.lost += u64::from(was_solved && !is_solved);
        change.gained += u64::from(!was_solved && is_solved);
        change.lost_outright += u64::from(was_solved && !is_solved && !times_out);
        change.new_faults += u64::from(is_fault(new) && !is_fault(old));
        // The nodes of a timeout are only a floor, which still tells if it is above the other count.
        if (!timed_out || old.nodes > new.nodes) && (!times_out || new.nodes > old.nodes) {
            change.add_nodes(old.nodes, new.nodes);
        }
        let ends_alike = old.status == new.status && matches!(new.status, Status::Stuck | Status::NodeLimit);
        if !(was_solved && is_solved || ends_alike) {
            change.censored += 1;
        } else if let Some((old_ns, new_ns)) = old.time_ns.zip(new.time_ns) {
            self.stretches.entry(new_chunk.serial).or_default().add([old_ns, new_ns], [old_chunk, new_chunk]);
        }
        self.consider_mover([*old, *new]);
    }

    /// For times that are known only by the chunk; with `counts_too`, for the other figures as well.
    pub(super) fn add_chunks(&mut self, [old, new]: &[Chunk; 2], counts_too: bool) {
        let is_whole = |chunk: &Chunk| chunk.successes == chunk.puzzles;
        let is_comparable = is_whole(old) && is_whole(new) || (old.nodes.is_some() && old.nodes == new.nodes);
        if let Some((old_ns, new_ns)) = old.time_ns.zip(new.time_ns).filter(|_| is_comparable) {
            self.stretches.insert(new.serial, Stretch::of_chunks([old_ns, new_ns], [old, new]));
        }
        if counts_too {
            let change = &mut self.change;
            change.pairs += u64::from(new.puzzles);
            change.failures[0] += u64::from(old.puzzles.saturating_sub(old.successes));
            change.failures[1] += u64::from(new.puzzles.saturating_sub(new.successes));
            change.lost += u64::from(old.successes.saturating_sub(new.successes));
            change.gained += u64::from(new.successes.saturating_sub(old.successes));
            if is_comparable {
                change.add_nodes(old.nodes, new.nodes);
            } else {
                change.censored += u64::from(new.puzzles);
            }
        }
    }

    fn consider_mover(&mut self, pair: [Attempt; 2]) {
        let (movers, size) = (&mut self.change.movers, size_of_move(&pair));
        let place = movers.partition_point(|known| size_of_move(known) >= size);
        if place < self.most_movers && size > (false, 0, 0) {
            movers.insert(place, pair);
            movers.truncate(self.most_movers);
        }
    }

    pub(super) fn close(self) -> Change {
        let stretches: Vec<Stretch> = self.stretches.into_values().collect();
        Change {
            time: ratio::typical(&stretches),
            total_time: ratio::of_totals(&stretches),
            drift: ratio::drift(&stretches),
            ..self.change
        }
    }
}

/// A new status outranks any change in nodes, and that any change in time, which may be noise.
fn size_of_move([old, new]: &[Attempt; 2]) -> (bool, u64, u64) {
    let gap = |old: Option<u64>, new: Option<u64>| old.zip(new).map_or(0, |(old, new)| old.abs_diff(new));
    if old.status == Status::Timeout && new.status == Status::Timeout {
        return (false, 0, 0);
    }
    (old.status != new.status, gap(old.nodes, new.nodes), gap(old.time_ns, new.time_ns))
}
