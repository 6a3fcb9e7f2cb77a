//! The stream of blocks: it moves through the files, and stops at flaws or counts them.

use std::fmt::Write;
use std::io;
use std::sync::Arc;

use super::block::Block;
use super::collector::{Collector, Event, Flaw, Tally};
use super::find::Origin;
use super::input::Input;
use super::options::ReadOptions;
use super::parser::Parser;
use crate::base::error::ReadError;
use crate::base::text::{counted, thousands};
use crate::puzzle::Shape;

/// How many of the puzzles or files left out the summary names.
const MAX_NAMED: usize = 20;

type Result<T> = std::result::Result<T, ReadError>;

/// One file of a source, to be opened when its turn comes.
pub(super) struct Part {
    pub(super) origin: Origin,
    pub(super) open: Box<dyn FnOnce() -> io::Result<Input> + Send>,
}

impl Part {
    pub(super) fn in_memory(origin: Origin, bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self { origin, open: Box::new(|| Input::from_memory(bytes)) }
    }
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
    name: String,
    is_folder: bool,
    parts: std::vec::IntoIter<Part>,
    /// The file being read, and the tally when it began.
    parser: Option<(Parser, Tally)>,
    collector: Collector,
    /// What the files that have ended turned out to be.
    formats: Vec<String>,
    files: u64,
    barren_files: Vec<String>,
    shapes: Vec<Shape>,
    has_marks: bool,
    skipped: Vec<String>,
    has_failed: bool,
}

impl Iterator for Reader {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        let mut block = std::mem::take(&mut self.spare);
        self.read(&mut block, self.block_size).map(|has_puzzles| has_puzzles.then_some(block)).transpose()
    }
}

impl Reader {
    /// A reader of one part, or of the parts of the folder with this name.
    pub(super) fn new(folder: Option<String>, parts: Vec<Part>, options: &ReadOptions) -> Self {
        Self {
            block_size: 4096,
            spare: Block::default(),
            stored: None,
            is_folder: folder.is_some(),
            name: folder.or_else(|| Some(parts.first()?.origin.name.clone())).unwrap_or_default(),
            parts: parts.into_iter(),
            parser: None,
            collector: Collector::new(options),
            formats: Vec::new(),
            files: 0,
            barren_files: Vec::new(),
            shapes: Vec::new(),
            has_marks: false,
            skipped: Vec::new(),
            has_failed: false,
        }
    }

    pub(super) fn of_blocks(name: &str, blocks: Arc<Vec<Block>>) -> Self {
        let empty = Self::new(None, Vec::new(), &ReadOptions::default());
        Self { name: name.to_owned(), stored: Some((blocks, 0)), ..empty }
    }

