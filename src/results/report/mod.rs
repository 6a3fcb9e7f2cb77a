//! What a run's numbers become: tables, charts and a page. `docs/report.md` describes them.

mod board;
mod canvas;
mod caveats;
mod chart;
mod columns;
mod findings;
mod latex;
mod markdown;
mod page;
mod plot;
mod provenance;
mod scores;
mod selection;
mod spreadsheet;
mod terminal;
mod wording;
mod worst;

#[cfg(test)]
mod tests;

use std::path::Path;

use rayon::prelude::*;

pub use board::board_svg;
pub(crate) use caveats::warnings;
pub(crate) use plot::POINTS_PER_CM;
pub use plot::Plot;
pub use selection::Selection;
pub(crate) use terminal::wrapped;

use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::base::overwrite::Overwrite;
use crate::results::folder::{Destination, Run, RunFolder, is_own_figure};
use crate::results::stats::Summary;
use chart::{CHARTS, Source};

pub(crate) const PAGE: &str = "report.html";
const SUMMARY: &str = "summary.csv";
const PAIRS: &str = "pairs.csv";
const MARKDOWN: &str = "report.md";
const LATEX: &str = "table.tex";

/// A path within the run folder, and what the file holds.
type File = (String, Vec<u8>);

/// Each chart's name and title.
pub(crate) fn chart_titles() -> impl Iterator<Item = (&'static str, &'static str)> {
    CHARTS.iter().map(|chart| (chart.name, chart.title))
}

impl Summary {
    /// The text of `summary.csv`, and that of `pairs.csv`.
    pub fn to_csv(&self) -> Result<[String; 2]> {
        let tables = [spreadsheet::summary(self)?, spreadsheet::pairs(self)?];
        Ok(tables.map(|table| String::from_utf8_lossy(&table).into_owned()))
    }
}

impl Run {
    /// Writes the tables, the charts and `report.html` into the run's folder, in place of an
    /// earlier report. It refuses to replace any other file, unless [forced](Self::force).
    pub fn report(&self, control: &Control) -> Result<Summary> {
        self.write_report(self.path(), true, control)
    }

    /// Writes only `summary.csv` and `pairs.csv`, which is much quicker.
    pub fn report_tables(&self, control: &Control) -> Result<Summary> {
        self.write_report(self.path(), false, control)
    }

    /// Writes a report on some of the solvers into another folder, which gets no rows. Ranks and tests
    /// are worked out afresh among those solvers.
    pub fn report_on(
        &self,
        selection: &Selection,
        out: impl AsRef<Path>,
        control: &Control,
    ) -> Result<Summary> {
        let out = out.as_ref();
        ensure!(
            !RunFolder::at(out).holds_a_run(),
            WouldOverwrite,
            "{} holds a run, which a report on some solvers would not match: choose another --out",
            out.display()
        );
        self.selected(selection)?.write_report(out, true, control)
    }

    /// The only place where a report touches the disk.
    fn write_report(&self, out: &Path, in_full: bool, control: &Control) -> Result<Summary> {
        let overwrite = Overwrite { force: self.force, inputs: self.folder.records() };
        let destination = Destination::lock(out, overwrite)?;
        let folder = &destination.folder;
        let (summary, files) = control.pool()?.install(|| self.render(in_full))?;
        files.iter().try_for_each(|(name, _)| destination.check(name))?;
        let is_stale =
            |name: &String| files.iter().all(|file| file.0 != *name) && is_own_figure(&folder.file(name));
        if in_full {
            RunFolder::report_files().filter(is_stale).try_for_each(|name| destination.remove(&name))?;
        }
        files.iter().try_for_each(|(name, contents)| folder.write(name, contents))?;
        Ok(summary)
    }

    fn render(&self, in_full: bool) -> Result<(Summary, Vec<File>)> {
        let summary = Summary::new(&self.manifest, &self.tally);
        let mut files = vec![
            (SUMMARY.to_owned(), spreadsheet::summary(&summary)?),
            (PAIRS.to_owned(), spreadsheet::pairs(&summary)?),
        ];
        if in_full {
            let (boards, curves) = (self.folder.read_boards()?, self.curves()?);
            let source = Source::new(&summary, &curves);
            let charts = CHARTS.par_iter().filter(|chart| chart.applies_to(&source));
            let charts: Result<Vec<_>> = charts.map(|chart| chart.render(&source)).collect();
            files.extend(charts?.into_iter().flatten());
            let texts = [
                (PAGE, page::page(&summary, &source, &boards)?),
                (MARKDOWN, markdown::markdown(&summary)),
                (LATEX, latex::table(&summary)),
            ];
            files.extend(texts.map(|(name, text)| (name.to_owned(), text.into_bytes())));
        }
        Ok((summary, files))
    }
}
