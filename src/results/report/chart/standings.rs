//! The charts that set the solvers' figures side by side: times, failures, nodes and memory.

use plotters::style::{RGBColor, WHITE};

use super::axis::Axis;
use super::rows::{Reading, RowChart, Track};
use super::source::Source;
use super::style::{self, BLUE, GREEN, GREY, INK, ORANGE, PINK, RULE, SKY, Style, VERMILION, tint};
use crate::base::text::{percent, thousands};
use crate::results::folder::Status;
use crate::results::report::canvas::Canvas;
use crate::results::report::columns::Column;
use crate::results::report::wording::{self, amount};
use crate::results::stats::{Figures, Time};

const CAUSES: [(Status, RGBColor); 8] = [
    (Status::Timeout, ORANGE),
    (Status::NodeLimit, BLUE),
    (Status::MemoryLimit, GREY),
    (Status::Stuck, SKY),
    (Status::Unconfirmed, GREEN),
    (Status::Crashed, PINK),
    (Status::Wrong, VERMILION),
    (Status::Unsupported, RULE),
];

pub(super) fn time(source: &Source<'_>, canvas: &mut Canvas) {
    let time_of =
        |row: &Figures| row.mean.filter(|_| !row.disqualified && (row.successes > 0 || row.is_censored()));
    let read = |row: &Figures| Reading {
        figure: time_of(row).map(|_| Column::Mean.cell(source.summary, row).text).unwrap_or_default(),
        remark: match row.successes {
            _ if row.disqualified => "disqualified".to_owned(),
            0 => format!("solved none of {}", thousands(row.attempts)),
            _ if row.attempts < 10 => format!("solved {} of {}", row.successes, row.attempts),
            all if all == row.attempts => format!("solved all {}", thousands(all)),
            _ => format!("solved {} of {}", percent(row.solved_share()), thousands(row.attempts)),
        },
    };
    let mark = |canvas: &mut Canvas, row: &Figures, track: &Track| {
        let (Some(time), style) = (time_of(row), source.styles[row.solver_index]) else { return };
        if row.failures() > 0 {
            track.bar(canvas, [0.0, time.value], 1.5, tint(style.colour, 0.4));
            return style.mark_hollow(canvas, track.at(time.value), 5.0);
        }
        track.bar(canvas, [0.0, time.value], 4.0, tint(style.colour, 0.3));
        if let Some(interval) = time.interval {
            whisker(canvas, track, [interval.low, interval.high], style.colour);
        }
        style.mark(canvas, track.at(time.value), 5.0);
    };
    let times = source.rows().filter_map(time_of);
    let ends = times.flat_map(|time| time.interval.map_or([time.value; 2], |ends| [ends.low, ends.high]));
    RowChart { measure: "mean time", axis: Axis::time(ends), limit: None, read: &read, mark: &mark }
        .draw(source, canvas);
}

fn whisker(canvas: &mut Canvas, track: &Track, ends: [f64; 2], colour: RGBColor) {
    let [from, to] = ends.map(|value| track.at(value));
    canvas.line([from, to], 1.2, colour);
    for (x, y) in [from, to] {
        canvas.line([(x, y - 2.5), (x, y + 2.5)], 1.2, colour);
    }
}

/// The minimum, the three quartiles and the maximum.
fn five_numbers(row: &Figures) -> Option<[Time; 5]> {
    let [least, lower, upper] = row.spread?;
    Some([least, lower, row.median?.value, upper, row.max?])
}

pub(super) fn distribution(source: &Source<'_>, canvas: &mut Canvas) {
    let read = |row: &Figures| Reading {
        figure: row.median.map(|median| wording::time(median.value)).unwrap_or_default(),
        remark: match row.failures() {
            _ if row.median.is_none() => "timed by the chunk".to_owned(),
            0 => String::new(),
            _ => format!("{} failed", percent(1.0 - row.solved_share())),
        },
    };
    let mark = |canvas: &mut Canvas, row: &Figures, track: &Track| {
        let Some(times) = five_numbers(row).filter(|_| row.successes > 0) else { return };
        // Failed attempts are slower than any success, so they lie beyond the axis.
        let [least, lower, median, upper, most] = times.map(|time| time.exact().unwrap_or(f64::INFINITY));
        let colour = source.styles[row.solver_index].colour;
        let slowest = row.cactus.last().map_or(most, |point| point.1);
        if row.failures() > 0 {
            let (x, y) = track.at(most);
            track.bar(canvas, [slowest, most], 1.2, tint(colour, 0.3));
            canvas.polygon(vec![(x + 1.0, y - 3.5), (x + 7.0, y), (x + 1.0, y + 3.5)], colour);
        }
        whisker(canvas, track, [least, slowest], colour);
        if lower.is_finite() {
            track.bar(canvas, [lower, upper], 11.0, WHITE);
            track.bar(canvas, [lower, upper], 11.0, tint(colour, 0.45));
        }
        if median.is_finite() {
            let (x, y) = track.at(median);
            canvas.rectangle((x - 1.25, y - 6.5), (x + 1.25, y + 6.5), colour);
        }
    };
    let limit = source.limit_in_reach();
    let times = source.rows().flat_map(|row| &row.cactus).map(|point| point.1);
    RowChart {
        measure: "median time",
        axis: Axis::time(times.chain(limit)),
        limit,
        read: &read,
        mark: &mark,
    }
    .draw(source, canvas);
}

