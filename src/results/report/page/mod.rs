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
const PRINTED_HEIGHT: f64 = 1100.0;

pub(super) fn page(summary: &Summary, source: &Source<'_>, boards: &[Board]) -> Result<String> {
    use Column::*;
    let manifest = &summary.manifest;
    let wanted =
        [Rank, Solved, Mean, Median, P90, P99, Max, Par2, Rounds, Seen, Nodes, Guesses, Trials, Notes];
    let columns = Column::in_use(&wanted, summary);
    let heading = |column: &Column| json!({ "text": column.heading(), "is_text": column.is_text() });
    let row = |(group, figures): (usize, &Figures)| {
        json!({
            "group": group,
            "group_name": wording::group_name(manifest, group),
            "solver": wording::printable(&figures.solver),
            "colour": source.colour(figures.solver_index),
            "cells": Vec::from_iter(columns.iter().map(|column| column.cell(summary, figures))),
        })
    };
    let worst_of = |&solver: &usize| {
        let (name, cases) = (wording::solver_name(manifest, solver), worst::cases(summary, solver, boards));
        (!cases.is_empty())
            .then(|| json!({ "solver": name, "colour": source.colour(solver), "cases": cases }))
    };
    let charts = CHARTS.par_iter().filter(|chart| chart.applies_to(source));
    let page = json!({
        "title": wording::title(manifest),
        "scope": scope(summary),
        "conditions": caveats::conditions(summary),
        "warnings": summary.warnings(),
        "topics": findings::topics(summary),
        "headings": Vec::from_iter(columns.iter().map(heading)),
        "rows": Vec::from_iter(summary.rows().map(row)),
        "limits": wording::limits(manifest),
        "legend": columns::legend(summary),
        "figures": charts.map(|chart| figure(chart, source)).collect::<Result<Vec<_>>>()?,
        "worst": Vec::from_iter(summary.order.iter().filter_map(worst_of)),
        "clock_ns": manifest.machine.clock_ns,
        "parallel_effect": caveats::parallel_effect(summary),
        "provenance": provenance::sections(manifest),
    });
    fill_template(&page).map_err(Error::internal)
}

fn fill_template(page: &Value) -> Result<String, minijinja::Error> {
    // The first name's ending makes the template escape every value that it is given.
    let mut templates = Environment::new();
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("page.css", include_str!("page.css"))?;
    templates.add_template("sort.js", include_str!("sort.js"))?;
    templates.get_template("page.html")?.render(Serde(page))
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
