//! WXYZ- and VWXYZ-wings.
//!
//! The *body* is some cells of one unit that hold one digit more than they are cells, so they can do
//! without only one of them. The *tip* is a cell with two of those digits. A tip digit is *tied* if the
//! tip sees all its places in the body: then either the tip is its other digit, or the body needs that.

use std::cmp::Reverse;

use super::{Best, Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::{Board, Marks};
use crate::logic::counts::CellCounts;
use crate::logic::geometry::{Unit, common_peers, peers};
use crate::logic::groups::find_group;
use crate::logic::sets::{Cells, Mask, cell_name};
use crate::logic::step::Pattern;

/// Greater is better: whether doubly tied, the most candidates in a body cell, and the two characters
/// of the body's total, which the scale compares as text.
type Label = (bool, usize, [usize; 2]);
/// Lower is better: the rating, removals, label, body and tip.
type Rank = (u8, Reverse<usize>, Reverse<Label>, Reverse<u128>, usize);

struct Body {
    unit: Unit,
    cells: Cells,
    digits: Mask,
    /// For each digit, its other places that see all its places in the body.
    peer_places: Marks,
}

pub(super) fn find<const SIZE: usize>(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let (pairs, _) = board.pairs_and_triples();
    let mut best = Best::new();
    for unit in Unit::all().filter(|&unit| board.open_cells(unit) >= SIZE) {
        let sets = board.candidates_in(unit);
        find_group(&sets, Mask::select(&sets, Mask::has_several), SIZE - 1, SIZE, |positions, digits| {
            if digits.len() == SIZE {
                try_body(board, search, Body::new(board, unit, positions, digits), pairs, &mut best);
            }
            None::<()>
        });
    }
    best.take()
}

impl Body {
    fn new(board: &Board, unit: Unit, positions: Mask, digits: Mask) -> Self {
        let (cells, mut peer_places) = (unit.cells_at(positions), Marks::default());
        for digit in digits {
            peer_places[digit] = board.places(digit) & common_peers(board.places(digit) & cells);
        }
        Self { unit, cells, digits, peer_places }
    }
}

fn try_body(board: &Board, search: &mut StepSearch<'_>, body: Body, pairs: Cells, best: &mut Best<Rank>) {
    for tip in pairs & Cells(CellCounts::across(&body.peer_places).some) {
        if (board.candidates(tip) - body.digits).is_empty() {
            consider(board, search, &body, tip, best);
        }
    }
}

fn consider(board: &Board, search: &mut StepSearch<'_>, body: &Body, tip: usize, best: &mut Best<Rank>) {
    let tip_digits = board.candidates(tip);
    let tied: Mask = tip_digits.into_iter().filter(|&digit| body.peer_places[digit].contains(tip)).collect();
    let mut removals = if tied.has_several() { body.peer_places } else { Marks::default() };
    for digit in tip_digits.into_iter().filter(|&digit| !tied.without(digit).is_empty()) {
        removals[digit] = body.peer_places[digit] & peers(tip);
    }
    let removed = Mask::select(&removals, |cells| !cells.is_empty());
    if removed.is_empty() {
        return;
    }
    let counts = body.cells.into_iter().map(|cell| board.candidates(cell).len());
    let (most, total) = counts.fold((0, 0), |(most, total), count| (count.max(most), total + count));
    let difficulty = match body.digits.len() {
        4 => Difficulty::new(if most == 3 { 56 } else { 55 }, "WXYZ-wing"),
        _ => Difficulty::new(64 - most.abs_diff(3) as u8, "VWXYZ-wing"),
    };
    let doubly = tied.has_several() && (removed.has_several() || !removed.meets(tip_digits));
    let label = (doubly, most, if total < 10 { [total, 0] } else { [total / 10, total % 10] });
    let count = removals.iter().map(|cells| cells.len()).sum();
    let rank = (
        difficulty.rating.tenths(),
        Reverse(count),
        Reverse(label),
        Reverse(body.cells.0.reverse_bits()),
        tip,
    );
    if Finding::removing(difficulty, removals).is_some_and(|finding| best.offer(rank, finding)) {
        search.explain(|| describe(board, body, tip, tied));
    }
}

fn describe(board: &Board, body: &Body, tip: usize, tied: Mask) -> (String, Pattern) {
    let (name, free) = (cell_name(tip), (board.candidates(tip) - tied).listed(""));
    let ending = if tied.has_several() {
        format!("{name} takes {} from them, so they need all the rest", tied.listed("or"))
    } else {
        format!(
            "either {name} is {free}, or it takes {} from them and one of them is {free}",
            tied.listed("")
        )
    };
    let reason = format!("{} hold only {}; {ending}", body.cells, body.digits.listed("and"));
    (reason, Pattern::of(board.marks_of(Mask::ALL, body.cells | Cells::of(tip))).within([body.unit]))
}
