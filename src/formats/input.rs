//! A buffer over the text of one file. It counts lines, looks ahead, and knows when it would wait.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek};
use std::time::Duration;

use super::binary::Bytes;
use super::symbols;
use super::unpack::Contents;

/// The longest line, and the longest string or tag in formats that may be one line.
pub(super) const MAX_LINE: usize = 1 << 20;
/// The deepest nesting of brackets, tags or folders.
pub(super) const MAX_DEPTH: usize = 64;
/// How long to wait on a pipe for text that may never come, but would change the reading.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);

/// The most text between two puzzles. It ends an archive that unpacks to endless blank lines.
const MAX_BARREN: u64 = 16 << 20;
const MAX_LOOKAHEAD: u64 = 64 << 10;
/// Small enough that what one read brings in is still in the cache when it is parsed.
const CHUNK: usize = 128 << 10;

/// A fault after which nothing can be trusted, so that `--skip-bad` cannot go on.
pub(super) struct Fatal {
    pub(super) line: u64,
    pub(super) cause: String,
}

pub(super) fn fatal<T>(line: u64, cause: impl Into<String>) -> Result<T, Fatal> {
    Err(Fatal { line, cause: cause.into() })
}

/// A place in the text, at or after the reading position.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) offset: u64,
    pub(super) line: u64,
    after_return: bool,
}

/// A line, with look-alike characters replaced by ASCII.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) number: u64,
    pub(super) text: String,
    /// Empty if the file ends first.
    pub(super) ending: &'static str,
}

pub(super) struct Input {
    text: Bytes,
    file: Option<File>,
    length: Option<u64>,
    pub(super) layers: Vec<&'static str>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The reading position.
    pub(super) place: Place,
    has_ended: bool,
    /// Why the text ended early. It is reported once the text before it has been used.
    pub(super) failure: Option<String>,
    last_puzzle: u64,
    /// The offset past which [`BufRead::fill_buf`] refuses to go.
    fence: u64,
}

impl Input {
    /// The contents must have been unpacked.
    pub(super) fn new(Contents { bytes: text, file, length, layers }: Contents) -> Self {
        Self {
            text,
            file,
            length,
            layers,
            buffer: vec![0; CHUNK],
            start: 0,
            end: 0,
            place: Place { offset: 0, line: 1, after_return: false },
            has_ended: false,
            failure: None,
            last_puzzle: 0,
            fence: u64::MAX,
        }
    }

    /// The bytes of the file that have been used, and its length, if it has one.
    pub(super) fn progress(&self) -> Option<(u64, u64)> {
        let is_packed = !self.layers.is_empty();
        let used = if is_packed { self.file.as_ref()?.stream_position().ok()? } else { self.place.offset };
        Some((used, self.length?))
    }

    /// Restarts the count of text with no puzzle.
    pub(super) fn note_puzzle(&mut self) {
        self.last_puzzle = self.place.offset;
    }

