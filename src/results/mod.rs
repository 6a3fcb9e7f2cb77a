//! Stored runs: their rows, statistics and reports, and comparisons between them.
//!
//! ```no_run
//! use dokubench::Control;
//! use dokubench::results::{self, Gate, Run};
//!
//! let run = Run::open("after")?;
//! let summary = run.summary(&Control::default())?;
//! for row in summary.figures() {
//!     println!("{} solved {} of {} on {}", row.solver, row.successes, row.attempts, row.dataset);
//! }
//! println!("dlx against mrv: {}", summary.compare("dlx", "mrv")?.verdict());
//! for row in run.rows()? {
//!     println!("{}", row?.attempt.status);
//! }
//! assert!(results::compare("before", &run, 0)?.regressions(Gate::Time(0.05)).is_empty());
//! # Ok::<(), dokubench::Error>(())
//! ```

pub(crate) mod compare;
pub(crate) mod folder;
mod merge;
pub(crate) mod report;
mod score;
pub(crate) mod stats;

pub use compare::{Change, Comparison, Gate, compare};
pub use folder::{Attempt, Row, Run};
pub use merge::merge;
pub use report::{Plot, Selection, board_svg};
pub use score::{Score, ScoreOptions, ScorePair, Scores, score};
pub use stats::{Estimate, Figures, Interval, Pair, Quantile, Summary, Time, Verdict};
