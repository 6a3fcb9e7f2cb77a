//! A solve that keeps only its hardest step.

use super::board::{Board, Changes, Position};
use super::rating::{Difficulty, Rating};
use super::techniques::{Progress, StepSearch, Workspace, singles};
use crate::puzzle::Puzzle;

/// Rates puzzles that have one solution. It holds scratch memory, so keep one for many puzzles.
#[derive(Debug, Default)]
pub(crate) struct Rater {
    workspace: Workspace,
}

enum Ending {
    Solved(Difficulty),
    Stuck,
    /// The puzzle broke, or the watcher stopped the solve.
    Abandoned,
}

impl Rater {
    /// `None` for a full grid, another size than 9x9, or a puzzle seen to have no solution.
    pub(crate) fn rate(&mut self, puzzle: Puzzle<'_>) -> Option<Difficulty> {
        self.rate_up_to(puzzle, Rating::BEYOND)
    }

    /// As [`Self::rate`], but `None` as soon as the rating is known to be above `max`.
    pub(crate) fn rate_up_to(&mut self, puzzle: Puzzle<'_>, max: Rating) -> Option<Difficulty> {
        match self.advance(&mut Position::new(puzzle)?, max, &mut |_| true) {
            Ending::Solved(Difficulty::NO_STEP) | Ending::Abandoned => None,
            Ending::Solved(hardest) => Some(hardest),
            Ending::Stuck => (max == Rating::BEYOND).then_some(Difficulty::BEYOND),
        }
    }

    /// A solution, if steps rated up to `max` reach one and `watch` does not stop them.
    pub(crate) fn solve(
        &mut self,
        puzzle: Puzzle<'_>,
        max: Rating,
        watch: &mut dyn FnMut(Progress) -> bool,
    ) -> Option<[u8; 81]> {
        let mut position = Position::new(puzzle)?;
        matches!(self.advance(&mut position, max, watch), Ending::Solved(_)).then_some(position.cells)
    }

    fn advance(
        &mut self,
        position: &mut Position,
        max: Rating,
        watch: &mut dyn FnMut(Progress) -> bool,
    ) -> Ending {
        let mut search = StepSearch::watched(&mut self.workspace, watch);
        let mut hardest = Difficulty::NO_STEP;
        let mut board: Option<Board> = None;
        loop {
            let filled = singles::fill(position, &mut hardest, max);
            if !search.report(Progress::Steps(filled)) {
                return Ending::Abandoned;
            } else if position.empty.is_empty() {
                return Ending::Solved(hardest);
            }
            let board = board.get_or_insert_with(|| {
                search.workspace.note(Changes::EVERYWHERE);
                Board::new(position)
            });
            search.workspace.note(board.move_to(position));
            if board.is_broken() {
                return Ending::Abandoned;
            }
            let Some(finding) = search.next_step(board, singles::FILL_REPLACES, max) else {
                return Ending::Stuck;
            };
            if !search.report(Progress::Steps(1)) {
                return Ending::Abandoned;
            }
            hardest.raise_to(finding.difficulty);
            finding.effect.apply(position);
        }
    }
}
