//! What earlier releases wrote still opens, and programs written against them still work.
//!
//! Every file under `0.1.0` was made by that release's binary (commit 911bae2), and is never edited.
//! Each `run.json` holds the command that made its folder; reports that no test reads were left out.

mod api;
#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;

use common::scratch::{Row, Scratch};

/// A working directory with a copy of the released files.
fn released() -> Scratch {
    fn copy(from: &Path, to: &Path) {
        if from.is_file() {
            return fs::write(to, fs::read(from).unwrap()).unwrap();
        }
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    }
    let scratch = Scratch::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1.0"), &scratch.path(""));
    scratch
}

/// The rows without what depends on the machine: times, and the vector solver's counters.
fn portable(mut rows: Vec<Row>) -> Vec<Row> {
    for row in &mut rows {
        let is_vector = row["solver"] == "simd-batch";
        row.retain(|column, _| {
            column != "time_ns" && !(is_vector && ["nodes", "guesses"].contains(&&**column))
        });
    }
    rows
}

fn rows(scratch: &Scratch, folder: &str) -> Vec<Row> {
    portable(scratch.rows(&format!("{folder}/results.csv")))
}

fn scalar_counts(scratch: &Scratch, folder: &str) -> Vec<[String; 7]> {
    scratch.counts(folder).into_iter().filter(|counts| counts[2] != "simd-batch").collect()
}

/// A run is resumed only by the kind of build that began it, and the tests may be a debug build.
fn pass_for_this_build(scratch: &Scratch, folder: &str) {
    let mut manifest = scratch.manifest(folder);
    manifest["program"]["debug"] = cfg!(debug_assertions).into();
    scratch.write(&format!("{folder}/run.json"), &manifest.to_string());
}

#[test]
fn a_stored_run_is_reported_with_every_column_and_figure_that_it_had() {
    let scratch = released();
    for folder in ["finished", "whole", "interrupted", "no-rows", "no-rows-interrupted", "reported"] {
        let tables = ["summary.csv", "pairs.csv"].map(|name| format!("{folder}/{name}"));
        let before = tables.each_ref().map(|table| (scratch.read(table), scratch.rows(table)));
        scratch.succeed(&format!("report {folder}"));
        for (table, (text, old_rows)) in tables.iter().zip(before) {
            assert!(scratch.read(table).starts_with(text.lines().next().unwrap()), "{table}");
            assert_eq!(scratch.rows(table).len(), old_rows.len(), "{table}");
            for (old, new) in old_rows.iter().zip(scratch.rows(table)) {
                // Those intervals left out the luck of the process, so they were wrong.
                let is_corrected = |column: &str| column.starts_with("speedup_") || column == "verdict";
                for (column, old) in old.iter().filter(|(column, _)| !is_corrected(column)) {
                    let is_close = |(old, new): (f64, f64)| (old - new).abs() <= 1e-6 * old.abs() + 1e-12;
                    let numbers = old.parse().ok().zip(new[column].parse().ok());
                    assert!(
                        *old == new[column] || numbers.is_some_and(is_close),
                        "{table}: {column} in {new:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_interrupted_run_resumes_to_the_rows_of_the_whole() {
    let scratch = released();
    let first_rows = scratch.read("interrupted/results.csv");
    for folder in ["interrupted", "no-rows-interrupted"] {
        pass_for_this_build(&scratch, folder);
        scratch.succeed(&format!("run --resume --out {folder}"));
        assert_eq!(scalar_counts(&scratch, folder), scalar_counts(&scratch, "whole"));
    }
    assert!(scratch.read("interrupted/results.csv").starts_with(&first_rows));
    assert_eq!(rows(&scratch, "interrupted"), rows(&scratch, "whole"));
}

#[test]
fn shards_merge_into_the_whole_even_when_one_is_new() {
    let scratch = released();
    scratch.succeed("report no-rows-shard-1 no-rows-shard-2 --out counted");
    assert_eq!(scratch.counts("counted"), scratch.counts("whole"));
    scratch.succeed("report shard-1 shard-2 --out merged");
    assert_eq!(scratch.untimed_rows("merged"), scratch.untimed_rows("whole"));
    scratch.succeed("run --config shard-2/experiment.toml --out new-shard-2");
    pass_for_this_build(&scratch, "shard-1");
    scratch.succeed("report shard-1 new-shard-2 --out mixed");
    assert_eq!(rows(&scratch, "mixed"), rows(&scratch, "whole"));
}

#[test]
fn experiment_files_and_the_model_give_the_same_rows_again() {
    let scratch = released();
    scratch.succeed("run --config experiment.toml --out again");
    assert_eq!(rows(&scratch, "again"), portable(scratch.rows("experiment-results.csv")));
    scratch.succeed("run --config finished/experiment.toml --out repeated");
    assert_eq!(rows(&scratch, "repeated"), rows(&scratch, "finished"));
    let curves = scratch.read("repeated/curves.csv");
    let first_columns = curves.lines().map(|line| Vec::from_iter(line.split(',').take(4)).join(","));
    assert!(first_columns.eq(scratch.read("finished/curves.csv").lines()));
    assert_eq!(scratch.succeed("train diabolical --keep 60 --rounds 3 --seed 4"), scratch.read("model.json"));
}

#[test]
fn seeded_commands_print_what_they_printed() {
    let scratch = released();
    let transcript = format!("\n{}", scratch.read("transcript.txt"));
    for entry in transcript.split("\n$ ").skip(1) {
        let (arguments, expected) = entry.split_once('\n').unwrap();
        let output = scratch.command(arguments).output().unwrap().stdout;
        assert_eq!(String::from_utf8(output).unwrap().trim_end(), expected.trim_end(), "{arguments}");
    }
}

#[test]
fn the_released_pages_are_still_known_as_our_own() {
    let scratch = released();
    let explain = "explain 1..4..1..3..4..3 --solver dlx --html";
    scratch.write("edited.html", &scratch.read("explained.html").replace("<h1>", "<h1>Lesson 1: "));
    scratch.refuse(&format!("{explain} edited.html"), "--force");
    scratch.succeed(&format!("{explain} explained.html"));
    scratch.succeed("report reported");
    assert!(scratch.read("reported/report.md").contains("Knuth's Algorithm X"), "it was not recorded then");
}
