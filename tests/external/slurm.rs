//! `run --slurm`, with a mock of `sbatch` and on the one-node Slurm that `.ci/slurm` starts.

use std::os::unix::fs::symlink;

use dokubench::harness::{Experiment, Slurm};
use dokubench::{Control, Error, Registry};

use super::*;

const SETTINGS: [&str; 8] =
    ["run", "puzzles.txt", "--solvers", "dlx", "--timeout", "none", "--budget", "none"];

/// Only the Slurm made for the tests is used, even where a real cluster is within reach.
fn test_cluster() -> Option<std::ffi::OsString> {
    let configuration = std::env::var_os("DOKUBENCH_TEST_SLURM");
    if configuration.is_none() {
        common::skip("no test Slurm is running; `.ci/slurm cargo test` starts one");
    }
    configuration
}

fn bench() -> Bench {
    Bench::with(&(0..300).map(|index| with_blanks(22 + index % 15)).collect::<Vec<_>>())
}

fn dokubench(bench: &Bench, args: &[&str]) -> Command {
    let mut command = bench.dokubench(&[&SETTINGS, args].concat());
    command.env("SLURM_CONF", std::env::var_os("DOKUBENCH_TEST_SLURM").unwrap_or("/dev/null".into()));
    command
}

fn rows_but_times(run: &Path) -> Vec<Row> {
    let mut rows = rows_in(run);
    rows.iter_mut().for_each(|row| drop(row.remove("time_ns")));
    rows
}

#[test]
fn the_script_can_be_printed_where_there_is_no_slurm() {
    let bench = bench();
    let args = ["--slurm", "8%2", "--out", "out", "--print-script", "--sbatch", "--time=5 --comment='a b'"];
    let (script, _) = exits_with(0, dokubench(&bench, &args));
    for expected in ["#SBATCH --array=0-7%2\n", "#SBATCH --requeue\n", "'--comment=a b'", "afterany:"] {
        assert!(script.contains(expected), "{script}");
    }
    assert!(!bench.path("out").exists());
    assert!(Command::new("sh").args(["-n", "-c", &script]).status().unwrap().success());
}

#[test]
fn mistakes_are_refused_before_anything_is_submitted() {
    let bench = bench();
    let mistakes: [(&[&str], &str); 5] = [
        (&["--slurm", "0"], "number of shards"),
        (&["--slurm", "2", "--solvers", "dxl"], "did you mean"),
        (&["--slurm", "2", "--sbatch=--array=1-3"], "cannot take --array"),
        (&["-", "--slurm", "2"], "standard input"),
        (&["--slurm", "2"], "no `sbatch` here"),
    ];
    for (args, cause) in mistakes {
        let mut command = dokubench(&bench, &[args, &["--out", "out"]].concat());
        command.env("PATH", bench.path("nowhere"));
        let (_, message) = exits_with(2, command);
        assert!(message.contains(cause), "{message}");
        assert!(!bench.path("out").exists());
    }
}

