//! Dolan and Moré's performance profile: each solver's time as a multiple of the best on the same attempt.

use super::order::nearest_rank;
use crate::results::folder::Sample;

/// The most steps on a solver's curve.
const STEPS: u32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// Those that every solver made.
    pub(crate) attempts: usize,
    /// The share of them that the virtual best solver, which is the fastest success on each, solves.
    pub(crate) best_solved: f64,
    /// Its mean time on those.
    pub(crate) best_mean_ns: f64,
    pub(crate) curves: Vec<ProfileCurve>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ProfileCurve {
    pub(crate) solver: usize,
    /// The share of the attempts on which no solver was faster.
    pub(crate) wins: f64,
    /// Multiples of the best time, rising, with the share of the attempts that it solved within each.
    pub(crate) points: Vec<(f64, f64)>,
}

impl Profile {
    /// From solvers' samples, sorted by round and place. It takes two solvers, and a success.
    pub(super) fn new(entrants: &[(usize, &[Sample])]) -> Option<Self> {
        let fewest = entrants.iter().map(|entrant| entrant.1).min_by_key(|samples| samples.len())?;
        let key = |sample: &Sample| (sample.repeat, sample.place);
        let (mut attempts, mut bests, mut ratios) = (0, Vec::new(), vec![Vec::new(); entrants.len()]);
        for wanted in fewest {
            let time = |&(_, samples): &(usize, &[Sample])| {
                let sample = samples[samples.binary_search_by_key(&key(wanted), key).ok()?];
                // A self-timed solver with a coarse clock reports 0.
                Some(sample.success.then_some(sample.time_ns.max(1)))
            };
            let Some(times) = entrants.iter().map(time).collect::<Option<Vec<_>>>() else { continue };
            attempts += 1;
            let Some(&best) = times.iter().flatten().min() else { continue };
            bests.push(best as f64);
            for (ratios, time) in ratios.iter_mut().zip(times) {
                ratios.extend(time.map(|time| time as f64 / best as f64));
            }
        }
        let curves = entrants.iter().zip(ratios).map(|(entrant, ratios)| curve(entrant.0, ratios, attempts));
        (entrants.len() > 1 && !bests.is_empty()).then(|| Self {
            attempts,
            best_solved: bests.len() as f64 / attempts as f64,
            best_mean_ns: bests.iter().sum::<f64>() / bests.len() as f64,
            curves: curves.collect(),
        })
    }
}

fn curve(solver: usize, mut ratios: Vec<f64>, attempts: usize) -> ProfileCurve {
    ratios.sort_by(f64::total_cmp);
    let within = |factor: f64| ratios.partition_point(|&ratio| ratio <= factor) as f64 / attempts as f64;
    let ranks = (0..=STEPS).map(|step| nearest_rank(ratios.len() as u64, f64::from(step) / f64::from(STEPS)));
    let mut points: Vec<_> =
        ranks.filter_map(|rank| ratios.get(rank as usize)).map(|&factor| (factor, within(factor))).collect();
    points.dedup();
    ProfileCurve { solver, wins: within(1.0), points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_worked_by_hand() {
        let samples = |times: &[Option<u64>]| -> Vec<Sample> {
            let sample = |(time, place): (&Option<u64>, u32)| {
                Sample::from((1, place, time.is_some(), time.unwrap_or(5), None, 30, None))
            };
            times.iter().zip(0..).map(sample).collect()
        };
        // A win each, a tie, a puzzle that both fail, one that the second fails, and one that it never saw.
        let first = samples(&[Some(10), Some(80), Some(30), None, Some(20), Some(1)]);
        let second = samples(&[Some(20), Some(20), Some(30), None, None]);
        let profile = Profile::new(&[(0, &first), (1, &second)]).unwrap();
        assert_eq!((profile.attempts, profile.best_solved, profile.best_mean_ns), (5, 0.8, 20.0));
        assert_eq!(
            profile.curves[0],
            ProfileCurve { solver: 0, wins: 0.6, points: vec![(1.0, 0.6), (4.0, 0.8)] }
        );
        assert_eq!(
            profile.curves[1],
            ProfileCurve { solver: 1, wins: 0.4, points: vec![(1.0, 0.4), (2.0, 0.6)] }
        );
        assert_eq!(Profile::new(&[(0, &first)]), None);
    }
}
