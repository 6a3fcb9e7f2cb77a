//! How each solver's cost grows from the easiest grade to the hardest, and where that changes the order.

use super::finding::{Finding, finding};
use super::pairs::times;
use crate::base::text::{percent, readable_time, thousands, three_digits};
use crate::results::report::wording::{self, amount, group_name, solver_name};
use crate::results::stats::{Figures, Pair, Summary, Verdict};

/// Total times within this ratio are called level.
const LEVEL: f64 = 1.25;
/// Two solvers' ratio must shift by this much for a change of order to be more than noise.
const CLEAR_SHIFT: f64 = 1.5;

/// The longest series of groups, or none. Its first and last are spoken of as the easiest and the hardest.
pub(super) fn grades(summary: &Summary) -> Vec<usize> {
    let series = summary.series(&Vec::from_iter(0..summary.groups.len()));
    series.into_iter().rev().max_by_key(Vec::len).unwrap_or_default()
}

fn row_of(summary: &Summary, group: usize, solver: usize) -> Option<&Figures> {
    summary.groups[group].rows.iter().find(|row| row.solver_index == solver && row.mean.is_some())
}

/// What the solver is, and how it scales.
pub(super) fn portrait(summary: &Summary, grades: &[usize], solver: usize) -> Option<Finding> {
    let description = wording::description(&summary.manifest.solvers[solver]);
    let detail = Vec::from_iter(description.into_iter().chain(growth(summary, grades, solver))).join(" ");
    let lead = format!("{}.", solver_name(&summary.manifest, solver));
    (!detail.is_empty()).then(|| Finding { solvers: vec![solver], ..finding(lead, detail) })
}

fn growth(summary: &Summary, grades: &[usize], solver: usize) -> Option<String> {
    let name = |group: usize| group_name(&summary.manifest, group);
    let tried =
        Vec::from_iter(grades.iter().filter_map(|&group| Some((group, row_of(summary, group, solver)?))));
    let solving = tried.iter().rposition(|(_, row)| row.successes > 0).map_or(0, |last| last + 1);
    let over = |row: &Figures| if row.is_censored() { "over " } else { "" };
    let cost = |&(group, row): &(usize, &Figures)| {
        let solved = (row.failures() > 0).then(|| format!(" ({} solved)", percent(row.solved_share())));
        Some(format!(
            "{}{} on {}{}",
            over(row),
            readable_time(row.mean?.value),
            name(group),
            solved.unwrap_or_default()
        ))
    };
    let growth = match &tried[..solving] {
        [] => None,
        [only] => Some(format!("Its mean time is {}.", cost(only)?)),
        [first, .., last] => {
            let ratio = last.1.mean?.value / first.1.mean?.value;
            // A ratio to a lower bound could be too high or too low.
            let ratio = (!first.1.is_censored() && ratio.is_finite() && ratio >= 1.0)
                .then(|| format!(", {}{} times as long", over(last.1), three_digits(ratio)));
            let nodes = first.1.nodes.zip(last.1.nodes).map(|(from, to)| {
                format!(
                    ", and its nodes from {}{} to {}{}",
                    over(first.1),
                    amount(from),
                    over(last.1),
                    amount(to)
                )
            });
            let (ratio, nodes) = (ratio.unwrap_or_default(), nodes.unwrap_or_default());
            Some(format!("Its mean time goes from {} to {}{ratio}{nodes}.", cost(first)?, cost(last)?))
        }
    };
    let unsolved = wording::listed(tried[solving..].iter().map(|&(group, _)| name(group)));
    let unsolved = (!unsolved.is_empty()).then(|| format!("It solved nothing on {unsolved}."));
    growth.into_iter().chain(unsolved).reduce(|growth, unsolved| format!("{growth} {unsolved}"))
}

/// For each solver that falls behind another on the way up, its sharpest such fall. Falls in speed come first.
pub(super) fn changes_of_order(summary: &Summary, grades: &[usize]) -> Vec<Finding> {
    let solvers = || summary.order.iter().copied();
    let sharpest = |solver| {
        solvers()
            .filter_map(|rival| fall(summary, grades, [solver, rival]))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut falls = Vec::from_iter(solvers().filter_map(sharpest));
    falls.sort_by(|a, b| b.0.total_cmp(&a.0));
    falls.into_iter().map(|(_, finding)| finding).collect()
}

/// A solver that is ahead of its rival or level on the easiest grade, and behind on the hardest. The number
/// is the shift in their speeds, or if it falls by solving fewer, the share that it is short by.
fn fall(summary: &Summary, grades: &[usize], [solver, rival]: [usize; 2]) -> Option<(f64, Finding)> {
    let pair = |group: usize| summary.groups[group].pairs.between(solver, rival);
    let (&easiest, &hardest) = (grades.first()?, grades.last()?);
    let (first, last) = (pair(easiest)?, pair(hardest)?);
    let place = |group: usize, of| row_of(summary, group, of).map(|row| row.rank.unwrap_or(usize::MAX));
    let is_behind = |group: usize| place(group, solver) > place(group, rival);
    let start = first
        .total_speedup
        .filter(|&start| start * LEVEL > 1.0 && first.verdict() != Verdict::SolvesFewer)?;
    let size = match last.verdict() {
        Verdict::SolvesFewer => (last.solved[1] - last.solved[0]) as f64 / last.shared as f64,
        _ => {
            // One pause of the machine can move a total, but not the typical ratio as well.
            let (end, typical_shift) = (last.total_speedup?, first.speedup?.value / last.speedup?.value);
            (end < 1.0 && typical_shift.min(start / end) >= CLEAR_SHIFT).then_some(typical_shift)?
        }
    };
    let is_disqualified = row_of(summary, hardest, solver)?.disqualified;
    let behind_from =
        grades[1..].iter().rev().take_while(|&&group| is_behind(group) && !is_disqualified).last()?;
    let [name, rival_name] = [solver, rival].map(|each| solver_name(&summary.manifest, each));
    let [easiest, hardest, behind_from] =
        [easiest, hardest, *behind_from].map(|group| group_name(&summary.manifest, group));
    let start =
        if start < LEVEL { "the two are about level".to_owned() } else { format!("it is {}", times(start)) };
    let lead = format!("{name} falls behind {rival_name} at {behind_from}.");
    let detail = format!("In total time {start} on {easiest}, but on {hardest} {}.", standing(&last)?);
    Some((size, Finding { solvers: vec![solver, rival], ..finding(lead, detail) }))
}

fn standing(pair: &Pair) -> Option<String> {
    let [ours, theirs] = pair.solved.map(thousands);
    Some(match pair.verdict() {
        Verdict::SolvesFewer => {
            format!("it solved {ours} of {} against the other's {theirs}", thousands(pair.shared))
        }
        _ => format!("it is {}", times(pair.total_speedup?)),
    })
}
