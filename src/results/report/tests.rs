//! Whole reports of made-up runs.

use std::collections::HashMap;
use std::fs;

use quick_xml::events::Event;

use super::canvas::Canvas;
use super::chart::{CHARTS, NARROW, Source, WIDE};
use super::*;
use crate::base::choice::Choice;
use crate::base::random::Rng;
use crate::results::folder::{Attempt, CurvePoint, Shard, Status};
use crate::results::stats::synthetic::{SyntheticRun, ended, solved, timed_out};
use crate::solver::ExternalInfo;

/// Reports on the run, and returns a reader of the files.
fn written(run: &SyntheticRun) -> impl Fn(&str) -> String + use<> {
    let scratch = tempfile::tempdir().unwrap();
    run.store(scratch.path()).report(&Control::default()).unwrap();
    move |name| fs::read_to_string(scratch.path().join(name)).unwrap()
}

fn csv_rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn said(run: &SyntheticRun) -> String {
    let findings = findings::topics(&run.summary()).into_iter().flat_map(|topic| topic.findings);
    findings.map(|each| format!("{} {}\n", each.lead, each.detail)).collect()
}

fn race() -> SyntheticRun {
    let mut run = SyntheticRun::new(&["slow", "quick", "hopeless", "batch"], &["hard"], 1000);
    run.attempt(0, 0, 0..1000, |_, _| solved(12_000));
    run.attempt(0, 1, 0..1000, |_, _| Attempt { guesses: Some(3), trials: Some(40), ..solved(1000) });
    run.attempt(0, 2, 0..10, |_, _| Attempt { space_log10: Some(20.0), ..timed_out() });
    run.attempt(0, 3, 0..1000, |_, _| solved(50));
    run
}

#[test]
fn the_summary_keeps_bounds_and_unknowns_out_of_its_times() {
    let rows = csv_rows(&written(&race())(SUMMARY));
    let cells = |row: usize, columns: &str| {
        columns.split(',').map(|name| &*rows[row][name]).collect::<Vec<_>>().join(",")
    };
    let columns = "solver,puzzles,attempted,solved,failure_rate,mean_ns,median_ns,median_above_ns,p99_ns,par2_ns,\
                   mean_nodes,mean_guesses,puzzles_per_sec";
    assert_eq!(cells(1, columns), "quick,1000,1000,1000,0,1000,1000,,1000,1000,100,3,1000000");
    assert_eq!(cells(2, columns), "hopeless,1000,10,0,1,100000500,,100000000,,200000000,10000050,,0");
    assert_eq!(cells(3, columns), "batch,1000,1000,1000,0,50,,,,50,5,,20000000");
    assert_eq!(cells(2, "mean_space_log10,exhaust_seconds_log10"), "20,12");
}

#[test]
fn the_terminal_table_ranks_and_shows_bounds_within_100_columns() {
    let table = race().summary().to_string();
    let expected = "\
hard (1,000 puzzles)
rank  solver     seen  solved      mean    median      p99    PAR-2  nodes  notes
   1  batch     1,000    100%   50.0 ns         –        –  50.0 ns      5  batch
   2  quick     1,000    100%   1.00 µs   1.00 µs  1.00 µs  1.00 µs    100
   3  slow      1,000    100%   12.0 µs   12.0 µs  12.0 µs  12.0 µs   1.2k
   –  hopeless     10      0%  > 100 ms  > 100 ms        –   200 ms  > 10M  10 timeout
";
    assert!(table.starts_with(expected), "{table}");
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
}

#[test]
fn the_findings_say_who_wins_by_how_much_and_who_fails_why() {
    let findings = said(&race());
    for sentence in [
        "batch ranks first on hard. It solved all 1,000 puzzles, in 50.0 ns on average.",
        "20.0 times as fast as quick",
        "one puzzle at a time, quick leads at 1.00 µs",
        "hopeless fails on 100% of hard. It reached the time limit of 100 ms in 10 of its 10 attempts there.",
        "31,688 years",
        "--scramble",
    ] {
        assert!(findings.contains(sentence), "no `{sentence}` in:\n{findings}");
    }
}

