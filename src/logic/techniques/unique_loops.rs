//! Unique rectangles and loops.
//!
//! Take a ring of cells that all allow the same two digits, with two of its cells in every unit that it
//! touches. If it held those digits alone they could be swapped all round, giving a second solution.
//! So one of its *roof* cells, those with further candidates, holds one of these *extras*.

use super::{Best, Finding, StepSearch};
use crate::logic::board::{Board, Marks};
use crate::logic::counts::alone_in_unit;
use crate::logic::geometry::{Kind, Unit, common_peers, peers};
use crate::logic::groups::find_group;
use crate::logic::sets::{Cells, Mask};
use crate::logic::step::Pattern;
use crate::logic::{Difficulty, Progress};

const RECTANGLES: [&str; 4] = [
    "unique rectangle type 1",
    "unique rectangle type 2",
    "unique rectangle type 3",
    "unique rectangle type 4",
];
const LOOPS: [&str; 4] =
    ["unique loop type 1", "unique loop type 2", "unique loop type 3", "unique loop type 4"];

/// A walk whose cells are coloured alternately, with no colour twice in a unit.
#[derive(Clone, Copy)]
struct Path {
    last: usize,
    length: usize,
    cells: Cells,
    /// The cells that share a unit with a cell of each colour, those cells included.
    shaded: [Cells; 2],
    roof: Cells,
    extras: Mask,
}

struct LoopSearch<'a, 'b> {
    board: &'a Board,
    search: &'a mut StepSearch<'b>,
    start: usize,
    pair: Mask,
    /// The cells that a loop may pass through.
    open: Cells,
    /// The cells with two candidates, and those with three.
    pairs: Cells,
    triples: Cells,
    visits: u32,
    /// Ranked by rating, then type.
    best: Best<(u8, usize)>,
}

pub(super) fn find(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let (pairs, triples) = board.pairs_and_triples();
    let (start, pair, open) = (0, Mask::NONE, Cells::NONE);
    let mut loops =
        LoopSearch { board, search, start, pair, open, pairs, triples, visits: 0, best: Best::new() };
    for start in pairs {
        let pair = board.candidates(start);
        let both = pair.into_iter().fold(Cells::ALL, |cells, digit| cells & board.places(digit));
        // Loops through an earlier start have been seen.
        let mut open = both - pairs.below(start);
        if !(open & pairs).has_several() {
            // The roof will have three cells or more, and then it may have only one extra.
            open &= pairs | triples;
        }
        if open.len() < 4 {
            continue;
        }
        (loops.start, loops.pair, loops.open) = (start, pair, with_partners(open));
        if loops.open.contains(start) {
            let (cells, shaded) = (Cells::of(start), [peers(start) | Cells::of(start), Cells::NONE]);
            loops.extend(
                &Path { last: start, length: 1, cells, shaded, roof: Cells::NONE, extras: Mask::NONE },
                None,
            );
        }
    }
    loops.best.take()
}

/// In tenths, for the smallest loop of at least so many cells.
fn base_rating(length: usize) -> u8 {
    match length {
        ..=4 => 45,
        5..=6 => 46,
        7..=8 => 47,
        _ => 50,
    }
}

/// The largest part of `cells` in which no cell is alone in a unit.
fn with_partners(mut cells: Cells) -> Cells {
    loop {
        let lonely = alone_in_unit(cells);
        if lonely.is_empty() {
            return cells;
        }
        cells -= lonely;
    }
}

impl LoopSearch<'_, '_> {
    fn extend(&mut self, path: &Path, arrived_by: Option<Kind>) {
        self.visits += 1;
        if self.search.stopped
            || (self.visits.is_multiple_of(1024) && !self.search.report(Progress::Searching))
        {
            return;
        }
        if !self.best.is_beaten_by(&(base_rating(path.length), 1)) {
            return;
        }
        let colour = path.length % 2;
        // If both colours touch the same units, the walk has closed and nothing can be added to it.
        if path.length >= 4 && path.shaded[0] == path.shaded[1] && self.is_closed(path) {
            return self.examine(path);
        }
        let open = self.may_join(path) - path.shaded[colour] - path.cells;
        for kind in Kind::BOX_ROW_COLUMN.into_iter().filter(|&kind| Some(kind) != arrived_by) {
            for next in open & kind.around(path.last).area() {
                let extras = self.board.candidates(next) - self.pair;
                let (cell, mut shaded) = (Cells::of(next), path.shaded);
                shaded[colour] |= peers(next) | cell;
                let roof = if extras.is_empty() { path.roof } else { path.roof | cell };
                let (length, cells, extras) = (path.length + 1, path.cells | cell, path.extras | extras);
                self.extend(&Path { last: next, length, cells, shaded, roof, extras }, Some(kind));
            }
        }
    }

