//! The tokens that JSON, Python, numpy and C-like lists have in common.

use crate::formats::input::{Input, MAX_LINE, too_long};
use crate::formats::symbols;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A bracket, and the one that will close it.
    Open(u8),
    Close(u8),
    /// A string, a number or a name, whose text the lexer holds.
    Scalar,
    /// A name before `:` or `=`.
    Key,
    Comma,
    LineEnd,
    /// Space, a comment, or the name of a function.
    Nothing,
    End,
}

#[derive(Default)]
pub(super) struct Lexer {
    bytes: Vec<u8>,
    text: String,
}

impl Lexer {
    /// The text of the last scalar or key.
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn next(&mut self, input: &mut Input) -> Result<Token, String> {
        self.bytes.clear();
        self.take_while(input, |byte| byte == b' ' || byte == b'\t')?;
        self.bytes.clear();
        let Some(byte) = input.peek() else { return Ok(Token::End) };
        let token = match byte {
            b'[' => Token::Open(b']'),
            b'{' => Token::Open(b'}'),
            b'(' => Token::Open(b')'),
            b']' | b'}' | b')' => Token::Close(byte),
            b',' | b';' => Token::Comma,
            b'\n' | b'\r' => Token::LineEnd,
            b':' | b'=' => Token::Nothing,
            b'"' | b'\'' => return self.string(input, byte).and_then(|()| self.scalar_or_key(input)),
            _ if byte == b'#' || input.starts_with(b"//") => {
                return self
                    .take_while(input, |byte| byte != b'\n' && byte != b'\r')
                    .map(|()| Token::Nothing);
            }
            _ if input.starts_with(b"/*") => {
                return self.take_until(input, b"*/", true).map(|()| Token::Nothing);
            }
            _ => return self.word(input),
        };
        input.advance(1);
        Ok(token)
    }

    fn word(&mut self, input: &mut Input) -> Result<Token, String> {
        let in_word = |byte: u8| {
            !matches!(
                byte,
                b' ' | b'\t'
                    | b'\r'
                    | b'\n'
                    | b','
                    | b';'
                    | b':'
                    | b'='
                    | b'"'
                    | b'\''
                    | b'['
                    | b']'
                    | b'{'
                    | b'}'
                    | b'('
                    | b')'
            )
        };
        self.take_while(input, in_word)?;
        match input.peek() {
            Some(b'(') => Ok(Token::Nothing),
            // The prefix of a Python string, or else a word with an apostrophe.
            Some(b'"' | b'\'') if self.bytes.len() == 1 => Ok(Token::Nothing),
            Some(b'\'') => {
                input.advance(1);
                Ok(Token::Nothing)
            }
            _ => self.scalar_or_key(input),
        }
    }

    fn scalar_or_key(&mut self, input: &mut Input) -> Result<Token, String> {
        self.text.clear();
        symbols::fold(&self.bytes, &mut self.text);
        self.take_while(input, |byte| byte == b' ' || byte == b'\t')?;
        Ok(if matches!(input.peek(), Some(b':' | b'=')) { Token::Key } else { Token::Scalar })
    }

    fn string(&mut self, input: &mut Input, quote: u8) -> Result<(), String> {
        if input.starts_with(&[quote; 3]) {
            input.advance(3);
            return self.take_until(input, &[quote; 3], false);
        }
        input.advance(1);
        loop {
            self.take_while(input, |byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r'))?;
            match input.peek() {
                Some(b'\\') => self.escape(input),
                Some(byte) if byte == quote => {
                    input.advance(1);
                    break Ok(());
                }
                _ => {
                    break Err(
                        "a string is not closed: the file is truncated or a quote is missing".to_owned()
                    );
                }
            }
        }
    }

    fn escape(&mut self, input: &mut Input) {
        let mut take = || input.peek().inspect(|_| input.advance(1));
        take();
        match take() {
            Some(b'n' | b'\n') => self.bytes.push(b'\n'),
            Some(b't' | b'r') => self.bytes.push(b' '),
            Some(b'u') => {
                let code = (0..4).try_fold(0, |code, _| Some(code * 16 + char::from(take()?).to_digit(16)?));
                let character = code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
                self.bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            }
            other => self.bytes.extend(other),
        }
    }

    /// Takes the text before `end`, and drops `end`.
    fn take_until(&mut self, input: &mut Input, end: &[u8], is_comment: bool) -> Result<(), String> {
        loop {
            self.take_while(input, |byte| byte != end[0])?;
            if input.starts_with(end) {
                input.advance(end.len());
                return Ok(());
            }
            let what = if is_comment { "a comment" } else { "a string" };
            self.bytes
                .push(input.peek().ok_or_else(|| format!("{what} is not closed: the file is truncated"))?);
            input.advance(1);
        }
    }

    #[inline]
    fn take_while(&mut self, input: &mut Input, belongs: impl Fn(u8) -> bool) -> Result<(), String> {
        while input.peek().is_some() {
            let text = input.buffered();
            let end = text.iter().position(|&byte| !belongs(byte));
            self.bytes.extend_from_slice(&text[..end.unwrap_or(text.len())]);
            input.advance(end.unwrap_or(text.len()));
            if self.bytes.len() > MAX_LINE {
                return Err(too_long("a value on the line"));
            }
            if end.is_some() {
                break;
            }
        }
        Ok(())
    }
}
