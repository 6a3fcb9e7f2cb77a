//! A formula loaded into batsat, and the questions that can be asked of it.

use std::cell::Cell;

use batsat::{Lit, SolverInterface, SolverOpts, Var, lbool};

use super::cnf::Literal;
use super::hooks::{DecisionHook, StopFlag};
use crate::solver::{Meter, Stop};

/// How slowly the choice of decisions forgets old conflicts. batsat's own 0.95 takes about three
/// times as long on the hardest 25x25 grids.
const ACTIVITY_DECAY: f64 = 0.99;

/// Clauses added between looks at the clock. A 25x25 formula has up to 750,000.
const CLAUSES_PER_CHECK: u32 = 1024;

/// One formula, and the search for its models.
pub(super) struct Engine<'a, 'limits> {
    solver: batsat::Solver<StopFlag<'a>>,
    hook: DecisionHook<'a, 'limits>,
    /// Indexed by variable.
    variables: Vec<Variable>,
    /// The decisions that lead to the latest model, and whether each has been reversed already.
    branch: Vec<Lit>,
    reversed: Vec<bool>,
    clause: Vec<Lit>,
    clauses_added: u32,
}

/// What the engine knows of a variable. The givens settle most of them, and the formula loads
/// faster if batsat never hears of those, or of the clauses that they satisfy.
#[derive(Clone, Copy, PartialEq)]
enum Variable {
    Unmentioned,
    /// By a unit clause, before any other clause needed it.
    Settled(bool),
    InSolver(Var),
}

impl<'a, 'limits> Engine<'a, 'limits> {
    /// `stop_flag` is set by the hook that counts decisions, and read by the one that can stop batsat.
    pub(super) fn new(variables: usize, meter: &'a mut Meter<'limits>, stop_flag: &'a Cell<bool>) -> Self {
        let options = SolverOpts { var_decay: ACTIVITY_DECAY, ..SolverOpts::default() };
        Self {
            solver: batsat::Solver::new(options, StopFlag(stop_flag)),
            hook: DecisionHook::new(meter, stop_flag),
            branch: Vec::new(),
            reversed: Vec::new(),
            variables: vec![Variable::Unmentioned; variables + 1],
            clause: Vec::new(),
            clauses_added: 0,
        }
    }

    pub(super) fn add(&mut self, clause: &[Literal]) -> Result<(), Stop> {
        if self.clauses_added.is_multiple_of(CLAUSES_PER_CHECK) {
            self.hook.meter.check_clock()?;
        }
        self.clauses_added = self.clauses_added.wrapping_add(1);
        let (mut open, mut last_open) = (0, 0);
        for &literal in clause {
            match self.variable(literal) {
                Variable::Settled(value) if value == (literal > 0) => return Ok(()),
                Variable::Settled(_) => {}
                _ => (open, last_open) = (open + 1, literal),
            }
        }
        if open == 1 && self.variable(last_open) == Variable::Unmentioned {
            self.variables[last_open.unsigned_abs() as usize] = Variable::Settled(last_open > 0);
        } else {
            self.pass_on(clause);
        }
        Ok(())
    }

    /// Gives batsat the literals of a clause that are not settled.
    fn pass_on(&mut self, clause: &[Literal]) {
        self.clause.clear();
        for &literal in clause {
            let variable = &mut self.variables[literal.unsigned_abs() as usize];
            if *variable == Variable::Unmentioned {
                // Decide that a digit goes in a cell, which says far more than that it does not.
                *variable = Variable::InSolver(self.solver.new_var(lbool::TRUE, true));
            }
            if let Variable::InSolver(var) = *variable {
                self.clause.push(Lit::new(var, literal > 0));
            }
        }
        self.solver.add_clause_reuse(&mut self.clause);
    }

    #[inline]
    fn variable(&self, literal: Literal) -> Variable {
        self.variables[literal.unsigned_abs() as usize]
    }

    /// Propagates the unit clauses. Returns false if the formula is now known to have no model.
    pub(super) fn propagate(&mut self) -> bool {
        self.solver.simplify()
    }

    /// Whether every variable has a value without any decision.
    pub(super) fn all_proved(&self) -> bool {
        self.solver.proved_at_lvl_0().len() == self.solver.num_vars() as usize
    }

    /// Assumes a variable and propagates. If that fails, batsat learns a unit clause that refutes
    /// it. Returns whether it failed, or `None` if its value was known already.
    pub(super) fn probe(&mut self, variable: Literal) -> Result<Option<bool>, Stop> {
        match self.variable(variable) {
            Variable::InSolver(var) if self.solver.value_lvl_0(Lit::new(var, true)) == lbool::UNDEF => {
                let conflicts = self.solver.num_conflicts();
                self.hook.probe(&mut self.solver, Lit::new(var, true))?;
                Ok(Some(self.solver.num_conflicts() > conflicts))
            }
            _ => Ok(None),
        }
    }

    /// Searches for a model below the current branch, which at first is all of them. Returns false if there is none.
    pub(super) fn search(&mut self) -> Result<bool, Stop> {
        let found = self.hook.search(&mut self.solver, &mut self.branch)?;
        self.reversed.resize(self.branch.len(), false);
        Ok(found)
    }

    /// Searches for a model that has not been found yet, by assuming the decisions of the last one
    /// with the latest reversed. A clause to forbid each model would make every search slower than
    /// the one before.
    pub(super) fn search_again(&mut self) -> Result<bool, Stop> {
        while let Some(latest) = self.reversed.iter().rposition(|&reversed| !reversed) {
            self.branch.truncate(latest + 1);
            self.reversed.truncate(latest + 1);
            (self.branch[latest], self.reversed[latest]) = (!self.branch[latest], true);
            if self.search()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The value of a variable in the model just found.
    pub(super) fn in_model(&self, variable: Literal) -> bool {
        match self.variable(variable) {
            Variable::InSolver(var) => self.solver.value_var(var) == lbool::TRUE,
            other => other == Variable::Settled(true),
        }
    }
}
