//! The layout of charts with a row for each solver, best first, and a panel for each group.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::plot::LIMIT_DASHES;
use super::source::Source;
use super::style::{GRID, HEADING, LABEL, MARGIN, MUTED, NOTE, RULE};
use crate::results::report::canvas::{Canvas, Point};
use crate::results::report::wording::group_name;
use crate::results::stats::Figures;

const GAP: f64 = 14.0;
/// The room for a solver's marker before its name.
const INDENT: f64 = 16.0;

/// What stands at the end of a row: a figure, and a remark in smaller type.
pub(super) struct Reading {
    pub(super) figure: String,
    pub(super) remark: String,
}

/// The line along which a row's marks are drawn.
pub(super) struct Track {
    axis: Axis,
    left: f64,
    right: f64,
    y: f64,
}

impl Track {
    pub(super) fn at(&self, value: f64) -> Point {
        (self.left + self.axis.place(value) * (self.right - self.left), self.y)
    }

    pub(super) fn bar(
        &self,
        canvas: &mut Canvas,
        ends: [f64; 2],
        height: f64,
        colour: impl plotters::style::Color,
    ) {
        let [from, to] = ends.map(|value| self.at(value).0);
        canvas.rectangle((from, self.y - height / 2.0), (to.max(from + 1.5), self.y + height / 2.0), colour);
    }
}

pub(super) struct RowChart<'a> {
    /// What the figure of a row is.
    pub(super) measure: &'static str,
    pub(super) axis: Axis,
    /// Where to mark the time limit.
    pub(super) limit: Option<f64>,
    pub(super) read: &'a dyn Fn(&Figures) -> Reading,
    pub(super) mark: &'a dyn Fn(&mut Canvas, &Figures, &Track),
}

/// Where the parts of every row go.
struct Columns {
    /// Whether the words stand above the track, for want of room beside it.
    stacked: bool,
    track: [f64; 2],
    figure_end: f64,
    has_remarks: bool,
    row_height: f64,
}

