//! Two or three strong links on one digit: skyscrapers, kites, cranes and their longer relatives.
//!
//! A link is a unit whose places for the digit fall into two ends, one of which must hold it. When
//! links are joined end to end through shared units, one of the two free ends holds the digit, so it
//! leaves every cell that sees both.

use std::cmp::Reverse;

use super::{Best, Finding, StepSearch};
use crate::logic::Difficulty;
use crate::logic::board::Board;
use crate::logic::geometry::{Kind, Unit, common_peers};
use crate::logic::sets::{Cells, Mask, cell_name, listed};
use crate::logic::step::{self, Candidate, Pattern};

/// The positions of each row of a box, which are also those that a line has in each of its boxes.
const THIRDS: [Mask; 3] = [Mask(0o007), Mask(0o070), Mask(0o700)];
const BOX_COLUMNS: [Mask; 3] = [Mask(0o111), Mask(0o222), Mask(0o444)];
/// One in each line and two in each box, in both directions.
const MOST_LINKS: usize = 2 * (18 + 2 * 9);

#[derive(Clone, Copy, Debug)]
struct End {
    cells: Cells,
    /// The cells that see the whole end.
    peers: Cells,
}

/// A link, read from its first end to its second.
#[derive(Clone, Copy, Debug)]
struct Link {
    unit: Unit,
    ends: [End; 2],
    grouped: bool,
}

impl Link {
    fn cells(&self) -> Cells {
        self.ends[0].cells | self.ends[1].cells
    }

    fn leads_to(&self, next: &Self) -> bool {
        (next.ends[0].cells - self.ends[1].peers).is_empty() && !self.cells().meets(next.cells())
    }

    /// The unit through which this link leads to `next`: a line for choice.
    fn joint(&self, next: &Self) -> Option<Unit> {
        Unit::holding(self.ends[1].cells | next.ends[0].cells).last()
    }
}

/// Lower is better: the rating, removals, grouped links, kinds of unit, digit and units.
type Rank = (u8, Reverse<usize>, usize, [u8; 3], usize, [usize; 3]);

pub(super) fn two(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let mut best = Best::new();
    let mut links = Vec::with_capacity(MOST_LINKS);
    for digit in search.promising_digits(board) {
        collect_links(board, digit, false, &mut links);
        for (index, first) in links.iter().enumerate() {
            for last in links[..index].iter().filter(|last| first.leads_to(last)) {
                consider(board, search, digit, &[first, last], &mut best);
            }
        }
    }
    best.take()
}

pub(super) fn three(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let mut best = Best::new();
    let mut links = Vec::with_capacity(MOST_LINKS);
    for digit in search.promising_digits(board) {
        collect_links(board, digit, true, &mut links);
        for (index, first) in links.iter().enumerate() {
            for middle in links.iter().filter(|middle| first.leads_to(middle)) {
                for last in links[..index].iter().filter(|last| middle.leads_to(last)) {
                    if !first.cells().meets(last.cells()) {
                        consider(board, search, digit, &[first, middle, last], &mut best);
                    }
                }
            }
        }
    }
    best.take()
}

/// Lists each link of `digit` in both directions.
fn collect_links(board: &Board, digit: usize, for_three: bool, links: &mut Vec<Link>) {
    links.clear();
    for unit in Unit::all() {
        let spots = board.spots(unit)[digit];
        let readings =
            if unit.kind() == Kind::Box { split_box(spots, for_three) } else { [split_line(spots), None] };
        for positions in readings.into_iter().flatten() {
            let [a, b] = positions.map(|positions| {
                let cells = unit.cells_at(positions);
                End { cells, peers: common_peers(cells) }
            });
            links.extend([[a, b], [b, a]].map(|ends| Link { unit, ends, grouped: spots.len() > 2 }));
        }
    }
}

fn split_line(spots: Mask) -> Option<[Mask; 2]> {
    if spots.len() == 2 { split_pair(spots) } else { split_between(spots, THIRDS) }
}

fn split_pair(spots: Mask) -> Option<[Mask; 2]> {
    spots.first().map(|first| [Mask::of(first), spots.without(first)])
}

/// The spots in each of two `parts`, if the third has none.
fn split_between(spots: Mask, parts: [Mask; 3]) -> Option<[Mask; 2]> {
    let mut occupied = parts.into_iter().map(|part| spots & part).filter(|part| !part.is_empty());
    let ends = [occupied.next()?, occupied.next()?];
    occupied.next().is_none().then_some(ends)
}