pub(super) fn failures(source: &Source<'_>, canvas: &mut Canvas) {
    let occurs = |status| source.rows().any(|row| row.count(status) > 0 && !row.is_unsupported());
    let mut causes: Vec<_> = CAUSES.into_iter().filter(|&(status, _)| occurs(status)).collect();
    if source.greyscale {
        let step = 150 / causes.len().saturating_sub(1).max(1) as u8;
        let greys = (0..).map(|index| 215 - index * step).map(|grey| RGBColor(grey, grey, grey));
        causes.iter_mut().zip(greys).for_each(|(cause, grey)| cause.1 = grey);
    }
    style::legend(
        canvas,
        causes.iter().map(|&(status, colour)| (None, Style::swatch(colour), wording::status(status))),
    );
    let read = |row: &Figures| Reading {
        figure: percent(1.0 - row.solved_share()),
        remark: format!("{} of {}", thousands(row.failures()), thousands(row.attempts)),
    };
    let mark = |canvas: &mut Canvas, row: &Figures, track: &Track| {
        let mut from = 0.0;
        for &(status, colour) in causes.iter().filter(|&&(status, _)| row.count(status) > 0) {
            let to = from + row.count(status) as f64 / row.attempts as f64;
            track.bar(canvas, [from, to], 12.0, colour);
            from = to;
        }
        let interval = row.failure_rate.and_then(|rate| rate.interval);
        if let Some(interval) = interval.filter(|interval| interval.high - interval.low > 0.004) {
            whisker(canvas, track, [interval.low, interval.high], INK);
        }
    };
    RowChart { measure: "failure rate", axis: Axis::share(), limit: None, read: &read, mark: &mark }
        .draw(source, canvas);
}

pub(super) fn nodes(source: &Source<'_>, canvas: &mut Canvas) {
    // A rare guess would stretch the axis over decades that hold nothing else.
    let plotted = |figure: Option<f64>| figure.filter(|&mean| mean >= 0.1);
    let read = |row: &Figures| {
        let parts = [(row.guesses, "guesses"), (row.trials, "trials")];
        let parts = parts.into_iter().filter_map(|(mean, noun)| Some(format!("{} {noun}", amount(mean?))));
        Reading {
            figure: Column::Nodes.cell(source.summary, row).text,
            remark: parts.collect::<Vec<_>>().join(", "),
        }
    };
    let mark = |canvas: &mut Canvas, row: &Figures, track: &Track| {
        let style = source.styles[row.solver_index];
        if let Some(nodes) = plotted(row.nodes) {
            track.bar(canvas, [0.0, nodes], 4.0, tint(style.colour, 0.3));
            style.mark(canvas, track.at(nodes), 5.0);
        }
        if let Some(guesses) = plotted(row.guesses) {
            canvas.disc(track.at(guesses), 3.2, INK);
            canvas.disc(track.at(guesses), 2.1, WHITE);
        }
        if let Some((x, y)) = plotted(row.trials).map(|trials| track.at(trials)) {
            [-3.0, 3.0]
                .into_iter()
                .for_each(|dy| canvas.line([(x - 3.0, y - dy), (x + 3.0, y + dy)], 1.4, GREY));
        }
    };
    let counts = source.rows().flat_map(|row| [row.nodes, row.guesses, row.trials]).filter_map(plotted);
    RowChart { measure: "mean nodes", axis: Axis::count(counts), limit: None, read: &read, mark: &mark }
        .draw(source, canvas);
}

pub(super) fn memory(source: &Source<'_>, canvas: &mut Canvas) {
    let peak = |row: &Figures| row.peak_bytes.filter(|&bytes| bytes > 0).map(|bytes| bytes as f64);
    let read = |row: &Figures| Reading {
        figure: Column::Memory.cell(source.summary, row).text,
        remark: match (row.peak_bytes, source.summary.manifest.solvers[row.solver_index].is_in_process()) {
            (None, _) => "not measured",
            (_, true) => "heap",
            (_, false) => "whole process",
        }
        .to_owned(),
    };
    let mark = |canvas: &mut Canvas, row: &Figures, track: &Track| {
        let (Some(bytes), style) = (peak(row), source.styles[row.solver_index]) else { return };
        track.bar(canvas, [0.0, bytes], 4.0, tint(style.colour, 0.3));
        style.mark(canvas, track.at(bytes), 5.0);
    };
    let axis = Axis::bytes(source.rows().filter_map(peak));
    RowChart { measure: "peak memory", axis, limit: None, read: &read, mark: &mark }.draw(source, canvas);
}
