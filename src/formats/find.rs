//! What a reader found, and the rules that make it a puzzle or a flaw, the same for every format.

use super::alphabet::Alphabet;
use super::symbols::{self, LONG_RUN, NUMBER, PENCIL_MARKS, STRANGE, is_blank, is_digit_or_blank};
use super::words::Notes;
use crate::base::text::counted;
use crate::puzzle::{Grade, Puzzle, Shape, verify};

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
        Shape::with_cells(self.symbols().len()).is_some() || self.symbols().len() == PENCIL_MARKS
    }

    pub(super) fn has_blanks(&self) -> bool {
        !self.is_full() && self.symbols().iter().any(|&symbol| symbol == b'0' || is_blank(symbol))
    }

    /// Whether it has all the givens of `puzzle`, as a copy, a solution or a game in progress has.
    pub(super) fn extends(&self, puzzle: &Self) -> bool {
        self.changed_givens(puzzle) == Some(0)
    }

    /// Whether it extends `puzzle` but for a typo or two in either.
    pub(super) fn nearly_extends(&self, puzzle: &Self) -> bool {
        self.changed_givens(puzzle).is_some_and(|changed| changed <= self.symbols().len() / 40)
    }

    fn changed_givens(&self, puzzle: &Self) -> Option<usize> {
        let changes = |&(&given, &symbol): &(&u8, &u8)| given != symbol && given != b'0' && !is_blank(given);
        (self.symbols().len() == puzzle.symbols().len())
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
        && (count(|symbol| symbol == b'0' || is_blank(symbol)) * 6 > length
            || [144, 256, 625].into_iter().any(is_near));
    let is_hash =
        count(|symbol| symbol.is_ascii_hexdigit() || symbol == b'-') == length && familiar + 2 < length;
    let has_few_typos = familiar * 10 >= length * 9 && !is_hash;
    let has_many_typos = familiar * 2 >= length && [81, 144, 256, 625].into_iter().any(is_near);
    is_large || has_few_typos || has_many_typos
}

/// Whether a grid might be the solution of its neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// It stands where the file keeps its puzzles.
    Puzzle,
    /// A name or a heading calls it a solution.
    Solution,
    Unknown,
}

/// The file that puzzles come from.
#[derive(Debug, Default)]
pub(super) struct Origin {
    pub(super) name: String,
    pub(super) grade: Option<Grade>,
    /// Whether it is a file of a folder that its name marks as solutions.
    pub(super) holds_solutions: bool,
}

/// A puzzle as a reader found it.
#[derive(Clone, Debug)]
pub(super) struct Find {
    pub(super) line: u64,
    pub(super) puzzle: Field,
    pub(super) solution: Option<Field>,
    pub(super) notes: Notes,
    pub(super) standing: Standing,
}

/// A puzzle with its symbols decoded.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) line: u64,
    pub(super) shape: Shape,
    pub(super) cells: Vec<u8>,
    pub(super) marks: Option<Vec<u32>>,
    /// All blanks if the file gives one that cannot be read, so that an audit finds it wrong.
    pub(super) solution: Option<Vec<u8>>,
    pub(super) notes: Notes,
    pub(super) lost_zeros: bool,
}

impl Entry {
    pub(super) fn puzzle(&self) -> Puzzle<'_> {
        Puzzle::new(self.shape, &self.cells).with_marks(self.marks.as_deref())
    }
}

impl Find {
    pub(super) fn new(line: u64, puzzle: Field) -> Self {
        Self { line, puzzle, solution: None, notes: Notes::default(), standing: Standing::Unknown }
    }

    /// The 9x9 puzzles of a line that lost its line endings. Each must obey the rules, which text
    /// that merely has the right length would not.
    pub(super) fn unglued(&self, size: Option<usize>) -> Option<Vec<Self>> {
        let symbols = self.puzzle.symbols();
        if symbols.len() <= 81 || !symbols.len().is_multiple_of(81) || is_pencil_marks(symbols) {
            return None;
        }
        let obeys_rules = |piece: &[u8]| {
            let mut cells = piece.to_vec();
            Alphabet::new(None).decode(Shape::CLASSIC, &mut cells).is_ok()
                && !Puzzle::new(Shape::CLASSIC, &cells).has_conflict()
        };
        let piece = |piece: &[u8]| Self {
            notes: self.notes.clone(),
            ..Self::new(self.line, Field::Symbols(piece.into()))
        };
        let is_clear = size == Some(9) || (size.is_none() && !is_square(symbols.len()));
        (is_clear && symbols.chunks(81).all(obeys_rules)).then(|| symbols.chunks(81).map(piece).collect())
    }

