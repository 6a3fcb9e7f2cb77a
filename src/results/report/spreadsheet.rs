//! `summary.csv` and `pairs.csv`: plain numbers, for other programs.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::base::choice::Choice;
use crate::base::error::{Error, Result};
use crate::results::folder::{Status, spreadsheet_text};
use crate::results::stats::{Estimate, Figures, Interval, Pair, Quantile, Summary, Time};

/// A row under construction. Each cell is given with its column's name, so the two cannot drift apart.
#[derive(Default)]
pub(super) struct Row(Vec<(String, String)>);

impl Row {
    pub(super) fn text(&mut self, column: &str, text: &str) {
        self.0.push((column.to_owned(), spreadsheet_text(text).into_owned()));
    }

    pub(super) fn plain(&mut self, column: &str, value: Option<impl ToString>) {
        self.0.push((column.to_owned(), value.map(|value| value.to_string()).unwrap_or_default()));
    }

    /// Nine significant digits: more than any figure has, and none of the noise of floating point.
    pub(super) fn real(&mut self, column: &str, value: Option<f64>) {
        let rounded: Option<f64> =
            value.filter(|value| value.is_finite()).and_then(|value| format!("{value:.8e}").parse().ok());
        match rounded {
            Some(tiny) if 0.0 < tiny && tiny < 1e-9 => self.plain(column, Some(format!("{tiny:e}"))),
            _ => self.plain(column, rounded),
        }
    }

    fn nanos(&mut self, column: &str, time: Option<f64>) {
        self.plain(column, time.map(|time| time.round() as u64));
    }

    pub(super) fn interval(&mut self, name: &str, unit: &str, interval: Option<Interval>) {
        self.real(&format!("{name}_low{unit}"), interval.map(|interval| interval.low));
        self.real(&format!("{name}_high{unit}"), interval.map(|interval| interval.high));
    }

    fn estimate(&mut self, name: &str, unit: &str, estimate: Option<Estimate>) {
        self.real(&format!("{name}{unit}"), estimate.map(|estimate| estimate.value));
        self.interval(name, unit, estimate.and_then(|estimate| estimate.interval));
    }

    /// A bound has a column of its own, so that no script takes it for a time.
    fn time(&mut self, name: &str, time: Option<Time>) {
        self.nanos(&format!("{name}_ns"), time.and_then(Time::exact));
        self.nanos(&format!("{name}_above_ns"), time.and_then(Time::bound));
    }

    fn quantile(&mut self, name: &str, quantile: Option<Quantile>) {
        self.time(name, quantile.map(|quantile| quantile.value));
        for (end, suffix) in ["low", "high"].into_iter().enumerate() {
            let time = quantile.and_then(|quantile| quantile.interval?[end].exact());
            self.nanos(&format!("{name}_{suffix}_ns"), time);
        }
    }

    /// The columns that both tables start with.
    fn of(figures: &Figures) -> Self {
        let mut row = Self::default();
        row.text("dataset", &figures.dataset);
        row.text("grade", &figures.grade);
        row.text("solver", &figures.solver);
        row
    }
}

/// `blank` is any row, and gives the header even to a table that has no rows.
pub(super) fn write_table(blank: Row, rows: impl Iterator<Item = Row>, out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(blank.0.iter().map(|(column, _)| column))?;
    for row in rows {
        table.write_record(row.0.iter().map(|(_, cell)| cell))?;
    }
    table.flush()
}

pub(super) fn table(blank: Row, rows: impl Iterator<Item = Row>) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    write_table(blank, rows, &mut text).map(|()| text).map_err(Error::internal)
}

/// A row for each group and solver, in the order of `run.json`, which no timing affects.
pub(super) fn summary(summary: &Summary) -> Result<Vec<u8>> {
    let mut rows: Vec<_> = summary.rows().collect();
    rows.sort_by_key(|&(group, row)| (group, row.solver_index));
    let counters = summary.figures().flat_map(|row| row.counters.keys()).collect();
    let rows = rows.into_iter().map(|(_, figures)| summary_row(summary, figures, &counters));
    table(summary_row(summary, &Figures::default(), &counters), rows)
}

/// Scripts may read the columns by position, so a new one goes at the end.
fn summary_row(summary: &Summary, figures: &Figures, counters: &BTreeSet<&String>) -> Row {
    let mut row = Row::of(figures);
    row.plain("rank", figures.rank);
    row.plain("puzzles", Some(figures.puzzles));
    row.plain("puzzles_seen", Some(figures.puzzles_seen));
    row.plain("attempted", Some(figures.attempts));
    let (first_statuses, later_statuses) = Status::ALL.split_at(Status::Unconfirmed as usize);
    first_statuses.iter().for_each(|&status| row.plain(status.name(), Some(figures.count(status))));
    row.estimate("failure_rate", "", figures.failure_rate);
    row.estimate("mean", "_ns", figures.mean);
    row.quantile("median", figures.median);
    row.quantile("p90", figures.p90);
    row.quantile("p99", figures.p99);
    row.time("max", figures.max);
    row.estimate("par2", "_ns", figures.par2);
    row.interval("round_mean", "_ns", figures.rounds);
    let per_success = figures.per_success.map(|time| time.value);
    row.real("time_per_success_ns", per_success);
    row.real("puzzles_per_sec", per_success.map(|time| 1e9 / time).or(figures.mean.map(|_| 0.0)));
    row.real("mean_nodes", figures.nodes);
    row.real("mean_guesses", figures.guesses);
    row.real("mean_trials", figures.trials);
    row.real("mean_space_log10", figures.space.map(|space| space.mean_log10));
    row.real(
        "exhaust_seconds_log10",
        figures.space.and_then(|space| Some(space.mean_log10 + space.pace_log10?)),
    );
    let solver = summary.manifest.solvers.get(figures.solver_index);
    let program = solver.and_then(|solver| solver.external.as_ref());
    row.plain("timed_by", solver.map(|solver| if solver.batched { "chunk" } else { "puzzle" }));
    row.plain("self_timed", Some(solver.is_some_and(|solver| solver.reports_own_times())));
    row.plain("startup_ns", program.and_then(|program| program.startup_ns));
    row.plain("disqualified", Some(figures.disqualified));
    later_statuses.iter().for_each(|&status| row.plain(status.name(), Some(figures.count(status))));
    row.plain("peak_bytes", figures.peak_bytes);
    row.plain("below_resolution", Some(figures.below_resolution));
    row.plain("doubtful_times", Some(figures.is_doubted));
    counters.iter().for_each(|&name| row.real(&format!("mean_{name}"), figures.counters.get(name).copied()));
    row
}

/// A row for each group and each two solvers that have attempts in common there.
pub(super) fn pairs(summary: &Summary) -> Result<Vec<u8>> {
    let blank = pair_row(([&Figures::default(); 2], Pair::default()));
    table(blank, summary.pairs().map(pair_row))
}

fn pair_row(([solver, rival], pair): ([&Figures; 2], Pair)) -> Row {
    let mut row = Row::of(solver);
    row.text("rival", &rival.solver);
    row.plain("shared", Some(pair.shared));
    row.plain("solver_solved", Some(pair.solved[0]));
    row.plain("rival_solved", Some(pair.solved[1]));
    row.real("success_p", Some(pair.success_p));
    row.plain("censored", Some(pair.censored));
    row.estimate("speedup", "", pair.speedup);
    row.real("speedup_p", pair.speedup_p);
    row.real("total_speedup", pair.total_speedup);
    row.text("verdict", pair.verdict().name());
    row
}
