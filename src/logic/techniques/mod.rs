//! The techniques, a module for each family, and the [`order`] in which they are tried.
//!
//! Every technique is a function from a board to at most one [`Finding`]. It may assume that the
//! techniques before it found nothing. Which finding it picks is part of the scale, since the choice
//! can change the steps that follow.

mod aligned;
mod bug;
mod chains;
mod finding;
mod fish;
mod intersections;
mod large_wings;
mod links;
mod order;
pub(super) mod singles;
mod step_search;
mod subsets;
mod templates;
mod unique_loops;
mod wings;

pub(super) use finding::Effect;
use finding::{Best, Finding};
pub(crate) use step_search::Progress;
pub(super) use step_search::{StepSearch, Workspace};
