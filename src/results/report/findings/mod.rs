//! What the run shows, in plain sentences.

mod circumstances;
mod failures;
mod trends;
mod winners;

use serde::Serialize;

pub(super) use trends::correlations;

use super::wording::{group_name, listed};
use crate::results::stats::{Figures, Summary};

/// Up to this many groups are spoken of one by one.
const MOST_NAMED: usize = 6;

#[derive(Debug, Serialize)]
pub(super) struct Finding {
    /// The point in a few words, to be set in bold.
    pub(super) lead: String,
    pub(super) detail: String,
}

fn finding(lead: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { lead: lead.into(), detail: detail.into() }
}

#[derive(Debug, Serialize)]
pub(super) struct Topic {
    heading: &'static str,
    pub(super) findings: Vec<Finding>,
}

/// The topics on which there is something to say.
pub(super) fn topics(summary: &Summary) -> Vec<Topic> {
    let of_solvers = |find: fn(&Summary, usize) -> Option<Finding>| {
        summary.order.iter().filter_map(move |&solver| find(summary, solver))
    };
    let winners = if summary.groups.len() <= MOST_NAMED {
        (0..summary.groups.len()).map(|group| winners::winner(summary, group)).collect()
    } else {
        of_solvers(winners::wins).collect()
    };
    let failures =
        [failures::failures, failures::unsupported, failures::exhaustion].into_iter().flat_map(of_solvers);
    let by_rating =
        summary.by_rating.iter().filter_map(|(source, all)| trends::difficulty(summary, source, all));
    let by_givens = summary.sweeps_of_givens().filter_map(|(side, all)| trends::peak(summary, side, all));
    let circumstances = [circumstances::samples, circumstances::parallel, circumstances::unscrambled];
    let circumstances =
        of_solvers(circumstances::external).chain(circumstances.iter().filter_map(|find| find(summary)));
    let topics = [
        Topic { heading: "Who wins", findings: winners },
        Topic { heading: "Who fails", findings: failures.collect() },
        Topic { heading: "What is hard", findings: by_rating.chain(by_givens).collect() },
        Topic { heading: "Bear in mind", findings: circumstances.collect() },
    ];
    topics.into_iter().filter(|topic| !topic.findings.is_empty()).collect()
}

fn rows_of(summary: &Summary, solver: usize) -> impl Iterator<Item = (usize, &Figures)> {
    summary.rows().filter(move |(_, row)| row.solver == solver)
}

fn some_groups(summary: &Summary, groups: &[usize]) -> String {
    let named = groups.iter().take(MOST_NAMED).map(|&group| group_name(&summary.manifest, group));
    listed(named.chain((groups.len() > MOST_NAMED).then(|| format!("{} more", groups.len() - MOST_NAMED))))
}
