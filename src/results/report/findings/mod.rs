//! What the run shows, in plain sentences.

mod circumstances;
mod failures;
mod finding;
mod pairs;
mod scaling;
mod trends;
mod winners;

use serde::Serialize;

pub(super) use pairs::significance;
pub(super) use trends::correlations;

use crate::results::stats::Summary;
use finding::{Finding, MOST_NAMED};

#[derive(Debug, Serialize)]
pub(super) struct Topic {
    pub(super) heading: &'static str,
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
    let grades = scaling::grades(summary);
    let portraits = summary.order.iter().filter_map(|&solver| scaling::portrait(summary, &grades, solver));
    let changes = scaling::changes_of_order(summary, &grades).into_iter().take(MOST_NAMED);
    let reversals =
        (0..summary.groups.len()).flat_map(|group| pairs::reversals(summary, group)).take(MOST_NAMED);
    let failures =
        [failures::failures, failures::unsupported, failures::exhaustion].into_iter().flat_map(of_solvers);
    let by_rating =
        summary.by_rating.iter().filter_map(|(source, all)| trends::difficulty(summary, source, all));
    let by_givens = summary.sweeps_of_givens().filter_map(|(side, all)| trends::peak(summary, side, all));
    let circumstances = [circumstances::samples, circumstances::parallel, circumstances::unscrambled];
    let circumstances = [
        circumstances::doubtful_times,
        circumstances::external,
        circumstances::below_resolution,
        circumstances::counters,
    ]
    .into_iter()
    .flat_map(of_solvers)
    .chain(circumstances.iter().filter_map(|find| find(summary)));
    let topics = [
        Topic { heading: "Who wins", findings: winners },
        Topic {
            heading: if grades.is_empty() { "The solvers" } else { "How each scales" },
            findings: portraits.collect(),
        },
        Topic { heading: "Where the order changes", findings: changes.collect() },
        Topic { heading: "Who fails", findings: failures.collect() },
        Topic { heading: "What is hard", findings: by_rating.chain(by_givens).collect() },
        Topic { heading: "Bear in mind", findings: reversals.chain(circumstances).collect() },
    ];
    topics.into_iter().filter(|topic| !topic.findings.is_empty()).collect()
}