    /// A reader of the contents of a file, compressed or not.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Self {
        let origin = Origin { name: "input".to_owned(), ..Origin::default() };
        Self::new(None, vec![Part::in_memory(origin, bytes.into())], options)
    }

    /// Sets the most puzzles in each of the coming blocks. It starts at 4096.
    pub fn set_block_size(&mut self, puzzles: usize) {
        self.block_size = puzzles.max(1);
    }

    /// Takes a block back, so that the next one needs no new memory.
    pub(crate) fn reuse(&mut self, block: Block) {
        self.spare = block;
    }

    fn read(&mut self, block: &mut Block, most: usize) -> Result<bool> {
        block.clear();
        if self.has_failed {
            return Ok(false);
        }
        self.fill(block, most).inspect_err(|_| self.has_failed = true)?;
        let puzzles = block.puzzles();
        if !puzzles.is_empty() && !self.shapes.contains(&puzzles.shape()) {
            self.shapes.push(puzzles.shape());
        }
        self.has_marks |= puzzles.has_marks();
        Ok(!puzzles.is_empty())
    }

    fn fill(&mut self, block: &mut Block, most: usize) -> Result<()> {
        if let Some((blocks, done)) = &mut self.stored {
            let mut start = *done;
            for stored in blocks.iter() {
                if start < stored.len() {
                    block.append(stored, start..stored.len().min(start.saturating_add(most)));
                    break;
                }
                start -= stored.len();
            }
            *done += block.len();
            return Ok(());
        }
        loop {
            self.take_ready(block, most)?;
            if block.len() == most || self.collector.has_ready() {
                return Ok(());
            }
            let Some((parser, _)) = &mut self.parser else {
                match self.parts.next() {
                    Some(part) => self.start(part),
                    None if self.collector.is_holding() => self.collector.release(),
                    None => return self.check_not_empty(),
                }
                continue;
            };
            let has_puzzles = block.len() > 0 || self.collector.is_holding();
            if has_puzzles && !parser.input().line_is_ready(self.collector.patience()) {
                self.collector.release();
                return self.take_ready(block, most);
            }
            if !parser.read_plain(&mut self.collector, block, most) && !parser.step(&mut self.collector) {
                self.finish_file();
            }
        }
    }

    /// Moves puzzles into `block` until it is full, or the next is of another kind or is a flaw.
    fn take_ready(&mut self, block: &mut Block, most: usize) -> Result<()> {
        let skip_bad = self.collector.options().skip_bad;
        let fits = |block: &Block, (_, event): &Event| match event {
            Ok(entry) => block.len() < most && block.accepts(entry.shape, entry.marks.is_some()),
            Err(flaw) => block.len() == 0 || (skip_bad && !flaw.is_fatal),
        };
        while let Some((origin, event)) = self.collector.next_if(|event| fits(block, event)) {
            match event {
                Ok(entry) => block.push(&origin, entry),
                Err(flaw) if flaw.is_fatal || !skip_bad => return Err(ReadError(describe(&origin, &flaw))),
                Err(flaw) if self.skipped.len() < MAX_NAMED => self.skipped.push(describe(&origin, &flaw)),
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn start(&mut self, part: Part) {
        self.collector.start_file(part.origin);
        match (part.open)() {
            Ok(input) => {
                self.parser = Some((Parser::new(input, self.collector.options()), self.collector.tally()))
            }
            Err(error) if self.is_folder && error.kind() == io::ErrorKind::Unsupported => {
                self.barren_files.push(self.collector.origin().name.clone());
            }
            Err(error) => self.collector.fatal(0, error.to_string()),
        }
    }

    fn finish_file(&mut self) {
        let Some((parser, before)) = self.parser.take() else { return };
        if self.collector.tally() == before {
            return self.barren_files.push(self.collector.origin().name.clone());
        }
        self.files += 1;
        let format = parser.describe();
        if !self.formats.contains(&format) {
            self.formats.push(format);
        }
    }

    fn check_not_empty(&self) -> Result<()> {
        if self.collector.tally().puzzles > 0 {
            return Ok(());
        }
        let options = self.collector.options();
        let format = options.format.map(|_| " in the format that --format names");
        let column = options.column.as_ref().map(|column| format!(" in column \"{column}\""));
        Err(ReadError(format!(
            "{}: no puzzle found{}{}",
            self.name,
            column.as_deref().or(format).unwrap_or_default(),
            self.left_out()
        )))
    }

    /// How far the reading is, and out of how much, in bytes, files or puzzles. A pipe does not tell.
    pub fn progress(&self) -> Option<(u64, u64)> {
        if let Some((blocks, done)) = &self.stored {
            return Some((*done as u64, blocks.iter().map(Block::len).sum::<usize>() as u64));
        }
        let done = self.files + self.barren_files.len() as u64;
        let left = self.parts.len() as u64 + u64::from(self.parser.is_some());
        match &self.parser {
            Some((parser, _)) if !self.is_folder => parser.position(),
            _ => Some((done, done + left)),
        }
    }

    /// What was read and what was left out, for the user once the reading is done.
    pub fn summary(&self) -> String {
        if let Some((_, done)) = self.stored {
            return format!("{}: {}", self.name, counted(done as u64, "puzzle"));
        }
        let tally = self.collector.tally();
        let mut facts = vec![counted(tally.puzzles, "puzzle")];
        if self.is_folder {
            facts[0] += &format!(" in {}", counted(self.files, "file"));
        }
        if self.shapes.iter().any(|&shape| shape != Shape::CLASSIC) {
            facts.push(self.shapes.iter().map(Shape::to_string).collect::<Vec<_>>().join(" and "));
        }
        facts.extend(self.has_marks.then(|| "pencil marks".to_owned()));
        match (&self.formats[..], &self.parser) {
            ([], Some((parser, _))) => facts.push(parser.describe()),
            ([] | [_], _) => facts.extend(self.formats.iter().cloned()),
            _ => facts.push("several formats".to_owned()),
        }
        let pairing = self.collector.pairing();
        for (grids, one, many) in [
            (&pairing.solutions, "read as a solution", "read as solutions"),
            (
                &pairing.strays,
                "read as a puzzle though it fits its neighbour",
                "read as puzzles though they fit their neighbours",
            ),
        ] {
            match grids.count {
                0 => {}
                1 => facts.push(format!("1 full grid {one} ({})", grids.first)),
                count => {
                    facts.push(format!("{} full grids {many} (first {})", thousands(count), grids.first))
                }
            }
        }
        let mut note = |count: u64, noun, what| {
            facts.extend((count > 0).then(|| format!("{} {what}", counted(count, noun))))
        };
        note(tally.unreadable_solutions, "given solution", "malformed");
        note(tally.lost_zeros, "puzzle", "with lost leading zeros restored");
        format!("{}: {}{}", self.name, facts.join(", "), self.left_out())
    }

    fn left_out(&self) -> String {
        let mut text = String::new();
        let mut list = |heading: String, total: u64, named: &[String]| {
            let named = &named[..named.len().min(MAX_NAMED)];
            if !named.is_empty() {
                let _ = write!(text, "\nleft out {heading}:\n  {}", named.join("\n  "));
            }
            if !named.is_empty() && total > named.len() as u64 {
                let _ = write!(text, "\n  and {} more", thousands(total - named.len() as u64));
            }
        };
        let (flaws, barren) = (self.collector.tally().flaws, self.barren_files.len() as u64);
        list(counted(flaws, "malformed puzzle"), flaws, &self.skipped);
        if self.is_folder {
            list(format!("{} with no puzzle", counted(barren, "file")), barren, &self.barren_files);
        }
        text
    }
}

fn describe(origin: &Origin, flaw: &Flaw) -> String {
    match flaw.line {
        0 => format!("{}: {}", origin.name, flaw.cause),
        line => format!("{}:{line}: {}", origin.name, flaw.cause),
    }
}
