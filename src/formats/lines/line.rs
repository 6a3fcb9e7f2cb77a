//! One line of text.

use crate::formats::input::Input;
use crate::formats::symbols;

/// A line of text, and its number.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) text: &'a str,
}

/// Whether the line plainly has a run of more cells than any row. It spares most lines of a long
/// list every slower test.
pub(super) fn has_long_run(text: &str) -> bool {
    let is_cells = |part: &[u8; 32]| symbols::is_classic(part, b'.') || symbols::is_classic(part, b'0');
    text.as_bytes().as_chunks().0.iter().any(is_cells)
}

/// Appends the next line to `text`, and returns its ending.
pub(super) fn take_line(input: &mut Input, text: &mut String) -> &'static [u8] {
    let Some((line, ending)) = input.peek_line() else { return b"" };
    symbols::fold(line, text);
    let length = line.len() + ending.len();
    let ending = [&b"\n"[..], b"\r\n", b"\r"].into_iter().find(|known| *known == ending).unwrap_or_default();
    input.advance_lines(length, usize::from(!ending.is_empty()));
    ending
}
