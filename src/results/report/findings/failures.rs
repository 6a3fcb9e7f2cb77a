//! Who fails, and why.

use super::finding::{Finding, MOST_NAMED, finding, from_to, rows_of, some_groups};
use crate::base::choice::Choice;
use crate::base::text::{counted, percent, thousands};
use crate::results::folder::Status;
use crate::results::report::wording::{self, amount, from_log10, group_name, listed, long_time, solver_name};
use crate::results::stats::{Figures, Space, Summary};

pub(super) fn failures(summary: &Summary, solver: usize) -> Option<Finding> {
    let tried = || rows_of(summary, solver).filter(|(_, row)| !row.is_unsupported());
    let failed: Vec<_> = tried().filter(|(_, row)| row.failures() > 0).collect();
    let name = solver_name(&summary.manifest, solver);
    let rate = |row: &Figures| 1.0 - row.solved_share();
    let lead = if failed.len() <= MOST_NAMED {
        let rates = failed.iter().map(|&(group, row)| {
            format!("{} of {}", percent(rate(row)), group_name(&summary.manifest, group))
        });
        format!("{name} fails on {}.", listed(rates))
    } else {
        let rates = from_to(failed.iter().map(|(_, row)| rate(row)), percent)?;
        let (some, all) = (failed.len(), summary.groups.len());
        format!("{name} fails in {some} of {all} groups, where its failure rate is {rates}.")
    };
    let count = |status| failed.iter().map(|(_, row)| row.count(status)).sum::<u64>();
    let causes = Status::ALL.iter().copied().filter(|&status| count(status) > 0);
    let causes = causes
        .filter_map(|status| Some(format!("{} in {}", cause(summary, status)?, thousands(count(status)))));
    let attempts = counted(failed.iter().map(|(_, row)| row.attempts).sum(), "attempt");
    let verdict =
        if tried().any(|(_, row)| row.disqualified) { " A wrong answer disqualifies it." } else { "" };
    (!failed.is_empty())
        .then(|| finding(lead, format!("It {} of its {attempts} there.{verdict}", listed(causes))))
}

fn cause(summary: &Summary, status: Status) -> Option<String> {
    let timeout = wording::timeout_ns(&summary.manifest).map(wording::round_time);
    Some(match status {
        Status::Solved | Status::NoSolution | Status::Multiple => return None,
        Status::Unconfirmed => "made a claim that could not be confirmed".to_owned(),
        Status::Stuck => "got stuck, out of moves,".to_owned(),
        Status::Timeout => {
            timeout.map_or("timed out".to_owned(), |limit| format!("reached the time limit of {limit}"))
        }
        Status::NodeLimit => "reached the node limit".to_owned(),
        Status::MemoryLimit => "reached the memory limit".to_owned(),
        Status::Wrong => "gave a wrong answer".to_owned(),
        Status::Crashed => "crashed".to_owned(),
        Status::Unsupported => "met a puzzle that it does not support".to_owned(),
    })
}

pub(super) fn unsupported(summary: &Summary, solver: usize) -> Option<Finding> {
    let rows = rows_of(summary, solver).filter(|(_, row)| row.is_unsupported());
    let groups: Vec<usize> = rows.map(|(group, _)| group).collect();
    let places = match groups.len() {
        0 => return None,
        count if count == summary.groups.len() => "these puzzles".to_owned(),
        _ => some_groups(summary, &groups),
    };
    let (name, goal) =
        (solver_name(&summary.manifest, solver), wording::goal(summary.manifest.settings.mode));
    Some(finding(
        format!("{name} is unsupported on {places}."),
        format!("It cannot {goal} there, so it has no rank or time."),
    ))
}

pub(super) fn exhaustion(summary: &Summary, solver: usize) -> Option<Finding> {
    let mut spaces: Vec<(usize, Space)> =
        rows_of(summary, solver).filter_map(|(group, row)| Some((group, row.space?))).collect();
    let largest = spaces.iter().map(|(_, space)| space.largest_log10).reduce(f64::max)?;
    if spaces.len() > MOST_NAMED {
        spaces.sort_by(|a, b| a.1.mean_log10.total_cmp(&b.1.mean_log10));
        spaces.drain(1..spaces.len() - 1);
    }
    let each = |show: &dyn Fn(f64) -> String| {
        let name = |group| group_name(&summary.manifest, group);
        listed(spaces.iter().map(|&(group, space)| format!("{} on {}", show(space.mean_log10), name(group))))
    };
    let mut detail = format!(
        "The number of grids in a typical puzzle's product is {}; the largest has {}.",
        each(&from_log10),
        from_log10(largest)
    );
    if let Some(pace) = spaces[0].1.pace_log10 {
        let (rate, times) = (amount(10f64.powf(-pace)), each(&|size| long_time(size + pace)));
        detail +=
            &format!(" At the measured {rate} grids a second, the projected time to exhaust it is {times}.");
    }
    Some(finding(format!("{} enumerates blindly.", solver_name(&summary.manifest, solver)), detail))
}
