//! Counting a puzzle's solutions with built-in solvers other than the one whose claim is in question.
//!
//! `simd` and `dlx` settle nearly every puzzle at once but stall on a few, so they get a fixed number
//! of nodes; `mrv` stands in for `dlx` on its own claims. What they leave goes to `sat`, for as long as the limits allow.

use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use super::count::{Counter, Solutions};
use crate::algorithms::fastest_for;
use crate::base::error::{Result, ensure};
use crate::puzzle::{Puzzle, Shape};
use crate::solver::{Contestant, Goal, Limits, Registry};

/// In the order in which they are asked.
const MEMBERS: [&str; 5] =
    ["simd", "dlx", "mrv:propagate=locked", "sat:encoding=lean", "sat:encoding=extended"];
/// The nodes for `simd` and `dlx`, times the cells, since a node costs more on a larger grid.
const QUICK_WORK: u64 = 8_000_000;
/// `sat` has so many times the claimant's time limit for one claim, and at least [`LEAST_TIME`].
const TIME_FACTOR: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// `simd` and `dlx` go on for so long after the deadline, so that a tiny budget spoils no plain claim.
const GRACE: Duration = Duration::from_secs(1);

/// What a panel has found of one puzzle, kept for the claims of other solvers and rounds: the
/// number of solutions, up to a limit of 1 or 2, in the low two bits, and above them a bit for each
/// member that has said so. The highest bit says that the panel has tried and given up.
#[derive(Default)]
pub(crate) struct KnownCount(AtomicU8);

const GAVE_UP: u8 = 0x80;

pub(crate) struct Panel {
    /// The claimant's.
    limits: Limits,
    /// When `sat` must stop, whatever the claim.
    pub(crate) deadline: Option<Instant>,
    /// Each member's solver, built when it is first needed.
    counters: [Option<(Shape, Counter)>; MEMBERS.len()],
}

impl Panel {
    /// A panel for claims that were made under `limits`.
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), deadline: None, counters: Default::default() }
    }

    /// The number of solutions up to `limit`, or `None` if the limits came first. One `memory` must
    /// always be used with the same `limit`.
    pub(crate) fn count(
        &mut self,
        claimant: &Contestant,
        puzzle: Puzzle<'_>,
        limit: u64,
        memory: Option<&KnownCount>,
    ) -> Result<Option<u64>> {
        let known = memory.map_or(0, |memory| memory.0.load(Ordering::Relaxed));
        let eligible = (0..MEMBERS.len()).filter(|&member| may_check(MEMBERS[member], claimant, puzzle));
        if eligible.clone().any(|member| known & 4 << member != 0) {
            return Ok(Some((known & 3).into()));
        }
        // Only with every member eligible does giving up on one claim mean giving up on the next.
        let has_full_panel =
            !MEMBERS[..2].iter().chain(&["sat"]).any(|name| claimant.algorithm.name.starts_with(name));
        if has_full_panel && known & GAVE_UP != 0 {
            return Ok(None);
        }
        let had_time = self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        for member in eligible {
            let is_last = MEMBERS[member].starts_with("sat");
            let Some(count) = self.ask(member, is_last, puzzle, limit)? else {
                if is_last { break } else { continue }
            };
            if let Some(KnownCount(memory)) = memory {
                let before = memory.fetch_or(count as u8 | 4 << member, Ordering::Relaxed);
                let agrees = before & !GAVE_UP == 0 || u64::from(before & 3) == count;
                ensure!(agrees, Internal, "two built-in solvers disagree on {puzzle}");
            }
            return Ok(Some(count));
        }
        if let Some(KnownCount(memory)) = memory.filter(|_| has_full_panel && had_time) {
            memory.fetch_or(GAVE_UP, Ordering::Relaxed);
        }
        Ok(None)
    }

    /// What [`Counter::fastest`] found. Having no solution leaves no answer to check, so another solver must agree.
    pub(crate) fn confirm(&mut self, puzzle: Puzzle<'_>, found: Solutions) -> Result<Solutions> {
        if found != Solutions::None || puzzle.has_conflict() {
            return Ok(found);
        }
        let count = self.count(&Registry::builtin().select(fastest_for(puzzle.into()))?, puzzle, 1, None)?;
        ensure!(count != Some(1), Internal, "two built-in solvers disagree on {puzzle}");
        Ok(count.map_or(Solutions::Unknown, |_| Solutions::None))
    }

    fn ask(&mut self, member: usize, is_last: bool, puzzle: Puzzle<'_>, limit: u64) -> Result<Option<u64>> {
        let (shape, cells) = (puzzle.shape(), puzzle.cells().len() as u64);
        let left = |grace| Some(self.deadline?.checked_add(grace)?.saturating_duration_since(Instant::now()));
        let (timeout, nodes) = if is_last {
            let for_claim = self.limits.timeout.map(|time| time.saturating_mul(TIME_FACTOR).max(LEAST_TIME));
            (for_claim.into_iter().chain(left(Duration::ZERO)).min(), None)
        } else {
            // Each solution that is to be counted may take a node for every cell.
            (left(GRACE), Some(limit.saturating_mul(cells).saturating_add(QUICK_WORK / cells)))
        };
        if timeout == Some(Duration::ZERO) || self.limits.is_cancelled() {
            return Ok(None);
        }
        let slot = &mut self.counters[member];
        slot.take_if(|(built_for, _)| *built_for != shape);
        let (_, counter) = slot.get_or_insert_with(|| (shape, Counter::using(MEMBERS[member], shape)));
        counter.count_verified(puzzle, Goal::count(limit), &Limits { timeout, nodes, ..self.limits.clone() })
    }
}

