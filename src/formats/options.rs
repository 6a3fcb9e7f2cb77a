//! The flags that overrule what the readers would guess.

use serde::{Deserialize, Deserializer, Serialize};

use crate::base::choice::choices;
use crate::puzzle::Shape;

/// What to assume of an input, in place of what its content suggests. These are the reading flags of
/// the command line, and keys of an experiment file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[must_use]
pub struct ReadOptions {
    pub(crate) skip_bad: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) format: Option<Format>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "text_or_number")]
    pub(crate) column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "text_or_number")]
    pub(crate) solution_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "size")]
    pub(crate) size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) boxes: Option<Boxes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) symbols: Option<Symbols>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_pairing: bool,
}

impl ReadOptions {
    /// Options that leave everything to the content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out malformed puzzles, and names them in the summary, instead of stopping.
    pub fn skip_bad(self, skip_bad: bool) -> Self {
        Self { skip_bad, ..self }
    }

    /// Reads the input as this format.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The column or JSON key that holds the puzzles: a name, or a position from 1.
    pub fn column(self, column: impl Into<String>) -> Self {
        Self { column: Some(column.into()), ..self }
    }

    /// The column or JSON key that holds the solutions: a name, or a position from 1.
    pub fn solution_column(self, column: impl Into<String>) -> Self {
        Self { solution_column: Some(column.into()), ..self }
    }

    /// The boxes of 6x6 or 12x12 grids.
    pub fn boxes(self, boxes: Boxes) -> Self {
        Self { boxes: Some(boxes), ..self }
    }

    /// The size of every grid.
    pub fn size(self, shape: Shape) -> Self {
        Self { size: Some(shape.side()), ..self }
    }

    /// What the symbols in cells stand for.
    pub fn symbols(self, symbols: Symbols) -> Self {
        Self { symbols: Some(symbols), ..self }
    }

    /// Reads a full grid as a puzzle even where it solves the puzzle before or after it.
    pub fn no_pairing(self, no_pairing: bool) -> Self {
        Self { no_pairing, ..self }
    }
}

choices! {
    /// A family of file formats.
    #[non_exhaustive]
    pub enum Format {
        /// One puzzle a line, perhaps among other fields
        Line = "line" | "lines" | "sdm",
        /// A table: CSV, TSV and the like
        Csv = "csv" | "tsv",
        /// One row of a grid a line
        Grid = "grid" | "pretty" | "sdk" | "ss",
        /// JSON, JSON Lines, and Python or numpy lists
        Json = "json" | "jsonl" | "python" | "numpy",
        /// OpenSudoku XML
        Opensudoku = "opensudoku" | "xml",
        /// 729 pencil marks a puzzle, over any number of lines
        Pencilmarks = "pencilmarks" | "pencilmark",
    }
}

choices! {
    /// The symbols that a file writes for the digits.
    #[non_exhaustive]
    pub enum Symbols {
        /// 1-9, then letters or 10, 11, ...; 0 is a blank
        FromOne = "from-1",
        /// 0 is the first digit, as in hexadecimal
        FromZero = "from-0" | "hex",
        /// A is the first digit
        Letters = "letters",
    }
}

choices! {
    /// The rows by columns of a box, at the sizes where boxes are not square.
    #[non_exhaustive]
    pub enum Boxes {
        /// Wide boxes in a 6x6 grid
        TwoByThree = "2x3",
        /// Tall boxes in a 6x6 grid
        ThreeByTwo = "3x2",
        /// Wide boxes in a 12x12 grid
        ThreeByFour = "3x4",
        /// Tall boxes in a 12x12 grid
        FourByThree = "4x3",
    }
}

impl Boxes {
    /// The grid that has such boxes.
    pub fn shape(self) -> Shape {
        match self {
            Self::TwoByThree => Shape::boxed(2, 3),
            Self::ThreeByTwo => Shape::boxed(3, 2),
            Self::ThreeByFour => Shape::boxed(3, 4),
            Self::FourByThree => Shape::boxed(4, 3),
        }
    }
}

pub(crate) fn parse_size(text: &str) -> Result<usize, String> {
    let names = |shape: &Shape| text == shape.side().to_string() || text == shape.to_string();
    let shape = Shape::ALL.into_iter().find(names);
    shape.map(Shape::side).ok_or_else(|| format!("`{text}` is not a size: use 4, 6, 9, 12, 16 or 25"))
}

fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Either {
        Text(String),
        Number(u64),
    }
    Ok(Option::<Either>::deserialize(deserializer)?.map(|either| match either {
        Either::Text(text) => text,
        Either::Number(number) => number.to_string(),
    }))
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    text_or_number(deserializer)?.map(|text| parse_size(&text).map_err(serde::de::Error::custom)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_round_trip_through_toml() {
        let options: ReadOptions =
            toml::from_str("format = 'csv'\ncolumn = 2\nsize = '16x16'\nsymbols = 'from-0'").unwrap();
        assert_eq!((options.column.as_deref(), options.size), (Some("2"), Some(16)));
        assert_eq!(toml::from_str::<ReadOptions>(&toml::to_string(&options).unwrap()).unwrap(), options);
        assert!(toml::from_str::<ReadOptions>("size = 10").is_err());
    }
}
