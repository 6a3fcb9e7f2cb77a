//! The charts that plot one quantity against another.

use super::axis::{Axis, decimal, percentage, whole};
use super::plot::{self, Panel, Series, Trace, coordinates};
use super::source::{MOST_GROUPS, Source};
use super::style::{LABEL, MARGIN};
use crate::base::text::{counted, readable_time};
use crate::results::folder::CurvePoint;
use crate::results::report::canvas::Canvas;
use crate::results::report::findings;
use crate::results::report::wording::{group_name, printable};
use crate::results::stats::{Figures, Profile, ProfileCurve, Trend, TrendPoint};

/// The most points in a panel of the scatter plot.
const SCATTER_POINTS: usize = 500;
/// The most points on a fitness curve.
const CURVE_POINTS: usize = 200;
/// A median of fewer attempts is mostly noise.
const FEWEST_IN_A_POINT: usize = 5;

/// Each group's name, with a series for each solver.
fn by_group(
    source: &Source<'_>,
    points: impl Fn(usize, &Figures) -> Vec<(f64, f64)>,
) -> Vec<(String, Vec<Series>)> {
    let series = |group: usize, row: &Figures| Series {
        solver: row.solver_index,
        points: points(group, row).into_iter().map(|(x, y)| (x, Some(y))).collect(),
    };
    let panel = |&group: &usize| {
        let rows = source.summary.groups[group].rows.iter().rev();
        (group_name(&source.summary.manifest, group), rows.map(|row| series(group, row)).collect())
    };
    source.groups.iter().map(panel).collect()
}

