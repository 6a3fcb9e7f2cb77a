//! Whatever a program does becomes the right status on the right puzzle, and nothing outlives the run.

use std::process::Stdio;

use rustix::process::{Signal, kill_process};

use super::*;

const MANNERS: [&str; 6] = ["protocol", "lines", "batch", "single", "file", "argument"];

#[test]
fn each_misbehaviour_is_pinned_on_its_own_puzzle() {
    let script = [
        (CRASH, "crashed"),
        (12, "wrong"),  // garbage
        (13, "wrong"),  // an endless line
        (14, "wrong"),  // endless lines
        (15, "solved"), // a flood on standard error
        (16, "wrong"),  // a wrong digit
        (17, "wrong"),  // a changed given
        (CHILDREN, "solved"),
        (19, "crashed"), // a crash that leaves children holding the pipe
    ];
    let script: Vec<_> =
        script.into_iter().flat_map(|step| [step, (HARMLESS, "solved"), (5, "solved")]).collect();
    let bench = Bench::with(&script.iter().map(|&(blanks, _)| with_blanks(blanks)).collect::<Vec<_>>());
    let (_, messages) =
        exits_with(1, bench.run(&MANNERS.map(unruly), &["--timeout", "none", "--threads", "8"]));
    for manner in MANNERS {
        let expected: Vec<_> = script.iter().map(|&(_, status)| status).collect();
        assert_eq!(bench.column(manner, "status"), expected, "{manner}");
    }
    bench.wait_for_no_survivors();
    assert!(messages.len() < 20_000 && !messages.contains('\x1b'), "{messages}");
}

#[test]
fn a_hang_is_pinned_on_its_own_puzzle() {
    let bench = Bench::with(&[5, HANG, HARMLESS, 6].map(with_blanks));
    with_growing_limit(|limit| {
        exits_with(
            0,
            bench.run(&MANNERS.map(unruly), &["--timeout", &typed(limit), "--threads", "8", "--force"]),
        );
        MANNERS
            .iter()
            .all(|manner| bench.column(manner, "status") == ["solved", "timeout", "solved", "solved"])
    });
    bench.wait_for_no_survivors();
}

#[test]
fn a_crash_is_reported_with_the_programs_last_words() {
    let bench = Bench::with(&[with_blanks(CRASH)]);
    let (_, messages) = exits_with(1, bench.run(&[unruly("lines")], &["--timeout", "none"]));
    assert!(messages.contains("exit status: 3") && messages.contains("out of cheese"), "{messages}");
}

#[test]
fn a_crash_that_needs_company_is_recorded_all_the_same() {
    let bench = Bench::with(&vec![with_blanks(CRASH_IF_NOT_FIRST); 12]);
    exits_with(1, bench.run(&["batch", "protocol"].map(unruly), &["--timeout", "none", "--threads", "1"]));
    for manner in ["batch", "protocol"] {
        assert!(bench.column(manner, "status").contains(&"crashed".to_owned()), "{manner}");
    }
}

#[test]
fn a_program_that_never_answers_is_a_result_and_not_a_usage_error() {
    let bench = Bench::with(&[with_blanks(5), with_blanks(6)]);
    let cases =
        [("false", "crashed"), ("true", "crashed"), ("yes", "wrong"), ("echo", "crashed"), ("cat", "wrong")];
    exits_with(
        1,
        bench.run(
            &cases.map(|(name, _)| {
                format!("{name}={name} {}", if name == "yes" { "y".repeat(999) } else { String::new() })
            }),
            &["--timeout", "none"],
        ),
    );
    for (name, status) in cases {
        assert_eq!(bench.column(name, "status"), [status; 2], "{name}");
    }
    let args = ["--force", "--timeout", "10ms", "--startup-timeout", "50ms"];
    let (_, messages) = exits_with(0, bench.run(&["sleep=sleep 900".to_owned()], &args));
    assert_eq!(bench.column("sleep", "status"), ["timeout"; 2]);
    assert!(messages.contains("--startup-timeout"), "{messages}");
}

