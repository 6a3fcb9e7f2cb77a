//! Auditing datasets: improper puzzles, wrong given solutions, and repeats within and across them.

mod finding;
mod inspect;
mod repeats;
mod summary;

use std::time::Duration;

pub use finding::{Finding, Flaw, Location};
pub use summary::AuditSummary;

use self::inspect::inspect_block;
use self::repeats::Repeats;
use super::blocks::for_each_block;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::formats::{ReadOptions, Source};
use crate::solver::Limits;

/// Hands `take` the flaws of the inputs in order, some at a time, and returns each input's totals.
///
/// `timeout` is for counting one puzzle's solutions. Repeats are found across the inputs too.
///
/// ```
/// use dokubench::formats::{ReadOptions, Source};
/// use dokubench::tools::{Flaw, audit};
///
/// let (inputs, mut flaws) = ([Source::resolve("11..............")?], Vec::new());
/// let totals = audit(&inputs, &ReadOptions::new(), None, &Default::default(), |found| {
///     Ok(flaws.extend(found.iter().map(|finding| finding.flaw)))
/// })?;
/// assert_eq!((totals[0].puzzles(), flaws), (1, vec![Flaw::Conflict]));
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn audit(
    inputs: &[Source],
    reading: &ReadOptions,
    timeout: Option<Duration>,
    control: &Control,
    mut take: impl FnMut(&[Finding]) -> Result<()>,
) -> Result<Vec<AuditSummary>> {
    let (pool, limits) = (control.pool()?, Limits::new(timeout, None).under(control));
    let (mut repeats, mut summaries) = (Repeats::default(), vec![AuditSummary::default(); inputs.len()]);
    let has_several_files = inputs.len() > 1 || matches!(inputs, [Source::Folder(_)]);
    for (input, summary) in summaries.iter_mut().enumerate() {
        for_each_block(&inputs[input], reading, control, |block| {
            let inspections = pool.install(|| inspect_block(block, &limits, has_several_files))?;
            // Cancelling leaves puzzles undecided, which is no flaw of theirs.
            control.check_cancelled()?;
            let mut found = Vec::new();
            for (index, inspection) in inspections.into_iter().enumerate() {
                let (file, line) = (block.file(index), block.line(index));
                summary.add(block.record(index));
                summary.without_form += u64::from(inspection.class.is_none());
                let mut report = |flaw, fault, original| {
                    *summary.flaws.entry(flaw).or_default() += 1;
                    let location = Location { input, file: file.to_owned(), line };
                    found.push(Finding { location, flaw, fault, original });
                };
                if let Some(flaw) = inspection.improper {
                    report(flaw, None, None);
                }
                if inspection.wrong_solution.is_some() {
                    report(Flaw::WrongSolution, inspection.wrong_solution, None);
                }
                let class = inspection.class.unwrap_or(inspection.exact);
                let here = repeats.occurrence(input, file, line);
                let shared = inspection.solution_class.and_then(|class| repeats.record_solution(class, here));
                if let Some(repeat) = repeats.record(inspection.exact, class, here) {
                    report(repeat.flaw, None, Some(repeat.original));
                    summary.leaks += u64::from(repeat.is_leak);
                } else if shared.is_some() {
                    report(Flaw::SharedSolution, None, shared);
                }
            }
            if found.is_empty() { Ok(()) } else { take(&found) }
        })?;
    }
    Ok(summaries)
}
