//! Solvers from outside the crate: other programs, the examples, and `dokubench test`.

// The programs under test are written for Unix.
#![cfg(unix)]

mod cases;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod examples;
mod host;
mod hosted;
mod manners;
mod misbehaviour;
mod slurm;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use common::SOLUTION;
use rustix::process::{Pid, test_kill_process};

// The numbers of blanks that set off `unruly.c`.
const HANG: usize = 10;
const CRASH: usize = 11;
const CHILDREN: usize = 18;
const CRASH_IF_NOT_FIRST: usize = 20;
const HARMLESS: usize = 25;

/// A puzzle with one solution, whose blanks are spread over the grid.
fn with_blanks(blanks: usize) -> String {
    let is_blank = |cell: usize| cell * 7 % 81 < blanks;
    SOLUTION.char_indices().map(|(cell, digit)| if is_blank(cell) { '.' } else { digit }).collect()
}

/// No givens conflict, but no digit fits the second cell.
fn unsolvable() -> String {
    format!("3.{}.{}", &SOLUTION[2..72], &SOLUTION[73..])
}

fn source(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// Compiles a C program, and returns the command that runs it.
fn compile(relative: &str) -> String {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(Path::new(relative).file_stem().unwrap());
    // Another test process may be running the binary, so it is replaced in one step.
    let draft = binary.with_extension(std::process::id().to_string());
    let mut cc = Command::new("cc");
    cc.args(["-O1", "-Wall", "-Wextra", "-Werror", "-o"]).arg(&draft).arg(source(relative));
    assert!(cc.status().unwrap().success());
    fs::rename(draft, &binary).unwrap();
    quoted(&binary)
}

/// The value of `--external` for `unruly.c`, named after its manner.
fn unruly(manner: &str) -> String {
    static COMMAND: LazyLock<String> = LazyLock::new(|| compile("tests/external/unruly.c"));
    format!("{manner}={} {manner}", *COMMAND)
}

/// Whether a program is installed. If it is not, the test is visibly skipped.
fn has(program: &str) -> bool {
    let found = Command::new(program).arg("--version").output().is_ok();
    if !found {
        common::skip(&format!("{program} is not installed"));
    }
    found
}

fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(300), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// For a test that needs a time limit: a busy machine can break any, so it is raised until `passes`.
fn with_growing_limit(mut passes: impl FnMut(Duration) -> bool) {
    assert!((0..8).any(|step| passes(Duration::from_millis(250 << step))), "no time limit was long enough");
}

fn typed(duration: Duration) -> String {
    format!("{}ms", duration.as_millis())
}

type Row = HashMap<String, String>;

fn rows_in(run: &Path) -> Vec<Row> {
    csv::Reader::from_path(run.join("results.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

/// A working directory with `puzzles.txt` in it.
struct Bench(tempfile::TempDir);

impl Bench {
    fn with(puzzles: &[String]) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        fs::write(bench.path("puzzles.txt"), puzzles.join("\n") + "\n").unwrap();
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn dokubench(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dokubench"));
        command.current_dir(self.0.path()).args(args);
        command
    }

    /// Runs these programs alone, into `out`.
    fn run(&self, externals: &[String], args: &[&str]) -> Command {
        let names: Vec<_> = externals.iter().map(|external| external.split('=').next().unwrap()).collect();
        let mut command = self.dokubench(&["run", "puzzles.txt", "--out", "out", "--budget", "none"]);
        command.args(["--solvers", &names.join(",")]).args(args);
        command.args(externals.iter().flat_map(|external| ["--external", external]));
        command
    }

    /// One column of a solver's rows, in the order of the puzzles.
    fn column(&self, solver: &str, column: &str) -> Vec<String> {
        let mut rows = rows_in(&self.path("out"));
        rows.retain(|row| row["solver"] == solver);
        rows.sort_by_key(|row| row["puzzle"].parse::<u32>().unwrap());
        rows.iter().map(|row| row[column].clone()).collect()
    }

    /// The processes of `unruly.c` that are still running.
    fn survivors(&self) -> Vec<Pid> {
        let is_zombie =
            |pid: Pid| fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z"));
        let pids = fs::read_to_string(self.path("pids")).unwrap();
        let pids = pids.lines().map(|line| Pid::from_raw(line.parse().unwrap()).unwrap());
        pids.filter(|&pid| test_kill_process(pid).is_ok() && !is_zombie(pid)).collect()
    }

    /// A process that has been killed may take a moment to go.
    fn wait_for_no_survivors(&self) {
        wait_until("the program and its children are gone", || self.survivors().is_empty());
    }

    /// What `run.json` says of a program.
    fn recorded(&self, solver: &str) -> serde_json::Value {
        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(self.path("out/run.json")).unwrap()).unwrap();
        let mut solvers = manifest["solvers"].as_array().unwrap().iter();
        solvers.find(|entry| entry["label"] == solver).unwrap()["external"].clone()
    }
}

/// Runs a command that must exit with `code`, and returns its standard output and error.
fn exits_with(code: i32, mut command: Command) -> (String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{stdout}{stderr}");
    (stdout, stderr)
}
