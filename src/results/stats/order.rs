//! Statistics of order: quantiles and rank correlation.

/// The place, from 0, of the first of `count` sorted values with this share at or below it.
pub(super) fn nearest_rank(count: u64, share: f64) -> u64 {
    // Without the allowance, 0.07 of 100 would round up to 8.
    ((count as f64 * share - 1e-7).ceil() as u64).clamp(1, count.max(1)) - 1
}

/// The nearest-rank quantile, which is always one of the values. There must be at least one.
pub(crate) fn quantile<T: Copy>(sorted: &[T], share: f64) -> T {
    sorted[nearest_rank(sorted.len() as u64, share) as usize]
}

/// Spearman's rank correlation. `None` for fewer than three pairs, or if either side never varies.
pub(super) fn spearman(pairs: &[(f64, f64)]) -> Option<f64> {
    let xs = centred_ranks(pairs.iter().map(|pair| pair.0));
    let ys = centred_ranks(pairs.iter().map(|pair| pair.1));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let scale = (dot(&xs, &xs) * dot(&ys, &ys)).sqrt();
    (pairs.len() >= 3 && scale > 0.0).then(|| dot(&xs, &ys) / scale)
}

/// Ranks about their mean. Equal values share the mean of their ranks.
fn centred_ranks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sorted: Vec<(f64, usize)> = values.zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut ranks, mut below) = (vec![0.0; sorted.len()], 0);
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (equal.len() as f64 - sorted.len() as f64) / 2.0;
        equal.iter().for_each(|&(_, index)| ranks[index] = rank);
        below += equal.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_by_nearest_rank() {
        let values: Vec<u32> = (1..=100).collect();
        let found = [0.0, 0.07, 0.5, 0.901, 1.0].map(|share| quantile(&values, share));
        assert_eq!(found, [1, 7, 50, 91, 100]);
    }

    #[test]
    fn spearman_sees_order_alone_and_shares_ranks_among_ties() {
        assert_eq!(spearman(&[(1.0, 9.0), (2.0, 1.0), (30.0, 0.5)]), Some(-1.0));
        let tied = spearman(&[(1.0, 5.0), (2.0, 6.0), (3.0, 7.0), (4.0, 8.0), (5.0, 7.0)]).unwrap();
        assert!((tied - 8.0 / 95f64.sqrt()).abs() < 1e-12, "{tied}");
        assert_eq!(spearman(&[(1.0, 2.0), (2.0, 2.0), (3.0, 2.0)]), None);
    }
}
