//! How an attempt ended, after checking.

use crate::base::choice::choices;

choices! {
    /// How an attempt ended, after checking. It displays as in `results.csv`.
    #[non_exhaustive]
    pub enum Status {
        /// The answer is a solution, and the only one if that was asked.
        Solved = "solved",
        /// The solver said that there is no solution, and there is none.
        NoSolution = "no_solution",
        /// The solver said that there are several solutions, and there are.
        Multiple = "multiple",
        /// An incomplete method ran out of moves.
        Stuck = "stuck",
        /// The time limit passed.
        Timeout = "timeout",
        /// The node limit was reached.
        NodeLimit = "node_limit",
        /// The answer or the claim is false.
        Wrong = "wrong",
        /// The solver panicked, or its process died.
        Crashed = "crashed",
        /// The solver does not handle this puzzle or goal.
        Unsupported = "unsupported",
        /// The referee could not settle the claim within the limits. Neither a success nor a wrong answer.
        Unconfirmed = "unconfirmed",
        /// The solver's process held more memory than the limit.
        MemoryLimit = "memory_limit",
    }
}

impl Status {
    /// Whether the solver gave a correct verdict, whichever that was.
    pub fn is_success(self) -> bool {
        matches!(self, Self::Solved | Self::NoSolution | Self::Multiple)
    }

    /// Whether the solver is at fault: it was wrong, or it crashed.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Wrong | Self::Crashed)
    }
}
