//! Fish: in so many parallel lines, a digit fits only so many crossing lines, so it leaves the rest of
//! the crossing lines.

use super::{Best, Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::Board;
use crate::logic::geometry::Kind;
use crate::logic::groups::find_tight_group;
use crate::logic::sets::{Cells, Mask};
use crate::logic::step::Pattern;

const FISH: [Difficulty; 3] =
    [Difficulty::new(32, "X-wing"), Difficulty::new(38, "swordfish"), Difficulty::new(52, "jellyfish")];

pub(super) fn find<const SIZE: usize>(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let digits = search.changes.digits;
    [(Kind::Column, Kind::Row), (Kind::Row, Kind::Column)].into_iter().find_map(|(base, cover)| {
        let mut best = Best::new();
        for digit in digits {
            let spots = board.line_spots(base, digit);
            let open_lines = Mask::select(&spots, |spots| !spots.is_empty());
            // With fewer open lines, the others form a smaller fish the other way.
            if open_lines.len() < 2 * SIZE {
                continue;
            }
            find_tight_group::<SIZE, _>(&spots, |bases, covers| {
                let removes = (open_lines - bases).into_iter().any(|line| spots[line].meets(covers));
                removes.then(|| best.offer(bases, (digit, bases, covers)))
            });
        }
        let (digit, bases, covers) = best.take()?;
        search.explain(|| {
            let reason = format!(
                "every place for {} in {} is in {}",
                digit + 1,
                name(base, bases),
                name(cover, covers)
            );
            let pattern = Pattern::of(board.marks_of(Mask::of(digit), area(base, bases)));
            (reason, pattern.within(bases.into_iter().map(|line| base.unit(line))))
        });
        Finding::removing(
            FISH[SIZE - 2],
            board.marks_of(Mask::of(digit), area(cover, covers) - area(base, bases)),
        )
    })
}

/// `rows 3 and 8`.
fn name(kind: Kind, lines: Mask) -> String {
    format!("{}s {}", kind.name(), lines.listed("and"))
}

fn area(kind: Kind, lines: Mask) -> Cells {
    lines.into_iter().fold(Cells::NONE, |cells, line| cells | kind.unit(line).area())
}
