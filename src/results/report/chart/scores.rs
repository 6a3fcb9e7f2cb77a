//! The charts of models' scores.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, decimal};
use super::plot::{self, Key, Panel, Series, Trace};
use super::style::{
    self, BLUE, GREY, HEADING, INK, LABEL, MARGIN, NOTE, ORANGE, RULE, Style, TITLE, VERMILION,
};
use crate::base::choice::Choice;
use crate::base::text::percent;
use crate::results::report::canvas::Canvas;
use crate::results::report::wording::printable;
use crate::results::score::{Score, Scores, Verdict};

const COLOURS: [RGBColor; 4] = [BLUE, VERMILION, ORANGE, GREY];

pub(crate) struct ScoreChart {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) caption: &'static str,
    pub(crate) applies: fn(&Scores) -> bool,
    draw: fn(&Scores, &mut Canvas),
}

pub(crate) static SCORE_CHARTS: [ScoreChart; 3] = [
    ScoreChart {
        name: "accuracy",
        title: "Exact accuracy, and how the rest failed",
        caption: "The share of answers of each kind. The figure is the exact accuracy, and the whisker its 95% interval.",
        applies: |_| true,
        draw: accuracy,
    },
    ScoreChart {
        name: "pass-at-k",
        title: "Accuracy with several samples",
        caption: "The chance that one of k samples of a puzzle is a solution.",
        applies: |scores| scores.scores.iter().any(|score| !score.pass_at.is_empty()),
        draw: pass_at_k,
    },
    ScoreChart {
        name: "compute",
        title: "Accuracy against compute",
        caption: "Exact accuracy at each budget, or in bands of answers that cost about the same.",
        applies: |scores| scores.curves.iter().any(|curve| curve.points.len() > 1),
        draw: compute,
    },
];

impl ScoreChart {
    pub(crate) fn canvas(&self, scores: &Scores, mut canvas: Canvas, has_title: bool) -> Canvas {
        if has_title {
            canvas.bottom = MARGIN - 4.0;
            canvas.paragraph(self.title, MARGIN, TITLE);
            canvas.paragraph(self.caption, MARGIN, NOTE);
        }
        canvas.bottom += 4.0;
        (self.draw)(scores, &mut canvas);
        canvas
    }
}

pub(crate) fn model_colour(model: usize) -> String {
    Style::numbered(model, false).css_colour()
}

fn accuracy(scores: &Scores, canvas: &mut Canvas) {
    const ROW: f64 = 20.0;
    let kinds = || Verdict::ALL.iter().map(|verdict| verdict.name()).zip(COLOURS);
    style::legend(canvas, kinds().map(|(name, colour)| (None, Style::swatch(colour), name.to_owned())));
    let names =
        scores.sheets.iter().map(|sheet| canvas.measure(LABEL, &printable(&sheet.name))).fold(0.0, f64::max);
    let (names, end) = (names.min(0.3 * canvas.width), canvas.width - MARGIN);
    let (left, right) = (MARGIN + names + 12.0, end - canvas.measure(LABEL, "99.999%") - 8.0);
    let x = |share: f64| left + share * (right - left);
    for group in scores.scores.chunk_by(|a, b| a.group_index == b.group_index) {
        let heading = printable(&group[0].group);
        canvas.text(
            canvas.fit(HEADING, &heading, end - MARGIN),
            (MARGIN, canvas.bottom + 12.0),
            HEADING,
            HPos::Left,
        );
        canvas.bottom += 24.0;
        for score in group {
            let (y, name) = (canvas.bottom + ROW / 2.0, printable(&score.model));
            canvas.of_solver(score.model_index, |canvas| {
                canvas.text(canvas.fit(LABEL, &name, names + 1.0), (MARGIN, y), LABEL, HPos::Left);
                canvas.text(percent(score.exact_accuracy.value), (end, y), LABEL, HPos::Right);
                let mut from = 0.0;
                for ((kind, colour), share) in kinds().zip(shares(score)).filter(|&(_, share)| share > 0.0) {
                    canvas.of_value(format!("{name}, {heading}: {} {kind}", percent(share)), |canvas| {
                        canvas.rectangle((x(from), y - 6.5), (x(from + share), y + 6.5), colour);
                    });
                    from += share;
                }
                if let Some(ends) = score.exact_accuracy.interval.map(|ends| [x(ends.low), x(ends.high)]) {
                    canvas.line(ends.map(|end| (end, y)), 1.2, INK);
                    ends.into_iter().for_each(|end| canvas.line([(end, y - 4.0), (end, y + 4.0)], 1.2, INK));
                }
            });
            canvas.bottom += ROW;
        }
        canvas.bottom += 4.0;
        canvas.allow_page_break();
    }
    let y = canvas.bottom;
    canvas.line([(left, y), (right, y)], 1.0, RULE);
    for tick in Axis::share().ticks(right - left, |label| canvas.measure(NOTE, label) + 14.0) {
        canvas.line([(x(tick.place), y), (x(tick.place), y + 4.0)], 1.0, RULE);
        canvas.text(tick.label, (x(tick.place), y + 13.0), NOTE, HPos::Center);
    }
    canvas.bottom += 28.0;
}

