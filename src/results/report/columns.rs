//! The columns of the results table, from which the terminal, the page, Markdown and LaTeX choose.

use serde::Serialize;

use super::wording::{self, NO_FIGURE};
use crate::base::text::{percent, readable_time, thousands};
use crate::results::folder::Status;
use crate::results::stats::{Estimate, Figures, Quantile, Summary, Time};

/// What a failure sorts by.
const WORST: f64 = f64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Rank,
    Solver,
    Seen,
    Solved,
    Mean,
    Median,
    P90,
    P99,
    Max,
    Par2,
    Rounds,
    Nodes,
    Guesses,
    Trials,
    Memory,
    Notes,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Cell {
    pub(super) text: String,
    /// The 95% interval, for formats with room for it.
    pub(super) interval: Option<String>,
    /// What a number sorts by.
    pub(super) key: Option<f64>,
}

impl Cell {
    fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn number(number: f64, show: impl Fn(f64) -> String) -> Self {
        Self { text: show(number), interval: None, key: Some(number) }
    }

    fn bound(number: f64, show: fn(f64) -> String) -> Self {
        Self::number(number, |number| format!("> {}", show(number)))
    }

    fn estimate(estimate: Estimate, show: fn(f64) -> String) -> Self {
        let interval = estimate.interval.map(|interval| wording::interval(interval, show));
        Self { interval, ..Self::number(estimate.value, show) }
    }

    fn time(time: Time) -> Self {
        let key = time.exact().or(time.bound()).unwrap_or(WORST);
        Self { text: wording::time(time), interval: None, key: Some(key) }
    }

    fn quantile(Quantile { value, interval }: Quantile) -> Self {
        let interval = interval.map(|[low, high]| wording::range(&wording::time(low), &wording::time(high)));
        Self { interval, ..Self::time(value) }
    }
}

impl Column {
    /// Those of `columns` in which some row has something to show.
    pub(super) fn in_use(columns: &[Self], summary: &Summary) -> Vec<Self> {
        let is_used = |&column: &Self| {
            column == Self::Solver || summary.figures().any(|row| column.figure(summary, row).is_some())
        };
        columns.iter().copied().filter(is_used).collect()
    }

    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::Rank => "rank",
            Self::Solver => "solver",
            Self::Seen => "seen",
            Self::Solved => "solved",
            Self::Mean => "mean",
            Self::Median => "median",
            Self::P90 => "p90",
            Self::P99 => "p99",
            Self::Max => "max",
            Self::Par2 => "PAR-2",
            Self::Rounds => "round means",
            Self::Nodes => "nodes",
            Self::Guesses => "guesses",
            Self::Trials => "trials",
            Self::Memory => "memory",
            Self::Notes => "notes",
        }
    }

    /// For a heading that does not explain itself.
    pub(super) fn meaning(self) -> Option<&'static str> {
        Some(match self {
            Self::Rank => {
                "by what is solved, then by total time, on the puzzles that both of two solvers saw"
            }
            Self::Seen => "the puzzles that a solver attempted",
            Self::Mean => "the time spent on an attempt, failed or not",
            Self::P90 => "the time within which 90% of the attempts succeeded",
            Self::P99 => "the time within which 99% of the attempts succeeded",
            Self::Par2 => "the mean time, with a failure costing twice the time limit",
            Self::Rounds => "the lowest and highest mean time of a round of --repeats",
            Self::Nodes => "the mean steps of work, in each solver's own unit",
            Self::Guesses => "the mean choices made while another remained",
            Self::Trials => "the mean placements tried only to look ahead",
            Self::Memory => "the peak of one instance: its heap, or for another process all that is resident",
            _ => return None,
        })
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Solver | Self::Notes)
    }

    pub(super) fn cell(self, summary: &Summary, row: &Figures) -> Cell {
        let cell = self
            .figure(summary, row)
            .unwrap_or_else(|| Cell::text(if self.is_text() { "" } else { NO_FIGURE }));
        // Giving up quickly is not being fast.
        let is_cost = !matches!(self, Self::Rank | Self::Seen | Self::Solved | Self::Rounds);
        if is_cost && row.successes == 0 { Cell { key: cell.key.map(|_| WORST), ..cell } } else { cell }
    }

    fn figure(self, summary: &Summary, row: &Figures) -> Option<Cell> {
        Some(match self {
            Self::Rank => Cell::number(row.rank? as f64, |rank| rank.to_string()),
            Self::Solver => Cell::text(wording::printable(&row.solver)),
            Self::Seen => Cell::number(row.puzzles_seen as f64, |_| thousands(row.puzzles_seen)),
            Self::Solved => {
                let failed = row.failure_rate.filter(|_| !row.is_unsupported())?;
                let interval = failed.interval.map(|interval| interval.map(|rate| 1.0 - rate));
                Cell::estimate(Estimate { value: row.solved_share(), interval }, percent)
            }
            Self::Mean if row.is_censored() => Cell::bound(row.mean?.value, readable_time),
            Self::Mean => Cell::estimate(row.mean?, readable_time),
            Self::Median => Cell::quantile(row.median?),
            Self::P90 => Cell::quantile(row.p90?),
            Self::P99 => Cell::quantile(row.p99?),
            Self::Max => Cell::time(row.max?),
            Self::Par2 => Cell::estimate(row.par2?, readable_time),
            Self::Rounds => {
                let means = row.rounds?;
                Cell::number(means.high / means.low.max(1.0), |_| wording::interval(means, readable_time))
            }
            Self::Nodes if row.is_censored() => Cell::bound(row.nodes?, wording::amount),
            Self::Nodes => Cell::number(row.nodes?, wording::amount),
            Self::Guesses => Cell::number(row.guesses?, wording::amount),
            Self::Trials => Cell::number(row.trials?, wording::amount),
            Self::Memory => Cell::number(row.peak_bytes? as f64, wording::bytes),
            Self::Notes => Cell::text(Some(notes(summary, row)).filter(|notes| !notes.is_empty())?),
        })
    }
}

