//! 95% confidence intervals.

use statrs::distribution::{ContinuousCDF, Normal};

use super::quantile;
use super::significance::t_quantile;
use crate::base::random::Rng;

const RESAMPLES: usize = 2000;
/// With fewer units than this, their spread says too little for an interval.
pub(super) const FEWEST_UNITS: usize = 5;

/// A figure, and its 95% interval where there is enough to give one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// `None` for too small a sample.
    pub interval: Option<Interval>,
}

impl Estimate {
    /// The image under a function that only rises or only falls.
    pub(crate) fn map(self, function: fn(f64) -> f64) -> Self {
        Self { value: function(self.value), interval: self.interval.map(|interval| interval.map(function)) }
    }
}

/// The numbers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Whether `value` lies within it or at an end.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The image under a function that only rises or only falls.
    pub(crate) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (function(self.low), function(self.high));
        Self { low: a.min(b), high: a.max(b) }
    }

    /// The smallest interval that holds all the values.
    pub(crate) fn spanning(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        (values.into_iter().map(|value| Self { low: value, high: value }))
            .reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
    }
}

/// Wilson's score interval for a `share` seen in so many independent `trials`.
pub(crate) fn wilson(share: f64, trials: f64) -> Interval {
    let z = Normal::standard().inverse_cdf(0.975);
    let weight = z * z / trials;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let reach = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    // At the two ends, rounding must not push the share out of its own interval.
    Interval { low: (centre - reach).clamp(0.0, share), high: (centre + reach).clamp(share, 1.0) }
}

/// The percentile bootstrap interval of Σa / Σb over independent units (a, b) with b above 0.
///
/// A mean is such a ratio: each unit gives its total and its count.
pub(super) fn bootstrap_ratio(units: &[(f64, f64)], seed: u64) -> Option<Interval> {
    if units.len() < FEWEST_UNITS {
        return None;
    }
    let mut rng = Rng::new(seed);
    let mut ratios = vec![0.0; RESAMPLES];
    for ratio in &mut ratios {
        let (mut above, mut below) = (0.0, 0.0);
        for _ in units {
            let (a, b) = units[rng.below(units.len())];
            above += a;
            below += b;
        }
        *ratio = above / below;
    }
    ratios.sort_unstable_by(f64::total_cmp);
    // Plain percentiles are too narrow on few units, so they are widened to match Student's t.
    let count = units.len() as f64;
    let tail = Normal::standard().sf(t_quantile(units.len() - 1) * (count / (count - 1.0)).sqrt());
    Some(Interval { low: quantile(&ratios, tail), high: quantile(&ratios, 1.0 - tail) })
}

/// Σa / Σb. `None` without any units.
pub(crate) fn ratio(units: &[(f64, f64)]) -> Option<f64> {
    let (above, below) = units.iter().copied().reduce(|sums, unit| (sums.0 + unit.0, sums.1 + unit.1))?;
    Some(above / below)
}

/// The variance of the `ratio` of independent units.
pub(super) fn variance(units: &[(f64, f64)], ratio: f64) -> f64 {
    let (below, count) = (units.iter().map(|unit| unit.1).sum::<f64>(), units.len() as f64);
    let squares: f64 = units.iter().map(|(a, b)| (a - ratio * b).powi(2)).sum();
    squares / (below * below) * count / (count - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_gives_the_textbook_values() {
        let none = wilson(0.0, 100.0);
        assert!(none.low == 0.0 && (none.high - 0.036_993).abs() < 1e-6, "{none:?}");
        let half = wilson(0.5, 10.0);
        assert!((half.low - 0.236_593).abs() < 1e-6 && (half.high - 0.763_407).abs() < 1e-6, "{half:?}");
        assert_eq!(wilson(1.0, 7.0).high, 1.0);
    }

    #[test]
    fn the_bootstrap_covers_the_true_mean_about_19_times_in_20() {
        let mut rng = Rng::new(3);
        for size in [10, 50] {
            let covers = |seed: &u64| {
                let units: Vec<_> = (0..size).map(|_| (rng.unit(), 1.0)).collect();
                bootstrap_ratio(&units, *seed).unwrap().contains(0.5)
            };
            let covered = (0..300).filter(covers).count();
            assert!((276..=294).contains(&covered), "{covered} of 300 with {size} units");
        }
    }

    #[test]
    fn four_units_give_no_interval() {
        assert_eq!(bootstrap_ratio(&[(1.0, 1.0); 4], 0), None);
    }
}
