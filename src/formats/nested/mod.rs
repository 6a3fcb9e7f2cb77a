//! Bracketed data: JSON, JSON Lines, and lists as Python, numpy, Java or C write them.
//!
//! One lenient reader takes them all, since files mix their habits: single quotes, comments,
//! trailing commas, no commas at all. It keeps a [`Frame`] for each open bracket and builds no
//! tree, so a file of any length streams. It starts at a line that opens a bracket, and gives way
//! to the line reader at the end of the line that closes the last.

mod frame;
mod object;
mod tokens;

use super::collector::Collector;
use super::find::{Field, Find, Standing};
use super::input::{Input, MAX_DEPTH, MAX_LINE, too_deep, too_long};
use super::options::ReadOptions;
use super::symbols::{self, LONG_RUN};
use super::words::Notes;
use frame::{Frame, Value};
use tokens::{Lexer, Token};

/// The most puzzles that wait for the end of an object, which may hold their label or solutions.
const MAX_WAITING: usize = 50_000;

/// How many puzzles gather in a plain list, where only their own notes may follow them.
const FEW: usize = 64;

pub(super) struct Nested {
    lexer: Lexer,
    /// The line itself, and then each open bracket.
    frames: Vec<Frame>,
    column: Option<String>,
    /// What the text above said of the puzzles here.
    heading: (Notes, Standing),
    /// The key under which the last object had its puzzle.
    key: Option<String>,
    finds: u64,
    /// The offset of the last line ending or puzzle.
    mark: u64,
}

impl Nested {
    pub(super) fn new(options: &ReadOptions) -> Self {
        Self {
            lexer: Lexer::default(),
            frames: Vec::new(),
            column: options.column.clone(),
            heading: (Notes::default(), Standing::Unknown),
            key: None,
            finds: 0,
            mark: 0,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.frames.is_empty()
    }

    /// A count that grows whenever a puzzle is found, even one that is not handed on yet.
    pub(super) fn finds(&self) -> u64 {
        self.finds
    }

    pub(super) fn describe(&self) -> Option<String> {
        let key =
            self.key.as_ref().map(|key| format!("JSON, key \"{}\"", symbols::excerpt(key).trim_matches('`')));
        key.or_else(|| (self.finds > 0).then(|| "bracketed lists".to_owned()))
    }

    pub(super) fn open(&mut self, heading: (Notes, Standing)) {
        self.heading = heading;
        self.frames.push(Frame::new(0, b'\n'));
        self.mark = u64::MAX;
    }

    /// Reads one token.
    pub(super) fn step(&mut self, input: &mut Input, out: &mut Collector) -> Result<(), String> {
        let (line, finds) = (input.line(), self.finds);
        let token = self.lexer.next(input)?;
        let depth = self.frames.len() - 1;
        let top = &mut self.frames[depth];
        match token {
            Token::Open(_) if depth == MAX_DEPTH => return Err(too_deep()),
            Token::Open(closer) => self.frames.push(Frame::new(line, closer)),
            Token::Close(closer) if closer == top.closer => self.close(out),
            Token::Close(closer) if depth > 0 => {
                return Err(format!(
                    "`{}` does not match the bracket opened on line {}",
                    char::from(closer),
                    top.line
                ));
            }
            Token::Key => top.set_key(line, self.lexer.text()),
            Token::Scalar => self.finds += top.add(Value::Text(line, self.lexer.text()), out),
            Token::Comma => top.comma(),
            Token::LineEnd | Token::End if depth == 0 => self.close(out),
            Token::End => {
                return Err(format!(
                    "the bracket opened on line {} is never closed: the file is truncated",
                    top.line
                ));
            }
            Token::LineEnd | Token::Close(_) | Token::Nothing => {}
        }
        // A puzzle and its solution inside a list or an object stay together until that closes.
        if self.frames.last().is_some_and(|top| top.waiting() > 2) {
            self.hand_on(out);
        }
        if token == Token::LineEnd || self.finds != finds || self.mark == u64::MAX {
            self.mark = input.offset();
        }
        if input.offset() - self.mark > MAX_LINE as u64 {
            return Err(too_long("the stretch of this line with no puzzle"));
        }
        Ok(())
    }

    fn close(&mut self, out: &mut Collector) {
        let Some(frame) = self.frames.pop() else { return };
        let is_record = self.frames.last().is_some_and(Frame::is_list);
        let value = frame.close(
            &mut object::Choice { column: self.column.as_deref(), key: &mut self.key, is_record },
            out,
        );
        match (self.frames.last_mut(), value) {
            (Some(parent), value) => self.finds += parent.add(value, out),
            (None, Value::Finds(finds)) => finds.into_iter().for_each(|find| self.emit(find, out)),
            (None, _) => {}
        }
    }

    /// Hands on the puzzles that no open object can add to, and any that have waited too long.
    fn hand_on(&mut self, out: &mut Collector) {
        let has_object = self.frames.iter().any(|frame| !frame.is_list());
        let limit = if has_object { MAX_WAITING } else { FEW };
        if self.frames.iter().map(Frame::waiting).sum::<usize>() > limit {
            self.drain(out);
        }
    }

    /// Hands on every puzzle that waits, as when a fault ends the file.
    pub(super) fn drain(&mut self, out: &mut Collector) {
        let mut outer = (Notes::default(), Standing::Unknown);
        for at in 0..self.frames.len() {
            for find in self.frames[at].drain(&mut outer) {
                self.emit(find, out);
            }
        }
    }

    fn emit(&mut self, mut find: Find, out: &mut Collector) {
        find.notes.fill_from(&self.heading.0);
        if find.standing == Standing::Unknown {
            find.standing = self.heading.1;
        }
        out.add(find);
    }
}

/// Whether `line` starts bracketed data, and is not a heading, a grid's row, or a puzzle with a
/// remark in brackets.
pub(super) fn opens(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let tuple = || {
        line.iter()
            .position(|&byte| byte == b'(')
            .filter(|&at| at == 0 || line[..at].trim_ascii_end().ends_with(b"="))
    };
    let has_code = |first: &u8| !first.is_ascii_digit() && *first != b'.';
    let bracket = memchr::memchr2(b'[', b'{', line);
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
