//! Turning a solver's claim into a status. None of this is timed.
//!
//! An answer is checked against the rules and the clues. A claim that there is no solution, exactly
//! one, or several cannot be checked that way, so a different complete solver referees it.

use std::sync::atomic::{AtomicU8, Ordering};

use anyhow::{Result, bail};

use crate::puzzle::{Puzzle, Shape, verify};
use crate::results::folder::Status;
use crate::solver::{Claim, Contestant, Goal, Limits, Meter, Registry, Solver, Stop, Task};

/// Fastest first. Each has puzzles that it finds very hard, so all but the last give up early.
const REFEREES: [&str; 4] = ["simd", "dlx", "sat:encoding=extended", "sat:encoding=lean"];
const PATIENCE_IN_NODES: u64 = 200_000;

/// What referees have found of one puzzle: its number of solutions, up to the goal's limit, in the
/// low two bits, and above them a bit for each referee that has said so.
#[derive(Default)]
pub(super) struct Ruling(AtomicU8);

/// The judgement of one attempt.
pub(super) enum Verdict {
    Is(Status),
    /// The status is `wrong`, for this reason.
    Wrong(String),
    /// The run was interrupted first.
    Cancelled,
}

pub(super) struct Judge {
    goal: Goal,
    cancellable: Limits,
    referees: Vec<Referee>,
}

struct Referee {
    contestant: Contestant,
    instance: Option<(Shape, Box<dyn Solver>)>,
}

impl Judge {
    pub(super) fn new(goal: Goal, limits: &Limits) -> Result<Self> {
        let builtin = Registry::builtin();
        let referee = |name| builtin.select(name).map(|contestant| Referee { contestant, instance: None });
        Ok(Self {
            goal,
            cancellable: Limits { timeout: None, nodes: None, ..limits.clone() },
            referees: REFEREES.into_iter().map(referee).collect::<Result<_, _>>()?,
        })
    }

    #[inline]
    pub(super) fn judge(
        &mut self,
        claimant: &Contestant,
        puzzle: Puzzle<'_>,
        claim: Claim,
        answer: &[u8],
        ruling: &Ruling,
    ) -> Result<Verdict> {
        let claimed = match claim {
            Claim::Solved(count) => match verify(puzzle, answer) {
                Err(fault) => return Ok(Verdict::Wrong(fault.to_string())),
                Ok(()) if self.goal == Goal::FIRST => return Ok(Verdict::Is(Status::Solved)),
                Ok(()) => count.min(2) as u8,
            },
            Claim::NoSolution => 0,
            Claim::Stuck => return Ok(Verdict::Is(Status::Stuck)),
            Claim::Stopped(Stop::Timeout) => return Ok(Verdict::Is(Status::Timeout)),
            Claim::Stopped(Stop::NodeLimit) => return Ok(Verdict::Is(Status::NodeLimit)),
            Claim::Stopped(Stop::Cancelled) if self.cancellable.is_cancelled() => {
                return Ok(Verdict::Cancelled);
            }
            Claim::Stopped(Stop::Cancelled) | Claim::Crashed => return Ok(Verdict::Is(Status::Crashed)),
            Claim::Unsupported => return Ok(Verdict::Is(Status::Unsupported)),
        };
        let Some(actual) = self.solutions(claimant, puzzle, ruling)? else { return Ok(Verdict::Cancelled) };
        let [claimed, actual] = [claimed, actual].map(usize::from);
        Ok(if claimed == actual {
            Verdict::Is([Status::NoSolution, Status::Solved, Status::Multiple][actual])
        } else {
            let words = ["no solution", "one solution", "several solutions"];
            let actual = if self.goal == Goal::FIRST { "a solution" } else { words[actual] };
            Verdict::Wrong(format!("it claims {}, but the puzzle has {actual}", words[claimed]))
        })
    }

