//! A line that holds a whole puzzle among fields with no names.

use std::ops::Range;

use super::line::{Line, has_long_run};
use super::row::Row;
use super::{fields, prose};
use crate::formats::find::{Field, Find, Standing};
use crate::formats::symbols::{self, LONG_RUN, is_digit_or_blank};
use crate::formats::words::{self, Notes, Role};
use crate::puzzle::Shape;

/// The fields of a line, each with the grid that it is meant as.
type Parsed<'a> = Vec<(&'a str, Option<Field>)>;

fn is_boundary(character: char) -> bool {
    character != '!'
        && (symbols::is_separator(character) || matches!(character, '=' | '#' | '&' | '`' | '<' | '>'))
}

/// The puzzles on a line, well formed or not. `expected` is the shape of those above it.
pub(super) fn finds(line: Line<'_>, column: Option<&str>, expected: Option<Shape>) -> Vec<Find> {
    if column.is_none()
        && !line.text.contains(is_boundary)
        && let Some(field) = Field::parse(line.text)
    {
        return vec![Find::new(line.number, field)];
    }
    if !has_long_run(line.text) && is_numbering(line.text) {
        return Vec::new();
    }
    let delimited = || fields::split(line.text, fields::delimiter_of(line.text).unwrap_or(b'\t'));
    if let Some(position) = column.and_then(|column| column.parse::<usize>().ok()) {
        let parsed = match fields::delimiter_of(line.text) {
            Some(_) => parse(delimited()),
            None => parse(line.text.split([' ', ':', '|']).filter(|text| !text.is_empty())),
        };
        return at_position(line, parsed, position).into_iter().collect();
    }
    let has_whole = |parsed: &Parsed<'_>| {
        parsed
            .iter()
            .any(|(_, field)| field.as_ref().is_some_and(|field| field.is_whole() && field.has_blanks()))
    };
    let tokens = parse(line.text.split(is_boundary).filter(|text| !text.is_empty()));
    let is_4x4 = |parsed: &Parsed<'_>| {
        parsed.iter().all(|(_, field)| field.as_ref().is_none_or(|field| field.symbols().len() == 16))
    };
    if has_whole(&tokens) && (!is_4x4(&tokens) || tokens.len() < 16) {
        return choose(line, tokens, expected);
    }
    let lists = parse(delimited());
    if has_whole(&lists) {
        return choose(line, lists, expected);
    }
    if let Some(row) = Row::parse(line.text, 0).filter(|row| symbols::fits_4x4(&row.symbols)) {
        return vec![Find::new(line.number, Field::Symbols(row.symbols))];
    }
    match spread_over_fields(line.text) {
        Some(parsed) => choose(line, parsed, expected),
        None if tokens.iter().any(|(_, field)| field.is_some())
            || lists.iter().all(|(_, field)| field.is_none()) =>
        {
            choose(line, tokens, expected)
        }
        None => choose(line, lists, expected),
    }
}

/// Whether `text` numbers many columns, as a data frame's header does.
pub(super) fn is_numbering(text: &str) -> bool {
    let numbers = text.split(symbols::is_separator).filter_map(|name| name.parse::<u32>().ok());
    numbers.clone().count() >= 36
        && numbers.clone().zip(numbers.skip(1)).take(35).all(|(a, b)| a.checked_add(1) == Some(b))
}

fn parse<'a>(texts: impl Iterator<Item = &'a str>) -> Parsed<'a> {
    texts.map(|text| (text, Field::parse(text))).collect()
}

fn at_position(line: Line<'_>, mut parsed: Parsed<'_>, position: usize) -> Option<Find> {
    parsed.iter().find(|(_, field)| field.is_some())?;
    let notes = notes_in(&parsed);
    let place = format!("column {position}");
    let puzzle = match position.checked_sub(1).filter(|&at| at < parsed.len()) {
        Some(at) => Field::expect(parsed.remove(at).0, &place),
        None => Field::Broken(format!("the line has no {place}")),
    };
    let solution = parsed.into_iter().filter_map(|(_, field)| field).find(Field::is_full);
    Some(Find { line: line.number, puzzle, solution, notes, standing: Standing::Puzzle })
}

