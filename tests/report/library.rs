//! A stored run through the library, against what its CSV files say when read independently.

use std::collections::BTreeMap;

use dokubench::results::{self, Gate, Run, Time, Verdict};
use dokubench::{Control, Error, Status};

use crate::common::scratch::{Row, Scratch};

const RUN: &str = "run easy hard --limit 41 --timeout none --budget none --node-limit 3000";

#[test]
fn rows_and_figures_are_those_of_the_results_file() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("{RUN} --solvers dlx,backtrack --out r"));
    let (run, stored) = (Run::open(scratch.path("r")).unwrap(), scratch.rows("r/results.csv"));
    let number = |row: &Row, column: &str| row[column].parse::<u64>().unwrap();

    let rows: Vec<_> = run.rows().unwrap().map(Result::unwrap).collect();
    assert_eq!((rows.len(), stored.len()), (164, 164));
    for (row, stored) in rows.iter().zip(&stored) {
        let names = [row.dataset, row.grade, row.solver, &row.attempt.status.to_string()];
        assert_eq!(names, ["dataset", "grade", "solver", "status"].map(|column| &stored[column]));
        let numbers = [row.attempt.puzzle.into(), row.repeat.into(), row.attempt.time_ns.unwrap()];
        assert_eq!(numbers, ["puzzle", "repeat", "time_ns"].map(|column| number(stored, column)));
    }

    let summary = run.summary(&Control::default()).unwrap();
    assert_eq!(summary.figures().count(), 4);
    for figures in summary.figures() {
        let own = || {
            stored.iter().filter(|row| row["dataset"] == figures.dataset && row["solver"] == figures.solver)
        };
        let mut times = Vec::from_iter(own().map(|row| number(row, "time_ns")));
        let failures = own().filter(|row| row["status"] == "node_limit").count() as u64;
        assert_eq!((figures.count(Status::NodeLimit), figures.successes), (failures, 41 - failures));
        assert_eq!(figures.mean.unwrap().value, times.iter().sum::<u64>() as f64 / 41.0);
        if failures == 0 {
            times.sort_unstable();
            assert_eq!(figures.median.unwrap().value, Time::Exactly(times[20] as f64));
        }
    }

    let mut times: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for solver in ["dlx", "backtrack"] {
        for row in stored.iter().filter(|row| row["solver"] == solver && row["status"] == "solved") {
            times.entry((&row["dataset"], &row["puzzle"])).or_default().push(number(row, "time_ns") as f64);
        }
    }
    let logs = Vec::from_iter(times.values().filter_map(|both| Some((both.get(1)? / both[0]).ln())));
    let pair = summary.compare("dlx", "backtrack").unwrap();
    assert_eq!((pair.solved, pair.verdict()), ([82, logs.len() as u64], Verdict::SolvesMore));
    assert!((pair.speedup.unwrap().value.ln() - logs.iter().sum::<f64>() / logs.len() as f64).abs() < 1e-9);
    assert_eq!(summary.compare("backtrack", "dlx").unwrap().verdict(), Verdict::SolvesFewer);
    assert!(summary.compare("dxl", "backtrack").unwrap_err().to_string().contains("did you mean `dlx`?"));
    assert_eq!(summary.pairs().count(), 2);
    for ([solver, rival], pair) in summary.pairs() {
        assert_eq!((&solver.dataset, pair.solved), (&rival.dataset, [solver.successes, rival.successes]));
    }
}

#[test]
fn a_comparison_gives_the_ratio_of_the_nodes_in_the_two_files() {
    let scratch = Scratch::new();
    let nodes = [("old", "dlx"), ("new", "mrv")].map(|(folder, solver)| {
        scratch.succeed(&format!("run hard --limit 30 --timeout none --solvers {solver} --out {folder}"));
        let rows = scratch.rows(&format!("{folder}/results.csv"));
        rows.iter().map(|row| row["nodes"].parse::<f64>().unwrap()).sum::<f64>()
    });
    let comparison =
        results::compare(scratch.path("old"), Run::open(scratch.path("new")).unwrap(), 2).unwrap();
    let [change] = &comparison.changes[..] else { panic!("{comparison}") };
    assert_eq!((&*change.solver, change.pairs, change.movers.len()), ("dlx -> mrv", 30, 2));
    assert_eq!(change.nodes_ratio, Some(nodes[1] / nodes[0]));
    assert_eq!(comparison.regressions(Gate::Nodes(0.0)).len(), usize::from(nodes[1] > nodes[0]));
}

#[test]
fn a_run_without_rows_has_figures_and_says_that_it_has_no_rows() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("{RUN} --solvers dlx --no-rows --out r"));
    let run = Run::open(scratch.path("r")).unwrap();
    assert!(run.summary(&Control::default()).unwrap().figures().map(|row| row.successes).eq([41, 41]));
    assert!(matches!(run.rows().err(), Some(Error::Invalid(cause)) if cause.contains("--no-rows")));
}
