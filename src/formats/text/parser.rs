//! The parser of text. Each puzzle shows its own form, and other text is passed over only where it
//! cannot be a damaged puzzle.

use super::grid::{Grids, Start};
use super::prose::{self, Headings};
use super::run::Gap;
use super::{line, marks, row};
use crate::formats::field::Field;
use crate::formats::found::{Event, Findings, Found, Parser};
use crate::formats::input::{Fatal, Input, Line, Place, fatal};
use crate::formats::nested::{Brackets, opens_brackets};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::symbols::{self, excerpt};
use crate::formats::{repair, split};

/// How many lines above the first puzzle are known again if they come back, as when files were joined.
const MAX_TITLES: usize = 32;

pub(crate) struct Text {
    input: Input,
    options: ReadOptions,
    headings: Headings,
    titles: Vec<String>,
    brackets: Brackets,
    grids: Grids,
    has_grids: bool,
    list: List,
}

/// What the lines that hold a puzzle each have shown.
#[derive(Default)]
struct List {
    lines: u64,
    gives_solutions: bool,
    /// Whether the last puzzle stood on such a line, so that stray text is suspect.
    is_open: bool,
    /// What the last such line was like.
    cells: Option<usize>,
    blank: Option<u8>,
    delimiter: Option<u8>,
    has_solution: bool,
    /// How many of the lines, counting from the first, each had a name above it.
    named: u64,
    /// The last such name, which is stray text unless the next puzzle has one too.
    doubtful_name: Option<Found>,
}

impl Text {
    pub(crate) fn new(input: Input, options: &ReadOptions) -> Self {
        Self {
            input,
            options: options.clone(),
            headings: Headings::default(),
            titles: Vec::new(),
            brackets: Brackets::new(options),
            grids: Grids::new(options),
            has_grids: false,
            list: List::default(),
        }
    }

    /// Takes a line that is empty, a comment or part of a grid, or else says that it is another.
    fn start(&mut self, line: &Line, next: Place, out: &mut Findings) -> Result<Start, Fatal> {
        let ReadOptions { format, column, .. } = &self.options;
        if line.text.is_empty() || self.headings.skips(&line.text) {
            self.grids.pass(Gap::Blank);
        } else if let Some(comment) = prose::comment(&line.text) {
            self.grids.pass(Gap::Comment);
            self.note(line.number, comment, out);
        } else if matches!(format, None | Some(Format::Grid)) && column.is_none() {
            let above = self.list.cells.filter(|_| self.list.is_open);
            return self.grids.read(line, next, above, &mut self.input);
        } else if !row::is_decoration(&line.text) {
            return Ok(Start::Other);
        }
        Ok(Start::Decoration)
    }

    fn read_line(&mut self, line: &Line, out: &mut Findings) -> Result<(), Fatal> {
        let columns = [&self.options.column, &self.options.solution_column];
        let asked = columns.map(|column| column.as_ref()?.parse::<usize>().ok()?.checked_sub(1));
        let mut records = line::records_on(line.number, &line.text, asked, self.list.cells, out);
        records.retain(|_| self.options.format != Some(Format::Grid));
        let first = records.first().map(|record| &record.puzzle);
        if let Some(name) =
            (0..2).find_map(|at| columns[at].as_ref().filter(|_| asked[at].is_none() && first.is_some()))
        {
            return fatal(
                line.number,
                format!("there is no header to find column \"{name}\" in: give its position, from 1"),
            );
        }
        match first {
            _ if self.list.is_open && repair::drops_total(&line.text, first, out) => {}
            None => self.read_prose(line, out),
            Some(first) if self.is_rule(first) => {}
            Some(_) => self.add_line(line, records, out),
        }
        Ok(())
    }

    /// Whether 81 dashes are a rule. They are an empty puzzle among puzzles that use dashes.
    fn is_rule(&mut self, puzzle: &Field) -> bool {
        let &[first @ (b'-' | b'_' | b'*'), ref rest @ ..] = puzzle.symbols() else { return false };
        let uses_another_blank = |line: String| line.bytes().filter(|&symbol| symbol == first).count() < 20;
        let is_first = *self.headings.puzzles_above().end() == 0;
        let mut ahead = self.input.lines_ahead(self.input.place).take(8).filter(|line| !line.is_empty());
        rest.iter().all(|&symbol| symbol == first)
            && self.list.blank != Some(first)
            && (!is_first || ahead.next().is_some_and(uses_another_blank))
    }

