//! The scanner of brackets, keys and scalars. One serves for JSON and for source code, since files
//! mix their habits: single quotes, comments, trailing commas, no commas at all. It reads from a
//! line that opens a bracket to the end of the line that closes the last.

use std::borrow::Cow;
use std::io::BufRead;

use memchr::{memchr2, memmem};

use super::builder::{Builder, Frame, LINE};
use crate::formats::field::Field;
use crate::formats::found::{Findings, Standing};
use crate::formats::input::{Fatal, Input, MAX_LINE, fatal, too_long};
use crate::formats::options::ReadOptions;
use crate::formats::symbols::{self, LONG_RUN, excerpt};
use crate::formats::words::Notes;

enum Token<'a> {
    /// A bracket, as the one that will close it.
    Open(u8),
    Close(u8),
    /// A string, a number or a name, and whether `:` or `=` follows it.
    Text(Cow<'a, str>, bool),
    Comma,
    /// In MiniZinc, `[|` opens a matrix and its first row, and each `|` starts another.
    Matrix,
    NextRow,
    LineEnd,
    /// Space, a comment, or the name of a function.
    Nothing,
}

pub(crate) struct Brackets {
    builder: Builder,
}

impl Brackets {
    pub(crate) fn new(options: &ReadOptions) -> Self {
        Self { builder: Builder::new(options) }
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.builder.frames.is_empty()
    }

    /// Starts at the coming line. `heading` is what the text above said of its puzzles.
    pub(crate) fn open(&mut self, heading: (Notes, Standing)) {
        self.builder.heading = heading;
        _ = self.builder.open(0, LINE);
    }

    pub(crate) fn describe(&self) -> Option<String> {
        let key = self.builder.keys.puzzle.as_deref().map(|key| excerpt(key).replace('`', "\""));
        key.map(|key| format!("JSON, key {key}"))
            .or((self.builder.grids > 0).then(|| "bracketed lists".to_owned()))
    }

    /// Reads to the end of the line, or until some puzzles are handed on.
    pub(crate) fn read(&mut self, input: &mut Input, out: &mut Findings) -> Result<(), Fatal> {
        let outcome = self.read_tokens(input, out);
        outcome.inspect_err(|_| self.builder.abandon(out)).or_else(|cause| fatal(input.place.line, cause))
    }

    fn read_tokens(&mut self, input: &mut Input, out: &mut Findings) -> Result<(), String> {
        let (builder, mut barren, mut has_ended) = (&mut self.builder, 0, false);
        while out.events.is_empty()
            && let Some(&Frame { line: opened, closer, .. }) = builder.frames.last()
        {
            let (line, grids, text) = (input.place.line, builder.grids, input.buffered());
            let scanned = scan(text, has_ended, closer == b'|')?;
            if barren + scanned.as_ref().map_or(text.len(), |&(_, length)| length) > MAX_LINE {
                return Err(too_long("the stretch of this line with no puzzle"));
            }
            let (token, length) = match scanned {
                Some(scanned) => scanned,
                None if !has_ended => {
                    has_ended = !input.fill();
                    continue;
                }
                None if closer == LINE => (Token::LineEnd, text.len()),
                None => {
                    return Err(format!(
                        "the bracket opened on line {opened} is never closed: the file is truncated"
                    ));
                }
            };
            let ends_line = matches!(token, Token::LineEnd);
            let may_span_lines =
                matches!(token, Token::LineEnd | Token::Nothing | Token::Text(Cow::Owned(_), _));
            match token {
                Token::Open(closer) => builder.open(line, closer)?,
                Token::Matrix => builder.open(line, b']').and_then(|()| builder.open(line, b'|'))?,
                Token::NextRow => {
                    builder.close(out);
                    builder.open(line, b'|')?
                }
                Token::Close(b']') if closer == b'|' => {
                    builder.close(out);
                    builder.close(out)
                }
                Token::Close(bracket) if bracket == closer => builder.close(out),
                Token::Close(bracket) if closer != LINE => {
                    return Err(format!(
                        "`{}` does not match the bracket opened on line {opened}",
                        char::from(bracket)
                    ));
                }
                Token::Text(name, true) => builder.key(&name),
                Token::Text(text, false) => builder.scalar(line, text.trim_ascii(), out),
                Token::Comma => builder.comma(),
                Token::LineEnd if closer == LINE => builder.close(out),
                Token::LineEnd | Token::Close(_) | Token::Nothing => {}
            }
            if may_span_lines {
                input.consume(length)
            } else {
                input.skip(length, 0)
            }
            barren += length;
            if builder.grids != grids {
                barren = 0;
                input.note_puzzle();
            }
            if ends_line {
                break;
            }
        }
        Ok(())
    }
}

