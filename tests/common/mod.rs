//! Helpers for the tests that drive the real program.

// Each test file uses only some of them.
#![allow(dead_code)]

pub mod browser;
pub mod scratch;

use std::io::Write;
use std::path::{Path, PathBuf};

/// The puzzle from Wikipedia's Sudoku article.
pub const PUZZLE: &str = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
pub const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

pub fn dokubench() -> assert_cmd::Command {
    assert_cmd::Command::new(env!("CARGO_BIN_EXE_dokubench"))
}

/// The standard output of a command that must succeed.
pub fn output_of(args: &[&str]) -> String {
    String::from_utf8(dokubench().args(args).assert().success().get_output().stdout.clone()).unwrap()
}

/// The standard error of a command that must be refused as bad usage or input.
pub fn refusal_of(args: &[&str]) -> String {
    String::from_utf8(dokubench().args(args).assert().code(2).get_output().stderr.clone()).unwrap()
}

/// A file of public data in the optional `shared` folder beside the checkout.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(relative);
    if !path.exists() {
        skip(&format!("{relative} is not in a `shared` folder beside the checkout"));
    }
    path.exists().then_some(path)
}

/// Says that a test is skipped, where the test runner does not swallow it.
pub fn skip(reason: &str) {
    let test = std::thread::current().name().unwrap_or("test").to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// A pipe that nobody reads.
pub fn closed_pipe() -> std::io::PipeWriter {
    let (_, mut writer) = std::io::pipe().unwrap();
    // A process that another test is starting holds a copy of the other end for a moment.
    while writer.write_all(b"\n").is_ok() {}
    writer
}
