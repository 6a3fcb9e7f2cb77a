//! The groups of questions, by which the marks are shown.

use crate::base::choice::choices;

choices! {
    /// A group of questions in the conformance suite.
    #[non_exhaustive]
    pub enum Check {
        /// Proper puzzles.
        OneSolution = "one solution",
        /// Puzzles whose solutions are to be counted.
        ManySolutions = "many solutions",
        /// Puzzles with no solution, though no two givens conflict.
        NoSolution = "no solution",
        /// A digit given twice in a unit.
        Conflicts = "conflicting givens",
        /// Grids with no blank, valid or not.
        FullGrids = "full grids",
        /// The grid with no given.
        EmptyGrid = "empty grid",
        /// Symmetric copies of other puzzles.
        Scrambles = "scrambles",
        /// Puzzles with candidates struck out.
        PencilMarks = "pencil marks",
        /// Attempts that must stop early.
        NodeLimits = "node limits",
        /// The same attempt on a used instance and on a new one.
        Repeatability = "repeatability",
        /// Many puzzles in one call.
        Batches = "batches",
    }
}
