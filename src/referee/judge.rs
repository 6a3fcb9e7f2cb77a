//! Turning a solver's claim into a status. None of this is timed.

use super::instance::Reply;
use super::status::Status;
use crate::base::error::{Result, ensure};
use crate::puzzle::{Fault, symbol, verify};
use crate::solver::{Claim, Goal, Stop};

/// The judgement of one attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) status: Status,
    /// What the solver did, if it was wrong or crashed.
    pub(crate) fault: Option<String>,
}

impl Verdict {
    fn wrong(fault: String) -> Self {
        Self { status: Status::Wrong, fault: Some(fault) }
    }

    #[cold]
    fn wrong_answer(fault: Fault, answer: &[u8]) -> Self {
        if answer.iter().all(|&digit| digit == 0) {
            return Self::wrong("its answer is no grid".to_owned());
        }
        let shown: String = answer.iter().map(|&digit| char::from(symbol(digit))).collect();
        Self::wrong(format!("{fault}: {shown}"))
    }
}

/// Judges a reply. An attempt that was cancelled counts as a crash, so the caller drops those.
///
/// An answer proves only that there is a solution. For a claim that there is none, or exactly or at
/// least so many, `count_up_to` is asked for the true number up to a limit. If it does not know, the
/// claim is `unconfirmed`.
#[inline]
pub(crate) fn judge(
    reply: &Reply<'_>,
    goal: Goal,
    count_up_to: impl FnOnce(u64) -> Result<Option<u64>>,
) -> Result<Verdict> {
    let status = match reply.outcome.claim {
        Claim::Solved(claimed) => match verify(reply.puzzle, reply.answer) {
            Err(fault) => return Ok(Verdict::wrong_answer(fault, reply.answer)),
            Ok(()) if claimed == 1 && goal == Goal::FIRST => Status::Solved,
            Ok(()) if (1..=goal.limit()).contains(&claimed) => {
                return judge_count(reply, claimed, goal, count_up_to);
            }
            Ok(()) => {
                let limit = goal.limit();
                return Ok(Verdict::wrong(format!("it claims Solved({claimed}), outside 1 to {limit}")));
            }
        },
        Claim::NoSolution => return judge_count(reply, 0, goal, count_up_to),
        Claim::Stuck => Status::Stuck,
        Claim::Stopped(Stop::Timeout) => Status::Timeout,
        Claim::Stopped(Stop::NodeLimit) => Status::NodeLimit,
        Claim::MemoryLimit => Status::MemoryLimit,
        Claim::Unsupported => Status::Unsupported,
        Claim::Stopped(Stop::Cancelled) | Claim::Crashed => {
            let fault = Some(reply.panic.unwrap_or("it crashed").to_owned());
            return Ok(Verdict { status: Status::Crashed, fault });
        }
    };
    Ok(Verdict { status, fault: None })
}

fn judge_count(
    reply: &Reply<'_>,
    claimed: u64,
    goal: Goal,
    count_up_to: impl FnOnce(u64) -> Result<Option<u64>>,
) -> Result<Verdict> {
    // One solution more than was claimed refutes the claim, so there is no need to count further.
    let limit = claimed.saturating_add(1).max(2).min(goal.limit());
    let status = match count_up_to(limit)? {
        None => Status::Unconfirmed,
        Some(0) if claimed == 0 => Status::NoSolution,
        Some(1) if claimed == 1 => Status::Solved,
        Some(actual) if actual == claimed => Status::Multiple,
        Some(actual) => {
            ensure!(actual > 0, Internal, "the referee finds no solution of {}, which has one", reply.puzzle);
            let [claimed, actual] = [in_words(claimed, goal.limit()), in_words(actual, limit)];
            return Ok(Verdict::wrong(format!("it claims {claimed}, but the puzzle has {actual}")));
        }
    };
    Ok(Verdict { status, fault: None })
}

/// A count that stopped at `limit`.
fn in_words(count: u64, limit: u64) -> String {
    match (count, count == limit) {
        (0, _) => "no solution".to_owned(),
        (1, false) => "one solution".to_owned(),
        (_, false) => format!("{count} solutions"),
        (1, true) => "a solution".to_owned(),
        (2, true) => "several solutions".to_owned(),
        (_, true) => format!("at least {count} solutions"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;
    use crate::solver::Outcome;

    /// The status of a claim with a valid answer, where the truth is `solutions`.
    fn status(claim: Claim, limit: u64, solutions: Option<u64>) -> Status {
        let [puzzle, answer] =
            ["1...............", "1234341221434321"].map(|text| text.parse::<Grid>().unwrap());
        let (outcome, answer) = (&Outcome::new(claim), answer.puzzle().cells());
        let reply = Reply { puzzle: puzzle.puzzle(), outcome, answer, panic: None };
        let verdict = judge(&reply, Goal::count(limit), |limit| Ok(solutions.map(|count| count.min(limit))));
        verdict.unwrap().status
    }

    #[test]
    fn a_count_is_right_only_if_it_is_the_truth_up_to_the_limit() {
        for (limit, truth, claimed) in
            (1..6).flat_map(|l| (1..7).flat_map(move |t| (0..8).map(move |c| (l, t, c))))
        {
            let right = if claimed == 1 { Status::Solved } else { Status::Multiple };
            let expected = if claimed == u64::min(truth, limit) { right } else { Status::Wrong };
            assert_eq!(status(Claim::Solved(claimed), limit, Some(truth)), expected, "{claimed} of {truth}");
            assert_eq!(status(Claim::NoSolution, limit, Some(truth)), Status::Wrong);
            assert_eq!(status(Claim::NoSolution, limit, Some(0)), Status::NoSolution);
        }
    }

    #[test]
    fn only_a_first_solution_needs_no_count() {
        assert_eq!(status(Claim::Solved(1), 1, None), Status::Solved);
        for (claim, limit) in [(Claim::NoSolution, 1), (Claim::Solved(1), 2), (Claim::Solved(2), 2)] {
            assert_eq!(status(claim, limit, None), Status::Unconfirmed);
        }
    }
}
