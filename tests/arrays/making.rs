//! Copies, solutions, splits, and leaks through a shared solution.

use std::collections::BTreeSet;

use dokubench::{Dataset, verify};

use crate::Scratch;
use crate::common::{PUZZLE, SOLUTION};

fn lines(text: &str) -> BTreeSet<&str> {
    text.lines().collect()
}

#[test]
fn copies_are_seeded_distinct_equivalent_and_solved_alike() {
    let scratch = Scratch::new();
    let copies = scratch.succeed(&format!("convert {PUZZLE} --solve --scramble 300 --seed 7"));
    assert_eq!(copies, scratch.succeed(&format!("convert {PUZZLE} --solve --scramble 300 --seed 7")));
    assert_ne!(copies, scratch.succeed(&format!("convert {PUZZLE} --solve --scramble 300 --seed 8")));
    assert_eq!(lines(&copies).len(), 301);
    let dataset = Dataset::from_bytes(&*copies).unwrap();
    assert!(dataset.records().all(|record| verify(record.puzzle, record.solution.unwrap()).is_ok()));
    scratch.write("copies.csv", &copies);
    let form = scratch.succeed(&format!("convert {PUZZLE} --minlex"));
    assert_eq!(lines(&scratch.succeed("convert copies.csv --minlex")), lines(&form));
}

#[test]
fn solving_replaces_a_wrong_solution_and_leaves_out_one_that_does_not_exist() {
    let (scratch, broken) = (Scratch::new(), PUZZLE.replacen('.', "5", 1));
    scratch
        .write("in.csv", &format!("puzzle,solution\n{PUZZLE},{}\n{broken},\n", SOLUTION.replace('1', "2")));
    scratch.succeed("convert in.csv --solve --out out.csv");
    assert_eq!(
        Vec::from_iter(scratch.rows("out.csv").into_iter().map(|row| row["solution"].clone())),
        [SOLUTION, ""]
    );
    scratch.refuse("convert in.csv --to hrm --out hrm", "puzzle 2 has none");
    scratch.refuse("convert in.csv --solve --to npy --out x", "cannot hold solutions");
    assert!(!scratch.path("hrm").exists());
}

#[test]
fn an_output_replaces_a_file_only_by_force_only_when_whole_and_never_an_input() {
    let scratch = Scratch::new();
    scratch.write("d/train.csv", PUZZLE);
    scratch.write("bad.txt", &format!("{PUZZLE}\n{}\n", &PUZZLE[1..]));
    for command in ["convert IN --out d/train.csv", "split IN --out d"] {
        scratch.refuse(&command.replace("IN", "easy"), "--force");
        scratch.refuse(&command.replace("IN", "d/train.csv --force"), "is an input");
        scratch.refuse(&command.replace("IN", "bad.txt --force"), "bad.txt:2");
    }
    scratch.refuse("generate --out d/train.csv", "--force");
    assert_eq!(scratch.read("d/train.csv"), PUZZLE);
    for parts in ["a=1,A=2", "../a=1", "a=0", "a"] {
        scratch.command(&format!("split easy --out e --parts {parts}")).assert().code(2);
    }
}

#[test]
fn a_split_keeps_copies_together_and_the_shares_of_grades_in_any_order() {
    let scratch = Scratch::new();
    scratch.succeed("generate --grade easy --count 30 --out easy.csv");
    scratch.succeed("generate --grade medium --count 10 --out medium.csv");
    let all = scratch.succeed("convert easy.csv medium.csv --scramble 4 --to csv");
    let (header, rows) = all.split_once('\n').unwrap();
    scratch.write("all.csv", &all);
    scratch.succeed("split all.csv --parts train=80,test=20 --out a");
    let sorted = format!("{header}\n{}", Vec::from_iter(lines(rows)).join("\n"));
    scratch.command("split --parts train=4,test=1 --out b").write_stdin(sorted).assert().success();
    scratch.succeed("split all.csv --seed 2 --out c");

    let [a, b, c] = ["a", "b", "c"].map(|folder| scratch.read(&format!("{folder}/test.csv")));
    assert!(lines(&a) == lines(&b) && lines(&a) != lines(&c));
    assert_eq!([",easy,", ",medium,"].map(|label| a.matches(label).count()), [24, 8]);
    let [train, test] =
        ["train", "test"].map(|part| scratch.succeed(&format!("convert a/{part}.csv --minlex")));
    assert!(train.lines().count() == 128 && lines(&train).is_disjoint(&lines(&test)));
}

#[test]
fn a_scrambled_puzzle_with_a_clue_added_is_a_warning_and_no_fault() {
    let scratch = Scratch::new();
    scratch.write("train.txt", &format!("{}{PUZZLE}\n", scratch.succeed("generate --count 200")));
    let leak = scratch.succeed(&format!("convert {} --scramble 1", PUZZLE.replacen('.', "4", 1)));
    scratch.write("test.txt", &format!("{leak}{}", scratch.succeed("generate --count 200 --seed 2")));
    let report = scratch.succeed("check train.txt test.txt");
    assert!(
        report.starts_with("test.txt:1: warning: same solution up to symmetry as train.txt:201\n\n"),
        "{report}"
    );
    assert_eq!(report.matches("no faults").count(), 2);
}
