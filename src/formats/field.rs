//! A piece of text that is meant as a grid, and how to tell one from an id, a hash or a word.

use super::symbols::{self, LONG_RUN, NUMBER, PENCIL_MARKS, STRANGE, is_digit_or_blank, is_open};
use crate::puzzle::Shape;

/// Text that is meant as a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Field {
    /// Any number of symbols.
    Symbols(Vec<u8>),
    /// Malformed, for this reason.
    Broken(String),
}

impl Field {
    /// `text` as a field, if it is meant as a grid: it is one, or is too like one to pass over.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if symbols::classic_blank(text.as_bytes()).is_some() {
            return Some(Self::Symbols(text.into()));
        }
        if is_rounded(text) {
            return Some(Self::Broken(format!(
                "`{text}` is a puzzle that a spreadsheet took for a number and rounded, so its digits are lost: \
                 import the column as text and save it again"
            )));
        }
        if text.len() < 16 {
            return None;
        }
        let text = as_plain_text(text);
        let is_list = text.contains(symbols::is_separator)
            && text.split(symbols::is_separator).all(|token| token.len() < LONG_RUN);
        let symbols = match text.as_bytes() {
            spaced if spaced.len() == 81 && symbols::is_classic(spaced, b' ') => spaced.to_vec(),
            _ if is_list => listed(text)?,
            _ => one_byte_each(text),
        };
        is_meant_as_grid(&symbols).then_some(Self::Symbols(symbols))
    }

    /// `text` as a field, where nothing but a grid belongs.
    pub(super) fn expect(text: &str, place: &str) -> Self {
        Self::parse(text).unwrap_or_else(|| match text {
            "" => Self::Broken(format!("{place} is empty")),
            _ if text.bytes().all(is_digit_or_blank) => Self::Symbols(text.into()),
            _ => Self::Broken(format!("{place} holds {}, not a puzzle", symbols::excerpt(text))),
        })
    }

    /// Refuses the start of a line that was cut off, which can have the length of a smaller puzzle.
    /// `usual` is the length of the puzzle above, and becomes this one's.
    pub(super) fn check_cut(&mut self, ending: &str, usual: &mut Option<usize>) {
        let length = if self.len() == PENCIL_MARKS { 81 } else { self.len() };
        if self.is_whole() && usual.replace(length) > Some(length) && ending.is_empty() {
            *self = Self::Broken(format!("the file ends after {length} cells of a puzzle"));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.symbols().len()
    }

    pub(super) fn symbols(&self) -> &[u8] {
        match self {
            Self::Symbols(symbols) => symbols,
            Self::Broken(_) => &[],
        }
    }

    pub(super) fn is_full(&self) -> bool {
        symbols::is_full(self.symbols())
    }

    /// Whether it has a length that a puzzle can have.
    pub(super) fn is_whole(&self) -> bool {
        Shape::with_cells(self.len()).is_some() || self.len() == PENCIL_MARKS
    }

    pub(super) fn has_blanks(&self) -> bool {
        !self.is_full() && self.symbols().iter().any(|&symbol| is_open(symbol))
    }

    /// Whether it is whole and has something left to solve.
    pub(super) fn is_puzzle(&self) -> bool {
        self.is_whole() && self.has_blanks()
    }

    pub(super) fn blanks(&self) -> usize {
        self.symbols().iter().filter(|&&symbol| is_open(symbol)).count()
    }

    /// Whether it has all the givens of `puzzle`, as a copy, a solution or a game in progress has.
    pub(super) fn extends(&self, puzzle: &Self) -> bool {
        self.changed_givens(puzzle) == Some(0)
    }

    /// Whether it extends `puzzle` but for a typo or two in either.
    pub(super) fn nearly_extends(&self, puzzle: &Self) -> bool {
        self.changed_givens(puzzle).is_some_and(|changed| changed <= self.len() / 40)
    }

    fn changed_givens(&self, puzzle: &Self) -> Option<usize> {
        let changes = |&(&given, &symbol): &(&u8, &u8)| given != symbol && !is_open(given);
        (self.len() == puzzle.len())
            .then(|| puzzle.symbols().iter().zip(self.symbols()).filter(changes).count())
    }
}

/// Whether `text` is like `1.54E+80`.
fn is_rounded(text: &str) -> bool {
    let [b'1'..=b'9', .., b'e' | b'E', b'+', b'1'..=b'9', b'0'..=b'9'] = text.as_bytes() else {
        return false;
    };
    text.len() <= 30 && text.replace(',', ".").parse::<f64>().is_ok_and(|number| number >= 1e11)
}

/// Takes off what spreadsheets, data frames and Markdown put round a long number: `'…`, `="…"`,
/// `….0`, backticks.
fn as_plain_text(text: &str) -> &str {
    let text = text.trim_start_matches(['=', '\'', '"', '`']).trim_end_matches(['\'', '"', '`']);
    let whole = text.strip_suffix(".0").filter(|whole| whole.bytes().all(|digit| digit.is_ascii_digit()));
    whole.filter(|_| Shape::with_cells(text.len()).is_none()).unwrap_or(text)
}

fn one_byte_each(text: &str) -> Vec<u8> {
    text.chars()
        .map(|character| if character.is_ascii_graphic() { character as u8 } else { STRANGE })
        .collect()
}

/// The symbols of a list, or of a board drawn inside one field.
fn listed(text: &str) -> Option<Vec<u8>> {
    let is_rule = |line: &&str| {
        line.contains("--") && line.contains(['+', '|']) && !line.contains(char::is_alphanumeric)
    };
    let text = text.replace("\\n", "\n");
    let rows: Vec<&str> = text.lines().filter(|line| !is_rule(line) && !line.contains("==")).collect();
    let cells = symbols::spread(&rows.join("\n"))?;
    // A count that fits no grid is a fault only if it comes near one: other lists are no concern.
    let is_near =
        |shape: Shape| cells.len().abs_diff(shape.cells()) <= shape.side() * usize::from(shape.side() >= 9);
    (Shape::ALL.into_iter().any(is_near) || cells.len() == PENCIL_MARKS).then_some(cells)
}

pub(super) fn is_meant_as_grid(symbols: &[u8]) -> bool {
    let length = symbols.len();
    let count = |test: fn(u8) -> bool| symbols.iter().filter(|&&symbol| test(symbol)).count();
    if length < LONG_RUN {
        return symbols::fits_4x4(symbols);
    }
    if count(|symbol| matches!(symbol, b'-' | b'_' | b'*')) == length {
        return length == 81;
    }
    let familiar = count(|symbol| is_digit_or_blank(symbol) || symbol >= NUMBER);
    let is_near = |cells: usize| length.abs_diff(cells) <= 8;
    let is_large = length > 128
        && symbols::is_large_alphabet(symbols)
        && (count(is_open) * 6 > length || [144, 256, 625].into_iter().any(is_near));
    let is_hash =
        count(|symbol| symbol.is_ascii_hexdigit() || symbol == b'-') == length && familiar + 2 < length;
    let has_few_typos = familiar * 10 >= length * 9 && !is_hash;
    let has_many_typos = familiar * 2 >= length && [81, 144, 256, 625].into_iter().any(is_near);
    is_large || has_few_typos || has_many_typos
}