/// `steady` takes 1 µs and then 2 µs. The others start level or ahead, and end behind.
fn two_grades() -> SyntheticRun {
    let mut run = SyntheticRun::new(&["steady", "naive", "erratic", "partial"], &["hard", "easy"], 50);
    run.manifest.solvers[0].summary = "Never hurries".to_owned();
    run.manifest.solvers[1].name = "backtrack".to_owned();
    for (solver, time) in [1000, 1050, 250, 500].into_iter().enumerate() {
        run.attempt(1, solver, 0..50, |_, _| solved(time));
    }
    run.attempt(0, 0, 0..50, |_, _| solved(2000));
    run.attempt(0, 1, 0..50, |_, _| solved(210_000));
    run.attempt(0, 2, 0..50, |place, _| solved(if place == 0 { 151_000 } else { 1000 }));
    run.attempt(0, 3, 0..50, |_, _| ended(Status::Stuck, 100));
    run
}

#[test]
fn the_findings_say_how_each_solver_scales_and_where_the_order_changes() {
    let findings = said(&two_grades());
    for sentence in [
        "steady. Never hurries. Its mean time goes from 1.00 µs on easy to 2.00 µs on hard, 2.00 times as long, \
         and its nodes from 100 to 200.",
        "naive. Textbook backtracking",
        "partial. Its mean time is 500 ns on easy. It solved nothing on hard.",
        "naive falls behind steady at hard. In total time the two are about level on easy, but on hard it is \
         105 times as slow.",
        "erratic falls behind steady at hard. In total time it is 4.00 times as fast on easy, but on hard it is \
         2.00 times as slow.",
        "on hard it solved 0 of 50 against the other's 50.",
        "partial fails on 100% of hard. It got stuck, out of moves, in 50 of its 50 attempts there.",
        "steady ranks higher because it is 2.00 times as fast in total",
        // The geometric mean of 49 ratios of 2 and one of 2/151.
        "It is 1.81 times as slow as erratic on a typical puzzle",
        "but 2.00 times as fast in total.",
    ] {
        assert!(findings.contains(sentence), "no `{sentence}` in:\n{findings}");
    }
    assert!(!findings.contains("steady falls") && !findings.contains(" is 0."), "{findings}");
}

#[test]
fn any_pair_gets_a_verdict_that_names_the_better_solver_first() {
    let mut run = SyntheticRun::new(&["slow", "quick", "twin", "stuck", "absent"], &["set"], 40);
    run.attempt(0, 0, 0..40, |place, _| solved(5000 + u64::from(place)));
    run.attempt(0, 1, 0..40, |_, _| solved(1000));
    run.attempt(0, 2, 0..40, |place, _| solved(if place % 2 == 0 { 500 } else { 2000 }));
    run.attempt(0, 3, 0..40, |_, _| ended(Status::Stuck, 10));
    let summary = run.summary();
    for (pair, lead) in [
        ([0, 1], "On set, quick is significantly faster than slow (p < 0.001)."),
        ([1, 2], "On set, quick does not differ significantly from twin (p = 1.000)."),
        ([3, 0], "On set, slow solves significantly more than stuck (p < 0.001)."),
        ([0, 4], "On set, the two have no attempt in common."),
    ] {
        assert_eq!(findings::significance(&summary, 0, pair).lead, lead);
    }
}

