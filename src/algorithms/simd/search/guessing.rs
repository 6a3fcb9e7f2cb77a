//! The steps that split stuck grids.

use super::Search;
use crate::algorithms::simd::jobs::{Job, Work};
use crate::algorithms::simd::pairs::{THREE, TWO};
use crate::algorithms::simd::split::{self, Branch, Choices, Split};
use crate::algorithms::simd::stacks::Tops;
use crate::algorithms::simd::word::{LaneSet, MOST_LANES, Word, first_lanes, lanes_of};

/// With this many pairs, a quick guess will do. The bar rises from the first to the second as a puzzle
/// proves hard.
const ENOUGH_PAIRS: [u64; 2] = [4, 12];

impl<W: Word> Search<W> {
    /// Scores two words of grids by their impact, all at once.
    #[inline(always)]
    pub(super) fn guess_in_many(&mut self, work: &mut Work<'_>) {
        let (first, second) = (self.stuck.take::<W>(W::LANES), self.stuck.take::<W>(W::LANES));
        self.scorer.load(&self.stacks.wide([&first.0, &second.0]));
        let cheapest = self.scorer.score_loaded();
        for (word, (tops, count)) in [first, second].into_iter().enumerate() {
            W::stage(
                #[inline(always)]
                || self.split_all(tops, first_lanes(count), cheapest.of(word), work),
            );
        }
    }

    /// Guesses quickly where a grid has pairs enough, and scores the others a few at a time.
    ///
    /// Each stage runs over all the grids before the next begins, so that none waits for its input.
    #[inline(always)]
    pub(super) fn guess_in_few(&mut self, is_careful: bool, work: &mut Work<'_>) {
        let (tops, count) = self.stuck.take::<W>(W::LANES);
        let (mut quick, mut counting, mut choices) = (0, 0, Choices::NONE);
        for (lane, (pairs, &top)) in self.pairs.iter_mut().zip(&tops[..count]).enumerate() {
            pairs.find(self.stacks.get(top));
            pairs.places = W::places_of(&pairs.weights, TWO);
            if !is_careful && pairs.places == 0 {
                pairs.places = W::places_of(&pairs.weights, THREE);
            }
            let Job { solutions, guesses, .. } = *self.jobs.of(top);
            let enough = (ENOUGH_PAIRS[0] + guesses / 2).min(ENOUGH_PAIRS[1]);
            // Where most guesses lead to solutions, the choice hardly matters.
            let is_counting = solutions > 1 && solutions * 4 > guesses;
            let enough = if is_careful { enough } else { 1 };
            quick |= LaneSet::from(pairs.count() >= enough) << lane;
            counting |= LaneSet::from(is_counting) << lane;
        }
        for lane in lanes_of(quick & counting) {
            choices.set(lane, Some(self.pairs[lane].first() as Split));
        }
        for lane in lanes_of(quick & !counting) {
            choices.set(lane, Some(W::best_pair(&self.pairs[lane]) as Split));
        }
        let mut others = lanes_of(if W::SHUFFLES && is_careful { first_lanes(count) & !quick } else { 0 });
        while let Some(first) = others.next() {
            let mut lanes = [first; 4];
            lanes[1..W::BLOCKS].iter_mut().zip(&mut others).for_each(|(lane, other)| *lane = other);
            let slots = [
                self.stacks.get(tops[lanes[0]]),
                self.stacks.get(tops[lanes[1]]),
                self.stacks.get(tops[lanes[2]]),
                self.stacks.get(tops[lanes[3]]),
            ];
            let splits = self.scorer.score_few(slots);
            (0..W::BLOCKS).for_each(|block| choices.set(lanes[block], splits[block]));
        }
        self.split_all(tops, first_lanes(count), choices, work);
    }

    /// Each kind of split has a loop of its own, so that no branch depends on a grid's kind.
    #[inline(always)]
    fn split_all(&mut self, mut tops: Tops, busy: LaneSet, choices: Choices, work: &mut Work<'_>) {
        let Choices { splits, made, on_lines } = choices;
        let (mut branches, mut threefold) = ([[Branch::default(); 2]; MOST_LANES], 0);
        for lane in lanes_of(busy & made & on_lines) {
            branches[lane] = split::of_line(self.stacks.get(tops[lane]), splits[lane]);
        }
        for lane in lanes_of(busy & made & !on_lines) {
            let [lowest, others] = split::of_cell(self.stacks.get(tops[lane]), splits[lane].into());
            branches[lane] = [others, lowest];
            threefold |= LaneSet::from(others.is_pair()) << lane;
        }
        let mut splitting = busy & made;
        for lane in lanes_of(busy & !made) {
            if let Some(place) = split::smallest_cell(self.stacks.get(tops[lane])) {
                (branches[lane], splitting) =
                    (split::of_cell(self.stacks.get(tops[lane]), place), splitting | 1 << lane);
            }
        }
        self.guesses += u64::from(splitting.count_ones());
        let node_limit = work.limits.nodes.unwrap_or(0);
        // The two other candidates of a cell with three are split in a second pass.
        while splitting != 0 {
            for lane in lanes_of(splitting) {
                self.jobs.count_guess(tops[lane], node_limit, work);
                split::apply(&mut self.stacks, &mut tops[lane], branches[lane]);
            }
            splitting = std::mem::take(&mut threefold);
            lanes_of(splitting).for_each(|lane| branches[lane] = branches[lane][0].halves());
        }
        self.ready.extend::<W>(&tops, busy);
    }
}
