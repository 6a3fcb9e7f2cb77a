//! The statistics of made-up runs, against values worked out by hand.

use super::synthetic::{SyntheticRun, TIMEOUT_NS, ended, solved, timed_out};
use super::*;
use crate::base::random::Rng;
use crate::results::folder::{Attempt, Run, RunFolder, Status, Tally};

fn alone(puzzles: u32, repeats: u32, outcome: impl FnMut(u32, u32) -> Attempt) -> SyntheticRun {
    let mut run = SyntheticRun::new(&["only"], &["set"], puzzles.into());
    run.manifest.settings.repeats = repeats;
    run.attempt(0, 0, 0..puzzles, outcome);
    run
}

fn figures(run: &SyntheticRun) -> Figures {
    run.summary().groups[0].rows[0].clone()
}

fn ranking(run: &SyntheticRun) -> Vec<(String, Option<usize>)> {
    let rows = run.summary().groups.remove(0).rows;
    rows.into_iter().map(|row| (row.solver, row.rank)).collect()
}

fn width(estimate: Option<Estimate>) -> f64 {
    let interval = estimate.unwrap().interval.unwrap();
    interval.high - interval.low
}

/// Times that are spread over six doublings.
fn noise(rng: &mut Rng) -> u64 {
    (1000.0 * (6.0 * rng.unit()).exp2()) as u64
}

#[test]
fn an_ordinary_cell_has_exact_figures() {
    let row = figures(&alone(1000, 1, |place, _| solved(u64::from(place * 7 % 1000 + 1) * 1000)));
    assert_eq!(row.mean.unwrap().value, 500_500.0);
    assert_eq!(row.par2, row.mean);
    assert_eq!(row.nodes, Some(50_050.0));
    assert_eq!(row.guesses, None);
    let quantiles = [row.median, row.p90, row.p99].map(|quantile| quantile.unwrap().value);
    assert_eq!(quantiles, [500_000.0, 900_000.0, 990_000.0].map(Time::Exactly));
    assert_eq!(row.max, Some(Time::Exactly(1e6)));
}

#[test]
fn failures_make_bounds_and_cost_twice_the_limit() {
    let row = figures(&alone(1000, 1, |place, _| match place % 20 {
        0 => ended(Status::Stuck, 10),
        1..=4 => timed_out(),
        _ => solved(2000),
    }));
    assert_eq!(row.failure_rate.unwrap().value, 0.25);
    assert_eq!(row.par2.unwrap().value, 0.75 * 2000.0 + 0.25 * 2.0 * TIMEOUT_NS as f64);
    assert_eq!(row.median.unwrap().value, Time::Exactly(2000.0));
    assert_eq!(row.p90.unwrap().value, Time::Above(TIMEOUT_NS as f64));
    assert_eq!(row.p99.unwrap().value, Time::Never);
    assert_eq!(row.cactus.last(), Some(&(0.75, 2000.0)));
}

#[test]
fn a_node_limit_bounds_by_the_earliest_stop_and_without_a_time_limit_there_is_no_par2() {
    let mut run = alone(3, 1, |place, _| ended(Status::NodeLimit, 700 + u64::from(place)));
    run.manifest.settings.timeout.0 = None;
    let row = figures(&run);
    assert_eq!((row.median.unwrap().value, row.par2), (Time::Above(700.0), None));
}

#[test]
fn correct_verdicts_of_no_solution_or_several_are_no_failures() {
    let statuses = [Status::Solved, Status::NoSolution, Status::Multiple];
    assert_eq!(figures(&alone(3, 1, |place, _| ended(statuses[place as usize], 50))).failures(), 0);
}

#[test]
fn repeats_do_not_pass_for_new_puzzles() {
    let outcome = |place: u32, _| if place < 10 { timed_out() } else { solved(u64::from(place) * 1000) };
    let (once, often) = (figures(&alone(100, 1, outcome)), figures(&alone(100, 20, outcome)));
    assert_eq!((often.puzzles_seen, often.attempts, often.p99), (100, 2000, None));
    assert_eq!(often.failure_rate, once.failure_rate);
    assert_eq!(often.mean, once.mean);
    assert_eq!(often.median, once.median);
}

