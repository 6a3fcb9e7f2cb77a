//! `dokubench generate`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use super::common::{Threads, choice, watched};
use super::exit::Exit;
use super::output::OutputFlags;
use crate::base::choice::Choice;
use crate::base::error::Result;
use crate::base::limit::Limit;
use crate::formats::{Output, Record};
use crate::logic::Rating;
use crate::puzzle::Grade;
use crate::tools::generate::span::{Share, Span};
use crate::tools::solve::Completer;
use crate::tools::{ClueSymmetry, GenerateOptions, generate};

/// Make new puzzles, one a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dokubench generate --grade hard --count 1000 --seed 7 > hard.txt
  dokubench generate --rating 7.0..7.5 --symmetry rotate180
  dokubench generate --size 16 --givens 45% --count 100
  dokubench generate --count 10000 --solve --out train.npz")]
pub(super) struct Args {
    /// The band of difficulty. It also sets a newspaper's number of clues, unless another flag does
    #[arg(long, value_name = "G", ignore_case = true, value_parser = choice::<Grade>())]
    grade: Option<Grade>,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().count)]
    count: u64,
    /// The same seed and flags always give the same puzzles
    #[arg(long, value_name = "S", default_value_t = GenerateOptions::default().seed)]
    seed: u64,
    /// The Sudoku Explainer rating, both ends included: 2.5..4.4, 7.0.., or one value
    #[arg(long, value_name = "LO..HI")]
    rating: Option<Span<Rating>>,
    /// The number of clues, both ends included [default: few]
    #[arg(long, value_name = "LO..HI")]
    clues: Option<Span<usize>>,
    /// The symmetry of the clues' positions; rotate180 if no kind follows the flag
    #[arg(long, value_name = "KIND", value_parser = choice::<ClueSymmetry>())]
    #[arg(default_value = "none", num_args = 0..=1, default_missing_value = "rotate180")]
    symmetry: ClueSymmetry,
    /// Only puzzles from which no clue can be removed
    #[arg(long)]
    minimal: bool,
    /// The side of the grid: 4, 6, 9, 12, 16 or 25
    #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().size)]
    size: usize,
    /// Keep this share of a full grid, such as 45%, however many solutions that leaves
    #[arg(long, value_name = "P%")]
    givens: Option<Share>,
    /// One solution only, even with --givens
    #[arg(long)]
    unique: bool,
    /// Give up after this long without a new puzzle, or `none` [default: 20s; 1m above 9x9]
    #[arg(long, value_name = "D")]
    timeout: Option<Limit<Duration>>,
    /// The format to write [default: the extension of --out, or line, or csv with --solve]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = choice::<Output>())]
    to: Option<Output>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let (control, bar) = watched(self.threads.threads);
        // On a terminal the puzzles themselves show the progress.
        if io::stdout().is_terminal() && self.output.out.is_none() {
            bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        }
        let (mut completer, label) = (Completer::new(&control), self.grade.map(Grade::name));
        self.output.write(self.to, &[], &control, |solves, take| {
            generate(&self.options(), &control, |puzzles| {
                let records = Vec::from_iter(puzzles.iter().map(|puzzle| Record { label, ..puzzle.into() }));
                take(&if solves { completer.complete(&records)? } else { records })
            })
        })?;
        Ok(Exit::Done)
    }

    fn options(&self) -> GenerateOptions {
        let Self {
            grade, count, seed, rating, clues, symmetry, minimal, size, givens, unique, timeout, ..
        } = *self;
        GenerateOptions {
            grade,
            count,
            seed,
            rating,
            clues,
            symmetry,
            minimal,
            size,
            givens,
            unique,
            timeout,
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        args: Args,
    }

    #[test]
    fn a_table_means_what_the_flags_mean_and_survives_being_written() {
        let flags = "generate --grade hard --rating 3 --clues 22.. --symmetry --givens 45% --timeout 2s";
        let table =
            "grade='hard'\nrating=3.0\nclues='22..'\nsymmetry='rotate180'\ngivens='45%'\ntimeout='2s'";
        let options: GenerateOptions = toml::from_str(table).unwrap();
        assert_eq!(options, Flags::parse_from(flags.split(' ')).args.options());
        assert_eq!(options, toml::from_str(&toml::to_string(&options).unwrap()).unwrap());
        assert!(toml::from_str::<GenerateOptions>("cout = 3").is_err());
    }
}
