//! Hypothesis tests, and the distributions behind them. Every p-value is two-sided.

use std::f64::consts::{FRAC_2_PI, LN_2, SQRT_2};

/// The p-value below which a difference is called real.
pub(super) const LEVEL: f64 = 0.05;

/// The value below which this share of the standard normal distribution lies.
pub(super) fn normal_quantile(share: f64) -> f64 {
    symmetric_quantile(share, normal_test)
}

/// The same for Student's t distribution.
pub(super) fn t_quantile(share: f64, freedom: usize) -> f64 {
    symmetric_quantile(share, |t| t_test(t, freedom))
}

/// The p-value of a standard normal `z`.
pub(super) fn normal_test(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}

/// The p-value of `t`, with at least one degree of `freedom`.
pub(super) fn t_test(t: f64, freedom: usize) -> f64 {
    if freedom > 5000 {
        return normal_test(t);
    }
    // For whole degrees of freedom the distribution is a finite series in the cosine of this angle.
    let angle = (t.abs() / (freedom as f64).sqrt()).atan();
    let (sin, cos) = angle.sin_cos();
    let odd = freedom % 2;
    let (mut series, mut term) = (0.0, if odd == 1 { cos } else { 1.0 });
    for power in (odd..freedom.saturating_sub(1)).step_by(2) {
        series += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    let within = if odd == 1 { FRAC_2_PI * (angle + sin * series) } else { sin * series };
    (1.0 - within).clamp(0.0, 1.0)
}

/// Inverts a p-value function by bisection.
fn symmetric_quantile(share: f64, p_value: impl Fn(f64) -> f64) -> f64 {
    let wanted = 2.0 * share.min(1.0 - share);
    let (mut low, mut high) = (0.0, 1e9);
    for _ in 0..75 {
        let middle = f64::midpoint(low, high);
        *(if p_value(middle) > wanted { &mut low } else { &mut high }) = middle;
    }
    low.copysign(share - 0.5)
}

/// McNemar's exact test, from the puzzles that only the one and only the other solver solved.
pub(crate) fn mcnemar(only_first: u64, only_second: u64) -> f64 {
    let (fewer, all) = (only_first.min(only_second), (only_first + only_second) as f64);
    let log_factorial = |n: f64| libm::lgamma(n + 1.0);
    let chance_of =
        |k: f64| (log_factorial(all) - log_factorial(k) - log_factorial(all - k) - all * LN_2).exp();
    let tail: f64 = (0..=fewer).rev().map(|k| chance_of(k as f64)).take_while(|&chance| chance > 0.0).sum();
    (2.0 * tail).min(1.0)
}

/// The p-values after Holm's correction for their number, in the same order.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut highest) = (vec![1.0; p_values.len()], 0.0f64);
    for (smaller, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - smaller) as f64);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
    }

    #[test]
    fn quantiles_match_the_printed_tables() {
        assert_near(normal_quantile(0.975), 1.959_96);
        assert_near(normal_quantile(0.05), -1.644_85);
        for (freedom, t) in [(1, 12.7062), (2, 4.3027), (5, 2.5706), (10, 2.2281), (120, 1.9799)] {
            assert_near(t_quantile(0.975, freedom), t);
        }
    }

    #[test]
    fn mcnemar_is_the_binomial_test_of_the_discordant_pairs() {
        assert_near(mcnemar(0, 5), 2.0 / 32.0);
        assert_near(mcnemar(8, 2), 2.0 * (1.0 + 10.0 + 45.0) / 1024.0);
        assert_eq!(mcnemar(0, 0), 1.0);
        assert_eq!(mcnemar(3, 1_000_000), 0.0);
    }

    #[test]
    fn holm_steps_down_and_never_reverses_the_order() {
        let corrected = holm(&[0.01, 0.04, 0.03, 0.005]);
        corrected.into_iter().zip([0.03, 0.06, 0.06, 0.02]).for_each(|(found, p)| assert_near(found, p));
    }
}
