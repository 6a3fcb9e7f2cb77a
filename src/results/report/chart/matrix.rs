//! The head-to-head matrix of each group. There is none over all groups, in which budgets would give
//! each pair of solvers a mix of grades of its own.

use plotters::style::text_anchor::HPos;
use plotters::style::{RGBAColor, RGBColor};

use super::source::Source;
use super::style::{self, BLUE, GRID, HEADING, INK, LABEL, MARGIN, MUTED, NOTE, ORANGE, RULE, Style, tint};
use crate::base::text::{counted, thousands, three_digits};
use crate::results::report::canvas::{Canvas, Font, Point};
use crate::results::report::wording::group_name;
use crate::results::stats::{Pair, Verdict};

const GAP: f64 = 24.0;
const WIDEST_CELL: f64 = 90.0;
const CELL_HEIGHT: f64 = 23.0;
/// Beyond this many solvers, only the best are shown.
const MOST_SOLVERS: usize = 24;
/// Beyond this many cells in all, only the first groups are shown.
const MOST_CELLS: usize = 2400;

struct Matrix<'a> {
    source: &'a Source<'a>,
    solvers: Vec<usize>,
    label_width: f64,
    cell_width: f64,
    /// Whether the columns have room for names. If not, rows and columns are numbered.
    headed: bool,
}

pub(super) fn head_to_head(source: &Source<'_>, canvas: &mut Canvas) {
    let solvers: Vec<usize> = source.summary.order.iter().copied().take(MOST_SOLVERS).collect();
    let (room, count) = (canvas.width - 2.0 * MARGIN, solvers.len());
    let widest =
        |font| solvers.iter().map(|&solver| canvas.measure(font, &source.names[solver])).fold(0.0, f64::max);
    let (label_width, narrowest) =
        ((widest(LABEL) + 27.0).min(0.4 * room), canvas.measure(NOTE, "+100%") + 3.0);
    let groups = &source.groups[..source.groups.len().min(MOST_CELLS / (count * count))];
    let across =
        if groups.len() > 1 && 2.0 * (label_width + count as f64 * narrowest) + GAP <= room { 2 } else { 1 };
    let width = (room + GAP) / across as f64 - GAP;
    // Columns that do not fit go in further blocks below.
    let columns = count.div_ceil(count.div_ceil((((width - label_width) / narrowest) as usize).max(1)));
    let cell_width = ((width - label_width) / columns as f64).min(WIDEST_CELL);
    let matrix = Matrix { source, headed: widest(NOTE) < cell_width - 4.0, solvers, label_width, cell_width };
    let outcomes =
        [(Some(true), "row wins"), (Some(false), "column wins"), (None, "inconclusive, or too few to test")];
    let swatch = |wins| Style::swatch(matrix.fill(wins, 0.5));
    style::legend(canvas, outcomes.map(|(wins, meaning)| (None, swatch(wins), meaning.to_owned())));
    for row in groups.chunks(across) {
        for first in (0..count).step_by(columns) {
            for (index, &group) in row.iter().enumerate() {
                let (left, top) = (MARGIN + index as f64 * (width + GAP), canvas.bottom);
                let title = canvas.fit(HEADING, &group_name(&source.summary.manifest, group), width);
                canvas.text(title, (left, top + 12.0), HEADING, HPos::Left);
                matrix.draw(canvas, group, first..count.min(first + columns), (left, top + 36.0));
            }
            canvas.bottom += 36.0 + count as f64 * CELL_HEIGHT + 10.0;
            canvas.allow_page_break();
        }
    }
    if groups.len() < source.groups.len() || count < source.names.len() {
        let shown = format!(
            "The best {count} solvers in the first {} are shown.",
            counted(groups.len() as u64, "group")
        );
        canvas.paragraph(&shown, MARGIN, NOTE);
    }
}

