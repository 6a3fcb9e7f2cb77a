//! One line as a row of a grid: bare, spaced, delimited, or drawn with borders.

use super::fields;
use crate::formats::symbols::{self, EMPTY, LONG_RUN, NUMBER, is_blank, is_digit_or_blank};
use crate::puzzle::Shape;

const BARS: [char; 3] = ['|', '!', ':'];

/// What had to be taken off a line to leave a row. A grid's rows must agree on it, or else an
/// extra cell could pass for decoration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trim {
    label: bool,
    last_field: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) symbols: Vec<u8>,
    pub(super) trim: Trim,
}

impl Row {
    /// `text` as row number `index`, from 0, of a grid. It may have any width below [`LONG_RUN`].
    pub(super) fn parse(text: &str, index: usize) -> Option<Self> {
        if text.len() > 400 {
            return None;
        }
        if is_bare(text) {
            return Some(Self { symbols: text.into(), trim: Trim::default() });
        }
        let text = without_code(text);
        let plain = Self::unlabelled(text);
        if plain.as_ref().is_some_and(|row| row.has_side() && !row.trim.last_field) {
            return plain;
        }
        let labelled = without_label(text, index).and_then(Self::unlabelled).filter(Self::has_side);
        let is_better = |row: &Self| {
            plain.as_ref().is_none_or(|plain| !plain.has_side() || (!row.trim.last_field && index > 0))
        };
        labelled.filter(is_better).map(|row| Self { trim: Trim { label: true, ..row.trim }, ..row }).or(plain)
    }

    /// `text` as a later row of a grid whose first row is `self`.
    pub(super) fn parse_next(&self, text: &str, index: usize) -> Option<Self> {
        let alike = match self.trim.label {
            true => without_label(without_code(text), index).and_then(Self::unlabelled),
            false if is_bare(text) => None,
            false => Self::unlabelled(without_code(text)),
        };
        let alike = alike.map(|row| Self { trim: Trim { label: self.trim.label, ..row.trim }, ..row });
        alike.or_else(|| Self::parse(text, index))
    }

    pub(super) fn is_labelled(&self) -> bool {
        self.trim.label
    }

    /// `text` as a first row that begins with its label.
    pub(super) fn parse_labelled(text: &str) -> Option<Self> {
        let row = without_label(without_code(text), 0).and_then(Self::unlabelled).filter(Self::has_side)?;
        Some(Self { trim: Trim { label: true, ..row.trim }, ..row })
    }

    fn unlabelled(text: &str) -> Option<Self> {
        let plain = |symbols| Self { symbols, trim: Trim::default() };
        let row = delimited(text)
            .or_else(|| boxed(text).map(plain))
            .or_else(|| symbols::spread(text).map(plain))?;
        let last_letter = match row.symbols.len() {
            ..11 => 0,
            11..=13 => b'L',
            14..=17 => b'P',
            _ => b'Y',
        };
        let fits = |&symbol: &u8| {
            is_digit_or_blank(symbol) || symbol >= NUMBER || symbol.to_ascii_uppercase() <= last_letter
        };
        (row.symbols.len() < LONG_RUN && row.symbols.iter().all(fits) && !is_word(&row.symbols))
            .then_some(row)
    }

    pub(super) fn width(&self) -> usize {
        self.symbols.len()
    }

    /// Whether it is as wide as some grid.
    pub(super) fn has_side(&self) -> bool {
        Shape::with_side(self.width()).is_some()
    }

    /// The symbol of a row that is all one blank and might as well be a rule or a spacer.
    pub(super) fn doubtful_blank(&self) -> Option<u8> {
        let first = *self.symbols.first().filter(|first| matches!(**first, b'-' | b'_' | b'*' | EMPTY))?;
        self.symbols.iter().all(|&symbol| symbol == first).then_some(first)
    }

    /// The symbol that it uses for a blank, if it shows one.
    pub(super) fn blank(&self) -> Option<u8> {
        let find = |test: fn(u8) -> bool| self.symbols.iter().copied().find(|&symbol| test(symbol));
        find(is_blank).or_else(|| find(|symbol| symbol == b'0'))
    }

