//! A solve shown step by step, a person's or a solver's, as text or as a page.

mod dead_end;
mod glossary;
mod human;
mod page;
mod replay;
mod steps;

pub use human::explain;
pub use page::explanation_page;
pub(crate) use page::is_explanation_page;
pub use replay::replay;
pub use steps::{Explanation, Step};
