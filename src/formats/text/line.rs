//! A line that holds a whole puzzle among fields with no names.

use std::ops::Range;

use super::prose;
use super::row::Row;
use crate::formats::field::Field;
use crate::formats::found::{Findings, Found, Standing};
use crate::formats::roles::{Asked, Member, Roles};
use crate::formats::split::{delimiter_of, split};
use crate::formats::symbols::{self, LONG_RUN, excerpt, has_long_run, is_digit_or_blank};
use crate::formats::words::{self, Notes, Role};
use crate::puzzle::Shape;

type Fields<'a> = Vec<Member<'a>>;

/// The puzzles on a line, well formed or not. `above` is the length of the puzzle above it.
pub(crate) fn records_on(
    line: u64,
    text: &str,
    asked: Asked,
    above: Option<usize>,
    out: &mut Findings,
) -> Vec<Found> {
    let is_bare = asked == [None; 2] && symbols::classic_blank(text.as_bytes()).is_some();
    if let Some(puzzle) = if is_bare { Field::parse(text) } else { hodoku(text) } {
        return vec![Found::new(line, puzzle)];
    }
    let mut fields = fields_of(text, asked);
    reconsider_short_fields(&mut fields, above);
    let (notes, count) = (notes_in(&fields), fields.len());
    let is_answer =
        fields.first().is_some_and(|first| first.grid.is_none() && words::role(first.text).is_answer());
    let Some(mut roles) = Roles::sniff(&mut fields, asked.map(|at| at.filter(|&at| at < count))) else {
        return Vec::new();
    };
    if let Some(missing) = asked[0].filter(|&at| at >= count) {
        return vec![Found::broken(line, format!("the line has no column {}", missing + 1))];
    }
    let is_list = asked == [None; 2] && grids(&fields).filter(|grid| grid.has_blanks()).count() > 2;
    let mut records = match roles.rival {
        rival if is_list && (rival.is_some() || !grids(&fields).any(Field::is_full)) => {
            fields.into_iter().filter_map(|field| Some(Found::new(line, field.grid?))).collect()
        }
        Some(_) => vec![Found::broken(
            line,
            "the line holds two puzzles: choose one with --column, or put each on a line of its own",
        )],
        None => vec![roles.record(line, &mut fields, |at| format!("column {}", at + 1), out)],
    };
    let standing = if asked[0].is_some() {
        Standing::Puzzle
    } else if is_answer {
        Standing::Answer
    } else {
        Standing::Unknown
    };
    records.iter_mut().for_each(|record| record.inherit(&notes, standing));
    records
}

/// The first grid on a line, well formed or not.
pub(crate) fn grid_on(text: &str) -> Option<Field> {
    Some(records_on(0, text, [None; 2], None, &mut Findings::default()).into_iter().next()?.puzzle)
}

/// The line cut into the fields that show a puzzle best.
fn fields_of(text: &str, asked: Asked) -> Fields<'_> {
    if !has_long_run(text) && is_numbering(text) {
        return Vec::new();
    }
    if asked != [None; 2] {
        return spread_over_fields(text, asked[0]).unwrap_or_else(|| match delimiter_of(text) {
            Some(delimiter) => parse(split(text, delimiter)),
            None => parse(text.split([' ', ':', '|']).filter(|text| !text.is_empty())),
        });
    }
    let has_puzzle = |fields: &Fields<'_>| grids(fields).any(Field::is_puzzle);
    let pieces = parse(symbols::pieces(text));
    if has_puzzle(&pieces) && (pieces.len() < 16 || grids(&pieces).any(|grid| grid.len() != 16)) {
        return pieces;
    }
    let lists = parse(split(text, delimiter_of(text).unwrap_or(b'\t')));
    if has_puzzle(&lists) {
        return lists;
    }
    if let Some(row) = Row::first(text).filter(|row| symbols::fits_4x4(&row.symbols)) {
        return vec![unnamed("", Some(Field::Symbols(row.symbols)))];
    }
    let only_lists = grids(&pieces).next().is_none() && grids(&lists).next().is_some();
    spread_over_fields(text, None).unwrap_or(if only_lists { lists } else { pieces })
}

fn unnamed(text: &str, grid: Option<Field>) -> Member<'_> {
    Member { name: "", role: Role::Other, text, grid }
}

fn parse<'a>(texts: impl Iterator<Item = &'a str>) -> Fields<'a> {
    texts.map(|text| unnamed(text, Field::parse(text))).collect()
}

