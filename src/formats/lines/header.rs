//! Finding the header of a table among the lines above the first puzzle, and its puzzle column.

use std::ops::Range;

use super::fields::{self, DELIMITERS};
use super::line::Line;
use super::record;
use super::table::{Columns, Table};
use crate::base::text::suggestion;
use crate::formats::collector::Collector;
use crate::formats::find::{Field, Find};
use crate::formats::input::Input;
use crate::formats::symbols::{self, excerpt};
use crate::formats::words::{self, Role};
use crate::puzzle::Shape;

const MAX_KEPT: usize = 32;
const MAX_HEADER: usize = 32 << 10;

/// The text above the first puzzle.
#[derive(Default)]
pub(super) struct Preamble {
    lines: Vec<(u64, String)>,
    /// The last line that names a puzzle column, and its delimiter.
    named: Option<(u64, String, u8)>,
}

impl Preamble {
    pub(super) fn push(&mut self, line: Line<'_>) {
        if line.text.len() > MAX_HEADER {
            return;
        }
        let names_puzzles = |delimiter: &u8| {
            fields::split(line.text, *delimiter).nth(1).is_some()
                && fields::split(line.text, *delimiter).any(|name| words::role(name) == Role::Puzzle)
        };
        if let Some(delimiter) = fields::delimiter_of(line.text).filter(names_puzzles) {
            self.named = Some((line.number, line.text.to_owned(), delimiter));
        }
        if self.lines.len() == MAX_KEPT {
            self.lines.remove(0);
        }
        self.lines.push((line.number, line.text.to_owned()));
    }

    /// Whether `text` was seen above, as when files were joined with their titles.
    pub(super) fn repeats(&self, text: &str) -> bool {
        self.lines.iter().any(|(_, line)| line == text)
    }

    /// The delimiter of a likely header.
    pub(super) fn delimiter(&self) -> Option<u8> {
        self.named.as_ref().map(|&(.., delimiter)| delimiter)
    }

    /// The table that `row` is the first row of, if any.
    pub(super) fn table(
        &self,
        row: Line<'_>,
        column: Option<&str>,
        input: &mut Input,
        out: &mut Collector,
    ) -> Option<Table> {
        let has_spread_puzzle = record::cell_run(row.text).is_some();
        let has_grid =
            |delimiter: &u8| fields::split(row.text, *delimiter).any(|field| Field::parse(field).is_some());
        let delimiters: Vec<u8> =
            DELIMITERS.into_iter().filter(|delimiter| has_spread_puzzle || has_grid(delimiter)).collect();
        if delimiters.is_empty() || record::is_numbering(row.text) {
            return None;
        }
        let named = self.named.iter().map(|(number, text, _)| (*number, text));
        let above = self.lines.iter().rev().take(2).map(|(number, text)| (*number, text));
        let header = named.chain(above).find_map(|(number, text)| {
            delimiters.iter().find_map(|&delimiter| Header::over(Line { number, text }, row.text, delimiter))
        });
        let Some(header) = header else { return headless(row, column, input, out) };
        let columns = match header.columns(row.text, column) {
            Ok(columns) => columns?,
            Err(cause) => {
                out.fatal(header.line, cause);
                return None;
            }
        };
        if column.is_none() && splits_badly(row, header.delimiter, &columns) {
            return None;
        }
        let is_row = |text: &str| {
            text.contains(char::from(header.delimiter))
                && text.contains(|character: char| character.is_ascii_digit())
        };
        for (number, text) in self
            .lines
            .iter()
            .filter(|(number, text)| *number > header.line && header.delimiter != b' ' && is_row(text))
        {
            out.flaw(*number, format!("the row {} has no puzzle", excerpt(text)));
        }
        Some(Table::new(header.delimiter, &header.names, columns))
    }
}

/// Whether the puzzle's field holds a whole puzzle and more, as under a title that only looks like
/// a header, or holds only the solution of a puzzle that is spread over other fields.
fn splits_badly(row: Line<'_>, delimiter: u8, columns: &Columns) -> bool {
    let text = fields::split(row.text, delimiter).nth(columns.puzzle.start).unwrap_or_default();
    let is_puzzle = |find: &Find| find.puzzle.is_whole() && find.puzzle.has_blanks();
    let has_puzzle = |text| record::finds(Line { text, ..row }, None, None).first().is_some_and(is_puzzle);
    match Field::parse(text) {
        Some(field) if field.is_full() => has_puzzle(row.text),
        Some(field) => !field.is_whole() && has_puzzle(text),
        None => false,
    }
}

