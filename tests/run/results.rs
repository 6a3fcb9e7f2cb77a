//! What a run records.

use std::collections::BTreeSet;

use crate::common::PUZZLE;
use crate::{NO_LIMITS, Row, Scratch, column, first_puzzles};

#[test]
fn the_default_run_races_eight_solvers_on_three_datasets() {
    let scratch = Scratch::new();
    let table = scratch.succeed("run --limit 3 --node-limit 2000");
    let folder = std::fs::read_dir(scratch.path("reports")).unwrap().next().unwrap().unwrap().path();
    for file in ["chunks.csv", "summary.csv", "run.json", "report.html", "experiment.toml", "charts"] {
        assert!(folder.join(file).exists(), "{file}");
    }
    let rows = crate::rows_of(&folder.join("results.csv"));
    for solver in ["singles", "cartesian", "backtrack", "mrv", "genetic", "dlx", "simd", "simd-batch"] {
        let grades: BTreeSet<_> = column(&rows, solver, "grade").into_iter().collect();
        assert_eq!(grades, BTreeSet::from(["easy", "hard", "medium"]), "{solver}");
        assert!(table.contains(solver));
    }
    assert_eq!(rows.len(), 8 * 3 * 3);
    assert_eq!(column(&rows, "simd-batch", "time_ns"), [""; 9], "a chunk's time is not shared out");
}

#[test]
fn a_row_has_the_published_node_count_and_the_node_limit_is_exact() {
    let scratch = Scratch::new();
    for (limit, status, nodes) in [(4208, "solved", "4208"), (4207, "node_limit", "4207")] {
        scratch.succeed(&format!(
            "run {PUZZLE} --solvers backtrack --node-limit {limit} {NO_LIMITS} --out {limit}"
        ));
        let row = &scratch.rows(&format!("{limit}/results.csv"))[0];
        let cells = ["puzzle", "repeat", "clues", "status", "nodes"].map(|name| row[name].as_str());
        assert_eq!(cells, ["1", "1", "30", status, nodes]);
    }
}

#[test]
fn uniqueness_verdicts_are_results_and_incomplete_methods_cannot_give_them() {
    let scratch = Scratch::new();
    let (empty, conflicting) = (".".repeat(81), format!("11{}", ".".repeat(79)));
    scratch.write("odd.txt", &format!("{PUZZLE}\n{empty}\n{conflicting}\n"));
    scratch
        .succeed(&format!("run odd.txt --solvers dlx,simd-batch,genetic --mode unique {NO_LIMITS} --out r"));
    let mut rows = scratch.rows("r/results.csv");
    rows.sort_by_key(|row| row["puzzle"].clone());
    for solver in ["dlx", "simd-batch"] {
        assert_eq!(column(&rows, solver, "status"), ["solved", "multiple", "no_solution"]);
    }
    assert_eq!(column(&rows, "genetic", "status"), ["unsupported"; 3]);
    assert_eq!(column(&scratch.rows("r/summary.csv"), "dlx", "failure_rate")[0].parse(), Ok(0.0));
}

#[test]
fn rows_are_the_same_on_any_thread_count_and_differ_by_seed_and_round() {
    let scratch = Scratch::new();
    let run = "run hard --limit 40 --solvers mrv,genetic,simd-batch --node-limit 300 --scramble --repeats 2";
    for flags in ["--threads 1 --out one", "--threads 3 --out three", "--seed 2 --out other"] {
        scratch.succeed(&format!("{run} {NO_LIMITS} {flags}"));
    }
    let rows = scratch.untimed_rows("one");
    assert_eq!(rows, scratch.untimed_rows("three"));
    assert_ne!(column(&rows, "mrv", "puzzle"), column(&scratch.untimed_rows("other"), "mrv", "puzzle"));
    let (puzzles, nodes) = (column(&rows, "mrv", "puzzle"), column(&rows, "mrv", "nodes"));
    assert_eq!(puzzles[..40], puzzles[40..]);
    assert_ne!(nodes[..40], nodes[40..], "each round has scrambles of its own");
}

#[test]
fn a_budget_stops_a_hopeless_solver_on_a_prefix_of_the_shared_order() {
    let scratch = Scratch::new();
    // Each timeout takes 5 ms or more, and the batch solver's first chunk holds all the puzzles.
    scratch
        .succeed("run hard --limit 150 --solvers cartesian,simd-batch --timeout 5ms --budget 50ms --out r");
    let rows = scratch.rows("r/results.csv");
    let (slow, fast) = (column(&rows, "cartesian", "puzzle"), column(&rows, "simd-batch", "puzzle"));
    assert!(!slow.is_empty() && slow.len() < 150 && fast.len() == 150);
    assert!(fast.starts_with(&slow));
    assert_eq!(column(&scratch.rows("r/summary.csv"), "cartesian", "attempted"), [slow.len().to_string()]);
}

