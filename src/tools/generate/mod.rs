//! Making new puzzles.
//!
//! Draft number `n` depends only on the options and on `n`: a random full grid ([`fill`]) loses
//! clues in a random order ([`dig`]), and is kept if it meets the [`plan`]. The output is the drafts
//! kept, in order, so it is the same on any number of threads and a short run starts a longer one.

mod dig;
mod fill;
mod options;
mod plan;
pub(crate) mod span;
mod symmetry;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use options::GenerateOptions;
pub use symmetry::ClueSymmetry;

use self::dig::{Digger, is_large};
use self::plan::Plan;
use crate::base::control::Control;
use crate::base::error::{Result, bail};
use crate::base::limit::Limit;
use crate::base::text::{counted, thousands};
use crate::puzzle::{Batch, Fingerprint, Puzzles, Shape};

/// More and more jobs are run at once, until they take this long together.
const PASS_TIME: Duration = Duration::from_millis(25);

/// Makes puzzles and hands them to `take` in order, some at a time.
///
/// What is known to be impossible is [`Invalid`](crate::Error::Invalid) at once. What is too rare
/// ends in [`GaveUp`](crate::Error::GaveUp) after the timeout, and the puzzles so far are good.
///
/// ```
/// use dokubench::tools::{GenerateOptions, generate};
/// use dokubench::{Control, Grade};
///
/// let options = GenerateOptions::default().grade(Grade::Hard).count(3);
/// let mut cells: Vec<u8> = Vec::new();
/// generate(&options, &Control::default(), |puzzles| Ok(cells.extend(puzzles.cells())))?;
/// assert_eq!(cells.len(), 3 * 81);
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn generate(
    options: &GenerateOptions,
    control: &Control,
    mut take: impl FnMut(Batch<'_>) -> Result<()>,
) -> Result<()> {
    let (plan, pool) = (Plan::new(options)?, control.pool()?);
    let default_timeout = Duration::from_secs(if is_large(plan.shape) { 60 } else { 20 });
    let timeout = options.timeout.unwrap_or(Limit(Some(default_timeout)));
    let next_deadline = || timeout.0.and_then(|timeout| Instant::now().checked_add(timeout));
    // Only small grids are few enough for the same puzzle to come twice by chance.
    let may_repeat = plan.unique && plan.shape.side() < Shape::CLASSIC.side();
    let (mut made, mut seen, mut deadline) = (0, HashSet::new(), next_deadline());
    let (mut jobs_done, mut jobs_at_once) = (0, pool.current_num_threads());
    while made < options.count {
        let start = Instant::now();
        let jobs = pool.install(|| run_jobs(&plan, jobs_done, jobs_at_once, deadline, control));
        control.check_cancelled()?;
        jobs_done += jobs.len() as u64;
        if start.elapsed() < PASS_TIME {
            jobs_at_once *= 2;
        }
        let all = jobs.iter().flat_map(|cells| Batch::new(plan.shape, cells).iter());
        let distinct = all.filter(|&puzzle| !may_repeat || seen.insert(Fingerprint::exact(puzzle)));
        let new: Puzzles =
            distinct.take(usize::try_from(options.count - made).unwrap_or(usize::MAX)).collect();
        if !new.is_empty() {
            take(new.batch())?;
            made += new.len() as u64;
            control.progress("generating", made as f64 / options.count as f64);
            deadline = next_deadline();
        } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            bail!(
                GaveUp,
                "made {} of {}, then gave up after {timeout} without a new one ({} in all): such \
                 puzzles are too rare to find, or do not exist; ask for a wider range, or raise --timeout",
                thousands(made),
                counted(options.count, "puzzle"),
                counted(jobs_done * Digger::drafts_at_once(plan.shape), "attempt"),
            );
        }
    }
    Ok(())
}

/// The cells of the puzzles from `count` jobs in parallel, up to the first job that was stopped.
fn run_jobs(
    plan: &Plan,
    first: u64,
    count: usize,
    deadline: Option<Instant>,
    control: &Control,
) -> Vec<Vec<u8>> {
    let dig = |digger: &mut Digger<'_>, job: usize| digger.dig(first + job as u64, deadline);
    let jobs: Vec<_> = (0..count).into_par_iter().map_init(|| Digger::new(plan, control), dig).collect();
    jobs.into_iter().map_while(Result::ok).collect()
}
