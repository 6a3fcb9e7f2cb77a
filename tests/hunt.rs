//! `dokubench hunt`, with its finds measured again through the library.

mod common;

use common::{dokubench, output_of, refusal_of};
use dokubench::{Claim, Dataset, Goal, Limits, Meter, Puzzle, Registry, Task};

fn dlx_nodes(puzzle: Puzzle<'_>) -> u64 {
    let mut solver = Registry::builtin().select("dlx").unwrap().build(puzzle.shape()).unwrap();
    let limits = Limits::default();
    let outcome = solver.solve(Task::new(puzzle, Goal::FIRST, 0), &mut Meter::new(&limits), &mut [0; 81]);
    assert_eq!(outcome.claim, Claim::Solved(1));
    outcome.nodes.unwrap()
}

fn hunt(flags: &str) -> String {
    output_of(&["hunt", "hard"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn the_finds_are_proper_distinct_sorted_and_far_worse_than_the_dataset() {
    let found = hunt("--solver dlx --rounds 60 --count 20");
    dokubench().arg("check").write_stdin(found.clone()).assert().success();
    let nodes: Vec<_> = Dataset::from_bytes(found).unwrap().iter().map(dlx_nodes).collect();
    assert_eq!(nodes.len(), 20);
    assert!(nodes.iter().rev().is_sorted());
    assert!(nodes[0] > 2 * Dataset::open("hard").unwrap().iter().map(dlx_nodes).max().unwrap(), "{nodes:?}");
}

#[test]
fn a_hunt_of_so_many_rounds_depends_on_its_seed_and_not_on_its_threads() {
    let flags = "--solver dlx --rounds 5 --climbs 2";
    let found = hunt(&format!("{flags} --threads 1"));
    assert_eq!(found, hunt(&format!("{flags} --threads 3")));
    assert_ne!(found, hunt(&format!("{flags} --seed 2")));
}

#[test]
fn a_stopped_attempt_is_reported_as_a_lower_bound() {
    let run = dokubench()
        .args("hunt hard --solver backtrack --rounds 1 --node-limit 100".split(' '))
        .assert()
        .success();
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("puzzle 1: 100 nodes and still unsolved")
    );
}

#[test]
fn what_cannot_be_hunted_is_refused_and_an_old_file_survives() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("worst.txt");
    std::fs::write(&path, "old").unwrap();
    let (path_text, blank) = (path.to_str().unwrap(), ".".repeat(81));
    assert!(
        refusal_of(&["hunt", &blank, "--solver", "dlx", "--out", path_text]).contains("exactly one solution")
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert!(refusal_of(&["hunt", "1..4..1..3..4..3", "--solver", "dlx"]).contains("only 9x9"));
    assert!(refusal_of(&["hunt", "--solver", "genetic", "--mode", "unique"]).contains("cannot prove"));
}

#[test]
fn more_climbs_than_the_time_allows_still_find_puzzles() {
    assert!(!hunt("--solver dlx --time 1s --climbs 4000000000").is_empty());
}

#[test]
fn a_file_is_replaced_only_by_force_and_an_input_never() {
    let scratch = common::scratch::Scratch::new();
    scratch.write("mine.txt", common::PUZZLE);
    scratch.refuse("hunt hard --solver dlx --rounds 1 --out mine.txt", "--force");
    scratch.refuse("hunt mine.txt --solver dlx --rounds 1 --out mine.txt --force", "is an input");
    assert_eq!(scratch.read("mine.txt"), common::PUZZLE);
    scratch.succeed("hunt hard --solver dlx --rounds 2 --out mine.txt --force");
    assert_eq!(scratch.read("mine.txt").lines().count(), 10);
}
