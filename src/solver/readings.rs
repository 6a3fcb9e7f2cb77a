//! What is known of a solver's attempts beyond their outcomes.

use std::sync::Arc;

/// The name of the counter that marks a time too short to measure.
pub(crate) const BELOW_RESOLUTION: &str = "below_resolution";

/// A figure of one attempt, under a name of the solver's own choosing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Counter {
    /// The attempt's index in its batch or chunk.
    pub(crate) attempt: usize,
    pub(crate) name: Arc<str>,
    pub(crate) value: f64,
}

impl Counter {
    /// Whether the name can head a column as it is.
    pub(crate) fn is_name(name: &str) -> bool {
        let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        name.len() <= 64 && name.starts_with(char::is_alphabetic) && name.chars().all(is_plain)
    }
}

/// It is `pub` only because a hidden method of `Solver` returns it. No other crate can name it.
#[derive(Debug, Default)]
pub struct Readings {
    /// Those of the latest batch, in the order of its attempts.
    pub(crate) counters: Vec<Counter>,
    /// The most memory that the solver has held.
    pub(crate) peak_bytes: Option<u64>,
    /// The time for which its process waited for a core during that batch.
    pub(crate) waited_ns: Option<u64>,
}
