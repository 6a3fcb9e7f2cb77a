//! Comparisons of made-up runs, in which the true change is known.

use super::*;
use crate::base::random::Rng;
use crate::results::folder::Attempt;
use crate::results::stats::Verdict;
use crate::results::stats::synthetic::{SyntheticRun, solved, timed_out};

/// Compares two runs of 1,000 puzzles and 4 rounds. `outcome` is given the run, 0 or 1, and the place.
fn compared(rows: bool, mut outcome: impl FnMut(usize, u32) -> Attempt) -> Comparison {
    let scratch = tempfile::tempdir().unwrap();
    let [old, new] = [0, 1].map(|side| {
        let mut run = SyntheticRun::new(&["only"], &["set"], 1000);
        (run.manifest.settings.repeats, run.manifest.settings.rows) = (4, rows);
        run.attempt(0, 0, 0..1000, |place, _| outcome(side, place));
        run.store(&scratch.path().join(side.to_string()))
    });
    compare(old, new, 0).unwrap()
}

#[test]
fn a_twin_raises_no_more_alarms_than_the_level_allows_and_a_slowdown_is_caught() {
    let mut rng = Rng::new(1);
    for (rows, slowdown, expected) in [(true, 1.0, 0..=3), (false, 1.0, 0..=3), (true, 1.3, 40..=40)] {
        let fails_the_gate = |_: &u32| {
            // Each run times out on puzzles of its own, in every round.
            let failing = [(); 2].map(|()| Vec::from_iter((0..1000).map(|_| rng.chance(0.1))));
            let comparison = compared(rows, |side, place| {
                let time = f64::from(1000 + place) * (0.9 + 0.2 * rng.unit()) * [1.0, slowdown][side];
                if failing[side][place as usize] { timed_out() } else { solved(time as u64) }
            });
            !comparison.regressions(Gate::Time(0.05)).is_empty()
        };
        let alarms = (0..40).filter(fails_the_gate).count();
        assert!(expected.contains(&alarms), "{alarms} of 40 with rows {rows} at {slowdown}");
    }
}

#[test]
fn a_puzzle_counts_once_however_many_rounds_it_fails_in() {
    // Five tosses of a coin all fall alike 1 time in 16, and six 1 time in 32.
    for (lost, verdict) in [(5, Verdict::Inconclusive), (6, Verdict::SolvesFewer)] {
        for rows in [true, false] {
            let outcome = |side, place| if side == 1 && place < lost { timed_out() } else { solved(1000) };
            let change = compared(rows, outcome).changes.remove(0);
            assert_eq!((change.verdict, change.failures), (verdict, [0, 4 * u64::from(lost)]), "{rows}");
        }
    }
}
