//! The memory that the chain searches reuse from one step to the next.

use super::branch::{Branch, Propagator};
use super::hops::Hops;
use super::network::Network;
use super::reach::Reach;
use super::tree::SearchTree;

#[derive(Debug, Default)]
pub(in crate::logic::techniques) struct ChainMemory {
    pub(super) network: Network,
    pub(super) simple: SimpleMemory,
    pub(super) forcing: ForcingMemory,
}

#[derive(Debug, Default)]
pub(super) struct SimpleMemory {
    pub(super) hops: Hops,
    pub(super) reach: Reach,
    pub(super) tree: SearchTree,
}

#[derive(Debug, Default)]
pub(super) struct ForcingMemory {
    pub(super) propagator: Propagator,
    /// The branch of each candidate being on, and whether it is that of the current board.
    pub(super) on: Vec<(bool, Branch)>,
    pub(super) off: Branch,
    /// For each statement, its sizes in several branches added.
    pub(super) totals: Vec<u16>,
}
