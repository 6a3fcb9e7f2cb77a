//! `dokubench plot`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::common;
use super::exit::Exit;
use super::report::Shown;
use crate::base::error::Result;
use crate::results::report::{POINTS_PER_CM, chart_titles};
use crate::results::{Plot, Run};

/// Draw one chart of a stored run as PDF, SVG or PNG, at the size at which it will be printed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dokubench plot reports/reference --chart grades --out grades.pdf\n  \
                        dokubench plot reports/reference --chart profile --groups hard --solvers dlx,mrv,backtrack \\\n    \
                        --rename 'dlx=Dancing links' --width 8.5cm --no-title --greyscale --out profile.pdf")]
pub(super) struct Args {
    /// A run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The chart to draw
    #[arg(long, value_name = "NAME", value_parser = chart_names())]
    chart: String,
    /// A .pdf, .svg or .png file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    shown: Shown,
    /// Show only these groups, named as in the report
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    groups: Vec<String>,
    /// The width of the figure, in cm, mm, in or pt
    #[arg(long, value_name = "LENGTH", value_parser = points, default_value = "16cm")]
    width: f64,
    /// The size of its smallest text
    #[arg(long, value_name = "LENGTH", value_parser = points, default_value = "8pt")]
    font_size: f64,
    /// A TrueType or OpenType font [default: DejaVu Sans]
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// Leave the title, caption and conditions out of the picture, and print them instead
    #[arg(long)]
    no_title: bool,
    /// Tell solvers apart by greys, markers and dashes
    #[arg(long, alias = "grayscale")]
    greyscale: bool,
    /// Replace a file that dokubench did not draw
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (control, _progress) = common::watched(None);
        let run = Run::open(&self.folder)?.force(self.force);
        let plot = Plot::new(self.chart)
            .selection(self.shown.selection(&run)?)
            .groups(self.groups)
            .width(self.width)
            .font_size(self.font_size)
            .font(self.font)
            .title(!self.no_title)
            .greyscale(self.greyscale);
        let caption = run.plot(&plot, &self.out, &control)?;
        if self.no_title {
            writeln!(io::stdout(), "{caption}")?;
        }
        Ok(Exit::Done)
    }
}

fn chart_names() -> PossibleValuesParser {
    PossibleValuesParser::new(chart_titles().map(|(name, title)| PossibleValue::new(name).help(title)))
}

fn points(length: &str) -> Result<f64, String> {
    let units = [("cm", POINTS_PER_CM), ("mm", POINTS_PER_CM / 10.0), ("in", 72.0), ("pt", 1.0)];
    let in_unit =
        |(unit, size)| Some(length.trim().strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * size);
    units
        .into_iter()
        .find_map(in_unit)
        .ok_or_else(|| "write a number and a unit, as in 8.5cm, 3.3in or 9pt".to_owned())
}
