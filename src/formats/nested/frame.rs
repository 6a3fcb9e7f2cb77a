//! What has been read inside one pair of brackets, and what that amounts to when they close.

use super::object::{self, Choice, Member};
use crate::base::text::counted;
use crate::formats::collector::Collector;
use crate::formats::find::{Field, Find, Standing, is_meant_as_grid};
use crate::formats::symbols::{self, EMPTY, PENCIL_MARKS, excerpt, fits_4x4};
use crate::formats::words::{self, Notes, Role};
use crate::puzzle::Shape;

/// More cells or rows than any grid has; a longer list is only counted.
const MAX_CELLS: usize = 2 * PENCIL_MARKS;
const MAX_ROWS: usize = 100;

/// A scalar, or what a closed bracket amounts to.
pub(super) enum Value<'a> {
    Text(u64, &'a str),
    /// One cell wrapped in a call, as in `np.int64(5)`.
    Cell(u8),
    /// A list of cells.
    Row(u64, Field),
    /// A list of rows.
    Grid(Find),
    Finds(Vec<Find>),
}

#[derive(Default)]
pub(super) struct Frame {
    pub(super) line: u64,
    pub(super) closer: u8,
    /// The key whose value comes next.
    key: Option<String>,
    /// That key, if it is itself a puzzle.
    puzzle_key: Option<Find>,
    has_keys: bool,
    cells: Vec<u8>,
    /// The first scalar of a list that is not a cell.
    stray: Option<String>,
    strays: usize,
    rows: Vec<(u64, Field)>,
    members: Vec<Member>,
    waiting: usize,
    notes: Notes,
    /// Keys with a scalar that is no puzzle, though their name suggests one.
    unfilled: Vec<(u64, String, String)>,
    follows_comma: bool,
    /// Whether some puzzles have been handed on, so that a later label would reach only the rest.
    is_drained: bool,
}

impl Frame {
    pub(super) fn new(line: u64, closer: u8) -> Self {
        Self { line, closer, ..Self::default() }
    }

    /// Whether its values stand alone. The line itself counts, whatever names it assigns to.
    pub(super) fn is_list(&self) -> bool {
        !self.has_keys || self.closer == b'\n'
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting
    }

    pub(super) fn set_key(&mut self, line: u64, key: &str) {
        // A shorter run of digits is more likely an id.
        if self.closer == b'}'
            && key.len() >= 64
            && let Some(puzzle) = Field::parse(key).filter(Field::has_blanks)
        {
            self.puzzle_key = Some(Find { standing: Standing::Puzzle, ..Find::new(line, puzzle) });
            return;
        }
        // In `grid: List = [...]` and `Puzzle 7: [...]`, the first word is the name.
        if self.key.is_none() || self.closer != b'\n' {
            self.key = Some(key.chars().take(80).collect());
        }
        self.has_keys = true;
    }

    pub(super) fn comma(&mut self) {
        // JavaScript leaves a hole between two commas.
        if self.follows_comma && !self.cells.is_empty() && self.cells.len() < MAX_CELLS {
            self.cells.push(EMPTY);
        }
        (self.key, self.follows_comma) = (None, true);
    }

    /// Takes the next value, and returns the number of puzzles that it newly shows.
    pub(super) fn add(&mut self, value: Value<'_>, out: &mut Collector) -> u64 {
        self.follows_comma = false;
        if let Some(key) = self.puzzle_key.take() {
            self.push_member(vec![under_puzzle_key(key, value)], true);
            return 1;
        }
        let is_named = self.key.is_some() || self.closer == b'\n';
        let find = match value {
            Value::Text(line, text) => match Field::parse(text.trim()) {
                Some(field) if is_named || field.symbols().len() != 16 => Find::new(line, field),
                _ if is_named => return self.add_named_text(line, text.trim()),
                _ => return self.add_text(line, text, out),
            },
            Value::Cell(symbol) => {
                self.push_cell(symbol);
                return 0;
            }
            Value::Row(line, row) if is_puzzle(&row, is_named) => Find::new(line, row),
            Value::Row(line, row) if !is_named => return self.push_row(line, row, out),
            Value::Row(..) => return 0,
            Value::Grid(find) => find,
            Value::Finds(finds) => {
                self.push_member(finds, false);
                return 0;
            }
        };
        self.push_member(vec![find], true);
        1
    }

    fn add_named_text(&mut self, line: u64, text: &str) -> u64 {
        let Some(key) = &self.key else { return 0 };
        let role = words::role(key);
        if !self.is_drained {
            self.notes.take(role, text);
        }
        if self.unfilled.len() < MAX_ROWS {
            self.unfilled.push((line, key.clone(), text.chars().take(80).collect()));
        }
        0
    }