/// Panels that share their axes, so that they can be compared by eye.
fn on_shared_axes(
    groups: Vec<(String, Vec<Series>)>,
    limit: Option<f64>,
    axes: impl FnOnce(Vec<f64>, Vec<f64>) -> [(Axis, &'static str); 2],
) -> Vec<Panel> {
    let (xs, mut ys) = coordinates(groups.iter().flat_map(|group| &group.1));
    ys.extend(limit);
    let ([x, y], limit) = (axes(xs, ys), limit.map(|limit| (limit, "limit")));
    groups
        .into_iter()
        .map(|(title, series)| Panel { title, x, y, limit, series, note: String::new() })
        .collect()
}

pub(super) fn cactus(source: &Source<'_>, canvas: &mut Canvas) {
    let groups = by_group(source, |_, row| row.cactus.clone());
    let axes = |_, times| [(Axis::share(), "share of attempts solved"), (Axis::time(times), "time allowed")];
    plot::draw(source.key(), canvas, &on_shared_axes(groups, source.limit_in_reach(), axes), Trace::Curve, 3);
}

pub(super) fn profile(source: &Source<'_>, canvas: &mut Canvas) {
    let curves = || source.profiles().flat_map(|(_, profile)| &profile.curves);
    let x = Axis::factor(curves().flat_map(|curve| &curve.points).map(|point| point.0));
    let panel = |(group, profile): (usize, &Profile)| {
        let series = |curve: &ProfileCurve| Series {
            solver: curve.solver,
            points: curve.points.iter().map(|&(factor, share)| (factor, Some(share))).collect(),
        };
        let mut winners: Vec<_> = profile.curves.iter().filter(|curve| curve.wins > 0.0).collect();
        winners.sort_by(|a, b| b.wins.total_cmp(&a.wins));
        let wins =
            winners.iter().map(|curve| format!("{} {}", source.names[curve.solver], percentage(curve.wins)));
        Panel {
            title: group_name(&source.summary.manifest, group),
            x: (x, "multiple of the best time"),
            y: (Axis::share(), "share solved within it"),
            limit: Some((profile.best_solved, "virtual best")),
            series: profile.curves.iter().rev().map(series).collect(),
            note: format!(
                "Wins in {}: {}. The virtual best solves {}, in {} on average.",
                counted(profile.attempts as u64, "attempt"),
                wins.collect::<Vec<_>>().join(", "),
                percentage(profile.best_solved),
                readable_time(profile.best_mean_ns)
            ),
        }
    };
    plot::draw(source.key(), canvas, &source.profiles().map(panel).collect::<Vec<_>>(), Trace::Stairs, 3);
}

pub(super) fn time_against_nodes(source: &Source<'_>, canvas: &mut Canvas) {
    let each = SCATTER_POINTS / source.styles.len().max(1);
    let groups = by_group(source, |_, row| {
        row.scatter.iter().copied().filter(|point| point.0 > 0.0).take(each).collect()
    });
    let axes = |nodes, times| [(Axis::count(nodes), "nodes"), (Axis::time(times), "time")];
    plot::draw(source.key(), canvas, &on_shared_axes(groups, None, axes), Trace::Scatter, 3);
}

pub(super) fn fitness(source: &Source<'_>, canvas: &mut Canvas) {
    // Older runs, and optimisers that count no nodes, have only generations.
    let is_counted = source.curves.iter().all(|point| point.evaluations.is_some());
    let effort = |point: &CurvePoint| point.evaluations.filter(|_| is_counted).unwrap_or(point.generation);
    let mut groups = by_group(source, |group, row| {
        let own =
            source.curves.iter().filter(|point| (point.group, point.solver) == (group, row.solver_index));
        let mut points: Vec<_> =
            own.map(|point| (effort(point).max(1) as f64, point.mean_conflicts)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let last = points.pop();
        let step =
            |effort: f64| (effort.ln() / last.map_or(1.0, |last| last.0.ln()) * CURVE_POINTS as f64) as usize;
        points.dedup_by_key(|point| step(point.0));
        points.into_iter().chain(last).collect()
    });
    groups.retain(|group| !coordinates(&group.1).0.is_empty());
    let axes = |efforts, conflicts: Vec<f64>| {
        let tops = conflicts.into_iter().map(|conflicts| (conflicts / 5.0).ceil() * 5.0);
        let conflicts = Axis::linear(tops.chain([0.0]), decimal);
        [
            (Axis::count(efforts), if is_counted { "evaluations" } else { "generations" }),
            (conflicts, "conflicts in the best grid"),
        ]
    };
    plot::draw(source.key(), canvas, &on_shared_axes(groups, None, axes), Trace::Curve, 3);
}

/// A panel of trends. `place` turns a point's clues or rating into its place across.
struct TrendPanel<'a> {
    title: String,
    trends: &'a [Trend],
    x_scale: f64,
    x: (fn(f64) -> String, &'static str),
}

impl TrendPanel<'_> {
    fn series(&self, height: fn(&TrendPoint) -> Option<f64>) -> Vec<Series> {
        let series = |trend: &Trend| {
            let fullest = trend.points.iter().map(|point| point.attempts).max().unwrap_or(0);
            let fewest = if fullest >= 4 * FEWEST_IN_A_POINT { FEWEST_IN_A_POINT } else { 1 };
            let points = trend.points.iter().filter(|point| point.attempts >= fewest);
            Series {
                solver: trend.solver,
                points: points.map(|point| (point.x * self.x_scale, height(point))).collect(),
            }
        };
        self.trends.iter().map(series).collect()
    }

    fn panel(&self, series: Vec<Series>, y: (Axis, &'static str), limit: Option<f64>) -> Panel {
        let xs = series.iter().flat_map(|series| &series.points).map(|point| point.0);
        let (x, limit) = ((Axis::linear(xs, self.x.0), self.x.1), limit.map(|limit| (limit, "limit")));
        Panel { title: self.title.clone(), x, y, limit, series, note: String::new() }
    }

    fn of_times(
        &self,
        height: fn(&TrendPoint) -> Option<f64>,
        name: &'static str,
        limit: Option<f64>,
    ) -> Panel {
        let series = self.series(height);
        let axis = Axis::time(coordinates(&series).1.into_iter().chain(limit));
        self.panel(series, (axis, name), limit)
    }

    fn of_medians(&self) -> Panel {
        self.of_times(|point| point.median_ns, "median time", None)
    }
}

fn size_name(side: usize) -> String {
    format!("{side}x{side} grids")
}

pub(super) fn clues(source: &Source<'_>, canvas: &mut Canvas) {
    let panels = source.summary.by_clues.iter().map(|(&side, trends)| {
        TrendPanel { title: size_name(side), trends, x_scale: 1.0, x: (whole, "clues") }.of_medians()
    });
    plot::draw(source.key(), canvas, &panels.collect::<Vec<_>>(), Trace::Joined, 2);
}

pub(super) fn rating(source: &Source<'_>, canvas: &mut Canvas) {
    for (rated_by, trends) in source.summary.by_rating.iter().take(MOST_GROUPS) {
        let title = format!("by {}", printable(rated_by));
        let panel = TrendPanel { title, trends, x_scale: 1.0, x: (decimal, "rating") }.of_medians();
        plot::draw(source.key(), canvas, &[panel], Trace::Joined, 1);
        if let Some(correlations) = findings::correlations(source.summary, trends) {
            canvas.paragraph(&correlations, MARGIN, LABEL);
            canvas.bottom += 12.0;
            canvas.allow_page_break();
        }
    }
}

pub(super) fn givens(source: &Source<'_>, canvas: &mut Canvas) {
    let panels = source.summary.sweeps_of_givens().flat_map(|(side, trends)| {
        let x_scale = (side as f64).powi(-2);
        let sweep =
            TrendPanel { title: size_name(side), trends, x_scale, x: (percentage, "share of cells given") };
        let solved =
            sweep.panel(sweep.series(|point| Some(point.solved_share)), (Axis::share(), "solved"), None);
        [solved, sweep.of_times(|point| point.mean_ns, "mean time spent", source.limit_in_reach())]
    });
    plot::draw(source.key(), canvas, &panels.collect::<Vec<_>>(), Trace::Joined, 2);
}
