//! The layout of charts that follow costs across named steps: a panel each for time, nodes and failures,
//! with a name at the end of every line.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::style::{GRID, HEADING, LABEL, MARGIN, NOTE, RULE, Style};
use crate::base::text::{percent, readable_time};
use crate::results::report::canvas::{Canvas, Font, Point};
use crate::results::report::wording::amount;

/// From this width, the time stands beside the other two panels.
const SIDE_BY_SIDE: f64 = 600.0;
const GAP: f64 = 18.0;
/// The room for a panel's heading.
const HEAD: f64 = 28.0;
/// The room for a line of names.
const LEADING: f64 = 13.0;
const NAME: Font = Font { colour: LABEL.colour, ..NOTE };

/// What one solver spent at one step.
pub(super) struct Cost {
    pub(super) solver: usize,
    pub(super) time_ns: Option<f64>,
    pub(super) nodes: Option<f64>,
    pub(super) failed: f64,
    /// Whether a limit cut attempts short, which makes the means lower bounds.
    pub(super) is_bound: bool,
}

pub(super) struct Line {
    pub(super) name: String,
    pub(super) style: Style,
    /// `None` if the line joins several solvers.
    pub(super) solver: Option<usize>,
    /// One for each step.
    pub(super) costs: Vec<Option<Cost>>,
}

pub(super) struct StepChart {
    /// Empty if the steps say it all.
    pub(super) heading: String,
    pub(super) steps: Vec<String>,
    /// The best first.
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Time,
    Nodes,
    Failures,
}

impl Measure {
    fn name(self) -> &'static str {
        match self {
            Self::Time => "mean time",
            Self::Nodes => "mean nodes",
            Self::Failures => "failure rate",
        }
    }

    fn of(self, cost: &Cost) -> Option<f64> {
        match self {
            Self::Failures => Some(cost.failed),
            // How soon a solver gave up on everything says nothing of the cost of solving.
            _ if cost.failed == 1.0 && !cost.is_bound => None,
            Self::Time => cost.time_ns,
            Self::Nodes => cost.nodes.filter(|&nodes| nodes > 0.0),
        }
    }

    fn words(self, cost: &Cost, value: f64) -> String {
        let figure = match self {
            Self::Failures => return format!("{} {}", self.name(), percent(value)),
            Self::Time => readable_time(value),
            Self::Nodes => amount(value),
        };
        let failed =
            if cost.failed > 0.0 { format!(", {} failed", percent(cost.failed)) } else { String::new() };
        format!("{} {}{figure}{failed}", self.name(), if cost.is_bound { "> " } else { "" })
    }
}

impl StepChart {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        canvas.paragraph(&self.heading, MARGIN, HEADING);
        let (room, top) = (canvas.width - 2.0 * MARGIN, canvas.bottom);
        let panel = |canvas: &mut Canvas, measure, corner, size| {
            Panel::new(self, canvas, measure, corner, size).draw(canvas)
        };
        canvas.bottom = if canvas.width >= SIDE_BY_SIDE {
            let (width, unit) = ((room - GAP) / 2.0, room / 10.0);
            let left = MARGIN + width + GAP;
            let middle = panel(canvas, Measure::Nodes, (left, top), (width, 2.3 * unit));
            let bottom = panel(canvas, Measure::Failures, (left, middle.1), (width, 1.3 * unit));
            panel(canvas, Measure::Time, (MARGIN, top), (width, bottom.0 - top - HEAD)).1.max(bottom.1)
        } else {
            let heights = [(Measure::Time, 0.58), (Measure::Nodes, 0.4), (Measure::Failures, 0.24)];
            let stack =
                |top, (measure, height)| panel(canvas, measure, (MARGIN, top), (room, height * room)).1;
            heights.into_iter().fold(top, stack)
        };
        canvas.allow_page_break();
    }
}

/// A panel in its place.
struct Panel<'a> {
    chart: &'a StepChart,
    measure: Measure,
    axis: Axis,
    corner: Point,
    width: f64,
    /// The corners of the frame.
    from: Point,
    to: Point,
}

