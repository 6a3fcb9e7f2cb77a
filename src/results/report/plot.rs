//! One chart as a figure for a paper.

use std::path::{Path, PathBuf};

use super::canvas::{Canvas, Print, Typeface};
use super::chart::{CHARTS, Chart, MARGIN, NOTE, Source};
use super::selection::Selection;
use super::wording::group_name;
use crate::base::control::Control;
use crate::base::error::{Error, Result, bail, ensure};
use crate::base::overwrite::{Overwrite, check_writable, replace};
use crate::base::text::suggestion;
use crate::results::folder::{Run, is_own_figure};
use crate::results::stats::Summary;

pub(crate) const POINTS_PER_CM: f64 = 72.0 / 2.54;
/// The widths at which every chart can be laid out, in ems of its text.
const EMS: std::ops::RangeInclusive<f64> = 22.0..=300.0;

/// A chart, and how to draw it.
///
/// ```no_run
/// use dokubench::Control;
/// use dokubench::results::{Plot, Run, Selection};
///
/// let solvers = Selection::default().solvers(["dlx", "mrv"]).rename("dlx", "Dancing links");
/// let plot = Plot::new("grades").selection(solvers).width(241.0).title(false);
/// let caption = Run::open("reports/reference")?.plot(&plot, "grades.pdf", &Control::default())?;
/// # Ok::<(), dokubench::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Plot {
    chart: String,
    selection: Selection,
    groups: Vec<String>,
    width: f64,
    font_size: f64,
    font: Option<PathBuf>,
    title: bool,
    greyscale: bool,
}

impl Plot {
    /// The chart with this name, such as `grades`, 16 cm wide with 8-point text.
    pub fn new(chart: impl Into<String>) -> Self {
        Self {
            chart: chart.into(),
            selection: Selection::default(),
            groups: Vec::new(),
            width: 16.0 * POINTS_PER_CM,
            font_size: 8.0,
            font: None,
            title: true,
            greyscale: false,
        }
    }

    /// The solvers to show, and their names.
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Shows only these groups, named as the report names them.
    pub fn groups(self, groups: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { groups: groups.into_iter().map(Into::into).collect(), ..self }
    }

    /// In points, of which an inch has 72. The height follows from what there is to show.
    pub fn width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    /// The size of the smallest text, in points.
    pub fn font_size(self, font_size: f64) -> Self {
        Self { font_size, ..self }
    }

    /// A TrueType or OpenType file to use in place of DejaVu Sans.
    pub fn font(self, font: Option<PathBuf>) -> Self {
        Self { font, ..self }
    }

    /// Whether the picture holds its title, its caption and the conditions of the run.
    pub fn title(self, title: bool) -> Self {
        Self { title, ..self }
    }

    /// Tells solvers apart by greys, markers and dashes.
    pub fn greyscale(self, greyscale: bool) -> Self {
        Self { greyscale, ..self }
    }

    fn chart(&self) -> Result<&'static Chart> {
        CHARTS.iter().find(|chart| chart.name == self.chart).ok_or_else(|| {
            let names: Vec<_> = CHARTS.iter().map(|chart| chart.name).collect();
            let hint = suggestion(&self.chart, names.iter().copied());
            Error::Invalid(format!("`{}` is not one of the charts {}{hint}", self.chart, names.join(", ")))
        })
    }

    pub(super) fn canvas(&self) -> Result<Canvas> {
        let Self { width, font_size, greyscale, .. } = *self;
        ensure!((2.0..=100.0).contains(&font_size), Invalid, "the font size must be from 2pt to 100pt");
        let [least, most] = [EMS.start(), EMS.end()].map(|ems| ems * font_size / POINTS_PER_CM);
        ensure!(
            EMS.contains(&(width / font_size)),
            Invalid,
            "text of {font_size}pt needs a width from {:.1}cm to {most:.0}cm: change --width or --font-size",
            least + 0.05
        );
        let print = Print { points_per_pixel: font_size / NOTE.size, trim: MARGIN - 2.0, greyscale };
        let mut canvas = Canvas::new(width / print.points_per_pixel + 2.0 * print.trim);
        canvas.typeface = self.font.as_deref().map(Typeface::read).transpose()?.unwrap_or_default();
        canvas.print = Some(print);
        Ok(canvas)
    }

    fn source<'a>(&self, mut source: Source<'a>, summary: &Summary, chart: &Chart) -> Result<Source<'a>> {
        if !self.groups.is_empty() {
            ensure!(
                chart.by_group,
                Invalid,
                "the chart `{}` is over all groups, so takes no --groups",
                chart.name
            );
            let names: Vec<_> =
                (0..summary.groups.len()).map(|group| group_name(&summary.manifest, group)).collect();
            if let Some(unknown) = self.groups.iter().find(|name| !names.contains(name)) {
                bail!(Invalid, "the run has no group `{unknown}`, only {}", names.join(", "));
            }
            source.groups = (0..names.len()).filter(|&group| self.groups.contains(&names[group])).collect();
        }
        ensure!(chart.applies_to(&source), Invalid, "the chart `{}` needs {}", chart.name, chart.needs);
        Ok(if self.greyscale { source.in_greys() } else { source })
    }
}

impl Run {
    /// Writes one chart to a `.pdf`, `.svg` or `.png` file, and returns its caption with the conditions
    /// of the run. It refuses to replace a file that dokubench did not draw, unless [forced](Self::force).
    pub fn plot(&self, plot: &Plot, out: impl AsRef<Path>, control: &Control) -> Result<String> {
        let (out, chart, canvas) = (out.as_ref(), plot.chart()?, plot.canvas()?);
        let kind = out.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        ensure!(
            ["pdf", "svg", "png"].contains(&&*kind),
            Invalid,
            "{} must end in .pdf, .svg or .png",
            out.display()
        );
        check_writable(out)?;
        Overwrite {
            force: self.force,
            inputs: self.folder.records().into_iter().chain(plot.font.clone()).collect(),
        }
        .check(out, || is_own_figure(out))?;

        let run = self.selected(&plot.selection)?;
        let (summary, curves) = (run.summary(control)?, run.curves()?);
        let source = plot.source(Source::new(&summary, &curves), &summary, chart)?;
        let canvas =
            if plot.title { chart.complete(&source, canvas) } else { chart.untitled(&source, canvas) };
        let picture = match &*kind {
            "svg" => canvas.svg(chart.title)?.into_bytes(),
            "png" => canvas.png()?,
            _ => canvas.pdf(chart.title)?,
        };
        summary.warnings().iter().for_each(|warning| control.note(format!("warning: {warning}")));
        let missing = canvas.missing_letters();
        if kind != "svg" && !missing.is_empty() {
            control.note(format!(
                "warning: the font lacks `{missing}`, so boxes stand in. Give one with --font."
            ));
        }
        let _deferral = control.defer_exit();
        replace(out, |file| file.write_all(&picture))?;
        Ok(format!("{}. {} {}", chart.title, chart.caption(&source), super::caveats::conditions(&summary)))
    }
}
