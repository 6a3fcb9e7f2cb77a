//! Deciding which datasets and solvers of two runs correspond, and what to warn of.

use crate::base::error::{Result, ensure};
use crate::results::folder::Manifest;
use crate::results::folder::agreement::setting_changes;
use crate::results::stats::{Timing, timing};

/// Something that both runs have.
struct Match {
    name: String,
    /// Its index in the old manifest and in the new.
    indices: [usize; 2],
}

/// The rows of a comparison: each shared dataset with each shared solver.
pub(super) struct Matching {
    datasets: Vec<Match>,
    solvers: Vec<Match>,
    /// For each of `solvers`.
    timings: Vec<Timing>,
    pub(super) warnings: Vec<String>,
}

pub(super) const RUNS: [&str; 2] = ["old", "new"];

impl Matching {
    pub(super) fn new(manifests: &[Manifest; 2]) -> Self {
        let [old, new] = manifests;
        let mut warnings = cautions(manifests);
        let dataset_names =
            manifests.each_ref().map(|run| run.datasets.iter().map(|set| set.name.as_str()).collect());
        let same_puzzles = |a: usize, b: usize| old.datasets[a].checksum == new.datasets[b].checksum;
        let datasets = correspond("dataset", &dataset_names, same_puzzles, same_puzzles, &mut warnings);
        let labels =
            manifests.each_ref().map(|run| run.solvers.iter().map(|solver| solver.label.as_str()).collect());
        let are_alone = old.solvers.len() == 1 && new.solvers.len() == 1;
        let solvers = correspond("solver", &labels, |_, _| true, |_, _| are_alone, &mut warnings);
        for Match { name, indices } in &solvers {
            let (old, new) = (&old.solvers[indices[0]], &new.solvers[indices[1]]);
            if old.label == new.label && old.spec != new.spec {
                warnings
                    .push(format!("the defaults of `{name}` differ: `{}`, then `{}`", old.spec, new.spec));
            }
        }
        Self { datasets, timings: vec![Timing::Apart(0.0); solvers.len()], solvers, warnings }
    }

    /// Every other solver of one run, with `baseline` as the old side.
    pub(super) fn against(manifest: &Manifest, baseline: &str) -> Result<Self> {
        let baseline = manifest.solver_named(baseline)?;
        let others = manifest.solvers.iter().enumerate().filter(|&(index, _)| index != baseline);
        let solvers: Vec<_> = others
            .map(|(index, solver)| Match { name: solver.label.clone(), indices: [baseline, index] })
            .collect();
        ensure!(!solvers.is_empty(), Mismatch, "the run has no solver but the baseline");
        let datasets = manifest.datasets.iter().enumerate();
        Ok(Self {
            datasets: datasets
                .map(|(index, set)| Match { name: set.name.clone(), indices: [index; 2] })
                .collect(),
            timings: solvers.iter().map(|solver| timing(manifest, solver.indices)).collect(),
            solvers,
            warnings: Vec::new(),
        })
    }

    /// How the times of each row were taken.
    pub(super) fn timings(&self) -> impl Iterator<Item = Timing> {
        self.datasets.iter().flat_map(|_| self.timings.iter().copied())
    }

    /// The dataset and the solver of each row.
    pub(super) fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let rows =
            self.datasets.iter().flat_map(|dataset| self.solvers.iter().map(move |solver| (dataset, solver)));
        rows.map(|(dataset, solver)| (dataset.name.as_str(), solver.name.as_str()))
    }

    /// The rows for a dataset and a solver of the old run (`side` 0) or the new (1), each with its
    /// solver's index in each run.
    pub(super) fn rows(
        &self,
        side: usize,
        dataset: usize,
        solver: usize,
    ) -> impl Iterator<Item = (usize, [usize; 2])> {
        let dataset = self.datasets.iter().position(|known| known.indices[side] == dataset);
        let solvers = self.solvers.iter().enumerate().filter(move |(_, known)| known.indices[side] == solver);
        solvers.filter_map(move |(index, known)| Some((dataset? * self.solvers.len() + index, known.indices)))
    }
}

/// Matches equal names whose contents `agree`, then any others that are the same thing `renamed`.
fn correspond(
    noun: &str,
    names: &[Vec<&str>; 2],
    agree: impl Fn(usize, usize) -> bool,
    renamed: impl Fn(usize, usize) -> bool,
    warnings: &mut Vec<String>,
) -> Vec<Match> {
    let [old, new] = names;
    let mut matches: Vec<Match> = Vec::new();
    let is_free =
        |matches: &[Match], side: usize, index| matches.iter().all(|known| known.indices[side] != index);
    for by_name in [true, false] {
        for (a, b) in (0..old.len()).flat_map(|a| (0..new.len()).map(move |b| (a, b))) {
            let fits = if by_name { old[a] == new[b] && agree(a, b) } else { renamed(a, b) };
            if fits && is_free(&matches, 0, a) && is_free(&matches, 1, b) {
                let name = if by_name { new[b].to_owned() } else { format!("{} -> {}", old[a], new[b]) };
                matches.push(Match { name, indices: [a, b] });
            }
        }
    }
    for (side, run) in RUNS.into_iter().enumerate() {
        for (_, name) in names[side].iter().enumerate().filter(|&(index, _)| is_free(&matches, side, index)) {
            if !names[1 - side].contains(name) {
                warnings.push(format!("{noun} `{name}` is left out: only the {run} run has it"));
            } else if side == 0 {
                warnings.push(format!("{noun} `{name}` is left out: its puzzles differ between the runs"));
            }
        }
    }
    matches
}

/// The ways in which the two runs are not alike, other than in what they ran.
fn cautions(manifests: &[Manifest; 2]) -> Vec<String> {
    let [old, new] = manifests;
    let changes = setting_changes(&old.settings, &new.settings);
    let mut warnings: Vec<_> =
        changes.iter().map(|change| format!("the settings differ: {change}")).collect();
    let threads = manifests.each_ref().map(|run| format!("--threads {}", run.settings.threads));
    for (what, old, new) in [
        ("settings", &threads[0], &threads[1]),
        ("machines", &old.machine.cpu, &new.machine.cpu),
        ("operating systems", &old.machine.os, &new.machine.os),
        ("SIMD back ends", &old.machine.simd, &new.machine.simd),
        ("compilers", &old.program.compiler, &new.program.compiler),
        ("compile flags", &old.program.flags, &new.program.flags),
    ] {
        if old != new {
            warnings.push(format!("the {what} differ: {old}, then {new}"));
        }
    }
    warnings
}
