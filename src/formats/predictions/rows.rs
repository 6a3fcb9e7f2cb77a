//! Cutting a file into rows of named values: JSON, a table, boards, or a line for each.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::Value;

use super::columns::is_known_name;
use super::json::{self, Fields};
use crate::base::error::{Error, ReadError, Result};
use crate::formats::field::Field;
use crate::formats::found::{Event, Findings, Origin};
use crate::formats::input::{Fatal, Input};
use crate::formats::layout::Layout;
use crate::formats::options::ReadOptions;
use crate::formats::split::{delimiter_of, split};
use crate::formats::symbols::{self, NUMBER};
use crate::formats::table::cell_spans;
use crate::formats::text::{self, grid_on, is_comment};

/// A first line that is longer is no line of JSON Lines.
const LONGEST_JSON_LINE: usize = 16 << 20;

pub(super) struct Row {
    /// In a JSON document, the number of the record.
    pub(super) line: u64,
    pub(super) fields: Fields,
}

impl Row {
    pub(super) fn get(&self, name: &str) -> &Value {
        self.fields.iter().find(|field| *field.0 == *name).map_or(&Value::Null, |field| &field.1)
    }

    /// Roughly the memory that it takes.
    pub(super) fn size(&self) -> usize {
        fn of(value: &Value) -> usize {
            let inner = |items: &Vec<Value>| items.len() * items.first().map_or(0, of);
            size_of::<Value>() + value.as_str().map_or(0, str::len) + value.as_array().map_or(0, inner)
        }
        self.fields.iter().map(|field| of(&field.1)).sum()
    }
}

type Take<'a> = &'a mut dyn FnMut(Row) -> Result<()>;

pub(super) fn read(mut input: Input, origin: &Origin, options: &ReadOptions, take: Take<'_>) -> Result<()> {
    let mut next = input.place;
    while let Some(line) =
        input.line_at(&mut next).filter(|line| line.text.starts_with('#') && is_comment(&line.text))
    {
        input.check_line(next).map_err(|fault| located(origin, line.number, fault.cause))?;
        input.skip_to(next);
    }
    skip_titles(&mut input);
    let ahead = Vec::from_iter(input.lines_ahead(input.place).take(4));
    let first = ahead.iter().map(|line| line.trim()).find(|line| !line.is_empty()).unwrap_or_default();
    let is_row = |line: &String| text::Row::first(line).is_some_and(|row| row.has_side());
    let has_boards = ahead.iter().any(is_row)
        && ahead.iter().all(|line| grid_on(line).is_none_or(|grid| !grid.is_whole()));
    let outcome = match first.starts_with(['{', '[']).then(|| json::parse(first_line(&mut input))) {
        Some(Ok(_)) => json_lines(&mut input, origin, take),
        Some(Err(error)) if error.is_eof() || first.starts_with('{') => {
            json_document(&mut input, origin, take)
        }
        _ => match table_layout(first) {
            Some(layout) => table(&mut input, layout, origin, take),
            None if has_boards || first.starts_with("<?xml") => return boards(input, origin, options, take),
            None => lines(&mut input, origin, take),
        },
    };
    // A truncated archive also cuts short whatever was being read, and is the better reason.
    input.failure.map_or(outcome, |cause| Err(located(origin, input.place.line, cause)))
}

/// Passes over a few lines with no grid, if a header of several columns or a JSON object follows them.
fn skip_titles(input: &mut Input) {
    let ahead = Vec::from_iter(input.lines_ahead(input.place).take(5));
    let starts_data = |line: &String| {
        let names = || {
            delimiter_of(line)
                .map_or(0, |delimiter| split(line, delimiter).filter(|name| is_known_name(name)).count())
        };
        line.trim_start().starts_with(['{', '[']) || grid_on(line).is_some() || names() > 1
    };
    let Some(titles) = ahead.iter().position(starts_data) else { return };
    let has_rows_below = ahead[titles].starts_with("{\"")
        || table_layout(&ahead[titles]).is_some_and(|(_, has_header)| has_header);
    let mut next = input.place;
    if has_rows_below && (0..titles).all(|_| input.line_at(&mut next).is_some()) {
        input.skip_to(next);
    }
}