    /// A roof has two cells at most, unless it has only one extra.
    fn may_join(&self, path: &Path) -> Cells {
        if !path.roof.has_several() {
            return self.open;
        }
        let same_extra = path.extras.only().map_or(Cells::NONE, |extra| self.board.places(extra));
        self.open & (self.pairs | self.triples & same_extra)
    }

    fn is_closed(&self, path: &Path) -> bool {
        peers(path.last).contains(self.start) && alone_in_unit(path.cells).is_empty()
    }

    fn examine(&mut self, ring: &Path) {
        let (board, Path { roof, extras, .. }) = (self.board, *ring);
        if !roof.has_several() {
            return self.offer(ring, 1, 0, board.marks_of(self.pair, roof), String::new);
        }
        if extras.has_several() {
            for size in 2..=4 {
                for unit in Unit::holding(roof) {
                    self.naked_subsets(ring, unit, size);
                    self.hidden_subsets(ring, unit, size);
                }
            }
        } else {
            self.offer(ring, 2, 0, board.marks_of(extras, common_peers(roof)), String::new);
        }
        for digit in self.pair {
            if let Some(unit) = Unit::holding(roof).find(|unit| board.places(digit) & unit.area() == roof) {
                let sequel = || format!("; the other is {}, which has no other place in {unit}", digit + 1);
                self.offer(ring, 4, 0, board.marks_of(self.pair.without(digit), roof), sequel);
            }
        }
    }

    /// The roof, taken as one cell that holds the extras, completes a naked subset.
    fn naked_subsets(&mut self, ring: &Path, unit: Unit, size: usize) {
        let board = self.board;
        if board.open_cells(unit) < 2 * size || ring.extras.len() > size {
            return;
        }
        let in_both = ring.roof.into_iter().fold(ring.extras, |digits, cell| digits & board.candidates(cell));
        let sets = board.candidates_in(unit);
        let others = Mask::select(&sets, Mask::has_several) - unit.positions_of(ring.roof);
        find_group(&sets, others, size - 1, size, |positions, held| {
            let digits = held | in_both;
            if digits.len() == size && (ring.extras - digits).is_empty() {
                let cells = unit.cells_at(positions);
                let sequel = || format!("; with {cells}, that uses up {} in {unit}", digits.listed("and"));
                self.offer(
                    ring,
                    3,
                    size - 1,
                    board.marks_of(digits, unit.area() - cells - ring.roof),
                    sequel,
                );
            }
            None::<()>
        });
    }

    /// The roof has room for only one of the pair, so it counts as one place in a hidden subset.
    fn hidden_subsets(&mut self, ring: &Path, unit: Unit, size: usize) {
        let (board, pair) = (self.board, self.pair);
        if board.open_cells(unit) <= 2 * size {
            return;
        }
        let roof = unit.positions_of(ring.roof);
        let sets = board.spots(unit).map(|spots| spots - roof);
        let eligible = (Mask::select(&sets, |spots| !spots.is_empty()) - ring.extras) | pair;
        find_group(&sets, eligible, size, size - 1, |digits, positions| {
            if (pair - digits).is_empty() && positions.len() == size - 1 {
                let cells = unit.cells_at(positions);
                let sequel = || {
                    format!("; that leaves only the other and {cells} for {} in {unit}", digits.listed("and"))
                };
                self.offer(ring, 3, size - 2, board.marks_of(Mask::ALL - digits, cells), sequel);
            }
            None::<()>
        });
    }

    fn offer(
        &mut self,
        ring: &Path,
        kind: usize,
        bonus: usize,
        removals: Marks,
        sequel: impl FnOnce() -> String,
    ) {
        let tenths = base_rating(ring.length) + bonus as u8;
        let names = if ring.length == 4 { RECTANGLES } else { LOOPS };
        let Some(finding) = Finding::removing(Difficulty::new(tenths, names[kind - 1]), removals) else {
            return;
        };
        if self.best.offer((tenths, kind), finding) {
            self.search.explain(|| {
                let reason = format!(
                    "with only {} in {} there would be two solutions, so {}{} is {}{}",
                    self.pair.listed("and"),
                    ring.cells,
                    if ring.roof.has_several() { "one of " } else { "" },
                    ring.roof,
                    ring.extras.listed("or"),
                    sequel()
                );
                (reason, Pattern::of(self.board.marks_of(self.pair, ring.cells)))
            });
        }
    }
}