impl<'a> Panel<'a> {
    fn new(
        chart: &'a StepChart,
        canvas: &Canvas,
        measure: Measure,
        corner: Point,
        (width, height): Point,
    ) -> Self {
        let costs = chart.lines.iter().flat_map(|line| line.costs.iter().flatten());
        let values = costs.filter_map(|cost| measure.of(cost));
        let axis = match measure {
            Measure::Time => Axis::time(values),
            Measure::Nodes => Axis::count(values),
            Measure::Failures => Axis::share(),
        };
        let names = chart.lines.iter().map(|line| canvas.measure(NAME, &line.name));
        let names = names.fold(canvas.measure(NOTE, "the rest"), f64::max).min(0.36 * width);
        let from = (corner.0 + canvas.measure(NOTE, "100 ms") + 7.0, corner.1 + HEAD);
        let mut panel =
            Self { chart, measure, axis, corner, width, from, to: (corner.0 + width - names - 21.0, 0.0) };
        panel.to.1 = from.1 + height.max((panel.named().count() + 1) as f64 * LEADING);
        panel
    }

    /// The lines that get a name: among failure rates, only those that leave 0.
    fn named(&self) -> impl Iterator<Item = &'a Line> + use<'a, '_> {
        let shows = |cost: &Cost| self.measure.of(cost).is_some_and(|value| value > 0.0);
        self.chart.lines.iter().filter(move |line| line.costs.iter().flatten().any(shows))
    }

    fn x(&self, step: usize) -> f64 {
        let (first, last) = (self.from.0 + 12.0, self.to.0 - 8.0);
        first + (last - first) * step as f64 / (self.chart.steps.len() - 1) as f64
    }

    fn y(&self, place: f64) -> f64 {
        self.to.1 - 7.0 - place * (self.to.1 - self.from.1 - 12.0)
    }

    /// A line's points, with a gap at each step that has none.
    fn points(&self, line: &'a Line) -> Vec<Option<(Point, String, &'a Cost)>> {
        let point = |(step, cost): (usize, &'a Option<Cost>)| {
            let (cost, value) = cost.as_ref().and_then(|cost| Some((cost, self.measure.of(cost)?)))?;
            let place = format!("{} {}", self.chart.heading, self.chart.steps[step]);
            let words = format!("{}, {}: {}", line.name, place.trim_start(), self.measure.words(cost, value));
            Some(((self.x(step), self.y(self.axis.place(value))), words, cost))
        };
        line.costs.iter().enumerate().map(point).collect()
    }

    /// Returns the depths at which the frame and the whole panel end.
    fn draw(&self, canvas: &mut Canvas) -> (f64, f64) {
        let font = if self.chart.heading.is_empty() { HEADING } else { LABEL };
        canvas.text(self.measure.name(), (self.corner.0, self.corner.1 + 12.0), font, HPos::Left);
        for tick in self.axis.ticks(self.to.1 - self.from.1, |_| 20.0) {
            let y = self.y(tick.place);
            canvas.line([(self.from.0, y), (self.to.0, y)], 1.0, GRID);
            canvas.text(tick.label, (self.from.0 - 5.0, y), NOTE, HPos::Right);
        }
        canvas.line([(self.from.0, self.to.1), self.to], 1.0, RULE);
        self.name_lines(canvas);
        for line in self.chart.lines.iter().rev() {
            canvas.of_solver(line.solver, |canvas| self.trace(canvas, line));
        }
        (self.to.1, self.name_steps(canvas) + 12.0)
    }

    fn trace(&self, canvas: &mut Canvas, line: &'a Line) {
        let points = self.points(line);
        for stretch in points.split(Option::is_none) {
            line.style.line(canvas, stretch.iter().flatten().map(|point| point.0).collect());
        }
        for (at, words, cost) in points.into_iter().flatten() {
            let is_hollow = cost.failed > 0.0 && self.measure != Measure::Failures;
            let mark = if is_hollow { Style::mark_hollow } else { Style::mark };
            canvas.of_solver(line.solver.is_none().then_some(cost.solver), |canvas| {
                canvas.of_value(words, |canvas| {
                    mark(line.style, canvas, at, if is_hollow { 4.2 } else { 3.6 })
                });
            });
        }
    }

    fn name_lines(&self, canvas: &mut Canvas) {
        let end = |line: &'a Line| Some((self.points(line).into_iter().flatten().last()?.0, Some(line)));
        let mut ends: Vec<_> = self.named().filter_map(end).collect();
        let rest = if ends.is_empty() { "none" } else { "the rest" };
        if ends.is_empty() || (self.measure == Measure::Failures && ends.len() < self.chart.lines.len()) {
            ends.push(((self.to.0, self.y(0.0)), None));
        }
        ends.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
        let depths = spread(ends.iter().map(|end| end.0.1), [self.from.1, self.to.1 - 3.0]);
        let left = self.to.0 + 21.0;
        for ((end, line), y) in ends.into_iter().zip(depths) {
            let Some(line) = line else {
                canvas.text(rest, (left, y), NOTE, HPos::Left);
                continue;
            };
            canvas.of_solver(line.solver, |canvas| {
                canvas.dashed([end, (self.to.0 - 2.0, end.1), (left - 13.0, y)], 0.8, &[1.5, 1.5], RULE);
                line.style.mark(canvas, (left - 8.0, y), 3.2);
                let name = canvas.fit(NAME, &line.name, self.corner.0 + self.width - left + 0.01);
                canvas.text(name, (left, y), NAME, HPos::Left);
            });
        }
    }

    /// In one row if they fit, or else two, and if need be only some. Returns where they end.
    fn name_steps(&self, canvas: &mut Canvas) -> f64 {
        let (steps, pitch) = (&self.chart.steps, self.x(1) - self.x(0));
        let room = 2.0 * (self.x(0) - self.corner.0).min(self.corner.0 + self.width - self.to.0);
        let names: Vec<_> = steps.iter().map(|step| canvas.fit(NOTE, step, room)).collect();
        let needed =
            |two: &[String]| f64::midpoint(canvas.measure(NOTE, &two[0]), canvas.measure(NOTE, &two[1]));
        let rows = if names.windows(2).all(|two| needed(two) + 5.0 <= pitch) { 1 } else { 2 };
        let widest = names.iter().map(|name| canvas.measure(NOTE, name)).fold(0.0, f64::max) + 5.0;
        let every = if rows == 1 { 1 } else { (widest / pitch / 2.0).ceil() as usize };
        for (step, name) in names.into_iter().enumerate() {
            let (x, row) = (self.x(step), (step / every % rows) as f64);
            canvas.line([(x, self.to.1), (x, self.to.1 + 4.0)], 1.0, RULE);
            if step % every == 0 {
                canvas.text(name, (x, self.to.1 + 12.0 + row * LEADING), NAME, HPos::Center);
            }
        }
        self.to.1 + 5.0 + rows as f64 * LEADING
    }
}

/// Depths a line apart, within `ends`, as near as can be to the rising depths that are wanted.
fn spread(wanted: impl Iterator<Item = f64>, ends: [f64; 2]) -> Vec<f64> {
    // Runs of names that touch: the depth of the first, and how many. A run centres on what its names want.
    let mut runs: Vec<(f64, f64)> = Vec::new();
    for depth in wanted {
        let (mut top, mut count) = (depth, 1.0);
        let within = |top: f64, count: f64| top.min(ends[1] - (count - 1.0) * LEADING).max(ends[0]);
        while let Some((above, more)) =
            runs.pop_if(|&mut (above, more)| within(above, more) + more * LEADING > within(top, count))
        {
            (top, count) = ((above * more + (top - more * LEADING) * count) / (more + count), more + count);
        }
        runs.push((within(top, count), count));
    }
    runs.into_iter()
        .flat_map(|(top, count)| (0..count as u32).map(move |row| top + f64::from(row) * LEADING))
        .collect()
}
