//! Whether two stored runs, or parts of runs, belong to the same experiment.

use serde_json::Value;

use super::manifest::{Machine, Manifest, RunSettings};

/// Each way in which `new` was set up differently from `old`, in words. Threads and shards aside.
pub(crate) fn differences(old: &Manifest, new: &Manifest) -> Vec<String> {
    let mut found = setting_changes(&old.settings, &new.settings);
    let (old_names, new_names) = (names(old, dataset_names), names(new, dataset_names));
    if old_names != new_names {
        found.push(format!("the datasets changed from {old_names} to {new_names}"));
    }
    for old in &old.datasets {
        if let Some(new) =
            new.datasets.iter().find(|new| new.name == old.name && new.checksum != old.checksum)
        {
            found.push(format!(
                "dataset `{}` changed: {} puzzles with checksum {}, then {} with {}",
                new.source, old.puzzles, old.checksum, new.puzzles, new.checksum
            ));
        }
    }
    let (old_labels, new_labels) = (names(old, solver_labels), names(new, solver_labels));
    if old_labels != new_labels {
        found.push(format!("--solvers changed from {old_labels} to {new_labels}"));
    }
    for (old, new) in old
        .solvers
        .iter()
        .filter_map(|old| Some((old, new.solvers.iter().find(|new| new.label == old.label)?)))
    {
        let label = &old.label;
        match (&old.external, &new.external) {
            (Some(old), Some(new)) if old.command != new.command => {
                found.push(format!(
                    "the command of `{label}` changed from `{}` to `{}`",
                    old.command, new.command
                ));
            }
            (Some(old), Some(new)) if old.checksum != new.checksum => {
                found.push(format!("the program of `{label}` changed"))
            }
            (None, None) | (Some(_), Some(_)) if old.spec == new.spec && old.batched == new.batched => {}
            _ => found.push(format!(
                "solver `{label}` changed from `{}` to `{}`, or in how it is run",
                old.spec, new.spec
            )),
        }
    }
    if old.program.debug != new.program.debug {
        found.push("one is from a debug build and the other from a release build".to_owned());
    }
    if found.is_empty() && old.groups != new.groups {
        found.push("the puzzles are grouped differently".to_owned());
    }
    found
}

/// A warning, if the two parts of a run come from different versions of the program.
pub(crate) fn mixed_builds(old: &Manifest, new: &Manifest) -> Option<String> {
    let [old, new] = [&old.program, &new.program].map(|program| match &program.commit {
        Some(commit) => format!("{} ({commit})", program.version),
        None => program.version.clone(),
    });
    (old != new)
        .then(|| format!("warning: this run mixes dokubench {old} with {new}, whose solvers may differ"))
}

/// Records in `manifest` that part of its run was made on `machine`. True if that is another CPU.
pub(crate) fn note_machine(manifest: &mut Manifest, machine: &Machine) -> bool {
    let is_same = |known: &Machine| (&known.cpu, &known.simd) == (&machine.cpu, &machine.simd);
    let is_new = !is_same(&manifest.machine) && !manifest.other_machines.iter().any(is_same);
    if is_new {
        manifest.other_machines.push(machine.clone());
    }
    is_new
}

fn dataset_names(manifest: &Manifest) -> Vec<&str> {
    manifest.datasets.iter().map(|dataset| dataset.name.as_str()).collect()
}

fn solver_labels(manifest: &Manifest) -> Vec<&str> {
    manifest.solvers.iter().map(|solver| solver.label.as_str()).collect()
}

fn names(manifest: &Manifest, list: fn(&Manifest) -> Vec<&str>) -> String {
    format!("`{}`", list(manifest).join(","))
}

/// Threads and shards aside.
pub(crate) fn setting_changes(old: &RunSettings, new: &RunSettings) -> Vec<String> {
    let fields = |settings| serde_json::to_value(settings).unwrap_or_default();
    let (old, new) = (fields(old), fields(new));
    let shown = |value: &Value| {
        value.as_str().map_or_else(|| value.to_string().replace("null", "none"), str::to_owned)
    };
    (old.as_object().into_iter().flatten())
        .filter(|&(key, value)| !matches!(key.as_str(), "threads" | "shard") && *value != new[key])
        .map(|(key, value)| match key.as_str() {
            "rows" => "--no-rows changed".to_owned(),
            _ => format!("--{} changed from {} to {}", key.replace('_', "-"), shown(value), shown(&new[key])),
        })
        .collect()
}
