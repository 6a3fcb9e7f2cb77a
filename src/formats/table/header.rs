//! Finding the header of a table among the lines above its first row.

use super::columns::{Columns, Header, cell_spans};
use crate::formats::field::Field;
use crate::formats::input::{Fatal, Input, Line, MAX_LINE, Place, fatal, too_long};
use crate::formats::options::ReadOptions;
use crate::formats::split::{self, delimiter_of, split};
use crate::formats::symbols::LONG_RUN;
use crate::formats::text::{comment, grid_on, is_comment, is_decoration, is_numbering};
use crate::formats::words::{self, Role};

const DELIMITERS: [u8; 6] = *b"\t,;|: ";
const MAX_HEADER: usize = 32 << 10;

/// The lines above the first puzzle that may be a header.
#[derive(Default)]
pub(crate) struct Preamble {
    /// The last line that names a puzzle column, and its delimiter.
    named: Option<(Line, u8)>,
    /// The last two lines, the nearer first.
    nearest: Vec<Line>,
}

impl Preamble {
    pub(crate) fn push(&mut self, mut line: Line) {
        if let Some(comment) = comment(&line.text) {
            line.text = match comment.strip_prefix("!sudoku").and_then(|options| options.split_once(',')) {
                // Glenn Fowler's solver writes its options first, and calls a puzzle's name its label.
                Some((_, names)) => names.replace("PuzzleR", "Puzzle").replace("Label", "Name"),
                None => comment.to_owned(),
            };
        }
        if line.text.len() > MAX_HEADER || is_decoration(&line.text) {
            return;
        }
        let names_puzzles = |&delimiter: &u8| {
            split(&line.text, delimiter).nth(1).is_some()
                && split(&line.text, delimiter).any(|name| words::role(name) == Role::Puzzle)
        };
        if let Some(delimiter) = delimiter_of(&line.text).filter(names_puzzles) {
            self.named = Some((line.clone(), delimiter));
        }
        self.nearest.insert(0, line);
        self.nearest.truncate(2);
    }

    /// The columns of the table that `row`, which ends at `next`, is the first row of, if any.
    pub(crate) fn columns_for(
        &self,
        row: &mut Line,
        next: &mut Place,
        input: &mut Input,
        options: &ReadOptions,
    ) -> Result<Option<Columns>, Fatal> {
        if let Some((_, delimiter)) = self.named {
            join_quoted_lines(row, delimiter, next, input)?;
        }
        let text = &*row.text;
        let may_have_grid = |&delimiter: &u8| {
            let is_named = self.named.as_ref().is_some_and(|named| named.1 == delimiter);
            let is_wide = split(text, delimiter).nth(LONG_RUN).is_some();
            is_wide || is_named || split(text, delimiter).any(|field| Field::parse(field).is_some())
        };
        let under = |line: &Line, delimiter: u8| {
            let fields: Vec<&str> = split(text, delimiter).collect();
            let header = Header::new(&names_over(&line.text, &fields, delimiter)?, &fields);
            Some((line.number, delimiter, header, fields))
        };
        let mut headers = self.named.iter().map(|(line, _)| line).chain(&self.nearest);
        let found = headers.find_map(|line| {
            DELIMITERS.into_iter().filter(may_have_grid).find_map(|delimiter| under(line, delimiter))
        });
        let Some((header_line, delimiter, header, fields)) = found.filter(|_| !is_numbering(text)) else {
            return Ok(None);
        };
        let Some(roles) = header.roles(&fields, options).or_else(|cause| fatal(header_line, cause))? else {
            return Ok(None);
        };
        let (span, names) = (&header.spans[roles.puzzle].0, header.names.len());
        let is_one_field = span.len() == 1 && !roles.has_prompt && options.column.is_none();
        if is_one_field && splits_badly(text, fields.get(span.start).unwrap_or(&"")) {
            return Ok(None);
        }
        // With a column for each cell, the first row may be the damaged one: the header knows
        // better, unless every row ends with a delimiter.
        let is_padded = fields.len() == names + 1 && fields.last() == Some(&"");
        let is_next_padded = |text: String| split(&text, delimiter).count() != names;
        let goes_by_row =
            span.len() == 1 || (is_padded && input.lines_ahead(*next).next().is_none_or(is_next_padded));
        let width = if goes_by_row { fields.len() } else { names };
        Ok(Some(Columns { header_line, delimiter, width, header, roles }))
    }
}