    fn add_text(&mut self, line: u64, text: &str, out: &mut Collector) -> u64 {
        let is_row = |row: &Vec<u8>| {
            row.len() >= 4 && (row.len() > 11 || row.iter().all(|&symbol| symbols::is_digit_or_blank(symbol)))
        };
        if let Some(symbol) = symbols::cell(text.trim()) {
            self.push_cell(symbol);
        } else if text.len() == 9 && text.bytes().all(symbols::is_digit_or_blank) {
            return self.push_row(line, Field::Symbols(text.into()), out);
        } else if (self.waiting > 0 || self.is_drained)
            && text.len() > 16
            && text.bytes().all(symbols::is_digit_or_blank)
        {
            self.push_member(vec![Find::new(line, Field::Symbols(text.into()))], true);
        } else if text == "..." {
            let cause = "`...` stands where numpy left out part of the array: save it with savetxt or tolist";
            self.push_member(vec![Find::new(line, Field::Broken(cause.to_owned()))], true);
        } else if let Some(row) = symbols::spread(text)
            .filter(is_row)
            .filter(|_| self.waiting == 0 || text.parse::<f32>().is_err() || text.len() > 11)
        {
            return self.push_row(line, Field::Symbols(row), out);
        } else {
            // In `[puzzle, "easy", 1.2]` the notes follow their puzzle.
            let notes = unnamed_notes(text);
            match self.members.last_mut().and_then(|member| member.finds.last_mut()) {
                Some(find) => find.notes.fill_from(&notes),
                None => self.notes.fill_from(&notes),
            }
            self.strays += 1;
            self.stray.get_or_insert_with(|| excerpt(text));
        }
        0
    }

    fn push_cell(&mut self, symbol: u8) {
        if self.cells.len() < MAX_CELLS {
            self.cells.push(symbol);
        }
    }

    fn push_row(&mut self, line: u64, row: Field, out: &mut Collector) -> u64 {
        self.rows.push((line, row));
        if self.rows.len() < MAX_ROWS {
            return 0;
        }
        let finds = self.take_rows(out);
        let count = finds.len() as u64;
        self.push_member(finds, false);
        self.is_drained = true;
        count
    }

    fn push_member(&mut self, finds: Vec<Find>, is_direct: bool) {
        if !finds.is_empty() {
            self.waiting += finds.len();
            let key = if self.closer == b'\n' { self.key.take() } else { self.key.clone() };
            self.members.push(Member::new(key.unwrap_or_default(), finds, is_direct));
        }
    }

    /// The rows so far as one grid, as 4x4 puzzles, or as nothing if they are some other table.
    fn take_rows(&mut self, out: &mut Collector) -> Vec<Find> {
        let rows = std::mem::take(&mut self.rows);
        let count = |test: &dyn Fn(&[u8]) -> bool| rows.iter().filter(|(_, row)| test(row.symbols())).count();
        let are_4x4 = count(&fits_4x4) * 2 > rows.len()
            && (rows.len() != 16 || self.is_drained || count(&symbols::repeats_small_digit) > 0);
        if out.options().size.map_or(are_4x4, |side| side == 4 && count(&fits_4x4) > 0) {
            return rows.into_iter().map(|(line, row)| Find::new(line, row)).collect();
        }
        if out.options().size.is_none() && rows.len() == 16 && count(&fits_4x4) == 16 {
            let cause = "these lists could be sixteen 4x4 puzzles or one 16x16 puzzle: say which with --size 4 or --size 16";
            return vec![Find::new(self.line, Field::Broken(cause.to_owned()))];
        }
        let is_likely = |shape: &Shape| {
            count(&|row| row.len() == shape.side()) * 2 > rows.len()
                && (rows.len().abs_diff(shape.side()) <= 1 || (shape.side() >= 9 && rows.len() > 1))
        };
        let by_rows = || {
            Shape::with_side(rows.len()).filter(|shape| {
                shape.side() >= 9 && count(&|row| row.len().abs_diff(shape.side()) <= 1) * 2 > rows.len()
            })
        };
        let Some(shape) = Shape::ALL.into_iter().find(is_likely).or_else(by_rows) else { return Vec::new() };
        let side = shape.side();
        let broken = |line, cause| vec![Find::new(line, Field::Broken(cause))];
        match rows.iter().zip(1..).find(|((_, row), _)| row.symbols().len() != side) {
            Some(((line, Field::Broken(cause)), _)) => broken(*line, cause.clone()),
            Some(((line, row), number)) => broken(
                *line,
                format!(
                    "row {number} has {}, but a row of a {shape} grid has {side}",
                    counted(row.symbols().len() as u64, "cell")
                ),
            ),
            None if rows.len() != side => broken(
                self.line,
                format!("the grid has {}, but a {shape} grid has {side}", counted(rows.len() as u64, "row")),
            ),
            None => vec![Find::new(
                self.line,
                Field::Symbols(rows.iter().flat_map(|(_, row)| row.symbols()).copied().collect()),
            )],
        }
    }

