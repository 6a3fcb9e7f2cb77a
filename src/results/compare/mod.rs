//! The paired comparison of two stored runs. `docs/comparing.md` describes the method.

mod change;
mod matching;
mod pairing;
mod ratio;
mod table;

use anyhow::{Result, ensure};

pub(crate) use table::{as_csv, as_text};

use self::change::Change;
use self::matching::Matching;
use crate::results::folder::RunFolder;
use crate::results::stats::holm;

/// What makes a comparison fail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    /// The share by which a cost may rise: 0.05 for 5%.
    pub(crate) tolerance: f64,
    /// Judge only what is the same on every machine.
    pub(crate) nodes_only: bool,
}

/// One solver on one dataset, in both runs.
pub(crate) struct Row {
    dataset: String,
    solver: String,
    change: Change,
    /// Whether it fails more often than chance explains, among this many rows.
    fails_more: bool,
}

pub(crate) struct Comparison {
    rows: Vec<Row>,
    pub(crate) warnings: Vec<String>,
}

impl Comparison {
    /// Keeps the `movers` puzzles that moved most in each row.
    pub(crate) fn of(old: &RunFolder, new: &RunFolder, movers: usize) -> Result<Self> {
        let manifests = [old.read_manifest()?, new.read_manifest()?];
        let matching = Matching::new(&manifests);
        let changes = pairing::pair([old, new], &manifests, &matching, movers)?;
        let p_values: Vec<f64> = changes.iter().map(Change::failure_p_value).collect();
        let mut warnings = matching.warnings.clone();
        let mut rows = Vec::new();
        for (((dataset, solver), change), p_value) in matching.names().zip(changes).zip(holm(&p_values)) {
            if change.pairs == 0 {
                warnings
                    .push(format!("`{solver}` on {dataset} is left out: the runs share no attempt of it"));
            } else {
                let fails_more = change.lost > change.gained && p_value < 0.05;
                rows.push(Row { dataset: dataset.to_owned(), solver: solver.to_owned(), change, fails_more });
            }
        }
        let (old, new) = (old.path().display(), new.path().display());
        ensure!(!rows.is_empty(), "{old} and {new} have no attempt in common:\n  {}", warnings.join("\n  "));
        Ok(Self { rows, warnings })
    }

    /// Each thing that fails the gate, in words.
    pub(crate) fn regressions(&self, gate: Gate) -> Vec<String> {
        let describe =
            |row: &Row| Some(format!("`{}` on {} {}", row.solver, row.dataset, row.regression(gate)?));
        self.rows.iter().filter_map(describe).collect()
    }

    /// The rows in which the gate has nothing to go on, in words.
    pub(crate) fn blind_spots(&self, gate: Gate) -> Vec<String> {
        let (what, is_blind): (_, fn(&Change) -> bool) = if gate.nodes_only {
            ("node counts", |change| change.nodes_ratio().is_none())
        } else {
            ("paired times", |change| change.time.is_none_or(|time| time.interval.is_none()))
        };
        let describe =
            |row: &Row| format!("`{}` on {} has too few {what} to fail the gate", row.solver, row.dataset);
        self.rows.iter().filter(|row| is_blind(&row.change)).map(describe).collect()
    }
}

impl Row {
    fn regression(&self, gate: Gate) -> Option<String> {
        let change = &self.change;
        let ceiling = 1.0 + gate.tolerance;
        let more = |ratio: f64| crate::base::text::percent(ratio - 1.0);
        if change.new_faults > 0 {
            return Some(format!("is newly wrong or crashes on {} of {}", change.new_faults, change.pairs));
        }
        // A timeout can be the machine's doing, so timeouts count only when they are beyond chance.
        if change.lost_outright > change.gained || (self.fails_more && !gate.nodes_only) {
            return Some(format!(
                "fails on {} that it solved, and solves {} that it failed",
                change.lost, change.gained
            ));
        }
        if gate.nodes_only {
            let ratio = change.nodes_ratio().filter(|&ratio| ratio > ceiling)?;
            return Some(format!("takes {} more nodes", more(ratio)));
        }
        let ratios = [(change.time, "on a typical puzzle"), (change.total_time, "in total")];
        ratios.into_iter().find_map(|(ratio, scope)| {
            let (value, low) = (ratio?.value, ratio?.interval?.low);
            (low > ceiling).then(|| format!("takes {} longer {scope} (at least {})", more(value), more(low)))
        })
    }
}
