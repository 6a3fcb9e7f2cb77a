//! `dokubench convert`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::common::{choice, possible_value};
use super::reading::ReadFlags;
use super::{Exit, common};
use crate::algorithms::{Encoding, write_dimacs};
use crate::base::text::counted;
use crate::formats::{Output, Record, Source, Writer};
use crate::puzzle::{Puzzle, Seen, minlex};

const BLOCK: usize = 1024;

/// Print puzzles as they were read, in canonical form or another format
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench convert downloaded.csv.gz > puzzles.txt
  dokubench convert train.txt test.txt --dedup --to json
  dokubench convert hard --to dimacs --encoding minimal --out cnf")]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "line", ignore_case = true)]
    to: Target,
    /// Print each puzzle's minimal form under all Sudoku symmetries
    #[arg(long)]
    minlex: bool,
    /// Drop every puzzle that repeats an earlier one, also up to symmetry
    #[arg(long)]
    dedup: bool,
    /// With --to dimacs: how the rules become clauses [default: extended]
    #[arg(long, value_parser = choice::<Encoding>())]
    encoding: Option<Encoding>,
    /// With --to dimacs: write 1.cnf, 2.cnf, ... into this folder, one for each puzzle
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadFlags,
}

#[derive(Clone, Copy)]
enum Target {
    Puzzles(Output),
    Dimacs,
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Puzzles(Output::Line),
            Self::Puzzles(Output::Grid),
            Self::Puzzles(Output::Pretty),
            Self::Puzzles(Output::Csv),
            Self::Puzzles(Output::Json),
            Self::Puzzles(Output::Sdk),
            Self::Puzzles(Output::Opensudoku),
            Self::Dimacs,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Puzzles(output) => Some(possible_value(*output)),
            Self::Dimacs => Some(PossibleValue::new("dimacs").help("A CNF formula for a SAT solver")),
        }
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let sources = Source::resolve_all(&self.inputs)?;
        match self.to {
            Target::Puzzles(output) => self.write_puzzles(&sources, output)?,
            Target::Dimacs => self.write_formulas(&sources)?,
        }
        Ok(Exit::Done)
    }

    fn write_puzzles(&self, sources: &[Source], output: Output) -> Result<()> {
        ensure!(self.encoding.is_none() && self.out.is_none(), "--encoding and --out go with --to dimacs");
        let mut writer = Writer::new(io::stdout().lock(), output);
        let outcome = self.each_record(sources, |record| match record {
            Some(record) => Ok(writer.write(record)?),
            None => Ok(writer.flush()?),
        });
        // The puzzles before a fault are kept, in a file that is still well formed.
        let finished = writer.finish();
        outcome?;
        Ok(finished?)
    }

    fn write_formulas(&self, sources: &[Source]) -> Result<()> {
        let encoding = self.encoding.unwrap_or_default();
        let mut only = Vec::new();
        let mut written = 0;
        self.each_record(sources, |record| {
            let Some(Record { puzzle, .. }) = record else { return Ok(()) };
            written += 1;
            match &self.out {
                Some(folder) => write_formula(&folder.join(format!("{written}.cnf")), puzzle, encoding),
                None if written == 1 => Ok(write_dimacs(puzzle, encoding, &mut only)?),
                None => bail!("a DIMACS file holds one formula: give one puzzle, or a folder with --out"),
            }
        })?;
        Ok(io::stdout().write_all(&only)?)
    }

    /// Hands `take` each puzzle that is to be written, and `None` after each block.
    fn each_record(
        &self,
        sources: &[Source],
        mut take: impl FnMut(Option<Record<'_>>) -> Result<()>,
    ) -> Result<()> {
        let (mut seen, mut repeats) = (Seen::default(), 0);
        for source in sources {
            let mut reader = source.open(&self.reading.options())?;
            reader.set_block_size(BLOCK);
            for block in &mut reader {
                let block = block?;
                for index in 0..block.puzzles().len() {
                    let record = block.record(index);
                    if self.dedup && !seen.insert(record.puzzle) {
                        repeats += 1;
                    } else if self.minlex {
                        let form = minlex(record.puzzle).with_context(|| block.location(index))?;
                        take(Some(Record { puzzle: form.puzzle(), solution: None, ..record }))?;
                    } else {
                        take(Some(record))?;
                    }
                }
                take(None)?;
            }
            common::note(reader.summary());
        }
        if self.dedup {
            common::note(format_args!("dropped {}", counted(repeats, "repeat")));
        }
        if seen.without_form() > 0 {
            let puzzles = counted(seen.without_form(), "puzzle");
            common::note(format_args!(
                "{puzzles} with no minimal form: only exact repeats of those were dropped"
            ));
        }
        Ok(())
    }
}

fn write_formula(path: &Path, puzzle: Puzzle<'_>, encoding: Encoding) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = BufWriter::new(File::create_new(path)?);
        write_dimacs(puzzle, encoding, &mut file)?;
        file.flush()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
