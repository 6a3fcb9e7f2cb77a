//! The figures of one solver on one group: a row of the summary.

use std::collections::BTreeMap;

use super::interval::{Estimate, Interval, bootstrap_ratio, variance, wilson};
use super::order::nearest_rank;
use crate::base::choice::Choice;
use crate::results::folder::{CLUSTERS, GroupInfo, Sample, SolverTally, Status, Totals};

/// The 99th percentile of fewer puzzles rests on fewer than ten of them.
const FEWEST_FOR_P99: u64 = 1000;
/// The most points on a solver's cactus curve.
const CURVE_POINTS: u64 = 60;
/// The most attempts of a solver and group in the plot of time against nodes.
const SCATTER_POINTS: usize = 100;

/// The time to a correct verdict, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// The attempt succeeded after this long.
    Exactly(f64),
    /// A limit ended the attempt, so this is a lower bound.
    Above(f64),
    /// The attempt failed in some other way.
    Never,
}

impl Time {
    /// The time of a success.
    pub fn exact(self) -> Option<f64> {
        if let Self::Exactly(time) = self { Some(time) } else { None }
    }

    pub(crate) fn bound(self) -> Option<f64> {
        if let Self::Above(time) = self { Some(time) } else { None }
    }
}

/// A quantile of the times, in which a failure is slower than any success.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quantile {
    /// By nearest rank.
    pub value: Time,
    /// The ends of its 95% interval.
    pub interval: Option<[Time; 2]>,
}

/// The size of a blind enumeration, as base-10 logarithms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) mean_log10: f64,
    pub(crate) largest_log10: f64,
    /// Of the solver's mean seconds a node.
    pub(crate) pace_log10: Option<f64>,
}

/// How one solver did on one dataset and grade: a row of `summary.csv`.
///
/// Times are nanoseconds. A batch solver has no quantiles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Figures {
    /// The dataset's name.
    pub dataset: String,
    /// The group within the dataset. Empty if the dataset is not split.
    pub grade: String,
    /// The solver, as it was typed.
    pub solver: String,
    pub(crate) solver_index: usize,
    /// From 1. `None` if it solved nothing or is disqualified.
    pub rank: Option<usize>,
    /// Whether the solver gave a wrong answer anywhere in the run.
    pub disqualified: bool,
    /// The puzzles of the group.
    pub puzzles: u64,
    /// Those that the solver attempted within its budget.
    pub puzzles_seen: u64,
    /// Over all rounds.
    pub attempts: u64,
    /// The attempts that ended in a correct verdict.
    pub successes: u64,
    statuses: [u64; Status::ALL.len()],
    /// The share of the attempts that did not.
    pub failure_rate: Option<Estimate>,
    /// The time spent on an attempt, failed or not.
    pub mean: Option<Estimate>,
    /// The time spent on all attempts, divided by the successes.
    pub per_success: Option<Estimate>,
    /// The mean, with every failure charged twice the time limit.
    pub par2: Option<Estimate>,
    /// The median time.
    pub median: Option<Quantile>,
    /// The 90th percentile.
    pub p90: Option<Quantile>,
    /// The 99th percentile, which needs 1,000 puzzles.
    pub p99: Option<Quantile>,
    /// The longest time.
    pub max: Option<Time>,
    /// The mean nodes of the attempts that report them.
    pub nodes: Option<f64>,
    /// The same for guesses.
    pub guesses: Option<f64>,
    /// The same for trial placements.
    pub trials: Option<f64>,
    /// The most memory that one instance of the solver held.
    pub peak_bytes: Option<u64>,
    /// The means of the further figures that a program reports, by name.
    pub counters: BTreeMap<String, f64>,
    /// The attempts whose time was too short to measure.
    pub below_resolution: u64,
    /// Whether the times that a program reported are far below those that passed.
    pub(crate) is_doubted: bool,
    /// The minimum, and the first and third quartiles.
    pub(crate) spread: Option<[Time; 3]>,
    /// The lowest and highest of the rounds' means, among rounds over the same puzzles.
    pub(crate) rounds: Option<Interval>,
    pub(crate) space: Option<Space>,
    /// The share of attempts solved within each time.
    pub(crate) cactus: Vec<(f64, f64)>,
    /// The nodes and time of a sample of the successes.
    pub(crate) scatter: Vec<(f64, f64)>,
}

/// What a solver's figures depend on in every group.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub(super) solver: usize,
    pub(super) label: &'a str,
    pub(super) disqualified: bool,
    pub(super) self_timed: bool,
    pub(super) timeout_ns: Option<u64>,
    /// Whether another round can go differently: the solver is stochastic, or the run scrambles.
    pub(super) rounds_differ: bool,
    pub(super) seconds_per_node: Option<f64>,
    pub(super) seed: u64,
}

