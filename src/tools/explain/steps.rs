//! A solve as a list of steps.

use std::fmt;

use serde::Serialize;

use crate::logic::Difficulty;

/// A cell from 0, and a digit from 1.
pub(super) type Mark = (usize, u8);

/// `r4c7`.
pub(super) fn cell_name(cell: usize, side: usize) -> String {
    format!("r{}c{}", cell / side + 1, cell % side + 1)
}

/// One solve, by hand or by a solver. It displays as its numbered steps, then its summary.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub(super) title: String,
    pub(super) kind: Kind,
    /// The steps in order. A replay may keep only the first.
    pub steps: Vec<Step>,
    /// How it ended, in a sentence or two.
    pub summary: String,
    /// For a solver, how often each cell was filled in the whole search, past the last step kept.
    pub visits: Option<Vec<u64>>,
    /// For a solver, its solution or else its last board, past the last step kept.
    pub(super) ending: Option<Vec<u8>>,
    pub(super) solved: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Hand,
    Search,
    Evolution,
}

/// One step of an [`Explanation`]. Cells count from 0 in reading order, and digits from 1.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Step {
    /// What was done and why: `r4c7 = 3: the only place for 3 in box 6`.
    pub text: String,
    /// The technique and its rating, for a step by hand.
    #[serde(skip)]
    pub difficulty: Option<Difficulty>,
    /// The cell filled, and its digit.
    pub place: Option<(usize, u8)>,
    /// The cell and digit of each candidate removed, apart from those that a placement rules out.
    pub remove: Vec<(usize, u8)>,
    /// The cells that a solver emptied again.
    pub undo: Vec<usize>,
    /// Whether it is a guess, or harder than a hidden single.
    pub notable: bool,
    /// The technique and its rating, or the kind of move.
    pub(super) tag: String,
    /// What the technique's name means, or the cause of a dead end.
    pub(super) note: String,
    /// On the page's chart: the rating, the digits placed, or the conflicts.
    pub(super) height: u32,
    /// Where a generation's best grid differs from the one before.
    pub(super) changes: Vec<Mark>,
    /// The cells that show a dead end.
    pub(super) blocked: Vec<usize>,
    pub(super) pattern: Option<Highlight>,
}

/// What to draw to show why a step by hand holds.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Highlight {
    pub(super) cells: Vec<usize>,
    /// The first and last cell of each unit.
    pub(super) units: Vec<[usize; 2]>,
    pub(super) on: Vec<Mark>,
    pub(super) off: Vec<Mark>,
    /// From, to, and whether the link is strong.
    pub(super) links: Vec<(Mark, Mark, bool)>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.steps.len().to_string().len();
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:>width$}. {}  [{}]", step.text, step.tag)?;
        }
        writeln!(f, "{}", self.summary)
    }
}
