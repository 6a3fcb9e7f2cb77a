//! `dokubench convert`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::common::{choice, possible_value, watched};
use super::exit::Exit;
use super::files;
use super::reading::ReadFlags;
use crate::base::choice::Choice;
use crate::base::error::{Context, Result, ensure};
use crate::formats::{Output, Record, Source, Writer};
use crate::tools::{ConvertOptions, Encoding, convert, write_dimacs};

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
    /// Replace the files of those names that are already there
    #[arg(long, requires = "out")]
    force: bool,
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
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            Output::ALL.iter().copied().map(Target::Puzzles).chain([Target::Dimacs]).collect()
        });
        &ALL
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
        let inputs = files::inputs(&self.inputs)?;
        match self.to {
            Target::Puzzles(output) => self.write_puzzles(&inputs, output)?,
            Target::Dimacs => self.write_formulas(&inputs)?,
        }
        Ok(Exit::Done)
    }

    fn write_puzzles(&self, inputs: &[Source], output: Output) -> Result<()> {
        let has_dimacs_flags = self.encoding.is_some() || self.out.is_some();
        ensure!(!has_dimacs_flags, Invalid, "--encoding and --out go with --to dimacs");
        let mut writer = Writer::new(io::stdout().lock(), output);
        let outcome = self.convert(inputs, |records| {
            records.iter().try_for_each(|&record| writer.write(record))?;
            writer.flush()
        });
        // The puzzles before a fault are kept, in a file that is still well formed.
        outcome.and(writer.finish())
    }

    fn write_formulas(&self, inputs: &[Source]) -> Result<()> {
        let (encoding, overwrite) =
            (self.encoding.unwrap_or(Encoding::Extended), files::protecting(inputs, self.force));
        let (mut only, mut number) = (Vec::new(), 0);
        let mut write = |record: &Record<'_>| {
            number += 1;
            let Some(folder) = &self.out else {
                ensure!(
                    number == 1,
                    Invalid,
                    "a DIMACS file holds one formula: give one puzzle, or a folder with --out"
                );
                return Ok(write_dimacs(record.puzzle, encoding, &mut only)?);
            };
            let path = folder.join(format!("{number}.cnf"));
            // An earlier formula is kept too, as the folder would end up with a mixture of two inputs.
            overwrite.check(&path, || false)?;
            fs::create_dir_all(folder).cannot("write", &path)?;
            files::save(&path, |out| write_dimacs(record.puzzle, encoding, out))
        };
        self.convert(inputs, |records| records.iter().try_for_each(&mut write))?;
        Ok(io::stdout().write_all(&only)?)
    }

    fn convert(&self, inputs: &[Source], take: impl FnMut(&[Record<'_>]) -> Result<()>) -> Result<()> {
        let options = ConvertOptions::default().dedup(self.dedup).minlex(self.minlex);
        let (control, _) = watched(Some(1));
        convert(inputs, &self.reading.options(), options, &control, take).map(drop)
    }
}