    /// The true count, from a referee unrelated to the claimant; `None` if cancelled.
    fn solutions(
        &mut self,
        claimant: &Contestant,
        puzzle: Puzzle<'_>,
        ruling: &Ruling,
    ) -> Result<Option<u8>> {
        let is_eligible = |referee: &Referee| {
            referee.differs_from(claimant) && referee.contestant.supports(puzzle.into(), self.goal)
        };
        let bits = (2..).zip(&self.referees).filter(|(_, referee)| is_eligible(referee));
        let eligible: u8 = bits.map(|(bit, _)| 1 << bit).sum();
        let known = ruling.0.load(Ordering::Relaxed);
        if known & eligible != 0 {
            return Ok(Some(known & 3));
        }
        for (bit, referee) in (2..).zip(&mut self.referees).filter(|(bit, _)| eligible >> bit & 1 == 1) {
            let is_last = eligible >> bit == 1;
            let limits =
                Limits { nodes: (!is_last).then_some(PATIENCE_IN_NODES), ..self.cancellable.clone() };
            let count = match referee.solve(puzzle, self.goal, &limits)? {
                Claim::Solved(count) => count as u8,
                Claim::NoSolution => 0,
                Claim::Stopped(Stop::Cancelled) => return Ok(None),
                _ => continue,
            };
            let before = ruling.0.fetch_or(count | 1 << bit, Ordering::Relaxed);
            if before != 0 && before & 3 != count {
                bail!("two built-in solvers disagree on {puzzle}; please report this as a bug");
            }
            return Ok(Some(count));
        }
        bail!("no other solver could check what `{}` claims of {puzzle}", claimant.label)
    }
}

impl Referee {
    /// On large grids only `sat` is sure to finish, so as a last resort it checks itself, in another
    /// encoding.
    fn differs_from(&self, claimant: &Contestant) -> bool {
        match (&*self.contestant.algorithm.name, claimant.algorithm.name.trim_end_matches("-batch")) {
            ("sat", "sat") => !claimant.full_spec().contains(&self.contestant.label["sat".len()..]),
            (referee, kernel) => referee != kernel,
        }
    }

    fn solve(&mut self, puzzle: Puzzle<'_>, goal: Goal, limits: &Limits) -> Result<Claim> {
        let shape = puzzle.shape();
        let (_, solver) = match &mut self.instance {
            Some(instance) if instance.0 == shape => instance,
            other => other.insert((shape, self.contestant.build(shape)?)),
        };
        let mut answer = vec![0; shape.cells()];
        Ok(solver.solve(Task::new(puzzle, goal, 0), &mut Meter::new(limits), &mut answer).claim)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    #[test]
    fn no_solver_is_its_own_referee_and_sat_is_always_the_last() {
        let judge = Judge::new(Goal::UNIQUE, &Limits::default()).unwrap();
        let referees_of = |spec| {
            let claimant = Registry::builtin().select(spec).unwrap();
            let eligible = judge.referees.iter().filter(|referee| referee.differs_from(&claimant));
            eligible.map(|referee| &*referee.contestant.label).collect::<Vec<_>>()
        };
        assert_eq!(referees_of("simd-batch"), REFEREES[1..]);
        assert_eq!(referees_of("sat"), ["simd", "dlx", "sat:encoding=lean"]);
        assert_eq!(referees_of("sat:encoding=lean"), REFEREES[..3]);
    }

    #[test]
    fn false_claims_of_uniqueness_and_of_no_solution_are_wrong() {
        let [puzzle, answer] =
            ["1...............", "1234341221434321"].map(|text| text.parse::<Grid>().unwrap());
        let claimant = Registry::builtin().select("dlx").unwrap();
        let mut judge = Judge::new(Goal::UNIQUE, &Limits::default()).unwrap();
        let mut verdict = |claim| {
            judge
                .judge(&claimant, puzzle.puzzle(), claim, answer.puzzle().cells(), &Ruling::default())
                .unwrap()
        };
        assert!(matches!(verdict(Claim::Solved(2)), Verdict::Is(Status::Multiple)));
        assert!(matches!(verdict(Claim::Solved(1)), Verdict::Wrong(_)));
        assert!(matches!(verdict(Claim::NoSolution), Verdict::Wrong(_)));
    }
}
