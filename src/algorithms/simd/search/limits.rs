//! Ending jobs before their search is complete.

use std::time::Instant;

use super::Frontier;
use crate::algorithms::simd::jobs::Work;
use crate::algorithms::simd::word::Word;
use crate::solver::{Outcome, Stop};

impl<W: Word> Frontier<W> {
    /// Frees the stacks of the jobs that have ended early.
    #[inline(never)]
    pub(super) fn free_leftovers(&mut self, work: &mut Work<'_>) {
        self.jobs.has_leftovers = false;
        for queue in [&mut self.ready, &mut self.stuck] {
            queue.retain(|top| {
                let has_ended = self.jobs.of(top).has_ended;
                if has_ended {
                    self.jobs.release(top, work);
                }
                !has_ended
            });
        }
    }

    /// Shares the time since the last check among the busy stacks, and ends the jobs that are over
    /// the limit. So a puzzle is not charged for the time that its neighbours take.
    #[cold]
    pub(super) fn enforce_limits(&mut self, last_check: &mut Option<Instant>, work: &mut Work<'_>) {
        let count = self.ready.len() + self.stuck.len();
        let busy = self.ready.waiting().iter().chain(&*self.stuck.waiting());
        if work.limits.is_cancelled() {
            busy.for_each(|&top| self.jobs.end(top, Stop::Cancelled.into(), work));
            return self.abandon_waiting(Stop::Cancelled, work);
        }
        let Some(timeout) = work.limits.timeout else { return };
        let now = Instant::now();
        let share = (now - last_check.replace(now).unwrap_or(now)) / count.max(1) as u32;
        busy.for_each(|&top| self.jobs.charge(top, share, timeout, work));
    }

    pub(super) fn abandon_waiting(&mut self, stop: Stop, work: &mut Work<'_>) {
        work.outcomes[self.started..].fill(Outcome::new(stop).with_nodes(0).with_guesses(0));
        self.started = work.puzzles.len();
    }
}
