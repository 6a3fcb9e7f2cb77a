//! Some of a run's solvers, under names for display.

use super::wording::printable;
use crate::base::error::{Error, Result, ensure};
use crate::base::text::suggestion;
use crate::results::folder::{CurvePoint, Run, SolverInfo};

/// The solvers that a report or a figure shows, and what it calls them. The default is all, as typed.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Selection {
    solvers: Vec<String>,
    names: Vec<(String, String)>,
}

impl Selection {
    /// Keeps only these, as they were typed in the run.
    pub fn solvers(self, solvers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { solvers: solvers.into_iter().map(Into::into).collect(), ..self }
    }

    /// Shows a solver under another name.
    pub fn rename(mut self, solver: impl Into<String>, name: impl Into<String>) -> Self {
        self.names.push((solver.into(), name.into()));
        self
    }
}

impl Run {
    /// The run as a report sees it. Its manifest no longer describes the rows in its folder.
    pub(super) fn selected(&self, selection: &Selection) -> Result<Self> {
        let labels: Vec<&str> = self.manifest.solvers.iter().map(|solver| &*solver.label).collect();
        let index = |label: &str| {
            labels.iter().position(|known| *known == label).ok_or_else(|| {
                let (hint, all) = (suggestion(label, labels.iter().copied()), printable(&labels.join(", ")));
                Error::Invalid(format!("the run has no solver `{label}`, only {all}{hint}"))
            })
        };
        let chosen = selection.solvers.iter().map(|label| index(label)).collect::<Result<Vec<_>>>()?;
        let kept: Vec<_> =
            (0..labels.len()).filter(|solver| chosen.is_empty() || chosen.contains(solver)).collect();
        let mut names = labels.clone();
        for (label, name) in &selection.names {
            ensure!(!name.trim().is_empty(), Invalid, "the new name for `{label}` is empty");
            names[index(label)?] = name;
        }
        for (place, &solver) in kept.iter().enumerate() {
            let is_new = kept[..place].iter().all(|&other| names[other] != names[solver]);
            ensure!(is_new, Invalid, "two solvers would both be called `{}`", names[solver]);
        }
        let shown = |&solver: &usize| SolverInfo {
            label: names[solver].to_owned(),
            stored: Some((solver, labels[solver].to_owned())),
            ..self.manifest.solvers[solver].clone()
        };
        let mut run = self.clone();
        run.manifest.solvers = kept.iter().map(shown).collect();
        run.tally.worst = picked(&self.tally.worst, &kept);
        run.tally.cells = self.tally.cells.iter().map(|cells| picked(cells, &kept)).collect();
        Ok(run)
    }

    /// The fitness curves of the solvers that it shows.
    pub(super) fn curves(&self) -> Result<Vec<CurvePoint>> {
        let solvers = || self.manifest.solvers.iter().enumerate();
        let shown = |point: CurvePoint| {
            let solver = solvers().position(|(index, solver)| solver.stored_index(index) == point.solver)?;
            Some(CurvePoint { solver, ..point })
        };
        Ok(self.folder.read_curves()?.into_iter().filter_map(shown).collect())
    }
}

fn picked<T: Clone>(all: &[T], kept: &[usize]) -> Vec<T> {
    kept.iter().map(|&index| all[index].clone()).collect()
}
