//! Hypothesis tests. Every p-value is two-sided.

use std::collections::HashMap;
use std::sync::OnceLock;

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use crate::results::folder::CLUSTERS;

/// The p-value below which a difference is called real.
pub(crate) const LEVEL: f64 = 0.05;

fn students_t(freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom as f64).expect("there is a degree of freedom")
}

/// How many standard errors a 95% interval reaches, with up to [`CLUSTERS`] degrees of freedom.
pub(super) fn t_quantile(freedom: usize) -> f64 {
    // Each takes a search, and a sweep asks for hundreds of thousands.
    static KNOWN: [OnceLock<f64>; CLUSTERS + 1] = [const { OnceLock::new() }; CLUSTERS + 1];
    let freedom = freedom.min(CLUSTERS);
    *KNOWN[freedom].get_or_init(|| students_t(freedom).inverse_cdf(1.0 - LEVEL / 2.0))
}

pub(super) fn t_test(t: f64, freedom: usize) -> f64 {
    2.0 * students_t(freedom).sf(t.abs())
}

/// Who succeeded in the attempts that two solvers, or two runs, both made.
///
/// Rounds of one puzzle tend to end alike, so the test takes each puzzle as one observation.
#[derive(Clone, Debug, Default)]
pub(crate) struct PairedSuccess {
    pub(crate) shared: u64,
    pub(crate) solved: [u64; 2],
    /// The puzzles on which each succeeded in more rounds than the other.
    pub(crate) ahead: [u64; 2],
    /// By puzzle, the first's successes less the second's.
    leads: HashMap<u64, i64>,
}

impl PairedSuccess {
    pub(crate) fn add(&mut self, puzzle: u64, [first, second]: [bool; 2]) {
        self.shared += 1;
        self.solved = [self.solved[0] + u64::from(first), self.solved[1] + u64::from(second)];
        if first != second {
            let lead = self.leads.entry(puzzle).or_default();
            let before = std::mem::replace(lead, *lead + if first { 1 } else { -1 });
            for (ahead, sign) in self.ahead.iter_mut().zip([1, -1]) {
                *ahead = *ahead + u64::from(lead.signum() == sign) - u64::from(before.signum() == sign);
            }
        }
    }

    /// McNemar's exact test.
    pub(crate) fn p_value(&self) -> f64 {
        let [first, second] = self.ahead;
        if first == second {
            return 1.0;
        }
        let coin = Binomial::new(0.5, first + second).expect("a half is a probability");
        (2.0 * coin.cdf(first.min(second))).min(1.0)
    }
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
    fn mcnemar_is_the_binomial_test_of_the_puzzles_that_differ() {
        let mcnemar =
            |first, second| PairedSuccess { ahead: [first, second], ..Default::default() }.p_value();
        assert_near(mcnemar(0, 5), 2.0 / 32.0);
        assert_near(mcnemar(8, 2), 2.0 * (1.0 + 10.0 + 45.0) / 1024.0);
        // Two standard deviations out, less the continuity correction.
        assert_near(mcnemar(499_000, 501_000), 0.045_61);
        assert_eq!([mcnemar(0, 0), mcnemar(3, 1_000_000)], [1.0, 0.0]);
    }

    #[test]
    fn holm_steps_down_and_never_reverses_the_order() {
        let corrected = holm(&[0.01, 0.04, 0.03, 0.005]);
        corrected.into_iter().zip([0.03, 0.06, 0.06, 0.02]).for_each(|(found, p)| assert_near(found, p));
    }
}
