//! `report.html`: the whole report in one file that asks nothing of the network.

use minijinja::Environment;
use minijinja::value::Serde;
use rayon::prelude::*;
use serde::Serialize;

use super::chart::{CHARTS, Chart, NARROW, Source, WIDE};
use super::columns::{self, Cell, Column};
use super::findings::{self, Topic};
use super::provenance::{self, Section};
use super::worst::{self, Case};
use super::{caveats, wording};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::results::folder::Board;
use crate::results::stats::{Figures, Summary};

/// The height of chart that fills a printed page under its title.
const PRINTED_HEIGHT: f64 = 1100.0;

#[derive(Serialize)]
struct Page {
    title: String,
    scope: String,
    conditions: String,
    warnings: Vec<String>,
    topics: Vec<Topic>,
    headings: Vec<Heading>,
    rows: Vec<Row>,
    limits: String,
    legend: String,
    figures: Vec<Figure>,
    worst: Vec<WorstOf>,
    clock_ns: u64,
    parallel_effect: String,
    provenance: [Section; 4],
}

#[derive(Serialize)]
struct Heading {
    text: &'static str,
    is_text: bool,
}

#[derive(Serialize)]
struct Row {
    group: usize,
    group_name: String,
    solver: String,
    colour: String,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Figure {
    name: &'static str,
    title: &'static str,
    caption: String,
    /// SVG, in parts that fit a printed page.
    wide: Vec<String>,
    /// SVG laid out afresh for a phone, where the wide one would be too small to read.
    narrow: String,
}

#[derive(Serialize)]
struct WorstOf {
    solver: String,
    colour: String,
    cases: Vec<Case>,
}

pub(super) fn page(summary: &Summary, source: &Source<'_>, boards: &[Board]) -> Result<String> {
    use Column::*;
    let manifest = &summary.manifest;
    let wanted =
        [Rank, Solved, Mean, Median, P90, P99, Max, Par2, Rounds, Seen, Nodes, Guesses, Trials, Notes];
    let columns = Column::in_use(&wanted, summary);
    let row = |(group, figures): (usize, &Figures)| Row {
        group,
        group_name: wording::group_name(manifest, group),
        solver: wording::solver_name(manifest, figures.solver_index),
        colour: source.colour(figures.solver_index),
        cells: columns.iter().map(|column| column.cell(summary, figures)).collect(),
    };
    let worst_of = |&solver: &usize| WorstOf {
        solver: wording::solver_name(manifest, solver),
        colour: source.colour(solver),
        cases: worst::cases(summary, solver, boards),
    };
    let charts = CHARTS.par_iter().filter(|chart| chart.applies_to(source));
    let page = Page {
        title: wording::title(manifest),
        scope: scope(summary),
        conditions: caveats::conditions(summary),
        warnings: summary.warnings(),
        topics: findings::topics(summary),
        headings: columns
            .iter()
            .map(|column| Heading { text: column.heading(), is_text: column.is_text() })
            .collect(),
        rows: summary.rows().map(row).collect(),
        limits: wording::limits(manifest),
        legend: columns::legend(summary),
        figures: charts.map(|chart| figure(chart, source)).collect::<Result<_>>()?,
        worst: summary.order.iter().map(worst_of).filter(|worst| !worst.cases.is_empty()).collect(),
        clock_ns: manifest.machine.clock_ns,
        parallel_effect: caveats::parallel_effect(summary),
        provenance: provenance::sections(manifest),
    };
    fill_template(&page).map_err(Error::internal)
}

fn fill_template(page: &Page) -> Result<String, minijinja::Error> {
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

fn figure(chart: &Chart, source: &Source<'_>) -> Result<Figure> {
    Ok(Figure {
        name: chart.name,
        title: chart.title,
        caption: chart.caption(source),
        wide: chart.bare(source, WIDE).svg_parts(PRINTED_HEIGHT, chart.title)?,
        narrow: chart.bare(source, NARROW).svg(chart.title)?,
    })
}