/// Whether `text` names the columns of one grid, as R's `V1` to `V9` do.
pub(super) fn names_columns(text: &str) -> bool {
    let names = || text.split(symbols::is_separator).filter(|name| !name.is_empty());
    let is_numbered = |(name, number): (&str, usize)| {
        let digits = name.trim_start_matches(char::is_alphabetic);
        digits.len() < name.len() && digits.parse() == Ok(number)
    };
    names().zip(1..).all(is_numbered) && Shape::with_side(names().count()).is_some()
}

/// A table with no header: where `--column` gives a position, or cells follow the row's number.
fn headless(row: Line<'_>, column: Option<&str>, input: &mut Input, out: &mut Collector) -> Option<Table> {
    let delimiter = fields::delimiter_of(row.text).unwrap_or(b' ');
    let first = match column {
        Some(column) => {
            column.parse::<usize>().ok().and_then(|position| position.checked_sub(1)).or_else(|| {
                out.fatal(
                    row.number,
                    format!("there is no header to find column \"{column}\" in: give its position, from 1"),
                );
                None
            })?
        }
        None => {
            let number = |text: &str| fields::split(text, delimiter).next()?.parse::<u64>().ok();
            let start = number(row.text).filter(|&start| start <= 1)?;
            let (run, _) = record::cell_run(row.text).filter(|(run, _)| run.start == 0)?;
            let cells = run.len() - 1;
            Shape::with_cells(cells).or(Shape::with_cells(cells / 2).filter(|_| cells % 2 == 0))?;
            let ahead = input.lines_ahead(3, false);
            let counts_up = ahead
                .iter()
                .filter(|line| !line.is_empty())
                .zip(start + 1..)
                .all(|(line, next)| number(line) == Some(next));
            (counts_up && !ahead.is_empty()).then_some(1)?
        }
    };
    let (run, _) = record::cell_run(row.text).filter(|(run, _)| run.contains(&first))?;
    let fits =
        |shape: &Shape| out.shape().is_none_or(|asked| asked == *shape) && shape.cells() <= run.end - first;
    let halves = Shape::with_cells((run.end - first) / 2);
    let cells = halves.into_iter().chain(Shape::ALL.into_iter().rev()).find(fits)?.cells();
    let solution = (first + 2 * cells <= run.end).then(|| first + cells..first + 2 * cells);
    Some(Table::new(delimiter, &[], Columns { puzzle: first..first + cells, solution }))
}

struct Header<'a> {
    line: u64,
    delimiter: u8,
    names: Vec<&'a str>,
}

