//! How cost follows the puzzles' ratings and givens.

use super::finding::{Finding, finding};
use crate::base::text::{counted, percent, readable_time};
use crate::results::report::wording::{listed, printable, solver_name};
use crate::results::stats::{Summary, Trend};

pub(super) fn difficulty(summary: &Summary, source: &str, trends: &[Trend]) -> Option<Finding> {
    let detail = format!("Difficulty is by {}. {}", printable(source), correlations(summary, trends)?);
    Some(finding("How cost follows difficulty.", detail))
}

/// The solvers' rank correlations with the rating, as a sentence.
pub(crate) fn correlations(summary: &Summary, trends: &[Trend]) -> Option<String> {
    let describe = |trend: &Trend| {
        let parts = [("time", trend.time_correlation), ("nodes", trend.node_correlation)];
        let parts: Vec<_> =
            parts.into_iter().filter_map(|(cost, rho)| Some(format!("{cost} {:.2}", rho?))).collect();
        let (name, attempts) =
            (solver_name(&summary.manifest, trend.solver), counted(trend.attempts as u64, "attempt"));
        (!parts.is_empty()).then(|| format!("{name}, {} ({attempts})", parts.join(" and ")))
    };
    let each: Vec<String> = trends.iter().filter_map(describe).collect();
    (!each.is_empty()).then(|| format!("Spearman's rank correlation with the rating: {}.", each.join("; ")))
}

pub(super) fn peak(summary: &Summary, side: usize, trends: &[Trend]) -> Option<Finding> {
    let describe = |trend: &Trend| {
        let timed = trend.points.iter().filter_map(|point| Some((point, point.mean_ns?)));
        let (point, time) = timed.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (name, share) =
            (solver_name(&summary.manifest, trend.solver), 100.0 * point.x / (side * side) as f64);
        Some(format!(
            "{name} at {share:.0}% ({} an attempt, {} solved)",
            readable_time(time),
            percent(point.solved_share)
        ))
    };
    let each: Vec<String> = trends.iter().filter_map(describe).collect();
    let lead = format!("The hardest share of givens on {side}x{side} grids.");
    (!each.is_empty()).then(|| finding(lead, format!("Cost peaks for {}.", listed(each))))
}