/// Whether a line is empty, or is Markdown's fence round the rows.
fn is_filler(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), b"" | b"```")
}

fn located(origin: &Origin, line: u64, cause: impl fmt::Display) -> Error {
    ReadError(origin.at(line, &cause.to_string())).into()
}

fn first_line(input: &mut Input) -> &[u8] {
    let mut searched = 0;
    while !input.buffered()[searched..].contains(&b'\n') && searched < LONGEST_JSON_LINE {
        searched = input.buffered().len();
        if !input.fill() {
            break;
        }
    }
    input.buffered().trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default()
}

/// The text of an input whose rows have no limit on their length.
struct Unlimited<'a>(&'a mut Input);

impl Read for Unlimited<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.note_puzzle();
        self.0.read(out)
    }
}

fn json_lines(input: &mut Input, origin: &Origin, take: Take<'_>) -> Result<()> {
    let lines = (input.place.line..).zip(BufReader::new(Unlimited(input)).split(b'\n'));
    let mut lines = lines.filter(|(_, text)| !text.as_ref().is_ok_and(|text| is_filler(text))).peekable();
    let mut is_first = true;
    while let Some((line, text)) = lines.next() {
        let value = json::parse(&text.map_err(|error| located(origin, line, error))?).map_err(|error| {
            located(origin, line, format!("this is no JSON from character {}", error.column()))
        })?;
        if std::mem::take(&mut is_first) && lines.peek().is_none() {
            return (1..)
                .zip(json::records(value))
                .try_for_each(|(line, value)| take(Row { line, fields: json::fields(value) }));
        }
        take(Row { line, fields: json::fields(value) })?;
    }
    Ok(())
}

/// A list streams. An object must be held whole to find its rows.
fn json_document(input: &mut Input, origin: &Origin, take: Take<'_>) -> Result<()> {
    struct Each<'a>(&'a mut dyn FnMut(Value) -> bool);

    impl<'de> Visitor<'de> for Each<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                if !(self.0)(item) {
                    return Err(de::Error::custom("stopped"));
                }
            }
            Ok(())
        }
    }

    let (is_list, mut line, mut taken) = (first_line(input).starts_with(b"["), 0, Ok(()));
    let mut each = |value| {
        line += 1;
        taken = take(Row { line, fields: json::fields(value) });
        taken.is_ok()
    };
    let mut text = serde_json::Deserializer::from_reader(BufReader::new(Unlimited(input)));
    let parsed = if is_list {
        text.deserialize_seq(Each(&mut each)).and_then(|()| text.end())
    } else {
        let documents = text.into_iter().collect::<Result<Vec<Value>, _>>();
        documents.map(|documents| _ = documents.into_iter().flat_map(json::records).all(&mut each))
    };
    taken.and(
        parsed.map_err(|error| located(origin, error.line() as u64, format!("this is no JSON: {error}"))),
    )
}

/// The delimiter, and whether the first line is a header. `None` if it is no table.
fn table_layout(first: &str) -> Option<(u8, bool)> {
    let delimiter = delimiter_of(first).unwrap_or(b' ');
    let fields = Vec::from_iter(split(first, delimiter));
    let grids = fields.iter().filter(|field| Field::parse(field).is_some_and(|grid| grid.is_whole())).count();
    let are_names = fields.iter().all(|name| name.split(' ').count() <= 3)
        && match delimiter {
            b' ' => fields.iter().all(|name| is_known_name(name)),
            _ => fields.iter().any(|name| is_known_name(name)),
        };
    let numbers_cells = !cell_spans(&fields).is_empty() && grid_on(first).is_none_or(|grid| !grid.is_whole());
    // pandas calls a column that has no name 0.
    if grids == 0 && (are_names || numbers_cells || matches!(first, "0" | ",0")) {
        return Some((if fields.len() == 1 { b',' } else { delimiter }, true));
    }
    (grids > 1 || (grids == 1 && fields.len() > 1 && fields[0].parse::<u32>().is_ok()))
        .then_some((delimiter, false))
}

