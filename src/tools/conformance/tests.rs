//! Every built-in solver passes, and each kind of faulty solver is caught.

use super::*;
use crate::puzzle::{Batch, Puzzle};
use crate::solver::{Algorithm, Claim, Meter, Outcome, Registry, Solver, Task};

fn findings_of(contestant: &Contestant, timeout: Duration) -> Findings {
    conformance(contestant, timeout, 1, &Control::default()).unwrap()
}

#[test]
fn every_built_in_solver_conforms() {
    let registry = Registry::builtin();
    let mut faults = Vec::new();
    for name in registry.names() {
        let findings = findings_of(&registry.select(name).unwrap(), Duration::from_millis(5));
        assert!(findings.scores[&Check::OneSolution].right > 0, "{name} solved nothing");
        assert_eq!(findings.scores[&Check::Conflicts].undecided, 0, "{name} must see a conflict at once");
        faults.extend(findings.smallest_failure.map(|f| format!("{name}: {} on {}", f.fault, f.puzzle())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_size_has_cases_of_every_kind() {
    for shape in Shape::ALL {
        let (plain, marked) = (cases::plain(shape, 1).unwrap(), cases::with_marks(shape, 1));
        let kinds: std::collections::BTreeSet<_> =
            plain.iter().chain(&marked).map(|case| case.check).collect();
        assert_eq!(kinds.len(), 8, "{shape}: {kinds:?}");
        for case in &plain {
            let conflicts =
                case.check == Check::Conflicts || (case.check == Check::FullGrids && case.solutions == 0);
            assert_eq!(case.puzzle().has_conflict(), conflicts, "{}", case.puzzle());
        }
        assert!(
            marked.iter().any(|case| case.solutions == 0) && marked.iter().any(|case| case.solutions > 0)
        );
    }
}

type Flaw = fn(&mut Flawed, Task<'_>, &mut Meter<'_>, &mut [u8]) -> Outcome;

/// A sound solver, called through a flaw.
struct Flawed {
    sound: Box<dyn Solver>,
    flaw: Flaw,
    calls: u64,
    /// Whether a batch loses its seventeenth puzzle.
    drops_a_lane: bool,
}

impl Solver for Flawed {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        self.calls += 1;
        (self.flaw)(self, task, meter, answer)
    }

    fn solve_batch(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        seeds: &[u64],
        limits: &Limits,
        answers: &mut [u8],
        outcomes: &mut [Outcome],
    ) {
        self.sound.solve_batch(puzzles, goal, seeds, limits, answers, outcomes);
        if self.drops_a_lane && outcomes.len() > 16 {
            outcomes[16].claim = Claim::NoSolution;
        }
    }
}

fn flawed(flaw: Flaw, drops_a_lane: bool, declare: fn(Algorithm) -> Algorithm) -> Contestant {
    let algorithm = Algorithm::new("flawed", "", move |_, shape| {
        let sound = Registry::builtin().select("dlx").unwrap().build(shape).unwrap();
        Ok(Box::new(Flawed { sound, flaw, calls: 0, drops_a_lane }))
    });
    Registry::builtin().with(declare(algorithm)).select("flawed").unwrap()
}

fn findings_with(flaw: Flaw, drops_a_lane: bool, declare: fn(Algorithm) -> Algorithm) -> Findings {
    findings_of(&flawed(flaw, drops_a_lane, declare), Duration::from_secs(60))
}

/// Asserts that `check` catches the flaw, and returns the smallest failure.
fn caught_by(check: Check, flaw: Flaw) -> Failure {
    let findings = findings_with(flaw, false, Algorithm::pencil_marks);
    assert!(findings.scores[&check].wrong > 0, "{findings:?}");
    findings.smallest_failure.unwrap()
}

#[test]
fn a_fault_is_shrunk_to_the_clues_that_cause_it() {
    let failure = caught_by(Check::OneSolution, |this, task, meter, answer| {
        assert!(task.puzzle.cells().iter().filter(|&&digit| digit == 9).count() < 3, "too many nines");
        this.sound.solve(task, meter, answer)
    });
    assert_eq!(failure.puzzle().to_string().replace('.', ""), "999");
    assert!(failure.fault.contains("too many nines"));
}

#[test]
fn a_solver_that_trusts_its_givens_is_caught_on_two_of_them() {
    let failure = caught_by(Check::Conflicts, |this, task, meter, answer| match task.puzzle.has_conflict() {
        true => Outcome::new(Claim::Solved(1)),
        false => this.sound.solve(task, meter, answer),
    });
    assert_eq!((failure.puzzle().clues(), &*failure.truth()), (2, "conflicting givens"));
}

#[test]
fn false_claims_are_caught() {
    caught_by(Check::ManySolutions, |this, task, meter, answer| {
        this.sound.solve(Task { goal: Goal::FIRST, ..task }, meter, answer)
    });
    caught_by(Check::OneSolution, |this, task, meter, answer| match this.sound.solve(task, meter, answer) {
        outcome if outcome.guesses > Some(0) => Outcome::new(Claim::NoSolution),
        outcome => outcome,
    });
    caught_by(Check::PencilMarks, |this, task, meter, answer| {
        let puzzle = Puzzle::new(task.puzzle.shape(), task.puzzle.cells());
        this.sound.solve(Task { puzzle, ..task }, meter, answer)
    });
}

#[test]
fn ignored_limits_and_unrepeatable_work_are_caught() {
    caught_by(Check::NodeLimits, |this, task, _, answer| {
        this.sound.solve(task, &mut Meter::new(&Limits::default()), answer)
    });
    caught_by(Check::Repeatability, |this, task, meter, answer| {
        this.sound.solve(task, meter, answer).with_guesses(this.calls)
    });
    caught_by(Check::Repeatability, |this, task, meter, answer| {
        this.sound.solve(task, meter, answer).with_guesses(task.seed)
    });
}

#[test]
fn a_batch_that_differs_from_single_calls_is_caught() {
    let sound: Flaw = |this, task, meter, answer| this.sound.solve(task, meter, answer);
    assert!(findings_with(sound, false, Algorithm::batched).smallest_failure.is_none());
    let failure = findings_with(sound, true, Algorithm::batched).smallest_failure.unwrap();
    assert!(failure.fault.starts_with("in a batch of"), "{}", failure.fault);
}

#[test]
fn being_stuck_is_a_fault_only_in_a_complete_solver() {
    let stuck: Flaw = |_, _, _, _| Outcome::new(Claim::Stuck);
    assert!(findings_with(stuck, false, Algorithm::incomplete).smallest_failure.is_none());
    assert!(findings_with(stuck, false, |complete| complete).smallest_failure.is_some());
}

#[test]
fn refusing_a_declared_puzzle_is_a_fault() {
    caught_by(Check::OneSolution, |_, _, _, _| Outcome::new(Claim::Unsupported));
}

#[test]
fn a_solver_that_runs_far_past_its_time_limit_is_caught() {
    let flaw: Flaw = |this, task, meter, answer| {
        let began = cpu_time::ThreadTime::now();
        while task.puzzle.clues() == 0 && began.elapsed() < Duration::from_millis(300) {}
        this.sound.solve(task, meter, answer)
    };
    let findings =
        findings_of(&flawed(flaw, false, Algorithm::first_solution_only), Duration::from_millis(1));
    assert!(findings.smallest_failure.unwrap().fault.contains("the time limit is 1ms"));
}
