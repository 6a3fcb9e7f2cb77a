//! Chains: assume that a candidate is true (*on*) or false (*off*), and follow the consequences.
//!
//! On makes the rest of each of its groups off, where a *group* is the candidates of one cell or the
//! places of one digit in one unit. Off makes on the last candidate of a group. [`simple`] follows one
//! line of such links; [`forcing`] follows them all at once, and compares assumptions. A chain's rating
//! grows with its size, so each technique looks for its smallest proof.

mod branch;
mod explanation;
pub(super) mod forcing;
mod hops;
mod memory;
mod network;
mod node_sets;
mod proof;
mod reach;
pub(super) mod simple;
mod tree;

pub(super) use memory::ChainMemory;
