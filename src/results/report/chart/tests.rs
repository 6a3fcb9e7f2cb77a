//! What the charts of made-up runs show, read back from their SVG.

use quick_xml::events::Event;

use super::*;
use crate::results::folder::Status;
use crate::results::stats::synthetic::{SyntheticRun, ended, solved, timed_out};

/// Each value's words, with the solvers whose groups it is in.
fn values(run: &SyntheticRun, name: &str) -> Vec<(Vec<usize>, String)> {
    let (summary, chart) = (run.summary(), CHARTS.iter().find(|chart| chart.name == name).unwrap());
    let source = Source::new(&summary, &[]);
    assert!(chart.applies_to(&source), "{name}");
    let svg = chart.bare(&source, WIDE).svg("").unwrap();
    let (mut reader, mut open, mut values) = (quick_xml::Reader::from_str(&svg), Vec::new(), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().unwrap() {
            Event::Start(_) if svg[start..].starts_with("<title>") => {
                let words = svg[start + 7..].split('<').next().unwrap().replace("&gt;", ">");
                values.push((open.iter().flatten().copied().collect(), words));
                open.push(None);
            }
            Event::Start(_) => {
                let solver = svg[start..].strip_prefix("<g data-solver=\"");
                open.push(solver.map(|rest| rest.split('"').next().unwrap().parse::<usize>().unwrap()));
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof => return values,
            _ => {}
        }
    }
}

fn words(run: &SyntheticRun, name: &str, containing: &str) -> Vec<String> {
    values(run, name).into_iter().map(|value| value.1).filter(|words| words.contains(containing)).collect()
}

/// `quitter` gives up on the hard puzzles, and `slow` runs out of time on half of them.
fn graded() -> SyntheticRun {
    let mut run = SyntheticRun::new(&["quitter", "slow"], &["hard", "easy"], 10);
    run.attempt(1, 0, 0..10, |_, _| solved(1000));
    run.attempt(0, 0, 0..10, |_, _| ended(Status::Stuck, 10));
    run.attempt(1, 1, 0..10, |_, _| solved(4000));
    run.attempt(0, 1, 0..10, |place, _| if place < 5 { solved(20_000_000) } else { timed_out() });
    run
}

#[test]
fn grades_lead_in_order_of_difficulty_with_the_means_of_the_table() {
    let run = graded();
    assert_eq!(Chart::leading(&Source::new(&run.summary(), &[])).name, "grades");
    let slow = ["slow, easy: mean time 4.00 µs", "slow, hard: mean time > 60.0 ms, 50.0% failed"];
    assert_eq!(
        words(&run, "grades", "slow, ").iter().filter(|words| words.contains("time")).collect::<Vec<_>>(),
        slow
    );
    assert_eq!(words(&run, "grades", "quitter, hard"), ["quitter, hard: failure rate 100%"]);
    assert_eq!(words(&run, "time", "slow, hard"), ["slow, hard: mean time > 60.0 ms, solved 50.0% of 10"]);
    assert!(run.summary().to_string().contains("> 60.0 ms"));
}

#[test]
fn every_value_belongs_to_the_solver_that_it_names() {
    let run = graded();
    for name in [
        "grades",
        "time",
        "distribution",
        "cactus",
        "profile",
        "failures",
        "nodes",
        "time-nodes",
        "clues",
        "head-to-head",
    ] {
        let values = values(&run, name);
        assert!(!values.is_empty(), "{name}");
        for (solvers, words) in values {
            assert!(words.starts_with(&run.manifest.solvers[solvers[0]].label), "{name}: {words}");
            assert_eq!(solvers.len(), if name == "head-to-head" { 2 } else { 1 }, "{name}: {words}");
        }
    }
}

#[test]
fn a_budget_does_not_change_the_mix_of_groups() {
    let mut run = SyntheticRun::new(&["all", "some"], &["easy", "hard", "large"], 100);
    run.manifest.groups[2].side = 16;
    for (group, time, seen) in [(0, 1000, 100), (1, 9000, 10), (2, 50_000, 10)] {
        run.attempt(group, 0, 0..100, |_, _| solved(time));
        run.attempt(group, 1, 0..seen, |_, _| solved(time));
    }
    let times = words(&run, "sizes", "9x9: mean time");
    assert!(times.len() == 2 && times.iter().all(|words| words.ends_with(" 5.00 µs")), "{times:?}");
    assert_eq!(words(&run, "head-to-head", "all against some").len(), 3);
}

#[test]
fn a_sweep_runs_along_each_parameter_that_varies_alone() {
    let labels = ["g:size=100:rate=1:seed=0", "g:size=20:rate=1:seed=0", "g:size=20:rate=2:seed=0"];
    let mut run = SyntheticRun::new(&labels, &["set"], 5);
    for solver in 0..3 {
        run.manifest.solvers[solver].name = "g".to_owned();
        run.attempt(0, solver, 0..5, |_, _| solved(1000 << solver));
    }
    let expected = [
        "set, g by rate 1: mean time 2.00 µs",
        "set, g by rate 2: mean time 4.00 µs",
        "set, g by size 20: mean time 2.00 µs",
        "set, g by size 100: mean time 1.00 µs",
    ];
    assert_eq!(words(&run, "sweep", "mean time"), expected);
    assert!(words(&run, "time", "")[0].starts_with("size=100:rate=1, set"));
}