#[test]
fn the_seeds_of_a_stochastic_solver_count_as_far_as_they_are_independent() {
    let mut rng = Rng::new(1);
    let mut run = alone(100, 16, |_, _| if rng.chance(0.5) { timed_out() } else { solved(10) });
    run.manifest.solvers[0].stochastic = true;
    let independent = interval::wilson(0.5, 1600.0);
    let excess = width(figures(&run).failure_rate) / (independent.high - independent.low);
    assert!((0.99..1.25).contains(&excess), "{excess}");
}

#[test]
fn the_spread_between_rounds_leaves_out_a_round_that_was_cut_short() {
    let mut run = alone(200, 3, |_, round| solved(1000 * u64::from(round)));
    run.chunks.pop();
    assert_eq!(figures(&run).rounds, Some(Interval { low: 1000.0, high: 2000.0 }));
}

#[test]
fn a_median_interval_covers_the_truth_about_19_times_in_20() {
    let mut rng = Rng::new(5);
    let covers = |_: &u32| {
        let [low, high] =
            figures(&alone(40, 1, |_, _| solved(noise(&mut rng)))).median.unwrap().interval.unwrap();
        (low.exact().unwrap()..=high.exact().unwrap()).contains(&8000.0)
    };
    let covered = (0..100).filter(covers).count();
    assert!((88..=99).contains(&covered), "{covered} of 100");
}

#[test]
fn a_batch_solver_has_a_mean_from_its_chunks_and_no_quantiles() {
    let mut run = SyntheticRun::new(&["batch", "single"], &["set"], 1000);
    run.attempt(0, 0, 0..1000, |place, _| solved(40 + u64::from(place / 100)));
    run.attempt(0, 1, 0..1000, |place, _| if place == 7 { timed_out() } else { solved(4450) });
    let standings = run.summary().groups.remove(0);
    let row = &standings.rows[0];
    assert_eq!((row.mean.unwrap().value, row.median, row.max), (44.5, None, None));
    let pair = standings.pairs.between(0, 1).unwrap();
    assert_eq!((pair.verdict(), pair.censored), (Verdict::Faster, 1));
    assert!(pair.speedup.unwrap().interval.unwrap().contains(100.0), "{pair:?}");
}

#[test]
fn a_huge_cell_takes_no_more_room_and_stays_accurate() {
    let mut rng = Rng::new(2);
    let run = alone(200_000, 1, |_, _| solved(noise(&mut rng)));
    assert_eq!(run.tally().cells[0][0].samples.len(), 50_000);
    let mut times: Vec<u64> =
        run.chunks.iter().flat_map(|chunk| &chunk.1).filter_map(|one| one.time_ns).collect();
    times.sort_unstable();
    let row = figures(&run);
    assert_eq!(row.mean.unwrap().value, times.iter().sum::<u64>() as f64 / 2e5);
    assert_eq!(row.max, Some(Time::Exactly(times[199_999] as f64)));
    let error = row.p90.unwrap().value.exact().unwrap() / times[179_999] as f64 - 1.0;
    assert!(error.abs() < 0.008, "{error}");
}

#[test]
fn ranking_is_by_what_is_solved_then_by_time() {
    let mut run =
        SyntheticRun::new(&["unsupported", "liar", "quitter", "slow", "quick"], &["set", "other"], 100);
    run.attempt(0, 0, 0..100, |_, _| ended(Status::Unsupported, 0));
    run.attempt(0, 1, 0..100, |_, _| solved(1));
    run.attempt(1, 1, 0..1, |_, _| ended(Status::Wrong, 1));
    run.attempt(0, 2, 0..100, |place, _| ended(if place < 10 { Status::Solved } else { Status::Stuck }, 5));
    run.attempt(0, 3, 0..100, |_, _| solved(90_000_000));
    run.attempt(0, 4, 0..100, |_, _| solved(1000));
    let expected =
        [("quick", Some(1)), ("slow", Some(2)), ("quitter", Some(3)), ("unsupported", None), ("liar", None)];
    assert_eq!(ranking(&run), expected.map(|(label, rank)| (label.to_owned(), rank)));
}

#[test]
fn a_small_sample_is_compared_on_the_prefix_that_both_saw() {
    let mut run = SyntheticRun::new(&["lucky", "thorough"], &["set"], 1000);
    run.attempt(0, 0, 0..20, |_, _| solved(3000));
    run.attempt(0, 1, 0..1000, |place, _| {
        if place == 999 { timed_out() } else { solved(if place < 20 { 1000 } else { 9000 }) }
    });
    assert_eq!(ranking(&run)[0].0, "thorough");
    let pair = run.summary().groups[0].pairs.between(1, 0).unwrap();
    assert_eq!((pair.shared, pair.verdict()), (20, Verdict::Faster));
    assert!(
        (pair.speedup.unwrap().value - 3.0).abs() < 1e-9 && (pair.total_speedup.unwrap() - 3.0).abs() < 1e-9
    );
}

