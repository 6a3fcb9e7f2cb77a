//! How the run was made, where that bears on what its numbers mean.

use super::finding::{Finding, MOST_NAMED, finding, rows_of};
use crate::base::text::{counted, readable_time, thousands};
use crate::results::report::caveats;
use crate::results::report::wording::{self, listed, solver_name};
use crate::results::stats::{Figures, Summary};

pub(super) fn samples(summary: &Summary) -> Option<Finding> {
    let (manifest, settings) = (&summary.manifest, &summary.manifest.settings);
    let budget = settings.budget.0.filter(|_| manifest.finished && settings.shard.is_none())?;
    let all: u64 = manifest.groups.iter().map(|group| group.puzzles).sum();
    let describe = |&solver: &usize| {
        let seen: u64 = rows_of(summary, solver).map(|(_, row)| row.puzzles_seen).sum();
        (seen < all).then(|| format!("{} saw {}", solver_name(manifest, solver), thousands(seen)))
    };
    let each: Vec<String> = summary.order.iter().filter_map(describe).collect();
    let detail = format!(
        "With a budget of {} a dataset, {} of the {}. Each sample is the start of one seeded order, and two \
         solvers are compared on the puzzles that both saw.",
        wording::round_time(budget.as_nanos() as f64),
        listed(each.iter().cloned()),
        counted(all, "puzzle")
    );
    (!each.is_empty()).then(|| finding("Slow solvers saw a random sample.", detail))
}

pub(super) fn external(summary: &Summary, solver: usize) -> Option<Finding> {
    let (program, name) =
        (summary.manifest.solvers[solver].external.as_ref()?, solver_name(&summary.manifest, solver));
    let (lead, clock) = if summary.manifest.solvers[solver].reports_own_times() {
        (format!("{name}'s times are self-reported."), "They are the program's own readings.")
    } else if program.self_timed {
        (format!("{name} is timed call by call."), "The clock is read beside the call, in a host process.")
    } else {
        (format!("{name} is timed from outside."), "Its times include passing puzzles and answers.")
    };
    let startup = program.startup_ns.map(|time| {
        format!(
            " Its start-up takes {}, which is measured apart and is in none of them.",
            readable_time(time as f64)
        )
    });
    Some(finding(lead, format!("{clock}{}", startup.unwrap_or_default())))
}

pub(super) fn doubtful_times(summary: &Summary, solver: usize) -> Option<Finding> {
    let (times, name) =
        (summary.troubles.solvers[solver].doubted_ns?, solver_name(&summary.manifest, solver));
    Some(finding(format!("{name}'s own times are far below the time that passed."), caveats::doubt(times)))
}

pub(super) fn below_resolution(summary: &Summary, solver: usize) -> Option<Finding> {
    let count: u64 = rows_of(summary, solver).map(|(_, row)| row.below_resolution).sum();
    let (name, attempts) = (solver_name(&summary.manifest, solver), counted(count, "attempt"));
    let detail = match summary.manifest.solvers[solver].reports_own_times() {
        true => "Its clock gave 0, which has no ratio. It needs a finer clock.",
        false => "Each is recorded as the variation of its start-up, so it may be faster than it looks here.",
    };
    (count > 0).then(|| finding(format!("{name}'s time was below the resolution in {attempts}."), detail))
}

pub(super) fn counters(summary: &Summary, solver: usize) -> Option<Finding> {
    let describe = |(group, row): (usize, &Figures)| {
        let means =
            row.counters.iter().map(|(name, &mean)| format!("{name} {}", wording::signed_amount(mean)));
        let group = wording::group_name(&summary.manifest, group);
        (!row.counters.is_empty()).then(|| format!("Means on {group}: {}.", listed(means)))
    };
    let groups = Vec::from_iter(rows_of(summary, solver).filter_map(describe).take(MOST_NAMED));
    let lead = format!("{} reports figures of its own.", solver_name(&summary.manifest, solver));
    (!groups.is_empty()).then(|| finding(lead, groups.join(" ")))
}

pub(super) fn parallel(summary: &Summary) -> Option<Finding> {
    (summary.manifest.settings.threads > 1)
        .then(|| finding("Attempts ran in parallel.", caveats::parallel_effect(summary)))
}

pub(super) fn unscrambled(summary: &Summary) -> Option<Finding> {
    let advice = "A solver's cost can hang on how a grid happens to be written. Add --scramble to average over \
                  equivalent grids; leave it off only to reproduce published counts.";
    (!summary.manifest.settings.scramble).then(|| finding("The puzzles were not scrambled.", advice))
}
