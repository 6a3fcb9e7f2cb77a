//! What the report needs besides the rows: the worst puzzles' grids, and fitness curves.

use anyhow::Result;
use rayon::prelude::*;

use super::{Listener, Plan};
use crate::cli::interrupt;
use crate::puzzle::Puzzles;
use crate::results::folder::Tally;
use crate::results::folder::{Board, CurvePoint, RunFolder};
use crate::solver::{Event, Meter, Task, contain};

pub(super) fn write(plan: &Plan, tally: &Tally, folder: &RunFolder, listener: &dyn Listener) -> Result<()> {
    folder.write_table(RunFolder::BOARDS, &boards(plan, tally))?;
    let settings = &plan.manifest.settings;
    if settings.curves == 0 || settings.shard.is_some_and(|shard| shard.index > 1) {
        return Ok(());
    }
    let optimisers =
        || (0..plan.contestants.len()).filter(|&solver| plan.manifest.solvers[solver].stochastic);
    let lanes: Vec<_> = (0..plan.manifest.groups.len())
        .flat_map(|group| optimisers().map(move |solver| (group, solver)))
        .collect();
    let mut points = Vec::new();
    for (done, &(group, solver)) in lanes.iter().enumerate() {
        listener.progress("tracing fitness curves", done as f64 / lanes.len() as f64);
        points.extend(plan.pool.install(|| curve(plan, group, solver))?);
    }
    if interrupt::received() { Ok(()) } else { folder.write_table(RunFolder::CURVES, &points) }
}

fn boards(plan: &Plan, tally: &Tally) -> Vec<Board> {
    let mut puzzles = Puzzles::default();
    let is_known =
        |group, puzzle: u32| (1..=plan.dataset_of(group).0.store.len()).contains(&(puzzle as usize));
    let board = |(group, puzzle, repeat): (usize, u32, u32)| {
        plan.fetch(group, &[puzzle - 1], repeat, &mut puzzles);
        Board { group, puzzle, repeat, grid: puzzles.batch().get(0).to_string() }
    };
    let mut boards: Vec<_> =
        tally.worst().filter(|&(group, puzzle, _)| is_known(group, puzzle)).map(board).collect();
    boards.sort();
    boards.dedup();
    boards
}

/// The mean of the best fitness so far, at generations spaced evenly on a logarithmic axis.
fn curve(plan: &Plan, group: usize, solver: usize) -> Result<Vec<CurvePoint>> {
    let members = plan.members(group);
    let members = &members[..members.len().min(plan.manifest.settings.curves as usize)];
    let traces: Vec<Trace> =
        members.par_iter().map(|&position| trace(plan, group, solver, position)).collect::<Result<_>>()?;
    let traces: Vec<_> = traces.into_iter().filter(|trace| trace.generations > 0).collect();
    let longest = traces.iter().map(|trace| trace.generations).max().unwrap_or(0);
    let spaced = std::iter::successors(Some(1u64), |generation| Some(generation + 1 + generation / 16));
    let point = |generation| {
        let total: f64 = traces.iter().map(|trace| f64::from(trace.best_by(generation))).sum();
        CurvePoint { group, solver, generation, mean_conflicts: total / traces.len() as f64 }
    };
    Ok(spaced
        .take_while(|&generation| generation < longest)
        .chain((longest > 0).then_some(longest))
        .map(point)
        .collect())
}

#[derive(Default)]
struct Trace {
    generations: u64,
    /// Each generation, from 1, that beat all before it, with its conflicts.
    records: Vec<(u64, u32)>,
}

impl Trace {
    fn best_by(&self, generation: u64) -> u32 {
        self.records.iter().rfind(|record| record.0 <= generation).map_or(0, |record| record.1)
    }
}

/// Repeats the first round's attempt at one puzzle, watching its generations.
fn trace(plan: &Plan, group: usize, solver: usize, position: u32) -> Result<Trace> {
    let (mut puzzles, mut seed, mut trace) = (Puzzles::default(), [0], Trace::default());
    plan.fetch(group, &[position], 1, &mut puzzles);
    let (contestant, puzzle) = (&plan.contestants[solver], puzzles.batch().get(0));
    if contestant.algorithm.external.is_some() || !contestant.supports(puzzles.batch(), plan.goal()) {
        return Ok(trace);
    }
    plan.fill_seeds(solver, 1, puzzles.batch(), &mut seed);
    let mut observe = |event| {
        if let Event::Generation { best } = event {
            trace.generations += 1;
            if trace.records.last().is_none_or(|record| best < record.1) {
                trace.records.push((trace.generations, best));
            }
        }
    };
    let (mut instance, limits) = (contestant.build(puzzle.shape())?, plan.limits(interrupt::flag()));
    let (task, mut answer) = (Task::new(puzzle, plan.goal(), seed[0]), vec![0; puzzle.cells().len()]);
    // A crash here is already on record from the timed attempt.
    let _ = contain(|| instance.trace(task, &mut Meter::new(&limits), &mut answer, &mut observe));
    Ok(trace)
}
