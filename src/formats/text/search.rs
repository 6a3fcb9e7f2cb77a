//! Finding grids in free text, such as a prompt or a model's answer.

use super::grid::{Grids, Start};
use crate::formats::field::Field;
use crate::formats::input::Input;
use crate::formats::unpack::Contents;
use crate::formats::{symbols, variant};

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
        let between_words = text.split(|character: char| character.is_alphabetic() || character == ':');
        let lists: Vec<Field> = between_words.filter_map(list).filter(|list| !found.contains(list)).collect();
        found.extend(lists);
    }
    let has_whole = found.iter().any(Field::is_whole);
    found.retain(|grid| grid.is_whole() || !has_whole);
    found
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
