//! A finding, and what every kind of finding uses.

use serde::Serialize;

use crate::results::report::wording::{group_name, listed};
use crate::results::stats::{Figures, Interval, Summary};

/// Up to this many groups are spoken of one by one.
pub(super) const MOST_NAMED: usize = 6;

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    /// The point in a few words, to be set in bold.
    pub(crate) lead: String,
    pub(crate) detail: String,
    /// The solver that it describes, or the two whose order it says changes.
    pub(crate) solvers: Vec<usize>,
}

pub(super) fn finding(lead: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { lead: lead.into(), detail: detail.into(), solvers: Vec::new() }
}

pub(super) fn rows_of(summary: &Summary, solver: usize) -> impl Iterator<Item = (usize, &Figures)> {
    summary.rows().filter(move |(_, row)| row.solver_index == solver)
}

pub(super) fn some_groups(summary: &Summary, groups: &[usize]) -> String {
    let named = groups.iter().take(MOST_NAMED).map(|&group| group_name(&summary.manifest, group));
    listed(named.chain((groups.len() > MOST_NAMED).then(|| format!("{} more", groups.len() - MOST_NAMED))))
}

/// `from 3% to 8%`, or the one figure if they are alike.
pub(super) fn from_to(values: impl Iterator<Item = f64>, show: fn(f64) -> String) -> Option<String> {
    let Interval { low, high } = Interval::spanning(values)?;
    let [low, high] = [low, high].map(show);
    Some(if low == high { low } else { format!("from {low} to {high}") })
}