impl RowChart<'_> {
    pub(super) fn draw(&self, source: &Source<'_>, canvas: &mut Canvas) {
        let columns = self.columns(source, canvas);
        for &group in &source.groups {
            let rows = &source.summary.groups[group].rows;
            let name = canvas.fit(
                HEADING,
                &group_name(&source.summary.manifest, group),
                canvas.width - 2.0 * MARGIN,
            );
            canvas.text(name, (MARGIN, canvas.bottom + 12.0), HEADING, HPos::Left);
            let top = canvas.bottom + if self.limit.is_some() { 34.0 } else { 24.0 };
            let bottom = top + rows.len() as f64 * columns.row_height + 3.0;
            self.backdrop(canvas, &columns, [top, bottom], rows.len());
            for (index, row) in rows.iter().enumerate() {
                let top = top + index as f64 * columns.row_height;
                canvas.of_solver(row.solver_index, |canvas| {
                    self.row(source, canvas, &columns, (group, row), top)
                });
            }
            canvas.bottom = bottom + 26.0;
            canvas.allow_page_break();
        }
    }

    fn reading(&self, row: &Figures) -> Reading {
        let absent = |remark: &str| Reading { figure: String::new(), remark: remark.to_owned() };
        match row.attempts {
            0 => absent("not attempted"),
            _ if row.is_unsupported() => absent("unsupported"),
            _ => (self.read)(row),
        }
    }

    fn columns(&self, source: &Source<'_>, canvas: &Canvas) -> Columns {
        let widest = |width_of: &dyn Fn(&Figures) -> f64| source.rows().map(width_of).fold(0.0, f64::max);
        let names = widest(&|row| canvas.measure(LABEL, &source.names[row.solver_index]));
        let figures = widest(&|row| canvas.measure(LABEL, &self.reading(row).figure));
        let remarks = widest(&|row| canvas.measure(NOTE, &self.reading(row).remark));
        let (end, on_paper) = (canvas.width - MARGIN, canvas.print.is_some());
        let beside = |has_remarks: bool, shortest: f64| {
            let figure_end = end - if has_remarks && remarks > 0.0 { remarks + GAP } else { 0.0 };
            let track = [MARGIN + INDENT + names + GAP, figure_end - figures - GAP];
            let row_height = if on_paper { 16.0 } else { 20.0 };
            (track[1] - track[0] >= shortest).then_some(Columns {
                stacked: false,
                track,
                figure_end,
                has_remarks,
                row_height,
            })
        };
        let track = [MARGIN + INDENT + 4.0, end - 22.0];
        // Paper is too short for stacked rows, so there the remarks go first.
        beside(true, (0.4 * canvas.width).max(200.0))
            .or_else(|| beside(false, 90.0).filter(|_| on_paper))
            .unwrap_or(Columns { stacked: true, track, figure_end: end, has_remarks: true, row_height: 33.0 })
    }

    fn backdrop(&self, canvas: &mut Canvas, columns: &Columns, [top, bottom]: [f64; 2], rows: usize) {
        let [left, right] = columns.track;
        // Lines must not run through the words of stacked rows.
        let stretches: Vec<[f64; 2]> = if columns.stacked {
            (0..rows).map(|row| top + row as f64 * columns.row_height).map(|y| [y + 17.0, y + 31.0]).collect()
        } else {
            vec![[top, bottom]]
        };
        for tick in self.axis.ticks(right - left, |label| canvas.measure(NOTE, label) + GAP) {
            let x = left + tick.place * (right - left);
            stretches.iter().for_each(|&[from, to]| canvas.line([(x, from), (x, to)], 1.0, GRID));
            canvas.text(tick.label, (x, bottom + 11.0), NOTE, HPos::Center);
        }
        canvas.line([(left, bottom), (right, bottom)], 1.0, RULE);
        if let Some(limit) = self.limit {
            let x = left + self.axis.place(limit) * (right - left);
            stretches
                .iter()
                .for_each(|&[from, to]| canvas.dashed([(x, from), (x, to)], 1.0, LIMIT_DASHES, MUTED));
            canvas.text("limit", (x, top - 8.0), NOTE, HPos::Center);
        }
    }

    fn row(
        &self,
        source: &Source<'_>,
        canvas: &mut Canvas,
        columns: &Columns,
        (group, row): (usize, &Figures),
        top: f64,
    ) {
        let Reading { figure, remark } = self.reading(row);
        let (y, mut name) = (top + 10.0, source.names[row.solver_index].clone());
        let value = (!figure.is_empty()).then(|| format!("{} {figure}", self.measure));
        let facts: Vec<_> =
            value.into_iter().chain([remark.clone()]).filter(|fact| !fact.is_empty()).collect();
        let words = format!("{name}, {}: {}", group_name(&source.summary.manifest, group), facts.join(", "));
        if columns.stacked {
            let (right, room) = (canvas.width - MARGIN, canvas.width - 2.0 * MARGIN - INDENT);
            let figure_width = if figure.is_empty() { 0.0 } else { canvas.measure(LABEL, &figure) + 8.0 };
            let remark = canvas.fit(
                NOTE,
                &remark,
                (room - canvas.measure(LABEL, &name)).max(room / 2.0) - figure_width - GAP,
            );
            name = canvas.fit(LABEL, &name, room - figure_width - canvas.measure(NOTE, &remark) - 8.0);
            canvas.text(remark, (right - figure_width, y), NOTE, HPos::Right);
            canvas.text(figure, (right, y), LABEL, HPos::Right);
        } else if figure.is_empty() && !columns.has_remarks {
            let remark = canvas.fit(NOTE, &remark, columns.figure_end - columns.track[0]);
            canvas.text(remark, (columns.figure_end, y), NOTE, HPos::Right);
        } else {
            canvas.text(figure, (columns.figure_end, y), LABEL, HPos::Right);
            if columns.has_remarks {
                canvas.text(remark, (columns.figure_end + GAP, y), NOTE, HPos::Left);
            }
        }
        source.styles[row.solver_index].mark(canvas, (MARGIN + 5.0, y), 3.5);
        canvas.text(name, (MARGIN + INDENT, y), LABEL, HPos::Left);
        if row.attempts > 0 && !row.is_unsupported() {
            let ([left, right], y) = (columns.track, if columns.stacked { top + 24.0 } else { y });
            canvas.of_value(words, |canvas| {
                (self.mark)(canvas, row, &Track { axis: self.axis, left, right, y })
            });
        }
    }
}
