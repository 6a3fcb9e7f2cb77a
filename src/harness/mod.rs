//! Racing solvers on datasets.
//!
//! An [`Experiment`] says what to do. Loading its datasets makes a [`Plan`], whose schedule cuts
//! the work into chunks. Workers attempt and judge the chunks, and a journal stores them in order.

mod corpus;
mod destination;
mod executor;
mod experiment;
pub(crate) mod external;
mod extras;
mod generated;
mod grouping;
mod journal;
mod judge;
mod lineup;
mod plan;
mod provenance;
mod rating;
mod schedule;
pub(crate) mod slurm;
mod store;
mod trial;
mod worker;
mod yardstick;

pub(crate) use destination::Destination;
pub(crate) use executor::execute;
pub(crate) use experiment::Experiment;
pub use external::{Program, ProgramMode};
pub(crate) use plan::Plan;

/// Where a run tells of its progress.
pub(crate) trait Listener: Sync {
    /// A line worth keeping.
    fn note(&self, message: &str);
    /// The share of the current activity that is done, from 0 to 1.
    fn progress(&self, activity: &str, share: f64);
}
