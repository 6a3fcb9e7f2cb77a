//! The head-to-head matrix.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::source::Source;
use super::style::{self, BLUE, HEADING, INK, LABEL, MARGIN, MUTED, NOTE, ORANGE, Style, tint};
use crate::results::report::canvas::{Canvas, Font, Point};
use crate::results::report::wording::{group_name, solver_name};
use crate::results::stats::{Pair, Pairs, Verdict};

const GAP: f64 = 24.0;
/// A cell this wide holds any figure.
const ROOMY_CELL: f64 = 38.0;
const WIDEST_CELL: f64 = 90.0;
/// Beyond this many groups, or solvers, only the matrix over all groups is drawn.
const MOST_APART: (usize, usize) = (5, 8);
/// Beyond this many solvers, only the best are shown.
const MOST_SOLVERS: usize = 24;
const UNDECIDED: RGBColor = RGBColor(0xf0, 0xf1, 0xf3);

struct Matrix {
    solvers: Vec<usize>,
    /// Whether rows are named; if not, a key gives the name for each number.
    named: bool,
    label_width: f64,
    cell: (f64, f64),
}

pub(super) fn head_to_head(source: &Source<'_>, canvas: &mut Canvas) {
    let (summary, manifest) = (source.summary, &source.summary.manifest);
    let solvers: Vec<usize> = summary.order.iter().copied().take(MOST_SOLVERS).collect();
    let title = if summary.groups.len() == 1 { group_name(manifest, 0) } else { "all puzzles".to_owned() };
    let mut panels = vec![(title, &summary.pooled)];
    if (2..=MOST_APART.0).contains(&summary.groups.len()) && solvers.len() <= MOST_APART.1 {
        panels.extend(
            summary.groups.iter().enumerate().map(|(group, all)| (group_name(manifest, group), &all.pairs)),
        );
    }
    let room = canvas.width - 2.0 * MARGIN;
    let names = solvers.iter().map(|&solver| LABEL.width(&solver_name(manifest, solver))).fold(0.0, f64::max);
    let (count, numbers) = (solvers.len() as f64, if solvers.len() < 10 { 14.0 } else { 22.0 });
    let named = numbers + names + 8.0 + count * ROOMY_CELL <= room;
    let label_width = numbers + if named { names + 8.0 } else { 0.0 };
    let across =
        if panels.len() > 1 && 2.0 * (label_width + count * ROOMY_CELL) + GAP <= room { 2 } else { 1 };
    let width = (room + GAP) / across as f64 - GAP;
    let cell_width = ((width - label_width) / count).min(WIDEST_CELL);
    let matrix = Matrix { solvers, named, label_width, cell: (cell_width, cell_width.clamp(16.0, 27.0)) };
    matrix.key(source, canvas);
    for row in panels.chunks(across) {
        for (index, (title, pairs)) in row.iter().enumerate() {
            let corner = (MARGIN + index as f64 * (width + GAP), canvas.bottom);
            canvas.text(HEADING.fit(title, width), (corner.0, corner.1 + 12.0), HEADING, HPos::Left);
            matrix.draw(source, canvas, pairs, (corner.0, corner.1 + 40.0));
        }
        canvas.bottom += 40.0 + count * matrix.cell.1 + 16.0;
        canvas.allow_page_break();
    }
}

impl Matrix {
    fn key(&self, source: &Source<'_>, canvas: &mut Canvas) {
        let outcomes = [
            (tint(BLUE, 0.5), "row wins"),
            (tint(ORANGE, 0.6), "column wins"),
            (style::GRID, "inconclusive, or too few to test"),
        ];
        style::legend(canvas, outcomes.map(|(colour, meaning)| (Style::swatch(colour), meaning.to_owned())));
        if !self.named {
            let name = |solver| solver_name(&source.summary.manifest, solver);
            let numbered = self.solvers.iter().zip(1..);
            style::legend(
                canvas,
                numbered
                    .map(|(&solver, number)| (source.styles[solver], format!("{number} {}", name(solver)))),
            );
        }
    }

