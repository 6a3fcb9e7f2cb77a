//! The files of a run folder: their names, and how to tell that dokubench wrote one.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::manifest::{FORMAT_VERSION, Manifest};
use crate::base::error::{Context, Error, Result, bail};
use crate::base::overwrite::replace;

/// Every chart that a report may have. Each is an SVG and a PNG file under `charts/`.
#[rustfmt::skip]
const CHARTS: [&str; 15] = [
    "grades", "sizes", "sweep", "time", "distribution", "cactus", "profile", "failures", "nodes", "time-nodes",
    "clues", "rating", "givens", "fitness", "head-to-head",
];
/// In the metadata of every SVG, PNG and PDF file.
pub(crate) const FIGURE_MARK: &str = "Drawn by dokubench";

/// A folder that holds a run, or is about to.
#[derive(Clone, Debug)]
pub(crate) struct RunFolder {
    path: PathBuf,
}

impl RunFolder {
    pub(crate) const MANIFEST: &str = "run.json";
    pub(crate) const RESULTS: &str = "results.csv";
    pub(crate) const CHUNKS: &str = "chunks.csv";
    /// Stands in for the rows under `--no-rows`.
    pub(crate) const TALLY: &str = "tally.json";
    pub(crate) const EXPERIMENT: &str = "experiment.toml";
    pub(crate) const BOARDS: &str = "worst.csv";
    pub(crate) const CURVES: &str = "curves.csv";
    /// Everything above, and the compressed forms that can be read in place of the tables.
    /// The manifest is first, so that a folder caught half cleared is not taken for a run.
    #[rustfmt::skip]
    pub(crate) const RECORDS: [&str; 9] = [
        Self::MANIFEST, Self::RESULTS, Self::CHUNKS, Self::TALLY, Self::EXPERIMENT, Self::BOARDS, Self::CURVES,
        "results.csv.gz", "chunks.csv.gz",
    ];
    /// The folder for copies of datasets that cannot be had again.
    pub(crate) const INPUTS: &str = "inputs";
    pub(crate) const EXPERIMENT_HEADING: &str =
        "# Repeat this run with: dokubench run --config PATH/TO/experiment.toml";

    /// Every file that a report may have.
    pub(crate) fn report_files() -> impl Iterator<Item = String> {
        let charts =
            CHARTS.into_iter().flat_map(|chart| ["svg", "png"].map(|kind| format!("charts/{chart}.{kind}")));
        ["summary.csv", "pairs.csv", "report.html", "report.md", "table.tex"]
            .map(String::from)
            .into_iter()
            .chain(charts)
    }

    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Its path, quoted for a command that the user may paste into a shell.
    pub(crate) fn as_argument(&self) -> String {
        crate::base::text::shell_word(&self.path)
    }

    /// Whether either table goes beyond its header.
    pub(crate) fn holds_rows(&self) -> bool {
        let goes_on = |file| std::io::BufRead::split(std::io::BufReader::new(file), b'\n').nth(1).is_some();
        [Self::RESULTS, Self::CHUNKS].into_iter().any(|name| {
            self.file(&format!("{name}.gz")).exists() || File::open(self.file(name)).is_ok_and(goes_on)
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(crate) fn holds_a_run(&self) -> bool {
        self.file(Self::MANIFEST).exists()
    }

    /// Whether the file has the text that every release has put in a file of this name.
    pub(crate) fn is_own(&self, name: &str) -> bool {
        let bytes = start_of(&self.file(name), 1 << 22);
        let begins = |mark: &str| bytes.starts_with(mark.as_bytes());
        let holds = |mark: &str| memchr::memmem::find(&bytes, mark.as_bytes()).is_some();
        match name {
            Self::MANIFEST => holds("\"format_version\""),
            // A run's tables are its own however they were saved again.
            _ if self.holds_a_run()
                && (name.starts_with(Self::RESULTS) || name.starts_with(Self::CHUNKS)) =>
            {
                true
            }
            Self::RESULTS => begins("dataset,grade,puzzle,solver,repeat,"),
            Self::CHUNKS => begins("chunk,dataset,grade,solver,"),
            Self::TALLY => begins("{\"last_serial\":"),
            Self::EXPERIMENT => begins(Self::EXPERIMENT_HEADING),
            Self::BOARDS => begins("group,puzzle,repeat,grid"),
            Self::CURVES => begins("group,solver,generation,"),
            "summary.csv" => begins("dataset,grade,solver,rank,"),
            "pairs.csv" => begins("dataset,grade,solver,rival,"),
            "report.html" | "report.md" => holds("Seen: the puzzles that a solver attempted"),
            "table.tex" => begins("% Needs \\usepackage{booktabs") && holds("dokubench"),
            _ if name.starts_with("charts/") && is_own_figure(&self.file(name)) => true,
            // Release 0.1.0 gave its charts no mark.
            _ if name.ends_with(".svg") => {
                begins("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"900\" height")
            }
            // 1,350 pixels across, or 900 if it is very tall, and none of the metadata that plotting tools add.
            _ if name.ends_with(".png") => {
                let number = |at: usize| {
                    bytes
                        .get(at..at + 4)
                        .map(|four| four.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)))
                };
                matches!((number(16), number(20)), (Some(1350), _) | (Some(900), Some(3000..)))
                    && bytes.get(37..41) == Some(b"IDAT")
            }
            _ => name.starts_with(Self::INPUTS) && begins("puzzle,grade,rating\n"),
        }
    }

    pub(crate) fn read_manifest(&self) -> Result<Manifest> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let path = self.file(Self::MANIFEST);
        let text = match fs::read(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                bail!(Invalid, "{} is not a run folder: it has no {}", self.path.display(), Self::MANIFEST)
            }
            read => read.cannot("read", &path)?,
        };
        let damaged = |cause| Error::damaged(&path, None, format_args!("it is damaged: {cause}"));
        let Versioned { format_version } = serde_json::from_slice(&text).map_err(damaged)?;
        if format_version > FORMAT_VERSION.into() {
            bail!(
                Mismatch,
                "{} has format version {format_version}, from a newer dokubench; this one reads up to version \
                 {FORMAT_VERSION}. Upgrade dokubench to open it",
                path.display()
            );
        }
        serde_json::from_slice(&text).map_err(damaged)
    }

    pub(crate) fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.write_with(Self::MANIFEST, |out| {
            serde_json::to_writer_pretty(&mut *out, manifest)?;
            writeln!(out)
        })
    }

    pub(crate) fn write_json(&self, name: &str, value: &impl serde::Serialize) -> Result<()> {
        self.write_with(name, |out| Ok(serde_json::to_writer(out, value)?))
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |out| out.write_all(contents.as_ref()))
    }

    /// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
    pub(crate) fn write_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.file(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).cannot("write", &path)?;
        replace(&path, write)
    }
}

/// Whether the file is a picture that dokubench drew.
pub(crate) fn is_own_figure(path: &Path) -> bool {
    memchr::memmem::find(&start_of(path, 400), FIGURE_MARK.as_bytes()).is_some()
}

/// Empty if the file cannot be read.
fn start_of(path: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    bytes
}

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_defused_and_names_left_alone() {
        assert_eq!(spreadsheet_text("=1+1"), "'=1+1");
        assert_eq!(spreadsheet_text("@sum"), "'@sum");
        assert_eq!(spreadsheet_text("17-clue"), "17-clue");
    }
}