/// The first is the exact accuracy, even where puzzles have unequal numbers of answers.
fn shares(score: &Score) -> [f64; 4] {
    let (solved, failures) = (score.exact_accuracy.value, (score.answers - score.solved).max(1) as f64);
    let [invalid, incomplete, unreadable] = [score.invalid, score.incomplete, score.unreadable]
        .map(|count| (1.0 - solved) * count as f64 / failures);
    [solved, invalid, incomplete, unreadable]
}

fn pass_at_k(scores: &Scores, canvas: &mut Canvas) {
    let series = |score: &Score| Series {
        solver: score.model_index,
        points: score.pass_at.iter().map(|&(k, share)| (k as f64, Some(share))).collect(),
    };
    let series = scores.scores.iter().filter(|score| score.group_index == 0).map(series).collect();
    lines(scores, canvas, vec![("all puzzles".to_owned(), series)], ["k", "pass@k"], |k| {
        if k.fract() == 0.0 { decimal(k) } else { String::new() }
    });
}

/// A panel for each kind of compute.
fn compute(scores: &Scores, canvas: &mut Canvas) {
    let mut panels: Vec<(String, Vec<Series>)> = Vec::new();
    for curve in &scores.curves {
        let points =
            curve.points.iter().map(|&(amount, _, accuracy)| (amount, Some(accuracy.value))).collect();
        let (title, series) = (printable(&curve.column), Series { solver: curve.model, points });
        match panels.iter_mut().find(|panel| panel.0 == title) {
            Some(panel) => panel.1.push(series),
            None => panels.push((title, vec![series])),
        }
    }
    lines(scores, canvas, panels, ["compute", "exact accuracy"], decimal);
}

fn lines(
    scores: &Scores,
    canvas: &mut Canvas,
    panels: Vec<(String, Vec<Series>)>,
    [across, up]: [&'static str; 2],
    show: fn(f64) -> String,
) {
    let panel = |(title, series): (String, Vec<Series>)| {
        let xs = plot::coordinates(&series).0;
        let (least, most) = xs.iter().fold((f64::MAX, 0.0), |(least, most), &x| (x.min(least), x.max(most)));
        let x = if least > 0.0 && most > 20.0 * least { Axis::count(xs) } else { Axis::linear(xs, show) };
        Panel { title, x: (x, across), y: (Axis::share(), up), limit: None, series, note: String::new() }
    };
    let order = Vec::from_iter(0..scores.sheets.len());
    let styles = Vec::from_iter(order.iter().map(|&model| Style::numbered(model, false)));
    let names = Vec::from_iter(scores.sheets.iter().map(|sheet| printable(&sheet.name)));
    let key = Key { order: &order, styles: &styles, names: &names, greyscale: false };
    plot::draw(key, canvas, &Vec::from_iter(panels.into_iter().map(panel)), Trace::Joined, 2);
}
