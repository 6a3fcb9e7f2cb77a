//! What the scorer is asked for.

use crate::formats::{ReadOptions, Source};
use crate::puzzle::GroupBy;

/// The flags of `dokubench score`. The default finds everything in the files of predictions.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ScoreOptions {
    pub(crate) puzzles: Option<Source>,
    pub(crate) prediction_column: Option<String>,
    pub(crate) id_column: Option<String>,
    pub(crate) compute_column: Option<String>,
    pub(crate) extract: Option<String>,
    pub(crate) group_by: Option<GroupBy>,
    pub(crate) baselines: Vec<String>,
    pub(crate) train: Option<Source>,
    pub(crate) reading: ReadOptions,
}

impl ScoreOptions {
    /// The puzzles, where they do not stand beside the predictions.
    pub fn puzzles(self, puzzles: Option<Source>) -> Self {
        Self { puzzles, ..self }
    }

    /// The column or key that holds the predictions.
    pub fn prediction_column(self, prediction_column: Option<String>) -> Self {
        Self { prediction_column, ..self }
    }

    /// The column that matches predictions to puzzles.
    pub fn id_column(self, id_column: Option<String>) -> Self {
        Self { id_column, ..self }
    }

    /// The column of steps, tokens or seconds.
    pub fn compute_column(self, compute_column: Option<String>) -> Self {
        Self { compute_column, ..self }
    }

    /// A regular expression whose last match, or its first group, is the answer in free text.
    pub fn extract(self, extract: Option<String>) -> Self {
        Self { extract, ..self }
    }

    /// How the puzzles are split. The default is by their labels, ratings or computed grades.
    pub fn group_by(self, group_by: Option<GroupBy>) -> Self {
        Self { group_by, ..self }
    }

    /// Built-in solvers to score beside the models.
    pub fn baselines(self, baselines: Vec<String>) -> Self {
        Self { baselines, ..self }
    }

    /// The training set. Puzzles that occur in it, up to symmetry, are scored apart too.
    pub fn train(self, train: Option<Source>) -> Self {
        Self { train, ..self }
    }

    /// How the puzzles are read.
    pub fn reading(self, reading: ReadOptions) -> Self {
        Self { reading, ..self }
    }
}
