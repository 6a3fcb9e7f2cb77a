//! Statistics of a run: a [`Tally`] gathers the attempts as they come, and a [`Summary`] draws the
//! conclusions. `docs/report.md` describes the methods.

mod cell;
mod figures;
mod histogram;
mod interval;
mod order;
mod pairing;
mod significance;
mod summary;
mod tally;
mod trend;
mod worst;

#[cfg(test)]
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;

pub(crate) use figures::{Estimate, Figures, Quantile, Space, Time};
pub(crate) use interval::{Interval, bootstrap_ratio, wilson};
pub(crate) use order::{quantile, spearman};
pub(crate) use pairing::{Pair, Verdict};
pub(crate) use significance::{holm, mcnemar};
pub(crate) use summary::{Pairs, Standings, Summary};
pub(crate) use tally::Tally;
pub(crate) use trend::{Trend, TrendPoint};
pub(crate) use worst::Worst;
