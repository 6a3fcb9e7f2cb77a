//! A run and its report replace no input, and no file of the user's unless forced.

use std::fs;

use crate::common::PUZZLE;
use crate::{Scratch, first_puzzles};

const RUN: &str = "run easy --limit 3 --solvers dlx --out r";
const MINE: &str = "the user's own\n";

fn files_in(scratch: &Scratch, folder: &str) -> usize {
    fs::read_dir(scratch.path(folder)).unwrap().count()
}

#[test]
fn a_new_run_or_a_merge_refuses_any_file_in_its_way_before_it_writes() {
    let scratch = Scratch::new();
    scratch.succeed("run easy --limit 3 --solvers dlx --out other");
    let names = "summary.csv pairs.csv report.md report.html table.tex charts/time.svg charts/fitness.png \
                 results.csv worst.csv experiment.toml";
    for name in names.split(' ') {
        scratch.write(&format!("r/{name}"), MINE);
        for command in [RUN, "report other --out r"] {
            scratch.refuse(command, &format!("already holds {name}"));
            assert_eq!((scratch.read(&format!("r/{name}")).as_str(), files_in(&scratch, "r")), (MINE, 1));
        }
        fs::remove_dir_all(scratch.path("r")).unwrap();
    }
}

#[test]
fn force_replaces_only_what_is_in_the_way() {
    let scratch = Scratch::new();
    for name in ["r/summary.csv", "r/charts/fitness.png", "r/charts/mine.svg", "r/summary.csv.part"] {
        scratch.write(name, MINE);
    }
    scratch.succeed(&format!("{RUN} --force"));
    assert_eq!(scratch.rows("r/summary.csv")[0]["solved"], "3");
    scratch.succeed("report r");
    for name in ["r/charts/fitness.png", "r/charts/mine.svg", "r/summary.csv.part"] {
        assert_eq!(scratch.read(name), MINE);
    }
}

#[test]
fn a_report_or_a_resumed_run_replaces_its_own_files_and_no_others() {
    let scratch = Scratch::new();
    scratch.succeed(RUN);
    for name in ["r/report.md", "r/table.tex", "r/summary.csv", "r/charts/time.svg", "r/charts/time.png"] {
        scratch.write(name, MINE);
        scratch.refuse("report r", "which dokubench did not write");
        scratch.refuse("run --resume --out r", "which dokubench did not write");
        assert_eq!(scratch.read(name), MINE);
        scratch.succeed("report r --force");
    }
    scratch.succeed("run --resume --out r");
}

#[test]
fn a_hand_written_experiment_file_in_the_folder_is_used_and_kept() {
    let text = "# My notes.\ninputs = ['easy']\nsolvers = ['dlx']\nlimit = 4\n";
    for command in
        ["run --resume --out r", "run --config r/experiment.toml --out r --force --seed 5 --scramble"]
    {
        let scratch = Scratch::new();
        scratch.write("r/experiment.toml", text);
        scratch.succeed(command);
        scratch.succeed("run --resume --out r");
        assert_eq!(
            (scratch.read("r/experiment.toml").as_str(), scratch.rows("r/results.csv").len()),
            (text, 4)
        );
    }
}

#[test]
fn not_even_force_replaces_an_input() {
    let scratch = Scratch::new();
    let table = format!("puzzle\n{PUZZLE}\n");
    for name in ["r/results.csv", "r/summary.csv", "r/worst.csv"] {
        scratch.write(name, &table);
        fs::hard_link(scratch.path(name), scratch.path("link.csv")).unwrap();
        for input in [name, "link.csv", "r"] {
            scratch.refuse(&format!("run {input} --solvers dlx --out r --force"), "is an input");
        }
        assert_eq!(scratch.read(name), table);
        [name, "link.csv"].into_iter().for_each(|name| fs::remove_file(scratch.path(name)).unwrap());
    }
}

#[test]
fn a_copy_of_piped_input_replaces_no_file_and_follows_a_merge() {
    let (scratch, puzzles) = (Scratch::new(), first_puzzles("easy", 6).join("\n"));
    let pipe = |flags: &str| {
        scratch.command(&format!("run - --solvers dlx {flags}")).write_stdin(&*puzzles).assert()
    };
    scratch.write("r/inputs/stdin.csv", MINE);
    pipe("--out r").code(2);
    assert_eq!(scratch.read("r/inputs/stdin.csv"), MINE);

    pipe("--shard 1/2 --out a").success();
    pipe("--shard 2/2 --out b").success();
    scratch.succeed("report a b --out whole");
    ["a", "b"].into_iter().for_each(|part| fs::remove_dir_all(scratch.path(part)).unwrap());
    scratch.succeed("run --config whole/experiment.toml --out again");
    assert_eq!(scratch.untimed_rows("again"), scratch.untimed_rows("whole"));
}

#[test]
fn no_rows_are_added_to_a_table_that_was_saved_again_with_other_columns() {
    let scratch = Scratch::new();
    scratch.succeed(RUN);
    let mut manifest = scratch.manifest("r");
    manifest["finished"] = false.into();
    scratch.write("r/run.json", &manifest.to_string());
    let indexed: String = scratch.read("r/results.csv").lines().map(|line| format!("0,{line}\n")).collect();
    scratch.write("r/results.csv", &indexed);
    scratch.refuse("run --resume --out r", "saved again");
    assert_eq!(scratch.read("r/results.csv"), indexed);
}

#[test]
fn a_chart_of_the_size_of_a_released_one_is_still_the_users() {
    let (scratch, chart) =
        (Scratch::new(), "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"900\" height=\"9\"/>");
    scratch.succeed(RUN);
    ["r/charts/rating.svg", "r/charts/time.svg"].into_iter().for_each(|name| scratch.write(name, chart));
    scratch.refuse("report r", "charts/time.svg");
    scratch.succeed("report r --force");
    assert_eq!(scratch.read("r/charts/rating.svg"), chart);
}

#[test]
fn a_run_folder_inside_the_input_is_no_part_of_it() {
    let scratch = Scratch::new();
    scratch.write("in/a.txt", PUZZLE);
    for flags in ["", "--resume", "--force"] {
        scratch.succeed(&format!("run in --solvers dlx --out in/r {flags}"));
        assert_eq!(scratch.rows("in/r/results.csv").len(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_solvers_script_and_a_runs_rows_are_inputs() {
    let scratch = Scratch::new();
    scratch.write("r/report.md", "cat");
    let forced =
        scratch.command(&format!("{RUN} --force")).args(["--external", "mine=sh r/report.md"]).assert();
    assert!(String::from_utf8_lossy(&forced.code(2).get_output().stderr).contains("is an input"));
    scratch.succeed(&format!("{RUN} --force"));
    fs::remove_file(scratch.path("r/summary.csv")).unwrap();
    std::os::unix::fs::symlink("results.csv", scratch.path("r/summary.csv")).unwrap();
    scratch.refuse("report r --force", "is an input");
}