#[test]
fn equals_are_inconclusive_and_failing_more_is_losing() {
    let mut rng = Rng::new(4);
    let mut run = SyntheticRun::new(&["a", "b", "c", "d", "failing"], &["set"], 100);
    (0..4).for_each(|solver| run.attempt(0, solver, 0..100, |_, _| solved(noise(&mut rng))));
    run.attempt(0, 4, 0..100, |place, _| if place < 10 { timed_out() } else { solved(1) });
    for pair in run.summary().pooled.0 {
        if pair.solvers[1] == 4 {
            assert_eq!((pair.verdict(), pair.censored), (Verdict::SolvesMore, 10));
            // Ten discordant puzzles give 2 in 1,024, and Holm multiplies that by the ten pairs.
            assert!((pair.success_p - 20.0 / 1024.0).abs() < 1e-9, "{pair:?}");
        } else {
            assert_eq!(pair.verdict(), Verdict::Inconclusive, "{pair:?}");
        }
    }
}

#[test]
fn cost_that_rises_with_the_rating_correlates_fully() {
    let rated =
        |place: u32, _| Attempt { rating: Some(place as f32), ..solved(u64::from(place + 1).pow(3) * 10) };
    let trend = alone(100, 1, rated).summary().by_rating.remove("set").unwrap().remove(0);
    assert_eq!((trend.time_correlation, trend.node_correlation), (Some(1.0), Some(1.0)));
    assert_eq!(trend.points.iter().map(|point| point.attempts).sum::<usize>(), 100);
}

fn varied_run() -> SyntheticRun {
    let mut rng = Rng::new(6);
    let mut run = SyntheticRun::new(&["single", "batch"], &["one", "two"], 450);
    run.manifest.settings.repeats = 2;
    for (group, solver) in [(0, 0), (0, 1), (1, 0)] {
        run.attempt(group, solver, 0..450, |place, _| match noise(&mut rng) {
            _ if (group, solver, place) == (1, 0, 333) => timed_out(),
            time => Attempt { rating: Some(rng.below(90) as f32 / 10.0), ..solved(time) },
        });
    }
    run
}

#[test]
fn shards_add_up_to_the_whole_and_know_its_worst_puzzles() {
    let run = varied_run();
    let mut merged = Tally::new(&run.manifest);
    let mut boards = Vec::new();
    for shard in [2, 0, 1] {
        let mut part = run.clone();
        part.chunks.retain(|(chunk, _)| chunk.serial % 3 == shard);
        assert!(part.summary().groups[0].rows[0].attempts > 0);
        boards.extend(part.tally().worst());
        merged.absorb(serde_json::from_str(&serde_json::to_string(&part.tally()).unwrap()).unwrap(), 0);
    }
    assert!(merged == run.tally());
    assert!(merged.worst().all(|worst| boards.contains(&worst)));
    assert_eq!(
        merged.worst[0].0.iter().map(|worst| worst.status == Status::Timeout).collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[test]
fn stored_rows_give_the_tally_that_the_runner_had() {
    let (run, scratch) = (varied_run(), tempfile::tempdir().unwrap());
    assert!(Run::open(run.store(scratch.path())).unwrap().tally == run.tally());
}

#[test]
fn a_saved_tally_that_does_not_fit_its_run_is_refused() {
    let (mut run, scratch) = (varied_run(), tempfile::tempdir().unwrap());
    run.manifest.settings.rows = false;
    let (folder, saved) = (RunFolder::at(scratch.path()), serde_json::to_string(&run.tally()).unwrap());
    folder.write(RunFolder::TALLY, &saved).unwrap();
    assert!(Tally::load(&folder, &run.manifest).unwrap() == run.tally());
    folder.write(RunFolder::TALLY, saved.replacen("\"statuses\":[900", "\"statuses\":[901", 1)).unwrap();
    assert!(Tally::load(&folder, &run.manifest).unwrap_err().to_string().contains("tally.json"));
    folder.write(RunFolder::TALLY, &saved).unwrap();
    run.manifest.groups.pop();
    assert!(Tally::load(&folder, &run.manifest).unwrap_err().to_string().contains("tally.json"));
}
