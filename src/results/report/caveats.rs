//! What a reader must know before trusting the numbers.

use super::wording::{goal, limits, listed, printable, solver_name};
use crate::base::text::{counted, percent, readable_time, thousands};
use crate::results::folder::{Machine, Manifest, Status};
use crate::results::stats::{Summary, Troubles};

/// A slowdown from running in parallel that is worth a warning.
const CROWDED: f64 = 1.1;

impl Summary {
    /// What makes the figures doubtful, each in a sentence or two with its remedy.
    pub fn warnings(&self) -> Vec<String> {
        warnings(&self.manifest, &self.troubles)
    }
}

pub(crate) fn warnings(manifest: &Manifest, troubles: &Troubles) -> Vec<String> {
    let mut warnings = Vec::new();
    if !manifest.finished {
        warnings
            .push("This is a partial run: it stopped before the end. Finish it with --resume.".to_owned());
    }
    if let Some(shard) = manifest.settings.shard {
        warnings.push(format!(
            "This is shard {shard} alone. Merge all the shards with: dokubench report SHARD... --out DIR"
        ));
    }
    warnings.extend((0..manifest.solvers.len()).flat_map(|solver| faults(manifest, troubles, solver)));
    if manifest.solvers.iter().any(|solver| solver.part > 0) {
        warnings.push("Runs were joined, so their solvers' times were taken apart, and only large differences between them can be told. Counts are not affected.".to_owned());
    }
    if manifest.program.debug {
        warnings
            .push("These times come from a debug build and mean little. Build with --release.".to_owned());
    }
    if !manifest.other_machines.is_empty() {
        let machines = [&manifest.machine].into_iter().chain(&manifest.other_machines);
        warnings.push(format!(
            "Times were taken on different CPUs ({}), so they are not comparable. Counts still are.",
            listed(machines.map(|machine| printable(&machine.cpu)))
        ));
    }
    if let Some(ratio) = troubles.load.cpu_to_wall().filter(|_| troubles.load.is_disturbed()) {
        warnings.push(format!(
            "The machine was busy: the workers had the CPU for only {} of the time, which inflates times and \
             timeouts. Run again on an idle machine, or with fewer --threads.",
            percent(ratio)
        ));
    }
    if let Some(slowdown) =
        slowdown(&manifest.machine).filter(|&by| manifest.settings.threads > 1 && by > CROWDED)
    {
        warnings.push(format!(
            "With {} workers at once, a fixed workload took {slowdown:.2} times as long as alone. For times to \
             publish, use --threads 1.",
            manifest.settings.threads
        ));
    }
    warnings
}

/// The conditions of the run in a line, for a chart or a table that travels without the page.
pub(super) fn conditions(summary: &Summary) -> String {
    let (manifest, settings) = (&summary.manifest, &summary.manifest.settings);
    let marks = [
        (!manifest.finished).then(|| "PARTIAL RUN".to_owned()),
        settings.shard.map(|shard| format!("SHARD {shard} ONLY")),
        manifest.program.debug.then(|| "DEBUG BUILD".to_owned()),
        manifest.solvers.iter().any(|solver| solver.part > 0).then(|| "JOINED RUNS, TIMED APART".to_owned()),
        (!manifest.other_machines.is_empty()).then(|| "MIXED CPUS".to_owned()),
    ];
    let self_timed = (manifest.solvers.iter())
        .filter(|solver| solver.reports_own_times())
        .map(|solver| solver.label.clone());
    let facts = [
        Some(format!("Task: {}, with {}", goal(settings.mode), limits(manifest))),
        Some(listed(self_timed))
            .filter(|names| !names.is_empty())
            .map(|names| format!("Self-reported times: {names}")),
        Some(format!("{}, {}", manifest.machine.cpu, counted(settings.threads as u64, "thread"))),
        Some(format!("dokubench {}", manifest.program.version)),
    ];
    printable(&marks.into_iter().chain(facts).flatten().collect::<Vec<_>>().join(". ")) + "."
}

fn faults(manifest: &Manifest, troubles: &Troubles, solver: usize) -> impl Iterator<Item = String> {
    let (name, troubles) = (solver_name(manifest, solver), &troubles.solvers[solver]);
    let count = |status: Status| Some(troubles.statuses[status as usize]).filter(|&count| count > 0);
    let wrong = count(Status::Wrong)
        .map(|count| format!("{name} gave {} and is disqualified.", counted(count, "wrong answer")));
    let crashed =
        count(Status::Crashed).map(|count| format!("{name} crashed in {}.", counted(count, "attempt")));
    let unconfirmed = count(Status::Unconfirmed).map(|count| {
        format!(
            "{name} made {} that could not be confirmed within the limits. Each counts as a failure; a larger \
             --timeout and --budget give more time to check.",
            counted(count, "claim")
        )
    });
    let doubted =
        troubles.doubted_ns.map(|times| format!("{name}'s own times are doubtful. {}", doubt(times)));
    [wrong, crashed, unconfirmed, doubted].into_iter().flatten()
}

pub(super) fn doubt([reported, passed]: [u64; 2]) -> String {
    let [reported, passed] = [reported, passed].map(|time| readable_time(time as f64));
    format!("It reported {reported} while {passed} passed, so its clock may miss some of its work.")
}

/// How many times as long the reference workload took on all workers at once as on one.
fn slowdown(machine: &Machine) -> Option<f64> {
    let (alone, together) = (machine.reference_alone_ns, machine.reference_together_ns);
    (alone > 0 && together > 0).then(|| together as f64 / alone as f64)
}

/// What running in parallel, and any other load, did to the times.
pub(super) fn parallel_effect(summary: &Summary) -> String {
    let (threads, load) = (summary.manifest.settings.threads, summary.troubles.load);
    let crowding = match slowdown(&summary.manifest.machine) {
        _ if threads <= 1 => {
            "The run used one worker thread, so no attempt ran in parallel with another.".to_owned()
        }
        Some(slowdown) => format!(
            "The run used {threads} worker threads. With all of them running in parallel, a fixed workload took \
             {slowdown:.2} times as long as on one thread alone; the times here are not corrected for that."
        ),
        None => format!(
            "The run used {threads} worker threads in parallel; the effect on times was not measured."
        ),
    };
    let Some(share) = load.cpu_to_wall().map(percent) else { return crowding };
    let (disturbed, chunks) = (thousands(load.disturbed_chunks), counted(load.chunks, "chunk"));
    format!(
        "{crowding} While timing, a worker had the CPU for {share} of the wall time, and for under 90% in \
         {disturbed} of {chunks} (a chunk is a few hundred puzzles at most, or one call of a batch solver)."
    )
}
