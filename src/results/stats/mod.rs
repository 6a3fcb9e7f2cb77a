//! Statistics of a run: a [`Summary`] draws the conclusions from its tally.
//! `docs/report.md` describes the methods.

mod figures;
mod interval;
mod order;
mod pairing;
mod significance;
mod summary;
mod trend;

#[cfg(test)]
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;

pub(crate) use figures::{Estimate, Figures, Quantile, Space, Time};
pub(crate) use interval::{Interval, bootstrap_ratio, wilson};
pub(crate) use order::{quantile, spearman};
pub(crate) use pairing::{Pair, Verdict};
pub(crate) use significance::{holm, mcnemar};
pub use summary::Summary;
pub(crate) use summary::{Pairs, Standings};
pub(crate) use trend::{Trend, TrendPoint};