#[test]
fn a_program_is_held_to_its_greeting() {
    let speaker = |name: &str, greeting: &str, figures: &str| {
        let replies =
            format!("while read -r first _; do [ $first = batch ] || echo {SOLUTION} {figures}; done");
        format!("{name}=sh -c 'echo dokubench {greeting}; {replies}'")
    };
    let bench = Bench::with(&[with_blanks(5), with_blanks(6)]);
    let cases = [
        ("untimed", "1", "time_ns=1", "solved"),
        ("timeless", "1 timed", "nodes=1", "wrong"),
        ("in-seconds", "1 timed", "time_ns=0.5", "wrong"),
        ("time-of-day", "1 timed", "time_ns=1700000000000000000", "wrong"),
        ("overcounts", "1 counts", "count=2", "wrong"),
    ];
    let externals = cases.map(|(name, greeting, figures, _)| speaker(name, greeting, figures));
    exits_with(1, bench.run(&externals, &["--timeout", "none"]));
    for (name, _, _, status) in cases {
        assert_eq!(bench.column(name, "status"), [status; 2], "{name}");
    }
    assert!(!bench.column("untimed", "time_ns").contains(&"1".to_owned()), "the harness times it");
    let (_, message) = exits_with(2, bench.run(&[speaker("newer", "2", "")], &["--force"]));
    assert!(message.contains("version 2"), "{message}");
}

/// Signals a run whose program hangs, and returns its exit status.
fn signal_a_hanging_run(bench: &Bench, manner: &str, signal: Signal) -> Option<i32> {
    let mut command = bench.run(&[unruly(manner)], &["--timeout", "none", "--threads", "1"]);
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the program hangs", || bench.path("hanging").exists());
    assert_ne!(bench.survivors(), []);
    kill_process(Pid::from_child(&run), signal).unwrap();
    run.wait().unwrap().code()
}

#[test]
fn nothing_outlives_an_interrupted_run() {
    for (manner, signal) in [("lines", Signal::INT), ("file", Signal::TERM), ("protocol", Signal::INT)] {
        let bench = Bench::with(&[CHILDREN, CHILDREN, CHILDREN, HANG].map(with_blanks));
        assert_eq!(signal_a_hanging_run(&bench, manner, signal), Some(130));
        bench.wait_for_no_survivors();
        assert!(bench.column(manner, "status").iter().all(|status| status == "solved"));
    }
}

#[test]
fn nothing_outlives_a_run_that_is_killed_outright() {
    let bench = Bench::with(&[with_blanks(HANG)]);
    assert_eq!(signal_a_hanging_run(&bench, "lines", Signal::KILL), None);
    bench.wait_for_no_survivors();
}

#[test]
fn half_an_answer_and_then_a_crash_is_a_crash() {
    let bench = Bench::with(&[with_blanks(21)]);
    let manners = ["lines", "batch", "argument"];
    exits_with(1, bench.run(&manners.map(unruly), &["--timeout", "none"]));
    for manner in manners {
        assert_eq!(bench.column(manner, "status"), ["crashed"], "{manner}");
    }
}

#[test]
fn times_of_zero_from_a_coarse_clock_make_no_ratio() {
    let replies = format!("while read -r first _; do [ $first = batch ] || echo {SOLUTION} time_ns=0; done");
    let bench = Bench::with(&[with_blanks(5), with_blanks(6)]);
    let coarse = format!("coarse=sh -c 'echo dokubench 1 timed; {replies}'");
    exits_with(0, bench.run(&[coarse, unruly("protocol")], &["--timeout", "none"]));
    let mut pairs = csv::Reader::from_path(bench.path("out/pairs.csv")).unwrap();
    let pair: Row = pairs.deserialize().next().unwrap().unwrap();
    assert_eq!([&pair["censored"], &pair["speedup"]], ["2", ""]);
}
