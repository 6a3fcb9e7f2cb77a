//! Any number of times, in a few kilobytes.

use serde::{Deserialize, Serialize};

/// Each doubling is cut into 2^6 bins, so the middle of a bin is within 0.8% of all that it holds.
const BITS: u32 = 6;

/// Counts in bins of nearly equal relative width. Only the range in use is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Histogram {
    first_bin: u16,
    counts: Vec<u64>,
}

impl Histogram {
    #[inline]
    pub(crate) fn add(&mut self, value: u64) {
        let shift = (value | 1).ilog2().saturating_sub(BITS);
        *self.count_mut(((shift as usize) << BITS) + (value >> shift) as usize) += 1;
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        for (bin, count) in (usize::from(other.first_bin)..).zip(&other.counts) {
            *self.count_mut(bin) += count;
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The value at this place, from 0, in ascending order.
    pub(crate) fn at_rank(&self, rank: u64) -> Option<f64> {
        let mut seen = 0;
        let index = self.counts.iter().position(|count| {
            seen += count;
            seen > rank
        })?;
        let bin = usize::from(self.first_bin) + index;
        let shift = (bin >> BITS).saturating_sub(1);
        let width = 2f64.powi(shift as i32);
        Some((bin - (shift << BITS)) as f64 * width + (width - 1.0) / 2.0)
    }

    #[inline]
    fn count_mut(&mut self, bin: usize) -> &mut u64 {
        if bin.wrapping_sub(self.first_bin.into()) >= self.counts.len() {
            self.widen_to(bin);
        }
        &mut self.counts[bin - usize::from(self.first_bin)]
    }

    #[cold]
    fn widen_to(&mut self, bin: usize) {
        let old_first = if self.counts.is_empty() { bin } else { self.first_bin.into() };
        let (first, end) = (old_first.min(bin), (old_first + self.counts.len()).max(bin + 1));
        let mut counts = vec![0; end - first];
        counts[old_first - first..][..self.counts.len()].copy_from_slice(&self.counts);
        *self = Self { first_bin: first as u16, counts };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;

    #[test]
    fn every_rank_is_within_the_promised_error() {
        let mut rng = Rng::new(1);
        let mut values: Vec<u64> = (0..2000).map(|_| rng.next_u64() >> rng.below(64)).collect();
        values.extend([0, u64::MAX]);
        let (mut histogram, mut other) = (Histogram::default(), Histogram::default());
        values[..10].iter().for_each(|&value| histogram.add(value));
        values[10..].iter().for_each(|&value| other.add(value));
        histogram.absorb(&other);
        values.sort_unstable();
        for (rank, value) in (0..).zip(values) {
            let found = histogram.at_rank(rank).unwrap();
            assert!((found - value as f64).abs() <= 0.008 * value as f64, "{found} for {value}");
        }
        assert_eq!(histogram.at_rank(histogram.len()), None);
    }
}
