//! The layout of charts that plot one quantity against another, in a grid of panels.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::style::{self, GRID, HEADING, MARGIN, MUTED, NOTE, RULE, Style};
use crate::results::report::canvas::{Canvas, Point};

const NARROWEST_PANEL: f64 = 260.0;
/// More solvers than this need wider panels.
const CROWD: usize = 10;
const GAP: f64 = 22.0;
/// The room for the labels of the upright axis.
const GUTTER: f64 = 48.0;
/// The room that keeps markers at the ends of an axis inside the frame.
const INSET: f64 = 6.0;
/// The most markers on a curve.
const MARKERS: usize = 5;
pub(super) const LIMIT_DASHES: &[f32] = &[4.5, 3.5];

#[derive(Clone, Copy)]
pub(super) enum Trace {
    /// A line with a few markers.
    Curve,
    /// The same, level from each point to the next and on to the edge.
    Stairs,
    /// A line with a marker at every point.
    Joined,
    Scatter,
}

/// How each solver or model is shown.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    /// The order of the legend.
    pub(super) order: &'a [usize],
    pub(super) styles: &'a [Style],
    pub(super) names: &'a [String],
    pub(super) greyscale: bool,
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
    /// A height to mark, and its name.
    pub(super) limit: Option<(f64, &'static str)>,
    pub(super) series: Vec<Series>,
    /// Words to go under it.
    pub(super) note: String,
}

/// Every coordinate of the series that is drawn: the xs and the ys.
pub(super) fn coordinates<'a>(series: impl IntoIterator<Item = &'a Series>) -> (Vec<f64>, Vec<f64>) {
    series.into_iter().flat_map(|series| &series.points).filter_map(|&(x, y)| Some((x, y?))).unzip()
}

/// Draws a key to the solvers that appear, and the panels, at most `most_across` in a row.
pub(super) fn draw(key: Key<'_>, canvas: &mut Canvas, panels: &[Panel], trace: Trace, most_across: usize) {
    let all = || panels.iter().flat_map(|panel| &panel.series);
    let appears =
        |solver: usize| all().any(|series| series.solver == solver && !coordinates([series]).0.is_empty());
    let solvers = key.order.iter().copied().filter(|&solver| appears(solver));
    style::legend(
        canvas,
        solvers.map(|solver| (Some(solver), key.styles[solver], key.names[solver].clone())),
    );
    let room = canvas.width - 2.0 * MARGIN + GAP;
    let most_across = if key.styles.len() > CROWD { most_across.min(2) } else { most_across };
    let fitting = ((room / (NARROWEST_PANEL + GAP)) as usize).min(most_across).min(panels.len()).max(1);
    // Four panels stand better as two rows of two than as three and one.
    let across = panels.len().div_ceil(panels.len().div_ceil(fitting).max(1)).max(1);
    let width = room / across as f64 - GAP;
    let height = match panels.len() {
        _ if coordinates(all()).0.is_empty() => 120.0,
        _ if canvas.print.is_some() => (width * 0.42).max(130.0),
        ..=3 => (width * 0.6).clamp(280.0, 380.0),
        _ => (width * 0.7).clamp(220.0, 380.0),
    };
    for row in panels.chunks(across) {
        let top = canvas.bottom;
        for (index, panel) in row.iter().enumerate() {
            let left = MARGIN + index as f64 * (width + GAP);
            canvas.text(canvas.fit(HEADING, &panel.title, width), (left, top + 12.0), HEADING, HPos::Left);
            canvas.text(panel.y.1, (left, top + 30.0), NOTE, HPos::Left);
            let frame = Frame {
                panel,
                from: (left + GUTTER, top + 44.0),
                to: (left + width - 14.0, top + 44.0 + height),
            };
            frame.backdrop(canvas);
            for series in &panel.series {
                canvas.of_solver(series.solver, |canvas| frame.trace(key, canvas, series, trace));
            }
            let end = canvas.wrapped(&panel.note, (left, frame.to.1 + 40.0), width, NOTE);
            canvas.bottom = canvas.bottom.max(end + 6.0);
        }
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
        for tick in panel.y.0.ticks(bottom - top, |_| 22.0) {
            let y = self.y(tick.place);
            canvas.line([(left, y), (right, y)], 1.0, GRID);
            canvas.text(tick.label, (left - 6.0, y), NOTE, HPos::Right);
        }
        for tick in panel.x.0.ticks(right - left, |label| canvas.measure(NOTE, label) + 14.0) {
            let x = self.x(tick.place);
            canvas.line([(x, bottom), (x, bottom + 4.0)], 1.0, RULE);
            canvas.text(tick.label, (x, bottom + 13.0), NOTE, HPos::Center);
        }
        if let Some((limit, name)) = panel.limit {
            let y = self.y(panel.y.0.place(limit));
            canvas.dashed([(left, y), (right, y)], 1.0, LIMIT_DASHES, MUTED);
            canvas.text(name, (right, y - 9.0), NOTE, HPos::Right);
        }
        if coordinates(&panel.series).0.is_empty() {
            canvas.text("nothing solved to show", (middle, self.y(0.55)), NOTE, HPos::Center);
        }
    }

    fn trace(&self, key: Key<'_>, canvas: &mut Canvas, series: &Series, trace: Trace) {
        let (Panel { title, x: across, y: up, .. }, style) = (self.panel, key.styles[series.solver]);
        let place = |&(x, y): &Point| (self.x(across.0.place(x)), self.y(up.0.place(y)));
        for stretch in series.points.split(|point| point.1.is_none()) {
            let mut values: Vec<Point> = stretch.iter().filter_map(|&(x, y)| Some((x, y?))).collect();
            let mut line: Vec<Point> = values.iter().map(place).collect();
            match trace {
                Trace::Scatter => line.clear(),
                Trace::Joined => {}
                Trace::Curve => values = sparse(&values, &line),
                Trace::Stairs => {
                    values = sparse(&values, &line);
                    let ends = line.iter().skip(1).map(|point| point.0).chain([self.x(1.0)]);
                    line = line.iter().zip(ends).flat_map(|(&from, end)| [from, (end, from.1)]).collect();
                    let foot = line.first().map(|first| (first.0, self.y(0.0)));
                    line.splice(..0, foot.filter(|foot| foot.0 > self.x(0.0)));
                }
            }
            style.line(canvas, line);
            let (style, radius) = if matches!(trace, Trace::Scatter) {
                (style.faded(if key.greyscale { 1.0 } else { 0.6 }), 2.4)
            } else {
                (style, 3.0)
            };
            for value @ (x, y) in values {
                let (name, x, y) = (&key.names[series.solver], across.0.words(x), up.0.words(y));
                let words = format!("{name}, {title}: {} {x}, {} {y}", across.1, up.1);
                canvas.of_value(words, |canvas| style.mark(canvas, place(&value), radius));
            }
        }
    }
}

/// A few of a curve's values, with both its ends, spaced evenly along the `line` that shows them.
fn sparse(values: &[Point], line: &[Point]) -> Vec<Point> {
    let mut lengths = vec![0.0];
    for two in line.windows(2) {
        lengths.push(lengths[lengths.len() - 1] + (two[1].0 - two[0].0).hypot(two[1].1 - two[0].1));
    }
    let length = lengths[lengths.len() - 1];
    let at = |marker: usize| {
        lengths.partition_point(|&along| along < marker as f64 / (MARKERS - 1) as f64 * length)
    };
    let mut chosen: Vec<Point> = (0..MARKERS).filter_map(|marker| values.get(at(marker)).copied()).collect();
    chosen.dedup();
    chosen
}
