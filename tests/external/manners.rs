//! Well-behaved programs of every kind work as they are.

use super::*;

fn ordinary_bench() -> Bench {
    Bench::with(&[
        with_blanks(30),
        unsolvable(),
        SOLUTION.to_owned(),
        with_blanks(1),
        common::PUZZLE.to_owned(),
    ])
}

const ORDINARY: [&str; 5] = ["solved", "no_solution", "solved", "solved", "solved"];

#[test]
fn each_kind_of_program_is_recognised_and_understood() {
    let kinds = [
        ("protocol", "protocol"),
        ("lines", "lines"),
        ("zeros", "lines"),
        ("chatty", "lines"),
        ("statistics", "lines"),
        ("batch", "batch"),
        ("single", "single"),
        ("file", "file"),
        ("single-file", "single-file"),
        ("argument", "argument"),
        ("silent", "argument"),
    ];
    let bench = ordinary_bench();
    exits_with(0, bench.run(&kinds.map(|(manner, _)| unruly(manner)), &["--timeout", "none"]));
    for (manner, mode) in kinds {
        assert_eq!(bench.column(manner, "status"), ORDINARY, "{manner}");
        let recorded = bench.recorded(manner);
        assert_eq!(
            (&recorded["mode"], &recorded["self_timed"]),
            (&mode.into(), &(mode == "protocol").into())
        );
        assert!(recorded["startup_ns"].as_u64() > Some(0) && recorded["checksum"].is_string(), "{recorded}");
        let is_timed_by_the_chunk = ["batch", "file"].contains(&mode);
        assert!(bench.column(manner, "time_ns").iter().all(|time| time.is_empty() == is_timed_by_the_chunk));
    }
    assert_eq!(bench.column("protocol", "time_ns"), ["1234"; 5]);
    assert_eq!(bench.column("protocol", "nodes"), ["30", "2", "0", "1", "51"]);
    assert_eq!(bench.column("lines", "nodes"), [""; 5]);
}

#[test]
fn a_placeholder_says_where_the_argument_goes() {
    let bench = ordinary_bench();
    let externals = [unruly("file") + " {file} last", unruly("argument") + " {puzzle} last"];
    exits_with(0, bench.run(&externals, &["--timeout", "none"]));
    assert_eq!([bench.column("file", "status"), bench.column("argument", "status")], [ORDINARY; 2]);
}

#[test]
fn the_user_can_name_another_way_of_saying_no_solution() {
    let bench = ordinary_bench();
    exits_with(1, bench.run(&[unruly("own-word")], &["--timeout", "none"]));
    assert_eq!(bench.column("own-word", "status")[1], "wrong");
    exits_with(
        0,
        bench.run(&[unruly("own-word")], &["--timeout", "none", "--force", "--no-solution", "nope"]),
    );
    assert_eq!(bench.column("own-word", "status"), ORDINARY);
    let page = fs::read_to_string(bench.path("out/report.html")).unwrap();
    assert!(page.contains("--no-solution=nope"), "the commands that replay a puzzle need it too");
}

#[test]
fn start_up_is_no_part_of_the_times_or_of_the_limit() {
    let bench = Bench::with(&[with_blanks(5)]);
    with_growing_limit(|limit| {
        let wrapper = format!(r#"=sh -c 'sleep {}; exec "$@"' sh "#, limit.as_secs_f64() * 2.0);
        let args = ["--timeout", &typed(limit), "--external-mode=lines", "--startup-timeout=none", "--force"];
        exits_with(0, bench.run(&[unruly("lines").replacen('=', &wrapper, 1)], &args));
        assert!(bench.recorded("lines")["startup_ns"].as_u64() > Some(limit.as_nanos() as u64 * 2));
        bench.column("lines", "status") == ["solved"]
            && bench.column("lines", "time_ns")[0].parse::<u128>().unwrap() < limit.as_nanos()
    });
}

#[test]
fn a_warm_up_uses_other_puzzles_and_leaves_no_rows() {
    let bench = Bench::with(&[with_blanks(30)]);
    let log = r#"=sh -c 'while read -r line; do echo "$line" >>seen; echo "$line"; done | "$@"' sh "#;
    with_growing_limit(|limit| {
        fs::write(bench.path("seen"), "").unwrap();
        let args = ["--timeout=none", "--warm-up", &typed(limit), "--external-mode=lines", "--force"];
        exits_with(0, bench.run(&[unruly("lines").replacen('=', log, 1)], &args));
        assert_eq!(bench.column("lines", "status"), ["solved"]);
        let seen = fs::read_to_string(bench.path("seen")).unwrap();
        assert_eq!(seen.matches(&with_blanks(30)).count(), 1);
        seen.lines().filter(|line| line.matches('.').count() == 30).count() > 1
    });
}

#[test]
fn an_unmodified_program_cannot_prove_uniqueness() {
    let bench = ordinary_bench();
    exits_with(0, bench.run(&[unruly("lines")], &["--mode", "unique"]));
    assert_eq!(bench.column("lines", "status"), ["unsupported"; 5]);
}

#[test]
fn qqwing_runs_with_no_wrapper() {
    if !has("qqwing") {
        return;
    }
    let bench = ordinary_bench();
    let externals =
        ["terse=qqwing --solve --one-line".to_owned(), "wordy=qqwing --solve --puzzle --stats".to_owned()];
    exits_with(0, bench.run(&externals, &["--timeout", "none"]));
    assert_eq!([bench.column("terse", "status"), bench.column("wordy", "status")], [ORDINARY; 2]);
    exits_with(0, bench.dokubench(&["test", "--external", &externals[0]]));
}
