//! What can be done with puzzles and solvers, short of a race.

mod audit;
mod blocks;
pub(crate) mod conformance;
mod convert;
pub(crate) mod explain;
pub(crate) mod generate;
pub(crate) mod hunt;
pub(crate) mod rate;
pub(crate) mod solve;
mod train;

pub use crate::algorithms::training::TrainedModel;
pub use crate::algorithms::{Encoding, write_dimacs};
pub use audit::{AuditSummary, Finding, Flaw, Location, audit};
pub use convert::{ConvertOptions, ConvertSummary, convert};
pub use explain::{Explanation, Step, explain, explanation_page, replay};
pub use generate::{ClueSymmetry, GenerateOptions, generate};
pub use rate::grade;
pub use train::{TrainOptions, train};