    /// Whether it counts up from 0 or 1, as the numbers over the columns do.
    pub(super) fn counts_up(&self) -> bool {
        let value =
            |symbol: &u8| symbol.checked_sub(NUMBER).map(u32::from).or(char::from(*symbol).to_digit(36));
        let values: Vec<_> = self.symbols.iter().skip_while(|&&symbol| symbol == EMPTY).map(value).collect();
        values.len() >= 4
            && (0..2).any(|first| values.iter().copied().eq((first..).map(Some).take(values.len())))
    }
}

/// Whether the line is nine cells and nothing else, as most rows are. That spares it every other test.
fn is_bare(text: &str) -> bool {
    text.len() == 9 && text.bytes().all(|symbol| symbol.is_ascii_digit() || symbol == b'.')
}

/// Whether letters with no blank among them repeat, as in a word and not in a row.
fn is_word(symbols: &[u8]) -> bool {
    let repeats = |at: usize| symbols[at].is_ascii_alphabetic() && symbols[..at].contains(&symbols[at]);
    !symbols.iter().any(|&symbol| is_digit_or_blank(symbol)) && (0..symbols.len()).any(repeats)
}

/// Whether the line is empty, or only draws a line.
pub(super) fn is_decoration(text: &str) -> bool {
    let has = |wanted: &[u8]| text.bytes().any(|byte| wanted.contains(&byte));
    text.bytes().all(|byte| (byte.is_ascii_punctuation() && byte != b'?') || byte.is_ascii_whitespace())
        && (!has(b".") || has(b"-="))
        && !(text.len() == 81 && text.bytes().all(|symbol| is_blank(symbol) && symbol != EMPTY))
}

/// Whether the line gives the candidates of nine cells, as forums draw a game in progress.
pub(super) fn lists_candidates(text: &str) -> bool {
    let cells = || text.split([' ', '|', '!', ':']).filter(|cell| !cell.is_empty());
    let ascends = |cell: &str| {
        cell.bytes().all(|digit| matches!(digit, b'1'..=b'9')) && cell.as_bytes().is_sorted_by(|a, b| a < b)
    };
    cells().all(ascends) && cells().count() == 9 && cells().filter(|cell| cell.len() > 1).count() > 1
}

/// Takes off a comment, and what a program's source puts round a row.
fn without_code(text: &str) -> &str {
    let end = [text.find(" #"), text.find("\t#"), text.find("//")].into_iter().flatten().min();
    let text = &text[..end.unwrap_or(text.len())];
    let text = text.split_once("\"\"\"").or(text.split_once("'''")).map_or(text, |(before, after)| {
        if before.trim_end().ends_with(['=', '(']) || before.trim().is_empty() { after } else { before }
    });
    let text = text
        .trim_start()
        .strip_prefix("- ")
        .filter(|item| item.starts_with(['[', '"', '\'']))
        .unwrap_or(text);
    if !text.contains(['"', '\'', '[', '{', '(']) {
        return text;
    }
    let text = text.trim().trim_end_matches([' ', '+', '\\']).trim_start_matches([' ', '+']);
    let closed = text.trim_end_matches([',', ';']);
    let text = if closed.ends_with([']', '}', ')']) { closed } else { text };
    let text = text.trim_start_matches(['[', '{', '(']).trim_end_matches([']', '}', ')']);
    text.strip_suffix("\\n\"").unwrap_or(text)
}

/// The rest of a line that starts with the name of row `index`: `3`, `C`, `r3` or `Row 3:`.
fn without_label(text: &str, index: usize) -> Option<&str> {
    let text = text.trim_start_matches([' ', '|', '"']);
    let text = ["row ", "Row ", "row", "Row", "r", "R"]
        .iter()
        .find_map(|word| text.strip_prefix(word))
        .unwrap_or(text);
    let (label, rest) = text.split_at(text.find(|character: char| !character.is_ascii_alphanumeric())?);
    let is_named = match label.as_bytes() {
        // Rows that are named by letter often leave out I.
        [letter] if letter.is_ascii_alphabetic() => {
            let position = usize::from(letter.to_ascii_uppercase() - b'A');
            position == index || (index >= 8 && position == index + 1)
        }
        _ => label.parse().is_ok_and(|number: usize| number == index || number == index + 1),
    };
    let rest = rest.strip_prefix('"').unwrap_or(rest);
    let after =
        rest.strip_prefix([',', ';', '\t', ':', ')']).or(rest.starts_with([' ', '|']).then_some(rest))?;
    // The label may be repeated on the right of the border.
    let after = after
        .trim_end_matches(' ')
        .strip_suffix(label)
        .filter(|inner| inner.trim_end().ends_with('|') && inner.matches('|').count() > 3)
        .unwrap_or(after);
    is_named.then_some(after)
}

