//! What can be done with puzzles and solvers, short of a race.

mod audit;
pub mod batch;
pub(crate) mod blocks;
mod conformance;
mod convert;
pub(crate) mod explain;
pub(crate) mod generate;
pub(crate) mod hunt;
pub(crate) mod rate;
pub(crate) mod solve;
mod split;
pub(crate) mod train;

pub use crate::algorithms::training::TrainedModel;
pub use crate::algorithms::{Encoding, write_dimacs};
pub use audit::{AuditSummary, Finding, Flaw, Location, audit};
pub use conformance::{Check, Findings, Marks, conformance};
pub use convert::{ConvertOptions, ConvertSummary, convert};
pub use explain::{Explanation, Step, explain, explanation_page, replay};
pub use generate::{ClueSymmetry, GenerateOptions, generate};
pub use hunt::{Find, Hunt, HuntOptions, hunt};
pub use rate::grade;
pub use solve::{Answer, Answers, SolveOptions, count, solve, solve_all};
pub use split::split;
pub use train::{TrainOptions, train};
