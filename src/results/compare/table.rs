//! A comparison as text for people, and as CSV for scripts.

use anyhow::Result;

use super::ratio::Ratio;
use super::{Comparison, Row};
use crate::base::table::{self, Align};
use crate::base::text::{percent, readable_time, thousands};
use crate::results::folder::{Attempt, spreadsheet_text};

const HEADINGS: [&str; 9] =
    ["dataset", "solver", "pairs", "time", "95% interval", "total", "nodes", "failures", "verdict"];

const LEGEND: &str = "\
time: new over old, the geometric mean over the pairs, corrected for the machine's drift.
total: the same for the summed times, which the slowest puzzles dominate.
";

pub(crate) fn as_text(comparison: &Comparison) -> String {
    let lines: Vec<[String; 9]> =
        std::iter::once(HEADINGS.map(String::from)).chain(comparison.rows.iter().map(cells)).collect();
    let columns: [_; 9] =
        std::array::from_fn(|column| if (2..8).contains(&column) { Align::Right(0) } else { Align::Left(0) });
    let mut text = table::lines(&columns, &lines).concat() + "\n" + LEGEND + &drift_line(comparison);
    for row in comparison.rows.iter().filter(|row| row.change.censored > 0) {
        let censored = thousands(row.change.censored);
        text += &format!(
            "{} on {}: {censored} of the pairs failed or timed out, and are not in the ratios.\n",
            row.solver, row.dataset
        );
    }
    for row in comparison.rows.iter().filter(|row| !row.change.movers.is_empty()) {
        text += &format!("\nMoved most for {} on {}:\n", row.solver, row.dataset);
        text.extend(row.change.movers.iter().map(mover));
    }
    text
}

fn cells(row: &Row) -> [String; 9] {
    let change = &row.change;
    let dash = || "-".to_owned();
    let times = |ratio: Option<Ratio>| ratio.map_or_else(dash, |ratio| format!("{:.3}x", ratio.value));
    let interval = change.time.and_then(|time| time.interval);
    let nodes = |ratio: f64| match ratio.total_cmp(&1.0) {
        std::cmp::Ordering::Equal => "same".to_owned(),
        _ if ratio.is_infinite() => "from 0".to_owned(),
        order => format!("{}{}", if order.is_gt() { '+' } else { '-' }, percent((ratio - 1.0).abs())),
    };
    [
        row.dataset.clone(),
        row.solver.clone(),
        thousands(change.pairs),
        times(change.time),
        interval.map_or_else(dash, |interval| format!("{:.3} to {:.3}", interval.low, interval.high)),
        times(change.total_time),
        change.nodes_ratio().map_or_else(dash, nodes),
        change.failures.map(thousands).join(" -> "),
        verdict(row).to_owned(),
    ]
}

fn verdict(row: &Row) -> &'static str {
    let change = &row.change;
    match change.time.and_then(|time| time.interval) {
        _ if change.new_faults > 0 => "new faults",
        _ if row.fails_more => "fails more",
        Some(interval) if interval.low > 1.0 => "slower",
        Some(interval) if interval.high < 1.0 => "faster",
        _ => "inconclusive",
    }
}

fn drift_line(comparison: &Comparison) -> String {
    let drifts =
        crate::results::stats::Interval::spanning(comparison.rows.iter().filter_map(|row| row.change.drift));
    drifts.map_or_else(String::new, |drift| {
        format!(
            "drift: the reference workload took {:.3} to {:.3} times as long in the new run.\n",
            drift.low, drift.high
        )
    })
}

fn mover([old, new]: &[Attempt; 2]) -> String {
    let mut moves = Vec::new();
    if old.status != new.status {
        moves.push(format!("{} -> {}", old.status, new.status));
    }
    if let Some((old, new)) = old.nodes.zip(new.nodes).filter(|(old, new)| old != new) {
        moves.push(format!("{} -> {} nodes", thousands(old), thousands(new)));
    }
    if let Some((old, new)) = old.time_ns.zip(new.time_ns) {
        moves.push(format!("{} -> {}", readable_time(old as f64), readable_time(new as f64)));
    }
    format!("  puzzle {}: {}\n", new.puzzle, moves.join(", "))
}

#[derive(serde::Serialize)]
struct CsvRow<'a> {
    dataset: &'a str,
    solver: &'a str,
    pairs: u64,
    censored: u64,
    time_ratio: Option<f64>,
    time_ratio_low: Option<f64>,
    time_ratio_high: Option<f64>,
    total_ratio: Option<f64>,
    total_ratio_low: Option<f64>,
    total_ratio_high: Option<f64>,
    drift: Option<f64>,
    nodes_ratio: Option<f64>,
    old_failures: u64,
    new_failures: u64,
    verdict: &'a str,
}

pub(crate) fn as_csv(comparison: &Comparison) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for row in &comparison.rows {
        let change = &row.change;
        let [time, total] =
            [change.time, change.total_time].map(|ratio| ratio.and_then(|ratio| ratio.interval));
        table.serialize(CsvRow {
            dataset: &spreadsheet_text(&row.dataset),
            solver: &spreadsheet_text(&row.solver),
            pairs: change.pairs,
            censored: change.censored,
            time_ratio: change.time.map(|ratio| ratio.value),
            time_ratio_low: time.map(|interval| interval.low),
            time_ratio_high: time.map(|interval| interval.high),
            total_ratio: change.total_time.map(|ratio| ratio.value),
            total_ratio_low: total.map(|interval| interval.low),
            total_ratio_high: total.map(|interval| interval.high),
            drift: change.drift,
            nodes_ratio: change.nodes_ratio(),
            old_failures: change.failures[0],
            new_failures: change.failures[1],
            verdict: verdict(row),
        })?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}
