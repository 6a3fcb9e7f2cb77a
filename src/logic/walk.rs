//! A solve taken one explained step at a time.

use super::Rating;
use super::board::{Board, Changes, Position};
use super::step::{Candidate, Step};
use super::techniques::{Effect, StepSearch, Workspace};
use crate::puzzle::Puzzle;

/// The steps that solve a puzzle, in order. It ends early if no technique applies.
#[derive(Debug)]
pub(crate) struct Walk {
    board: Board,
    workspace: Workspace,
}

impl Walk {
    /// `None` if the puzzle is not 9x9 or its givens conflict.
    pub(crate) fn new(puzzle: Puzzle<'_>) -> Option<Self> {
        let mut workspace = Workspace::default();
        workspace.note(Changes::EVERYWHERE);
        Some(Self { board: Board::new(&Position::new(puzzle)?), workspace })
    }

    /// The grid before the next step, with 0 for an empty cell.
    pub(crate) fn cells(&self) -> &[u8; 81] {
        &self.board.position().cells
    }

    /// The candidates of a cell before the next step: bit 0 for 1, and so on. None in a filled cell.
    #[cfg(test)]
    pub(super) fn candidates(&self, cell: usize) -> u16 {
        self.board.candidates(cell).0
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.board.empty().is_empty()
    }
}

impl Iterator for Walk {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.is_solved() || self.board.is_broken() {
            return None;
        }
        let mut search = StepSearch::explaining(&mut self.workspace);
        let finding = search.next_step(&self.board, 0, Rating::BEYOND)?;
        let (reason, pattern) = search.into_explanation();
        let mut position = self.board.position().clone();
        finding.effect.apply(&mut position);
        self.workspace.note(self.board.move_to(&position));
        let (placement, eliminations) = match finding.effect {
            Effect::Place { cell, digit } => (Some(Candidate::at(cell, digit)), Vec::new()),
            Effect::Remove(marks) => (None, Candidate::all_in(marks).collect()),
        };
        let (technique, rating) = (finding.difficulty.technique, finding.difficulty.rating);
        Some(Step { technique, rating, placement, eliminations, reason, pattern })
    }
}
