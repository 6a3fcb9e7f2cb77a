//! A buffer over the text of one file. It counts lines, looks ahead, and knows when it would wait.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek};
use std::time::Duration;

use memchr::{memchr2, memchr2_iter};

use super::symbols;
use super::unpack::{self, Bytes};

/// The longest line, and the longest string or tag in formats that may be one line.
pub(super) const MAX_LINE: usize = 1 << 20;
/// The deepest nesting of brackets or tags.
pub(super) const MAX_DEPTH: usize = 64;
/// How long a pipe may take to send text that would change the reading of what it has sent.
pub(super) const GRACE: Duration = Duration::from_millis(40);

/// Small enough that what one read brings in is still in the cache when it is parsed.
const CHUNK: usize = 128 << 10;
const MAX_LOOKAHEAD: usize = 32 << 10;

pub(super) struct Input {
    text: Bytes,
    /// A second handle on a pipe or terminal, to ask whether a read would wait.
    live: Option<File>,
    /// A second handle on a regular file, which shares its position.
    stored: Option<File>,
    length: Option<u64>,
    layers: Vec<&'static str>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The position after the last line ending in the buffer.
    whole_lines_end: usize,
    ended: bool,
    /// Why the text ended early. It is reported once the text before it has been used.
    failure: Option<io::Error>,
    line: u64,
    after_return: bool,
    offset: u64,
    /// The offset past which [`BufRead::fill_buf`] refuses to go.
    fence: u64,
}

impl Input {
    pub(super) fn from_file(file: File) -> io::Result<Self> {
        let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        let handle = file.try_clone()?;
        let input = Self::new(Box::new(file))?;
        Ok(match length {
            Some(_) => Self { stored: Some(handle), length, ..input },
            None => Self { live: Some(handle), ..input },
        })
    }

    pub(super) fn from_memory(bytes: impl AsRef<[u8]> + Send + 'static) -> io::Result<Self> {
        let length = bytes.as_ref().len() as u64;
        let input = Self::new(Box::new(io::Cursor::new(bytes)))?;
        Ok(Self { length: input.layers.is_empty().then_some(length), ..input })
    }

    fn new(bytes: Bytes) -> io::Result<Self> {
        let (text, layers) = unpack::text_of(bytes)?;
        Ok(Self {
            text,
            live: None,
            stored: None,
            length: None,
            layers,
            buffer: vec![0; CHUNK],
            start: 0,
            end: 0,
            whole_lines_end: 0,
            ended: false,
            failure: None,
            line: 1,
            after_return: false,
            offset: 0,
            fence: u64::MAX,
        })
    }

    /// The compression and encoding that were undone.
    pub(super) fn layers(&self) -> &[&'static str] {
        &self.layers
    }

    /// The number of the line that the next byte is on.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// The number of bytes used so far.
    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// The bytes of the file that have been used, and its length, if it has one.
    pub(super) fn progress(&self) -> Option<(u64, u64)> {
        let used = if self.layers.is_empty() {
            self.offset
        } else {
            self.stored.as_ref()?.stream_position().ok()?
        };
        Some((used, self.length?))
    }

    pub(super) fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    #[inline]
    pub(super) fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads once more; false at the end.
    fn fill(&mut self) -> bool {
        if self.ended {
            return false;
        }
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.whole_lines_end = self.whole_lines_end.saturating_sub(self.start);
        self.start = 0;
        if self.buffer.len() - self.end < CHUNK / 2 {
            self.buffer.resize(self.end + CHUNK, 0);
        }
        loop {
            match self.text.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    if let Some(last) = memchr::memrchr2(b'\n', b'\r', &self.buffer[self.end..][..count]) {
                        self.whole_lines_end = self.end + last + 1;
                    }
                    self.end += count;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
            return !self.ended;
        }
    }

    fn would_wait(&self, patience: Duration) -> bool {
        !self.ended && self.live.as_ref().is_some_and(|file| !has_input(file, patience))
    }

    /// Whether the next line, or the end, is here or arrives within `patience`.
    #[inline]
    pub(super) fn line_is_ready(&mut self, patience: Duration) -> bool {
        loop {
            self.finish_line_ending();
            if self.start < self.whole_lines_end || self.ended || self.end - self.start > MAX_LINE {
                return true;
            }
            if self.would_wait(patience) {
                return false;
            }
            self.fill();
        }
    }