impl Figures {
    pub(super) fn new(group: &GroupInfo, tally: &SolverTally, conditions: Conditions<'_>) -> Self {
        let all = tally.totals();
        let puzzles_seen = tally.puzzles_seen();
        let estimate = |unit: &dyn Fn(Totals) -> (f64, u64)| estimate(tally, conditions.seed, unit);
        let penalty =
            conditions.timeout_ns.map(|limit| 2.0 * limit as f64).or((all.failures() == 0).then_some(0.0));
        let mut figures = Self {
            dataset: group.dataset.clone(),
            grade: group.grade.clone(),
            solver: conditions.label.to_owned(),
            solver_index: conditions.solver,
            disqualified: conditions.disqualified,
            puzzles: group.puzzles,
            puzzles_seen,
            attempts: all.attempts,
            successes: all.successes,
            statuses: tally.statuses,
            peak_bytes: tally.readings.peak_bytes,
            counters: tally.readings.means(),
            below_resolution: tally.readings.below_resolution,
            is_doubted: conditions.self_timed && tally.doubted_ns().is_some(),
            failure_rate: failure_rate(tally, puzzles_seen, conditions.rounds_differ),
            ..Self::default()
        };
        if figures.is_unsupported() || all.attempts == 0 {
            return figures;
        }
        figures.mean = estimate(&|part| (part.time_ns as f64, part.timed));
        figures.per_success = figures.mean.filter(|_| all.successes > 0).map(|mean| match all.failures() {
            0 => mean,
            _ => Estimate { value: all.time_ns as f64 / all.successes as f64, interval: None },
        });
        figures.par2 = penalty.and_then(|penalty| match all.failures() {
            0 => figures.mean,
            _ => estimate(&|part| (part.success_ns as f64 + penalty * part.failures() as f64, part.attempts)),
        });
        figures.rounds = between_rounds(tally, puzzles_seen);
        [figures.nodes, figures.guesses, figures.trials] =
            [tally.nodes, tally.guesses, tally.trials].map(|sum| sum.mean());
        figures.space = tally.space.mean().map(|mean| Space {
            mean_log10: mean / 1000.0,
            largest_log10: tally.largest_space as f64 / 1000.0,
            pace_log10: conditions.seconds_per_node.map(f64::log10),
        });
        if !tally.batched && tally.success_times.len() == all.successes {
            figures.add_distribution(&Distribution::new(tally, conditions));
            let counted = tally.samples.iter().filter(|sample| sample.success);
            let points = counted.filter_map(|sample| Some((sample.nodes?.into(), sample.time_ns as f64)));
            figures.scatter = points.take(SCATTER_POINTS).collect();
        }
        figures
    }

    fn add_distribution(&mut self, times: &Distribution<'_>) {
        self.median = Some(times.quantile(0.5));
        self.p90 = Some(times.quantile(0.9));
        self.p99 = (self.puzzles_seen >= FEWEST_FOR_P99).then(|| times.quantile(0.99));
        self.max = Some(times.at_share(1.0));
        self.spread = Some([0.0, 0.25, 0.75].map(|share| times.at_share(share)));
        // The points crowd towards both ends, where the curve bends.
        let along =
            |step: u64| (1.0 - (step as f64 / CURVE_POINTS as f64 * std::f64::consts::PI).cos()) / 2.0;
        let mut ranks: Vec<u64> =
            (0..=CURVE_POINTS).map(|step| nearest_rank(self.successes, along(step))).collect();
        ranks.dedup();
        let point =
            |rank: u64| Some(((rank + 1) as f64 / self.attempts as f64, times.at_rank(rank).exact()?));
        self.cactus = ranks.into_iter().filter_map(point).collect();
    }

    /// The attempts that ended in this way.
    pub fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    pub(crate) fn failures(&self) -> u64 {
        self.attempts - self.successes
    }

    /// The ways in which it failed, with their counts, the commonest first.
    pub(crate) fn causes(&self) -> Vec<(Status, u64)> {
        let failed =
            Status::ALL.iter().copied().filter(|&status| !status.is_success() && self.count(status) > 0);
        let mut causes: Vec<_> = failed.map(|status| (status, self.count(status))).collect();
        causes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        causes
    }

    pub(crate) fn solved_share(&self) -> f64 {
        self.successes as f64 / self.attempts.max(1) as f64
    }

    pub(crate) fn is_unsupported(&self) -> bool {
        self.attempts > 0 && self.count(Status::Unsupported) == self.attempts
    }

    /// Whether a limit cut any attempt short, which makes the mean a lower bound.
    pub fn is_censored(&self) -> bool {
        self.count(Status::Timeout) + self.count(Status::NodeLimit) > 0
    }
}

/// A ratio of sums over the tally, with its interval from resampling the clusters.
fn estimate(tally: &SolverTally, seed: u64, unit: &dyn Fn(Totals) -> (f64, u64)) -> Option<Estimate> {
    let units = units(tally, unit);
    let (total, count) = unit(tally.totals());
    (count > 0).then(|| Estimate { value: total / count as f64, interval: bootstrap_ratio(&units, seed) })
}

