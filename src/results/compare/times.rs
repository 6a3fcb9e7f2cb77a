//! The ratios of new time to old, corrected for the machine's drift where the two were taken apart.

use crate::results::folder::Chunk;
use crate::results::stats::{Estimate, RatioSums, Timing};

/// A time, and how the machine was running when it was taken.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    time_ns: f64,
    reference_ns: Option<u64>,
    /// The share of its chunk's time in which the solver had a core.
    running: f64,
}

impl Reading {
    /// `None` for a time of 0, which has no ratio.
    pub(super) fn new(time_ns: Option<u64>, chunk: &Chunk) -> Option<Self> {
        let running =
            chunk.running_ns().filter(|&time| time > 0).map(|time| time as f64 / chunk.wall_ns as f64);
        Some(Self {
            time_ns: time_ns.filter(|&time| time > 0)? as f64,
            reference_ns: chunk.reference_ns.filter(|&time| time > 0),
            running: running.unwrap_or(1.0).min(1.0),
        })
    }
}

pub(super) struct TimeSums {
    timing: Timing,
    typical: RatioSums,
    total: RatioSums,
    /// Sums over the pairs.
    log_drift: f64,
    log_running: f64,
}

impl TimeSums {
    pub(super) fn new(timing: Timing) -> Self {
        let (typical, total) = Default::default();
        Self { timing, typical, total, log_drift: 0.0, log_running: 0.0 }
    }

    /// Adds the times of so many `pairs`: one attempt, or a chunk that was timed as a whole.
    pub(super) fn add(&mut self, place: usize, start: u32, pairs: u32, [old, new]: [Reading; 2]) {
        let (drift, running) = match self.timing {
            Timing::InTurns { .. } => (1.0, 1.0),
            Timing::Apart(_) => {
                let references = old.reference_ns.zip(new.reference_ns);
                (references.map_or(1.0, |(old, new)| new as f64 / old as f64), old.running.min(new.running))
            }
        };
        let (pairs, new_ns) = (f64::from(pairs), new.time_ns / drift);
        self.typical.add(place, start, (pairs * (new_ns / old.time_ns).ln(), pairs));
        self.total.add(place, start, (new_ns, old.time_ns));
        self.log_drift += pairs * drift.ln();
        self.log_running += pairs * running.ln();
    }

    /// The correction that was made, if any was due.
    pub(super) fn drift(&self) -> Option<f64> {
        let pairs = self.typical.weight();
        (pairs > 0.0 && matches!(self.timing, Timing::Apart(_))).then(|| (self.log_drift / pairs).exp())
    }

    /// The geometric mean of the pairs' ratios, and the ratio of the totals.
    pub(super) fn ratios(&self) -> [Option<Estimate>; 2] {
        // How a slower or busier machine touches this solver is not known, so all that was seen of it
        // counts as one standard deviation.
        let timing = self.drift().map_or(self.timing, |drift| {
            Timing::Apart(drift.ln().hypot(self.log_running / self.typical.weight()))
        });
        [self.typical.typical(timing), self.total.total(timing)].map(|ratio| Some(ratio?.estimate))
    }
}