/// No solver checks itself, except that only `sat` is sure to finish on large grids: it does so in
/// another encoding.
fn may_check(member: &str, claimant: &Contestant, puzzle: Puzzle<'_>) -> bool {
    let kernel = claimant.algorithm.name.trim_end_matches("-batch");
    match member.strip_prefix("sat") {
        Some(encoding) => kernel != "sat" || !claimant.full_spec().contains(encoding),
        None if member == "simd" && (puzzle.shape() != Shape::CLASSIC || puzzle.marks().is_some()) => false,
        None if member.starts_with("mrv") => kernel == "dlx",
        None => member != kernel,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    #[test]
    fn no_solver_checks_itself() {
        let blank: Grid = ".".repeat(81).parse().unwrap();
        let checkers_of = |spec| {
            let claimant = Registry::builtin().select(spec).unwrap();
            MEMBERS
                .into_iter()
                .filter(|member| may_check(member, &claimant, blank.puzzle()))
                .collect::<Vec<_>>()
        };
        assert_eq!(checkers_of("simd-batch"), ["dlx", "sat:encoding=lean", "sat:encoding=extended"]);
        assert_eq!(checkers_of("dlx")[..2], ["simd", "mrv:propagate=locked"]);
        assert_eq!(checkers_of("sat"), ["simd", "dlx", "sat:encoding=lean"]);
        assert_eq!(checkers_of("sat:encoding=lean"), ["simd", "dlx", "sat:encoding=extended"]);
    }

    #[test]
    fn it_counts_the_288_grids_of_4x4_up_to_any_limit() {
        let blank: Grid = ".".repeat(16).parse().unwrap();
        for spec in ["mrv", "dlx"] {
            let (claimant, mut panel) =
                (Registry::builtin().select(spec).unwrap(), Panel::new(&Limits::default()));
            for limit in [1, 2, 288, 289] {
                assert_eq!(
                    panel.count(&claimant, blank.puzzle(), limit, None).unwrap(),
                    Some(limit.min(288))
                );
            }
        }
    }

    #[test]
    fn a_claim_of_no_solution_needs_a_second_solver() {
        let (blank, blocked): (Grid, Grid) =
            (".".repeat(16).parse().unwrap(), "123........4....".parse().unwrap());
        let mut panel = Panel::new(&Limits::default());
        assert_eq!(panel.confirm(blocked.puzzle(), Solutions::None).unwrap(), Solutions::None);
        assert!(panel.confirm(blank.puzzle(), Solutions::None).is_err());
    }

    #[test]
    fn sat_stops_at_the_deadline_and_giving_up_is_remembered() {
        let blank: Grid = ".".repeat(16).parse().unwrap();
        let [dlx, norvig] = ["dlx", "norvig"].map(|spec| Registry::builtin().select(spec).unwrap());
        let mut panel = Panel { deadline: Some(Instant::now()), ..Panel::new(&Limits::default()) };
        assert_eq!(panel.ask(3, true, blank.puzzle(), 2).unwrap(), None);
        panel.deadline = None;
        let memory = KnownCount(GAVE_UP.into());
        assert_eq!(panel.count(&norvig, blank.puzzle(), 2, Some(&memory)).unwrap(), None);
        assert_eq!(panel.count(&dlx, blank.puzzle(), 2, Some(&memory)).unwrap(), Some(2));
    }
}
