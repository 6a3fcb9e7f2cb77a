//! The layout of charts that plot one quantity against another, in a grid of panels.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::source::Source;
use super::style::{self, GRID, HEADING, MARGIN, MUTED, NOTE, RULE};
use crate::results::report::canvas::{Canvas, Point};
use crate::results::report::wording::solver_name;

const NARROWEST_PANEL: f64 = 260.0;
/// More solvers than this need wider panels.
const CROWD: usize = 10;
const GAP: f64 = 22.0;
/// The room for the labels of the upright axis.
const GUTTER: f64 = 48.0;
/// The room that keeps markers at the ends of an axis inside the frame.
const INSET: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) enum Trace {
    /// A line with a marker at its end.
    Curve,
    /// A line with a marker at every point.
    Joined,
    Scatter,
}

pub(super) struct Series {
    pub(super) solver: usize,
    /// A missing height breaks the line.
    pub(super) points: Vec<(f64, Option<f64>)>,
}

pub(super) struct Panel {
    pub(super) title: String,
    pub(super) x: (Axis, &'static str),
    pub(super) y: (Axis, &'static str),
    /// The height at which to mark the time limit.
    pub(super) limit: Option<f64>,
    pub(super) series: Vec<Series>,
}

/// Every coordinate of the series that is drawn: the xs and the ys.
pub(super) fn coordinates<'a>(series: impl IntoIterator<Item = &'a Series>) -> (Vec<f64>, Vec<f64>) {
    series.into_iter().flat_map(|series| &series.points).filter_map(|&(x, y)| Some((x, y?))).unzip()
}

/// Draws a key to the solvers that appear, and the panels, at most `most_across` in a row.
pub(super) fn draw(
    source: &Source<'_>,
    canvas: &mut Canvas,
    panels: &[Panel],
    trace: Trace,
    most_across: usize,
) {
    let all = || panels.iter().flat_map(|panel| &panel.series);
    let appears =
        |solver: usize| all().any(|series| series.solver == solver && !coordinates([series]).0.is_empty());
    let solvers = source.summary.order.iter().copied().filter(|&solver| appears(solver));
    style::legend(
        canvas,
        solvers.map(|solver| (source.styles[solver], solver_name(&source.summary.manifest, solver))),
    );
    let room = canvas.width - 2.0 * MARGIN + GAP;
    let most_across = if source.styles.len() > CROWD { most_across.min(2) } else { most_across };
    let fitting = ((room / (NARROWEST_PANEL + GAP)) as usize).min(most_across).min(panels.len()).max(1);
    // Four panels stand better as two rows of two than as three and one.
    let across = panels.len().div_ceil(panels.len().div_ceil(fitting).max(1)).max(1);
    let width = room / across as f64 - GAP;
    let height = match panels.len() {
        _ if coordinates(all()).0.is_empty() => 120.0,
        ..=3 => (width * 0.6).clamp(280.0, 380.0),
        _ => (width * 0.7).clamp(220.0, 380.0),
    };
    for row in panels.chunks(across) {
        for (index, panel) in row.iter().enumerate() {
            let (left, top) = (MARGIN + index as f64 * (width + GAP), canvas.bottom);
            canvas.text(HEADING.fit(&panel.title, width), (left, top + 12.0), HEADING, HPos::Left);
            canvas.text(panel.y.1, (left, top + 30.0), NOTE, HPos::Left);
            let frame = Frame {
                panel,
                from: (left + GUTTER, top + 44.0),
                to: (left + width - 10.0, top + 44.0 + height),
            };
            frame.backdrop(canvas);
            panel.series.iter().for_each(|series| frame.trace(source, canvas, series, trace));
        }
        canvas.bottom += height + 90.0;
        canvas.allow_page_break();
    }
}

/// A panel in its place.
struct Frame<'a> {
    panel: &'a Panel,
    from: Point,
    to: Point,
}

impl Frame<'_> {
    fn x(&self, place: f64) -> f64 {
        self.from.0 + INSET + place * (self.to.0 - self.from.0 - 2.0 * INSET)
    }

    fn y(&self, place: f64) -> f64 {
        self.to.1 - INSET - place * (self.to.1 - self.from.1 - 2.0 * INSET)
    }

    fn backdrop(&self, canvas: &mut Canvas) {
        let Self { panel, from: (left, top), to: (right, bottom) } = *self;
        let middle = f64::midpoint(left, right);
        canvas.line([(left, bottom), (right, bottom)], 1.0, RULE);
        canvas.text(panel.x.1, (middle, bottom + 30.0), NOTE, HPos::Center);
        for tick in panel.y.0.ticks(bottom - top, |_| 30.0) {
            let y = self.y(tick.place);
            canvas.line([(left, y), (right, y)], 1.0, GRID);
            canvas.text(tick.label, (left - 6.0, y), NOTE, HPos::Right);
        }
        for tick in panel.x.0.ticks(right - left, |label| NOTE.width(label) + 14.0) {
            let x = self.x(tick.place);
            canvas.line([(x, bottom), (x, bottom + 4.0)], 1.0, RULE);
            canvas.text(tick.label, (x, bottom + 13.0), NOTE, HPos::Center);
        }
        if let Some(y) = panel.limit.map(|limit| self.y(panel.y.0.place(limit))) {
            canvas.dashed((left, y), (right, y), MUTED);
            canvas.text("limit", (right, y - 9.0), NOTE, HPos::Right);
        }
        if coordinates(&panel.series).0.is_empty() {
            canvas.text("nothing solved to show", (middle, self.y(0.55)), NOTE, HPos::Center);
        }
    }

    fn trace(&self, source: &Source<'_>, canvas: &mut Canvas, series: &Series, trace: Trace) {
        let style = source.styles[series.solver];
        let place = |&(x, y): &(f64, Option<f64>)| {
            Some((self.x(self.panel.x.0.place(x)), self.y(self.panel.y.0.place(y?))))
        };
        for stretch in series.points.split(|point| point.1.is_none()) {
            let points: Vec<Point> = stretch.iter().filter_map(place).collect();
            match trace {
                Trace::Curve => points.last().into_iter().for_each(|&end| style.mark(canvas, end, 3.6)),
                Trace::Joined => points.iter().for_each(|&point| style.mark(canvas, point, 3.0)),
                Trace::Scatter => {
                    points.iter().for_each(|&point| style.mark_in(canvas, point, 2.4, style.colour.mix(0.6)));
                    continue;
                }
            }
            if points.len() > 1 {
                canvas.line(points, 1.7, style.colour);
            }
        }
    }
}
