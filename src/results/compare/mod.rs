//! The paired comparison of two stored runs, or of the solvers of one. `docs/comparing.md` describes the method.

mod change;
mod comparison;
mod matching;
mod pairing;
mod table;
mod times;

#[cfg(test)]
mod tests;

pub use change::Change;
pub use comparison::{Comparison, Gate, compare};