/// The longest run of fields that are a cell each, if it is longer than any row; and the fields.
pub(super) fn cell_run(text: &str) -> Option<(Range<usize>, Vec<&str>)> {
    let texts: Vec<&str> = match fields::delimiter_of(text) {
        Some(delimiter) => fields::split(text, delimiter).collect(),
        None => text.split(symbols::is_separator).filter(|text| !text.is_empty()).collect(),
    };
    let mut run = longest_run(&texts, |text| symbols::cell(text).is_some());
    // Empty fields are blanks only where nothing else is.
    if texts[run.clone()].iter().any(|text| matches!(symbols::cell(text), Some(b'0' | b'.'))) {
        run.end -= texts[run.clone()].iter().rev().take_while(|text| text.is_empty()).count();
    }
    let filled = texts[run.clone()].iter().filter(|text| !text.is_empty()).count();
    (run.len() >= LONG_RUN && filled * 10 >= run.len()).then_some((run, texts))
}

fn longest_run(texts: &[&str], belongs: impl Fn(&str) -> bool) -> Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for (at, text) in texts.iter().enumerate() {
        if !belongs(text) {
            start = at + 1;
        } else if at + 1 - start > longest.len() {
            longest = start..at + 1;
        }
    }
    longest
}

/// The fields of a line whose puzzle has a field for every cell, or for every row.
fn spread_over_fields(text: &str) -> Option<Parsed<'_>> {
    let (run, texts, symbols): (_, _, Vec<u8>) = match cell_run(text) {
        Some((run, texts)) => {
            (run.clone(), texts.clone(), texts[run].iter().filter_map(|text| symbols::cell(text)).collect())
        }
        None => {
            let texts: Vec<&str> =
                text.split(symbols::is_separator).filter(|text| !text.is_empty()).collect();
            let is_group =
                |text: &str| matches!(text.len(), 3 | 8..=10) && text.bytes().all(is_digit_or_blank);
            let run = longest_run(&texts, is_group);
            let symbols: Vec<u8> = texts[run.clone()].iter().flat_map(|text| text.bytes()).collect();
            (symbols.len() >= 70).then_some((run, texts, symbols))?
        }
    };
    let mut parsed: Parsed<'_> = texts[..run.start].iter().map(|&text| (text, None)).collect();
    let whole = |length: usize| Shape::with_cells(length).is_some();
    if whole(symbols.len() - 1) {
        let cause = format!(
            "{} fields look like cells, one too many: if one is not a cell, give the first cell's position with --column",
            symbols.len()
        );
        parsed.push(("", Some(Field::Broken(cause))));
    } else if symbols.len().is_multiple_of(2) && whole(symbols.len() / 2) {
        parsed.extend(symbols.chunks(symbols.len() / 2).map(|half| ("", Some(Field::Symbols(half.into())))));
    } else {
        parsed.push(("", Some(Field::Symbols(symbols))));
    }
    parsed.extend(texts[run.end..].iter().map(|&text| (text, Field::parse(text))));
    Some(parsed)
}

