//! Searching for the puzzles that cost a solver most, by one [`climb`] or several in turn.

mod climb;
mod estimate;
mod mutate;
mod options;
mod ranking;

use std::cmp::Reverse;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use options::HuntOptions;
pub use ranking::Find;

use self::climb::{Climb, Setup};
use self::mutate::Mutator;
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::random::{Rng, derive_seed};
use crate::base::text::counted;
use crate::formats::Source;
use crate::puzzle::{Batch, Grade, Seen, Shape};
use crate::referee::Instance;
use crate::solver::{Contestant, Limits};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// A shorter share of the time could pass before the first attempt, so fewer climbs are made instead.
const SHORTEST_CLIMB: Duration = Duration::from_millis(10);
/// Larger inputs are sampled.
const MOST_STARTERS: usize = 100_000;

/// What a hunt found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hunt {
    /// The costliest puzzles, worst first. Each has exactly one solution.
    pub finds: Vec<Find>,
    /// The wrong answer or crash that ended the hunt early, with its puzzle.
    pub fault: Option<String>,
}

/// Searches for the 9x9 puzzles that cost a solver the most nodes. Cancelling `control` ends the
/// search with what it has found.
///
/// ```
/// use dokubench::tools::{HuntOptions, hunt};
/// use dokubench::{Control, Registry};
///
/// let options = HuntOptions::default().rounds(5).count(3);
/// let finds = hunt(&Registry::builtin().select("dlx")?, &options, &Control::default())?.finds;
/// assert!(finds.len() == 3 && finds[0].nodes >= finds[2].nodes);
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn hunt(contestant: &Contestant, options: &HuntOptions, control: &Control) -> Result<Hunt> {
    prepare(contestant, options, control)?.hunt(options, control)
}

/// Reads and checks all that a hunt needs.
pub(crate) fn prepare<'a>(
    contestant: &'a Contestant,
    options: &HuntOptions,
    control: &Control,
) -> Result<Setup<'a>> {
    let (solver, goal) = (&*contestant.label, options.goal);
    let takes_goal = contestant.supports(Batch::new(Shape::CLASSIC, &[]), goal);
    ensure!(takes_goal, Invalid, "solver `{solver}` cannot prove that a solution is unique");
    let is_something = options.climbs > 0 && options.count > 0 && options.rounds != Some(0);
    ensure!(is_something, Invalid, "--climbs, --count and --rounds must be at least 1");
    let (starters, mut mutator) = (read_starters(options, control)?, Mutator::new());
    let has_a_start = starters.chunks(64).any(|some| mutator.first_proper(some).is_some());
    ensure!(has_a_start, Invalid, "none of the starting puzzles has exactly one solution");
    let pool = control.pool()?;
    let worker = |_| Ok(Mutex::new((Instance::new(contestant, Shape::CLASSIC)?, Mutator::new())));
    let workers = (0..pool.current_num_threads()).map(worker).collect::<Result<_>>()?;
    Ok(Setup {
        solver,
        goal,
        limits: Limits::new(None, options.node_limit).under(control),
        starters,
        pool,
        workers,
    })
}

impl Setup<'_> {
    pub(crate) fn hunt(&self, options: &HuntOptions, control: &Control) -> Result<Hunt> {
        let (_deferred, mut finds) = (control.defer_exit(), Vec::new());
        let fault = match self.pool.install(|| search(self, options, control, &mut finds)) {
            Err(Error::Fault(fault)) => Some(fault),
            ending => ending.map(|()| None)?,
        };
        finds.sort_by_key(|find| Reverse(find.nodes));
        let mut seen = Seen::default();
        let finds = finds.into_iter().filter(|find| seen.insert(find.puzzle())).take(options.count as usize);
        Ok(Hunt { finds: finds.collect(), fault })
    }
}

/// The puzzles of the inputs, or a seeded reservoir sample of them.
fn read_starters(options: &HuntOptions, control: &Control) -> Result<Vec<[u8; 81]>> {
    let builtin = Vec::from_iter(Grade::ALL.iter().copied().map(Source::Builtin));
    let (mut starters, mut read, mut rng) = (Vec::new(), 0, Rng::new(options.seed));
    for source in if options.starters.is_empty() { &builtin } else { &options.starters } {
        let mut reader = source.open(&options.reading)?;
        for block in &mut reader {
            let block = block?;
            control.check_cancelled()?;
            let plain = block.puzzles().shape() == Shape::CLASSIC && !block.puzzles().has_marks();
            ensure!(
                plain,
                Invalid,
                "{}: a hunt takes only 9x9 puzzles without pencil marks",
                block.location(0)
            );
            for &cells in block.puzzles().cells().as_chunks().0 {
                read += 1;
                if read <= MOST_STARTERS {
                    starters.push(cells);
                } else if let Some(starter) = starters.get_mut(rng.below(read)) {
                    *starter = cells;
                }
            }
        }
        if !options.starters.is_empty() {
            control.note(reader.summary());
        }
    }
    Ok(starters)
}

/// Adds each climb's share of the worst puzzles to `finds`, even if the climb then fails.
fn search(setup: &Setup<'_>, options: &HuntOptions, control: &Control, finds: &mut Vec<Find>) -> Result<()> {
    let &HuntOptions { climbs, rounds: most_rounds, .. } = options;
    let time = options.time.unwrap_or(most_rounds.is_none().then_some(DEFAULT_TIME));
    let (start, share) = (Instant::now(), options.count.div_ceil(climbs) as usize);
    let (mut made, mut rounds, mut attempts) = (0, 0, 0);
    while made < climbs && !control.is_cancelled() && time.is_none_or(|time| start.elapsed() < time) {
        let ends_after =
            |time: Duration| (time / climbs * (made + 1)).max(start.elapsed() + SHORTEST_CLIMB).min(time);
        let deadline = time.and_then(|time| start.checked_add(ends_after(time)));
        let mut climb = Climb::new(setup, derive_seed(options.seed, made.into()), deadline, share);
        let mut ending = Ok(());
        while ending.is_ok() && !climb.must_stop() && most_rounds != Some(climb.rounds) {
            ending = climb.round();
            let by_time = time.map_or(0.0, |time| start.elapsed().div_duration_f64(time));
            let by_rounds = most_rounds
                .map_or(0.0, |most| (rounds + climb.rounds) as f64 / most as f64 / f64::from(climbs));
            let worst = climb.worst().next().map(|find| format!("worst: {}", find.cost()));
            control.progress(&worst.unwrap_or_default(), by_time.max(by_rounds).min(1.0));
        }
        finds.extend(climb.worst().take(share));
        ending?;
        (made, rounds, attempts) = (made + 1, rounds + climb.rounds, attempts + climb.attempts);
    }
    control.note(format_args!(
        "{}: {} in {}",
        setup.solver,
        counted(attempts, "attempt"),
        counted(rounds, "round")
    ));
    if !control.is_cancelled() {
        ensure!(!finds.is_empty(), GaveUp, "the time ran out before any puzzle was attempted");
        if made < climbs {
            control.note(format_args!("the time allowed {} of {climbs}", counted(made.into(), "climb")));
        }
    }
    Ok(())
}
