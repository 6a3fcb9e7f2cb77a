//! The stream of blocks: it moves through the files, and stops at flaws or counts them.

use std::fmt::Write;
use std::io;

use anyhow::{Result, anyhow, bail};

use super::block::Block;
use super::collector::{Collector, Event, Flaw, Origin, Tally};
use super::options::ReadOptions;
use super::parser::Parser;
use super::source::Part;
use crate::base::text::{counted, thousands};
use crate::puzzle::Shape;

/// How many of the puzzles or files left out the summary names.
const MAX_NAMED: usize = 20;

/// A stream of puzzles.
pub(crate) struct Reader {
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

impl Reader {
    /// A reader of one part, or of the parts of the folder with this name.
    pub(super) fn new(folder: Option<String>, parts: Vec<Part>, options: &ReadOptions) -> Self {
        Self {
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

    /// A reader of the contents of a file.
    pub(crate) fn of_bytes(bytes: Vec<u8>, options: &ReadOptions) -> Self {
        Self::new(None, vec![Part::in_memory("input", bytes)], options)
    }

    /// Replaces the contents of `block` with the next 1 to `most` puzzles; false at the end.
    ///
    /// It returns what it has rather than wait for more, so a puzzle typed into a pipe is seen at
    /// once. Puzzles before a fault are delivered first, and the error on the next call.
    pub(crate) fn read(&mut self, block: &mut Block, most: usize) -> Result<bool> {
        block.clear();
        if self.has_failed {
            return Ok(false);
        }
        self.fill(block, most.max(1)).inspect_err(|_| self.has_failed = true)?;
        let puzzles = block.puzzles();
        if !puzzles.is_empty() && !self.shapes.contains(&puzzles.shape()) {
            self.shapes.push(puzzles.shape());
        }
        self.has_marks |= puzzles.has_marks();
        Ok(!puzzles.is_empty())
    }

    fn fill(&mut self, block: &mut Block, most: usize) -> Result<()> {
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
        let fits = |block: &Block, (origin, event): &Event| match event {
            Ok(entry) => block.len() < most && block.accepts(origin, entry.shape, entry.marks.is_some()),
            Err(flaw) => block.len() == 0 || (skip_bad && !flaw.is_fatal),
        };
        while let Some((origin, event)) = self.collector.next_if(|event| fits(block, event)) {
            match event {
                Ok(entry) => block.push(origin, entry),
                Err(flaw) if flaw.is_fatal || !skip_bad => return Err(anyhow!(describe(&origin, &flaw))),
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
        bail!(
            "{}: no puzzle found{}{}",
            self.name,
            column.as_deref().or(format).unwrap_or_default(),
            self.left_out()
        )
    }

    /// How far the reading is, and out of how much, in bytes or in files. A pipe does not tell.
    pub(crate) fn progress(&self) -> Option<(u64, u64)> {
        let done = self.files + self.barren_files.len() as u64;
        let left = self.parts.len() as u64 + u64::from(self.parser.is_some());
        match &self.parser {
            Some((parser, _)) if !self.is_folder => parser.position(),
            _ => Some((done, done + left)),
        }
    }

    /// What was read and what was left out, for standard error once the reading is done.
    pub(crate) fn summary(&self) -> String {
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
