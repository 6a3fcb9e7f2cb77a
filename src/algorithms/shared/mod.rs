//! What more than one solver is built from.

pub(super) mod blanks;
pub(super) mod candidates;
pub(super) mod digits;
pub(super) mod evolution;
pub(super) mod filling;
pub(super) mod geometry;
pub(super) mod locked;
pub(super) mod search;