impl Matrix<'_> {
    fn draw(&self, canvas: &mut Canvas, group: usize, columns: std::ops::Range<usize>, (left, top): Point) {
        let Source { names, styles, summary, .. } = self.source;
        let x = |column: usize| {
            left + self.label_width + ((column - columns.start) as f64 + 0.5) * self.cell_width
        };
        for column in columns.clone() {
            let rival = self.solvers[column];
            let heading = if self.headed { names[rival].clone() } else { (column + 1).to_string() };
            canvas
                .of_solver(rival, |canvas| canvas.text(heading, (x(column), top - 8.0), NOTE, HPos::Center));
        }
        for (index, &solver) in self.solvers.iter().enumerate() {
            let y = top + (index as f64 + 0.5) * CELL_HEIGHT;
            canvas.of_solver(solver, |canvas| {
                if !self.headed {
                    canvas.text((index + 1).to_string(), (left, y), NOTE, HPos::Left);
                }
                let name = canvas.fit(LABEL, &names[solver], self.label_width - 26.0);
                canvas.text(name, (left + self.label_width - 6.0, y), LABEL, HPos::Right);
                for column in columns.clone() {
                    let (rival, at) = (self.solvers[column], (x(column), y));
                    canvas.of_solver(rival, |canvas| {
                        match summary.groups[group].pairs.between(solver, rival) {
                            Some(pair) => canvas
                                .of_value(self.words(group, &pair), |canvas| self.cell(canvas, &pair, at)),
                            None if solver == rival => styles[solver].mark(canvas, at, 3.5),
                            None => canvas.text("–", at, NOTE, HPos::Center),
                        }
                    });
                }
            });
        }
    }

    fn words(&self, group: usize, pair: &Pair) -> String {
        let [solver, rival] = pair.solvers.map(|solver| &self.source.names[solver]);
        let speed = match pair.speedup.map(|speedup| speedup.value) {
            Some(ratio) if ratio >= 1.0 => {
                format!(", {} times as fast on a typical puzzle", three_digits(ratio))
            }
            Some(ratio) => format!(", {} times as slow on a typical puzzle", three_digits(ratio.recip())),
            None => String::new(),
        };
        let [own, other, shared] = [pair.solved[0], pair.solved[1], pair.shared].map(thousands);
        let (group, verdict) = (group_name(&self.source.summary.manifest, group), pair.verdict().to_string());
        format!(
            "{solver} against {rival}, {group}: {}; solved {own} against {other} of {shared}{speed}",
            verdict.replace('_', " ")
        )
    }

    /// By whether the row wins, and by how much, from 0 to 1. In greys, any win is darker than any loss.
    fn fill(&self, wins: Option<bool>, margin: f64) -> RGBAColor {
        let (colour, least, most): (RGBColor, f64, f64) = match (wins, self.source.greyscale) {
            (None, false) => (GRID, 0.6, 0.6),
            (None, true) => (GRID, 0.25, 0.25),
            (Some(true), false) => (BLUE, 0.14, 0.55),
            (Some(false), false) => (ORANGE, 0.17, 0.65),
            (Some(true), true) => (INK, 0.33, 0.45),
            (Some(false), true) => (RULE, 0.45, 0.45),
        };
        tint(colour, ((least + (most - least) * margin) * 100.0).round() / 100.0)
    }

    fn cell(&self, canvas: &mut Canvas, pair: &Pair, (x, y): Point) {
        let ratio = pair.speedup.map(|speed| speed.value);
        let by_speed = ratio.map_or(0.0, |ratio| ratio.log10().abs().min(3.0)) / 3.4;
        let by_lead =
            0.27 + 0.73 * (pair.solved[0].abs_diff(pair.solved[1]) as f64 / pair.shared as f64).sqrt();
        let (wins, margin, text) = match pair.verdict() {
            Verdict::SolvesMore => (Some(true), by_lead, lead(pair)),
            Verdict::SolvesFewer | Verdict::NewFaults => (Some(false), by_lead, lead(pair)),
            Verdict::Faster => (Some(true), by_speed, speed(ratio)),
            Verdict::Slower => (Some(false), by_speed, speed(ratio)),
            Verdict::Inconclusive | Verdict::Untested => (None, 0.0, speed(ratio)),
        };
        let (reach_x, reach_y) = (self.cell_width / 2.0 - 1.0, CELL_HEIGHT / 2.0 - 1.0);
        canvas.rectangle((x - reach_x, y - reach_y), (x + reach_x, y + reach_y), self.fill(wins, margin));
        canvas.text(
            text,
            (x, y),
            Font { colour: if wins.is_some() { INK } else { MUTED }, ..NOTE },
            HPos::Center,
        );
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