/// The names in `header`, if it splits as a row with these fields does.
fn names_over<'a>(header: &'a str, row: &[&str], delimiter: u8) -> Option<Vec<&'a str>> {
    let mut names: Vec<&str> = split(header, delimiter).collect();
    let names_puzzles = names.iter().any(|name| words::role(name) == Role::Puzzle);
    // R leaves the column of row numbers without a name.
    let is_numbered = row.len() == names.len() + 1 && row[0] == "1" && row.last() != Some(&"");
    if is_numbered && Field::parse(row[1]).is_some() && words::role(names[0]) >= Role::Solution {
        names.insert(0, "");
    }
    let is_header = match delimiter {
        b'\t' if names.len() == 1 => {
            let is_name = !names[0].contains([' ', ',', ';', '|', ':', '['])
                && !names[0].ends_with(|last: char| last.is_ascii_digit());
            row.len() == 1
                && names_puzzles
                && is_name
                && Field::parse(row[0]).is_some()
                && words::label_in(names[0]).is_none()
        }
        _ if names.len() < 2 => false,
        b' ' | b':' => {
            let is_above_grid = |(name, field): (&&str, &&str)| {
                words::role(name) == Role::Puzzle && Field::parse(field).is_some()
            };
            let is_name =
                |name: &&str| name.starts_with(char::is_alphabetic) && words::label_in(name).is_none();
            names.len() == row.len() && names.iter().all(is_name) && names.iter().zip(row).any(is_above_grid)
        }
        _ => {
            names.len() == row.len()
                || (row.len() > 1 && (names_puzzles || !cell_spans(&names).is_empty()))
                || names[0].eq_ignore_ascii_case("puzzle")
        }
    };
    is_header.then_some(names)
}

/// Whether the puzzle's field holds a whole puzzle and more, as under a title that only looks like
/// a header, or holds only the solution of a puzzle that is spread over other fields.
fn splits_badly(row: &str, field: &str) -> bool {
    let has_puzzle = |text: &str| grid_on(text).is_some_and(|grid| grid.is_puzzle());
    match Field::parse(field) {
        Some(grid) if !grid.is_full() => !grid.is_whole() && has_puzzle(field),
        _ => has_puzzle(row),
    }
}

/// Appends to `row` the lines from `next` on that a quoted field runs on to.
pub(super) fn join_quoted_lines(
    row: &mut Line,
    delimiter: u8,
    next: &mut Place,
    input: &mut Input,
) -> Result<(), Fatal> {
    let mut is_unclosed = split::is_unclosed(&row.text, delimiter) && !is_comment(&row.text);
    while is_unclosed {
        // A stray quote must not swallow the rows below it.
        let is_row = |line: &Line| {
            let fields = || line.text.split('"').next().unwrap_or_default().split(char::from(delimiter));
            let is_grid = |field: &str| {
                !field.contains(' ') && Field::parse(field).is_some_and(|field| field.is_whole())
            };
            fields().count() > 1 && fields().any(is_grid)
        };
        let Some(line) = input.line_at(next).filter(|line| !is_row(line)) else {
            return fatal(next.line, format!("the quote opened on line {} is never closed", row.number));
        };
        if row.text.len() + line.text.len() > MAX_LINE {
            return fatal(line.number, too_long("the quoted field"));
        }
        is_unclosed = split::is_unclosed(&format!("\"{}", line.text), delimiter);
        row.text.extend(["\n", &line.text]);
        row.ending = line.ending;
    }
    Ok(())
}
