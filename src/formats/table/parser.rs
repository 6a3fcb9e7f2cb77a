//! The parser of a table whose columns are known.

use super::columns::Columns;
use super::header::join_quoted_lines;
use crate::formats::found::{Findings, Found, Parser, Standing};
use crate::formats::input::{Fatal, Input, Line};
use crate::formats::repair;
use crate::formats::split::split;
use crate::formats::text::{self, Headings};

pub(crate) struct Table {
    input: Input,
    columns: Columns,
    headings: Headings,
    /// The length of the last puzzle.
    cells: Option<usize>,
}

impl Table {
    pub(crate) fn new(input: Input, columns: Columns) -> Self {
        Self { input, columns, headings: Headings::default(), cells: None }
    }

    /// What a line holds; nothing if it is empty, a rule, a remark, a total or the header again.
    fn record(&mut self, line: &Line, out: &mut Findings) -> Option<Found> {
        let Columns { delimiter, width, ref header, ref mut roles, .. } = self.columns;
        let (text, mut row) = (&*line.text, Vec::with_capacity(width));
        row.extend(split(text, delimiter));
        let mut record = roles.record(line.number, &mut header.members(&row), |at| header.place(at), out);
        let (span, is_ragged) = (&header.spans[roles.puzzle].0, row.len() != width);
        if !record.puzzle.is_whole() || span.len() > 1 || is_ragged {
            let is_header = header.names.iter().all(|name| name.is_empty() || row.contains(&&**name));
            let is_footer = !record.puzzle.is_puzzle() && text::is_footer(text, delimiter);
            let has_no_data = row.len() == 1 || !text.contains(char::is_numeric);
            let is_subtitle = self.cells.is_none()
                && has_no_data
                && record.puzzle.symbols().is_empty()
                && text::grid_on(text).is_none();
            if is_subtitle {
                self.headings.read(line.number, text, out);
            }
            if is_header
                || is_footer
                || is_subtitle
                || text::is_decoration(text)
                || repair::drops_total(text, Some(&record.puzzle), out)
            {
                return None;
            }
        }
        // Empty fields after a note shift nothing, but after a cell they may be cells.
        let is_padded = row.len() > width && row[width..].concat().is_empty();
        let ends_with_note =
            || header.spans.iter().any(|(other, role)| role.is_note() && other.start >= span.end);
        if is_ragged && span.len() > 1 && !(is_padded && ends_with_note()) {
            return Some(Found::broken(
                line.number,
                format!("the row has {} fields, but the table has {width}", row.len()),
            ));
        }
        if is_ragged
            && !record.puzzle.is_puzzle()
            && let Ok([shifted]) =
                <[Found; 1]>::try_from(text::records_on(line.number, text, [None; 2], None, out))
            && shifted.puzzle.is_puzzle()
        {
            out.count_repair("row", "with the puzzle in another column");
            record = shifted;
        }
        record.puzzle.check_cut(line.ending, &mut self.cells);
        Some(Found { standing: Standing::Puzzle, ..record })
    }
}

impl Parser for Table {
    fn read(&mut self, out: &mut Findings) -> Result<bool, Fatal> {
        let mut next = self.input.place;
        let Some(mut line) = self.input.line_at(&mut next) else { return Ok(false) };
        self.input.check_line(next)?;
        let is_title = line.number <= self.columns.header_line;
        if let Some(text) = text::comment(&line.text).or(is_title.then_some(&*line.text)) {
            self.headings.read(line.number, text, out);
        } else {
            join_quoted_lines(&mut line, self.columns.delimiter, &mut next, &mut self.input)?;
            if let Some(record) = self.record(&line, out) {
                self.headings.push(record, out);
            }
        }
        self.input.skip_to(next);
        Ok(true)
    }

    fn describe(&self) -> String {
        let Columns { delimiter, header, roles, .. } = &self.columns;
        let kind = match delimiter {
            b'\t' if header.names.len() != 1 => "TSV",
            b'\t' | b',' | b';' => "CSV",
            _ => "table",
        };
        format!(
            "{kind}, {}{}",
            if roles.has_prompt { "in the text of " } else { "" },
            header.place(roles.puzzle)
        )
    }

    fn input(&mut self) -> &mut Input {
        &mut self.input
    }
}
