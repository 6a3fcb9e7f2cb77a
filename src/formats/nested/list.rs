//! What a list amounts to: a row, a grid, or puzzles.

use crate::formats::field::Field;
use crate::formats::found::{Found, Standing};
use crate::formats::symbols::{self, fits_4x4, is_digit_or_blank};
use crate::formats::validate::{wrong_number_of_cells, wrong_number_of_rows};
use crate::formats::words::{self, Notes};
use crate::puzzle::Shape;

/// A scalar, or what a closed list or object amounts to.
pub(super) enum Value {
    Text(String),
    Cell(u8),
    /// A list of too few cells for a puzzle.
    Row(Field),
    Grid(Field),
    Records(Vec<Found>),
}

impl Value {
    pub(super) fn into_records(self, line: u64) -> Vec<Found> {
        match self {
            Self::Grid(grid) => vec![Found::new(line, grid)],
            Self::Records(records) => records,
            _ => Vec::new(),
        }
    }
}

/// What a scalar with no name says of a puzzle beside it.
pub(super) fn unnamed_notes(text: &str) -> Notes {
    Notes {
        label: words::label_in(text),
        rating: words::rating(text).filter(|_| text.contains('.')),
        ..Notes::default()
    }
}

/// A list that is mostly cells. `strays` are its other items.
pub(super) fn of_cells(cells: Vec<u8>, strays: &[(u64, Value)]) -> Value {
    let broken = |text: &str| Field::Broken(symbols::not_a_cell(text));
    match (cells.len(), strays) {
        (_, []) => Value::Row(Field::Symbols(cells)),
        (3..30, [(_, Value::Text(stray)), ..]) => Value::Row(broken(stray)),
        (30.., [(_, Value::Text(stray)), ..]) if strays.len() <= 3 => Value::Grid(broken(stray)),
        _ => Value::Records(Vec::new()),
    }
}

/// Any other list, which opens on `line`. `size` is the side that was asked for, and `is_part` says
/// that these are only some of its items.
pub(super) fn of_items(line: u64, items: Vec<(u64, Value)>, size: Option<usize>, is_part: bool) -> Value {
    let grids = items.iter().filter(|(_, value)| matches!(value, Value::Grid(_))).count();
    let (mut records, mut rows, mut notes) = (Vec::<Found>::new(), Vec::new(), Notes::default());
    for (line, value) in items {
        let value = if let Value::Text(text) = &value {
            item(text, is_part || grids > 0).unwrap_or(value)
        } else {
            value
        };
        match value {
            Value::Row(row) => rows.push((line, row)),
            // In `[puzzle, "easy", 1.2]` the notes follow their puzzle.
            Value::Text(text) => {
                records.last_mut().map_or(&mut notes, |last| &mut last.notes).fill_from(&unnamed_notes(&text))
            }
            _ => records.extend(value.into_records(line)),
        }
    }
    // What follows a puzzle and its solution, and is not much like a puzzle, is a prediction.
    if let (3, [Found { puzzle, .. }, solution, third]) = (grids, &mut records[..]) {
        let is_pair =
            puzzle.has_blanks() && solution.puzzle.is_full() && solution.puzzle.nearly_extends(puzzle);
        let is_attempt = third.puzzle.nearly_extends(puzzle) || third.puzzle.blanks() * 2 < puzzle.blanks();
        third.standing =
            if is_pair && is_attempt && third.puzzle != *puzzle { Standing::Answer } else { third.standing };
    }
    let is_grid = records.is_empty() && rows.len() > 1;
    records.extend(of_rows(line, rows, size, is_part));
    records.iter_mut().for_each(|record| record.notes.fill_from(&notes));
    match &records[..] {
        [only] if is_grid && only.line == line => Value::Grid(records.remove(0).puzzle),
        _ => Value::Records(records),
    }
}

/// A scalar of a list as a row, or as what is left of a puzzle.
fn item(text: &str, is_among_grids: bool) -> Option<Value> {
    let is_run = text.bytes().all(is_digit_or_blank);
    if text == "..." {
        let cause = "`...` stands where numpy left out part of the array: save it with savetxt or tolist";
        return Some(Value::Grid(Field::Broken(cause.to_owned())));
    }
    if is_run && is_among_grids && text.len() > 16 {
        return Some(Value::Grid(Field::Symbols(text.into())));
    }
    let row = if is_run && text.len() == 9 { text.into() } else { symbols::spread(text)? };
    let is_row = row.len() >= 4 && (row.len() > 11 || row.iter().copied().all(is_digit_or_blank));
    let is_rating = is_among_grids && text.len() <= 11 && text.parse::<f32>().is_ok();
    (is_row && !is_rating).then_some(Value::Row(Field::Symbols(row)))
}

/// Rows as one grid, as 4x4 puzzles, or as nothing if they are some other table.
fn of_rows(line: u64, rows: Vec<(u64, Field)>, size: Option<usize>, is_part: bool) -> Vec<Found> {
    let count = |test: &dyn Fn(&[u8]) -> bool| rows.iter().filter(|(_, row)| test(row.symbols())).count();
    let small = count(&fits_4x4);
    let may_be_16x16 = rows.len() == 16 && !is_part && count(&symbols::repeats_small_digit) == 0;
    if size.map_or(small * 2 > rows.len() && !may_be_16x16, |side| side == 4 && small > 0) {
        return rows.into_iter().map(|(line, row)| Found::new(line, row)).collect();
    }
    if size.is_none() && small == 16 && may_be_16x16 {
        let cause = "these lists could be sixteen 4x4 puzzles or one 16x16 puzzle: say which with --size 4 or --size 16";
        return vec![Found::broken(line, cause)];
    }
    let most_are =
        |side: usize, slack: usize| count(&|row| row.len().abs_diff(side) <= slack) * 2 > rows.len();
    let by_cells = |shape: &Shape| {
        most_are(shape.side(), 0)
            && (rows.len().abs_diff(shape.side()) <= 1 || (shape.side() >= 9 && rows.len() > 1))
    };
    let by_rows =
        || Shape::with_side(rows.len()).filter(|shape| shape.side() >= 9 && most_are(shape.side(), 1));
    let Some(shape) = Shape::ALL.into_iter().find(by_cells).or_else(by_rows) else { return Vec::new() };
    vec![match rows.iter().zip(1..).find(|((_, row), _)| row.len() != shape.side()) {
        Some(((line, broken @ Field::Broken(_)), _)) => Found::new(*line, broken.clone()),
        Some(((line, row), number)) => Found::broken(*line, wrong_number_of_cells(number, row.len(), shape)),
        None if rows.len() != shape.side() => Found::broken(line, wrong_number_of_rows(rows.len(), shape)),
        None => Found::new(
            line,
            Field::Symbols(rows.iter().flat_map(|(_, row)| row.symbols()).copied().collect()),
        ),
    }]
}
