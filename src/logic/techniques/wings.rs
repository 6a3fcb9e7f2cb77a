//! XY- and XYZ-wings: whichever digit a pivot cell takes, it or one of two pincers that it sees is z.

use super::{Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::Board;
use crate::logic::geometry::{common_peers, peers};
use crate::logic::sets::{Cells, Mask, cell_name, listed};
use crate::logic::step::Pattern;

pub(super) fn xy(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let (pairs, _) = board.pairs_and_triples();
    find(board, search, Difficulty::new(42, "XY-wing"), pairs, pairs)
}

pub(super) fn xyz(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let (pairs, triples) = board.pairs_and_triples();
    find(board, search, Difficulty::new(44, "XYZ-wing"), triples, pairs)
}

fn find(
    board: &Board,
    search: &mut StepSearch<'_>,
    kind: Difficulty,
    pivots: Cells,
    pairs: Cells,
) -> Option<Finding> {
    for pivot in pivots {
        let digits = board.candidates(pivot);
        let [once, twice] = digits.into_iter().fold([Cells::NONE; 2], |[once, twice], digit| {
            [once | board.places(digit), twice | once & board.places(digit)]
        });
        // A pincer shares all but one of the pivot's digits.
        let mut pincers = pairs & peers(pivot) & if digits.len() == 2 { once - twice } else { twice };
        while let Some(first) = pincers.first() {
            pincers = pincers.without(first);
            for second in pincers {
                let (a, b) = (board.candidates(first), board.candidates(second));
                let Some(z) = (a & b).only().filter(|&z| (a | b) == (digits | Mask::of(z))) else { continue };
                let wing = Cells::from_iter([pivot, first, second]);
                let holders = wing & board.places(z);
                let Some(finding) = Finding::removing(kind, board.marks_of(a & b, common_peers(holders)))
                else {
                    continue;
                };
                search.explain(|| {
                    let reason = format!(
                        "whether {} is {}, one of {} is {}",
                        cell_name(pivot),
                        digits.listed("or"),
                        listed(holders.into_iter().map(cell_name), "and"),
                        z + 1
                    );
                    (reason, Pattern::of(board.marks_of(Mask::ALL, wing)))
                });
                return Some(finding);
            }
        }
    }
    None
}
