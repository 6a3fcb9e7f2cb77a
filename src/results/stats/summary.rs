//! The statistics of a run: each solver's figures, the pairwise comparisons and the ranking.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::figures::Conditions;
use super::pairing::{PairSums, correct_for_number, timing};
use super::{Figures, Pair, Profile, Trend, Troubles};
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::random::derive_seed;
use crate::puzzle::Grade;
use crate::results::folder::{GroupInfo, Manifest, Run, Sample, SolverTally, Status, Tally, Worst};

/// The statistics of a run. It displays as the table that `dokubench run` prints.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub(crate) manifest: Manifest,
    /// One for each of `Manifest::groups`.
    pub(crate) groups: Vec<Standings>,
    /// The comparisons over all groups together.
    pub(crate) pooled: Pairs,
    /// The solvers, best first, by their mean place in the groups.
    pub(crate) order: Vec<usize>,
    /// For each side of grid, the solvers' trends with the clue count.
    pub(crate) by_clues: BTreeMap<usize, Vec<Trend>>,
    /// For each source of ratings, the solvers' trends with the rating.
    pub(crate) by_rating: BTreeMap<String, Vec<Trend>>,
    /// For each solver, its worst attempts.
    pub(crate) worst: Vec<Vec<Worst>>,
    pub(crate) troubles: Troubles,
}

/// The results on one group.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Standings {
    /// One for each solver, best first.
    pub(crate) rows: Vec<Figures>,
    pub(crate) pairs: Pairs,
    pub(crate) profile: Option<Profile>,
}

/// Each two solvers that have attempts in common, once, with p-values corrected for their number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairs(pub(crate) Vec<Pair>);

impl Pairs {
    /// Over these groups together. Only one pair's sums are held at a time, as a sweep has very many.
    fn judge(manifest: &Manifest, groups: &[Vec<SolverTally>]) -> Self {
        let judge = |solvers: [usize; 2]| {
            let mut sums = PairSums::default();
            let sides = groups.iter().map(|cells| solvers.map(|solver| &cells[solver]));
            let supported = sides.filter(|sides| sides.iter().all(|side| side.is_supported()));
            supported.for_each(|sides| sums.gather(sides, &manifest.settings));
            sums.judge(solvers, timing(manifest, solvers))
        };
        let count = manifest.solvers.len();
        let with_later =
            |first| (first + 1..count).into_par_iter().filter_map(move |second| judge([first, second]));
        let mut pairs: Vec<Pair> = (0..count).into_par_iter().flat_map(with_later).collect();
        correct_for_number(&mut pairs);
        Self(pairs)
    }

    pub(crate) fn between(&self, first: usize, second: usize) -> Option<Pair> {
        let wanted = [first.min(second), first.max(second)];
        let pair = self.0[self.0.binary_search_by_key(&wanted, |pair| pair.solvers).ok()?];
        Some(if first < second { pair } else { pair.reversed() })
    }
}

impl Run {
    /// Works out the run's statistics, and writes nothing.
    pub fn summary(&self, control: &Control) -> Result<Summary> {
        Ok(control.pool()?.install(|| Summary::new(&self.manifest, &self.tally)))
    }
}

impl Summary {
    pub(crate) fn new(manifest: &Manifest, tally: &Tally) -> Self {
        let solvers = 0..manifest.solvers.len();
        let cells_of = |solver: usize| tally.cells.iter().map(move |cells| &cells[solver]);
        let conditions: Vec<Conditions<'_>> = (solvers.clone().zip(&manifest.solvers))
            .map(|(solver, info)| Conditions {
                solver,
                label: &info.label,
                disqualified: cells_of(solver).any(|cell| cell.count(Status::Wrong) > 0),
                self_timed: info.reports_own_times(),
                timeout_ns: tally.timeout_ns,
                rounds_differ: info.stochastic || manifest.settings.scramble,
                seconds_per_node: seconds_per_node(cells_of(solver)),
                seed: derive_seed(manifest.settings.seed, info.stored_index(solver) as u64),
            })
            .collect();
        let groups: Vec<Standings> = (manifest.groups.iter().zip(&tally.cells))
            .map(|(group, cells)| {
                Standings::new(group, cells, &conditions, Pairs::judge(manifest, std::slice::from_ref(cells)))
            })
            .collect();
        let pooled =
            if let [only] = &groups[..] { only.pairs.clone() } else { Pairs::judge(manifest, &tally.cells) };
        let rated_by = |group: usize| {
            let source =
                manifest.dataset_of(group).and_then(|dataset| manifest.datasets[dataset].rated_by.as_ref());
            source.unwrap_or(&manifest.groups[group].dataset).clone()
        };
        Self {
            manifest: manifest.clone(),
            order: overall_order(&groups, solvers.end),
            groups,
            pooled,
            by_clues: trends(
                manifest,
                tally,
                |group| manifest.groups[group].side,
                |sample| Some(sample.clues.into()),
            ),
            by_rating: trends(manifest, tally, rated_by, |sample| sample.rating.map(f64::from)),
            worst: tally.worst.iter().map(|list| list.0.clone()).collect(),
            troubles: Troubles::new(manifest, tally),
        }
    }

