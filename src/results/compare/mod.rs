//! The paired comparison of two stored runs. `docs/comparing.md` describes the method.

mod change;
mod comparison;
mod matching;
mod pairing;
mod ratio;
mod table;

#[cfg(test)]
mod tests;

pub use change::Change;
pub use comparison::{Comparison, Gate, compare};
