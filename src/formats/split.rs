//! Splitting a line of a table into its fields.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::memchr;

/// The first tab, comma or semicolon outside quotes and brackets.
pub(super) fn delimiter_of(text: &str) -> Option<u8> {
    let first = memchr::memchr3(b'\t', b',', b';', text.as_bytes())?;
    if memchr::memchr2(b'"', b'[', &text.as_bytes()[..first]).is_none() {
        return Some(text.as_bytes()[first]);
    }
    (*b"\t;,").into_iter().find(|&delimiter| split(text, delimiter).nth(1).is_some())
}

/// The fields of `text`, without their quotes and the spaces round them. A list in brackets is one
/// field even without quotes. A space as the delimiter stands for any run of spaces.
pub(super) fn split(text: &str, delimiter: u8) -> Fields<'_> {
    Fields { rest: Some(if delimiter == b' ' { text.trim() } else { text }), delimiter, is_unclosed: false }
}

/// Whether the last field of `text` opens a quote and does not close it.
pub(super) fn is_unclosed(text: &str, delimiter: u8) -> bool {
    let mut fields = split(text, delimiter);
    memchr(b'"', text.as_bytes()).is_some() && fields.by_ref().count() > 0 && fields.is_unclosed
}

pub(super) struct Fields<'a> {
    rest: Option<&'a str>,
    delimiter: u8,
    is_unclosed: bool,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest?.trim_start_matches(' ');
        let bytes = text.as_bytes();
        let after = |start: usize| {
            // Most fields of a wide table are too short for a call to pay.
            let near = bytes[start..].iter().take(4).position(|&byte| byte == self.delimiter);
            Some(start + near.or_else(|| memchr(self.delimiter, &bytes[start..]))?)
        };
        let end = match bytes.first() {
            Some(b'"') => {
                let end = end_of_quoted(bytes, self.delimiter);
                self.is_unclosed = end.is_none();
                end.filter(|&end| end < bytes.len())
            }
            Some(b'[') => after(closing_bracket(bytes).unwrap_or(0)),
            _ => after(0),
        };
        self.rest = end.map(|end| &text[end + 1..]);
        let field = text[..end.unwrap_or(text.len())].trim_ascii();
        Some(match field.as_bytes() {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => field[1..field.len() - 1].trim_ascii(),
            _ => field,
        })
    }
}

thread_local! {
    /// A CSV reader for each delimiter, since building one takes longer than reading a line.
    static READERS: RefCell<Vec<(u8, csv_core::Reader)>> = const { RefCell::new(Vec::new()) };
}

/// The place of the delimiter after a quoted field, or else the length of `text` if its quote closes.
fn end_of_quoted(text: &[u8], delimiter: u8) -> Option<usize> {
    READERS.with_borrow_mut(|readers| {
        let at = readers.iter().position(|(known, _)| *known == delimiter).unwrap_or_else(|| {
            readers.push((delimiter, ReaderBuilder::new().delimiter(delimiter).build()));
            readers.len() - 1
        });
        let (reader, mut unquoted, mut used) = (&mut readers[at].1, [0; 128], 0);
        reader.reset();
        loop {
            let rest = if used < text.len() { &text[used..] } else { &[delimiter][..] };
            let (result, count, _) = reader.read_field(rest, &mut unquoted);
            used += count;
            match result {
                ReadFieldResult::Field { .. } => return Some(used - 1),
                _ if used > text.len() => return None,
                _ => {}
            }
        }
    })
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
