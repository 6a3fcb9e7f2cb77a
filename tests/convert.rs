//! `dokubench convert`, and the inputs that every command shares.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use common::{PUZZLE, SOLUTION, dokubench, output_of, refusal_of, shared, skip};

const OTHER: &str = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..";

fn transposed(puzzle: &str) -> String {
    (0..81).map(|cell| char::from(puzzle.as_bytes()[cell % 9 * 9 + cell / 9])).collect()
}

#[test]
fn the_summary_names_the_file_the_count_and_the_column() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my-hard.csv"), format!("quizzes,solutions\n{PUZZLE},{SOLUTION}\n"))
        .unwrap();
    let run = dokubench().current_dir(&folder).args(["convert", "my-hard.csv", "--to", "csv"]).assert();
    run.success()
        .stdout(format!("puzzle,solution,label,rating\n{PUZZLE},{SOLUTION},hard,\n"))
        .stderr("my-hard.csv: 1 puzzle, CSV, column \"quizzes\"\n");
}

#[test]
fn a_mistyped_input_gets_a_message_that_fits() {
    assert!(refusal_of(&["convert", "esay"]).contains("did you mean `easy`?"));
    assert!(refusal_of(&["convert", "Cargo.tom"]).contains("did you mean `Cargo.toml`?"));
    assert!(refusal_of(&["convert", &PUZZLE[1..]]).contains("80 cells, but a 9x9 puzzle has 81"));
    assert!(refusal_of(&["convert", &PUZZLE[..12]]).contains("12 cells"));
    assert!(refusal_of(&["convert"]).contains("stdin: no puzzle found"));
}

#[test]
fn the_puzzles_before_a_fault_are_written_and_the_file_is_closed() {
    dokubench()
        .args(["convert", "--to", "json"])
        .write_stdin(format!("{PUZZLE}\n{}\n", &OTHER[1..]))
        .assert()
        .code(2)
        .stdout(format!("[\n  {{\"puzzle\": \"{PUZZLE}\"}}\n]\n"))
        .stderr("error: stdin:2: 80 cells, but a 9x9 puzzle has 81\n");
}

#[test]
fn a_folder_is_read_in_natural_order_without_its_solutions_or_notes() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("p10.txt", OTHER),
        ("p9.txt", PUZZLE),
        ("p9_solution.txt", SOLUTION),
        ("README.md", OTHER),
        ("notes", "hi"),
        ("answers.txt", SOLUTION),
        ("index.html", "<!DOCTYPE html>\n<html>"),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let run = dokubench()
        .arg("convert")
        .arg(folder.path())
        .assert()
        .success()
        .stdout(format!("{PUZZLE}\n{OTHER}\n"));
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("left out 2 files with no puzzle"));
}

#[test]
fn a_puzzle_in_a_pipe_is_answered_while_the_pipe_stays_open() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dokubench"));
    let mut child = command
        .arg("convert")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    let (board, small) = (output_of(&["convert", OTHER, "--to", "pretty"]), ".3....2..4....1.");
    let json = format!("{{\"puzzle\": \"{PUZZLE}\"}}\n");
    for (typed, puzzle) in
        [(format!("{PUZZLE}\n"), PUZZLE), (board, OTHER), (json, PUZZLE), (format!("{small}\r"), small)]
    {
        input.write_all(typed.as_bytes()).unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).as_deref(), Ok(puzzle));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn minlex_and_dedup_see_through_a_symmetry() {
    let turned = transposed(PUZZLE);
    assert_eq!(output_of(&["convert", "--minlex", PUZZLE]), output_of(&["convert", "--minlex", &turned]));
    assert_ne!(output_of(&["convert", "--minlex", PUZZLE]), output_of(&["convert", "--minlex", OTHER]));
    assert_eq!(
        output_of(&["convert", "--dedup", PUZZLE, OTHER, &turned, OTHER]),
        format!("{PUZZLE}\n{OTHER}\n")
    );
}

