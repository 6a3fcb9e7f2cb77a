//! Finding grids in free text, such as a prompt or a model's answer.

use super::grid::{Grids, Start};
use super::row::Row;
use crate::formats::field::Field;
use crate::formats::input::Input;
use crate::formats::unpack::Contents;
use crate::formats::{ReadOptions, repair, symbols, variant};
use crate::puzzle::Shape;

/// The grids in `text`, in order: strings of cells, boards, and lists. If none is whole, those that
/// are malformed.
pub(crate) fn grids_in(text: &str) -> Vec<Field> {
    let mut input = Input::new(Contents::in_memory(text.replace("\\n", "\n")));
    let (mut boards, mut found) = (Grids::default(), Vec::new());
    loop {
        let mut next = input.place;
        let Some(line) = input.line_at(&mut next) else { break };
        match boards.read(&line, next, None, &mut input) {
            Ok(Start::Grid(record)) => {
                found.push(record.puzzle);
                continue;
            }
            Ok(Start::Marks(refusal)) => return vec![Field::Broken(refusal.cause)],
            Ok(Start::Decoration) => {}
            Ok(Start::Other) => found.extend(symbols::pieces(&line.text).filter_map(in_sentence)),
            Err(fault) => return vec![Field::Broken(fault.cause)],
        }
        input.skip_to(next);
    }
    if found.iter().any(|grid| variant::is_region_map(grid.symbols())) {
        return vec![Field::Broken(variant::refusal("the text holds a map of regions"))];
    }
    if !found.iter().any(Field::is_puzzle) {
        let lists: Vec<Field> = lists_in(text).filter(|list| !found.contains(list)).collect();
        found.extend(lists);
    }
    let has_whole = found.iter().any(Field::is_whole);
    found.retain(|grid| grid.is_whole() || !has_whole);
    found
}

/// The tries at a grid of this shape in `text`, in order: those that are whole, and those that are
/// malformed but more than half there.
pub(crate) fn attempts_in(text: &str, shape: Shape) -> Vec<Field> {
    let mut input = Input::new(Contents::in_memory(text.replace("\\n", "\n")));
    let (mut boards, mut found) = (Grids::new(&ReadOptions::new().size(shape)), Vec::new());
    let is_attempt = |grid: &Field| (shape.cells() / 2 + 1..shape.cells() * 3 / 2).contains(&grid.len());
    let in_stretch = |text: &str| {
        let run = |piece: &str| repair::is_number(piece.as_bytes()).then(|| Field::Symbols(piece.into()));
        let strings = symbols::pieces(text).filter_map(|piece| in_sentence(piece).or_else(|| run(piece)));
        let strings = Vec::from_iter(strings.filter(is_attempt));
        if strings.is_empty() { lists_in(text).filter(is_attempt).collect() } else { strings }
    };
    loop {
        let mut next = input.place;
        let Some(line) = input.line_at(&mut next) else { break };
        match boards.read(&line, next, None, &mut input) {
            Ok(Start::Grid(record)) => {
                let lines = (input.place.line - line.number) as usize;
                let is_short_board = matches!(record.puzzle, Field::Broken(_)) && 2 * lines > shape.side();
                found.extend(Some(record.puzzle).filter(|grid| is_short_board || is_attempt(grid)));
                continue;
            }
            Ok(Start::Decoration) => {}
            Err(fault) => {
                let is_row = |text: &String| Row::first(text).is_some_and(|row| row.has_side());
                let rows = 1 + input.lines_ahead(next).take(shape.side()).take_while(is_row).count();
                found.extend((2 * rows > shape.side()).then_some(Field::Broken(fault.cause)));
            }
            // Above 9x9, letters are digits too.
            Ok(_) if shape.side() > 9 => found.extend(in_stretch(&line.text)),
            Ok(_) => found.extend(between_words(&line.text).flat_map(in_stretch)),
        }
        if next.offset > input.place.offset {
            input.skip_to(next);
        }
    }
    if found.is_empty() {
        found.extend(lists_in(text).filter(is_attempt));
    }
    found
}

fn between_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| character.is_alphabetic() || character == ':')
}

fn lists_in(text: &str) -> impl Iterator<Item = Field> {
    between_words(text).filter_map(list)
}

/// The grid that a named value is. A short prompt is mostly cells, but is no malformed grid, and
/// several lines may give the size above the rows.
pub(crate) fn grid_of(value: &str) -> Option<Field> {
    match Field::parse(value)? {
        grid if grid.is_whole() => Some(grid),
        _ if symbols::is_sentence(value) => None,
        grid if value.contains('\n') => {
            Some(<[Field; 1]>::try_from(grids_in(value)).map_or(grid, |[only]| only))
        }
        grid => Some(grid),
    }
}

/// The one puzzle that a prompt asks about.
pub(crate) fn puzzle_in(text: &str) -> Option<Field> {
    let mut puzzles = (text.len() >= 16).then(|| grids_in(text))?.into_iter().filter(|grid| !grid.is_full());
    let first = puzzles.next()?;
    Some(match puzzles.any(|other| other.is_whole() && !other.extends(&first)) {
        true => Field::Broken("the text holds several puzzles, and nothing tells which is meant".to_owned()),
        false => first,
    })
}

/// A string of cells, which may end a sentence.
fn in_sentence(token: &str) -> Option<Field> {
    let whole = |text: &str| Field::parse(text).filter(Field::is_whole);
    whole(token).or_else(|| whole(token.strip_suffix(['.', '?', '!'])?)).or_else(|| Field::parse(token))
}

/// The cells in a stretch of text with no word.
fn list(text: &str) -> Option<Field> {
    match text.find('[').zip(text.rfind(']')) {
        Some((start, end)) => Field::parse(text.get(start..=end)?),
        None => in_sentence(text.strip_prefix('.').unwrap_or(text).trim()),
    }
}
