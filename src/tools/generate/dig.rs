//! Turning full grids into puzzles by taking clues away while one solution remains.
//!
//! Many drafts advance in step, so that each round of tests is one batch for the SIMD solver. Only
//! its verdicts are used, never which solution it found, so every back end gives the same puzzles.

use std::time::Instant;

use super::fill::full_grid;
use super::plan::Plan;
use crate::base::control::Control;
use crate::base::random::{Rng, derive_seed};
use crate::logic::{Rater, Rating};
use crate::puzzle::{Batch, Puzzle, Shape};
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// Above 9x9 a test can take hours, so it is cut off after so many nodes of a deterministic solver.
const FIRST_NODE_LIMIT: u64 = 10_000;
/// The tests that were cut off are tried again with so many times the nodes, if the plan needs it.
const NODE_LIMIT_GROWTH: u64 = 8;

/// The deadline passed, or the call was cancelled, before the drafts were finished.
pub(super) struct Stopped;

/// A puzzle that is losing clues. An orbit is given as its index in the plan.
struct Draft {
    solution: Vec<u8>,
    cells: Vec<u8>,
    clues: usize,
    /// The number of clues at which to stop.
    target: usize,
    /// The next to try is last.
    untried: Vec<usize>,
    /// Kept only because a limit ended their test.
    undecided: Vec<usize>,
    removed: Vec<usize>,
}

impl Draft {
    fn new(plan: &Plan, number: u64) -> Self {
        let mut rng = Rng::new(derive_seed(plan.seed, number));
        let solution = full_grid(plan.shape, &mut rng);
        let mut untried: Vec<_> = (0..plan.orbits.len()).collect();
        rng.shuffle(&mut untried);
        let target = if plan.aim_at_count { plan.clues[rng.below(plan.clues.len())] } else { 0 };
        let (cells, clues) = (solution.clone(), solution.len());
        Self { solution, cells, clues, target, untried, undecided: Vec::new(), removed: Vec::new() }
    }

    /// Removes the next orbit that does not overshoot the target, if there is one.
    fn remove_next(&mut self, plan: &Plan) -> bool {
        while let Some(orbit) = self.untried.pop() {
            let cells = &plan.orbits[orbit];
            if self.clues >= self.target + cells.len() {
                cells.iter().for_each(|&cell| self.cells[cell] = 0);
                self.clues -= cells.len();
                self.removed.push(orbit);
                return true;
            }
        }
        false
    }

    /// Puts back the orbit removed last.
    fn restore(&mut self, plan: &Plan) -> Option<usize> {
        let orbit = self.removed.pop()?;
        plan.orbits[orbit].iter().for_each(|&cell| self.cells[cell] = self.solution[cell]);
        self.clues += plan.orbits[orbit].len();
        Some(orbit)
    }
}

/// One thread's solver and rater.
pub(super) struct Digger<'a> {
    plan: &'a Plan,
    control: &'a Control,
    counter: Counter,
    rater: Rater,
    /// The cells of the puzzles to be tested together.
    trials: Vec<u8>,
}

impl<'a> Digger<'a> {
    pub(super) fn new(plan: &'a Plan, control: &'a Control) -> Self {
        let counter =
            Counter::using(if plan.shape == Shape::CLASSIC { "simd-batch" } else { "dlx" }, plan.shape);
        Self { plan, control, counter, rater: Rater::default(), trials: Vec::new() }
    }

    /// How many drafts make a job.
    pub(super) fn drafts_at_once(shape: Shape) -> u64 {
        if is_large(shape) { 1 } else { 128 }
    }

    /// The cells of the drafts in job `job` that meet the plan. Only large grids heed the deadline.
    pub(super) fn dig(&mut self, job: u64, deadline: Option<Instant>) -> Result<Vec<u8>, Stopped> {
        let (plan, size) = (self.plan, Self::drafts_at_once(self.plan.shape));
        let mut drafts: Vec<_> =
            (job * size..(job + 1) * size).map(|number| Draft::new(plan, number)).collect();
        if !plan.unique {
            drafts.iter_mut().for_each(|draft| while draft.remove_next(plan) {});
        } else if is_large(plan.shape) {
            drafts.iter_mut().try_for_each(|draft| self.dig_large(draft, deadline))?;
        } else {
            while self.round(&mut drafts, &Limits::default()) {}
        }
        drafts.retain_mut(|draft| self.meets_plan(draft));
        Ok(drafts.into_iter().flat_map(|draft| draft.cells).collect())
    }

