//! Joining rows to their puzzles, and runs to each other.

use crate::common::scratch::Scratch;

const NO_LIMITS: &str = "--timeout none --budget none";

#[test]
fn each_row_joins_its_puzzle_and_any_column_makes_groups() {
    let scratch = Scratch::new();
    let puzzles = scratch.succeed("generate --count 8");
    let rows = puzzles
        .lines()
        .zip(0..)
        .map(|(puzzle, index)| format!("{},{puzzle},{}\n", ["a", "b"][index % 2], index * index));
    scratch.write("set.csv", &("source,question,rating\n".to_owned() + &String::from_iter(rows)));
    for (by, groups) in [
        ("source", "a b"),
        ("rating:1,10", "under 1 1 to <10 10 and over"),
        ("rating:q2", "under 16 16 and over"),
    ] {
        scratch.succeed(&format!("run set.csv --solvers dlx --group-by {by} --out out --force"));
        assert_eq!(
            Vec::from_iter(scratch.rows("out/summary.csv").iter().map(|row| &*row["grade"])).join(" "),
            groups
        );
    }
    let table = scratch.rows("out/puzzles.csv");
    for row in scratch.rows("out/results.csv") {
        let index = row["puzzle"].parse::<usize>().unwrap() - 1;
        let puzzle = table
            .iter()
            .find(|puzzle| puzzle["dataset"] == row["dataset"] && puzzle["puzzle"] == row["puzzle"])
            .unwrap();
        assert_eq!(
            [&*puzzle["grid"], &puzzle["size"], &puzzle["source"]],
            [puzzles.lines().nth(index).unwrap(), "9", ["a", "b"][index % 2]]
        );
        assert_eq!(puzzle["rating"], row["rating"]);
    }
    scratch.refuse("run set.csv --group-by sorce --out other", "did you mean");
}

#[test]
fn a_solver_is_added_to_finished_work() {
    let scratch = Scratch::new();
    for (solvers, out) in [("dlx", "a"), ("mrv", "b"), ("dlx,mrv", "both")] {
        scratch.succeed(&format!("run hard --limit 40 --solvers {solvers} {NO_LIMITS} --out {out}"));
    }
    scratch.succeed("report a b --out joined");
    let nodes = |run: &str| {
        let mut rows = Vec::from_iter(
            scratch
                .rows(&format!("{run}/results.csv"))
                .iter()
                .map(|row| ["solver", "puzzle", "nodes"].map(|name| row[name].clone())),
        );
        rows.sort();
        rows
    };
    assert_eq!(nodes("joined"), nodes("both"));
    assert_eq!(scratch.rows("joined/pairs.csv")[0]["shared"], "40");
    assert!(
        scratch.read("joined/report.md").contains("apart")
            && !scratch.read("both/report.md").contains("taken apart")
    );
    scratch.succeed("run easy --limit 40 --solvers mrv --out other");
    scratch.command("report a other --out mixed").assert().code(2);
}

#[test]
fn one_run_gates_on_its_baseline() {
    let scratch = Scratch::new();
    scratch.succeed(&format!(
        "run hard --limit 40 --solvers simd,backtrack --threads 1 --repeats 6 {NO_LIMITS} --out race"
    ));
    scratch.command("compare race --baseline simd --fail-above 2%").assert().code(1);
    scratch.succeed("compare race --baseline backtrack --fail-above 2%");
    scratch.refuse("compare race --baseline dlx", "dlx");
}

#[test]
#[cfg(unix)]
fn merging_needs_no_open_file_for_each_shard() {
    let (scratch, shards) = (Scratch::new(), Vec::from_iter(1..=40));
    scratch.write("few.txt", &scratch.succeed("generate --count 50 --clues 50"));
    for shard in &shards {
        scratch.succeed(&format!(
            "run few.txt --solvers simd {NO_LIMITS} --threads 1 --shard {shard}/40 --out parts/{shard}"
        ));
    }
    let mut merge = std::process::Command::new("sh");
    merge.args([
        "-c",
        "ulimit -n 32; exec \"$0\" report parts/* --out whole >/dev/null",
        env!("CARGO_BIN_EXE_dokubench"),
    ]);
    assert!(merge.current_dir(scratch.path("")).status().unwrap().success());
    assert_eq!(scratch.rows("whole/results.csv").len(), 50);
}