impl<'a> Header<'a> {
    /// `line` as the header of `row`, if the two split alike.
    fn over(line: Line<'a>, row: &str, delimiter: u8) -> Option<Self> {
        let mut names: Vec<&str> = fields::split(line.text, delimiter).collect();
        let row: Vec<&str> = fields::split(row, delimiter).collect();
        let names_puzzles = names.iter().any(|name| words::role(name) == Role::Puzzle);
        // R leaves the column of row numbers without a name.
        if row.len() == names.len() + 1
            && row[0] == "1"
            && row.last() != Some(&"")
            && Field::parse(row[1]).is_some()
            && words::role(names[0]) != Role::Other
        {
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
                names.len() == row.len()
                    && names.iter().all(is_name)
                    && names.iter().zip(&row).any(is_above_grid)
            }
            _ => {
                names.len() == row.len()
                    || (row.len() > 1 && !cell_spans(&names).is_empty())
                    || (row.len() > 1 && names_puzzles)
                    || names.first().is_some_and(|first| first.eq_ignore_ascii_case("puzzle"))
            }
        };
        is_header.then_some(Self { line: line.number, delimiter, names })
    }

    /// Where the puzzle and its solution are, going by the names and by the first row.
    fn columns(&self, row: &str, asked: Option<&str>) -> Result<Option<Columns>, String> {
        let texts: Vec<&str> = fields::split(row, self.delimiter).collect();
        let mut spans = cell_spans(&self.names);
        spans.extend(row_spans(&self.names, &texts));
        spans.extend((0..texts.len()).filter(|&at| Field::parse(texts[at]).is_some()).map(|at| at..at + 1));
        let grids: Vec<(Range<usize>, Field)> =
            spans.into_iter().map(|span| (span.clone(), super::table::field(&texts, &span, ""))).collect();
        let puzzle = match asked {
            Some(asked) => {
                let at = self.position(asked)?;
                grids.iter().map(|(span, _)| span.clone()).find(|span| span.start == at).unwrap_or(at..at + 1)
            }
            None => match self.guess(&grids, &texts)? {
                Some(span) => span,
                None => return Ok(None),
            },
        };
        let full = grids
            .iter()
            .filter(|(span, field)| *span != puzzle && field.is_full())
            .map(|(span, _)| span.clone());
        let named =
            (0..self.names.len()).filter(|&at| self.role(at) == Role::Solution && !puzzle.contains(&at));
        let solution = full.min_by_key(|span| self.role(span.start) != Role::Solution);
        let solution = solution.or_else(|| named.min_by_key(|&at| self.names[at].len()).map(|at| at..at + 1));
        Ok(Some(Columns { puzzle, solution }))
    }

    fn role(&self, at: usize) -> Role {
        self.names.get(at).map_or(Role::Other, |name| words::role(name))
    }

    fn position(&self, asked: &str) -> Result<usize, String> {
        let by_name = self.names.iter().position(|name| name.to_lowercase() == asked.trim().to_lowercase());
        let by_number = asked.parse::<usize>().ok().filter(|number| (1..=self.names.len()).contains(number));
        let is_numbered = self.names.iter().any(|name| name.parse::<usize>().is_ok());
        let by_number = by_number.map(|number| number - 1);
        (if is_numbered { by_number.or(by_name) } else { by_name.or(by_number) }).ok_or_else(|| {
            let names = self.names.iter().take(12).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
            format!("no column \"{asked}\" among {names}{}", suggestion(asked, self.names.iter().copied()))
        })
    }

    fn guess(&self, grids: &[(Range<usize>, Field)], texts: &[&str]) -> Result<Option<Range<usize>>, String> {
        let rank = |(span, field): &(Range<usize>, Field)| match (self.role(span.start), field.is_full()) {
            (Role::Puzzle, false) if self.names[span.start].eq_ignore_ascii_case("puzzle") => 0,
            (Role::Puzzle, false) => 1,
            (Role::Solution, _) => 5,
            (_, false) if field.has_blanks() && field.symbols().len() >= grids[0].1.symbols().len() / 2 => 2,
            (Role::Puzzle, true) => 3,
            _ => 4,
        };
        let Some(best) = grids.iter().min_by_key(|grid| rank(grid)) else { return Ok(None) };
        let differs = |other: &&(Range<usize>, Field)| {
            rank(other) == rank(best)
                && other.1.symbols().len() == best.1.symbols().len()
                && !other.1.extends(&best.1)
        };
        if let Some(other) = grids.iter().find(differs).filter(|_| rank(best) <= 2) {
            let name = |span: &Range<usize>| {
                self.names.get(span.start).map_or_else(|| (span.start + 1).to_string(), |name| excerpt(name))
            };
            return Err(format!(
                "columns {} and {} both hold puzzles: choose one with --column",
                name(&best.0),
                name(&other.0)
            ));
        }
        // The first row may have lost its puzzle, and its solution must not stand in.
        let is_lost = |&at: &usize| {
            self.role(at) == Role::Puzzle && texts.get(at).is_none_or(|text| text.parse::<u32>().is_err())
        };
        let lost = (0..self.names.len()).find(is_lost).filter(|_| rank(best) >= 4 && !best.1.has_blanks());
        Ok(Some(lost.map_or(best.0.clone(), |at| at..at + 1)))
    }
}

/// The runs of nine numbered columns that hold a row each, such as `row1` to `row9`.
fn row_spans(names: &[&str], texts: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let is_row = |text: &&&str| text.len() > 4 && text.bytes().all(symbols::is_digit_or_blank);
    let is_numbered = move |span: &Range<usize>| {
        let number =
            |name: &&str| name.rsplit(|character: char| !character.is_ascii_digit()).next()?.parse().ok();
        (0..2).any(|first| names[span.clone()].iter().map(number).eq((first..first + 9).map(Some::<u8>)))
    };
    let spans = (9..=names.len().min(texts.len())).map(|end| end - 9..end);
    spans.filter(move |span| {
        let has_rows = texts[span.clone()].iter().filter(is_row).count() > 4;
        let is_named = names[span.start].to_lowercase().contains("row")
            || texts[span.clone()].iter().all(|text| text.len() == 9);
        has_rows && is_named && is_numbered(span)
    })
}

/// The runs of columns that are a cell each, such as `r1c1` to `r9c9`.
fn cell_spans(names: &[&str]) -> Vec<Range<usize>> {
    let stem = |name: &str| {
        let letters: String = name.chars().filter(|character| !character.is_ascii_digit()).collect();
        (letters.len() < name.len()).then(|| if letters.len() == 1 { String::new() } else { letters })
    };
    let mut spans = Vec::new();
    let mut start = 0;
    for run in names.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b)) {
        let cells = [run.len(), run.len() / 2]
            .into_iter()
            .find(|&cells| cells >= 36 && Shape::with_cells(cells).is_some());
        if let Some(cells) = cells.filter(|&cells| run.len().is_multiple_of(cells)) {
            spans.extend((start..start + run.len()).step_by(cells).map(|first| first..first + cells));
        }
        start += run.len();
    }
    spans
}
