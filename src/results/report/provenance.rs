//! Where the numbers came from: the settings, the machine, the solvers and the datasets.

use serde::Serialize;

use super::wording::{goal, printable};
use super::worst::command_line;
use crate::base::text::{counted, readable_time};
use crate::results::folder::{DatasetInfo, Machine, Manifest, SolverInfo};

#[derive(Debug, Serialize)]
pub(super) struct Section {
    heading: &'static str,
    /// Terms, and what is to be said of each.
    entries: Vec<(String, String)>,
}

pub(super) fn sections(manifest: &Manifest) -> [Section; 4] {
    let solvers = manifest.solvers.iter().map(|solver| (solver.label.as_str(), describe_solver(solver)));
    let datasets = manifest.datasets.iter().map(|dataset| (dataset.name.as_str(), describe_dataset(dataset)));
    [
        section("Run", run(manifest)),
        section("Machine and program", machine(manifest)),
        section("Solvers", solvers),
        section("Datasets", datasets),
    ]
}

fn section<'a>(heading: &'static str, entries: impl IntoIterator<Item = (&'a str, String)>) -> Section {
    let entries = entries.into_iter().filter(|(_, text)| !text.is_empty());
    Section { heading, entries: entries.map(|(term, text)| (printable(term), printable(&text))).collect() }
}

fn run(manifest: &Manifest) -> [(&'static str, String); 13] {
    let settings = &manifest.settings;
    let yes_or_no = |yes: bool| if yes { "yes" } else { "no" }.to_owned();
    [
        (
            "Command",
            if manifest.command.is_empty() {
                "none: a program ran it".to_owned()
            } else {
                command_line(&manifest.command)
            },
        ),
        (
            "To repeat it",
            "dokubench run --config experiment.toml, with the file in the run's folder".to_owned(),
        ),
        ("Started", manifest.started.clone()),
        ("Finished", yes_or_no(manifest.finished)),
        ("Shard", settings.shard.map(String::from).unwrap_or_default()),
        ("Task", goal(settings.mode).to_owned()),
        ("Time limit", settings.timeout.to_string()),
        ("Node limit", settings.node_limit.to_string()),
        ("Budget", settings.budget.to_string()),
        (
            "Sample",
            settings
                .limit
                .0
                .map(|most| format!("at most {} of each dataset", counted(most, "puzzle")))
                .unwrap_or_default(),
        ),
        ("Seed", settings.seed.to_string()),
        ("Rounds", settings.repeats.to_string()),
        ("Scrambled", yes_or_no(settings.scramble)),
    ]
}

fn machine(manifest: &Manifest) -> [(&'static str, String); 8] {
    let (machine, program) = (&manifest.machine, &manifest.program);
    let describe = |machine: &Machine| {
        format!("{}, {}, {}", machine.cpu, counted(machine.cores as u64, "core"), machine.os)
    };
    let commit = program.commit.as_ref().map(|commit| format!(", commit {commit}")).unwrap_or_default();
    let build = if program.debug { "debug" } else { "release" };
    [
        ("Machine", describe(machine)),
        ("Other machines", manifest.other_machines.iter().map(describe).collect::<Vec<_>>().join("; ")),
        ("SIMD path", machine.simd.clone()),
        ("Worker threads", manifest.settings.threads.to_string()),
        ("Load at the start", machine.load.map(|load| format!("{load:.2}")).unwrap_or_default()),
        (
            "Program",
            format!(
                "dokubench {}{commit}, {build} build, format version {}",
                program.version, manifest.format_version
            ),
        ),
        ("Compiler", format!("{} for {}", program.compiler, program.target)),
        ("Compiler flags", program.flags.clone()),
    ]
}

fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().map(|part| part + ".").collect::<Vec<_>>().join(" ")
}

fn describe_solver(solver: &SolverInfo) -> String {
    let program = solver.external.as_ref();
    let kind = [
        Some(if solver.complete { "Complete" } else { "Incomplete" }),
        Some(if solver.stochastic { "stochastic" } else { "deterministic" }),
        Some(if solver.batched { "timed by the chunk" } else { "timed by the puzzle" }),
        program.filter(|program| program.self_timed).map(|_| "with self-reported times"),
    ];
    sentences([
        (solver.spec != solver.label).then(|| format!("In full: {}", solver.spec)),
        program.map(|program| format!("Command: {} (mode {})", program.command, program.mode)),
        Some(kind.into_iter().flatten().collect::<Vec<_>>().join(", ")),
        (!solver.node.is_empty()).then(|| format!("A node is {}", solver.node)),
        program
            .and_then(|program| program.startup_ns)
            .map(|time| format!("Start-up: {}", readable_time(time as f64))),
        program.and_then(|program| program.checksum.as_ref()).map(|checksum| format!("Checksum: {checksum}")),
    ])
}

fn describe_dataset(dataset: &DatasetInfo) -> String {
    sentences([
        Some(counted(dataset.puzzles, "puzzle")),
        (dataset.source != dataset.name).then(|| format!("Source: {}", dataset.source)),
        dataset.graded_by.as_ref().map(|source| format!("Grades: {source}")),
        dataset.rated_by.as_ref().map(|source| format!("Ratings: {source}")),
        Some(format!("Checksum: {}", dataset.checksum)),
    ])
}