#[test]
fn doubtful_runs_are_marked_everywhere() {
    let mut run = race();
    assert_eq!(run.summary().warnings(), Vec::<String>::new());
    let manifest = &mut run.manifest;
    (manifest.finished, manifest.program.debug, manifest.settings.threads) = (false, true, 4);
    manifest.settings.shard = Some(Shard { index: 2, count: 3 });
    manifest.other_machines.push(manifest.machine.clone());
    (manifest.machine.reference_alone_ns, manifest.machine.reference_together_ns) = (100, 150);
    manifest.solvers[0].external = Some(ExternalInfo {
        flags: Vec::new(),
        command: "./slow".to_owned(),
        mode: "protocol".to_owned(),
        checksum: None,
        self_timed: true,
        startup_ns: Some(25_000_000),
    });
    run.chunks.iter_mut().for_each(|(chunk, _)| (chunk.cpu_ns, chunk.wall_ns) = (Some(60), 100));
    let read = written(&run);
    for file in [PAGE, MARKDOWN] {
        for words in [
            "partial run",
            "debug build",
            "different CPUs",
            "1.50 times",
            "60.0%",
            "self-reported",
            "25.0 ms",
        ] {
            assert!(read(file).contains(words), "no `{words}` in {file}");
        }
    }
    for file in [LATEX, "charts/time.svg"] {
        assert!(read(file).contains("PARTIAL RUN. SHARD 2/3 ONLY. DEBUG BUILD. MIXED CPUS."), "{file}");
    }
}

