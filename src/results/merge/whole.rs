//! The manifest of what several run folders make together, if they make anything.

use crate::base::error::{Result, bail, ensure};
use crate::results::folder::{Manifest, RunFolder, RunSettings, SolverInfo, agreement};

pub(super) fn combine(parts: &[RunFolder], manifests: &[Manifest]) -> Result<Manifest> {
    let Some(first) = manifests.first() else { bail!(Invalid, "there is no run folder to merge") };
    let mut whole = match manifests.iter().position(|manifest| manifest.settings.shard.is_some()) {
        None if parts.len() == 1 => return Ok(first.clone()),
        None => of_runs(parts, manifests)?,
        Some(shard) => of_shards(parts, manifests, shard)?,
    };
    for (part, manifest) in parts.iter().zip(manifests) {
        let what = manifest
            .settings
            .shard
            .map_or(part.path().display().to_string(), |shard| format!("shard {shard}"));
        ensure!(
            manifest.finished,
            Mismatch,
            "{what} is unfinished: run `dokubench run --resume --out {}`",
            part.as_argument()
        );
        for machine in std::iter::once(&manifest.machine).chain(&manifest.other_machines) {
            agreement::note_machine(&mut whole, machine);
        }
        whole.settings.threads = whole.settings.threads.max(manifest.settings.threads);
        whole.started = whole.started.min(manifest.started.clone());
        whole.format_version = whole.format_version.min(manifest.format_version);
    }
    Ok(whole)
}

/// Runs of different solvers on the same puzzles. Only their budgets and curves may differ.
fn of_runs(parts: &[RunFolder], manifests: &[Manifest]) -> Result<Manifest> {
    let without_solvers = |manifest: &Manifest| {
        let RunSettings { budget, curves, .. } = manifests[0].settings;
        Manifest {
            solvers: Vec::new(),
            settings: RunSettings { budget, curves, ..manifest.settings.clone() },
            ..manifest.clone()
        }
    };
    let mut whole = without_solvers(&manifests[0]);
    for (part, manifest) in parts.iter().zip(manifests) {
        let [first, name] = [&parts[0], part].map(|part| part.path().display());
        if let Some(twice) = manifest.solvers.iter().find(|solver| whole.solver_named(&solver.label).is_ok())
        {
            bail!(
                Mismatch,
                "{name} is a whole run, not a shard, and `{}` is in an earlier one too: only runs of different solvers \
                 are joined; `dokubench compare` sets two runs side by side",
                twice.label
            );
        }
        let changes = agreement::differences(&without_solvers(&manifests[0]), &without_solvers(manifest));
        ensure!(changes.is_empty(), Mismatch, "{first} and {name} cannot be joined: {}", changes.join("; "));
        let earlier = whole.solvers.last().map_or(0, |solver| solver.part + 1);
        whole.solvers.extend(
            manifest
                .solvers
                .iter()
                .map(|solver| SolverInfo { part: earlier + solver.part, ..solver.clone() }),
        );
        whole.settings.curves = whole.settings.curves.max(manifest.settings.curves);
    }
    Ok(whole)
}

/// `first` is the index of a part that is a shard.
fn of_shards(parts: &[RunFolder], manifests: &[Manifest], first: usize) -> Result<Manifest> {
    let (name, mut merged) = (|index: usize| parts[index].path().display(), manifests[first].clone());
    let count = merged.settings.shard.map_or(0, |shard| shard.count);
    let mut holders = std::collections::BTreeMap::new();
    for (index, manifest) in manifests.iter().enumerate() {
        let Some(shard) = manifest.settings.shard else {
            bail!(
                Mismatch,
                "{} is a whole run, not a shard: merge the shards first, then join the two runs",
                name(index)
            );
        };
        let mut changes = agreement::differences(&manifests[first], manifest);
        if shard.count != count {
            changes.push(format!("the number of shards changed from {count} to {}", shard.count));
        }
        ensure!(
            changes.is_empty(),
            Mismatch,
            "{} and {} are not shards of one run: {}",
            name(first),
            name(index),
            changes.join("; ")
        );
        if let Some(other) = holders.insert(shard.index, index) {
            bail!(Mismatch, "shard {shard} is given twice: {} and {}", name(other), name(index));
        }
    }
    let missing = (1..=count).filter(|index| !holders.contains_key(index));
    let missing: Vec<_> = missing.take(50).map(|index| format!("{index}/{count}")).collect();
    ensure!(
        missing.is_empty(),
        Mismatch,
        "missing shard{}: {}",
        if missing.len() > 1 { "s" } else { "" },
        missing.join(", ")
    );
    merged.settings.shard = None;
    Ok(merged)
}
