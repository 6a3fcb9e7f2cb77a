//! Sudoku as a satisfiability problem, after Lynce and Ouaknine, solved by the batsat crate.
//!
//! The puzzle becomes a set of clauses ([`cnf`]). The solver decides a variable, propagates the
//! clauses that have one literal left, and at each conflict learns a clause that keeps it out of
//! that dead end for good. To count solutions, it reverses the decisions behind each in turn.
//!
//! A node is one decision, and every decision is a guess. A trial is one variable probed.

mod cnf;
mod engine;
mod hooks;

use std::cell::Cell;

pub use self::cnf::{Encoding, write_dimacs};
use self::cnf::{Literal, variable};
use self::engine::Engine;
use crate::base::choice::Choice;
use crate::solver::{Algorithm, Claim, Meter, Outcome, Parameter, Solver, Stop, Task};

pub(super) fn algorithm() -> Algorithm {
    Algorithm::new("sat", "Clauses solved by the CDCL solver batsat", |settings, _| {
        let encoding = Choice::parse(settings.text("encoding"))?;
        Ok(Box::new(Sat { encoding, probe: settings.flag("probe"), search: settings.flag("search") }))
    })
    .parameter(Parameter::choice(
        "encoding",
        &["extended", "minimal", "lean"],
        "one of Lynce and Ouaknine's two encodings, or the extended one less what the givens settle",
    ))
    .parameter(Parameter::flag("probe", false, "before searching, refute every failed literal"))
    .parameter(Parameter::flag("search", true, "make decisions; if false, be stuck where inference ends"))
    .node("one decision")
    .any_size()
    .pencil_marks()
}

struct Sat {
    encoding: Encoding,
    probe: bool,
    search: bool,
}

impl Solver for Sat {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        let mut trials = 0;
        let claim = if task.puzzle.has_conflict() {
            Claim::NoSolution
        } else {
            self.attempt(task, meter, answer, &mut trials).unwrap_or_else(Claim::from)
        };
        Outcome::new(claim).with_nodes(meter.nodes()).with_guesses(meter.nodes()).with_trials(trials)
    }
}

impl Sat {
    fn attempt(
        &self,
        task: Task<'_>,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        trials: &mut u64,
    ) -> Result<Claim, Stop> {
        let variables = task.puzzle.shape().side().pow(3);
        let stop_flag = Cell::new(false);
        let mut engine = Engine::new(variables, meter, &stop_flag);
        cnf::encode(task.puzzle, self.encoding, &mut |clause| engine.add(clause))?;
        if self.probe {
            refute_failed_literals(&mut engine, variables as Literal, trials)?;
        }
        if !engine.propagate() {
            return Ok(Claim::NoSolution);
        }
        if !self.search && !engine.all_proved() {
            return Ok(Claim::Stuck);
        }
        count_models(&mut engine, task, answer).map(Claim::found)
    }
}

/// Probes each open variable, again and again until none fails. Probing "not" as well would find
/// nothing more: all that "not here" can force is another placement, which is probed in its turn.
fn refute_failed_literals(
    engine: &mut Engine<'_, '_>,
    variables: Literal,
    trials: &mut u64,
) -> Result<(), Stop> {
    let mut since_last_failure = 0;
    for variable in (1..=variables).cycle() {
        if since_last_failure == variables || !engine.propagate() {
            break;
        }
        since_last_failure += 1;
        if let Some(failed) = engine.probe(variable)? {
            *trials += 1;
            if failed {
                since_last_failure = 0;
            }
        }
    }
    Ok(())
}

fn count_models(engine: &mut Engine<'_, '_>, task: Task<'_>, answer: &mut [u8]) -> Result<u64, Stop> {
    if !engine.search()? {
        return Ok(0);
    }
    let side = task.puzzle.shape().side();
    for (cell, answer) in answer.iter_mut().enumerate() {
        let digit = (1..=side as u8).find(|&digit| engine.in_model(variable(side, cell, digit)));
        *answer = digit.expect("every encoding puts a digit in every cell");
    }
    let mut solutions = 1;
    while solutions < task.goal.limit() && engine.search_again()? {
        solutions += 1;
    }
    Ok(solutions)
}