    /// Tries to remove one more orbit from each draft. False when none has any left to try.
    fn round(&mut self, drafts: &mut [Draft], limits: &Limits) -> bool {
        let plan = self.plan;
        let active: Vec<_> =
            drafts.iter_mut().filter_map(|draft| draft.remove_next(plan).then_some(draft)).collect();
        self.trials.clear();
        active.iter().for_each(|draft| self.trials.extend_from_slice(&draft.cells));
        let verdicts = self.counter.count(Batch::new(plan.shape, &self.trials), limits);
        for (draft, (solutions, _)) in active.into_iter().zip(verdicts) {
            if solutions != Solutions::One {
                let kept = draft.restore(plan);
                draft.undecided.extend(kept.filter(|_| solutions == Solutions::Unknown));
            }
        }
        !self.trials.is_empty()
    }

    fn dig_large(&mut self, draft: &mut Draft, deadline: Option<Instant>) -> Result<(), Stopped> {
        let mut nodes = FIRST_NODE_LIMIT;
        loop {
            let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let limits = Limits::new(time_left, Some(nodes)).under(self.control);
            let more = self.round(std::slice::from_mut(draft), &limits);
            // A test that the clock cut off would make the puzzle depend on the machine.
            if limits.is_cancelled() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Stopped);
            }
            if !more {
                let good_enough = !self.plan.minimal && self.plan.clues.last() >= Some(&draft.clues);
                if good_enough || draft.undecided.is_empty() {
                    return Ok(());
                }
                draft.untried = std::mem::take(&mut draft.undecided);
                nodes = nodes.saturating_mul(NODE_LIMIT_GROWTH);
            }
        }
    }

    fn meets_plan(&mut self, draft: &mut Draft) -> bool {
        let plan = self.plan;
        // Digging has already tried each clue alone, unless symmetry made it take several at once.
        let tried_singly = plan.orbits.len() == plan.shape.cells();
        plan.clues.contains(&draft.clues)
            && (!plan.minimal || tried_singly || self.is_minimal(&draft.cells))
            && self.meets_rating(draft)
    }

    fn is_minimal(&mut self, cells: &[u8]) -> bool {
        let shape = self.plan.shape;
        let nodes = is_large(shape).then_some(FIRST_NODE_LIMIT * NODE_LIMIT_GROWTH.pow(2));
        let limits = Limits::new(None, nodes).under(self.control);
        self.trials.clear();
        for cell in (0..cells.len()).filter(|&cell| cells[cell] != 0) {
            self.trials.extend(cells[..cell].iter().chain(&[0]).chain(&cells[cell + 1..]));
        }
        let mut verdicts = self.counter.count(Batch::new(shape, &self.trials), &limits);
        verdicts.all(|(solutions, _)| solutions == Solutions::Several)
    }

    /// Where the number of clues is free, a draft that is too hard gets clues back until it is not.
    fn meets_rating(&mut self, draft: &mut Draft) -> bool {
        let plan = self.plan;
        let Some(ratings) = &plan.ratings else { return true };
        if *ratings.end() == Rating::BEYOND && ratings.start().is_exact() {
            // The slow techniques need not be run to see that the quick ones are not enough.
            let too_easy = Rating::from_tenths(ratings.start().tenths().saturating_sub(1));
            return self.rater.rate_up_to(Puzzle::new(plan.shape, &draft.cells), too_easy).is_none();
        }
        loop {
            match self.rater.rate_up_to(Puzzle::new(plan.shape, &draft.cells), *ratings.end()) {
                Some(difficulty) => return ratings.contains(&difficulty.rating),
                None if plan.aim_at_count || plan.minimal || draft.restore(plan).is_none() => return false,
                None => {}
            }
        }
    }
}

pub(super) fn is_large(shape: Shape) -> bool {
    shape.side() > Shape::CLASSIC.side()
}