    /// Drops the second half of a CRLF whose halves arrived apart.
    #[inline]
    fn finish_line_ending(&mut self) {
        if self.after_return && self.buffered().first() == Some(&b'\n') {
            self.advance(1);
        }
    }

    /// The next line and its ending, which is empty at the end of the text. Of a line longer than
    /// [`MAX_LINE`] it may give only that much and a little more.
    pub(super) fn peek_line(&mut self) -> Option<(&[u8], &[u8])> {
        loop {
            self.finish_line_ending();
            if self.start < self.whole_lines_end || self.end - self.start > MAX_LINE || !self.fill() {
                break;
            }
        }
        let text = self.buffered();
        match memchr2(b'\n', b'\r', text) {
            Some(at) => Some((&text[..at], &text[at..at + 1 + usize::from(text[at..].starts_with(b"\r\n"))])),
            None => (!text.is_empty() && self.failure.is_none()).then_some((text, &[])),
        }
    }

    /// Up to `most` of the coming lines, without using them up. It waits for the first only if `wait`.
    pub(super) fn lines_ahead(&mut self, most: usize, wait: bool) -> Vec<String> {
        if wait {
            self.peek_line();
        }
        let has_enough = |text: &[u8]| {
            text.len() >= MAX_LOOKAHEAD || memchr2_iter(b'\n', b'\r', text).nth(2 * most).is_some()
        };
        while !has_enough(self.buffered()) && !self.would_wait(GRACE) && self.fill() {}
        self.finish_line_ending();
        let end = if self.ended { self.end } else { self.whole_lines_end.max(self.start) };
        let mut text = &self.buffer[self.start..end.min(self.start + MAX_LOOKAHEAD)];
        let mut lines = Vec::new();
        while lines.len() < most && !text.is_empty() {
            let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
            let mut folded = String::new();
            symbols::fold(line, &mut folded);
            lines.push(folded);
            text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        }
        lines
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        if self.start == self.end {
            self.fill();
        }
        self.buffered().first().copied()
    }

    /// Whether the text goes on with `prefix`. It waits only while that is still possible.
    pub(super) fn starts_with(&mut self, prefix: &[u8]) -> bool {
        while self.end - self.start < prefix.len() && prefix.starts_with(self.buffered()) && self.fill() {}
        self.buffered().starts_with(prefix)
    }

    /// Uses up `count` buffered bytes of any kind.
    #[inline]
    pub(super) fn advance(&mut self, count: usize) {
        for &byte in &self.buffer[self.start..][..count] {
            self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
            self.after_return = byte == b'\r';
        }
        self.start += count;
        self.offset += count as u64;
    }

    /// Uses up `count` buffered bytes that are known to hold `lines` line endings.
    #[inline]
    pub(super) fn advance_lines(&mut self, count: usize, lines: usize) {
        if count > 0 {
            self.start += count;
            self.offset += count as u64;
            self.line += lines as u64;
            self.after_return = self.buffer[self.start - 1] == b'\r';
        }
    }

    /// Lets a reader that uses [`BufRead`] take up to [`MAX_LINE`] more bytes.
    pub(super) fn move_fence(&mut self) {
        self.fence = self.offset + MAX_LINE as u64;
    }
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.offset > self.fence {
            return Err(io::Error::other(too_long("a tag or text")));
        }
        self.peek();
        Ok(self.buffered())
    }

    fn consume(&mut self, count: usize) {
        self.advance(count);
    }
}

pub(super) fn too_long(what: &str) -> String {
    format!("{what} is longer than the limit of {} MiB", MAX_LINE >> 20)
}

pub(super) fn too_deep() -> String {
    format!("the nesting is deeper than the limit of {MAX_DEPTH} levels")
}

#[cfg(unix)]
fn has_input(file: &File, patience: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let patience = Timespec::try_from(patience).unwrap_or_default();
    let mut watched = [PollFd::new(file, PollFlags::IN)];
    // macOS cannot poll a terminal, and says so with NVAL.
    poll(&mut watched, Some(&patience)).is_ok()
        && watched[0].revents().intersects(PollFlags::IN | PollFlags::HUP)
}

/// With no way to ask, assume a wait: puzzles are then handed on early, never late.
#[cfg(not(unix))]
fn has_input(_file: &File, _patience: Duration) -> bool {
    false
}
