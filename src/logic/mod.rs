//! Solving as a person does, and rating a puzzle by the hardest step that it takes.
//!
//! The scale is that of Sukaku Explainer 1.15.10. At each step the [`techniques`] are tried in a fixed
//! order, and one finding of the first that has any is applied. [`Rater`] gives the rating alone, as
//! fast as it can; [`Walk`] gives every step with its reason.
//!
//! Ratings mean something only for a puzzle with exactly one solution, which is not checked here.
//! On any other the engine still ends, and a grid that it completes is a solution.

mod board;
mod counts;
mod geometry;
mod groups;
mod rater;
mod rating;
mod sets;
mod step;
mod techniques;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use rater::Rater;
pub use rating::{Difficulty, Rating};
pub(crate) use step::{Candidate, Step};
pub(crate) use techniques::Progress;
pub(crate) use walk::Walk;
