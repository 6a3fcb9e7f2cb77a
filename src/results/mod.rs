//! Stored runs, and what is made of them.

pub(crate) mod agreement;
pub(crate) mod compare;
pub(crate) mod folder;
pub(crate) mod merge;
pub(crate) mod report;
pub(crate) mod stats;

pub use folder::{Attempt, Row, Run};
pub use stats::Summary;