    /// The puzzle, or why it is malformed. `expected` is the shape to name in a message.
    pub(super) fn decode(self, alphabet: &mut Alphabet, expected: Option<Shape>) -> Result<Entry, String> {
        let Self { line, puzzle, solution, notes, .. } = self;
        let mut cells = match puzzle {
            Field::Symbols(symbols) => symbols,
            Field::Broken(cause) => return Err(cause),
        };
        let lost_zeros =
            solution.as_ref().is_some_and(|solution| restore_zeros(&mut cells, solution.symbols()));
        let marks = is_pencil_marks(&cells).then(|| take_marks(&mut cells));
        // What is left of a 9x9 puzzle may have the length of a smaller one.
        let solved_shape = solution
            .as_ref()
            .filter(|solution| solution.is_full())
            .and_then(|full| Shape::with_cells(full.symbols().len()));
        let has_high_digit = || cells.iter().any(|symbol| matches!(symbol, b'7'..=b'9'));
        let is_cut_short = cells.len() < 81 && (solved_shape == Some(Shape::CLASSIC) || has_high_digit());
        let shape = Shape::with_cells(cells.len()).filter(|_| !is_cut_short);
        let expected = solved_shape.or(expected);
        let shape = shape.ok_or_else(|| wrong_length(&cells, expected))?;
        if marks.is_none() {
            alphabet.decode(shape, &mut cells)?;
        }
        let solution = solution.map(|solution| match solution {
            Field::Symbols(mut symbols) if symbols.len() == shape.cells() => {
                alphabet.decode(shape, &mut symbols).map_or_else(|_| vec![0; shape.cells()], |()| symbols)
            }
            _ => vec![0; shape.cells()],
        });
        Ok(Entry { line, shape, cells, marks, solution, notes, lost_zeros })
    }
}

fn is_square(number: usize) -> bool {
    number.isqrt().pow(2) == number
}

fn is_pencil_marks(symbols: &[u8]) -> bool {
    symbols.len() == PENCIL_MARKS && symbols::fits_pencil_marks(symbols)
}

/// The marks of each cell. What is left in `symbols` are the givens: the cells with one mark.
fn take_marks(symbols: &mut Vec<u8>) -> Vec<u32> {
    let mask = |cell: &[u8]| {
        cell.iter().filter(|symbol| matches!(symbol, b'1'..=b'9')).map(|symbol| 1 << (symbol - b'1')).sum()
    };
    let marks: Vec<u32> = symbols.chunks(9).map(mask).collect();
    *symbols =
        marks.iter().map(|mask| if mask.is_power_of_two() { mask.ilog2() as u8 + 1 } else { 0 }).collect();
    marks
}

/// Whether `symbols` read as a number, so that a spreadsheet may have dropped zeros from the front.
fn is_number(symbols: &[u8]) -> bool {
    symbols.first().is_some_and(|&first| first != b'0') && symbols.iter().all(u8::is_ascii_digit)
}

/// Puts back leading zeros if `solution` is a valid grid that keeps every given of the result.
fn restore_zeros(symbols: &mut Vec<u8>, solution: &[u8]) -> bool {
    let is_short = (solution.len() / 2..solution.len()).contains(&symbols.len());
    let Some(shape) = Shape::with_cells(solution.len()).filter(|_| is_short && is_number(symbols)) else {
        return false;
    };
    let padded = [&vec![b'0'; solution.len() - symbols.len()][..], symbols].concat();
    let digits = |symbols: &[u8]| symbols.iter().map(|symbol| symbol.wrapping_sub(b'0')).collect::<Vec<u8>>();
    let is_proven = verify(Puzzle::new(shape, &digits(&padded)), &digits(solution)).is_ok();
    if is_proven {
        *symbols = padded;
    }
    is_proven
}

pub(super) fn wrong_number_of_marks(length: usize) -> String {
    format!("{length} pencil marks, but a puzzle has {PENCIL_MARKS}")
}

fn wrong_length(symbols: &[u8], expected: Option<Shape>) -> String {
    let length = symbols.len();
    if length > 81 && length.is_multiple_of(81) && is_square(length) {
        let one = match length {
            PENCIL_MARKS => "pencil marks with a digit out of its place".to_owned(),
            _ => format!("one {0}x{0} grid, which is not supported", length.isqrt()),
        };
        return format!(
            "{length} cells could be {} puzzles or {one}; --size 9 reads them as puzzles",
            length / 81
        );
    }
    if length.abs_diff(PENCIL_MARKS) <= 9 {
        return wrong_number_of_marks(length);
    }
    let fits =
        |shape: &Shape| shape.side() >= 9 || !symbols.iter().any(|&symbol| matches!(symbol, b'7'..=b'9'));
    let nearest = Shape::ALL.into_iter().filter(fits).min_by_key(|shape| shape.cells().abs_diff(length));
    let shape = expected.filter(|shape| length < 2 * shape.cells()).or(nearest).unwrap_or(Shape::CLASSIC);
    let mut cause = format!("{}, but a {shape} puzzle has {}", counted(length as u64, "cell"), shape.cells());
    if (shape.cells() / 2..shape.cells()).contains(&length) && is_number(symbols) && symbols.contains(&b'0') {
        cause.push_str(
            "; a spreadsheet may have dropped leading zeros, and no solution beside it proves that",
        );
    }
    if length == 49 && symbols.ends_with(b"...") {
        cause.push_str("; pandas cuts a value to this length when it prints: save it with to_csv");
    }
    cause
}
