//! A run's statistics, worked out from its tally.
//! `docs/report.md` describes the methods.

mod figures;
mod interval;
mod order;
mod pairing;
mod profile;
mod ratio;
mod significance;
mod summary;
mod trend;
mod troubles;

#[cfg(test)]
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;

pub(crate) use figures::Space;
pub use figures::{Figures, Quantile, Time};
pub(crate) use interval::wilson;
pub use interval::{Estimate, Interval};
pub(crate) use order::quantile;
pub(crate) use pairing::timing;
pub use pairing::{Pair, Verdict};
pub(crate) use profile::{Profile, ProfileCurve};
pub(crate) use ratio::{RatioSums, Timing};
pub(crate) use significance::{LEVEL, PairedSuccess, holm};
pub(crate) use summary::Standings;
pub use summary::Summary;
pub(crate) use trend::{Trend, TrendPoint};
pub(crate) use troubles::Troubles;