fn grids<'a>(fields: &'a [Member<'_>]) -> impl Iterator<Item = &'a Field> {
    fields.iter().filter_map(|field| field.grid.as_ref())
}

/// The puzzle of a HoDoKu library line, `:technique:candidates:grid:deleted:`. A `+` marks a digit
/// that was placed later, and each deleted candidate is a digit, a row and a column.
fn hodoku(text: &str) -> Option<Field> {
    let mut fields = text.trim_ascii_start().strip_prefix(':')?.split(':');
    fields.next().filter(|technique| {
        technique.starts_with(|first: char| first.is_ascii_digit()) && technique.len() < 10
    })?;
    let grid = Field::parse(&fields.nth(1)?.replace('+', ""))?;
    let deleted = fields.next().unwrap_or_default().trim();
    if deleted.is_empty() || grid.len() != 81 || !grid.symbols().iter().copied().all(is_digit_or_blank) {
        return Some(grid);
    }
    let marks_of = |given: u8| {
        (b'1'..=b'9').map(move |digit| if symbols::is_open(given) || given == digit { digit } else { b'.' })
    };
    let mut marks: Vec<u8> = grid.symbols().iter().copied().flat_map(marks_of).collect();
    for candidate in deleted.split_whitespace() {
        let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = candidate.as_bytes() else {
            return Some(Field::Broken(format!(
                "the deleted candidate {} is not a digit, a row and a column",
                excerpt(candidate)
            )));
        };
        marks[[row, column, digit].iter().fold(0, |at, symbol| at * 9 + usize::from(symbol - b'1'))] = b'.';
    }
    Some(Field::Symbols(marks))
}

/// Whether `text` numbers many columns, as a data frame's header does.
pub(crate) fn is_numbering(text: &str) -> bool {
    let numbers = text.split(symbols::is_separator).filter_map(|name| name.parse::<u32>().ok());
    numbers.clone().count() >= 36
        && numbers.clone().zip(numbers.skip(1)).take(35).all(|(a, b)| a.checked_add(1) == Some(b))
}

/// The longest run of fields that are a cell each, if it is longer than any row; and the fields.
pub(crate) fn cell_run(text: &str) -> Option<(Range<usize>, Vec<&str>)> {
    let texts: Vec<&str> = match delimiter_of(text) {
        Some(delimiter) => split(text, delimiter).collect(),
        None => symbols::tokens(text).collect(),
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

/// The fields of a line whose puzzle has a field for every cell, or for every row. `first` is the
/// position of its first cell, if that is known.
fn spread_over_fields(text: &str, first: Option<usize>) -> Option<Fields<'_>> {
    let (mut run, texts, mut symbols): (_, _, Vec<u8>) = match cell_run(text) {
        Some((run, texts)) => {
            let run =
                first.map_or(Some(run.clone()), |first| run.contains(&first).then_some(first..run.end))?;
            (run.clone(), texts.clone(), texts[run].iter().filter_map(|text| symbols::cell(text)).collect())
        }
        None => {
            let texts: Vec<&str> = symbols::tokens(text).collect();
            let is_group =
                |text: &str| matches!(text.len(), 3 | 8..=10) && text.bytes().all(is_digit_or_blank);
            let run = longest_run(&texts, is_group);
            let symbols: Vec<u8> = texts[run.clone()].concat().into();
            (symbols.len() >= 70 && first.is_none()).then_some((run, texts, symbols))?
        }
    };
    let is_whole = |length: usize| Shape::with_cells(length).is_some();
    // With the first cell known, up to two more fields may follow the last.
    let extra = (0..=2)
        .find(|extra| first.is_some() && symbols.len() > *extra && is_whole(symbols.len() - extra))
        .unwrap_or(0);
    symbols.truncate(symbols.len() - extra);
    run.end -= extra;
    let count = symbols.len();
    let grids = if is_whole(count - 1) {
        let advice = "if one is not a cell, give the first cell's position with --column";
        vec![Field::Broken(format!("{count} fields look like cells, one too many: {advice}"))]
    } else if is_whole(count / 2) && (count.is_multiple_of(2) || first.is_some()) {
        symbols.chunks_exact(count / 2).map(|half| Field::Symbols(half.into())).collect()
    } else {
        vec![Field::Symbols(symbols)]
    };
    let before = texts[..run.start].iter().map(|text| unnamed(text, None));
    let grids = grids.into_iter().map(|grid| unnamed("", Some(grid)));
    Some(before.chain(grids).chain(parse(texts[run.end..].iter().copied())).collect())
}

/// A short run of symbols is an id beside a puzzle, but beside only a solution it is what is left
/// of the puzzle.
fn reconsider_short_fields(fields: &mut Fields<'_>, above: Option<usize>) {
    let longest = grids(fields).map(|grid| grid.len()).max();
    let has_puzzle = grids(fields).any(|grid| grid.has_blanks() && Some(grid.len() * 2) > longest);
    for Member { text, grid, .. } in fields {
        let is_number = || text.parse::<f64>().is_ok() || prose::is_date(text);
        match grid {
            None if !has_puzzle && text.len() >= 10 && text.bytes().all(is_digit_or_blank) => {
                let is_remnant = match longest.or(above) {
                    Some(16) => !text.contains(['5', '6', '7', '8', '9']),
                    _ => longest.is_some() && !is_number(),
                };
                *grid = is_remnant.then(|| Field::Symbols(text.as_bytes().into()));
            }
            Some(short) if longest >= Some(81) && (1..=36).contains(&short.len()) => {
                let is_id = if has_puzzle { short.has_blanks() } else { text.len() == 16 && is_number() };
                grid.take_if(|_| is_id);
            }
            _ => {}
        }
    }
}

/// A label among the fields, and a decimal number that stands next to the grids or the label.
fn notes_in(fields: &Fields<'_>) -> Notes {
    let is_word = |text: &&str| {
        let is_letter = |byte: u8| byte.is_ascii_alphabetic() || b" _-.".contains(&byte);
        text.len() > 1 && text.bytes().all(is_letter) && text.contains(char::is_alphabetic)
    };
    let is_key = |text: &str| text.eq_ignore_ascii_case("ed") || words::role(text).is_note();
    let mut notes = Notes::default();
    for side in fields.split(|field| field.grid.is_some()).rev() {
        let texts = || side.iter().map(|field| field.text);
        let label = || words::label_in(&texts().filter(is_word).collect::<Vec<_>>().join(" "));
        notes.label = notes.label.or_else(label);
        let near = texts().find(|text| !(is_word(text) && (notes.label.is_some() || is_key(text))));
        let decimal = near.filter(|text| text.len() <= 8 && text.contains('.') && !text.ends_with('.'));
        notes.rating = notes.rating.or(decimal.and_then(words::rating));
    }
    notes
}