/// The ways to read a box as a link, which the scale defines differently for two links and for three.
fn split_box(spots: Mask, for_three: bool) -> [Option<[Mask; 2]>; 2] {
    let in_one_line = THIRDS.iter().chain(&BOX_COLUMNS).any(|&line| (spots - line).is_empty());
    match spots.len() {
        2 if !(for_three && in_one_line) => return [split_pair(spots), None],
        3.. if !in_one_line => {}
        _ => return [None, None],
    }
    let cross = |hub: usize| (THIRDS[hub / 3], BOX_COLUMNS[hub % 3]);
    let Some((row, column)) = (0..9).map(cross).find(|&(row, column)| (spots - row - column).is_empty())
    else {
        let (by_rows, by_columns) = (split_between(spots, THIRDS), split_between(spots, BOX_COLUMNS));
        return if for_three { [by_rows, by_columns] } else { [None, None] };
    };
    let (row_arm, column_arm) = (spots - column, spots - row);
    let alone = |arm: Mask| Some([arm, spots - arm]);
    match (row_arm.len(), column_arm.len()) {
        (1, 1) if !for_three => [alone(row_arm), alone(column_arm)],
        (1, _) => [alone(row_arm), None],
        _ => [alone(column_arm), None],
    }
}

fn consider(
    board: &Board,
    search: &mut StepSearch<'_>,
    digit: usize,
    chain: &[&Link],
    best: &mut Best<Rank>,
) {
    let (start, finish) = (chain[0].ends[0], chain[chain.len() - 1].ends[1]);
    let mut targets = board.places(digit) & start.peers & finish.peers;
    if targets.is_empty() {
        return;
    }
    chain.iter().for_each(|link| targets -= link.unit.area());
    if chain.len() == 3 {
        chain.windows(2).filter_map(|pair| pair[0].joint(pair[1])).for_each(|joint| targets -= joint.area());
    }
    let difficulty = difficulty(chain);
    let Some(finding) = Finding::removing(difficulty, board.marks_of(Mask::of(digit), targets)) else {
        return;
    };
    let grouped = chain.iter().filter(|link| link.grouped).count();
    let (kinds, numbers) = unit_order(chain);
    if best
        .offer((difficulty.rating.tenths(), Reverse(targets.len()), grouped, kinds, digit, numbers), finding)
    {
        search.explain(|| describe(board, digit, chain));
    }
}

fn difficulty(chain: &[&Link]) -> Difficulty {
    let (two, three) = if chain.iter().any(|link| link.grouped) {
        (Difficulty::new(43, "grouped two strong links"), Difficulty::new(57, "grouped three strong links"))
    } else if chain.iter().any(|link| link.unit.kind() == Kind::Box) {
        (Difficulty::new(42, "turbot crane"), Difficulty::new(55, "three strong links"))
    } else if chain.iter().any(|link| link.unit.kind() != chain[0].unit.kind()) {
        (Difficulty::new(41, "two-string kite"), Difficulty::new(56, "three strong links"))
    } else {
        (Difficulty::new(40, "skyscraper"), Difficulty::new(54, "three strong links"))
    };
    if chain.len() == 2 { two } else { three }
}

/// The tie-breaks on the kinds of the links' units and on their numbers, whichever way round is less.
fn unit_order(chain: &[&Link]) -> ([u8; 3], [usize; 3]) {
    let number = |link: &Link| link.unit.index() % 9;
    let one_way = |a: &Link, b: &Link| match chain {
        [_, middle, _] => {
            let kinds = [a, middle, b].map(|link| link.unit.kind() as u8);
            (kinds.min(kinds.map(|kind| (3 - kind) % 3)), [a, middle, b].map(number))
        }
        _ => {
            use Kind::{Box, Column, Row};
            let order = [(Row, Row), (Column, Column), (Column, Row), (Row, Box), (Column, Box), (Box, Box)];
            let kinds = order.iter().position(|&kinds| kinds == (a.unit.kind(), b.unit.kind()));
            ([kinds.unwrap_or(order.len()) as u8; 3], [number(a), number(b), 0])
        }
    };
    let (first, last) = (chain[0], chain[chain.len() - 1]);
    one_way(first, last).min(one_way(last, first))
}

fn describe(board: &Board, digit: usize, chain: &[&Link]) -> (String, Pattern) {
    let ends: Vec<Cells> = chain.iter().flat_map(|link| link.ends.map(|end| end.cells)).collect();
    let name = |end: Cells| end.into_iter().map(cell_name).collect::<Vec<_>>().join("/");
    let choices = chain.iter().map(|link| {
        format!("in {} or {} ({})", name(link.ends[0].cells), name(link.ends[1].cells), link.unit)
    });
    let reason = format!(
        "{} is {}; the inner ends see each other, so it is in {} or {}",
        digit + 1,
        listed(choices, "and"),
        name(ends[0]),
        name(ends[ends.len() - 1])
    );
    let cells = ends.iter().fold(Cells::NONE, |cells, &end| cells | end);
    let mut pattern =
        Pattern::of(board.marks_of(Mask::of(digit), cells)).within(chain.iter().map(|link| link.unit));
    let anchors: Vec<_> =
        ends.iter().filter_map(|end| end.first()).map(|cell| Candidate::at(cell, digit)).collect();
    for (index, pair) in anchors.windows(2).enumerate() {
        pattern.links.push(step::Link { from: pair[0], to: pair[1], strong: index % 2 == 0 });
    }
    (reason, pattern)
}