fn units(tally: &SolverTally, unit: &dyn Fn(Totals) -> (f64, u64)) -> Vec<(f64, f64)> {
    let filled = tally.clusters.iter().map(|&cluster| unit(cluster)).filter(|&(_, count)| count > 0);
    filled.map(|(total, count)| (total, count as f64)).collect()
}

/// Repeats of a puzzle tend to end alike, so they count for less than as many new puzzles.
fn failure_rate(tally: &SolverTally, puzzles: u64, rounds_differ: bool) -> Option<Estimate> {
    let all = Some(tally.totals()).filter(|all| all.attempts > 0)?;
    let (puzzles, attempts) = (puzzles.clamp(1, all.attempts) as f64, all.attempts as f64);
    let rate = all.failures() as f64 / attempts;
    let trials = if !rounds_differ {
        puzzles
    } else if puzzles == 1.0 {
        attempts
    } else {
        // As many independent trials as would give the variance seen between the clusters.
        let equivalent = rate * (1.0 - rate)
            / variance(&units(tally, &|part| (part.failures() as f64, part.attempts)), rate);
        if equivalent.is_nan() { puzzles } else { equivalent.clamp(puzzles, attempts) }
    };
    Some(Estimate { value: rate, interval: Some(wilson(rate, trials)) })
}

fn between_rounds(tally: &SolverTally, puzzles: u64) -> Option<Interval> {
    let whole = tally.rounds.iter().filter(|round| round.attempts == puzzles);
    let means: Vec<f64> = whole.filter_map(|round| round.mean_ns()).collect();
    Interval::spanning(means.iter().copied()).filter(|_| means.len() > 1)
}

/// A tally's attempts in order: successes by time, then those cut short, then other failures.
struct Distribution<'a> {
    tally: &'a SolverTally,
    all: Totals,
    /// The samples in that order.
    sorted: Vec<Sample>,
    /// No attempt was cut short before this time.
    bound: Option<u64>,
    /// How much narrower an interval is for all the puzzles than for those sampled.
    narrowing: f64,
    seed: u64,
}

impl<'a> Distribution<'a> {
    fn new(tally: &'a SolverTally, conditions: Conditions<'_>) -> Self {
        let mut sorted = tally.samples.clone();
        sorted.sort_by_key(|sample| (!sample.success, sample.time_ns));
        let timeout = conditions.timeout_ns.filter(|_| tally.count(Status::Timeout) > 0);
        let bound = timeout.into_iter().chain(tally.earliest_node_limit_ns).min();
        let sampled = tally.samples.chunk_by(|a, b| a.repeat == b.repeat).map(<[_]>::len).max().unwrap_or(0);
        let narrowing = (sampled as f64 / tally.puzzles_seen().max(1) as f64).sqrt().min(1.0);
        Self { tally, all: tally.totals(), sorted, bound, narrowing, seed: conditions.seed }
    }

    fn at_share(&self, share: f64) -> Time {
        self.at_rank(nearest_rank(self.all.attempts, share))
    }

    fn at_rank(&self, rank: u64) -> Time {
        let Self { tally, all, .. } = self;
        let cut_short = tally.count(Status::Timeout) + tally.count(Status::NodeLimit);
        let slowest = tally.slowest_success_ns as f64;
        if rank >= all.successes {
            let bound = self.bound.filter(|_| rank < all.successes + cut_short);
            bound.map_or(Time::Never, |bound| Time::Above(bound as f64))
        } else if self.sorted.len() as u64 == all.attempts {
            Time::Exactly(self.sorted[rank as usize].time_ns as f64)
        } else if rank + 1 == all.successes {
            Time::Exactly(slowest)
        } else {
            Time::Exactly(tally.success_times.at_rank(rank).map_or(slowest, |time| time.min(slowest)))
        }
    }

    /// The interval is Woodruff's: bootstrap the share of attempts that lie below the quantile, and
    /// read off the times at the two ends.
    fn quantile(&self, share: f64) -> Quantile {
        let value = self.at_share(share);
        let below = nearest_rank(self.sorted.len() as u64, share) as usize + 1;
        if value.exact().is_none() || below >= self.sorted.len() {
            return Quantile { value, interval: None };
        }
        let mut clusters = vec![(0.0, 0.0); CLUSTERS];
        for (rank, sample) in self.sorted.iter().enumerate() {
            let cluster = &mut clusters[sample.place as usize % CLUSTERS];
            *cluster = (cluster.0 + f64::from(u8::from(rank < below)), cluster.1 + 1.0);
        }
        clusters.retain(|cluster| cluster.1 > 0.0);
        let sampled = self.sorted.len() as f64;
        let end = |found: f64| self.at_share(share + (found - below as f64 / sampled) * self.narrowing);
        let interval =
            bootstrap_ratio(&clusters, self.seed).map(|shares| [end(shares.low), end(shares.high)]);
        Quantile { value, interval }
    }
}