fn table(
    input: &mut Input,
    (delimiter, has_header): (u8, bool),
    origin: &Origin,
    take: Take<'_>,
) -> Result<()> {
    // A quote that is never closed would swallow the rest in silence. It swallows this last row too.
    const END: &str = "\0";
    let before = input.place.line - 1;
    let text = Unlimited(input).chain(&b"\n\0"[..]);
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    let (mut record, mut names, mut spans) = (csv::ByteRecord::new(), Vec::<Arc<str>>::new(), Vec::new());
    while reader.read_byte_record(&mut record).map_err(|error| located(origin, 0, error))? {
        let line = before + record.position().map_or(0, csv::Position::line);
        let cells = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let mut cells =
            Vec::from_iter(cells.map(|cell| String::from_utf8_lossy(cell.trim_ascii()).into_owned()));
        if cells == [END] {
            break;
        } else if cells.last().is_some_and(|last| last.ends_with(END)) {
            return Err(located(origin, line, "a quote on this line is never closed"));
        }
        if names.len() > 1 && cells.iter().all(|cell| is_filler(cell.as_bytes())) {
            continue;
        }
        if names.is_empty() && has_header {
            spans = cell_spans(&Vec::from_iter(cells.iter().map(String::as_str)));
            spans.iter().rev().for_each(|span| drop(cells.drain(span.start + 1..span.end)));
            let name = |(at, name): (usize, &String)| match cells[..at].contains(name) {
                true => format!("{name} ({})", at + 1).into(),
                false => name.as_str().into(),
            };
            names = cells.iter().enumerate().map(name).collect();
            continue;
        } else if names.is_empty() {
            names = (1..=cells.len()).map(|number| number.to_string().into()).collect();
        }
        for span in spans.iter().rev() {
            let span = span.start.min(cells.len())..span.end.min(cells.len());
            let grid = cells[span.clone()].join(",");
            cells.splice(span, [grid]);
        }
        if cells.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
            let cause = format!(
                "the row has {} fields, but the table has {}: quote any text that holds the delimiter",
                cells.len(),
                names.len()
            );
            return Err(located(origin, line, cause));
        }
        take(Row {
            line,
            fields: names.iter().cloned().zip(cells.into_iter().map(Value::String)).collect(),
        })?;
    }
    Ok(())
}

/// An empty line is a missing answer, unless only such lines follow.
fn lines(input: &mut Input, origin: &Origin, take: Take<'_>) -> Result<()> {
    let (mut next, mut due) = (input.place, input.place.line);
    while let Some(line) = input.line_at(&mut next) {
        input.check_line(next).map_err(|fault| located(origin, fault.line, fault.cause))?;
        input.skip_to(next);
        if !line.text.trim().is_empty() {
            input.note_puzzle();
            (due..line.number).try_for_each(|line| take(Row { line, fields: json::fields(Value::Null) }))?;
            take(Row { line: line.number, fields: json::fields(line.text.into()) })?;
            due = line.number + 1;
        }
    }
    Ok(())
}

/// Grids over several lines, as the parsers of puzzles find them.
fn boards(mut input: Input, origin: &Origin, options: &ReadOptions, take: Take<'_>) -> Result<()> {
    let fail = |fault: Fatal| located(origin, fault.line, fault.cause);
    let mut parser = Layout::sniff(&mut input, options).map_err(fail)?.parser(input, options);
    let (mut findings, mut goes_on) = (Findings::default(), true);
    while goes_on {
        goes_on = parser.read(&mut findings).map_err(fail)?;
        for event in findings.events.drain(..) {
            let Event::Record(record) = event else { continue };
            parser.input().note_puzzle();
            let letter = |&symbol: &u8| match symbol {
                NUMBER.. => char::from(crate::puzzle::symbol(symbol - NUMBER)),
                symbols::EMPTY => '.',
                _ => char::from(symbol),
            };
            let text = String::from_iter(record.puzzle.symbols().iter().map(letter));
            take(Row { line: record.line, fields: json::fields(text.into()) })?;
        }
    }
    let input = parser.input();
    input.failure.take().map_or(Ok(()), |cause| Err(located(origin, input.place.line, cause)))
}
