//! Cycles and forcing chains that are one line of alternating links, with no candidate updated.
//!
//! A cycle leads from a candidate being on back to the same statement. Then either all its on
//! candidates are true or all its off candidates are, so a digit leaves any cell that sees one of each.
//! A forcing chain leads from a statement to its opposite, which is thereby proved.

use super::explanation;
use super::hops::{Hop, Links};
use super::memory::{ChainMemory, SimpleMemory};
use super::network::{Network, Node, Statement};
use super::proof::{length_bonus, proving};
use crate::logic::Difficulty;
use crate::logic::board::{Board, Marks};
use crate::logic::geometry::peers;
use crate::logic::sets::{Cells, Mask};
use crate::logic::techniques::{Best, Finding, StepSearch};

const X_CYCLE: Difficulty = Difficulty::new(65, "X-cycle");
const Y_CYCLE: Difficulty = Difficulty::new(65, "Y-cycle");
const X_CHAIN: Difficulty = Difficulty::new(66, "X-chain");
const CYCLE: Difficulty = Difficulty::new(70, "bidirectional cycle");
const CHAIN: Difficulty = Difficulty::new(70, "forcing chain");

struct ChainSearch<'a> {
    board: &'a Board,
    network: &'a Network,
    memory: &'a mut SimpleMemory,
    /// No larger proof is worth looking for.
    largest: usize,
    /// Ranked by rating, then size. With the finding go its statements, in order.
    best: Best<(u8, usize), (Finding, Vec<Statement>)>,
}

pub(in crate::logic::techniques) fn find(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let digits = search.workspace.templates.with_impossible_places(board, Mask::ALL);
    let ChainMemory { network, simple: memory, .. } = &mut search.workspace.chains;
    network.update(board);
    let mut chains = ChainSearch { board, network, memory, largest: usize::MAX, best: Best::new() };
    chains.x_pass(digits);
    chains.y_pass();
    chains.mixed_pass();
    let (finding, line) = chains.best.take()?;
    if let Some(wanted) = &mut search.explanation {
        *wanted = explanation::of_line(network, &line);
    }
    Some(finding)
}

fn rank(base: Difficulty, size: usize) -> (u8, usize) {
    (base.rating.tenths() + length_bonus(size), size)
}

impl ChainSearch<'_> {
    fn x_pass(&mut self, digits: Mask) {
        self.memory.hops.rebuild(self.network, Links::X, &self.board.marks_of(digits, Cells::ALL));
        for start in self.network.nodes() {
            self.assume_on(start, X_CYCLE, Some((X_CHAIN, Links::X)));
            self.assume_off(start, X_CHAIN);
        }
    }

    fn y_pass(&mut self) {
        let (pairs, _) = self.board.pairs_and_triples();
        self.memory.hops.rebuild(self.network, Links::Y, &self.board.marks_of(Mask::ALL, pairs));
        for start in self.network.nodes() {
            self.assume_on(start, Y_CYCLE, None);
        }
    }

    fn mixed_pass(&mut self) {
        if !self.could_win(CYCLE, 4) {
            return;
        }
        let SimpleMemory { hops, reach, .. } = &mut *self.memory;
        hops.rebuild(self.network, Links::Mixed, self.board.marks());
        // Whatever a cycle removes, a chain with two more statements refutes.
        let worthwhile = |size| self.best.is_beaten_by(&rank(CYCLE, size - 2));
        let Some(shortest) = reach.shortest_chain(self.network, hops, worthwhile) else { return };
        self.largest = shortest;
        for start in self.network.nodes() {
            let SimpleMemory { hops, reach, .. } = &*self.memory;
            let from_off = reach.may_be_proved(hops, start);
            if reach.is_refuted(start) || reach.may_cycle(hops, start) {
                self.assume_on(start, CYCLE, Some((CHAIN, Links::Mixed)));
            }
            if from_off {
                self.assume_off(start, CHAIN);
            }
        }
    }

    fn could_win(&self, base: Difficulty, size: usize) -> bool {
        size <= self.largest && self.best.is_beaten_by(&rank(base, size))
    }

    /// Searches from `start` being on, for cycles and then for a way to its being off.
    fn assume_on(&mut self, start: Node, cycle: Difficulty, chain: Option<(Difficulty, Links)>) {
        if self.memory.hops.from(start).is_empty() {
            return;
        }
        self.memory.tree.restart(self.network, &[Hop { via: start, to: start }]);
        // A cycle or a chain that ends with a link from the current layer has `size` statements.
        let (mut layer, mut size) = (0..1, 2);
        while !layer.is_empty() && self.could_win(cycle, size) {
            for index in layer.clone() {
                if self.memory.tree.expand(&self.memory.hops, index, start) && index > 0 {
                    self.close_cycles(cycle, index, start, size);
                }
            }
            (layer, size) = (layer.end..self.memory.tree.len, size + 2);
        }
        let Some((base, links)) = chain else { return };
        let (tree, rivals) = (&self.memory.tree, self.network.rivals(start, links != Links::X));
        if let Some(clash) = rivals.iter().filter_map(|&rival| tree.index_of(rival)).min() {
            self.offer_chain(base, [&tree.line_to(clash)[1..], &[Statement::off(start)]].concat());
        }
    }

    /// Searches from `start` being off to its being on.
    fn assume_off(&mut self, start: Node, base: Difficulty) {
        if self.memory.hops.through(start).is_empty() {
            return;
        }
        self.memory.tree.restart(self.network, self.memory.hops.through(start));
        let (mut layer, mut size) = (0..self.memory.tree.len, 4);
        while !layer.is_empty() && self.could_win(base, size) {
            let SimpleMemory { hops, tree, .. } = &mut *self.memory;
            if layer.clone().any(|index| tree.expand(hops, index, start)) {
                let line = tree.line_to(tree.index_of(start).unwrap_or_default());
                return self.offer_chain(base, line);
            }
            (layer, size) = (layer.end..tree.len, size + 2);
        }
    }

    fn offer_chain(&mut self, base: Difficulty, line: Vec<Statement>) {
        let rank = rank(base, line.len());
        let finding = proving(self.network, line[0].opposite(), Difficulty::new(rank.0, base.technique));
        self.best.offer(rank, (finding, line));
    }

    /// Offers each cycle that a hop from visit `index` closes.
    fn close_cycles(&mut self, base: Difficulty, index: usize, start: Node, size: usize) {
        let SimpleMemory { hops, tree, .. } = &*self.memory;
        for last in hops.from(tree.visits[index].hop.to).iter().filter(|hop| hop.to == start) {
            let path = || tree.hops_back_from(index).take(size / 2 - 1);
            if path().any(|hop| hop.via == last.via) {
                continue;
            }
            let rank = rank(base, size);
            let removals = self.removals(path().chain([*last]));
            if let Some(finding) = Finding::removing(Difficulty::new(rank.0, base.technique), removals) {
                let closing = [Statement::off(last.via), Statement::on(start)];
                self.best.offer(rank, (finding, [&tree.line_to(index)[1..], &closing].concat()));
            }
        }
    }

    fn removals(&self, cycle: impl Iterator<Item = Hop>) -> Marks {
        let (mut seen, mut own) = ([Marks::default(); 2], Cells::NONE);
        for hop in cycle {
            for (seen, node) in seen.iter_mut().zip([hop.via, hop.to]) {
                let (cell, digit) = self.network.locate(node);
                seen[digit] |= peers(cell);
                own |= Cells::of(cell);
            }
        }
        std::array::from_fn(|digit| (self.board.places(digit) & seen[0][digit] & seen[1][digit]) - own)
    }
}
