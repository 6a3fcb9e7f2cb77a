//! What can be done with puzzles and solvers, short of a race.

pub(crate) mod audit;
pub(crate) mod conformance;
pub(crate) mod explain;
pub(crate) mod generate;
pub(crate) mod hunt;
pub(crate) mod rate;
pub(crate) mod solve;

pub use explain::{Explanation, Step, explain, explanation_page, replay};
pub use generate::{ClueSymmetry, GenerateOptions, generate};
