//! A comparison as text for people, and as CSV for scripts.

use std::fmt;

use super::{Change, Comparison};
use crate::base::choice::Choice;
use crate::base::error::{Error, Result};
use crate::base::table::{self, Align};
use crate::base::text::{percent, readable_time, thousands};
use crate::results::folder::{Attempt, spreadsheet_text};
use crate::results::stats::{Estimate, Interval, Verdict};

const HEADINGS: [&str; 9] =
    ["dataset", "solver", "pairs", "time", "95% interval", "total", "nodes", "failures", "verdict"];

const TOTAL: &str = "total: the same for the summed times, which the slowest puzzles dominate.";

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![HEADINGS.map(String::from)];
        rows.extend(self.changes.iter().map(cells));
        let columns: [_; 9] =
            std::array::from_fn(
                |column| if (2..8).contains(&column) { Align::Right(0) } else { Align::Left(0) },
            );
        writeln!(f, "{}", table::lines(&columns, &rows).concat())?;
        match &self.baseline {
            Some(baseline) => {
                writeln!(f, "time: the solver's over `{baseline}`'s, the geometric mean over the pairs.")?
            }
            None => writeln!(
                f,
                "time: new over old, the geometric mean over the pairs, corrected for the machine's drift."
            )?,
        }
        writeln!(f, "{TOTAL}")?;
        if let Some(Interval { low, high }) =
            Interval::spanning(self.changes.iter().filter_map(|one| one.drift))
        {
            writeln!(
                f,
                "drift: the reference workload took {low:.3} to {high:.3} times as long in the new run."
            )?;
        }
        for Change { solver, dataset, censored, .. } in self.changes.iter().filter(|one| one.censored > 0) {
            let count = thousands(*censored);
            writeln!(
                f,
                "{solver} on {dataset}: {count} of the pairs failed or timed out, and are not in the ratios."
            )?;
        }
        for Change { solver, dataset, movers, .. } in self.changes.iter().filter(|one| !one.movers.is_empty())
        {
            write!(
                f,
                "\nMoved most for {solver} on {dataset}:\n{}",
                String::from_iter(movers.iter().map(mover))
            )?;
        }
        Ok(())
    }
}

fn cells(change: &Change) -> [String; 9] {
    let dash = || "-".to_owned();
    let times = |ratio: Option<Estimate>| ratio.map_or_else(dash, |ratio| format!("{:.3}x", ratio.value));
    let interval = change.time.and_then(|time| time.interval);
    let nodes = |ratio: f64| match ratio.total_cmp(&1.0) {
        std::cmp::Ordering::Equal => "same".to_owned(),
        _ if ratio.is_infinite() => "from 0".to_owned(),
        order => format!("{}{}", if order.is_gt() { '+' } else { '-' }, percent((ratio - 1.0).abs())),
    };
    [
        change.dataset.clone(),
        change.solver.clone(),
        thousands(change.pairs),
        times(change.time),
        interval.map_or_else(dash, |interval| format!("{:.3} to {:.3}", interval.low, interval.high)),
        times(change.total_time),
        change.nodes_ratio.map_or_else(dash, nodes),
        change.failures.map(thousands).join(" -> "),
        verdict(change).to_owned(),
    ]
}

fn verdict(change: &Change) -> &'static str {
    match change.verdict {
        Verdict::NewFaults => "new faults",
        Verdict::SolvesFewer => "fails more",
        other => other.name(),
    }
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

const CSV_HEADER: &str = "dataset,solver,pairs,censored,time_ratio,time_ratio_low,time_ratio_high,total_ratio,\
                          total_ratio_low,total_ratio_high,drift,nodes_ratio,old_failures,new_failures,verdict\n";

impl Comparison {
    /// The table as `dokubench compare --csv` prints it.
    pub fn to_csv(&self) -> Result<String> {
        let with_ends = |ratio: Option<Estimate>| {
            let interval = ratio.and_then(|ratio| ratio.interval);
            [ratio.map(|ratio| ratio.value), interval.map(|ends| ends.low), interval.map(|ends| ends.high)]
        };
        let mut table = csv::Writer::from_writer(Vec::from(CSV_HEADER));
        for change in &self.changes {
            let names = [&change.dataset, &change.solver].map(|name| spreadsheet_text(name));
            let times = [change.time, change.total_time].map(with_ends);
            let Change { pairs, censored, drift, nodes_ratio, failures, .. } = change;
            let row = (names, pairs, censored, times, drift, nodes_ratio, failures, verdict(change));
            table.serialize(row).map_err(Error::internal)?;
        }
        String::from_utf8(table.into_inner().map_err(Error::internal)?).map_err(Error::internal)
    }
}