    pub(super) fn close(mut self, choice: &mut Choice<'_>, out: &mut Collector) -> Value<'static> {
        if self.members.is_empty() && !self.has_keys {
            // A long number in a list of cells passed for a row at first.
            let is_cells = self.cells.len() > self.rows.len() + self.strays;
            match (&self.cells[..], &self.stray) {
                (&[symbol], None) if self.closer == b')' && self.rows.is_empty() => {
                    return Value::Cell(symbol);
                }
                (_, None) if is_cells && self.rows.is_empty() => {
                    return Value::Row(self.line, Field::Symbols(self.cells));
                }
                (cells, stray) if is_cells && cells.len() >= 3 => {
                    let cause = format!(
                        "{} is neither a blank nor a digit",
                        stray.as_deref().unwrap_or("a long number")
                    );
                    return match cells.len() {
                        ..30 => Value::Row(self.line, Field::Broken(cause)),
                        _ if self.strays > 3 => Value::Finds(Vec::new()),
                        _ => Value::Grid(Find::new(self.line, Field::Broken(cause))),
                    };
                }
                _ => {}
            }
        }
        let has_one_row = self.rows.len() == 1;
        let mut finds = self.take_rows(out);
        if self.members.is_empty()
            && finds.len() == 1
            && !has_one_row
            && !self.has_keys
            && self.closer != b'\n'
        {
            return Value::Grid(finds.remove(0));
        }
        self.push_member(finds, true);
        let mut finds = if self.has_keys {
            object::finds(self.members, &self.unfilled, self.line, choice)
        } else {
            self.members.into_iter().flat_map(|member| member.finds).collect()
        };
        finds.iter_mut().for_each(|find| find.notes.fill_from(&self.notes));
        Value::Finds(finds)
    }

    /// Gives up the puzzles so far. `outer` is what the enclosing frames say of them, and is
    /// updated for the frame inside this one.
    pub(super) fn drain(&mut self, outer: &mut (Notes, Standing)) -> Vec<Find> {
        let mut notes = self.notes.clone();
        notes.fill_from(&outer.0);
        let mut finds: Vec<Find> = self.members.drain(..).flat_map(|member| member.finds).collect();
        for find in &mut finds {
            find.notes.fill_from(&notes);
            if outer.1 == Standing::Solution {
                find.standing = Standing::Solution;
            }
        }
        (self.waiting, self.is_drained) = (0, true);
        let key = self.key.as_deref().unwrap_or_default();
        notes.label = words::label_in(key).or(notes.label);
        *outer = (notes, if words::role(key) == Role::Solution { Standing::Solution } else { outer.1 });
        finds
    }
}

fn unnamed_notes(text: &str) -> Notes {
    Notes { label: words::label_in(text), rating: words::rating(text).filter(|_| text.contains('.')) }
}

/// The puzzle that `key` is, with the solution and notes that its value gives.
fn under_puzzle_key(mut key: Find, value: Value<'_>) -> Find {
    let inner = match value {
        Value::Text(line, text) => {
            key.notes = unnamed_notes(text);
            Field::parse(text).map(|field| Find::new(line, field))
        }
        Value::Cell(_) => None,
        Value::Row(line, row) => is_puzzle(&row, false).then(|| Find::new(line, row)),
        Value::Grid(find) => Some(find),
        Value::Finds(finds) => finds.into_iter().next(),
    };
    if let Some(inner) = inner {
        key.notes.fill_from(&inner.notes);
        key.solution = inner.solution.or(Some(inner.puzzle).filter(|grid| !grid.has_blanks()));
    }
    key
}

/// Whether a list of cells is meant as a whole puzzle. One of 16 may be a row, unless it is named.
fn is_puzzle(row: &Field, is_named: bool) -> bool {
    let length = row.symbols().len();
    (is_named && fits_4x4(row.symbols()))
        || (length > 25 && row.is_whole())
        || (length >= 60 && is_meant_as_grid(row.symbols()))
}
