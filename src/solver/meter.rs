//! Counting nodes and enforcing limits, at the cost of one decrement a node.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::base::control::Control;

/// Nodes before the first look at the clock, so that the quickest solves never read it.
const FIRST_GRANT: u64 = 128;
/// The time to aim for between looks at the clock.
const CHECK_INTERVAL: Duration = Duration::from_micros(100);

/// The limits on each attempt. The default is no limit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The longest that an attempt may take.
    pub timeout: Option<Duration>,
    /// The most nodes that an attempt may use.
    pub nodes: Option<u64>,
    /// Set from another thread to end all attempts.
    pub(crate) cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// Limits on time and on nodes.
    pub fn new(timeout: Option<Duration>, nodes: Option<u64>) -> Self {
        Self { timeout, nodes, cancel: None }
    }

    /// The same limits, for attempts that also end when `control` is cancelled.
    pub(crate) fn under(self, control: &Control) -> Self {
        Self { cancel: Some(control.cancelled.clone()), ..self }
    }

    #[inline]
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

/// Why an attempt must end now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    Timeout,
    /// The node limit was reached.
    NodeLimit,
    /// The run was interrupted.
    Cancelled,
}

/// Counts the nodes of one attempt and says when to stop.
///
/// Nodes are handed out in grants. Only when a grant runs out are the limits checked, and no grant
/// passes the node limit, so that limit is exact. The time limit starts at the first check.
#[derive(Debug)]
pub struct Meter<'a> {
    /// What is left of the current grant.
    remaining: u64,
    /// The sum of all grants so far.
    granted: u64,
    grant_size: u64,
    limits: &'a Limits,
    first_and_last_check: Option<(Instant, Instant)>,
}

impl<'a> Meter<'a> {
    /// A meter for one attempt.
    #[inline]
    pub fn new(limits: &'a Limits) -> Self {
        let grant = limits.nodes.map_or(FIRST_GRANT, |nodes| nodes.min(FIRST_GRANT));
        Self { remaining: grant, granted: grant, grant_size: FIRST_GRANT, limits, first_and_last_check: None }
    }

    /// Counts one node, or refuses it because a limit has been reached.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.remaining == 0 {
            self.renew_grant()?;
        }
        self.remaining -= 1;
        Ok(())
    }

    /// Checks the time limit now. A solver whose nodes take more than about 10 µs calls this too.
    pub fn check_clock(&mut self) -> Result<(), Stop> {
        self.time_since_last_check().map(drop)
    }

    /// The nodes counted so far.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.granted - self.remaining
    }

    /// The limits that it enforces, for a solver that hands its puzzle on to a batch.
    #[inline]
    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    #[cold]
    #[inline(never)]
    fn renew_grant(&mut self) -> Result<(), Stop> {
        let allowance = self.limits.nodes.unwrap_or(u64::MAX) - self.granted;
        if allowance == 0 {
            return Err(Stop::NodeLimit);
        }
        let interval = self.time_since_last_check()?;
        if interval < CHECK_INTERVAL / 2 {
            // The cap bounds the overshoot when cheap nodes are followed by dear ones.
            self.grant_size = (self.grant_size * 2).min(8192);
        } else if interval > CHECK_INTERVAL * 2 {
            self.grant_size = self.grant_size.div_ceil(4);
        }
        self.remaining = self.grant_size.min(allowance);
        self.granted += self.remaining;
        Ok(())
    }

    fn time_since_last_check(&mut self) -> Result<Duration, Stop> {
        if self.limits.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let now = Instant::now();
        let (first, last) = self.first_and_last_check.unwrap_or((now, now));
        self.first_and_last_check = Some((first, now));
        match self.limits.timeout {
            Some(timeout) if now - first >= timeout => Err(Stop::Timeout),
            _ => Ok(now - last),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_until_stopped(limits: &Limits) -> (Stop, u64) {
        let mut meter = Meter::new(limits);
        loop {
            if let Err(stop) = meter.tick() {
                return (stop, meter.nodes());
            }
        }
    }

    #[test]
    fn the_node_limit_is_exact() {
        for nodes in [0, 1, FIRST_GRANT, FIRST_GRANT + 1, 100_003] {
            assert_eq!(run_until_stopped(&Limits::new(None, Some(nodes))), (Stop::NodeLimit, nodes));
        }
    }

    #[test]
    fn the_deadline_and_cancellation_stop_an_endless_search() {
        assert_eq!(run_until_stopped(&Limits::new(Some(Duration::from_millis(2)), None)).0, Stop::Timeout);
        let cancelled = Limits { cancel: Some(Arc::new(AtomicBool::new(true))), ..Limits::default() };
        assert_eq!(run_until_stopped(&cancelled).0, Stop::Cancelled);
    }
}
