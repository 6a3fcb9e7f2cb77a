//! The flags that overrule what the readers would guess.

use super::common::choice;
use crate::formats::{Boxes, Format, ReadOptions, Symbols, parse_size};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadFlags {
    /// Leave out malformed puzzles, and report them, instead of stopping
    #[arg(long)]
    skip_bad: bool,
    /// Read the input as this format [default: told from the content]
    #[arg(long, ignore_case = true, value_parser = choice::<Format>())]
    format: Option<Format>,
    /// The column or JSON key that holds the puzzles: a name, or a position from 1
    #[arg(long, value_name = "NAME|N")]
    column: Option<String>,
    /// The column or JSON key that holds the solutions
    #[arg(long, value_name = "NAME|N")]
    solution_column: Option<String>,
    /// The rows by columns of a box, in 6x6 and 12x12 grids [default: 2x3 and 3x4]
    #[arg(long, ignore_case = true, value_parser = choice::<Boxes>())]
    boxes: Option<Boxes>,
    /// The side of every grid: 4, 6, 9, 12, 16 or 25 [default: told from the content]
    #[arg(long, value_name = "N", value_parser = parse_size)]
    size: Option<usize>,
    /// What the symbols in cells stand for [default: told from the content]
    #[arg(long, ignore_case = true, value_parser = choice::<Symbols>())]
    symbols: Option<Symbols>,
    /// Read a full grid as a puzzle even where it solves the puzzle before or after it
    #[arg(long)]
    no_pairing: bool,
}

impl ReadFlags {
    pub(super) fn options(&self) -> ReadOptions {
        let Self { skip_bad, format, column, solution_column, boxes, size, symbols, no_pairing } =
            self.clone();
        ReadOptions { skip_bad, format, column, solution_column, boxes, size, symbols, no_pairing }
    }
}
