//! Text as cell symbols, before anyone knows the size of the grid or what the symbols stand for.
//!
//! A symbol is one byte: the character as written, [`EMPTY`] for a cell with nothing in it, or
//! [`NUMBER`] plus the value for a number of two digits.

use std::borrow::Cow;

use crate::puzzle::Shape;

pub(super) const EMPTY: u8 = b' ';
pub(super) const NUMBER: u8 = 0x80;
/// Stands for a space inside a run of cells, or for a character beyond ASCII.
pub(super) const STRANGE: u8 = 0x7f;
/// The length of a 9x9 puzzle written as pencil marks.
pub(super) const PENCIL_MARKS: usize = 729;
/// Longer than any row, so a run this long can only be meant as a whole puzzle.
pub(super) const LONG_RUN: usize = 27;

/// Whether `symbol` marks a blank. `0` may or may not, so it is left to the caller.
#[inline]
pub(super) fn is_blank(symbol: u8) -> bool {
    matches!(symbol, b'.' | b'_' | b'-' | b'*' | b'x' | b'X' | b'?' | EMPTY)
}

#[inline]
pub(super) fn is_digit_or_blank(symbol: u8) -> bool {
    symbol.is_ascii_digit() || is_blank(symbol)
}

/// Whether `symbol` is no given, where `0` is not a digit.
#[inline]
pub(super) fn is_open(symbol: u8) -> bool {
    symbol == b'0' || is_blank(symbol)
}

/// The number that a symbol spells, with A as 10.
pub(super) fn value(symbol: u8) -> Option<u8> {
    symbol.checked_sub(NUMBER).or_else(|| char::from(symbol).to_digit(36).map(|value| value as u8))
}

/// Whether every symbol is one of `1` to `9` or `blank`. It has no early exit, so it vectorises.
#[inline]
pub(super) fn is_classic(symbols: &[u8], blank: u8) -> bool {
    symbols.iter().fold(true, |all, &symbol| all & ((symbol.wrapping_sub(b'1') < 9) | (symbol == blank)))
}

/// The blank of a 9x9 puzzle that uses only `.` or only `0`, as nearly all do.
#[inline]
pub(super) fn classic_blank(symbols: &[u8]) -> Option<u8> {
    let symbols: &[u8; 81] = symbols.try_into().ok()?;
    [b'.', b'0'].into_iter().find(|&blank| is_classic(symbols, blank))
}

/// Whether `symbols` could be a 4x4 puzzle.
pub(super) fn fits_4x4(symbols: &[u8]) -> bool {
    symbols.len() == 16 && symbols.iter().all(|&symbol| matches!(symbol, b'0'..=b'4') || is_blank(symbol))
}

/// Whether one of the digits 1 to 4 is there twice, as in most 4x4 puzzles and in no sound row.
pub(super) fn repeats_small_digit(symbols: &[u8]) -> bool {
    (b'1'..=b'4').any(|digit| symbols.iter().filter(|&&symbol| symbol == digit).count() > 1)
}

/// Whether `symbols` are a whole grid with no blank.
pub(super) fn is_full(symbols: &[u8]) -> bool {
    if let Some(blank) = classic_blank(symbols) {
        return memchr::memchr(blank, symbols).is_none();
    }
    let Some(side) = Shape::with_cells(symbols.len()).map(Shape::side) else { return false };
    // A large grid may use 0 or X as a digit, and then has it once a row.
    let is_digit = |symbol| side > 9 && symbols.iter().filter(|&&other| other == symbol).count() == side;
    let is_gap = |&symbol: &u8| match symbol {
        b'0' | b'x' | b'X' => !is_digit(symbol),
        _ => is_blank(symbol),
    };
    !symbols.iter().any(is_gap)
}

/// Whether each symbol is a blank or the digit that its place in a run of `side` stands for.
pub(super) fn fits_pencil_marks(symbols: &[u8], side: u8) -> bool {
    symbols
        .iter()
        .zip((b'1'..=b'0' + side).cycle())
        .all(|(&symbol, digit)| symbol == digit || is_open(symbol))
}

/// The symbol of a token that is one cell: `5`, `.`, `12`, `-1`, `5.0`, `None`, or nothing at all.
pub(super) fn cell(token: &str) -> Option<u8> {
    match *token.as_bytes() {
        [] => Some(EMPTY),
        [symbol] => (symbol.is_ascii_alphanumeric() || is_blank(symbol)).then_some(symbol),
        [b'-', b'1'] | [b'.', b'.'] | [b'-', b'-'] | [b'_', b'_'] => Some(b'.'),
        [b'0'..=b'9', b'0'..=b'9'] => number(token.parse().ok()?),
        [b'-' | b'0'..=b'9', ..] => match token.split_once('.')? {
            (whole, fraction) if fraction.contains("e+") || fraction.bytes().all(|digit| digit == b'0') => {
                (whole.len() <= 2).then(|| number(token.parse().ok()?))?
            }
            _ => None,
        },
        _ => ["none", "null", "nil", "nan", "na"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(token))
            .then_some(b'.'),
    }
}

