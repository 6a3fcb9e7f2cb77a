//! `report.html`: the whole report in one file that asks nothing of the network.

use minijinja::Environment;
use minijinja::value::Serde;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::chart::{CHARTS, Chart, NARROW, Source, WIDE};
use super::columns::{self, Column};
use super::{caveats, findings, provenance, wording, worst};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::results::folder::Board;
use crate::results::stats::{Figures, Summary};

/// The height of chart that fills a printed page under its title.
pub(super) const PRINTED_HEIGHT: f64 = 1100.0;
/// The most verdicts on pairs that a page holds, unless one group alone has more.
const MOST_VERDICTS: usize = 4000;

/// A name that ends in `.html` makes its template escape every value that it is given.
const TEMPLATES: [(&str, &str); 8] = [
    ("scores.html", include_str!("scores.html")),
    ("page.html", include_str!("page.html")),
    ("layout.html", include_str!("layout.html")),
    ("parts.html", include_str!("parts.html")),
    ("page.css", include_str!("page.css")),
    ("controls.js", include_str!("controls.js")),
    ("table.js", include_str!("table.js")),
    ("charts.js", include_str!("charts.js")),
];

pub(super) fn page(summary: &Summary, source: &Source<'_>, boards: &[Board]) -> Result<String> {
    let manifest = &summary.manifest;
    let solver = |(index, info)| {
        json!({
            "index": index,
            "name": wording::solver_name(manifest, index),
            "colour": source.colour(index),
            "description": wording::description(info),
        })
    };
    let solvers = Vec::from_iter(manifest.solvers.iter().enumerate().map(solver));
    let worst_of = |&solver: &usize| {
        let cases = worst::cases(summary, solver, boards);
        (!cases.is_empty()).then(|| json!({ "solver": solvers[solver], "cases": cases }))
    };
    let charts = CHARTS.par_iter().filter(|chart| chart.applies_to(source));
    let page = json!({
        "title": wording::title(manifest),
        "scope": scope(summary),
        "conditions": caveats::conditions(summary),
        "warnings": summary.warnings(),
        "solvers": solvers,
        "ranked": Vec::from_iter(summary.order.iter().map(|&solver| &solvers[solver])),
        "topics": findings::topics(summary),
        "pairs": pairs(summary),
        "results": results(summary, &solvers),
        "limits": wording::limits(manifest),
        "figures": charts.map(|chart| figure(chart, source)).collect::<Result<Vec<_>>>()?,
        "worst": Vec::from_iter(summary.order.iter().filter_map(worst_of)),
        "clock_ns": manifest.machine.clock_ns,
        "parallel_effect": caveats::parallel_effect(summary),
        "provenance": provenance::sections(manifest),
    });
    fill_template("page.html", &page).map_err(Error::internal)
}

pub(super) fn fill_template(name: &str, values: &Value) -> Result<String, minijinja::Error> {
    let mut templates = Environment::new();
    TEMPLATES.iter().try_for_each(|&(name, text)| templates.add_template(name, text))?;
    templates.get_template(name)?.render(Serde(values))
}

fn results(summary: &Summary, solvers: &[Value]) -> Value {
    use Column::*;
    let wanted = [
        Rank, Solved, Mean, Median, P90, P99, Max, Par2, Rounds, Seen, Nodes, Guesses, Trials, Memory, Notes,
    ];
    let columns = Column::in_use(&wanted, summary);
    let names = ["solver", "puzzles"].map(|text| json!({ "text": text, "is_text": true }));
    let heading = |column: &Column| json!({ "text": column.heading(), "meaning": column.meaning(), "is_text": column.is_text() });
    let row = |(group, figures): (usize, &Figures)| {
        json!({
            "solver": solvers[figures.solver_index],
            "group": group,
            "group_name": wording::group_name(&summary.manifest, group),
            "cells": Vec::from_iter(columns.iter().map(|column| column.cell(summary, figures))),
        })
    };
    json!({
        "headings": Vec::from_iter(names.into_iter().chain(columns.iter().map(heading))),
        "rows": Vec::from_iter(summary.rows().map(row)),
        "marks": Vec::from_iter(columns::marks(summary)),
    })
}

/// Every two solvers' verdicts on each group, or if they are too many, on the largest groups.
fn pairs(summary: &Summary) -> Value {
    let (solvers, all) = (summary.manifest.solvers.len(), &summary.manifest.groups);
    let pairs = Vec::from_iter(
        (0..solvers).flat_map(|first| (first + 1..solvers).map(move |second| [first, second])),
    );
    let groups = summary.largest_groups(MOST_VERDICTS / pairs.len().max(1));
    let verdicts = |&pair: &[usize; 2]| {
        let verdicts = groups.iter().map(|&group| findings::significance(summary, group, pair));
        json!({ "solvers": pair, "verdicts": Vec::from_iter(verdicts) })
    };
    json!({ "all": Vec::from_iter(pairs.iter().map(verdicts)), "groups_left_out": all.len() - groups.len() })
}

fn scope(summary: &Summary) -> String {
    let manifest = &summary.manifest;
    format!(
        "{} on {} from {}: {}.",
        counted(manifest.solvers.len() as u64, "solver"),
        counted(manifest.groups.iter().map(|group| group.puzzles).sum(), "puzzle"),
        counted(manifest.datasets.len() as u64, "dataset"),
        counted(summary.figures().map(|row| row.attempts).sum(), "attempt"),
    )
}

/// The wide SVG comes in parts that fit a printed page. The narrow one is laid out afresh for a phone.
fn figure(chart: &Chart, source: &Source<'_>) -> Result<Value> {
    Ok(json!({
        "name": chart.name,
        "title": chart.title,
        "caption": chart.caption(source),
        "wide": chart.bare(source, WIDE).svg_parts(PRINTED_HEIGHT, chart.title)?,
        "narrow": chart.bare(source, NARROW).svg(chart.title)?,
    }))
}
