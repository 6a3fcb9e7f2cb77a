//! `dokubench compare`, on real runs and on copies whose figures are changed by a known amount.

use crate::{NO_LIMITS, Row, Scratch};

/// Copies the run `old` to `new`, passing each row of its two tables through `edit`.
fn edited_copy(scratch: &Scratch, new: &str, edit: impl Fn(&mut Row)) {
    scratch.write(&format!("{new}/run.json"), &scratch.manifest("old").to_string());
    for table in ["results.csv", "chunks.csv"] {
        let mut rows = scratch.rows(&format!("old/{table}"));
        rows.iter_mut().for_each(&edit);
        let mut writer = csv::Writer::from_path(scratch.path(new).join(table)).unwrap();
        writer.write_record(rows[0].keys()).unwrap();
        rows.iter().for_each(|row| writer.write_record(row.values()).unwrap());
    }
}

fn scale(row: &mut Row, column: &str, factor: f64) {
    if let Some(cell) = row.get_mut(column).filter(|cell| !cell.is_empty()) {
        *cell = (cell.parse::<f64>().unwrap() * factor).round().to_string();
    }
}

/// The exit status, and both streams together.
fn compare(scratch: &Scratch, arguments: &str) -> (i32, String) {
    let output = scratch.command(&format!("compare {arguments}")).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_gate_catches_a_slower_solver_and_lets_a_slower_machine_pass() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("run easy --limit 6000 --solvers singles,simd-batch {NO_LIMITS} --out old"));
    // Time spent waiting for a core would widen the intervals.
    let as_if_idle = |row: &mut Row| {
        if let Some(wall) = row.get("wall_ns").cloned() {
            row.insert("cpu_ns".to_owned(), wall);
        }
    };
    edited_copy(&scratch, "idle", as_if_idle);
    edited_copy(&scratch, "slower", |row| {
        as_if_idle(row);
        scale(row, "time_ns", 1.3);
    });
    edited_copy(&scratch, "drifted", |row| {
        ["time_ns", "reference_ns"].iter().for_each(|name| scale(row, name, 1.5))
    });

    scratch.write("table.csv", &scratch.succeed("compare idle slower --csv"));
    let rows = scratch.rows("table.csv");
    assert_eq!(rows.len(), 2);
    for row in rows {
        assert!((row["time_ratio"].parse::<f64>().unwrap() - 1.3).abs() < 0.002, "{row:?}");
        assert_eq!([&row["pairs"], &row["nodes_ratio"], &row["verdict"]], ["6000", "1.0", "slower"]);
    }
    for (arguments, status) in [
        ("idle slower --fail-above 5%", 1),
        ("idle slower --fail-above 40%", 0),
        ("idle slower --nodes-only", 0),
        ("slower idle --fail-above 5%", 0),
        ("old drifted --fail-above 5%", 0),
        ("old old --fail-above 0%", 0),
    ] {
        assert_eq!(compare(&scratch, arguments).0, status, "{arguments}");
    }
}

#[test]
fn more_nodes_or_a_wrong_answer_fail_the_gate_and_the_puzzle_is_named() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("run hard --limit 30 --solvers dlx {NO_LIMITS} --out old"));
    let victim = scratch.rows("old/results.csv")[17]["puzzle"].clone();
    let is_victim = |row: &Row| row.get("puzzle") == Some(&victim);
    edited_copy(&scratch, "deeper", |row| scale(row, "nodes", if is_victim(row) { 2.0 } else { 1.0 }));
    edited_copy(&scratch, "wrong", |row| {
        if is_victim(row) {
            row.insert("status".to_owned(), "wrong".to_owned());
        }
    });
    let (status, text) = compare(&scratch, "old deeper --nodes-only");
    assert!(
        status == 1 && text.contains("more nodes") && text.contains(&format!("puzzle {victim}:")),
        "{text}"
    );
    assert_eq!(compare(&scratch, "old deeper --nodes-only --fail-above 50%").0, 0);
    let (status, text) = compare(&scratch, "old wrong --fail-above 5%");
    assert!(status == 1 && text.contains(&format!("puzzle {victim}: solved -> wrong")), "{text}");
}

#[test]
fn unlike_runs_are_paired_where_they_overlap_with_a_warning() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("run easy --limit 20 --solvers dlx,mrv --threads 1 {NO_LIMITS} --out old"));
    scratch.succeed(&format!("run easy --limit 50 --solvers dlx --threads 2 {NO_LIMITS} --out new"));
    scratch.succeed("run hard --limit 5 --solvers dlx --out other");
    let (status, text) = compare(&scratch, "old new --csv");
    for expected in [
        "easy,dlx,20,",
        "--limit changed from 20 to 50",
        "--threads 1, then --threads 2",
        "`mrv` is left out",
    ] {
        assert!(status == 0 && text.contains(expected), "{expected}: {text}");
    }
    scratch.refuse("compare old other", "no attempt in common");
    scratch.refuse("compare old absent", "not a run folder");
}
