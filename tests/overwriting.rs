//! The commands that write a file keep the user's own, and every input.

mod common;

use std::fs::{self, File};
use std::process::Command;

use common::scratch::Scratch;
use common::{PUZZLE, output_of};

/// Each command, with `IN` for its input, writing `out/1.cnf`; and how what it writes begins.
const WRITERS: [(&str, &str); 3] = [
    ("convert IN --to dimacs --out out", "c Sudoku"),
    ("explain IN --html out/1.cnf", "<!doctype html>"),
    ("train IN --rounds 1 --out out/1.cnf", "{"),
];
const OUTPUT: &str = "out/1.cnf";

/// A folder in which `in.txt` holds a puzzle, and the output holds it too.
fn scratch() -> (Scratch, String) {
    let (scratch, puzzle) = (Scratch::new(), output_of(&["convert", "diabolical"])[..82].to_owned());
    scratch.write("in.txt", &puzzle);
    scratch.write(OUTPUT, &puzzle);
    (scratch, puzzle)
}

/// A command whose standard streams can be files.
fn plain(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dokubench"));
    command.current_dir(scratch.path("")).args(arguments.split(' '));
    command
}

#[track_caller]
fn assert_refused(command: &mut Command, reason: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(reason), "{command:?}: {message}");
}

#[test]
fn a_file_of_the_user_is_replaced_only_by_force() {
    for (command, start) in WRITERS {
        let ((scratch, puzzle), command) = (scratch(), command.replace("IN", "in.txt"));
        scratch.refuse(&command, "--force");
        assert_eq!(scratch.read(OUTPUT), puzzle);
        scratch.succeed(&format!("{command} --force"));
        assert!(scratch.read(OUTPUT).starts_with(start), "{command}");
    }
}

#[test]
fn an_input_is_never_replaced_under_any_name() {
    let (scratch, puzzle) = scratch();
    fs::hard_link(scratch.path(OUTPUT), scratch.path("hard-link")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(OUTPUT, scratch.path("link")).unwrap();
    let names = [OUTPUT, "out/../out/1.cnf", "out", "hard-link", if cfg!(unix) { "link" } else { "." }];
    for command in WRITERS.map(|(command, _)| format!("{command} --force")) {
        names.iter().for_each(|name| scratch.refuse(&command.replace("IN", name), "is an input"));
        let redirected = File::open(scratch.path(OUTPUT)).unwrap();
        assert_refused(plain(&scratch, &command.replace("IN", "-")).stdin(redirected), "is an input");
        assert_eq!(scratch.read(OUTPUT), puzzle);
    }
}

#[test]
fn standard_output_is_not_added_to_an_input() {
    let (scratch, puzzle) = scratch();
    let appending = |name| File::options().append(true).open(scratch.path(name)).unwrap();
    for verb in ["convert", "grade", "check", "explain", "train"] {
        assert_refused(
            plain(&scratch, &format!("{verb} in.txt")).stdout(appending("in.txt")),
            "goes to an input",
        );
    }
    assert!(plain(&scratch, "convert in.txt").stdout(appending(OUTPUT)).output().unwrap().status.success());
    assert_eq!((scratch.read(OUTPUT), scratch.read("in.txt")), (puzzle.repeat(2), puzzle));
}

#[test]
fn explain_replaces_its_own_page_unless_it_was_edited_and_never_a_model() {
    let (scratch, _) = scratch();
    scratch.succeed("explain in.txt --html page.html");
    let first = scratch.read("page.html");
    scratch.succeed(&format!("explain {PUZZLE} --html page.html"));
    assert_ne!(scratch.read("page.html"), first);
    scratch.write("page.html", &first.replace("<h1>", "<h1>Lesson 1: "));
    scratch.refuse("explain in.txt --html page.html", "--force");

    scratch.succeed("train in.txt --rounds 1 --out model.json");
    scratch
        .refuse("explain in.txt --solver learned:model=model.json --html model.json --force", "is an input");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    for (command, _) in WRITERS {
        let (scratch, puzzle) = scratch();
        let script = format!("ulimit -f 0; exec \"$0\" {} --force", command.replace("IN", "in.txt"));
        let mut shell = Command::new("sh");
        shell.current_dir(scratch.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_dokubench")]);
        assert_refused(&mut shell, "cannot write");
        assert_eq!((scratch.read(OUTPUT), fs::read_dir(scratch.path("out")).unwrap().count()), (puzzle, 1));
    }
}

#[cfg(unix)]
#[test]
fn an_interruption_leaves_only_whole_files() {
    use std::io::Write;
    let scratch = Scratch::new();
    let mut command = plain(&scratch, "convert --to dimacs --out out");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    // The pipe stays open, so the command cannot finish first.
    let mut input = child.stdin.take().unwrap();
    input.write_all(format!("{PUZZLE}\n").repeat(200).as_bytes()).unwrap();
    while !scratch.path(OUTPUT).exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let (files, formula) = (fs::read_dir(scratch.path("out")).unwrap().count(), scratch.read(OUTPUT));
    assert!((1..=files).all(|number| scratch.read(&format!("out/{number}.cnf")) == formula));
}
