//! When commands are run and refused, and the verbs `test`, `solvers` and `completions`.

use common::{output_of, refusal_of};

use super::*;

#[test]
fn only_a_command_that_cannot_be_started_or_named_is_refused() {
    let bench = Bench::with(&[with_blanks(5)]);
    let mistakes = [
        ("mine=no-such-program", "cannot start `no-such-program`"),
        ("mine=puzzles.txt", "did you mean `./puzzles.txt`?"),
        ("mine=./puzzles.txt", "make it executable"),
        ("mine=", "the command is empty"),
        ("mine=cat 'a", "not closed"),
        ("cat", "NAME=COMMAND"),
        ("a:b=cat", "a name cannot"),
        ("dlx=cat", "already a solver named `dlx`"),
    ];
    for (external, cause) in mistakes {
        let (_, message) =
            exits_with(2, bench.dokubench(&["run", "puzzles.txt", "--out", "out", "--external", external]));
        assert!(message.contains(cause), "{message}");
        assert!(!bench.path("out").exists());
    }
}

#[test]
fn no_shell_reads_the_command() {
    let bench = Bench::with(&[with_blanks(5)]);
    exits_with(0, bench.run(&[unruly("lines") + " ; touch a $(touch b) > c"], &["--timeout", "none"]));
    assert!(["a", "b", "c"].iter().all(|name| !bench.path(name).exists()));
}

#[test]
fn a_program_joins_the_solvers_that_are_named() {
    let bench = Bench::with(&[with_blanks(5)]);
    let args = ["run", "puzzles.txt", "--out", "out", "--timeout", "none", "--solvers", "dlx", "--external"];
    exits_with(0, bench.dokubench(&[&args[..], &[&unruly("lines")]].concat()));
    assert_eq!([bench.column("dlx", "status"), bench.column("lines", "status")], [["solved"]; 2]);
}

#[test]
fn a_run_folder_never_starts_a_program_unless_the_user_names_its_file() {
    let bench = Bench::with(&[with_blanks(5), unsolvable()]);
    let command = toml::Value::from(unruly("own-word").split_once('=').unwrap().1);
    let experiment = format!(
        "inputs = ['puzzles.txt']\nsolvers = ['mine']\ntimeout = 'none'\n\n\
         [[external]]\nname = 'mine'\ncommand = {command}\nno-solution = ['nope']\n"
    );
    fs::write(bench.path("mine.toml"), experiment).unwrap();
    exits_with(0, bench.dokubench(&["run", "--config", "mine.toml", "--out", "out"]));
    assert_eq!(bench.column("mine", "status"), ["solved", "no_solution"]);

    fs::remove_file(bench.path("pids")).unwrap();
    exits_with(0, bench.dokubench(&["report", "out"]));
    exits_with(0, bench.dokubench(&["compare", "out", "out"]));
    let (_, message) = exits_with(2, bench.dokubench(&["run", "--resume", "--out", "out"]));
    assert!(message.contains("--external") && message.contains("mine="), "{message}");
    assert!(!bench.path("pids").exists());

    exits_with(0, bench.dokubench(&["run", "--resume", "--out", "out", "--config", "mine.toml"]));
    exits_with(0, bench.dokubench(&["run", "--config", "out/experiment.toml", "--out", "again"]));
    assert_eq!(rows_in(&bench.path("again")).len(), 2);
    exits_with(0, bench.dokubench(&["test", "--config", "mine.toml", "dlx"]));
}

#[test]
fn test_passes_a_sound_solver_and_prints_the_smallest_puzzle_of_a_faulty_one() {
    assert!(output_of(&["test", "simd-batch"]).contains("PASSED"));
    assert!(refusal_of(&["test", "dxl"]).contains("did you mean `dlx`?"));

    // This one takes a 9 in the first cell for a blank.
    let filter = r#"while read -r line; do case $line in 9*) line=.${line#9};; esac; echo "$line"; done"#;
    let faulty = format!("mine=sh -c '{filter} | \"$0\"' {}", *examples::C_SOLVER);
    let (verdict, _) =
        exits_with(1, Bench::with(&[]).dokubench(&["test", "--external", &faulty, "--timeout", "60s"]));
    assert!(verdict.contains(&format!("\n9{}\n", ".".repeat(80))), "{verdict}");
    assert!(verdict.contains("does not keep the clues"), "{verdict}");
}

#[test]
fn test_does_not_pass_a_solver_that_answers_nothing() {
    let args = ["test", "--external", "mine=sleep 100", "--timeout", "1ms", "--startup-timeout", "1ms"];
    let (verdict, _) = exits_with(1, Bench::with(&[]).dokubench(&args));
    assert!(verdict.contains("answered nothing"), "{verdict}");
}

#[test]
fn solvers_lists_every_solver_with_its_parameters_and_node() {
    let listing = output_of(&["solvers"]);
    let names: Vec<_> =
        listing.lines().filter_map(|line| line.split(' ').next()).filter(|name| !name.is_empty()).collect();
    assert_eq!(names, dokubench::Registry::builtin().names().collect::<Vec<_>>());
    assert_eq!(listing.matches("node: ").count(), names.len());
    assert!(output_of(&["solvers", "singles"]).contains(":hidden=true (true or false)"));
}

#[test]
fn completions_know_the_verbs_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = output_of(&["completions", shell]);
        assert!(script.contains("solvers") && script.contains("external"), "{shell}");
    }
}
