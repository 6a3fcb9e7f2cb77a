//! What the report needs besides the rows: the worst puzzles' grids, and fitness curves.

use rayon::prelude::*;

use super::plan::Plan;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::puzzle::Puzzles;
use crate::referee::Instance;
use crate::results::folder::{Board, CurvePoint, RunFolder, Tally};
use crate::solver::{Event, Limits, Task};

pub(super) fn write(plan: &Plan, tally: &Tally, folder: &RunFolder, control: &Control) -> Result<()> {
    folder.write_table(RunFolder::BOARDS, &boards(plan, tally))?;
    let settings = &plan.manifest.settings;
    if settings.curves == 0 || settings.shard.is_some_and(|shard| shard.index > 1) {
        return Ok(());
    }
    let optimisers =
        || (0..plan.contestants.len()).filter(|&solver| plan.manifest.solvers[solver].stochastic);
    let pairs: Vec<_> = (0..plan.manifest.groups.len())
        .flat_map(|group| optimisers().map(move |solver| (group, solver)))
        .collect();
    let (mut points, limits) = (Vec::new(), plan.limits().under(control));
    for (done, &(group, solver)) in pairs.iter().enumerate() {
        control.progress("tracing fitness curves", done as f64 / pairs.len() as f64);
        points.extend(plan.pool.install(|| curve(plan, group, solver, &limits))?);
    }
    if control.is_cancelled() { Ok(()) } else { folder.write_curves(&plan.manifest, &points) }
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
fn curve(plan: &Plan, group: usize, solver: usize, limits: &Limits) -> Result<Vec<CurvePoint>> {
    let members = plan.members(group);
    let members = &members[..members.len().min(plan.manifest.settings.curves as usize)];
    let traces: Vec<Trace> = members
        .par_iter()
        .map(|&position| trace(plan, group, solver, position, limits))
        .collect::<Result<_>>()?;
    let traces: Vec<_> = traces.into_iter().filter(|trace| trace.generations > 0).collect();
    let longest = traces.iter().map(|trace| trace.generations).max().unwrap_or(0);
    let generations: u64 = traces.iter().map(|trace| trace.generations).sum();
    let nodes: Option<u64> = traces.iter().map(|trace| trace.nodes).sum();
    let spaced = std::iter::successors(Some(1u64), |generation| Some(generation + 1 + generation / 16));
    let point = |generation| {
        let total: f64 = traces.iter().map(|trace| f64::from(trace.best_by(generation))).sum();
        let evaluations =
            nodes.map(|nodes| (nodes as f64 * generation as f64 / generations as f64).round() as u64);
        CurvePoint { group, solver, generation, mean_conflicts: total / traces.len() as f64, evaluations }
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
    nodes: Option<u64>,
    /// Each generation, from 1, that beat all before it, with its conflicts.
    records: Vec<(u64, u32)>,
}

impl Trace {
    fn best_by(&self, generation: u64) -> u32 {
        self.records.iter().rfind(|record| record.0 <= generation).map_or(0, |record| record.1)
    }
}

/// Repeats the first round's attempt at one puzzle, watching its generations.
fn trace(plan: &Plan, group: usize, solver: usize, position: u32, limits: &Limits) -> Result<Trace> {
    let (mut puzzles, mut trace) = (Puzzles::default(), Trace::default());
    plan.fetch(group, &[position], 1, &mut puzzles);
    let (contestant, puzzle) = (&plan.contestants[solver], puzzles.batch().get(0));
    if !contestant.algorithm.in_process || !contestant.supports(puzzles.batch(), plan.goal()) {
        return Ok(trace);
    }
    let mut observe = |event| {
        if let Event::Generation { best } = event {
            trace.generations += 1;
            if trace.records.last().is_none_or(|record| best < record.1) {
                trace.records.push((trace.generations, best));
            }
        }
    };
    let task =
        Task::new(puzzle, plan.goal(), plan.seeds(solver, 1, puzzles.batch()).next().unwrap_or_default());
    let attempts = Instance::new(contestant, puzzle.shape())?.trace(task, limits, &mut observe);
    trace.nodes = attempts.and_then(|attempts| attempts.outcomes[0].nodes);
    Ok(trace)
}
