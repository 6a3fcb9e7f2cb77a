//! Text as cell symbols, before anyone knows the size of the grid or what the symbols stand for.
//!
//! A symbol is one byte: the character as written, [`EMPTY`] for a cell with nothing in it, or
//! [`NUMBER`] plus the value for a number of two digits.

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
    let is_open = |&symbol: &u8| match symbol {
        b'0' | b'x' | b'X' => !is_digit(symbol),
        _ => is_blank(symbol),
    };
    !symbols.iter().any(is_open)
}

/// Whether each symbol is a blank or the digit that its place in a run of nine stands for.
pub(super) fn fits_pencil_marks(symbols: &[u8]) -> bool {
    let digits = (b'1'..=b'9').cycle();
    symbols.iter().zip(digits).all(|(&symbol, digit)| symbol == digit || symbol == b'0' || is_blank(symbol))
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

/// The symbols of cells that are written apart (`5 3 0`, `[5, 3, 0]`) or in groups (`530|070`).
pub(super) fn spread(text: &str) -> Option<Vec<u8>> {
    let tokens = || text.split(is_separator).filter(|token| !token.is_empty());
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

/// Appends `bytes` as text, with the look-alikes that editors and drawings use replaced by ASCII.
pub(super) fn fold(bytes: &[u8], out: &mut String) {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => out.push_str(text),
        _ => String::from_utf8_lossy(bytes).chars().for_each(|character| fold_character(character, out)),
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