#[test]
fn a_stochastic_attempt_is_replayed_from_its_grid_alone() {
    let scratch = Scratch::new();
    let flags = format!("--solvers genetic --seed 9 --node-limit 200000 {NO_LIMITS}");
    scratch.succeed(&format!("run easy --limit 5 --scramble {flags} --out all"));
    let board = &scratch.rows("all/worst.csv")[0];
    scratch.succeed(&format!("run {} {flags} --out one", board["grid"]));
    let rows = scratch.rows("all/results.csv");
    let original = rows.iter().find(|row| row["puzzle"] == board["puzzle"]).unwrap();
    assert_eq!(original["nodes"], scratch.rows("one/results.csv")[0]["nodes"]);
}

/// The `grade` cell of each puzzle of a file, in the file's order.
fn groups_of(file: &str, text: &str, flags: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write(file, text);
    scratch.succeed(&format!("run {file} --solvers dlx {flags} --out r"));
    let mut rows: Vec<Row> = scratch.rows("r/results.csv");
    rows.sort_by_key(|row| row["puzzle"].clone());
    rows.iter().map(|row| row["grade"].clone()).collect()
}

#[test]
fn groups_come_from_labels_the_name_or_the_flag() {
    let [easy, hard] = ["easy", "hard"].map(|grade| first_puzzles(grade, 1).remove(0));
    let (plain, empty) = (format!("{hard}\n{easy}\n"), ".".repeat(81));
    assert_eq!(groups_of("hardy.txt", &plain, ""), ["", ""]);
    assert_eq!(groups_of("my-medium.txt", &plain, ""), ["medium", "medium"]);
    assert_eq!(groups_of("a.txt", &format!("{hard} #Easy\n{easy} #Hard\n"), ""), ["easy", "hard"]);
    assert_eq!(
        groups_of("a.txt", &format!("{plain}{empty}\n"), "--group-by grade"),
        ["hard", "easy", "(unrated)"]
    );
    assert_eq!(groups_of("a.txt", &format!("{PUZZLE}\n{empty}\n"), "--group-by clues"), ["30", "0"]);
    let rated = format!("puzzle,rating\n{hard},3\n{easy},77\n");
    assert_eq!(groups_of("a.csv", &rated, "--group-by rating"), ["0 to <10", "70 to <80"]);
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text_and_the_run_still_opens() {
    let scratch = Scratch::new();
    scratch.write("=1+1,x.txt", PUZZLE);
    scratch.succeed("run =1+1,x.txt --solvers dlx --out r");
    for file in ["results.csv", "chunks.csv", "summary.csv"] {
        assert_eq!(scratch.rows(&format!("r/{file}"))[0]["dataset"], "'=1+1,x");
    }
    assert!(scratch.succeed("report r").contains("=1+1,x"));
}

#[test]
fn without_rows_the_summary_is_the_same() {
    let scratch = Scratch::new();
    let run = format!("run medium --limit 100 --solvers singles,simd-batch {NO_LIMITS}");
    scratch.succeed(&format!("{run} --out with"));
    scratch.succeed(&format!("{run} --no-rows --out without"));
    assert!(!scratch.path("without/results.csv").exists());
    assert_eq!(scratch.counts("without"), scratch.counts("with"));
}

#[test]
fn a_claim_of_sat_is_confirmed_on_a_grid_that_stalls_dlx() {
    let puzzle = "...2...5.........BC...28.......9....45.3.....2..B1......C93...........85\
                  C.2...5B...9......9......4..1..C.6.3..C7.31........4..........3........7";
    let scratch = Scratch::new();
    let flags = "--mode unique --node-limit 300000 --out run";
    scratch.succeed(&format!("run {puzzle} --solvers dlx,sat {flags} {NO_LIMITS}"));
    let rows = scratch.rows("run/results.csv");
    assert_eq!(column(&rows, "dlx", "status"), ["node_limit"]);
    assert_eq!(column(&rows, "sat", "status"), ["multiple"]);
}

#[test]
fn tall_boxes_are_solved_and_replayed_as_such() {
    let scratch = Scratch::new();
    let wide = scratch.succeed("generate --size 6");
    let tall: String = (0..36).map(|cell| char::from(wide.as_bytes()[cell % 6 * 6 + cell / 6])).collect();
    scratch.write("tall.txt", &tall);
    scratch.succeed(&format!(
        "run tall.txt --boxes 3x2 --solvers dlx,sat --mode unique --scramble {NO_LIMITS} --out r"
    ));
    assert!(scratch.rows("r/results.csv").iter().all(|row| row["status"] == "solved"));
    assert!(scratch.read("r/report.html").contains("--boxes 3x2"));
}
