//! `dokubench split`.

use std::path::PathBuf;

use super::common::{Threads, choice, note, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::error::{Result, ensure};
use crate::base::text::counted;
use crate::formats::{FileWriter, Output};
use crate::tools::split;

/// Divide puzzles into parts, with all copies of a puzzle in one part and every grade shared alike
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dokubench split easy medium hard --parts train=80,test=20 --out data")]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// Each part's name and share
    #[arg(long, value_name = "NAME=SHARE,...", value_delimiter = ',', value_parser = part, default_value = "train=80,test=20")]
    parts: Vec<(String, f64)>,
    /// The folder, which gets a file for each part
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "csv", ignore_case = true, value_parser = choice::<Output>())]
    to: Output,
    /// The same seed and puzzles, in any order, give the same parts
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Replace the files of those names that are already there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: ReadFlags,
}

fn part(text: &str) -> Result<(String, f64), &'static str> {
    let (name, share) = text.trim().split_once('=').ok_or("write NAME=SHARE, as in train=80")?;
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    {
        return Err("a name takes only letters, digits, `-`, `_` and `.`");
    }
    Ok((
        name.to_owned(),
        share.trim_end_matches('%').parse().map_err(|_| "a share is a number, as in train=80")?,
    ))
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (inputs, mut parts) = (files::inputs(&self.inputs)?, Vec::new());
        for (index, (name, _)) in self.parts.iter().enumerate() {
            let is_new =
                self.parts[..index].iter().all(|(other, _)| other.to_lowercase() != name.to_lowercase());
            ensure!(is_new, Invalid, "two parts are named `{name}`");
            let path = self.out.join(name).with_added_extension(self.to.extension());
            parts.push((FileWriter::new(&path, self.to, self.force, &inputs)?, path, 0));
        }
        let (shares, (control, bar)) =
            (Vec::from_iter(self.parts.iter().map(|part| part.1)), watched(self.threads.threads));
        split(&inputs, &self.reading.options(), &shares, self.seed, &control, |part, record| {
            parts[part].2 += 1;
            parts[part].0.write(record)
        })?;
        drop(bar);
        for (writer, path, puzzles) in parts {
            writer.finish(&control)?;
            note(format_args!("{}: {}", path.display(), counted(puzzles, "puzzle")));
        }
        Ok(Exit::Done)
    }
}
