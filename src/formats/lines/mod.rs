//! Formats that are read a line at a time: a puzzle a line, tables, and grids over several lines.
//!
//! Each line is in turn tried as a table row, a row of a grid, a line with a puzzle among its
//! fields, and text. Text is passed over only where it cannot be a damaged puzzle.

mod fields;
mod grid;
mod header;
mod line;
mod pencil;
mod prose;
mod record;
mod row;
mod table;

use super::collector::Collector;
use super::find::{Field, Find, Standing, wrong_number_of_marks};
use super::input::Input;
use super::options::{Format, ReadOptions};
use super::plain::Layout;
use super::symbols::excerpt;
use super::words::{Label, Notes};
use grid::Grids;
use header::Preamble;
use line::{Line, has_long_run, take_line};
use prose::Headings;
use table::Table;

pub(super) struct Lines {
    format: Option<Format>,
    column: Option<String>,
    buffer: String,
    /// The ending of the line being read; empty if the file ends first.
    ending: &'static [u8],
    preamble: Preamble,
    headings: Headings,
    table: Option<Table>,
    grids: Grids,
    /// Pencil marks that wait for the rest of their puzzle, and the line that they began on.
    marks: (u64, Vec<u8>),
    /// The lines that held a puzzle, outside a table.
    records: u64,
    /// Whether any of them gave a solution too.
    gives_solutions: bool,
    /// The separator of the last such line, and whether it gave a solution too.
    separator: Option<u8>,
    has_solutions: bool,
    /// Whether the last puzzle was a bare line, so that stray text is suspect.
    is_list: bool,
    /// How many of those lines, counting from the first, each had text above it.
    named_records: u64,
    layout: Option<Layout>,
}

impl Lines {
    pub(super) fn new(options: &ReadOptions) -> Self {
        Self {
            format: options.format,
            column: options.column.clone(),
            buffer: String::new(),
            ending: b"",
            preamble: Preamble::default(),
            headings: Headings::default(),
            table: None,
            grids: Grids::default(),
            marks: (0, Vec::new()),
            records: 0,
            gives_solutions: false,
            separator: None,
            has_solutions: false,
            is_list: false,
            named_records: 0,
            layout: None,
        }
    }

    pub(super) fn is_table(&self) -> bool {
        self.table.is_some()
    }

    pub(super) fn has_data(&self) -> bool {
        self.records > 0 || self.is_table() || self.grids.has_begun()
    }

    /// The layout of the line just read, if lines like it can take the fast path.
    pub(super) fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// The label of the section being read.
    pub(super) fn label(&self) -> Option<Label> {
        self.headings.section()
    }

    pub(super) fn describe(&self) -> Option<String> {
        let format = match (&self.table, self.records > 0, self.grids.has_begun()) {
            (Some(table), ..) => Some(table.describe()),
            (None, true, true) => Some("lines and grids".to_owned()),
            (None, true, false) if self.separator == Some(b',') => Some("CSV, no header".to_owned()),
            (None, true, false) => Some("one a line".to_owned()),
            (None, false, true) => Some("grids".to_owned()),
            (None, false, false) => (self.marks.0 > 0).then(|| "text".to_owned()),
        };
        format.map(|format| if self.gives_solutions { format + ", with solutions" } else { format })
    }

    /// Gives way to another reader, with what the headings say of the puzzles that it will find.
    pub(super) fn interrupt(&mut self, out: &mut Collector) -> (Notes, Standing) {
        self.grids.end(out);
        (self.layout, self.is_list) = (None, false);
        self.headings.next_puzzle()
    }

    pub(super) fn finish(&mut self, out: &mut Collector) {
        self.grids.end(out);
        if !self.marks.1.is_empty() {
            out.flaw(self.marks.0, wrong_number_of_marks(self.marks.1.len()));
        }
    }

    pub(super) fn read_line(&mut self, input: &mut Input, out: &mut Collector) -> Result<(), String> {
        let mut text = std::mem::take(&mut self.buffer);
        text.clear();
        let number = input.line();
        self.ending = take_line(input, &mut text);
        self.layout = None;
        if self.format == Some(Format::Pencilmarks) {
            pencil::gather(Line { number, text: &text }, &mut self.marks, out);
        } else if text.is_empty() {
            self.grids.gap(grid::Gap::Blank);
        } else {
            if self.table.is_none() && !self.has_data() {
                self.look_for_table(number, &mut text, input, out)?;
            } else if let Some(table) = &self.table {
                fields::join_quoted_lines(&mut text, table.delimiter(), input)?;
            }
            self.dispatch(Line { number, text: text.trim_end_matches('\x1a') }, input, out);
        }
        self.buffer = text;
        Ok(())
    }

    /// Starts a table if `text` is the first row under a header.
    fn look_for_table(
        &mut self,
        number: u64,
        text: &mut String,
        input: &mut Input,
        out: &mut Collector,
    ) -> Result<(), String> {
        if matches!(self.format, None | Some(Format::Csv)) && prose::comment(text).is_none() {
            if let Some(delimiter) = self.preamble.delimiter() {
                fields::join_quoted_lines(text, delimiter, input)?;
            }
            self.table = self.preamble.table(Line { number, text }, self.column.as_deref(), input, out);
            if let Some(table) = &mut self.table {
                table.measure(text, input);
            }
        }
        Ok(())
    }

