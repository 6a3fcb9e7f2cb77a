//! What the charts are drawn from.

use std::cmp::Reverse;

use super::style::Style;
use crate::results::folder::{CurvePoint, Status};
use crate::results::report::wording;
use crate::results::stats::{Figures, Summary};

/// The most groups that get a panel each, and the most rows in all their panels.
pub(super) const MOST_GROUPS: usize = 30;
const MOST_ROWS: usize = 600;

pub(crate) struct Source<'a> {
    pub(super) summary: &'a Summary,
    pub(super) curves: &'a [CurvePoint],
    /// One for each solver.
    pub(super) styles: Vec<Style>,
    /// The groups that get a panel: all, or if they are too many the largest.
    pub(super) groups: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(summary: &'a Summary, curves: &'a [CurvePoint]) -> Self {
        let manifest = &summary.manifest;
        let mut groups: Vec<usize> = (0..manifest.groups.len()).collect();
        groups.sort_by_key(|&group| Reverse(manifest.groups[group].puzzles));
        groups.truncate((MOST_ROWS / manifest.solvers.len().max(1)).clamp(1, MOST_GROUPS));
        groups.sort_unstable();
        Self { summary, curves, styles: Style::of_all(&manifest.solvers), groups }
    }

    /// The solver's colour as CSS writes it.
    pub(crate) fn colour(&self, solver: usize) -> String {
        let colour = self.styles[solver].colour;
        format!("#{:02X}{:02X}{:02X}", colour.0, colour.1, colour.2)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &'a Figures> {
        self.groups.iter().flat_map(|&group| &self.summary.groups[group].rows)
    }

    /// The time limit, unless it is so far above every attempt that it would only squash the chart.
    pub(super) fn limit_in_reach(&self) -> Option<f64> {
        let is_near = |row: &Figures, limit: f64| {
            row.count(Status::Timeout) > 0
                || row.cactus.last().is_some_and(|slowest| slowest.1 * 1000.0 > limit)
        };
        wording::timeout_ns(&self.summary.manifest)
            .filter(|&limit| self.rows().any(|row| is_near(row, limit)))
    }
}