#[test]
fn tall_boxes_are_solved_and_minimised_in_their_own_orientation() {
    let full = "123456345612561234214365436521652143";
    let puzzle: String = full.chars().enumerate().map(|(at, it)| if at % 5 < 2 { '.' } else { it }).collect();
    let with = |args: &[&str]| output_of(&[args, &["--boxes", "3x2"]].concat()).trim().to_owned();
    assert!(refusal_of(&["solve", &puzzle]).contains("--boxes 3x2"));
    for solver in ["dlx", "mrv", "sat", "backtrack"] {
        assert_eq!(with(&["solve", "--solver", solver, &puzzle]), full, "{solver}");
    }
    let form = with(&["convert", "--minlex", &puzzle]);
    assert_eq!(with(&["convert", "--minlex", &puzzle.chars().rev().collect::<String>()]), form);
    assert_eq!(with(&["solve", "--count", "2", &form]), "1");
}

#[test]
fn dimacs_is_one_formula_a_file() {
    let formula = output_of(&["convert", PUZZLE, "--to", "dimacs", "--encoding", "minimal"]);
    // The minimal encoding has 8,829 clauses, and each of the 30 givens adds one.
    assert!(formula.lines().any(|line| line == "p cnf 729 8859"), "{formula:.200}");
    assert!(refusal_of(&["convert", PUZZLE, OTHER, "--to", "dimacs"]).contains("--out"));
    let folder = tempfile::tempdir().unwrap();
    output_of(&[
        "convert",
        OTHER,
        PUZZLE,
        "--to",
        "dimacs",
        "--encoding",
        "minimal",
        "--out",
        folder.path().to_str().unwrap(),
    ]);
    assert_eq!(fs::read_to_string(folder.path().join("2.cnf")).unwrap(), formula);
}

#[test]
fn everything_that_qqwing_prints_reads_back() {
    if Command::new("qqwing").arg("--version").output().is_err() {
        return skip("qqwing is not installed");
    }
    let puzzles = format!("{PUZZLE}\n{OTHER}\n");
    let extras = [
        "--nosolution",
        "--solution",
        "--solution --stats --timer --count-solutions --instructions --history",
    ];
    for (style, extras) in ["--one-line", "--compact", "--readable", "--csv"]
        .into_iter()
        .flat_map(|style| extras.map(|extras| (style, extras)))
    {
        let mut qqwing = assert_cmd::Command::new("qqwing");
        let printed = qqwing
            .args(["--solve", "--puzzle", style])
            .args(extras.split(' '))
            .write_stdin(&*puzzles)
            .unwrap()
            .stdout;
        dokubench().arg("convert").write_stdin(printed).assert().success().stdout(puzzles.clone());
    }
}

#[test]
fn public_samples_give_their_known_puzzles() {
    let Some(folder) = shared("formats") else { return };
    for row in fs::read_to_string(folder.join("index.tsv")).unwrap().lines().skip(1) {
        let name = row.split('\t').next().unwrap();
        let read = dokubench::Dataset::open(folder.join(name));
        let puzzles =
            read.map(|dataset| dataset.iter().map(|puzzle| format!("{puzzle}\n")).collect::<String>());
        assert_eq!(
            puzzles.ok(),
            fs::read_to_string(folder.join(format!("expected/{name}.txt"))).ok(),
            "{name}"
        );
    }
}

#[test]
fn public_corpora_load_in_full() {
    let Some(folder) = shared("corpora") else { return };
    let sizes = [
        ("17-clue.txt", 49_158),
        ("exchange-rated.txt", 17_746),
        ("human-times.csv", 1022),
        ("lloyd-amos/25x25-45", 100),
    ];
    for (name, puzzles) in sizes {
        assert_eq!(
            dokubench::Dataset::open(folder.join(name)).map(|dataset| dataset.len()),
            Ok(puzzles),
            "{name}"
        );
    }
}