    fn dispatch(&mut self, line: Line<'_>, input: &mut Input, out: &mut Collector) {
        if self.headings.skips(line.text) {
            return;
        }
        if let Some(comment) = prose::comment(line.text) {
            self.grids.gap(grid::Gap::Text);
            return self.note(Line { text: comment, ..line }, out);
        }
        if let Some(table) = &mut self.table {
            if let Some(find) = table.read(line) {
                self.add(find, line, out);
            }
        } else if !self.has_data() && self.format.is_none() && pencil::may_span_lines(line.text, input) {
            out.fatal(line.number, pencil::UNCLEAR.to_owned());
        } else if !self.read_row(line, input, out) {
            self.grids.end(out);
            self.read_record(line, input, out);
        }
    }

    /// Offers the line to the reader of grids; false if it is no part of one.
    fn read_row(&mut self, line: Line<'_>, input: &mut Input, out: &mut Collector) -> bool {
        let reads_grids = matches!(self.format, None | Some(Format::Grid)) && self.column.is_none();
        if !reads_grids {
            return row::is_decoration(line.text);
        }
        let context = grid::Context { only_grids: self.format.is_some(), in_list: self.is_list };
        match self.grids.offer(line, context, input, out) {
            grid::Taken::No => return false,
            grid::Taken::Yes => {}
            grid::Taken::Completes(mut find) => {
                (find.notes, find.standing) = self.headings.next_puzzle();
                self.is_list = false;
                out.add(find);
            }
        }
        true
    }

    fn read_record(&mut self, line: Line<'_>, input: &mut Input, out: &mut Collector) {
        let finds = match self.format {
            Some(Format::Grid) => Vec::new(),
            _ => record::finds(line, self.column.as_deref(), out.shape()),
        };
        let Some(first) = finds.first() else { return self.read_text(line, input, out) };
        if self.is_rule(first, input, out)
            || (!first.puzzle.is_whole() && self.is_list && prose::is_total(line.text))
        {
            return;
        }
        self.records += 1;
        self.separator = fields::delimiter_of(line.text);
        self.is_list = !prose::is_assignment(line.text);
        let may_be_incomplete = self.separator.is_some() || self.ending.is_empty();
        for mut find in finds {
            self.gives_solutions |= find.solution.is_some();
            let had_solution = std::mem::replace(&mut self.has_solutions, find.solution.is_some());
            if had_solution && find.solution.is_none() && find.puzzle.is_full() && may_be_incomplete {
                find.puzzle = Field::Broken("the line has a solution but no puzzle".to_owned());
            }
            self.add(find, line, out);
        }
    }

    /// Whether 81 dashes are a rule. They are an empty puzzle among puzzles that use dashes.
    fn is_rule(&self, find: &Find, input: &mut Input, out: &Collector) -> bool {
        let [first @ (b'-' | b'_' | b'*'), rest @ ..] = find.puzzle.symbols() else { return false };
        if rest.iter().any(|symbol| symbol != first) || self.headings.blank() == Some(*first) {
            return false;
        }

        let uses_another_blank = |line: &String| line.bytes().filter(|symbol| symbol == first).count() < 20;
        out.tally().puzzles > 0
            || input
                .lines_ahead(8, false)
                .iter()
                .find(|line| !line.is_empty())
                .is_some_and(uses_another_blank)
    }

    fn add(&mut self, mut find: Find, line: Line<'_>, out: &mut Collector) {
        // The start of a cut-off line can have the length of a smaller puzzle.
        let length = find.puzzle.symbols().len();
        if self.ending.is_empty()
            && find.puzzle.is_whole()
            && out.shape().is_some_and(|shape| length < shape.cells())
        {
            find.puzzle = Field::Broken(format!("the file ends after {length} cells of a puzzle"));
        }
        let (notes, standing) = self.headings.next_puzzle();
        if find.notes.is_empty() {
            let solution = find.solution.as_ref().map(Field::symbols);
            self.layout = Layout::of(line.text.as_bytes(), self.ending, find.puzzle.symbols(), solution);
        }
        self.headings.saw(find.puzzle.symbols());
        find.notes.fill_from(&notes);
        if find.standing == Standing::Unknown {
            find.standing = standing;
        }
        out.add(find);
    }

    fn read_text(&mut self, line: Line<'_>, input: &mut Input, out: &mut Collector) {
        if self.named_records == self.records
            && prose::is_name(line.text)
            && (!self.is_list || names_next(input))
        {
            self.named_records += 1;
            return self.note(line, out);
        }
        let has_separator = self.separator.is_some_and(|separator| line.text.contains(char::from(separator)));
        let is_suspect = if self.is_list {
            !self.preamble.repeats(line.text)
                && (has_separator || !prose::belongs_in_list(line.text, out.puzzles_above()))
        } else {
            line.text.contains('\0')
        };
        if is_suspect && !prose::is_total(line.text) {
            let field = Field::expect(line.text.trim(), "the line");
            let is_short = matches!(field, Field::Symbols(_)) && !field.is_whole();
            let field = if is_short {
                field
            } else {
                Field::Broken(format!("{} is not a puzzle", excerpt(line.text)))
            };
            return out.add(Find::new(line.number, field));
        }
        self.note(line, out);
    }

    fn note(&mut self, line: Line<'_>, out: &mut Collector) {
        if !self.has_data() {
            self.preamble.push(line);
        }
        self.headings.read(line.text, out);
    }
}

/// Whether one puzzle follows and no second, as where each has a line for its name.
fn names_next(input: &mut Input) -> bool {
    let ahead = input.lines_ahead(6, true);
    let mut are_puzzles = ahead.iter().filter(|line| !line.is_empty()).map(|line| has_long_run(line));
    are_puzzles.next() == Some(true) && are_puzzles.next() != Some(true)
}