/// Tells the puzzle from its solution and from long numbers that are neither.
fn choose(line: Line<'_>, mut parsed: Parsed<'_>, expected: Option<Shape>) -> Vec<Find> {
    reconsider_short_fields(&mut parsed, expected);
    let notes = notes_in(&parsed);
    let find = |puzzle, solution| Find { solution, notes: notes.clone(), ..Find::new(line.number, puzzle) };
    let is_named_solution =
        parsed.first().is_some_and(|(text, field)| field.is_none() && words::role(text) == Role::Solution);
    let mut grids: Vec<Field> = parsed.into_iter().filter_map(|(_, field)| field).collect();
    if grids.is_empty() || grids.iter().filter(|grid| grid.has_blanks()).count() > 2 {
        return grids.into_iter().map(|grid| find(grid, None)).collect();
    }
    let is_puzzle = |grid: &Field| grid.has_blanks() || matches!(grid, Field::Broken(_));
    let at = grids.iter().position(Field::has_blanks).or(grids.iter().position(is_puzzle));
    let puzzle = grids.remove(at.unwrap_or(0));
    if grids.iter().any(|other| is_mostly_open(other) && !other.extends(&puzzle)) {
        let cause = "the line holds two puzzles: choose one with --column, or put each on a line of its own";
        return vec![find(Field::Broken(cause.to_owned()), None)];
    }
    let solution = grids.into_iter().min_by_key(|grid| !grid.is_full());
    let standing =
        if is_named_solution && solution.is_none() { Standing::Solution } else { Standing::Unknown };
    vec![Find { standing, ..find(puzzle, solution) }]
}

/// Whether a grid has more blanks than a solution with a typo would.
fn is_mostly_open(grid: &Field) -> bool {
    let blanks = grid.symbols().iter().filter(|&&symbol| symbol == b'0' || symbols::is_blank(symbol)).count();
    grid.has_blanks() && blanks * 8 > grid.symbols().len()
}

/// A short run of symbols is an id beside a puzzle, but beside only a solution it is what is left
/// of the puzzle.
fn reconsider_short_fields(parsed: &mut Parsed<'_>, expected: Option<Shape>) {
    let grids = || parsed.iter().filter_map(|(_, field)| field.as_ref());
    let longest = grids().map(|grid| grid.symbols().len()).max();
    let has_puzzle = grids().any(|grid| grid.has_blanks() && grid.symbols().len() * 2 > longest.unwrap_or(0));
    let is_4x4 = longest.or(expected.map(Shape::cells)) == Some(16);
    for (text, field) in parsed {
        let is_run = text.len() >= 10 && text.bytes().all(is_digit_or_blank);
        let is_number = text.parse::<f64>().is_ok() || prose::is_date(text);
        match field {
            None if is_run && !has_puzzle => {
                let is_remnant = if is_4x4 {
                    !text.contains(['5', '6', '7', '8', '9'])
                } else {
                    longest.is_some() && !is_number
                };
                *field = is_remnant.then(|| Field::Symbols(text.as_bytes().into()));
            }
            Some(short) if longest >= Some(81) && (1..=36).contains(&short.symbols().len()) => {
                let is_id = if has_puzzle { short.has_blanks() } else { text.len() == 16 && is_number };
                field.take_if(|_| is_id);
            }
            _ => {}
        }
    }
}

/// A label among the fields, and a decimal number that stands next to the grids or the label.
fn notes_in(parsed: &Parsed<'_>) -> Notes {
    let mut notes = Notes::default();
    let sides = parsed.split(|(_, field)| field.is_some()).rev();
    for side in sides.filter(|side| !side.is_empty()) {
        let is_word = |text: &&str| {
            text.len() > 1
                && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b" _-.".contains(&byte))
                && text.contains(char::is_alphabetic)
        };
        let texts = || side.iter().map(|&(text, _)| text);
        if notes.label.is_none() && texts().any(|text| is_word(&text)) {
            notes.label = words::label_in(&texts().filter(is_word).collect::<Vec<_>>().join(" "));
        }
        let is_key = |text: &&str| {
            text.eq_ignore_ascii_case("ed") || matches!(words::role(text), Role::Rating | Role::Difficulty)
        };
        let mut near = texts().skip_while(|text| is_word(text) && (notes.label.is_some() || is_key(text)));
        let decimal =
            near.next().filter(|text| text.len() <= 8 && text.contains('.') && !text.ends_with('.'));
        notes.rating = notes.rating.or(decimal.and_then(words::rating));
    }
    notes
}
