//! The charts of how costs grow: with the grade, the size of the grid, or a solver's parameter.

use std::collections::BTreeMap;

use super::names::settings;
use super::source::Source;
use super::steps::{Cost, Line, StepChart};
use super::style::Style;
use crate::results::folder::SolverInfo;
use crate::results::report::wording::{group_name, printable};
use crate::results::stats::Figures;

/// A solver's cost over some groups. Each weighs as many puzzles as it has, whatever part of them a
/// budget let the solver see, so that all solvers face one mix. `None` if it missed a group.
fn cost(source: &Source<'_>, solver: usize, groups: &[usize]) -> Option<Cost> {
    let row = |&group: &usize| {
        let row = source.summary.groups[group].rows.iter().find(|row| row.solver_index == solver)?;
        (row.attempts > 0 && !row.is_unsupported()).then_some(row)
    };
    let rows: Vec<&Figures> = groups.iter().map(row).collect::<Option<_>>()?;
    let puzzles: f64 = rows.iter().map(|row| row.puzzles as f64).sum();
    let mean = |figure: fn(&Figures) -> Option<f64>| {
        Some(rows.iter().map(|row| Some(figure(row)? * row.puzzles as f64)).sum::<Option<f64>>()? / puzzles)
    };
    Some(Cost {
        solver,
        time_ns: mean(|row| Some(row.mean.filter(|_| !row.disqualified)?.value)),
        nodes: mean(|row| row.nodes.filter(|_| !row.disqualified)),
        failed: mean(|row| Some(row.failure_rate?.value))?,
        is_bound: rows.iter().any(|row| row.is_censored()),
    })
}

/// A line for each solver, across steps that are each some groups.
fn across_groups(source: &Source<'_>, heading: String, steps: Vec<(String, Vec<usize>)>) -> StepChart {
    let line = |&solver: &usize| Line {
        name: source.names[solver].clone(),
        style: source.styles[solver],
        solver: Some(solver),
        costs: steps.iter().map(|step| cost(source, solver, &step.1)).collect(),
    };
    let lines = source.summary.order.iter().map(line).filter(|line| line.costs.iter().any(Option::is_some));
    StepChart { heading, lines: lines.collect(), steps: steps.into_iter().map(|step| step.0).collect() }
}

/// A chart for each series of groups.
pub(super) fn grades(source: &Source<'_>) -> Vec<StepChart> {
    let manifest = &source.summary.manifest;
    let chart = |groups: Vec<usize>| {
        let names: Vec<_> = groups.iter().map(|&group| group_name(manifest, group)).collect();
        let mut stems = names[0].rmatch_indices(' ').map(|(end, _)| &names[0][..=end]);
        let stem = stems.find(|&stem| names.iter().all(|name| name.starts_with(stem))).unwrap_or_default();
        let steps =
            names.iter().zip(groups).map(|(name, group)| (name[stem.len()..].to_owned(), vec![group]));
        across_groups(source, stem.trim_end_matches([' ', ':']).to_owned(), steps.collect())
    };
    source.summary.series(&source.groups).into_iter().map(chart).collect()
}

pub(super) fn sizes(source: &Source<'_>) -> Vec<StepChart> {
    let mut sizes: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &group in &source.groups {
        sizes.entry(source.summary.manifest.groups[group].side).or_default().push(group);
    }
    let steps: Vec<_> = sizes.into_iter().map(|(side, groups)| (format!("{side}x{side}"), groups)).collect();
    Vec::from_iter((steps.len() > 1).then(|| across_groups(source, String::new(), steps)))
}

/// Solvers that differ in one parameter alone: their other settings, and each one's value and index.
type Series<'a> = (Vec<&'a str>, Vec<(&'a str, usize)>);

/// A chart for each parameter in which alone some solvers differ.
pub(super) fn sweeps(source: &Source<'_>) -> Vec<StepChart> {
    let mut parameters: BTreeMap<_, BTreeMap<Vec<&str>, Vec<_>>> = BTreeMap::new();
    for (index, solver @ SolverInfo { name, spec, .. }) in source.summary.manifest.solvers.iter().enumerate()
    {
        let all = settings(solver, spec).unwrap_or_default();
        for (key, value) in all.iter().filter_map(|setting| setting.split_once('=')) {
            let others = all.iter().copied().filter(|other| other.split('=').next() != Some(key)).collect();
            parameters.entry((name, key)).or_default().entry(others).or_default().push((value, index));
        }
    }
    let chart = |((name, key), series): (_, BTreeMap<_, _>)| {
        let varies = |(_, members): &Series<'_>| members.iter().any(|member| member.0 != members[0].0);
        let series: Vec<_> = series.into_iter().filter(varies).collect();
        (!series.is_empty()).then(|| sweep(source, format!("{name} by {key}"), &series))
    };
    parameters.into_iter().filter_map(chart).collect()
}

/// A line for each group and series, named by what sets it apart from the others.
fn sweep(source: &Source<'_>, heading: String, series: &[Series<'_>]) -> StepChart {
    let mut values: Vec<&str> = series.iter().flat_map(|one| &one.1).map(|member| member.0).collect();
    let number = |value: &str| value.parse().unwrap_or(f64::NEG_INFINITY);
    values.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
    values.dedup();
    let line = |((group, (others, members)), index): ((usize, &Series<'_>), usize)| {
        let differing = others.iter().filter(|setting| series.iter().any(|other| !other.0.contains(setting)));
        let place = (source.groups.len() > 1 || series.len() == 1)
            .then(|| group_name(&source.summary.manifest, group));
        let at = |value: &&str| cost(source, members.iter().find(|member| member.0 == *value)?.1, &[group]);
        Line {
            name: place
                .into_iter()
                .chain(differing.map(|setting| printable(setting)))
                .collect::<Vec<_>>()
                .join(", "),
            style: Style::numbered(index, source.greyscale),
            solver: None,
            costs: values.iter().map(at).collect(),
        }
    };
    let lines = source.groups.iter().flat_map(|&group| series.iter().map(move |one| (group, one)));
    StepChart {
        heading: printable(&heading),
        lines: lines.zip(0..).map(line).collect(),
        steps: values.iter().map(|value| printable(value)).collect(),
    }
}
