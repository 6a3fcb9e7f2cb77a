//! The four named bands of difficulty.
use crate::base::choice::choices;

choices! {
    /// A band of the Sudoku Explainer scale. Each has a built-in dataset of the same name.
    pub enum Grade {
        /// Rated below 1.5
        Easy = "easy",
        /// Rated from 1.5 to below 2.5
        Medium = "medium",
        /// Rated from 2.5 to below 5.0
        Hard = "hard",
        /// Rated 5.0 or more
        Diabolical = "diabolical",
    }
}
