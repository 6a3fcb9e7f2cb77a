//! `dokubench convert`.

use std::fs;
use std::io::{self, Write};
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::common::{choice, possible_value, watched};
use super::exit::Exit;
use super::files;
use super::output::{OutputFlags, Take};
use super::reading::ReadFlags;
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Context, Result, ensure};
use crate::formats::{Output, Record, Source};
use crate::tools::{ConvertOptions, Encoding, convert, write_dimacs};

/// Print puzzles as they were read, in canonical form or another format
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench convert downloaded.csv.gz > puzzles.txt
  dokubench convert train.txt test.txt --dedup --to json
  dokubench convert train.csv --solve --scramble 1000 --to hrm --out data/train
  dokubench convert hard --to dimacs --encoding minimal --out cnf")]
pub(super) struct Args {
    /// Files, folders, built-in datasets or puzzles [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// The format to write [default: the extension of --out, or line, or csv with --solve]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    #[command(flatten)]
    output: OutputFlags,
    /// Write K random symmetric copies in place of each puzzle
    #[arg(long, value_name = "K", conflicts_with = "minlex")]
    scramble: Option<u64>,
    /// The seed of the copies
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print each puzzle's minimal form under all Sudoku symmetries
    #[arg(long)]
    minlex: bool,
    /// Drop every puzzle that repeats an earlier one, also up to symmetry
    #[arg(long)]
    dedup: bool,
    /// With --to dimacs: how the rules become clauses [default: extended]
    #[arg(long, value_parser = choice::<Encoding>())]
    encoding: Option<Encoding>,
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
        let (control, _) = watched(Some(1));
        let to = match self.to {
            Some(Target::Dimacs) => return self.write_formulas(&inputs, &control).map(|()| Exit::Done),
            Some(Target::Puzzles(format)) => Some(format),
            None => None,
        };
        ensure!(self.encoding.is_none(), Invalid, "--encoding goes with --to dimacs");
        self.output
            .write(to, &inputs, &control, |solves, take| self.convert(&inputs, solves, &control, take))?;
        Ok(Exit::Done)
    }

    fn write_formulas(&self, inputs: &[Source], control: &Control) -> Result<()> {
        ensure!(!self.output.solve, Invalid, "dimacs cannot hold solutions");
        let (encoding, overwrite) =
            (self.encoding.unwrap_or(Encoding::Extended), files::protecting(inputs, self.output.force));
        let (mut only, mut number) = (Vec::new(), 0);
        let mut write = |record: &Record<'_>| {
            number += 1;
            let Some(folder) = &self.output.out else {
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
        self.convert(inputs, false, control, &mut |records| records.iter().try_for_each(&mut write))?;
        Ok(io::stdout().write_all(&only)?)
    }

    fn convert(&self, inputs: &[Source], solves: bool, control: &Control, take: Take<'_>) -> Result<()> {
        let options = ConvertOptions::default().dedup(self.dedup).minlex(self.minlex).solve(solves);
        let options = self.scramble.map_or(options, |copies| options.scramble(copies, self.seed));
        convert(inputs, &self.reading.options(), options, control, take).map(drop)
    }
}
