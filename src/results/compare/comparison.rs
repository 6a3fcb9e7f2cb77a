//! Comparing two runs, and deciding whether the new one passes a gate.

use std::path::Path;

use super::change::Change;
use super::matching::{Matching, RUNS};
use super::pairing;
use crate::base::error::{Result, ensure};
use crate::base::text::percent;
use crate::results::folder::Run;
use crate::results::report::warnings;
use crate::results::stats::{Troubles, Verdict, holm};

/// How a new run differs from an old, or solvers from a baseline. It displays as the table that `dokubench compare` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// One for each dataset and solver of which the runs share an attempt.
    pub changes: Vec<Change>,
    /// What was left out, each difference in settings, machine or compiler, and each run's own warnings.
    pub warnings: Vec<String>,
    /// The solver that stands for the old run, in a comparison within one.
    pub baseline: Option<String>,
}

/// The cost to judge, and the share by which it may rise: 0.05 for 5%. New failures fail either.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gate {
    /// The time on a typical puzzle, and in total.
    Time(f64),
    /// The nodes, which are the same on every machine.
    Nodes(f64),
}

/// Pairs the attempts of two runs, given as folders or as [`Run`]s. Each
/// change keeps the `movers` puzzles that moved most.
pub fn compare(old: impl AsRef<Path>, new: impl AsRef<Path>, movers: usize) -> Result<Comparison> {
    let runs = [Run::open(old)?, Run::open(new)?];
    let mut matching = Matching::new(&runs.each_ref().map(|run| run.manifest.clone()));
    for (name, run) in RUNS.into_iter().zip(&runs) {
        matching.warnings.extend(cautions(run).map(|warning| format!("in the {name} run: {warning}")));
    }
    compare_runs(runs.each_ref(), &matching, movers)
}

impl Run {
    /// Compares each other solver with `baseline`, which stands for the old run. Solvers that took turns in
    /// one run of several rounds show far smaller differences than two runs can.
    pub fn compare_with(&self, baseline: &str, movers: usize) -> Result<Comparison> {
        let mut matching = Matching::against(&self.manifest, baseline)?;
        matching.warnings.extend(cautions(self));
        Ok(Comparison { baseline: Some(baseline.to_owned()), ..compare_runs([self; 2], &matching, movers)? })
    }
}

fn cautions(run: &Run) -> impl Iterator<Item = String> {
    let by_chunk = "It has no rows, so chunks are paired instead of puzzles.".to_owned();
    warnings(&run.manifest, &Troubles::new(&run.manifest, &run.tally))
        .into_iter()
        .chain((!run.manifest.settings.rows).then_some(by_chunk))
}

fn compare_runs(runs: [&Run; 2], matching: &Matching, movers: usize) -> Result<Comparison> {
    let all_sums = pairing::pair(runs, matching, movers)?;
    let p_values = holm(&Vec::from_iter(all_sums.iter().map(|sums| sums.success.p_value())));
    let (mut changes, mut warnings) = (Vec::new(), matching.warnings.clone());
    for (((dataset, solver), sums), p_value) in matching.names().zip(all_sums).zip(p_values) {
        if sums.success.shared == 0 {
            warnings.push(format!("`{solver}` on {dataset} is left out: the runs share no attempt of it"));
        } else {
            changes.push(sums.into_change(dataset, solver, p_value));
        }
    }
    let [old, new] = runs.map(|run| run.path().display());
    ensure!(
        !changes.is_empty(),
        Mismatch,
        "{old} and {new} have no attempt in common:\n  {}",
        warnings.join("\n  ")
    );
    Ok(Comparison { changes, warnings, baseline: None })
}

impl Comparison {
    /// Each change that fails the gate, in words. The new run passes if there is none.
    pub fn regressions(&self, gate: Gate) -> Vec<String> {
        self.describe(|change| regression(change, gate))
    }

    /// Each change that has too little data to fail the gate, in words.
    pub fn untested(&self, gate: Gate) -> Vec<String> {
        self.describe(|change| {
            let (what, is_missing) = match gate {
                Gate::Time(_) => ("paired times", change.time.is_none_or(|time| time.interval.is_none())),
                Gate::Nodes(_) => ("node counts", change.nodes_ratio.is_none()),
            };
            is_missing.then(|| format!("has too few {what} to fail the gate"))
        })
    }

    fn describe(&self, remark: impl Fn(&Change) -> Option<String>) -> Vec<String> {
        let sentence =
            |change: &Change| Some(format!("`{}` on {} {}", change.solver, change.dataset, remark(change)?));
        self.changes.iter().filter_map(sentence).collect()
    }
}

fn regression(change: &Change, gate: Gate) -> Option<String> {
    let Change { pairs, new_faults, lost, gained, .. } = *change;
    let more = |ratio: f64| percent(ratio - 1.0);
    // A timeout can be the machine's doing, so timeouts count only when they are beyond chance.
    let fails_more = change.verdict == Verdict::SolvesFewer && matches!(gate, Gate::Time(_));
    match gate {
        _ if new_faults > 0 => Some(format!("is newly wrong or crashes on {new_faults} of {pairs}")),
        _ if fails_more || change.lost_outright > gained => {
            Some(format!("fails on {lost} that it solved, and solves {gained} that it failed"))
        }
        Gate::Nodes(tolerance) => {
            let ratio = change.nodes_ratio.filter(|&ratio| ratio > 1.0 + tolerance)?;
            Some(format!("takes {} more nodes", more(ratio)))
        }
        Gate::Time(tolerance) => {
            let ratios = [(change.time, "on a typical puzzle"), (change.total_time, "in total")];
            ratios.into_iter().find_map(|(ratio, scope)| {
                let (value, low) = (ratio?.value, ratio?.interval?.low);
                (low > 1.0 + tolerance)
                    .then(|| format!("takes {} longer {scope} (at least {})", more(value), more(low)))
            })
        }
    }
}