#[test]
fn every_kind_of_failure_is_counted_and_named_everywhere() {
    for &status in Status::ALL.iter().filter(|status| !status.is_success()) {
        let mut run = SyntheticRun::new(&["only"], &["set"], 10);
        run.attempt(0, 0, 0..10, |place, _| if place < 3 { ended(status, 50) } else { solved(100) });
        let (summary, name) = (run.summary(), wording::status(status));
        let row = csv_rows(str::from_utf8(&spreadsheet::summary(&summary).unwrap()).unwrap()).remove(0);
        assert_eq!([&row[status.name()], &row["failure_rate"]], ["3", "0.3"], "{status}");
        assert!(summary.to_string().contains(&format!("3 {name}\n")), "{summary}");
        let chart = CHARTS.iter().find(|chart| chart.name == "failures").unwrap();
        assert!(chart.bare(&Source::new(&summary, &[]), WIDE).svg("").unwrap().contains(&name), "{status}");
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let (solver, dataset) = ("<b>a&b</b>\\input{x}_|\u{1b}\n", "=1+1");
    let mut run = SyntheticRun::new(&[solver, "other"], &[dataset], 10);
    (0..2).for_each(|solver| run.attempt(0, solver, 0..10, |_, _| solved(100)));
    let read = written(&run);
    assert!(!read(PAGE).contains("<b>") && read(PAGE).contains("&lt;b&gt;a&amp;b"));
    assert!(read(MARKDOWN).contains(r"| &lt;b>a&amp;b&lt;/b>\\input{x}\_\|   |"));
    assert!(read(LATEX).contains(r"a\&b\textless{}/b\textgreater{}\textbackslash{}input\{x\}\_\textbar{}"));
    for table in [SUMMARY, PAIRS] {
        let row = csv_rows(&read(table)).remove(0);
        assert_eq!((&*row["dataset"], &*row["solver"]), ("'=1+1", solver));
    }
    assert!(!run.summary().to_string().contains('\u{1b}'));
    let svg = read("charts/time.svg");
    let mut reader = quick_xml::Reader::from_str(&svg);
    while let event @ (Event::Start(_)
    | Event::Empty(_)
    | Event::End(_)
    | Event::Text(_)
    | Event::GeneralRef(_)) = reader.read_event().unwrap()
    {
        assert!(!matches!(&event, Event::Start(tag) if tag.len() == 1), "{event:?}");
    }
    assert_eq!(reader.buffer_position(), svg.len() as u64);
}

/// Solvers of very different speeds that fail now and then, on puzzles of every clue count and rating.
fn crowd(solvers: &[String], datasets: &[String], puzzles: u32) -> SyntheticRun {
    let (mut run, mut rng) = (SyntheticRun::new(solvers, datasets, puzzles.into()), Rng::new(1));
    for (group, solver) in
        (0..datasets.len()).flat_map(|group| (0..solvers.len()).map(move |solver| (group, solver)))
    {
        run.attempt(group, solver, 0..puzzles, |_, _| {
            let attempt = if rng.chance(0.1) {
                timed_out()
            } else {
                solved((50 << solver) + rng.below(50 << solver) as u64)
            };
            let (guesses, trials) =
                (attempt.nodes.map(|nodes| nodes / 3), attempt.nodes.map(|nodes| nodes * 2));
            Attempt {
                clues: 17 + rng.below(60) as u16,
                rating: Some(rng.unit() as f32 * 9.0),
                guesses,
                trials,
                ..attempt
            }
        });
    }
    run
}

#[test]
fn no_text_of_any_chart_collides_or_leaves_the_picture() {
    let named =
        |count: usize, stem: &str| (0..count).map(|index| format!("{stem}{index}")).collect::<Vec<_>>();
    let long = "a name that goes on for very much longer than any sensible name would, number ".repeat(2);
    let mut all_failed = SyntheticRun::new(&["a", "b", "c"], &["set"], 4);
    all_failed.attempt(0, 0, 0..4, |_, _| timed_out());
    all_failed.attempt(0, 1, 0..4, |_, _| ended(Status::Unsupported, 0));
    let mut swept = crowd(&named(15, "genetic:population="), &named(4, "diabolical"), 4);
    swept.manifest.solvers.iter_mut().for_each(|solver| solver.name = "genetic".to_owned());
    swept.manifest.groups[3].side = 16;
    let runs = [
        race(),
        all_failed,
        SyntheticRun::new(&["unstarted"], &["set"], 5),
        crowd(&named(1, "s"), &named(1, "d"), 1),
        crowd(&named(20, "genetic:population="), &named(10, "set "), 4),
        swept,
        crowd(&named(3, &long), &named(3, &long), 12),
    ];
    let curves = [(0, 40.0), (1, 31.5), (900, 0.0)].map(|(generation, mean_conflicts)| CurvePoint {
        group: 0,
        solver: 0,
        generation,
        mean_conflicts,
        evaluations: Some(20 * generation),
    });
    for (index, summary) in runs.iter().map(SyntheticRun::summary).enumerate() {
        let source = Source::new(&summary, &curves);
        for chart in CHARTS.iter().filter(|chart| chart.applies_to(&source)) {
            let narrowest = Plot::new("").width(22.0 * 8.0).canvas().unwrap();
            let sheets = [Canvas::new(WIDE), narrowest].map(|canvas| chart.complete(&source, canvas));
            for canvas in sheets.into_iter().chain([chart.bare(&source, NARROW)]) {
                assert_eq!(canvas.misplaced_text(), None, "run {index}, {} at {}", chart.name, canvas.width);
            }
        }
    }
}

#[test]
fn the_folder_knows_every_file_of_a_report_and_a_new_report_removes_only_its_own() {
    let known = Vec::from_iter(RunFolder::report_files());
    assert!(CHARTS.iter().all(|chart| known.contains(&format!("charts/{}.svg", chart.name))));

    let scratch = tempfile::tempdir().unwrap();
    let run = SyntheticRun::new(&["a"], &["set"], 1).store(scratch.path());
    run.report(&Control::default()).unwrap();
    assert!(
        run.render(true).unwrap().1.iter().all(|(name, _)| known.contains(name) && run.folder.is_own(name))
    );

    let [stale, users] = ["charts/rating.png", "charts/fitness.png"].map(|name| run.folder.file(name));
    fs::copy(run.folder.file("charts/failures.png"), &stale).unwrap();
    fs::write(&users, "mine").unwrap();
    run.report(&Control::default()).unwrap();
    assert!(!stale.exists() && users.exists());
}
