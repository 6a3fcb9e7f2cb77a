//! Data in brackets: JSON, JSON Lines, and lists as Python, numpy, Java or C write them.
//!
//! Each list or object is reduced to its grids when it closes. No whole tree is kept, so a file of
//! any length streams.

mod brackets;
mod builder;
mod list;
mod object;

pub(super) use brackets::{Brackets, opens_brackets};
