//! How a solver's success and cost follow a property of the puzzles: their clues or their rating.

use super::Interval;
use super::order::{quantile, spearman};
use crate::results::folder::Sample;

/// More distinct values than this are put in as many bins of equal width.
const MOST_POINTS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrendPoint {
    /// The mean clues or rating of its attempts.
    pub(crate) x: f64,
    pub(crate) attempts: usize,
    pub(crate) solved_share: f64,
    /// `None` for a batch solver, and where the median attempt failed.
    pub(crate) median_ns: Option<f64>,
    /// The time spent on an attempt, failed or not. `None` for a batch solver.
    pub(crate) mean_ns: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trend {
    pub(crate) solver: usize,
    pub(crate) attempts: usize,
    /// By rising `x`.
    pub(crate) points: Vec<TrendPoint>,
    /// Spearman's correlation of the property with the time. Failures share the highest rank.
    pub(crate) time_correlation: Option<f64>,
    /// The same with the nodes.
    pub(crate) node_correlation: Option<f64>,
}

impl Trend {
    /// `None` if no sample has the property.
    pub(super) fn new<'a>(
        solver: usize,
        samples: impl Iterator<Item = &'a Sample>,
        property: impl Fn(&Sample) -> Option<f64>,
    ) -> Option<Self> {
        let mut placed: Vec<(f64, &Sample)> = samples.filter_map(|one| Some((property(one)?, one))).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let range = Interval::spanning(placed.iter().map(|one| one.0))?;
        let is_crowded = placed.chunk_by(|a, b| a.0 == b.0).count() > MOST_POINTS;
        let width = (range.high - range.low) / MOST_POINTS as f64;
        let bin = |x: f64| if is_crowded { ((x - range.low) / width).round() } else { x };
        let correlation = |cost: fn(&Sample) -> Option<f64>| {
            let rank = |one: &Sample| if one.success { cost(one) } else { Some(f64::INFINITY) };
            spearman(&placed.iter().map(|&(x, one)| Some((x, rank(one)?))).collect::<Option<Vec<_>>>()?)
        };
        Some(Self {
            solver,
            attempts: placed.len(),
            points: placed.chunk_by(|a, b| bin(a.0) == bin(b.0)).map(point).collect(),
            time_correlation: correlation(time_of),
            node_correlation: correlation(|one| one.nodes.map(f64::from)),
        })
    }
}

fn time_of(sample: &Sample) -> Option<f64> {
    (sample.time_ns > 0).then_some(sample.time_ns as f64)
}

fn point(placed: &[(f64, &Sample)]) -> TrendPoint {
    let count = placed.len() as f64;
    let mut samples: Vec<&Sample> = placed.iter().map(|one| one.1).collect();
    samples.sort_by_key(|sample| (!sample.success, sample.time_ns));
    let times: Vec<f64> = samples.iter().filter_map(|sample| time_of(sample)).collect();
    TrendPoint {
        x: placed.iter().map(|one| one.0).sum::<f64>() / count,
        attempts: placed.len(),
        solved_share: samples.iter().filter(|sample| sample.success).count() as f64 / count,
        median_ns: Some(quantile(&samples, 0.5)).filter(|median| median.success).and_then(time_of),
        mean_ns: (!times.is_empty()).then(|| times.iter().sum::<f64>() / times.len() as f64),
    }
}
