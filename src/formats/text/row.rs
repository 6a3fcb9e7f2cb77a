//! One line as a row of a grid: bare, spaced, delimited, or drawn with borders.

use crate::formats::split::{delimiter_of, split};
use crate::formats::symbols::{self, EMPTY, LONG_RUN, NUMBER, is_blank, is_digit_or_blank};
use crate::puzzle::Shape;

const MAX_ROW: usize = 400;
const BARS: [char; 3] = ['|', '!', ':'];

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(super) symbols: Vec<u8>,
    /// Whether an empty last field was taken off. A grid's rows must agree on that, or else an
    /// extra cell could pass unseen.
    pub(super) is_padded: bool,
}

impl Row {
    /// `text` as a row with no label. It may have any width below [`LONG_RUN`].
    pub(super) fn plain(text: &str) -> Option<Self> {
        // Most rows are nine cells and nothing else, which spares them every other test.
        if text.len() == 9 && text.bytes().all(|symbol| symbol.is_ascii_digit() || symbol == b'.') {
            return Some(Self { symbols: text.into(), is_padded: false });
        }
        (text.len() <= MAX_ROW).then(|| Self::of_cells(without_code(text)))?
    }

    /// `text` as a row that starts with the label of row `index`, from 0.
    pub(super) fn labelled(text: &str, index: usize) -> Option<Self> {
        (text.len() <= MAX_ROW).then(|| Self::of_cells(without_label(without_code(text), index)?))?
    }

    /// `text` as the first row of a grid, with or without a label.
    pub(crate) fn first(text: &str) -> Option<Self> {
        match Self::plain(text) {
            Some(row) if row.has_side() => Some(row),
            plain => Self::labelled(text, 0).filter(Self::has_side).or(plain),
        }
    }

    fn of_cells(text: &str) -> Option<Self> {
        let plain = |symbols| Self { symbols, is_padded: false };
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
    pub(crate) fn has_side(&self) -> bool {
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
        let values =
            self.symbols.iter().skip_while(|&&symbol| symbol == EMPTY).map(|&symbol| symbols::value(symbol));
        let count = values.clone().count();
        count >= 4 && (0..2).any(|first| values.clone().eq((first..).map(Some).take(count)))
    }
}

/// Whether letters with no blank among them repeat, as in a word and not in a row.
fn is_word(symbols: &[u8]) -> bool {
    let repeats = |at: usize| symbols[at].is_ascii_alphabetic() && symbols[..at].contains(&symbols[at]);
    !symbols.iter().any(|&symbol| is_digit_or_blank(symbol)) && (0..symbols.len()).any(repeats)
}

/// Whether the line is empty, or only draws a line.
pub(crate) fn is_decoration(text: &str) -> bool {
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
    let fields = split(text, delimiter_of(text)?);
    let mut symbols: Vec<u8> =
        fields.filter(|&field| field != "|").map(symbols::cell).collect::<Option<_>>()?;
    let mut is_padded = false;
    let filled = symbols.iter().filter(|&&symbol| symbol != EMPTY).count();
    let is_full =
        Shape::with_side(filled).is_some() && symbols.len() == filled + 1 && symbols.last() == Some(&EMPTY);
    if is_full || symbols.iter().any(|&symbol| symbol == b'0' || (symbol != EMPTY && is_blank(symbol))) {
        symbols.retain(|&symbol| symbol != EMPTY);
    } else if symbols.last() == Some(&EMPTY) && Shape::with_side(symbols.len() - 1).is_some() {
        symbols.pop();
        is_padded = true;
    }
    Some(Row { symbols, is_padded })
}

/// Cells between bars, where a blank is only space, so that a digit's place tells its column.
fn boxed(text: &str) -> Option<Vec<u8>> {
    let mut parts: Vec<&str> = text.split(BARS).collect();
    let is_given =
        |token: &str| !token.starts_with('0') && token.parse::<u8>().is_ok_and(|number| number <= 25);
    let has_only_givens = || {
        text.bytes().all(|byte| matches!(byte, b'1'..=b'9' | b'A'..=b'P' | b' ' | b'|' | b'!' | b':'))
            || symbols::tokens(text).all(is_given)
    };
    if parts.len() < 3 || !text.is_ascii() || !has_only_givens() {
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

/// Whether a line inside a grid is a row with a typo, and not the text that follows a short grid.
pub(super) fn is_damaged(text: &str) -> bool {
    let visible = || symbols::tokens(text).flat_map(str::chars);
    let familiar =
        visible().filter(|&character| u8::try_from(character).is_ok_and(is_digit_or_blank)).count();
    familiar * 3 >= visible().count() * 2 && familiar < 60
}

/// Whether a line is so like a row, with its cells apart, that it cannot be passed over as text.
pub(super) fn is_spaced(text: &str) -> bool {
    (8..LONG_RUN).contains(&symbols::tokens(text).filter(|token| token.len() == 1).count())
        && symbols::tokens(text).filter(|token| matches!(*token, "." | "0" | "_")).count() >= 2
}

/// Whether `text` names the columns of one grid, as R's `V1` to `V9` do.
pub(super) fn names_columns(text: &str) -> bool {
    let is_numbered = |(name, number): (&str, usize)| {
        let digits = name.trim_start_matches(char::is_alphabetic);
        digits.len() < name.len() && digits.parse() == Ok(number)
    };
    symbols::tokens(text).zip(1..).all(is_numbered)
        && Shape::with_side(symbols::tokens(text).count()).is_some()
}
