//! `dokubench score`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::common::{Threads, note, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::error::Result;
use crate::formats::Source;
use crate::puzzle::GroupBy;
use crate::results::{ScoreOptions, score};

/// Score a model's answers: exact and cell accuracy, by difficulty, against other models
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench score answers.jsonl
  dokubench score small=a.npy large=b.npy --puzzles test.csv --baselines singles,logic --out scores")]
pub(super) struct Args {
    /// A file or folder for each model, or NAME=PATH
    #[arg(value_name = "PREDICTIONS", required = true)]
    predictions: Vec<String>,

    /// The puzzles, if they do not stand beside the predictions
    #[arg(long, value_name = "INPUT")]
    puzzles: Option<String>,

    /// The column or JSON key that holds the predictions
    #[arg(long, value_name = "NAME|N")]
    prediction_column: Option<String>,

    /// The column that matches predictions to --puzzles [default: id, if both have it]
    #[arg(long, value_name = "NAME", requires = "puzzles")]
    id_column: Option<String>,

    /// The column of steps, tokens or seconds [default: told from its name]
    #[arg(long, value_name = "NAME")]
    compute_column: Option<String>,

    /// In free text, the last match of this, or of its first group, is the answer
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    extract: Option<String>,

    /// grade, clues, rating or a column; cut numbers as in rating:1,10,50 or rating:q4
    #[arg(long, value_name = "KEY")]
    group_by: Option<GroupBy>,

    /// Built-in solvers to score beside the models, such as singles,logic
    #[arg(long, value_name = "SOLVERS", value_delimiter = ',')]
    baselines: Vec<String>,

    /// The training set: score apart the puzzles that occur in it, up to symmetry
    #[arg(long, value_name = "INPUT")]
    train: Option<String>,

    /// Write the tables, a row for each puzzle, the charts and a page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace files there that dokubench did not write
    #[arg(long, requires = "out")]
    force: bool,

    /// Print the table as CSV
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    reading: ReadFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let split = |text: &String| match text.split_once('=').filter(|_| !Path::new(text).exists()) {
            Some((name, path)) => (Some(name.to_owned()).filter(|name| !name.is_empty()), path.to_owned()),
            None => (None, text.clone()),
        };
        let (names, paths): (Vec<_>, Vec<_>) = self.predictions.iter().map(split).unzip();
        let sources = files::inputs(&paths)?;
        // Checkpoints often leave files of one name in folders of their own.
        let name = |(index, name): (usize, Option<String>)| {
            let stem = sources[index].name();
            let is_shared = sources.iter().filter(|other| other.name() == stem).count() > 1;
            name.unwrap_or_else(|| if is_shared { paths[index].clone() } else { stem })
        };
        let models = Vec::from_iter(names.into_iter().enumerate().map(name).zip(sources.iter().cloned()));
        let options = ScoreOptions {
            puzzles: self.puzzles.as_deref().map(Source::resolve).transpose()?,
            train: self.train.as_deref().map(Source::resolve).transpose()?,
            prediction_column: self.prediction_column,
            id_column: self.id_column,
            compute_column: self.compute_column,
            extract: self.extract,
            group_by: self.group_by,
            baselines: self.baselines,
            reading: self.reading.options(),
        };
        let (control, bar) = watched(self.threads.threads);
        let scores = score(&models, &options, &control)?;
        drop(bar);
        let table = if self.csv { scores.to_csv()? } else { scores.to_string() };
        let printed = io::stdout().write_all(table.as_bytes());
        if let Some(out) = &self.out {
            scores.write(out, self.force, &control)?;
            note(format_args!("report: {}", out.join("report.html").display()));
        }
        Exit::verdict(true, printed.map_err(Into::into))
    }
}
