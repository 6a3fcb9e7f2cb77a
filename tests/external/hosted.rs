//! Shared libraries and Python functions as solvers, and what is recorded of any program.

use super::*;

const GREEDY: usize = 12;

fn library() -> String {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("library.so");
        let (draft, mut cc) = (path.with_extension(std::process::id().to_string()), Command::new("cc"));
        cc.args(["-O1", "-shared", "-fPIC", "-o"]).arg(&draft).arg(source("tests/external/library.c"));
        assert!(cc.status().unwrap().success());
        fs::rename(draft, &path).map(|()| path).unwrap()
    });
    format!("c={}:solve", PATH.display())
}

fn function(name: &str) -> String {
    format!("{name}={}:{name}", source("tests/external/functions.py").display())
}

fn script(manner: &str) -> String {
    format!("{manner}=python3 {} {manner}", quoted(&source("tests/external/functions.py")))
}

fn run(bench: &Bench, args: &[&str]) -> Command {
    let common = ["run", "puzzles.txt", "--out", "out", "--force", "--budget", "none", "--solvers", "dlx"];
    bench.dokubench(&[&common, args].concat())
}

fn summary_of(bench: &Bench, solver: &str) -> Row {
    common::scratch::rows_of(&bench.path("out/summary.csv"))
        .into_iter()
        .find(|row| row["solver"] == solver)
        .unwrap()
        .into_iter()
        .collect()
}

#[test]
fn a_library_counts_and_its_hang_or_crash_costs_one_puzzle() {
    let several = format!("{}{}", ".".repeat(18), &SOLUTION[18..]);
    let bench =
        Bench::with(&[with_blanks(HARMLESS), with_blanks(HANG), unsolvable(), with_blanks(CRASH), several]);
    with_growing_limit(|limit| {
        let (_, notes) = exits_with(
            1,
            run(
                &bench,
                &["--library", &(library() + ":100"), "--mode", "unique", "--timeout", &typed(limit)],
            ),
        );
        assert!(!notes.contains("solving"), "{notes}");
        bench.column("c", "status") == ["solved", "timeout", "no_solution", "crashed", "multiple"]
    });
    assert_eq!(bench.column("c", "guesses")[0], "125");
    assert!(fs::read_to_string(bench.path("out/report.html")).unwrap().contains("--library"));
    let (_, message) = exits_with(2, run(&bench, &["--library", &(library() + "r")]));
    assert!(message.contains("solver") && message.contains("extern"), "{message}");
}

#[test]
#[cfg(target_os = "linux")]
fn every_solver_has_a_peak_and_the_limit_holds_for_a_process() {
    let bench = Bench::with(&[with_blanks(HARMLESS), with_blanks(GREEDY), with_blanks(HARMLESS + 1)]);
    let peak = |solver| summary_of(&bench, solver)["peak_bytes"].parse::<u64>().unwrap();
    exits_with(0, run(&bench, &["--library", &library(), "--timeout", "60s"]));
    assert!((200 << 20..300 << 20).contains(&peak("c")) && (10_000..10 << 20).contains(&peak("dlx")));
    exits_with(0, run(&bench, &["--library", &library(), "--timeout", "60s", "--memory-limit", "100MB"]));
    assert_eq!(bench.column("c", "status"), ["solved", "memory_limit", "solved"]);
}

#[test]
fn python_functions_take_the_form_that_they_were_written_for() {
    if !has("python3") {
        return;
    }
    let (bench, names) =
        (Bench::with(&[with_blanks(HARMLESS), unsolvable()]), ["in_place", "text", "together"]);
    let mut command = run(&bench, &["--timeout", "60s"]);
    command.args(names.iter().flat_map(|name| ["--python".to_owned(), function(name)]));
    let (table, notes) = exits_with(0, command);
    assert!(!(table + &notes).contains("thinking"));
    names
        .iter()
        .for_each(|name| assert_eq!(bench.column(name, "status"), ["solved", "no_solution"], "{name}"));
    assert!(bench.column("in_place", "nodes")[0].parse::<usize>().unwrap() >= HARMLESS);
    assert_eq!(summary_of(&bench, "together")["timed_by"], "chunk");
    assert!(exits_with(2, run(&bench, &["--python", &function("absent")])).1.contains("absent"));
}

#[test]
fn a_python_exception_is_shown_once_and_a_loop_times_out() {
    if !has("python3") {
        return;
    }
    let bench = Bench::with(&[CRASH, HANG, CRASH, HARMLESS].map(with_blanks));
    with_growing_limit(|limit| {
        let (_, notes) =
            exits_with(1, run(&bench, &["--python", &function("unruly"), "--timeout", &typed(limit)]));
        bench.column("unruly", "status") == ["crashed", "timeout", "crashed", "solved"]
            && notes.matches("Traceback").count() == 1
    });
}

#[test]
fn integers_chatter_and_counters_need_no_flag() {
    if !has("python3") {
        return;
    }
    let (bench, manners) =
        (Bench::with(&[HARMLESS, 5, HARMLESS + 2, 7].map(with_blanks)), ["integers", "chatty", "counting"]);
    exits_with(
        0,
        bench.run(&manners.map(script), &["--timeout", "60s", "--threads", "1", "--startup-timeout", "5s"]),
    );
    manners.iter().for_each(|name| assert_eq!(bench.column(name, "status"), ["solved"; 4], "{name}"));
    assert_eq!(bench.column("counting", "instructions"), ["25", "5", "27", "7"]);
    assert_eq!(summary_of(&bench, "counting")["mean_instructions"], "16");
}

#[test]
#[cfg(target_os = "linux")]
fn one_thread_with_several_rounds_keeps_programs_on_one_core() {
    let bench = Bench::with(&[with_blanks(HARMLESS)]);
    let program = unruly("lines").replace("lines=", "pinned=sh -c 'nproc >cores; exec \"$@\"' sh ");
    let cores = |more: &[&str]| {
        exits_with(
            0,
            bench.run(
                std::slice::from_ref(&program),
                &[&["--threads", "1", "--repeats", "2", "--force"], more].concat(),
            ),
        );
        fs::read_to_string(bench.path("cores")).unwrap()
    };
    assert_eq!(cores(&[]), "1\n");
    assert_eq!(cores(&["--no-pin"]).as_bytes(), Command::new("nproc").output().unwrap().stdout);
}