    fn draw(&self, source: &Source<'_>, canvas: &mut Canvas, pairs: &Pairs, (left, top): Point) {
        let (width, height) = self.cell;
        let name = |solver| solver_name(&source.summary.manifest, solver);
        let headed = self.solvers.iter().all(|&solver| NOTE.width(&name(solver)) < width - 4.0);
        let number = Font { size: NOTE.size.min(width * 0.7), ..NOTE };
        for (index, &solver) in self.solvers.iter().enumerate() {
            let y = top + (index as f64 + 0.5) * height;
            let heading = if headed { name(solver) } else { (index + 1).to_string() };
            canvas.text(
                heading,
                (left + self.label_width + (index as f64 + 0.5) * width, top - 9.0),
                number,
                HPos::Center,
            );
            if !(headed && self.named) {
                canvas.text((index + 1).to_string(), (left, y), NOTE, HPos::Left);
            }
            if self.named {
                canvas.text(name(solver), (left + self.label_width - 8.0, y), LABEL, HPos::Right);
            }
            for (column, &rival) in self.solvers.iter().enumerate() {
                let x = left + self.label_width + (column as f64 + 0.5) * width;
                match pairs.between(solver, rival) {
                    Some(pair) => self.cell(canvas, &pair, (x, y)),
                    None if solver == rival => source.styles[solver].mark(canvas, (x, y), 3.5),
                    None => canvas.text("–", (x, y), NOTE, HPos::Center),
                }
            }
        }
    }

    fn cell(&self, canvas: &mut Canvas, pair: &Pair, (x, y): Point) {
        let ratio = pair.speedup.map(|speed| speed.value);
        let by_speed = 0.14 + 0.12 * ratio.map_or(0.0, |ratio| ratio.log10().abs().min(3.0));
        let by_lead =
            0.25 + 0.3 * (pair.solved[0].abs_diff(pair.solved[1]) as f64 / pair.shared as f64).sqrt();
        let (fill, text) = match pair.verdict() {
            Verdict::SolvesMore => (tint(BLUE, by_lead), lead(pair)),
            Verdict::SolvesFewer | Verdict::NewFaults => (tint(ORANGE, by_lead * 1.2), lead(pair)),
            Verdict::Faster => (tint(BLUE, by_speed), speed(ratio)),
            Verdict::Slower => (tint(ORANGE, by_speed * 1.2), speed(ratio)),
            Verdict::Inconclusive | Verdict::Untested => (UNDECIDED, speed(ratio)),
        };
        let (reach_x, reach_y) = (self.cell.0 / 2.0 - 1.0, self.cell.1 / 2.0 - 1.0);
        canvas.rectangle((x - reach_x, y - reach_y), (x + reach_x, y + reach_y), fill);
        let font = Font { colour: if fill == UNDECIDED { MUTED } else { INK }, ..NOTE };
        let sizes = [11.0, 10.0, 9.0, 8.0].map(|size| Font { size, ..font });
        let widest =
            sizes.into_iter().find(|font| font.width("+100%").max(font.width(&text)) <= 2.0 * reach_x - 3.0);
        if let Some(font) = widest {
            canvas.text(text, (x, y), font, HPos::Center);
        }
    }
}

/// How many more of the shared attempts the row solved, as a share of them.
fn lead(pair: &Pair) -> String {
    let points = 100.0 * pair.solved[0].abs_diff(pair.solved[1]) as f64 / pair.shared as f64;
    let sign = if pair.solved[0] > pair.solved[1] { '+' } else { '−' };
    match points {
        ..0.95 => format!("{sign}{:.1}%", points.max(0.1)),
        _ => format!("{sign}{points:.0}%"),
    }
}

fn speed(ratio: Option<f64>) -> String {
    let short = |factor: f64| match factor {
        ..1.095 => format!("{factor:.2}"),
        ..9.95 => format!("{factor:.1}"),
        ..999.5 => format!("{factor:.0}"),
        ..999_500.0 => format!("{:.0}k", factor / 1e3),
        _ => format!("{:.0}M", factor / 1e6),
    };
    match ratio {
        Some(ratio) if ratio >= 1.0 => format!("{}×", short(ratio)),
        Some(ratio) => format!("÷{}", short(ratio.recip())),
        None => "–".to_owned(),
    }
}
