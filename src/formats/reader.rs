//! The stream of blocks: it moves through the files, and stops at flaws or counts them.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::binary::Numbers;
use super::block::Block;
use super::fast::Pattern;
use super::found::{Entry, Event, Findings, Found, Parser, Standing};
use super::input::Fatal;
use super::layout::Layout;
use super::options::ReadOptions;
use super::pairing::Pairing;
use super::parts::{Opened, Part};
use super::summary::Summary;
use super::validate::Validator;
use super::{repair, variant};
use crate::base::error::ReadError;
use crate::puzzle::Shape;

/// The most lines that the parser reads before the fast path is tried again.
const MAX_BACKOFF: u64 = 256;

type Result<T> = std::result::Result<T, ReadError>;

/// The file being read.
struct Open {
    parser: Box<dyn Parser>,
    validator: Validator,
    /// The line of the last record; 0 if there is none.
    last_line: u64,
    pattern: Option<Pattern>,
    /// The line at which a pattern is next learned, and how far off the one after will be.
    backoff: (u64, u64),
}

/// The puzzles of one input as a stream of [`Block`]s, in constant memory.
///
/// A block holds what has arrived, so a puzzle typed into a pipe is seen at once. The puzzles before
/// a fault come first, then the error, and then the end.
pub struct Reader {
    block_size: usize,
    spare: Block,
    /// A dataset in memory, in place of any parts, and how many of its puzzles have been handed on.
    stored: Option<(Arc<Vec<Block>>, usize)>,
    parts: std::vec::IntoIter<Part>,
    file: Option<Box<Open>>,
    options: ReadOptions,
    findings: Findings,
    pairing: Pairing,
    summary: Summary,
    /// Whether puzzles are handed on while a pipe pauses.
    is_prompt: bool,
    progress: Option<(u64, u64)>,
    has_failed: bool,
}

impl Iterator for Reader {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let mut block = std::mem::take(&mut self.spare);
        block.clear();
        if let Err(error) = (!self.has_failed).then(|| self.fill(&mut block))? {
            self.has_failed = true;
            return Some(Err(error));
        }
        self.summary.count(&block);
        self.progress = self.file.as_mut().and_then(|file| file.parser.input().progress());
        (block.len() > 0).then_some(Ok(block))
    }
}

impl Reader {
    /// A reader of one part, or of the parts of the folder with this name.
    pub(super) fn new(folder: Option<String>, parts: Vec<Part>, options: &ReadOptions) -> Self {
        let (is_folder, are_boxes_given) = (folder.is_some(), options.boxes.is_some());
        let name = folder.or_else(|| Some(parts.first()?.origin.name.clone())).unwrap_or_default();
        Self {
            block_size: 4096,
            spare: Block::default(),
            stored: None,
            parts: parts.into_iter(),
            file: None,
            options: options.clone(),
            findings: Findings::default(),
            pairing: Pairing::default(),
            summary: Summary { name, is_folder, are_boxes_given, ..Summary::default() },
            is_prompt: true,
            progress: None,
            has_failed: false,
        }
    }

    pub(super) fn of_blocks(name: &str, blocks: Arc<Vec<Block>>) -> Self {
        let mut reader = Self::new(None, Vec::new(), &ReadOptions::default());
        (reader.summary.name, reader.summary.are_boxes_given) = (name.to_owned(), true);
        Self { stored: Some((blocks, 0)), ..reader }
    }

