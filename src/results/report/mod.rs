//! What a run's numbers become: tables, charts and a page. `docs/report.md` describes them.

mod canvas;
mod caveats;
mod chart;
mod columns;
mod findings;
mod latex;
mod markdown;
mod page;
mod provenance;
mod spreadsheet;
mod terminal;
mod wording;
mod worst;

#[cfg(test)]
mod tests;

use std::fs;

use anyhow::Result;
use rayon::prelude::*;

pub(crate) use caveats::warnings;
pub(crate) use terminal::{terminal_table, wrapped};

use crate::results::folder::Tally;
use crate::results::folder::{Manifest, RunFolder};
use crate::results::stats::Summary;
use chart::{CHARTS, Chart, Source};

pub(crate) const PAGE: &str = "report.html";
const SUMMARY: &str = "summary.csv";
const PAIRS: &str = "pairs.csv";
const MARKDOWN: &str = "report.md";
const LATEX: &str = "table.tex";

/// Writes the report's files into the folder, replacing those of an earlier report.
pub(crate) fn write(folder: &RunFolder, manifest: &Manifest, tally: &Tally) -> Result<Summary> {
    let (boards, curves) = (folder.read_boards()?, folder.read_curves()?);
    let summary = write_tables(folder, manifest, tally)?;
    let source = Source::new(&summary, &curves);
    CHARTS.par_iter().try_for_each(|chart| write_chart(folder, chart, &source))?;
    folder.write(PAGE, page::page(&summary, &source, &boards)?)?;
    folder.write(MARKDOWN, markdown::markdown(&summary))?;
    folder.write(LATEX, latex::table(&summary))?;
    Ok(summary)
}

/// Writes only the CSV files, which takes a moment.
pub(crate) fn write_tables(folder: &RunFolder, manifest: &Manifest, tally: &Tally) -> Result<Summary> {
    let summary = Summary::new(manifest, tally);
    folder.write(SUMMARY, spreadsheet::summary(&summary)?)?;
    folder.write(PAIRS, spreadsheet::pairs(&summary)?)?;
    Ok(summary)
}

fn write_chart(folder: &RunFolder, chart: &Chart, source: &Source<'_>) -> Result<()> {
    let [svg, png] = chart.files();
    if !chart.applies_to(source) {
        discard(folder, [svg, png]);
        return Ok(());
    }
    let canvas = chart.complete(source);
    folder.write(&svg, canvas.svg(chart.title)?)?;
    folder.write(&png, canvas.png()?)
}

/// Deletes every file that [`write()`] may have made, and nothing else.
pub(crate) fn remove(folder: &RunFolder) {
    discard(folder, [SUMMARY, PAIRS, PAGE, MARKDOWN, LATEX]);
    discard(folder, CHARTS.iter().flat_map(Chart::files));
}

fn discard(folder: &RunFolder, names: impl IntoIterator<Item = impl AsRef<str>>) {
    for name in names {
        // Most are not there; a folder that forbids it is reported by the next write.
        let _ = fs::remove_file(folder.file(name.as_ref()));
    }
}