pub(super) fn not_a_cell(token: &str) -> String {
    format!("{} is neither a blank nor a digit", excerpt(token))
}

fn number(value: f32) -> Option<u8> {
    match value as i32 {
        _ if value.fract() != 0.0 => None,
        -1 => Some(b'.'),
        digit @ 0..=9 => Some(b'0' + digit as u8),
        large @ 10..=25 => Some(NUMBER + large as u8),
        _ => None,
    }
}

/// What stands between the cells, or groups of cells, of a list or a drawn row.
#[inline]
pub(super) fn is_separator(character: char) -> bool {
    let is_bracket = matches!(character, '[' | ']' | '(' | ')' | '{' | '}' | '\'' | '"');
    is_bracket || character.is_ascii_whitespace() || matches!(character, ',' | ';' | ':' | '|' | '!' | '/')
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// The pieces of `text` between spaces and punctuation that no grid has inside it.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_boundary = |character| match character {
        '.' | '0'..='9' | '!' => false,
        _ => is_separator(character) || matches!(character, '=' | '#' | '&' | '`' | '<' | '>'),
    };
    text.split(is_boundary).filter(|piece| !piece.is_empty())
}

/// Whether the line plainly has a run of more cells than any row. It spares most lines of a long
/// list every slower test.
pub(super) fn has_long_run(text: &str) -> bool {
    let is_cells = |part: &[u8; 32]| is_classic(part, b'.') || is_classic(part, b'0');
    text.as_bytes().as_chunks().0.iter().any(is_cells)
}

/// Whether `text` has words round whatever cells it holds.
pub(super) fn is_sentence(text: &str) -> bool {
    let is_word = |piece: &str| piece.len() > 1 && piece.chars().all(char::is_alphabetic);
    text.contains([' ', '\n']) && pieces(text).any(is_word)
}

/// The symbols of cells that are written apart (`5 3 0`, `[5, 3, 0]`) or in groups (`530|070`).
pub(super) fn spread(text: &str) -> Option<Vec<u8>> {
    let tokens = || tokens(text);
    let first = tokens().next()?;
    let is_grouped = tokens().all(|token| token.len() == first.len());
    let characters = || tokens().flat_map(str::bytes);
    let is_valid = |count| Shape::with_side(count).or(Shape::with_cells(count)).is_some();
    match tokens().map(cell).collect::<Option<Vec<u8>>>() {
        Some(cells) if is_valid(cells.len()) || !is_grouped || !is_valid(characters().count()) => Some(cells),
        _ if characters().all(is_digit_or_blank) => Some(characters().collect()),
        _ => {
            Some(characters().collect::<Vec<u8>>()).filter(|symbols| is_grouped && is_large_alphabet(symbols))
        }
    }
}

/// Whether `symbols` are blanks, digits and letters of one case, as in a grid larger than 9x9.
pub(super) fn is_large_alphabet(symbols: &[u8]) -> bool {
    let in_case = |is_letter: fn(&u8) -> bool| {
        symbols.iter().all(|symbol| is_letter(symbol) || is_digit_or_blank(*symbol))
    };
    in_case(u8::is_ascii_uppercase) || in_case(u8::is_ascii_lowercase)
}

/// `bytes` as text, with the look-alikes that editors and drawings use replaced by ASCII.
#[inline]
pub(super) fn fold(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.into(),
        _ => {
            let mut text = String::new();
            String::from_utf8_lossy(bytes).chars().for_each(|character| fold_character(character, &mut text));
            text.into()
        }
    }
}

fn fold_character(character: char, out: &mut String) {
    let ascii = match character {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => return,
        '…' => return out.push_str("..."),
        '·' | '•' | '∙' | '⋅' | '・' | '□' | '◻' | '⬜' | '○' | '◦' => '.',
        '‐'..='―' | '−' => '-',
        '×' => 'x',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' | '‖' => '|',
        // Corners and horizontals become `=`, which is never a blank, unlike `-`.
        '\u{2500}'..='\u{257f}' | '‾' | '¯' => '=',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ if character.is_whitespace() && !character.is_ascii() => ' ',
        _ => character,
    };
    out.push(ascii);
}

/// The start of `text` in backticks, safe to print in a message.
pub(super) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 40;
    let visible = |character: char| if character.is_control() { ' ' } else { character };
    let shown: String = text.trim().chars().take(SHOWN).map(visible).collect();
    format!("`{shown}{}`", if text.trim().chars().nth(SHOWN).is_some() { "…" } else { "" })
}
