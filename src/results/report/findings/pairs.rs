//! One solver against another.

use super::finding::{Finding, finding};
use crate::base::text::{counted, thousands, three_digits};
use crate::results::report::wording::{self, group_name, solver_name};
use crate::results::stats::{Pair, Summary, Verdict};

/// `5.35 times as fast`, or for a ratio below 1, `1.06 times as slow`.
pub(super) fn times(speedup: f64) -> String {
    let (ratio, pace) = if speedup < 1.0 { (speedup.recip(), "slow") } else { (speedup, "fast") };
    format!("{} times as {pace}", three_digits(ratio))
}

/// How the first solver, called "it", stands to the second. Each sentence has a space before it.
pub(super) fn margin(summary: &Summary, pair: &Pair) -> String {
    let rival = solver_name(&summary.manifest, pair.solvers[1]);
    let verdict = pair.verdict();
    let mut text = String::new();
    if pair.solved[0] != pair.solved[1] {
        let [ours, theirs] = pair.solved.map(thousands);
        let is_clear = matches!(verdict, Verdict::SolvesMore | Verdict::SolvesFewer);
        let doubt = if is_clear { "" } else { ", which chance could explain" };
        let shared = counted(pair.shared, "attempt");
        text += &format!(" Of {shared} that both made, it solved {ours} and {rival} {theirs}{doubt}.");
    }
    let (Some(speed), Some(total)) = (pair.speedup, pair.total_speedup) else { return text };
    let interval = match if speed.value < 1.0 { speed.map(f64::recip) } else { speed }.interval {
        Some(interval) => format!("95% interval {}", wording::interval(interval, three_digits)),
        None => "too few timings to test".to_owned(),
    };
    let has_external = pair.solvers.iter().any(|&solver| summary.manifest.solvers[solver].external.is_some());
    let cause = if has_external { "failures or times of 0" } else { "failures" };
    let scope = match pair.censored {
        0 => String::new(),
        censored => format!(", leaving out {} for {cause}", counted(censored, "attempt")),
    };
    let link = if (speed.value < 1.0) == (total < 1.0) { "and" } else { "but" };
    let (typical, total) = (times(speed.value), times(total));
    text += &format!(
        " It is {typical} as {rival} on a typical puzzle ({interval}) {link} {total} in total{scope}"
    );
    text + if verdict == Verdict::Inconclusive { ": the difference is inconclusive." } else { "." }
}

/// Whether two solvers differ on a group by more than chance explains, and by how much.
pub(crate) fn significance(summary: &Summary, group: usize, [first, second]: [usize; 2]) -> Finding {
    let (pairs, place) = (&summary.groups[group].pairs, group_name(&summary.manifest, group));
    let (Some(forward), Some(backward)) = (pairs.between(first, second), pairs.between(second, first)) else {
        return finding(format!("On {place}, the two have no attempt in common."), "");
    };
    let pair =
        if matches!(forward.verdict(), Verdict::Slower | Verdict::SolvesFewer) { backward } else { forward };
    let [name, rival] = pair.solvers.map(|solver| solver_name(&summary.manifest, solver));
    let (claim, p) = match pair.verdict() {
        Verdict::SolvesMore => (format!("solves significantly more than {rival}"), Some(pair.success_p)),
        Verdict::Faster => (format!("is significantly faster than {rival}"), pair.speedup_p),
        _ if pair.solved == [0, 0] => (format!("and {rival} both solved nothing"), None),
        Verdict::Untested => (format!("cannot be tested against {rival}"), None),
        _ => (format!("does not differ significantly from {rival}"), pair.speedup_p.or(Some(pair.success_p))),
    };
    let p = p.map(|p| if p < 0.001 { " (p < 0.001)".to_owned() } else { format!(" (p = {p:.3})") });
    finding(
        format!("On {place}, {name} {claim}{}.", p.unwrap_or_default()),
        margin(summary, &pair).trim_start(),
    )
}

/// Where the ranks, which go by the total, are the reverse of the verdict on a typical puzzle.
pub(super) fn reversals(summary: &Summary, group: usize) -> impl Iterator<Item = Finding> {
    let (manifest, standings) = (&summary.manifest, &summary.groups[group]);
    let ranked = standings.rows.iter().enumerate().filter(|(_, row)| row.rank.is_some());
    let nearest_slower = ranked.filter_map(|(place, below)| {
        let above = standings.rows[..place].iter().rev();
        let mut pairs =
            above.filter_map(|above| standings.pairs.between(above.solver_index, below.solver_index));
        pairs.find(|pair| pair.verdict() == Verdict::Slower)
    });
    nearest_slower.filter_map(move |pair| {
        let [above, below] = pair.solvers.map(|solver| solver_name(manifest, solver));
        let (typical, total) = (pair.speedup?.value, pair.total_speedup?);
        let reason = if pair.solved[0] > pair.solved[1] {
            format!("it solved {} more", thousands(pair.solved[0] - pair.solved[1]))
        } else {
            Some(format!("it is {} in total, where the slowest puzzles weigh most", times(total))).filter(|_| total > 1.0)?
        };
        Some(finding(
            format!("On {}, rank and head to head differ for {above} and {below}.", group_name(manifest, group)),
            format!(
                "{above} ranks higher because {reason}. On a typical puzzle, which is what head to head shows, \
                 {below} is {}.",
                times(typical.recip())
            ),
        ))
    })
}
