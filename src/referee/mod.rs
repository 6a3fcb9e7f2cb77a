//! Making an attempt and judging it.

pub(crate) mod count;
mod status;

pub use status::Status;
