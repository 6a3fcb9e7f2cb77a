//! The reading of one file: it hands each stretch of text to the reader that its content calls for.

use super::block::Block;
use super::collector::Collector;
use super::input::{Input, MAX_LINE, too_long};
use super::lines::Lines;
use super::nested::{self, Nested};
use super::options::{Format, ReadOptions};
use super::xml::Xml;
use crate::puzzle::Shape;

/// The most text between two puzzles. It ends an archive that unpacks to endless blank lines.
const MAX_BARREN: u64 = 16 << 20;

pub(super) struct Parser {
    /// Only XML is read through this; the other readers take the input that it wraps.
    stream: quick_xml::Reader<Input>,
    format: Option<Format>,
    lines: Lines,
    nested: Nested,
    xml: Option<Xml>,
    /// The number of puzzles and flaws when one was last found, and the offset then.
    progress: (u64, u64),
}

impl Parser {
    pub(super) fn new(input: Input, options: &ReadOptions) -> Self {
        Self {
            stream: quick_xml::Reader::from_reader(input),
            format: options.format,
            lines: Lines::new(options),
            nested: Nested::new(options),
            xml: (options.format == Some(Format::Opensudoku)).then(Xml::default),
            progress: (0, 0),
        }
    }

    pub(super) fn input(&mut self) -> &mut Input {
        self.stream.get_mut()
    }

    pub(super) fn position(&self) -> Option<(u64, u64)> {
        self.stream.get_ref().progress()
    }

    /// Takes the fast path if the coming lines allow it.
    pub(super) fn read_plain(&mut self, out: &mut Collector, block: &mut Block, most: usize) -> bool {
        let input = self.stream.get_mut();
        let Some(layout) =
            self.lines.layout().filter(|layout| out.takes_plain() && layout.repeats_in(input.buffered()))
        else {
            return false;
        };
        if out.is_holding() {
            out.release();
            return true;
        }
        if !block.accepts(Shape::CLASSIC, false) {
            return false;
        }
        let room = most - block.len();
        let decode =
            |puzzles: &mut _, solutions: &mut _| layout.decode(input.buffered(), room, puzzles, solutions);
        let count =
            block.push_plain(out.origin(), input.line(), self.lines.label(), layout.has_solutions(), decode);
        input.advance_lines(count * layout.stride(), count);
        out.count_plain(count);
        true
    }

    /// Reads a line, a token or a tag; false once the file has ended or cannot be read further.
    pub(super) fn step(&mut self, out: &mut Collector) -> bool {
        let outcome = self.advance(out).and_then(|more| self.check_progress(out).map(|()| more));
        if outcome == Ok(true) {
            return true;
        }
        // A truncated archive also cuts short whatever was being read, and is the better reason.
        let input = self.stream.get_mut();
        match input.take_failure().map(|failure| failure.to_string()).or(outcome.err()) {
            Some(cause) => {
                self.nested.drain(out);
                out.fatal(input.line(), cause);
            }
            None => self.lines.finish(out),
        }
        false
    }

    fn advance(&mut self, out: &mut Collector) -> Result<bool, String> {
        if let Some(xml) = &mut self.xml {
            return xml.step(&mut self.stream, out);
        }
        let input = self.stream.get_mut();
        if self.nested.is_open() {
            return self.nested.step(input, out).map(|()| true);
        }
        let Some((line, _)) = input.peek_line() else { return Ok(false) };
        let is_free = self.format.is_none() && !self.lines.is_table();
        if is_free && !self.lines.has_data() && starts_xml(line) {
            self.xml = Some(Xml::default());
        } else if (self.format == Some(Format::Json) && !line.is_empty()) || (is_free && nested::opens(line))
        {
            self.nested.open(self.lines.interrupt(out));
        } else if line.len() > MAX_LINE {
            return Err(too_long("the line"));
        } else {
            self.lines.read_line(input, out)?;
        }
        Ok(true)
    }

    fn check_progress(&mut self, out: &Collector) -> Result<(), String> {
        let tally = out.tally();
        let found = tally.puzzles + tally.flaws + tally.solutions + self.nested.finds();
        let offset = self.stream.get_ref().offset();
        if found != self.progress.0 {
            self.progress = (found, offset);
        } else if offset - self.progress.1 > MAX_BARREN {
            return Err(format!("no puzzle in {} MiB of text, which is the limit", MAX_BARREN >> 20));
        }
        Ok(())
    }

    /// The format, for the summary.
    pub(super) fn describe(&self) -> String {
        let xml = self.xml.as_ref().map(|xml| xml.describe().to_owned());
        let formats: Vec<String> =
            [xml, self.lines.describe(), self.nested.describe()].into_iter().flatten().collect();
        let layers = self.stream.get_ref().layers().iter().map(|&layer| layer.to_owned());
        [formats.join(" and ")].into_iter().chain(layers).collect::<Vec<_>>().join(", ")
    }
}

fn starts_xml(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'<', b'?' | b'!', ..] => true,
        [b'<', first, ..] => first.is_ascii_alphabetic() && !line.trim_ascii_start().starts_with(b"<pre>"),
        _ => false,
    }
}
