//! What the charts are drawn from.

use super::names::short_names;
use super::plot::Key;
use super::style::Style;
use crate::results::folder::{CurvePoint, Status};
use crate::results::report::wording;
use crate::results::stats::{Figures, Profile, Summary};

/// The most groups that get a panel each, and the most rows in all their panels.
pub(super) const MOST_GROUPS: usize = 30;
const MOST_ROWS: usize = 600;

pub(crate) struct Source<'a> {
    pub(super) summary: &'a Summary,
    pub(super) curves: &'a [CurvePoint],
    /// One for each solver.
    pub(super) styles: Vec<Style>,
    /// Likewise.
    pub(super) names: Vec<String>,
    /// What the names leave out.
    pub(super) names_note: Option<String>,
    pub(super) greyscale: bool,
    /// The groups that get a panel: all, or if they are too many the largest.
    pub(crate) groups: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(summary: &'a Summary, curves: &'a [CurvePoint]) -> Self {
        let manifest = &summary.manifest;
        let groups = summary.largest_groups((MOST_ROWS / manifest.solvers.len().max(1)).min(MOST_GROUPS));
        let ((names, names_note), styles) =
            (short_names(&manifest.solvers), Style::of_all(&manifest.solvers));
        Self { summary, curves, styles, names, names_note, greyscale: false, groups }
    }

    pub(crate) fn in_greys(self) -> Self {
        let styles = (0..self.styles.len()).map(|solver| Style::numbered(solver, true)).collect();
        Self { styles, greyscale: true, ..self }
    }

    /// The solver's colour as CSS writes it.
    pub(crate) fn colour(&self, solver: usize) -> String {
        self.styles[solver].css_colour()
    }

    pub(super) fn key(&self) -> Key<'_> {
        Key {
            order: &self.summary.order,
            styles: &self.styles,
            names: &self.names,
            greyscale: self.greyscale,
        }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &'a Figures> {
        self.groups.iter().flat_map(|&group| &self.summary.groups[group].rows)
    }

    /// The groups that have a performance profile.
    pub(super) fn profiles(&self) -> impl Iterator<Item = (usize, &'a Profile)> {
        self.groups.iter().filter_map(|&group| Some((group, self.summary.groups[group].profile.as_ref()?)))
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
