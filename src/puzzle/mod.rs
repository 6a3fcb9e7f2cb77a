//! Grids: their shapes, storage, canonical text, symmetries, and the answer checker.
//!
//! A cell is one byte: 0 for a blank, otherwise its digit from 1. Cells are in reading order.

mod grade;
mod list;
mod minlex;
mod puzzle;
mod seen;
mod shape;
mod symmetry;
mod units;
mod verify;

pub use grade::Grade;
pub use list::Batch;
pub(crate) use list::Puzzles;
pub(crate) use minlex::{NoMinlex, minlex};
pub use puzzle::{Grid, ParseGridError, Puzzle};
pub(crate) use puzzle::{digit_of, symbol};
pub(crate) use seen::{Fingerprint, Seen};
pub use shape::Shape;
pub(crate) use symmetry::Symmetry;
pub use verify::{Fault, verify};
