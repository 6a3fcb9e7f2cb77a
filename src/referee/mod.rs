//! Making an attempt and judging it.

pub(crate) mod count;