    /// Each solver's figures on each dataset and grade, the best solver first within each.
    pub fn figures(&self) -> impl Iterator<Item = &Figures> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    /// For each dataset and grade, each solver and rival that have attempts in common, once.
    pub fn pairs(&self) -> impl Iterator<Item = ([&Figures; 2], Pair)> {
        self.groups.iter().flat_map(|group| {
            let mut rows = Vec::from_iter(&group.rows);
            rows.sort_by_key(|row| row.solver_index);
            group.pairs.0.iter().map(move |pair| (pair.solvers.map(|solver| rows[solver]), *pair))
        })
    }

    /// One solver against another, over all the run's puzzles together.
    pub fn compare(&self, solver: &str, rival: &str) -> Result<Pair> {
        let pair =
            self.pooled.between(self.manifest.solver_named(solver)?, self.manifest.solver_named(rival)?);
        pair.ok_or_else(|| Error::Mismatch(format!("`{solver}` and `{rival}` have no attempt in common")))
    }

    /// Every row, with the index of its group.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (usize, &Figures)> {
        self.groups.iter().enumerate().flat_map(|(group, all)| all.rows.iter().map(move |row| (group, row)))
    }

    /// The indices of the `most` groups with the most puzzles, and of one at least, in their own order.
    pub(crate) fn largest_groups(&self, most: usize) -> Vec<usize> {
        let mut groups = Vec::from_iter(0..self.groups.len());
        groups.sort_by_key(|&group| std::cmp::Reverse(self.manifest.groups[group].puzzles));
        groups.truncate(most.max(1));
        groups.sort_unstable();
        groups
    }

    /// The series of two or more among `groups`: one for each dataset that is split, and one for the other
    /// datasets of each size. Grades are put easiest first.
    pub(crate) fn series(&self, groups: &[usize]) -> Vec<Vec<usize>> {
        let manifest = &self.manifest;
        let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for &group in groups {
            let GroupInfo { dataset, side, .. } = &manifest.groups[group];
            let parts = groups.iter().map(|&other| &manifest.groups[other]);
            let is_split = parts.filter(|other| (&other.dataset, &other.side) == (dataset, side)).count() > 1;
            families.entry((side, manifest.dataset_of(group).filter(|_| is_split))).or_default().push(group);
        }
        let grade = |&group: &usize| {
            let GroupInfo { dataset, grade, .. } = &manifest.groups[group];
            Grade::named(grade).or(Grade::named(dataset))
        };
        for family in families.values_mut().filter(|family| family.iter().all(|group| grade(group).is_some()))
        {
            family.sort_by_key(grade);
        }
        families.into_values().filter(|family| family.len() > 1).collect()
    }

    /// The sides of grid on which the run varies the share of givens more than ordinary puzzles do.
    pub(crate) fn sweeps_of_givens(&self) -> impl Iterator<Item = (usize, &[Trend])> {
        let is_sweep = |side: usize, trend: &Trend| match trend.points[..] {
            [first, _, .., last] => {
                (last.x - first.x) / (side * side) as f64 >= if side == 9 { 0.35 } else { 0.08 }
            }
            _ => false,
        };
        let families = self.by_clues.iter().map(|(&side, trends)| (side, &trends[..]));
        families.filter(move |&(side, trends)| trends.iter().any(|trend| is_sweep(side, trend)))
    }

    /// Whether any solver gave a wrong answer or crashed.
    pub fn has_faults(&self) -> bool {
        self.figures().any(|row| row.count(Status::Wrong) + row.count(Status::Crashed) > 0)
    }
}

