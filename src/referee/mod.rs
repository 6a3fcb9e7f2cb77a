//! Making an attempt and judging it, for every command that calls a solver.
//!
//! An [`Instance`] calls the solver and survives its panics. [`judge()`] turns each claim into a
//! [`Status`]. It checks an answer against the rules, and a claim about the number of solutions
//! against a count from elsewhere: the caller's own, or that of a [`Panel`] of other solvers.

pub(crate) mod count;
mod instance;
mod judge;
mod panel;
mod status;

pub(crate) use instance::{Attempts, Instance, Reply};
pub(crate) use judge::judge;
pub(crate) use panel::{KnownCount, Panel};
pub use status::Status;