    fn add_line(&mut self, line: &Line, records: Vec<Found>, out: &mut Findings) {
        let list = &mut self.list;
        if list.named <= list.lines {
            out.events.extend(list.doubtful_name.take().map(Event::Record));
        }
        list.lines += 1;
        list.delimiter = split::delimiter_of(&line.text);
        list.is_open = !prose::is_assignment(&line.text);
        for mut record in records {
            let lost_puzzle = list.has_solution && record.solution.is_none() && record.puzzle.is_full();
            if lost_puzzle && (list.delimiter.is_some() || line.ending.is_empty()) {
                record.puzzle = Field::Broken("the line has a solution but no puzzle".to_owned());
            }
            record.puzzle.check_cut(line.ending, &mut list.cells);
            list.has_solution = record.solution.is_some();
            list.gives_solutions |= list.has_solution;
            let blank = record.puzzle.symbols().iter().find(|&&symbol| symbols::is_open(symbol));
            list.blank = blank.copied().or(list.blank);
            self.headings.push(record, out);
        }
    }

    fn read_prose(&mut self, line: &Line, out: &mut Findings) {
        let (list, text) = (&mut self.list, &*line.text);
        let has_delimiter = list.delimiter.is_some_and(|delimiter| text.contains(char::from(delimiter)));
        let is_remark = || !has_delimiter && prose::belongs_in_list(text, self.headings.puzzles_above());
        let is_stray = match list.is_open {
            true => !self.titles.contains(&line.text) && !is_remark(),
            false => text.contains('\0'),
        };
        let stray = is_stray.then(|| match Field::expect(text.trim(), "") {
            short @ Field::Symbols(_) if !short.is_whole() => Found::new(line.number, short),
            _ => Found::broken(line.number, format!("{} is not a puzzle", excerpt(text))),
        });
        if list.named == list.lines && prose::is_name(text) {
            (list.named, list.doubtful_name) = (list.named + 1, stray);
        } else if let Some(stray) = stray {
            return list.doubtful_name.take().into_iter().chain([stray]).for_each(|stray| out.push(stray));
        }
        self.note(line.number, text, out);
    }

    fn note(&mut self, line: u64, text: &str, out: &mut Findings) {
        if *self.headings.puzzles_above().end() == 0 {
            self.titles.insert(0, text.to_owned());
            self.titles.truncate(MAX_TITLES);
        }
        self.headings.read(line, text, out);
    }
}

impl Parser for Text {
    fn read(&mut self, out: &mut Findings) -> Result<bool, Fatal> {
        if self.brackets.is_open() {
            return self.brackets.read(&mut self.input, out).map(|()| true);
        }
        if self.options.format == Some(Format::Pencilmarks) {
            self.has_grids = true;
            return Ok(marks::read(&mut self.input)?.map(|record| out.push(record)).is_some());
        }
        let mut next = self.input.place;
        let Some(line) = self.input.line_at(&mut next) else {
            let names_nothing = self.list.named > self.list.lines;
            out.events.extend(self.list.doubtful_name.take().filter(|_| names_nothing).map(Event::Record));
            return Ok(false);
        };
        let is_json = self.options.format.map(|only| only == Format::Json && !line.text.is_empty());
        if is_json.unwrap_or_else(|| opens_brackets(&line.text)) {
            self.list.is_open = false;
            self.grids.pass(Gap::End);
            self.brackets.open(self.headings.take());
            self.headings.count(1, false);
            return self.read(out);
        }
        self.input.check_line(next)?;
        match self.start(&line, next, out)? {
            Start::Grid(record) => {
                (self.has_grids, self.list.is_open) = (true, self.list.is_open && !record.puzzle.is_whole());
                self.headings.push(record, out);
            }
            Start::Marks(refusal) => out.events.push(Event::Variant(refusal)),
            Start::Decoration => self.input.skip_to(next),
            Start::Other => {
                self.input.skip_to(next);
                self.grids.pass(Gap::End);
                self.read_line(&line, out)?;
            }
        }
        Ok(true)
    }

    fn describe(&self) -> String {
        let lines = match (self.list.lines > 0, self.has_grids) {
            (true, true) => Some("lines and grids"),
            (true, false) if self.list.delimiter == Some(b',') => Some("CSV, no header"),
            (true, false) => Some("one a line"),
            (false, has_grids) => has_grids.then_some("grids"),
        };
        let lines = lines.map(|lines| {
            format!("{lines}{}", if self.list.gives_solutions { ", with solutions" } else { "" })
        });
        lines.into_iter().chain(self.brackets.describe()).collect::<Vec<_>>().join(" and ")
    }

    fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    fn skipped(&mut self, lines: u64) {
        self.list.lines += lines;
        self.headings.count(lines, false);
    }
}
