//! `dokubench run`, driven as a user drives it.

#[path = "../common/mod.rs"]
mod common;

mod comparisons;
mod experiments;
mod interruptions;
mod joining;
mod keeping;
mod library;
mod referee;
mod refusals;
mod results;
mod shards;

use common::scratch::{Row, Scratch, rows_of};

/// With these flags every column but the time is reproducible.
const NO_LIMITS: &str = "--timeout none --budget none";

/// One column of one solver's rows.
fn column<'a>(rows: &'a [Row], solver: &str, name: &str) -> Vec<&'a str> {
    rows.iter().filter(|row| row["solver"] == solver).map(|row| row[name].as_str()).collect()
}

/// The first puzzles of a built-in dataset, one a line.
fn first_puzzles(dataset: &str, count: usize) -> Vec<String> {
    let dataset = dokubench::Dataset::open(dataset).unwrap();
    dataset.iter().take(count).map(|puzzle| puzzle.to_string()).collect()
}
