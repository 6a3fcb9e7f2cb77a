//! Who ranks first, and by how much.

use super::finding::{Finding, finding, from_to, rows_of, some_groups};
use super::pairs::{margin, times};
use crate::base::text::{counted, readable_time, thousands};
use crate::results::folder::Status;
use crate::results::report::wording::{group_name, solver_name};
use crate::results::stats::{Figures, Pair, Standings, Summary};

pub(super) fn winner(summary: &Summary, group: usize) -> Finding {
    let (manifest, standings) = (&summary.manifest, &summary.groups[group]);
    let place = group_name(manifest, group);
    let mut ranked = standings.rows.iter().filter(|row| row.rank.is_some());
    let Some(first) = ranked.next() else {
        let reason = if standings.rows.iter().any(|row| row.successes > 0) {
            "Those that solved any are disqualified."
        } else if standings.rows.iter().any(|row| row.attempts > 0) {
            "None solved a puzzle."
        } else {
            "No attempt was made."
        };
        return finding(format!("No solver wins on {place}."), reason);
    };
    let (name, mut detail) = (solver_name(manifest, first.solver_index), achievement(summary, first));
    if let Some(pair) = runner_up(standings) {
        detail += &margin(summary, &pair);
    }
    let by_puzzle = ranked.find(|row| !manifest.solvers[row.solver_index].batched);
    if let Some((best, time)) = by_puzzle.and_then(|row| Some((row, row.per_success?.value)))
        && manifest.solvers[first.solver_index].batched
    {
        let (best, time) = (solver_name(manifest, best.solver_index), readable_time(time));
        detail += &format!(" That is batch throughput; one puzzle at a time, {best} leads at {time}.");
    }
    let lead = if manifest.solvers.len() == 1 {
        format!("{name} on {place}.")
    } else {
        format!("{name} ranks first on {place}.")
    };
    finding(lead, detail)
}

/// The first in rank against the second.
fn runner_up(standings: &Standings) -> Option<Pair> {
    let [first, second, ..] = &standings.rows[..] else { return None };
    second.rank.and_then(|_| standings.pairs.between(first.solver_index, second.solver_index))
}

fn achievement(summary: &Summary, row: &Figures) -> String {
    let noun = if summary.manifest.settings.repeats > 1 { "attempt" } else { "puzzle" };
    let solved = match (row.failures(), row.attempts) {
        (0, 1) => format!("the one {noun}"),
        (0, all) => format!("all {}", counted(all, noun)),
        (_, all) => format!("{} of {}", thousands(row.successes), counted(all, noun)),
    };
    let pace = row.per_success.map(|time| match row.failures() {
        0 => {
            format!(", in {}{}", readable_time(time.value), if row.attempts > 1 { " on average" } else { "" })
        }
        _ => format!(", spending {} for each success", readable_time(time.value)),
    });
    let unsolvable =
        Some(row.count(Status::NoSolution) + row.count(Status::Multiple)).filter(|&count| count > 0);
    let verdicts = unsolvable.map(|count| {
        format!(" That includes {} rightly found to have no solution or several.", thousands(count))
    });
    format!("It solved {solved}{}.{}", pace.unwrap_or_default(), verdicts.unwrap_or_default())
}

/// For a run of many groups: where a solver ranks first.
pub(super) fn wins(summary: &Summary, solver: usize) -> Option<Finding> {
    let won: Vec<usize> =
        rows_of(summary, solver).filter(|(_, row)| row.rank == Some(1)).map(|(group, _)| group).collect();
    let (name, all) = (solver_name(&summary.manifest, solver), summary.groups.len());
    let lead = match won.len() {
        0 => return None,
        count if count == all => format!("{name} ranks first in all {all} groups."),
        count => format!("{name} ranks first in {count} of {all} groups."),
    };
    let places = (won.len() < all).then(|| format!("It leads on {}.", some_groups(summary, &won)));
    let margins = won.iter().filter_map(|&group| runner_up(&summary.groups[group])?.total_speedup);
    let margins = from_to(margins, times)
        .map(|by| format!("In total, on the puzzles that both solved, it is {by} as the next in rank."));
    let winning_rows = rows_of(summary, solver).filter(|(_, row)| row.rank == Some(1));
    let costs = from_to(winning_rows.filter_map(|(_, row)| Some(row.per_success?.value)), readable_time)
        .map(|cost| format!("It spends {cost} for each success."));
    Some(finding(lead, places.into_iter().chain(costs).chain(margins).collect::<Vec<_>>().join(" ")))
}