fn notes(summary: &Summary, row: &Figures) -> String {
    if row.attempts == 0 {
        return "not attempted".to_owned();
    } else if row.is_unsupported() {
        return "unsupported".to_owned();
    }
    let solver = &summary.manifest.solvers[row.solver_index];
    let marks = [
        (row.disqualified, "disqualified"),
        (solver.batched, "batch"),
        (solver.reports_own_times(), "self-timed"),
        (row.is_doubted, "doubtful times"),
    ];
    let marks = marks.into_iter().filter(|&(applies, _)| applies).map(|(_, mark)| mark.to_owned());
    let causes = row.causes().into_iter();
    let causes = causes.map(|(status, count)| format!("{} {}", thousands(count), wording::status(status)));
    let brief =
        (row.below_resolution > 0).then(|| format!("{} below resolution", thousands(row.below_resolution)));
    marks.chain(causes).chain(brief).collect::<Vec<_>>().join(", ")
}

/// What a reader needs in order to read a table of these columns.
pub(super) fn legend(summary: &Summary, columns: &[Column]) -> String {
    let define = |column: &Column| Some(format!("{}: {}.", column.heading(), column.meaning()?));
    Vec::from_iter(columns.iter().filter_map(define).chain(marks(summary).map(str::to_owned))).join(" ")
}

/// What the marks in the cells mean, for those that the table has.
pub(super) fn marks(summary: &Summary) -> impl Iterator<Item = &'static str> {
    let sentences = [
        (summary.figures().any(|row| row.is_censored()), "A figure after > is a lower bound."),
        (
            summary.figures().any(|row| row.count(Status::Unconfirmed) > 0),
            "Unconfirmed: a claim that could not be checked within the limits, which counts as a failure.",
        ),
        (
            summary.figures().any(|row| row.is_doubted),
            "Doubtful times: the program reported far less time than passed.",
        ),
        (
            summary.figures().any(|row| row.below_resolution > 0),
            "Below resolution: too short to measure. Such a time counts as the variation of the program's start-up, \
             or as the 0 that its own clock gave.",
        ),
        (
            summary.manifest.solvers.iter().any(|solver| solver.batched),
            "A batch solver is timed by the chunk, which is many puzzles taken at once, so it has no quantiles.",
        ),
    ];
    sentences.into_iter().filter_map(|(applies, text)| applies.then_some(text))
}