    #[inline]
    pub(super) fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads once more; false at the end.
    pub(super) fn fill(&mut self) -> bool {
        if !self.has_ended && self.place.offset - self.last_puzzle > MAX_BARREN {
            let cause = format!("no puzzle in {} MiB of text, which is the limit", MAX_BARREN >> 20);
            (self.has_ended, self.failure) = (true, Some(cause));
        }
        if self.has_ended {
            return false;
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.buffer.len() - self.end < CHUNK / 2 {
            self.buffer.resize(self.end + CHUNK, 0);
        }
        match self.text.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.has_ended = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.has_ended, self.failure) = (true, Some(error.to_string())),
        }
        !self.has_ended
    }

    /// Where the line at `place` starts among the buffered bytes, and its length if it has ended.
    #[inline]
    fn locate(&self, place: Place) -> (usize, Option<usize>) {
        let mut start = (place.offset - self.place.offset) as usize;
        // The halves of a CRLF may arrive apart.
        start += usize::from(place.after_return && self.buffered().get(start) == Some(&b'\n'));
        (start, memchr::memchr2(b'\n', b'\r', &self.buffered()[start..]))
    }

    /// Whether the line at `place`, or the end, is here or arrives within `patience`.
    pub(super) fn arrives(&mut self, place: Place, patience: Duration) -> bool {
        while let Some(pipe) = self.file.as_ref().filter(|_| self.length.is_none() && !self.has_ended)
            && self.locate(place).1.is_none()
            && self.buffered().len() <= MAX_LINE
        {
            if !has_input(pipe, patience) {
                return false;
            }
            self.fill();
        }
        true
    }

    /// The line at `place`, which moves past it. Of one longer than [`MAX_LINE`] it may give only
    /// a little more than that.
    pub(super) fn line_at(&mut self, place: &mut Place) -> Option<Line> {
        let (start, length) = loop {
            match self.locate(*place) {
                (start, None) if self.buffered().len() - start <= MAX_LINE && self.fill() => {}
                found => break found,
            }
        };
        let rest = &self.buffered()[start..];
        if length.is_none() && (rest.is_empty() || self.failure.is_some()) {
            return None;
        }
        let (text, after) = rest.split_at(length.unwrap_or(rest.len()));
        let ending =
            ["\r\n", "\r", "\n", ""].into_iter().find(|ending| after.starts_with(ending.as_bytes()))?;
        let number = place.line;
        *place = Place {
            offset: self.place.offset + (start + text.len() + ending.len()) as u64,
            line: number + u64::from(!ending.is_empty()),
            after_return: ending == "\r",
        };
        // DOS ends a file with this character.
        let text = text.strip_suffix(b"\x1a").unwrap_or(text);
        Some(Line { number, text: symbols::fold(text).into_owned(), ending })
    }

    /// Fails if the text up to `place` is too long for one line.
    pub(super) fn check_line(&self, place: Place) -> Result<(), Fatal> {
        let is_too_long = place.offset - self.place.offset > MAX_LINE as u64;
        if is_too_long { fatal(self.place.line, too_long("the line")) } else { Ok(()) }
    }

    /// The lines from `place` on, as far as they are near and do not keep a pipe's reader waiting.
    pub(super) fn lines_ahead(&mut self, mut place: Place) -> impl Iterator<Item = String> {
        let limit = place.offset + MAX_LOOKAHEAD;
        std::iter::from_fn(move || {
            let is_there = place.offset < limit && self.arrives(place, PATIENCE);
            Some(is_there.then(|| self.line_at(&mut place))??.text)
        })
    }

    /// Uses up the text before `place`.
    #[inline]
    pub(super) fn skip_to(&mut self, place: Place) {
        self.start += (place.offset - self.place.offset) as usize;
        self.place = place;
    }

    /// Uses up `count` buffered bytes that are known to hold `lines` line endings.
    #[inline]
    pub(super) fn skip(&mut self, count: usize, lines: u64) {
        let after_return =
            self.buffered()[..count].last().map_or(self.place.after_return, |&last| last == b'\r');
        self.skip_to(Place {
            offset: self.place.offset + count as u64,
            line: self.place.line + lines,
            after_return,
        });
    }

    /// Lets a reader that uses [`BufRead`] take up to [`MAX_LINE`] more bytes.
    pub(super) fn move_fence(&mut self) {
        self.fence = self.place.offset + MAX_LINE as u64;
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
        if self.place.offset > self.fence {
            return Err(io::Error::other(too_long("a tag or text")));
        }
        while self.buffered().is_empty() && self.fill() {}
        Ok(self.buffered())
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        let text = &self.buffered()[..count];
        let after_return = |at: usize| if at == 0 { self.place.after_return } else { text[at - 1] == b'\r' };
        let endings = memchr::memchr2_iter(b'\n', b'\r', text);
        self.skip(count, endings.filter(|&at| text[at] == b'\r' || !after_return(at)).count() as u64);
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

/// With no way to ask, puzzles are handed on at once, and text that could change the reading is
/// awaited from anything but a terminal.
#[cfg(not(unix))]
fn has_input(file: &File, patience: Duration) -> bool {
    patience == PATIENCE && !io::IsTerminal::is_terminal(file)
}
