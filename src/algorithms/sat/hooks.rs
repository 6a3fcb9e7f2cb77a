//! The hooks that make batsat count its decisions and obey a [`Meter`].

use std::cell::Cell;

use batsat::{Callbacks, Lit, Solver, SolverInterface, Theory, TheoryArg, lbool};

use crate::solver::{Meter, Stop};

/// batsat asks this whether to stop each time that propagation comes to rest.
pub(super) struct StopFlag<'a>(pub(super) &'a Cell<bool>);

impl Callbacks for StopFlag<'_> {
    fn stop(&self) -> bool {
        self.0.get()
    }
}

/// A "theory" that adds no constraint: that is the only hook which batsat calls at each decision.
pub(super) struct DecisionHook<'a, 'limits> {
    pub(super) meter: &'a mut Meter<'limits>,
    stop_flag: &'a Cell<bool>,
    stopped: Option<Stop>,
    /// Whether to stop once the first assumption has been propagated.
    probing: bool,
    /// batsat opens a level for each assumption, and then one for each decision.
    assumptions: usize,
    /// Where each level starts in batsat's trail of true literals, and where the next would.
    level_starts: Vec<usize>,
    trail_length: usize,
    /// The decisions that led to the model, if there is one.
    decisions: Vec<Lit>,
}

impl<'a, 'limits> DecisionHook<'a, 'limits> {
    pub(super) fn new(meter: &'a mut Meter<'limits>, stop_flag: &'a Cell<bool>) -> Self {
        Self {
            meter,
            stop_flag,
            stopped: None,
            probing: false,
            assumptions: 0,
            level_starts: Vec::new(),
            trail_length: 0,
            decisions: Vec::new(),
        }
    }

    /// Assumes a literal and propagates it, and no more.
    pub(super) fn probe(&mut self, solver: &mut Solver<StopFlag<'_>>, literal: Lit) -> Result<(), Stop> {
        self.probing = true;
        self.run(solver, &[literal]).map(drop)
    }

    /// Searches for a model in which all of `branch` holds, and appends the decisions that led there.
    pub(super) fn search(
        &mut self,
        solver: &mut Solver<StopFlag<'_>>,
        branch: &mut Vec<Lit>,
    ) -> Result<bool, Stop> {
        self.probing = false;
        let found = self.run(solver, branch)?;
        branch.append(&mut self.decisions);
        Ok(found)
    }

    fn run(&mut self, solver: &mut Solver<StopFlag<'_>>, assumptions: &[Lit]) -> Result<bool, Stop> {
        self.assumptions = assumptions.len();
        self.stop_flag.set(false);
        let verdict = solver.solve_limited_th(self, assumptions);
        self.stopped.map_or(Ok(verdict == lbool::TRUE), Err)
    }
}

impl Theory for DecisionHook<'_, '_> {
    /// Called before each new level.
    fn partial_check(&mut self, state: &mut TheoryArg<'_>) {
        self.trail_length = state.model().len();
    }

    fn create_level(&mut self) {
        self.level_starts.push(self.trail_length);
        if self.stopped.is_none() {
            let is_decision = self.level_starts.len() > self.assumptions;
            let allowed =
                self.meter.check_clock().and_then(|()| if is_decision { self.meter.tick() } else { Ok(()) });
            self.stopped = allowed.err();
        }
        self.stop_flag.set(self.probing || self.stopped.is_some());
    }

    fn pop_levels(&mut self, levels: usize) {
        self.level_starts.truncate(self.level_starts.len() - levels);
    }

    fn n_levels(&self) -> usize {
        self.level_starts.len()
    }

    /// Called on a model.
    fn final_check(&mut self, state: &mut TheoryArg<'_>) {
        self.decisions
            .extend(self.level_starts[self.assumptions..].iter().map(|&start| state.model()[start]));
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("this theory propagates nothing")
    }
}
