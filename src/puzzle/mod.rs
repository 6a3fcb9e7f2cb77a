//! Grids: their shapes, storage, canonical text, symmetries, and the answer checker.
//!
//! A cell is one byte: 0 for a blank, otherwise its digit from 1. Cells are in reading order.

mod classes;
mod grade;
mod grid;
mod group_by;
mod invariant;
mod list;
mod minlex;
#[cfg(test)]
pub(crate) mod samples;
mod seen;
mod shape;
mod symmetry;
mod units;
mod verify;

pub(crate) use classes::Classes;
pub use grade::Grade;
pub use grid::{Grid, ParseGridError, Puzzle};
pub(crate) use grid::{digit_of, symbol};
pub use group_by::GroupBy;
pub(crate) use group_by::GroupKey;
pub use list::Batch;
pub(crate) use list::Puzzles;
pub(crate) use minlex::{NoMinlex, minlex};
pub(crate) use seen::{Fingerprint, Seen};
pub use shape::Shape;
pub(crate) use symmetry::Symmetry;
pub use verify::{Fault, verify};