/// The token that `text` starts with, and its length; `None` if that depends on text to come.
#[inline]
fn scan(
    text: &[u8],
    has_ended: bool,
    is_in_matrix: bool,
) -> Result<Option<(Token<'_>, usize)>, &'static str> {
    let spaces = |text: &[u8]| text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let rest = &text[spaces(text)..];
    let or_end = |found: Option<usize>| found.or(has_ended.then_some(rest.len()));
    let ends_word = |byte: &u8| {
        !byte.is_ascii_alphanumeric() && b" \t\r\n,;:=\"'[]{}()".contains(byte)
            || is_in_matrix && *byte == b'|'
    };
    let scanned = match *rest {
        [] => None,
        [b'['] if !has_ended => None,
        [b'[', b'|', ..] => Some((Token::Matrix, 2)),
        [b'|', ..] if is_in_matrix => Some((Token::NextRow, 1)),
        [b'[', ..] => Some((Token::Open(b']'), 1)),
        [b'{', ..] => Some((Token::Open(b'}'), 1)),
        [b'(', ..] => Some((Token::Open(b')'), 1)),
        [bracket @ (b']' | b'}' | b')'), ..] => Some((Token::Close(bracket), 1)),
        [b',' | b';', ..] => Some((Token::Comma, 1)),
        [b'\n' | b'\r', ..] => Some((Token::LineEnd, 1 + usize::from(rest.starts_with(b"\r\n")))),
        [b':' | b'=', ..] => Some((Token::Nothing, 1)),
        [b'#' | b'%', ..] | [b'/', b'/', ..] => {
            or_end(memchr2(b'\n', b'\r', rest)).map(|end| (Token::Nothing, end))
        }
        [b'/', b'*', ..] => memmem::find(&rest[2..], b"*/").map(|end| (Token::Nothing, end + 4)),
        [quote @ (b'"' | b'\''), ..] => {
            string(rest, quote)?.map(|(text, end)| (Token::Text(text, false), end))
        }
        _ => or_end(rest.iter().position(ends_word)).map(|end| match rest.get(end) {
            // The name of a function, the prefix of a Python string, or a word with an apostrophe.
            Some(b'(') => (Token::Nothing, end),
            Some(b'"' | b'\'') if end == 1 => (Token::Nothing, end),
            Some(b'\'') => (Token::Nothing, end + 1),
            _ => (Token::Text(symbols::fold(&rest[..end]), false), end),
        }),
    };
    let start = text.len() - rest.len();
    Ok(match scanned {
        Some((Token::Text(value, _), length)) => {
            let end = length + spaces(&rest[length..]);
            let is_key = matches!(rest.get(end), Some(b':' | b'='));
            (end < rest.len() || has_ended).then_some((Token::Text(value, is_key), start + end))
        }
        None if has_ended && !rest.is_empty() => return Err(UNCLOSED),
        _ => scanned.map(|(token, length)| (token, start + length)),
    })
}

const UNCLOSED: &str = "a string or comment is not closed: the file is truncated or a quote is missing";

/// The value of the string that `text` starts with, and its length; `None` if it does not end.
#[inline]
fn string(text: &[u8], quote: u8) -> Result<Option<(Cow<'_, str>, usize)>, &'static str> {
    if let Some(inner) = text.strip_prefix(&[quote; 3]) {
        return Ok(memmem::find(inner, &[quote; 3])
            .map(|end| (symbols::fold(&inner[..end]).into_owned().into(), end + 6)));
    }
    let mut end = 1;
    loop {
        match text.get(end..).and_then(|rest| memchr::memchr3(quote, b'\\', b'\n', rest)).map(|at| end + at) {
            None => return Ok(None),
            Some(at) if text[at] == b'\n' => return Err(UNCLOSED),
            Some(at) if text[at] == b'\\' => end = at + 2,
            Some(at) if end == 1 => return Ok(Some((symbols::fold(&text[1..at]), at + 1))),
            Some(at) => {
                // Escapes that JSON lacks, such as Python's `\'`, cannot be part of a grid.
                let json = [b"\"", &text[1..at], b"\""].concat();
                let value = serde_json::from_slice(&json).unwrap_or_else(|_| {
                    String::from_utf8_lossy(&text[1..at]).replace("\\\n", "\n").replace("\\n", "\n")
                });
                return Ok(Some((symbols::fold(value.as_bytes()).into_owned().into(), at + 1)));
            }
        }
    }
}

/// Whether `line` starts bracketed data, and is not a heading, a grid's row, or a puzzle with a
/// remark in brackets.
pub(crate) fn opens_brackets(line: &str) -> bool {
    let line = line.as_bytes().trim_ascii();
    let tuple = || {
        line.iter().position(|&byte| byte == b'(').filter(|&at| {
            at == 0 || line[..at].trim_ascii_end().ends_with(b"=") || line[..at].ends_with(b"array2d")
        })
    };
    let has_code = |first: &u8| !first.is_ascii_digit() && *first != b'.';
    let bracket = memchr2(b'[', b'{', line);
    let Some(at) =
        bracket.into_iter().chain(line.first().filter(|first| has_code(first)).and_then(|_| tuple())).min()
    else {
        return false;
    };
    let (before, rest) = line.split_at(at);
    let is_field = before.iter().any(|byte| b",;\t\"#%".contains(byte)) || before.starts_with(b"//");
    if is_field || has_puzzle(before) {
        return false;
    }
    let count = |brackets: &[u8]| rest.iter().filter(|byte| brackets.contains(byte)).count();
    let (opened, closed) = (count(b"[{("), count(b"]})"));
    let inside = rest.iter().position(|byte| !b"[{( \t".contains(byte)).map_or(&[][..], |at| &rest[at..]);
    let is_data = |inside: &[u8]| {
        inside.first().is_none_or(|first| !first.is_ascii_alphabetic())
            || inside.starts_with(b"None")
            || inside.starts_with(b"null")
            || inside.contains(&b':')
            || inside.contains(&b'(')
    };
    if opened > closed {
        return is_data(inside) || rest.ends_with(b"{") || rest.ends_with(b"[");
    }
    let last = rest.iter().rposition(|byte| b"]})".contains(byte)).unwrap_or(0);
    let is_short = opened == 1 && rest[..last].iter().filter(|byte| !b" ,'\"".contains(byte)).count() < 64;
    let is_row = is_short
        && !rest.contains(&b':')
        && rest[..last].split(|byte| b" ,".contains(byte)).filter(|token| !token.is_empty()).count()
            < LONG_RUN
        && !has_puzzle(&rest[..last]);
    let is_nested_or_long = opened > 1 && rest.len() >= 32 || opened == 1;
    !is_row && is_nested_or_long && !has_puzzle(&rest[last..])
}

fn has_puzzle(text: &[u8]) -> bool {
    let tokens = text.split(|&byte| !byte.is_ascii() || symbols::is_separator(char::from(byte)));
    tokens.filter_map(|token| str::from_utf8(token).ok()).any(|token| Field::parse(token).is_some())
}
