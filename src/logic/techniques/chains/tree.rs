//! The paths of a breadth-first search along hops.

use super::hops::{Hop, Hops};
use super::network::{Network, Node, Statement};

/// A hop taken, and the index of the visit that it was taken from. A root is taken from itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Visit {
    pub(super) hop: Hop,
    from: u16,
}

/// The tree of a breadth-first search, which visits each on statement once.
#[derive(Debug, Default)]
pub(super) struct SearchTree {
    /// The first `len` count, and there is always room for one more.
    pub(super) visits: Vec<Visit>,
    pub(super) len: usize,
    /// For each candidate, the index of its visit.
    indexes: Vec<u16>,
}

impl SearchTree {
    const UNSEEN: u16 = u16::MAX;

    pub(super) fn restart(&mut self, network: &Network, roots: &[Hop]) {
        self.visits.resize(network.len() + 1, Visit::default());
        self.indexes.clear();
        self.indexes.resize(network.len(), Self::UNSEEN);
        self.len = 0;
        roots.iter().for_each(|&root| self.visit(root, self.len));
    }

    /// Written in any case and counted only if new, since a branch here is unpredictable.
    #[inline]
    fn visit(&mut self, hop: Hop, from: usize) {
        let index = &mut self.indexes[usize::from(hop.to)];
        let is_new = *index == Self::UNSEEN;
        *index = (*index).min(self.len as u16);
        self.visits[self.len] = Visit { hop, from: from as u16 };
        self.len += usize::from(is_new);
    }

    /// Takes every hop from visit `index`, and says whether one leads to `goal`.
    #[inline]
    pub(super) fn expand(&mut self, hops: &Hops, index: usize, goal: Node) -> bool {
        hops.from(self.visits[index].hop.to).iter().fold(false, |arrives, &hop| {
            self.visit(hop, index);
            arrives | (hop.to == goal)
        })
    }

    pub(super) fn index_of(&self, node: Node) -> Option<usize> {
        Some(self.indexes[usize::from(node)]).filter(|&index| index != Self::UNSEEN).map(usize::from)
    }

    /// The hops from visit `index` back to its root, that included.
    pub(super) fn hops_back_from(&self, index: usize) -> impl Iterator<Item = Hop> {
        let origin =
            |&index: &usize| Some(usize::from(self.visits[index].from)).filter(|&from| from != index);
        std::iter::successors(Some(index), origin).map(|index| self.visits[index].hop)
    }

    /// The statements from the root to visit `index`.
    pub(super) fn line_to(&self, index: usize) -> Vec<Statement> {
        let backwards =
            self.hops_back_from(index).flat_map(|hop| [Statement::on(hop.to), Statement::off(hop.via)]);
        let mut line: Vec<_> = backwards.collect();
        line.reverse();
        line
    }
}
