//! The layout of charts with a row for each solver, best first, and a panel for each group.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::source::Source;
use super::style::{GRID, HEADING, LABEL, MARGIN, MUTED, NOTE, RULE};
use crate::results::report::canvas::{Canvas, Point};
use crate::results::report::wording::{group_name, solver_name};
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
}

impl Columns {
    fn row_height(&self) -> f64 {
        if self.stacked { 33.0 } else { 20.0 }
    }
}

impl RowChart<'_> {
    pub(super) fn draw(&self, source: &Source<'_>, canvas: &mut Canvas) {
        let columns = self.columns(source, canvas.width);
        for &group in &source.groups {
            let rows = &source.summary.groups[group].rows;
            let name = HEADING.fit(&group_name(&source.summary.manifest, group), canvas.width - 2.0 * MARGIN);
            canvas.text(name, (MARGIN, canvas.bottom + 12.0), HEADING, HPos::Left);
            let top = canvas.bottom + if self.limit.is_some() { 34.0 } else { 24.0 };
            let bottom = top + rows.len() as f64 * columns.row_height() + 3.0;
            self.backdrop(canvas, &columns, [top, bottom], rows.len());
            for (index, row) in rows.iter().enumerate() {
                self.row(source, canvas, &columns, row, top + index as f64 * columns.row_height());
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

    fn columns(&self, source: &Source<'_>, width: f64) -> Columns {
        let widest = |width_of: &dyn Fn(&Figures) -> f64| source.rows().map(width_of).fold(0.0, f64::max);
        let names = widest(&|row| LABEL.width(&solver_name(&source.summary.manifest, row.solver_index)));
        let figures = widest(&|row| LABEL.width(&self.reading(row).figure));
        let remarks = widest(&|row| NOTE.width(&self.reading(row).remark));
        let figure_end = width - MARGIN - if remarks > 0.0 { remarks + GAP } else { 0.0 };
        let track = [MARGIN + INDENT + names + GAP, figure_end - figures - GAP];
        let stacked = track[1] - track[0] < (0.4 * width).max(200.0);
        Columns {
            stacked,
            track: if stacked { [MARGIN + INDENT, width - MARGIN - 22.0] } else { track },
            figure_end,
        }
    }

    fn backdrop(&self, canvas: &mut Canvas, columns: &Columns, [top, bottom]: [f64; 2], rows: usize) {
        let [left, right] = columns.track;
        // Lines must not run through the words of stacked rows.
        let stretches: Vec<[f64; 2]> = if columns.stacked {
            (0..rows)
                .map(|row| top + row as f64 * columns.row_height())
                .map(|y| [y + 17.0, y + 31.0])
                .collect()
        } else {
            vec![[top, bottom]]
        };
        for tick in self.axis.ticks(right - left, |label| NOTE.width(label) + GAP) {
            let x = left + tick.place * (right - left);
            stretches.iter().for_each(|&[from, to]| canvas.line([(x, from), (x, to)], 1.0, GRID));
            canvas.text(tick.label, (x, bottom + 11.0), NOTE, HPos::Center);
        }
        canvas.line([(left, bottom), (right, bottom)], 1.0, RULE);
        if let Some(limit) = self.limit {
            let x = left + self.axis.place(limit) * (right - left);
            stretches.iter().for_each(|&[from, to]| canvas.dashed((x, from), (x, to), MUTED));
            canvas.text("limit", (x, top - 8.0), NOTE, HPos::Center);
        }
    }

    fn row(&self, source: &Source<'_>, canvas: &mut Canvas, columns: &Columns, row: &Figures, top: f64) {
        let Reading { figure, remark } = self.reading(row);
        let (y, mut name) = (top + 10.0, solver_name(&source.summary.manifest, row.solver_index));
        if columns.stacked {
            let (right, room) = (canvas.width - MARGIN, canvas.width - 2.0 * MARGIN - INDENT);
            let figure_width = if figure.is_empty() { 0.0 } else { LABEL.width(&figure) + 8.0 };
            let remark = NOTE.fit(&remark, (room - LABEL.width(&name)).max(room / 2.0) - figure_width - GAP);
            name = LABEL.fit(&name, room - figure_width - NOTE.width(&remark) - 8.0);
            canvas.text(remark, (right - figure_width, y), NOTE, HPos::Right);
            canvas.text(figure, (right, y), LABEL, HPos::Right);
        } else {
            canvas.text(figure, (columns.figure_end, y), LABEL, HPos::Right);
            canvas.text(remark, (columns.figure_end + GAP, y), NOTE, HPos::Left);
        }
        source.styles[row.solver_index].mark(canvas, (MARGIN + 5.0, y), 3.5);
        canvas.text(name, (MARGIN + INDENT, y), LABEL, HPos::Left);
        if row.attempts > 0 && !row.is_unsupported() {
            let ([left, right], y) = (columns.track, if columns.stacked { top + 24.0 } else { y });
            (self.mark)(canvas, row, &Track { axis: self.axis, left, right, y });
        }
    }
}
