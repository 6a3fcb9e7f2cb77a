//! The ratio of two solvers' times, with an interval that allows for the puzzles and for the machine.
//!
//! The same sums are kept by cluster of puzzles and by start of the solvers. The spread between clusters
//! shows the luck of the sample. The spread between starts shows the luck of the process and the drift
//! of the machine. `docs/comparing.md` has the measurements behind the floors.

use super::interval::{Estimate, FEWEST_UNITS, Interval, ratio, variance};
use super::significance::{t_quantile, t_test};
use crate::results::folder::CLUSTERS;

/// The standard deviation of a twin's log ratio in one start, for runs with too few to measure it.
const START_FLOOR: f64 = 0.05;
/// The same for a solver in another process, which may have another core than its rival.
const PROCESS_FLOOR: f64 = 0.10;
/// The same for times that were not taken in turns. No number of rounds averages it out.
const APART_FLOOR: f64 = 0.08;

/// How the two sides' times were taken.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Timing {
    InTurns {
        in_one_process: bool,
    },
    /// With a further standard deviation, for what is known to have differed between the two times.
    Apart(f64),
}

/// A ratio, and the p-value of its being 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tested {
    pub(crate) estimate: Estimate,
    pub(crate) p: Option<f64>,
}

/// The sums for Σa / Σb.
#[derive(Clone, Debug, Default)]
pub(crate) struct RatioSums {
    clusters: Vec<(f64, f64)>,
    starts: Vec<(f64, f64)>,
}

impl RatioSums {
    /// `puzzle` is any number that tells the puzzle, or the chunk, from its neighbours.
    #[inline]
    pub(crate) fn add(&mut self, puzzle: usize, start: u32, (a, b): (f64, f64)) {
        for (units, index) in [(&mut self.clusters, puzzle % CLUSTERS), (&mut self.starts, start as usize)] {
            if index >= units.len() {
                units.resize(index + 1, (0.0, 0.0));
            }
            units[index] = (units[index].0 + a, units[index].1 + b);
        }
    }

    pub(crate) fn weight(&self) -> f64 {
        self.starts.iter().map(|start| start.1).sum()
    }

    /// The geometric mean, where each `a` is `b` log ratios added up.
    pub(crate) fn typical(&self, timing: Timing) -> Option<Tested> {
        let mean = ratio(&self.starts).filter(|mean| mean.is_finite())?;
        Some(self.test(mean, mean, 1.0, timing))
    }

    /// The ratio of the totals, where `a` and `b` are times.
    pub(crate) fn total(&self, timing: Timing) -> Option<Tested> {
        let total = ratio(&self.starts).filter(|total| total.is_normal())?;
        Some(self.test(total, total.ln(), total.powi(-2), timing))
    }

    /// `scale` turns a variance of `ratio` into one of `log_ratio`.
    fn test(&self, ratio: f64, log_ratio: f64, scale: f64, timing: Timing) -> Tested {
        let [(puzzles, clusters), (machine, starts)] = [&self.clusters, &self.starts].map(|units| {
            let units = Vec::from_iter(units.iter().copied().filter(|unit| unit.1 > 0.0));
            (if units.len() > 1 { variance(&units, ratio) * scale } else { 0.0 }, units.len())
        });
        let mut estimate = Estimate { value: log_ratio.exp(), interval: None };
        if clusters.max(starts) < FEWEST_UNITS {
            return Tested { estimate, p: None };
        }
        let floor = match timing {
            Timing::InTurns { .. } if starts >= FEWEST_UNITS => 0.0,
            Timing::InTurns { in_one_process } => {
                let floor = if in_one_process { START_FLOOR } else { PROCESS_FLOOR };
                (floor.powi(2) / starts as f64 - machine).max(0.0)
            }
            Timing::Apart(known) => APART_FLOOR.powi(2) + known.powi(2),
        };
        let error = (puzzles + machine + floor).sqrt();
        // Satterthwaite's degrees of freedom for a sum of variances. A floor counts as known.
        let doubt = |variance: f64, units: usize| variance.powi(2) / (units.max(2) - 1) as f64;
        let freedom =
            (error.powi(4) / (doubt(puzzles, clusters) + doubt(machine, starts))).min(CLUSTERS as f64);
        let freedom = (freedom.round() as usize).max(1);
        let reach = t_quantile(freedom) * error;
        estimate.interval = Some(Interval { low: log_ratio - reach, high: log_ratio + reach }.map(f64::exp));
        Tested { estimate, p: Some(if log_ratio == 0.0 { 1.0 } else { t_test(log_ratio / error, freedom) }) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;

    /// Of 400 trials on 100 puzzles, those in which the log ratio is found to differ from 0.
    fn alarms(starts: u32, luck: f64, shift: f64) -> usize {
        let mut rng = Rng::new(5);
        let mut noise = move |deviation: f64| deviation * ((0..12).map(|_| rng.unit()).sum::<f64>() - 6.0);
        let is_alarm = |_: &u32| {
            let mut sums = RatioSums::default();
            for start in 0..starts {
                let luck = noise(luck);
                (0..100).for_each(|puzzle| sums.add(puzzle, start, (shift + luck + noise(0.05), 1.0)));
            }
            let Tested { estimate, p } = sums.typical(Timing::InTurns { in_one_process: true }).unwrap();
            assert_eq!(p < Some(0.05), !estimate.interval.unwrap().contains(1.0));
            p < Some(0.05)
        };
        (0..400).filter(is_alarm).count()
    }

    #[test]
    fn the_luck_of_each_start_raises_no_more_alarms_than_the_level_allows() {
        assert!((10..=30).contains(&alarms(10, 0.1, 0.0)));
        assert!(alarms(10, 0.0, 0.0) <= 20);
        assert!((10..=30).contains(&alarms(1, START_FLOOR, 0.0)));
        assert!(alarms(10, 0.01, 0.03) >= 395);
    }

    #[test]
    fn the_interval_is_students_over_the_starts_where_the_puzzles_agree() {
        let mut sums = RatioSums::default();
        (0..5).for_each(|start| sums.add(0, start, (f64::from(start + 1) / 100.0, 1.0)));
        // The mean of 1 to 5 is 3, its standard error 0.7071, and t with four degrees of freedom 2.776.
        let interval = sums
            .typical(Timing::InTurns { in_one_process: true })
            .unwrap()
            .estimate
            .interval
            .unwrap()
            .map(f64::ln);
        assert!((interval.low - 0.010_368).abs() < 1e-6 && (interval.high - 0.049_632).abs() < 1e-6);
    }
}