/// Gives `command` an `sbatch` that only saves each job, as `job-1` and `job-2`.
fn with_mock_sbatch(bench: &Bench, mut command: Command) -> Command {
    // A script that this process had open for writing could be too busy to run, so `sh` writes it.
    let mock = r#"#!/bin/sh
        [ "$1" = --version ] && exit
        case $* in *afterany*) job=2 ;; *) job=1 ;; esac
        cat >"${0%/*}/job-$job" && echo $job"#;
    let mut write = Command::new("sh");
    write.args(["-c", r#"echo "$0" >sbatch && chmod +x sbatch"#, mock]).current_dir(bench.path(""));
    exits_with(0, write);
    command.env("PATH", format!("{}:{}", bench.path("").display(), std::env::var("PATH").unwrap()));
    command
}

/// Runs both tasks of the saved array, then the merge, and returns what the merge said.
fn run_saved_jobs(bench: &Bench, merge_status: i32) -> String {
    let job = |name: &str, task: &str| {
        let mut command = Command::new("sh");
        command.arg(bench.path(name)).env("SLURM_ARRAY_TASK_ID", task);
        command
    };
    for task in ["0", "1"] {
        exits_with(0, job("job-1", task));
    }
    exits_with(merge_status, job("job-2", "")).1
}

#[test]
fn a_users_file_is_replaced_only_by_force_even_if_it_comes_while_the_jobs_wait() {
    let bench = bench();
    let submit = |status: i32, more: &[&str]| {
        let command = dokubench(&bench, &[&["--slurm", "2", "--out", "out"], more].concat());
        exits_with(status, with_mock_sbatch(&bench, command))
    };
    assert_eq!(submit(0, &[]).0, "Submitted the shards as job array 1\nSubmitted the merge as job 2\n");
    let mine = bench.path("out/summary.csv");
    fs::write(&mine, "mine").unwrap();
    assert!(run_saved_jobs(&bench, 2).contains("summary.csv"));
    assert!(submit(2, &["--resume"]).1.contains("summary.csv"));
    assert_eq!(fs::read_to_string(&mine).unwrap(), "mine");

    for again in ["--force", "--resume"] {
        submit(0, &[again]);
        run_saved_jobs(&bench, 0);
        assert_eq!(rows_in(&bench.path("out")).len(), 300);
    }
}

#[test]
fn not_even_force_replaces_or_deletes_an_input() {
    let bench = bench();
    fs::create_dir_all(bench.path("out/slurm/shards/1")).unwrap();
    for name in ["out/results.csv", "out/slurm/shards/1/mine.txt"] {
        fs::copy(bench.path("puzzles.txt"), bench.path(name)).unwrap();
    }
    symlink("out/slurm/shards/1/mine.txt", bench.path("into.txt")).unwrap();
    symlink(bench.path("puzzles.txt"), bench.path("out/slurm/shards/link.txt")).unwrap();
    fs::write(bench.path("out/experiment.toml"), "seed = 5").unwrap();
    for input in [
        "out/results.csv",
        "out/slurm/shards/1/mine.txt",
        "into.txt",
        "out/slurm/shards/link.txt",
        "--config=out/experiment.toml",
    ] {
        let command = dokubench(&bench, &[input, "--slurm", "2", "--out", "out", "--force"]);
        let (_, message) = exits_with(2, with_mock_sbatch(&bench, command));
        assert!(message.contains("is an input"), "{input}: {message}");
        assert!(!bench.path("job-1").exists() && bench.path("into.txt").exists());
    }
}

fn experiment(bench: &Bench) -> Experiment {
    let experiment = Experiment::default().input(bench.path("puzzles.txt")).out(bench.path("out"));
    experiment.solvers(["dlx"]).timeout(None).budget(None)
}

#[test]
fn the_librarys_script_runs_the_executable_that_it_is_given() {
    let (bench, registry, control) = (bench(), Registry::builtin(), Control::default());
    let script = |shards| {
        Slurm::new(env!("CARGO_BIN_EXE_dokubench"), shards).script(&experiment(&bench), &registry, &control)
    };
    assert!(matches!(script(0), Err(Error::Invalid(_))));
    let mut shell = Command::new("sh");
    shell.args(["-c", &script(2).unwrap().text]);
    exits_with(0, with_mock_sbatch(&bench, shell));
    run_saved_jobs(&bench, 0);
    assert_eq!(rows_in(&bench.path("out")).len(), 300);
}

#[test]
fn the_library_submits_and_can_stop_waiting() {
    let Some(configuration) = test_cluster() else { return };
    if std::env::var_os("SLURM_CONF") != Some(configuration) {
        return common::skip("SLURM_CONF does not name the test Slurm");
    }
    let (bench, registry, control) = (bench(), Registry::builtin(), Control::default());
    let submit = |slurm: &Slurm, experiment: &Experiment| {
        slurm.script(experiment, &registry, &control)?.submit(std::io::sink(), &control)
    };
    let slurm = Slurm::new(env!("CARGO_BIN_EXE_dokubench"), 2).sbatch("--wait");
    let submission = submit(&slurm, &experiment(&bench)).unwrap();
    assert!(submission.jobs.len() == 2 && !submission.failed, "{submission:?}");
    assert_eq!(rows_in(&bench.path("out")).len(), 300);

    let (held, again) = (slurm.sbatch("--hold --job-name=held"), experiment(&bench).force(true));
    let queued = || Command::new("squeue").args(["--noheader", "--name=held"]).output().unwrap().stdout;
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| submit(&held, &again));
        wait_until("both jobs are queued", || queued().split_inclusive(|&byte| byte == b'\n').count() == 2);
        control.cancel();
        assert!(matches!(waiting.join().unwrap(), Err(Error::Cancelled)));
    });
    let sbatch = format!("^sbatch .*{}", bench.path("out").display());
    wait_until("sbatch has stopped waiting", || {
        Command::new("pgrep").args(["-f", &sbatch]).output().unwrap().stdout.is_empty()
    });
    assert!(Command::new("scancel").arg("--name=held").status().unwrap().success());
}

#[test]
fn an_array_gives_the_rows_of_the_unsplit_run_wherever_it_is_put() {
    let Some(_) = test_cluster() else { return };
    let bench = bench();
    exits_with(0, dokubench(&bench, &["--out", "whole"]));
    for (out, log) in [("it's 100%j $HOME \"a\" *", "task-2.log"), (r"back\slash %a", "task-all.log")] {
        let submit = |more: &[&str]| {
            dokubench(&bench, &[&["--slurm", "3", "--out", out, "--sbatch=--wait"], more].concat())
        };
        exits_with(0, submit(&[]));
        assert_eq!(rows_but_times(&bench.path(out)), rows_but_times(&bench.path("whole")));
        assert!(bench.path(out).join("slurm/logs").join(log).exists());
        assert!(exits_with(2, submit(&[])).1.contains("already holds"));
    }
}

