//! Stored runs, and what is made of them.

pub(crate) mod compare;
pub(crate) mod folder;
mod merge;
pub(crate) mod report;
pub(crate) mod stats;

pub use folder::{Attempt, Row, Run};
pub use merge::merge;
pub use stats::Summary;
