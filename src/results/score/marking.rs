//! Marking one answer.

use twox_hash::XxHash3_64;

use crate::base::choice::choices;
use crate::puzzle::{Puzzle, verify};

choices! {
    /// Every answer gets exactly one.
    pub(crate) enum Verdict {
        /// A full grid that keeps the givens and the rules
        Solved = "solved",
        /// Any other full grid
        Invalid = "invalid",
        /// A grid with a blank
        Incomplete = "incomplete",
        /// No grid of the puzzle's size
        Unreadable = "unreadable",
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(super) question: u32,
    pub(super) verdict: Verdict,
    pub(super) right_blanks: u16,
    pub(super) changed_givens: u16,
    pub(super) kept_givens: u16,
    /// The rows, columns and boxes that hold a digit twice.
    pub(super) broken: [u8; 3],
    /// The same for equal grids.
    pub(super) hash: u64,
    /// NaN if it is not known.
    pub(super) compute: f32,
}

impl Mark {
    pub(super) fn bare(question: u32, verdict: Verdict) -> Self {
        Self {
            question,
            verdict,
            right_blanks: 0,
            changed_givens: 0,
            kept_givens: 0,
            broken: [0; 3],
            hash: 0,
            compute: f32::NAN,
        }
    }

    /// A solution is right in every cell. Any other answer is counted against `reference`.
    pub(super) fn new(
        question: u32,
        puzzle: Puzzle<'_>,
        reference: Option<&[u8]>,
        answer: Option<&[u8]>,
    ) -> Self {
        let Some(answer) = answer else { return Self::bare(question, Verdict::Unreadable) };
        let (verdict, reference, broken) = match verify(puzzle, answer) {
            Ok(()) => (Verdict::Solved, answer, [0; 3]),
            Err(_) => (
                if answer.contains(&0) { Verdict::Incomplete } else { Verdict::Invalid },
                reference.unwrap_or_default(),
                puzzle.shape().units_with_repeats(answer).map(|units| units as u8),
            ),
        };
        let cells = || puzzle.cells().iter().zip(answer);
        let kept_givens = cells().filter(|&(&given, &digit)| given != 0 && given == digit).count() as u16;
        let right = cells().zip(reference).filter(|&((&given, digit), right)| given == 0 && digit == right);
        Self {
            right_blanks: right.count() as u16,
            changed_givens: puzzle.clues() as u16 - kept_givens,
            kept_givens,
            broken,
            hash: XxHash3_64::oneshot(answer),
            ..Self::bare(question, verdict)
        }
    }
}