impl Standings {
    fn new(group: &GroupInfo, cells: &[SolverTally], conditions: &[Conditions<'_>], pairs: Pairs) -> Self {
        let mut rows: Vec<Figures> =
            (conditions.par_iter()).map(|&each| Figures::new(group, &cells[each.solver], each)).collect();
        rank(&mut rows, &pairs);
        let timed = rows.iter().filter(|row| row.median.is_some() && !row.disqualified);
        let entrants: Vec<_> =
            timed.map(|row| (row.solver_index, &*cells[row.solver_index].samples)).collect();
        Self { profile: Profile::new(&entrants), rows, pairs }
    }
}

/// Sorts the rows by how many of the others each one beats, and numbers them.
///
/// Budgets leave solvers with samples of different sizes, so no one figure ranks them fairly.
fn rank(rows: &mut [Figures], pairs: &Pairs) {
    let is_ranked = |row: &Figures| row.successes > 0 && !row.disqualified;
    let rivals = || rows.iter().filter(|row| is_ranked(row));
    let wins: Vec<usize> = rows
        .iter()
        .map(|row| rivals().filter(|rival| head_to_head(row, rival, pairs).is_lt()).count())
        .collect();
    let class = |row: &Figures| (row.disqualified, row.is_unsupported(), row.attempts == 0, !is_ranked(row));
    rows.sort_by(|a, b| {
        class(a)
            .cmp(&class(b))
            .then(wins[b.solver_index].cmp(&wins[a.solver_index]))
            .then_with(|| by_own_figures(a, b))
    });
    for (row, rank) in rows.iter_mut().filter(|row| is_ranked(row)).zip(1..) {
        row.rank = Some(rank);
    }
}

/// `Less` if `a` solves more than `b` of the attempts that both made, or as many in less time.
fn head_to_head(a: &Figures, b: &Figures, pairs: &Pairs) -> Ordering {
    match pairs.between(a.solver_index, b.solver_index) {
        Some(Pair { solved, total_speedup: totals, .. }) if a.attempts != b.attempts => solved[1]
            .cmp(&solved[0])
            .then_with(|| totals.map_or_else(|| by_own_figures(a, b), |ratio| 1f64.total_cmp(&ratio))),
        _ => by_own_figures(a, b),
    }
}

fn by_own_figures(a: &Figures, b: &Figures) -> Ordering {
    let time = |row: &Figures| row.par2.or(row.per_success).map_or(f64::INFINITY, |time| time.value);
    b.solved_share().total_cmp(&a.solved_share()).then(time(a).total_cmp(&time(b)))
}

fn overall_order(groups: &[Standings], solvers: usize) -> Vec<usize> {
    let mut places = vec![0; solvers];
    for (place, row) in groups.iter().flat_map(|group| group.rows.iter().enumerate()) {
        places[row.solver_index] += place;
    }
    let mut order: Vec<usize> = (0..solvers).collect();
    order.sort_by_key(|&solver| places[solver]);
    order
}

fn seconds_per_node<'a>(cells: impl Iterator<Item = &'a SolverTally>) -> Option<f64> {
    let sums = cells.map(|cell| (cell.totals().time_ns as f64, cell.nodes.total as f64));
    let (time_ns, nodes) = sums.fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1));
    (time_ns > 0.0 && nodes > 0.0).then(|| time_ns / 1e9 / nodes)
}

/// The solvers' trends with a property of the puzzles, over each family of groups.
fn trends<Family: Ord>(
    manifest: &Manifest,
    tally: &Tally,
    family_of: impl Fn(usize) -> Family,
    property: fn(&Sample) -> Option<f64>,
) -> BTreeMap<Family, Vec<Trend>> {
    let mut families: BTreeMap<Family, Vec<&[SolverTally]>> = BTreeMap::new();
    for (group, cells) in tally.cells.iter().enumerate() {
        families.entry(family_of(group)).or_default().push(cells);
    }
    let trend = |groups: &[&[SolverTally]], solver: usize| {
        let cells = groups.iter().map(|cells| &cells[solver]);
        let supported = cells.filter(|cell| cell.is_supported());
        Trend::new(solver, supported.flat_map(|cell| &cell.samples), property)
    };
    let solvers = || (0..manifest.solvers.len()).into_par_iter();
    (families.into_iter())
        .map(|(family, groups)| {
            (family, solvers().filter_map(|solver| trend(&groups, solver)).collect::<Vec<_>>())
        })
        .filter(|(_, trends)| !trends.is_empty())
        .collect()
}
