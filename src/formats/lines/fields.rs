//! Splitting a line of a table into its fields.

use memchr::memchr;

use super::line::take_line;
use crate::formats::find::Field;
use crate::formats::input::{Input, MAX_LINE, too_long};

/// The delimiters that a table may have. A space stands for any run of white space.
pub(super) const DELIMITERS: [u8; 6] = *b"\t,;|: ";

/// The first tab, comma or semicolon outside quotes and brackets.
pub(super) fn delimiter_of(text: &str) -> Option<u8> {
    let first = memchr::memchr3(b'\t', b',', b';', text.as_bytes())?;
    if !text[..first].contains(['"', '[']) {
        return Some(text.as_bytes()[first]);
    }
    (*b"\t;,").into_iter().find(|&delimiter| split(text, delimiter).nth(1).is_some())
}

/// The fields of `text`, without their quotes and the spaces round them. A list in brackets is one
/// field even without quotes.
pub(super) fn split(text: &str, delimiter: u8) -> Fields<'_> {
    Fields { rest: Some(if delimiter == b' ' { text.trim() } else { text }), delimiter, is_unclosed: false }
}

pub(super) struct Fields<'a> {
    rest: Option<&'a str>,
    delimiter: u8,
    /// Whether the last field opened a quote and did not close it.
    is_unclosed: bool,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest?.trim_start_matches(' ');
        let bytes = text.as_bytes();
        let protected = match bytes.first() {
            Some(b'"') => closing_quote(bytes).unwrap_or_else(|| {
                self.is_unclosed = true;
                bytes.len()
            }),
            Some(b'[') => closing_bracket(bytes).unwrap_or(0),
            _ => 0,
        };
        let end = memchr(self.delimiter, &bytes[protected..]).map(|at| protected + at);
        self.rest = end.map(|end| &text[end + 1..]);
        let field = text[..end.unwrap_or(text.len())].trim_ascii();
        Some(match field.as_bytes() {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => field[1..field.len() - 1].trim_ascii(),
            _ => field,
        })
    }
}

fn closing_quote(field: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr(b'"', &field[at..])?;
        if field.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

fn closing_bracket(field: &[u8]) -> Option<usize> {
    /// More than the longest list of cells. It keeps a line of stray brackets from taking long.
    const MAX_LIST: usize = 8 << 10;
    let mut depth = 0;
    field
        .iter()
        .take(MAX_LIST)
        .position(|byte| {
            depth += i32::from(*byte == b'[') - i32::from(*byte == b']');
            depth == 0 || depth > 4
        })
        .filter(|&at| field[at] == b']')
}

/// Appends to `text` the lines that a quoted field runs on to.
pub(super) fn join_quoted_lines(text: &mut String, delimiter: u8, input: &mut Input) -> Result<(), String> {
    if memchr(b'"', text.as_bytes()).is_none() || super::prose::comment(text).is_some() {
        return Ok(());
    }
    let mut fields = split(text, delimiter);
    fields.by_ref().for_each(drop);
    let mut is_unclosed = fields.is_unclosed;
    let opened = input.line().saturating_sub(1).max(1);
    let never_closed = || format!("the quote opened on line {opened} is never closed");
    while is_unclosed {
        let Some((next, _)) = input.peek_line() else { return Err(never_closed()) };
        if text.len() + next.len() > MAX_LINE {
            return Err(too_long("the quoted field"));
        }
        text.push('\n');
        let start = text.len();
        take_line(input, text);
        // A stray quote must not swallow the rows below it.
        let inside = text[start..].split('"').next().unwrap_or_default();
        let is_puzzle = |field: &str| {
            field.len() >= 16
                && !field.contains(' ')
                && Field::parse(field).is_some_and(|field| field.is_whole())
        };
        if inside.contains(char::from(delimiter)) && inside.split(char::from(delimiter)).any(is_puzzle) {
            return Err(never_closed());
        }
        let reopened = format!("\"{}", &text[start..]);
        let mut fields = split(&reopened, delimiter);
        fields.by_ref().for_each(drop);
        is_unclosed = fields.is_unclosed;
    }
    Ok(())
}