#[test]
fn slurms_refusals_reach_the_user() {
    let Some(_) = test_cluster() else { return };
    let bench = bench();
    let (_, message) = exits_with(2, dokubench(&bench, &["--slurm", "102", "--out", "out"]));
    assert!(message.contains("Invalid job array") && message.contains("102 tasks"), "{message}");
    let (_, message) =
        exits_with(2, dokubench(&bench, &["--slurm", "2", "--out", "out", "--sbatch", "-p absent"]));
    assert!(message.contains("absent"), "{message}");
}

#[test]
fn a_task_that_is_requeued_resumes_and_one_that_is_cancelled_can_be_resubmitted() {
    let Some(configuration) = test_cluster() else { return };
    let bench = bench();
    // The program stalls at its 30th puzzle for as long as the file `gate` exists.
    let stall = "n=$((n + 1)); while [ $n = 30 ] && [ -e gate ]; do touch stalled; sleep 0.1; done";
    let wrapper = format!(r#"=sh -c 'while read -r line; do {stall}; echo "$line"; done | "$@"' sh "#);
    let external = unruly("lines").replacen('=', &wrapper, 1);
    exits_with(0, dokubench(&bench, &["--external", &external, "--out", "whole"]));

    fs::write(bench.path("gate"), "").unwrap();
    let (output, _) =
        exits_with(0, dokubench(&bench, &["--external", &external, "--slurm", "1", "--out", "out"]));
    let task = format!("{}_0", output.lines().next().and_then(|line| line.rsplit(' ').next()).unwrap());
    let slurm = |words: &[&str]| {
        Command::new(words[0])
            .args(&words[1..])
            .env("SLURM_CONF", &configuration)
            .output()
            .unwrap()
            .status
            .success()
    };
    let shard = bench.path("out/slurm/shards/1");
    wait_until("the task stalls", || bench.path("stalled").exists());
    assert!(slurm(&["scontrol", "requeue", &task]));
    let log = || fs::read_to_string(bench.path("out/slurm/logs/task-0.log")).unwrap();
    wait_until("the task has stopped", || log().contains("interrupted"));
    let first_rows = rows_in(&shard);
    assert!(!first_rows.is_empty() && !bench.path("out/run.json").exists());

    fs::remove_file(bench.path("stalled")).unwrap();
    wait_until("the task stalls again", || bench.path("stalled").exists());
    assert!(slurm(&["scancel", &task]));
    let merge_log = bench.path("out/slurm/logs/merge.log");
    wait_until("the merge refuses", || fs::read_to_string(&merge_log).is_ok_and(|log| log.contains("error")));

    fs::remove_file(bench.path("gate")).unwrap();
    let mut resume = bench.dokubench(&["run", "--slurm", "1", "--resume", "--out", "out", "--sbatch=--wait"]);
    resume.args(["--external", &external]).env("SLURM_CONF", &configuration);
    exits_with(0, resume);
    assert!(rows_in(&shard).starts_with(&first_rows), "the first rows are kept, with their times");
    assert_eq!(rows_but_times(&bench.path("out")), rows_but_times(&bench.path("whole")));
}

#[test]
fn sbatchs_ways_are_allowed_for() {
    let bench = bench();
    let submit = |status: i32, answer: &str, more: &[&str]| {
        let command =
            with_mock_sbatch(&bench, dokubench(&bench, &[&["--slurm", "2", "--out", "out"], more].concat()));
        let mut change = Command::new("sed");
        change.args(["-i", &format!("s/echo $job/{answer}/")]).arg(bench.path("sbatch"));
        exits_with(0, change);
        exits_with(status, command)
    };
    let unless_quiet = "case $* in *--quiet*) ;; *) echo \"$job;far\" ;; esac";
    assert!(submit(0, unless_quiet, &["--sbatch=--quiet"]).0.contains("far"));
    run_saved_jobs(&bench, 0);
    submit(2, "exit 1", &["--force"]);
    submit(0, "true", &["--force", "--sbatch=--test-only"]);
    assert!(bench.path("out/slurm/shards/2/run.json").exists());
}

#[test]
fn a_tasks_input_is_not_looked_for_among_the_devices() {
    let bench = bench();
    fs::copy(bench.path("puzzles.txt"), bench.path("random")).unwrap();
    exits_with(0, with_mock_sbatch(&bench, dokubench(&bench, &["random", "--slurm", "2", "--out", "out"])));
    run_saved_jobs(&bench, 0);
    assert_eq!(rows_in(&bench.path("out")).len(), 600);
}
