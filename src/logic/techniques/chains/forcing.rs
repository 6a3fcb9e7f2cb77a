//! Nishio, multiple and dynamic forcing chains: proofs by contradiction, and proofs by cases in which
//! every one of a set of assumptions, one of which must hold, leads to the same statement.

use super::branch::{Branch, Rules, UNKNOWN};
use super::explanation;
use super::memory::{ChainMemory, ForcingMemory};
use super::network::{Group, Network, Node, Statement};
use super::proof::{Cases, length_bonus, proving};
use crate::logic::board::Board;
use crate::logic::sets::Mask;
use crate::logic::techniques::{Best, Finding, StepSearch};
use crate::logic::{Difficulty, Progress};

struct Level {
    base: u8,
    rules: Rules,
    contradictions: bool,
    /// The fewest candidates in a cell from which proofs by cases start.
    cases_from: usize,
    /// By kind of proof.
    names: [&'static str; 4],
}

const NISHIO: Level = Level {
    base: 75,
    rules: Rules { cell_links: false, dynamic: true },
    contradictions: true,
    cases_from: usize::MAX,
    names: ["Nishio"; 4],
};
const MULTIPLE: Level = Level {
    base: 80,
    rules: Rules { cell_links: true, dynamic: false },
    contradictions: false,
    cases_from: 3,
    names: ["", "cell forcing chains", "unit forcing chains", ""],
};
const DYNAMIC: Level = Level {
    base: 85,
    rules: Rules { cell_links: true, dynamic: true },
    contradictions: true,
    cases_from: 2,
    names: [
        "dynamic double forcing chains",
        "dynamic cell forcing chains",
        "dynamic unit forcing chains",
        "dynamic contradiction chain",
    ],
};

struct ProofSearch<'a> {
    network: &'a Network,
    level: &'a Level,
    memory: &'a mut ForcingMemory,
    /// Ranked by size, then kind: the rating follows the size.
    best: Best<(u16, usize), (Cases, Statement)>,
}

pub(in crate::logic::techniques) fn nishio(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    let digits = search.promising_digits(board);
    digits.first().and_then(|_| find(board, search, &NISHIO, digits))
}

pub(in crate::logic::techniques) fn multiple(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    find(board, search, &MULTIPLE, Mask::ALL)
}

pub(in crate::logic::techniques) fn dynamic(board: &Board, search: &mut StepSearch<'_>) -> Option<Finding> {
    find(board, search, &DYNAMIC, Mask::ALL)
}

fn find(board: &Board, search: &mut StepSearch<'_>, level: &Level, digits: Mask) -> Option<Finding> {
    let mut chains = std::mem::take(&mut search.workspace.chains);
    let finding = find_with(board, search, level, digits, &mut chains);
    search.workspace.chains = chains;
    finding
}

fn find_with(
    board: &Board,
    search: &mut StepSearch<'_>,
    level: &Level,
    digits: Mask,
    chains: &mut ChainMemory,
) -> Option<Finding> {
    let ChainMemory { network, forcing: memory, .. } = chains;
    network.update(board);
    memory.propagator.prepare(network);
    if memory.on.len() < network.len() {
        memory.on.resize_with(network.len(), Default::default);
    }
    memory.on.iter_mut().for_each(|(current, _)| *current = false);
    let mut proofs = ProofSearch { network, level, memory, best: Best::new() };
    for cell in board.empty() {
        search.report(Progress::Searching).then_some(())?;
        proofs.visit(cell as Group, digits);
    }
    let ((size, kind), (cases, conclusion)) = proofs.best.0?;
    search.explain(|| explanation::of_cases(network, &mut memory.propagator, level.rules, cases, conclusion));
    let difficulty = Difficulty::new(level.base + length_bonus(usize::from(size)), level.names[kind]);
    Some(proving(network, conclusion, difficulty))
}

impl ProofSearch<'_> {
    /// The size from which a proof of this kind cannot be the best.
    fn bound(&self, kind: usize) -> u16 {
        self.best.0.map_or(UNKNOWN, |((size, best_kind), _)| size + u16::from(kind < best_kind))
    }

    fn visit(&mut self, cell: Group, digits: Mask) {
        let network = self.network;
        let candidates = network.members(cell);
        let by_cases = candidates.len() >= self.level.cases_from;
        for &node in candidates.iter().filter(|&&node| digits.contains(network.locate(node).1)) {
            if self.level.contradictions {
                self.try_both_ways(node, by_cases && candidates.len() > 2);
            }
            for &unit in &network.groups_of(node)[1..] {
                if by_cases && network.members(unit)[0] == node {
                    self.try_group(unit);
                }
            }
        }
        if by_cases {
            self.try_group(cell);
        }
    }

    fn derive_on(&mut self, node: Node) {
        let bound = self.bound(0);
        let (current, branch) = &mut self.memory.on[usize::from(node)];
        if !std::mem::replace(current, true) {
            self.memory.propagator.follow(self.network, self.level.rules, Statement::on(node), bound, branch);
        }
    }

    fn try_both_ways(&mut self, node: Node, compare: bool) {
        self.derive_on(node);
        let bound = self.bound(0);
        let ForcingMemory { propagator, on, off, totals } = &mut *self.memory;
        propagator.follow(self.network, self.level.rules, Statement::off(node), bound, off);
        let on = &on[usize::from(node)].1;
        for (assumption, branch) in [(Statement::on(node), on), (Statement::off(node), off)] {
            if let Some(clash) = branch.clash {
                let cases = Cases::Refuted(assumption);
                self.best.offer((clash.size, cases.kind()), (cases, assumption.opposite()));
            }
        }
        if compare && !off.on.is_empty() {
            totals.clone_from(&on.sizes);
            add_sizes(totals, off);
            self.offer_common(Cases::BothWays(node), node);
        }
    }

    fn try_group(&mut self, group: Group) {
        let members = self.network.members(group);
        members.iter().for_each(|&node| self.derive_on(node));
        let ForcingMemory { on, totals, .. } = &mut *self.memory;
        totals.clone_from(&on[usize::from(members[0])].1.sizes);
        members[1..].iter().for_each(|&node| add_sizes(totals, &on[usize::from(node)].1));
        self.offer_common(Cases::Group(group), members[0]);
    }

    /// Offers the statement of least total: on before off, then in the order that `first` derived them.
    fn offer_common(&mut self, cases: Cases, first: Node) {
        let ForcingMemory { on, totals, .. } = &*self.memory;
        let least = totals.iter().copied().fold(UNKNOWN, u16::min);
        if least < self.bound(cases.kind()) {
            let first = &on[usize::from(first)].1;
            let mut derived = first
                .on
                .iter()
                .copied()
                .map(Statement::on)
                .chain(first.off.iter().copied().map(Statement::off));
            if let Some(conclusion) = derived.find(|common| totals[common.index()] == least) {
                self.best.offer((least, cases.kind()), (cases, conclusion));
            }
        }
    }
}

fn add_sizes(totals: &mut [u16], branch: &Branch) {
    totals.iter_mut().zip(&branch.sizes).for_each(|(total, &size)| *total = total.saturating_add(size));
}
