//! What a user asks the generator for, on the command line or in an experiment file.

use std::time::Duration;

use super::pattern::Pattern;
use super::span::{Share, Span};
use crate::base::limit::Limit;
use crate::logic::Rating;
use crate::puzzle::Grade;

const DEFAULT: Request = Request {
    grade: None,
    count: 1,
    seed: 1,
    rating: None,
    clues: None,
    symmetry: Pattern::None,
    minimal: false,
    size: 9,
    givens: None,
    unique: false,
    timeout: None,
};

/// The flags of `generate`, which are also the keys of a `[[generate]]` table.
#[derive(Clone, Debug, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Request {
    /// The band of difficulty. It also sets a newspaper's number of clues, unless another flag does
    #[arg(long, value_name = "G", ignore_case = true, value_parser = crate::cli::common::choice::<Grade>())]
    pub(crate) grade: Option<Grade>,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = DEFAULT.count)]
    pub(crate) count: u64,
    /// The same seed and flags always give the same puzzles
    #[arg(long, value_name = "S", default_value_t = DEFAULT.seed)]
    pub(crate) seed: u64,
    /// The Sudoku Explainer rating, both ends included: 2.5..4.4, 7.0.., or one value
    #[arg(long, value_name = "LO..HI")]
    pub(crate) rating: Option<Span<Rating>>,
    /// The number of clues, both ends included [default: few]
    #[arg(long, value_name = "LO..HI")]
    pub(crate) clues: Option<Span<usize>>,
    /// The symmetry of the clues' positions; rotate180 if no kind follows the flag
    #[arg(long, value_name = "KIND", default_value = "none", num_args = 0..=1, default_missing_value = "rotate180")]
    pub(crate) symmetry: Pattern,
    /// Only puzzles from which no clue can be removed
    #[arg(long)]
    pub(crate) minimal: bool,
    /// The side of the grid: 4, 6, 9, 12, 16 or 25
    #[arg(long, value_name = "N", default_value_t = DEFAULT.size)]
    pub(crate) size: usize,
    /// Keep this share of a full grid, such as 45%, however many solutions that leaves
    #[arg(long, value_name = "P%")]
    pub(crate) givens: Option<Share>,
    /// One solution only, even with --givens
    #[arg(long)]
    pub(crate) unique: bool,
    /// Give up after this long without a new puzzle, or `none` [default: 20s; 1m above 9x9]
    #[arg(long, value_name = "D")]
    pub(crate) timeout: Option<Limit<Duration>>,
}

impl Default for Request {
    fn default() -> Self {
        DEFAULT
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        request: Request,
    }

    #[test]
    fn a_table_means_what_the_flags_mean_and_survives_being_written() {
        let flags = "generate --grade hard --rating 3 --clues 22.. --symmetry --givens 45% --timeout 2s";
        let table =
            "grade='hard'\nrating=3.0\nclues='22..'\nsymmetry='rotate180'\ngivens='45%'\ntimeout='2s'";
        let request: Request = toml::from_str(table).unwrap();
        assert_eq!(request, Flags::parse_from(flags.split(' ')).request);
        assert_eq!(request, toml::from_str(&toml::to_string(&request).unwrap()).unwrap());
        assert!(toml::from_str::<Request>("cout = 3").is_err());
    }
}
