//! Racing solvers on datasets.
//!
//! An [`Experiment`] says what to do. Loading its datasets makes a plan, whose schedule cuts the
//! work into chunks. Workers attempt and judge them in short turns, and a journal stores them in order.

mod builder;
mod corpus;
mod executor;
mod experiment;
pub(crate) mod external;
mod extras;
mod generated;
mod grouping;
mod journal;
mod judged;
mod lineup;
mod pinning;
mod plan;
mod provenance;
mod puzzle_table;
mod rating;
mod run;
mod schedule;
mod slurm;
mod store;
mod worker;
mod yardstick;

pub use crate::results::folder::Mode;
pub use experiment::Experiment;
pub use external::{Program, ProgramMode};
pub use slurm::{Slurm, SlurmScript, Submission};