/// Cells between commas, semicolons or tabs, where an empty field may be a blank.
fn delimited(text: &str) -> Option<Row> {
    let fields = fields::split(text, fields::delimiter_of(text)?);
    let mut symbols: Vec<u8> =
        fields.filter(|&field| field != "|").map(symbols::cell).collect::<Option<_>>()?;
    let mut trim = Trim::default();
    let filled = symbols.iter().filter(|&&symbol| symbol != EMPTY).count();
    let is_full =
        Shape::with_side(filled).is_some() && symbols.len() == filled + 1 && symbols.last() == Some(&EMPTY);
    if is_full || symbols.iter().any(|&symbol| symbol == b'0' || (symbol != EMPTY && is_blank(symbol))) {
        symbols.retain(|&symbol| symbol != EMPTY);
    } else if symbols.last() == Some(&EMPTY) && Shape::with_side(symbols.len() - 1).is_some() {
        symbols.pop();
        trim.last_field = true;
    }
    Some(Row { symbols, trim })
}

/// Cells between bars, where a blank is only space, so that a digit's place tells its column.
fn boxed(text: &str) -> Option<Vec<u8>> {
    let only_digits =
        text.bytes().all(|byte| matches!(byte, b'1'..=b'9' | b'A'..=b'P' | b' ' | b'|' | b'!' | b':'))
            || !text.split(symbols::is_separator).any(|token| {
                !token.is_empty()
                    && token
                        .parse::<u8>()
                        .map_or(true, |number| number == 0 || token.starts_with('0') || number > 25)
            });
    let mut parts: Vec<&str> = text.split(BARS).collect();
    if !only_digits || parts.len() < 3 || !text.is_ascii() {
        return None;
    }
    let inner = &parts[1..parts.len() - 1];
    let (first, last) = (parts[0], parts[parts.len() - 1]);
    let drawn = inner.iter().filter(|part| !part.is_empty()).count();
    let width = inner.iter().map(|part| part.len()).max()?;
    let is_framed = first.trim().is_empty() && last.trim().is_empty() && !matches!(drawn, 1 | 7);
    if is_framed {
        parts = inner.to_vec();
    } else if first.is_empty() {
        // A frame that opens and never closes is a row cut short.
        return None;
    }
    let last_index = parts.len() - 1;
    let parts: Vec<(usize, &str)> = parts
        .into_iter()
        .enumerate()
        .filter(|&(at, part)| !part.is_empty() || (!is_framed && (at == 0 || at == last_index)))
        .collect();
    let is_cell_each = Shape::with_side(parts.len()).is_some() && (parts.len() > 4 || width <= 3);
    if is_cell_each {
        return parts.iter().map(|(_, part)| symbols::cell(part.trim())).collect();
    }
    let cells = if parts.len() == 2 && matches!(width, 3 | 7) { 3 } else { parts.len() };
    let pitch = Some((width + 1) / cells.max(1)).filter(|&pitch| pitch > 0 && (2..=5).contains(&cells))?;
    let mut symbols = Vec::new();
    for (at, part) in parts {
        let part = match at {
            0 if !is_framed => format!("{:>width$}", part.trim_start()),
            _ if !is_framed && at == last_index => format!("{:width$}", part.trim_end()),
            _ => part.to_owned(),
        };
        let padded = format!("{part:0$}", cells * pitch);
        let (body, margin) = padded.split_at(cells * pitch);
        if part.len() != width || !margin.trim().is_empty() {
            return None;
        }
        for cell in 0..cells {
            let symbol = symbols::cell(body[cell * pitch..][..pitch].trim())?;
            symbols.push((symbol < NUMBER || cells > 3).then_some(symbol)?);
        }
    }
    Some(symbols)
}