    /// A reader of the contents of a file, compressed or not.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Self {
        Self::new(None, vec![Part::in_memory("input", bytes.into())], options)
    }

    /// Sets the most puzzles in each of the coming blocks. It starts at 4096.
    pub fn set_block_size(&mut self, puzzles: usize) {
        self.block_size = puzzles.max(1);
    }

    /// Makes it wait for a slow pipe however long that takes, so that no solution or label comes
    /// too late for its puzzle.
    pub(crate) fn wait_for_pipes(&mut self) {
        self.is_prompt = false;
    }

    /// Makes the blocks bring the other columns of their puzzles, which is slower.
    pub(crate) fn keep_columns(&mut self, keep: bool) {
        self.findings.keeps_columns = keep;
    }

    /// Takes a block back, so that the next one needs no new memory.
    pub(crate) fn reuse(&mut self, block: Block) {
        self.spare = block;
    }

    /// How far the reading is, and out of how much, in bytes, files or puzzles. A pipe does not tell.
    pub fn progress(&self) -> Option<(u64, u64)> {
        let done = self.summary.files + self.summary.barren_files.count;
        let left = self.parts.len() as u64 + u64::from(self.file.is_some());
        match &self.stored {
            Some((blocks, done)) => Some((*done as u64, blocks.iter().map(Block::len).sum::<usize>() as u64)),
            None if self.file.is_some() && !self.summary.is_folder => self.progress,
            None => Some((done, done + left)),
        }
    }

    /// What was read and what was left out, for the user once the reading is done.
    pub fn summary(&self) -> String {
        let layout = self.file.as_ref().map(|file| file.parser.describe());
        self.summary.text(layout, &self.findings, &self.pairing)
    }

    fn fill(&mut self, block: &mut Block) -> Result<()> {
        if let Some((blocks, done)) = &mut self.stored {
            let mut start = *done;
            for stored in blocks.iter() {
                if start < stored.len() {
                    (start..stored.len())
                        .take(self.block_size)
                        .for_each(|at| block.copy(stored, at, stored.record(at)));
                    break;
                }
                start -= stored.len();
            }
            *done += block.len();
            return Ok(());
        }
        let mut is_paused = false;
        loop {
            let has_room = |block: &Block| block.len() < self.block_size;
            let fits = |block: &Block, next: &Entry| {
                has_room(block) && block.accepts(next.shape, next.marks.is_some())
            };
            while let Some(entry) = self.pairing.ready.pop_front_if(|next| fits(block, next)) {
                block.push_entry(entry);
            }
            let stops = is_paused || self.pairing.error.is_some();
            if !has_room(block) || !self.pairing.ready.is_empty() || (stops && block.len() > 0) {
                return Ok(());
            }
            if let Some(error) = self.pairing.error.take() {
                return Err(ReadError(error));
            }
            let Some(file) = &mut self.file else {
                if let Some(part) = self.parts.next() {
                    self.start(part);
                } else if !self.pairing.finish() {
                    return self.check_not_empty(block);
                }
                continue;
            };
            let input = file.parser.input();
            is_paused = self.is_prompt
                && !is_paused
                && !input.arrives(input.place, Duration::ZERO)
                && self.pairing.patience().is_none_or(|patience| !input.arrives(input.place, patience));
            if is_paused {
                self.pairing.hand_on_early();
            } else if !self.read_fast(block) {
                self.read_on();
            }
        }
    }

    fn start(&mut self, part: Part) {
        let (origin, opened) = part.open(Numbers::AsGrids);
        let sniffed = match opened {
            Ok(Opened::Text(mut input)) => Ok((Layout::sniff(&mut input, &self.options), *input)),
            Ok(Opened::Archive(members)) => {
                self.summary.is_folder = true;
                return self.parts = Vec::from_iter(members.into_iter().chain(&mut self.parts)).into_iter();
            }
            Err(error) => Err(error),
        };
        let fault = match sniffed {
            Ok((Ok(layout), input)) => {
                let (parser, validator) =
                    (layout.parser(input, &self.options), Validator::new(origin, &self.options));
                return self.file =
                    Some(Box::new(Open { parser, validator, last_line: 0, pattern: None, backoff: (0, 1) }));
            }
            Ok((Err(fault), input)) => origin.at(fault.line, &input.failure.unwrap_or(fault.cause)),
            Err(error) if self.summary.is_folder && error.kind() == io::ErrorKind::Unsupported => {
                return self.summary.barren_files.add(origin.name);
            }
            Err(error) => origin.at(0, &error.to_string()),
        };
        self.pairing.fail(fault);
    }

    /// Takes the fast path; false if there is none.
    fn read_fast(&mut self, block: &mut Block) -> bool {
        let Some(Open { parser, validator, pattern: Some(pattern), last_line, backoff }) =
            self.file.as_deref_mut()
        else {
            return false;
        };
        let (input, room) = (parser.input(), self.block_size - block.len());
        // The puzzle that waits goes first, once it is sure that no solution or label follows it.
        if self.pairing.before_bypass().is_some() {
            return pattern.read(input.buffered(), 1, &mut Block::default()).0 > 0 && self.pairing.finish();
        }
        if !block.accepts(Shape::CLASSIC, false) {
            return false;
        }
        let (count, length) = pattern.read(input.buffered(), room, block);
        block.seal(&validator.origin, input.place.line, count);
        input.skip(length, count as u64);
        input.note_puzzle();
        if count > 0 {
            (*last_line, *backoff) = (input.place.line - 1, (0, if count > 4 { 1 } else { backoff.1 }));
        }
        parser.skipped(count as u64);
        self.pairing.lone += count as u64;
        count > 0
    }

    /// Lets the parser read on, and passes what it finds through the repairs and the validator.
    fn read_on(&mut self) {
        let Some(mut file) = self.file.take() else { return };
        let input = file.parser.input();
        // A comment may say something of the one line after it, so a pattern is learned from a second.
        let (start, rest) = (input.place, input.buffered());
        let is_due = start.line == file.last_line + 1 && file.validator.takes_classic();
        let sample = (is_due && start.line >= file.backoff.0).then(|| rest[..rest.len().min(512)].to_vec());
        let outcome = file.parser.read(&mut self.findings);
        let mut events = std::mem::take(&mut self.findings.events);
        let is_one_record = events.len() == 1;
        for event in events.drain(..) {
            match event {
                Event::Record(record) => self.accept(record, &mut file),
                Event::Notes(notes) => self.pairing.annotate(&notes),
                Event::Unsolvable => self.pairing.excuse(),
                Event::Variant(sign) => {
                    self.pairing.refuse_variant(file.validator.origin.at(sign.line, &sign.cause))
                }
            }
        }
        self.findings.events = events;
        let (input, origin) = (file.parser.input(), &file.validator.origin);
        file.pattern = None;
        if let Some(sample) = sample.filter(|_| is_one_record && input.place.line == start.line + 1) {
            file.backoff = (start.line + file.backoff.1, (2 * file.backoff.1).min(MAX_BACKOFF));
            let entry = self.pairing.before_bypass().filter(|entry| entry.line == start.line);
            let line = sample.get(..(input.place.offset - start.offset) as usize);
            file.pattern = entry.zip(line).and_then(|(entry, line)| Pattern::learn(line, entry));
        }
        // A truncated archive also cuts short whatever was being read, and is the better reason.
        let failure = input.failure.take_if(|_| !matches!(outcome, Ok(true)));
        match failure.map_or(outcome, |cause| Err(Fatal { line: input.place.line, cause })) {
            Ok(true) => self.file = Some(file),
            Ok(false) if file.last_line == 0 => self.summary.barren_files.add(origin.name.clone()),
            Ok(false) => self.summary.add_file(file.parser.describe(), &file.parser.input().layers),
            Err(fault) => self.pairing.fail(origin.at(fault.line, &fault.cause)),
        }
    }

    fn accept(&mut self, mut record: Found, file: &mut Open) {
        file.last_line = record.line.max(1);
        file.parser.input().note_puzzle();
        repair::restore_zeros(&mut record, &mut self.findings);
        if let Some(pieces) = repair::unglue(&record, self.options.size, &mut self.findings) {
            return pieces.into_iter().for_each(|piece| self.accept(piece, file));
        }
        let line = record.line;
        if record.standing != Standing::Puzzle && variant::is_region_map(record.puzzle.symbols()) {
            let cause = variant::refusal("this grid is a map of regions");
            return self.pairing.refuse_variant(file.validator.origin.at(line, &cause));
        }
        match file.validator.check(record).map_err(|cause| file.validator.origin.at(line, &cause)) {
            _ if self.pairing.error.is_some() => {}
            Ok(entry) => {
                if entry.solution.as_ref().is_some_and(|solution| solution.contains(&0)) {
                    self.findings.count_repair("given solution", "malformed");
                }
                self.pairing.push(entry);
            }
            Err(message) if self.options.skip_bad => {
                self.pairing.push_flaw();
                self.summary.skipped.add(message);
            }
            Err(message) => self.pairing.fail(message),
        }
    }

    fn check_not_empty(&self, block: &Block) -> Result<()> {
        if self.summary.puzzles > 0 || block.len() > 0 {
            return Ok(());
        }
        let format = self.options.format.map(|_| " in the format that --format names");
        let column = self.options.column.as_ref().map(|column| format!(" in column \"{column}\""));
        let place = column.as_deref().or(format).unwrap_or_default();
        Err(ReadError(format!("{}: no puzzle found{place}{}", self.summary.name, self.summary.left_out())))
    }
}
