//! The order in which the scale tries the techniques.

use super::{Finding, Progress, StepSearch};
use super::{aligned, bug, chains, fish, intersections, large_wings, links};
use super::{singles, subsets, unique_loops, wings};
use crate::logic::Rating;
use crate::logic::board::{Board, Changes};

/// A technique, and the lowest rating that it gives.
struct Technique {
    lowest: Rating,
    find: fn(&Board, &mut StepSearch<'_>) -> Option<Finding>,
}

const fn technique(lowest: u8, find: fn(&Board, &mut StepSearch<'_>) -> Option<Finding>) -> Technique {
    Technique { lowest: Rating::from_tenths(lowest), find }
}

/// The techniques in the order tried.
static TECHNIQUES: [Technique; 30] = [
    technique(10, singles::last_cell),
    technique(12, singles::hidden),
    technique(17, intersections::direct),
    technique(20, subsets::direct_hidden::<2>),
    technique(23, singles::naked),
    technique(25, subsets::direct_hidden::<3>),
    technique(26, intersections::locked),
    technique(30, subsets::naked::<2>),
    technique(32, fish::find::<2>),
    technique(34, subsets::hidden::<2>),
    technique(36, subsets::naked::<3>),
    technique(38, fish::find::<3>),
    technique(40, subsets::hidden::<3>),
    technique(40, links::two),
    technique(42, wings::xy),
    technique(44, wings::xyz),
    technique(45, unique_loops::find),
    technique(50, subsets::naked::<4>),
    technique(52, fish::find::<4>),
    technique(54, subsets::hidden::<4>),
    technique(54, links::three),
    technique(55, large_wings::find::<4>),
    technique(56, bug::find),
    technique(62, large_wings::find::<5>),
    technique(62, aligned::pair),
    technique(65, chains::simple::find),
    technique(75, aligned::triplet),
    technique(75, chains::forcing::nishio),
    technique(80, chains::forcing::multiple),
    technique(85, chains::forcing::dynamic),
];

/// The techniques below this take too little time for the watcher to be asked before each.
const SLOW_FROM: Rating = Rating::from_tenths(45);

impl StepSearch<'_> {
    /// The finding of the first technique that has one, after the first `skipped`. `None` also if that
    /// finding is rated above `max`, or if the watcher says to stop.
    pub(in crate::logic) fn next_step(
        &mut self,
        board: &Board,
        skipped: usize,
        max: Rating,
    ) -> Option<Finding> {
        for (index, technique) in
            TECHNIQUES.iter().enumerate().skip(skipped).take_while(|(_, technique)| technique.lowest <= max)
        {
            if technique.lowest >= SLOW_FROM && !self.report(Progress::Searching) {
                return None;
            }
            self.changes = self.workspace.unsearched[index];
            let finding = (technique.find)(board, self);
            if finding.is_some() || self.stopped {
                return finding.filter(|finding| finding.difficulty.rating <= max && !self.stopped);
            }
            self.workspace.unsearched[index] = Changes::default();
        }
        None
    }
}
