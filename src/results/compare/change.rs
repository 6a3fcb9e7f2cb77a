//! Adding up how one solver changed on one dataset.

use super::times::{Reading, TimeSums};
use crate::results::folder::{Attempt, Chunk, Status};
use crate::results::stats::{Estimate, LEVEL, PairedSuccess, Timing, Verdict};

/// How one solver changed on one dataset. Ratios are new over old, and arrays are old, then new.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The dataset's name, or `old -> new` if it has two.
    pub dataset: String,
    /// The solver's label, likewise.
    pub solver: String,
    /// How the new run stands to the old. Solving more is not tested for.
    pub verdict: Verdict,
    /// The attempts that both runs made.
    pub pairs: u64,
    /// Those with no time ratio, because an attempt timed out or the two ended differently.
    pub censored: u64,
    /// The geometric mean of the time ratios: above 1, the new run is slower.
    pub time: Option<Estimate>,
    /// The ratio of the summed times.
    pub total_time: Option<Estimate>,
    /// The ratio for the reference workload, which the two above have been divided by. `None` for
    /// solvers that took turns in one run.
    pub drift: Option<f64>,
    /// The ratio of the summed nodes.
    pub nodes_ratio: Option<f64>,
    /// The failures among the pairs.
    pub failures: [u64; 2],
    /// Wrong answers and crashes that the old run did not have.
    pub new_faults: u64,
    /// The pairs that moved most, the largest move first.
    pub movers: Vec<[Attempt; 2]>,
    /// Pairs in which only the old attempt succeeded, and only the new.
    pub(super) lost: u64,
    pub(super) gained: u64,
    /// Those lost for another reason than time.
    pub(super) lost_outright: u64,
}

/// The running sums from which a [`Change`] is made.
pub(super) struct ChangeSums {
    pub(super) success: PairedSuccess,
    censored: u64,
    nodes: Option<[u64; 2]>,
    lost: u64,
    lost_outright: u64,
    new_faults: u64,
    movers: Vec<[Attempt; 2]>,
    times: TimeSums,
}

/// An attempt, with its time as that was taken.
pub(super) type Timed = (Attempt, Option<Reading>);

impl ChangeSums {
    pub(super) fn new(timing: Timing) -> Self {
        let (success, censored, nodes, lost, lost_outright, new_faults, movers) = Default::default();
        Self {
            success,
            censored,
            nodes,
            lost,
            lost_outright,
            new_faults,
            movers,
            times: TimeSums::new(timing),
        }
    }

    /// `start` is the start of the solvers that the pair belongs to.
    pub(super) fn add_attempts(&mut self, pair: &[Timed; 2], start: u32, most_movers: usize) {
        let [(old, old_time), (new, new_time)] = pair;
        let [was_solved, is_solved] = [old, new].map(|attempt| attempt.status.is_success());
        let [timed_out, times_out] = [old, new].map(|attempt| attempt.status == Status::Timeout);
        self.success.add(new.puzzle.into(), [was_solved, is_solved]);
        if was_solved && !is_solved {
            self.lost += 1;
            self.lost_outright += u64::from(!matches!(new.status, Status::Timeout | Status::Unconfirmed));
        }
        self.new_faults += u64::from(new.status.is_fault() && !old.status.is_fault());
        // The nodes of a timeout are a lower bound, which is of use only if it is above the other count.
        if (!timed_out || old.nodes > new.nodes) && (!times_out || new.nodes > old.nodes) {
            self.add_nodes(old.nodes, new.nodes);
        }
        let ends_alike = old.status == new.status && matches!(new.status, Status::Stuck | Status::NodeLimit);
        if !(was_solved && is_solved || ends_alike) {
            self.censored += 1;
        } else if let Some(times) = old_time.zip(*new_time) {
            self.times.add(new.puzzle as usize, start, 1, times.into());
        }
        let size = size_of_move(&[*old, *new]);
        let place = self.movers.partition_point(|known| size_of_move(known) >= size);
        if place < most_movers && size > (false, 0, 0) {
            self.movers.insert(place, [*old, *new]);
            self.movers.truncate(most_movers);
        }
    }

    /// For times that are known only by the chunk; with `counts_too`, for the other figures as well.
    pub(super) fn add_chunks(&mut self, [old, new]: &[Chunk; 2], start: u32, counts_too: bool) {
        let is_whole = |chunk: &Chunk| chunk.successes == chunk.puzzles;
        let is_comparable = is_whole(old) && is_whole(new) || (old.nodes.is_some() && old.nodes == new.nodes);
        let [old_time, new_time] = [old, new].map(|chunk| Reading::new(chunk.time_ns, chunk));
        if let Some(times) = old_time.zip(new_time).filter(|_| is_comparable) {
            self.times.add(new.offset as usize + new.group, start, new.puzzles, times.into());
        }
        if !counts_too {
            return;
        }
        // Which puzzles failed is not stored. The test is most cautious if they were different ones.
        for index in 0..new.puzzles {
            let puzzle = ((new.group as u64) << 32) + u64::from(new.offset + index);
            self.success.add(puzzle, [index < old.successes, new.puzzles - index <= new.successes]);
        }
        self.lost += u64::from(old.successes.saturating_sub(new.successes));
        if is_comparable {
            self.add_nodes(old.nodes, new.nodes);
        } else {
            self.censored += u64::from(new.puzzles);
        }
    }

    fn add_nodes(&mut self, old: Option<u64>, new: Option<u64>) {
        if let Some((old, new)) = old.zip(new) {
            let [old_total, new_total] = self.nodes.unwrap_or_default();
            self.nodes = Some([old_total.saturating_add(old), new_total.saturating_add(new)]);
        }
    }

    /// `success_p` is the p-value of `success`, corrected for the number of changes.
    pub(super) fn into_change(self, dataset: &str, solver: &str, success_p: f64) -> Change {
        let PairedSuccess { shared, solved, ahead, .. } = self.success;
        let [time, total_time] = self.times.ratios();
        Change {
            dataset: dataset.to_owned(),
            solver: solver.to_owned(),
            verdict: match time.and_then(|time| time.interval) {
                _ if self.new_faults > 0 => Verdict::NewFaults,
                _ if success_p < LEVEL && ahead[0] > ahead[1] => Verdict::SolvesFewer,
                Some(interval) if interval.low > 1.0 => Verdict::Slower,
                Some(interval) if interval.high < 1.0 => Verdict::Faster,
                _ => Verdict::Inconclusive,
            },
            pairs: shared,
            censored: self.censored,
            time,
            total_time,
            drift: self.times.drift(),
            nodes_ratio: self.nodes.map(|[old, new]| if old == new { 1.0 } else { new as f64 / old as f64 }),
            failures: solved.map(|solved| shared - solved),
            new_faults: self.new_faults,
            movers: self.movers,
            lost: self.lost,
            gained: self.lost + solved[1] - solved[0],
            lost_outright: self.lost_outright,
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
