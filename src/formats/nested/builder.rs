//! The open lists and objects. Each becomes a value of the one round it when it closes.

use super::list::{self, Value};
use super::object::{self, Item, Key, Keys};
use crate::formats::field::{Field, is_meant_as_grid};
use crate::formats::found::{Findings, Standing};
use crate::formats::input::{MAX_DEPTH, too_deep};
use crate::formats::options::ReadOptions;
use crate::formats::symbols::{self, EMPTY, PENCIL_MARKS, fits_4x4};
use crate::formats::text::grid_of;
use crate::formats::words::{self, Notes, Role};

/// The most puzzles that wait for the end of an object, which may hold their label or solutions.
const MAX_WAITING: usize = 50_000;
/// The most that wait in a plain list. It is more than the rows of any grid.
const FEW: usize = 64;
/// More cells than any grid has; the rest of a longer list is dropped.
const MAX_CELLS: usize = 2 * PENCIL_MARKS;

/// What closes the outermost frame, which is a line of source code.
pub(super) const LINE: u8 = b'\n';

#[derive(Default)]
pub(super) struct Frame {
    pub(super) line: u64,
    pub(super) closer: u8,
    /// The key whose value comes next.
    key: Option<Key>,
    has_keys: bool,
    cells: Vec<u8>,
    items: Vec<Item>,
    /// The number of items, and of the records in them.
    weight: usize,
    /// The first scalars inside the value of a key that may name a variant.
    sample: String,
    follows_comma: bool,
    /// Whether some items have been handed on.
    is_part: bool,
}

pub(super) struct Builder {
    pub(super) frames: Vec<Frame>,
    pub(super) keys: Keys,
    /// What the text above said of the puzzles here.
    pub(super) heading: (Notes, Standing),
    /// The grids so far, even those that are not handed on yet.
    pub(super) grids: u64,
}

impl Builder {
    pub(super) fn new(options: &ReadOptions) -> Self {
        let keys = Keys { options: options.clone(), puzzle: None };
        Self { frames: Vec::new(), keys, heading: Default::default(), grids: 0 }
    }

    pub(super) fn open(&mut self, line: u64, closer: u8) -> Result<(), String> {
        self.frames.push(Frame { line, closer, ..Frame::default() });
        if self.frames.len() > MAX_DEPTH + 1 { Err(too_deep()) } else { Ok(()) }
    }

    pub(super) fn key(&mut self, name: &str) {
        // In `grid: List = [...]` and `Puzzle 7: [...]`, the first word is the name.
        if let Some(top) = self.frames.last_mut().filter(|top| top.key.is_none() || top.closer != LINE) {
            (top.key, top.has_keys) = (Some(Key { name: name.to_owned(), role: words::role(name) }), true);
        }
    }

    pub(super) fn comma(&mut self) {
        let Some(top) = self.frames.last_mut() else { return };
        // JavaScript leaves a hole between two commas.
        top.cells.extend((top.follows_comma && (1..MAX_CELLS).contains(&top.cells.len())).then_some(EMPTY));
        (top.key, top.follows_comma) = (None, true);
    }

    pub(super) fn scalar(&mut self, line: u64, text: &str, out: &mut Findings) {
        let Some((top, outer)) = self.frames.split_last_mut() else { return };
        let is_sampled = |key: &Key| matches!(key.role, Role::Kind | Role::Constraint);
        for frame in outer
            .iter_mut()
            .filter(|frame| frame.key.as_ref().is_some_and(is_sampled) && frame.sample.len() < 40)
        {
            frame.sample.extend([text, " "]);
        }
        let value = match top.key.is_some() || top.closer == LINE {
            true => grid_of(text).map(Value::Grid),
            // Sixteen cells may be a row.
            false => symbols::cell(text)
                .map(Value::Cell)
                .or_else(|| Field::parse(text).filter(|grid| grid.len() != 16).map(Value::Grid)),
        };
        self.add(line, value.unwrap_or_else(|| Value::Text(text.to_owned())), out);
    }

    fn add(&mut self, line: u64, value: Value, out: &mut Findings) {
        let Some(top) = self.frames.last_mut() else { return };
        let (is_named, is_line) = (top.key.is_some() || top.closer == LINE, top.closer == LINE);
        top.follows_comma = false;
        let (grids, value) = match value {
            Value::Cell(symbol) if !is_named => {
                return top.cells.extend((top.cells.len() < MAX_CELLS).then_some(symbol));
            }
            Value::Text(_) if is_line && !top.key.as_ref().is_some_and(|key| key.role.is_note()) => return,
            Value::Text(_) => (0, value),
            Value::Grid(_) => (1, value),
            Value::Row(row) if is_puzzle(&row, is_named) => (1, Value::Grid(row)),
            Value::Row(ref row) if !is_named => (usize::from(fits_4x4(row.symbols())), value),
            Value::Records(ref records) if !records.is_empty() => (records.len(), value),
            _ if is_line || !is_named => return,
            _ => (0, Value::Text(format!("[{}…]", std::mem::take(&mut top.sample)))),
        };
        // A scalar may be a note on the puzzle before it, so that is not handed on yet.
        let is_many = top.weight > if grids == 0 { 2 * FEW } else { FEW };
        if top.weight > MAX_WAITING || (is_many && !self.frames[1..].iter().any(|frame| frame.has_keys)) {
            self.hand_on(out);
        }
        let Some(top) = self.frames.last_mut() else { return };
        self.grids += grids as u64;
        top.weight += grids.max(1);
        top.items.push((top.key.take().unwrap_or_default(), line, value));
    }

    pub(super) fn close(&mut self, out: &mut Findings) {
        let Some(mut frame) = self.frames.pop() else { return };
        let is_item =
            self.frames.last().is_some_and(|parent| !parent.has_keys || matches!(parent.closer, LINE | b']'));
        if let Some((key, content)) = object::message(&frame.items).filter(|_| is_item) {
            let (_, line, value) = frame.items.swap_remove(content);
            if !key.is_empty() {
                self.key(key);
                self.add(line, value, out);
            }
            return;
        }
        // A list with keys is a chat, which is a record wherever it stands.
        let (is_item, is_record) = (is_item || frame.closer == b']', frame.has_keys && !frame.is_part);
        let record = is_record.then(|| self.keys.record(&frame.items, is_item, out)).flatten();
        let mut value = match (&frame.cells[..], record) {
            (&[symbol], _) if frame.closer == b')' && frame.items.is_empty() => Value::Cell(symbol),
            (_, Some(record)) => Value::Records(vec![record]),
            _ => value_of(&mut frame, &self.keys, out),
        };
        // A bare grid inside a value, as in `array([..], dtype=int)`, counts as that value.
        if let (Some(Frame { key: Some(key), .. }), Value::Records(records)) =
            (self.frames.last_mut(), &mut value)
            && let [only] = &records[..]
            && only.solution.is_none()
            && only.notes.is_empty()
        {
            key.role = if only.standing == Standing::Answer && !key.role.is_answer() {
                Role::Solution
            } else {
                key.role
            };
            (frame.line, value) = (only.line, Value::Grid(records.remove(0).puzzle));
        }
        if self.frames.is_empty() {
            self.emit(frame.line, value, out)
        } else {
            self.add(frame.line, value, out)
        }
    }

    /// Hands on the puzzles that were complete when a fault ended the file.
    pub(super) fn abandon(&mut self, out: &mut Findings) {
        for frame in &mut self.frames {
            frame.items.retain(|item| frame.has_keys || matches!(item.2, Value::Grid(_) | Value::Records(_)));
        }
        self.hand_on(out);
    }

    /// Hands on every puzzle that waits, with what the frames round it say so far.
    fn hand_on(&mut self, out: &mut Findings) {
        let mut part = Value::Records(Vec::new());
        for frame in self.frames.iter_mut().rev() {
            frame.items.push((frame.key.clone().unwrap_or_default(), frame.line, part));
            (frame.weight, frame.is_part) = (0, true);
            part = value_of(frame, &self.keys, out);
            frame.items.truncate(FEW);
        }
        self.emit(0, part, out);
    }

    fn emit(&self, line: u64, value: Value, out: &mut Findings) {
        for mut record in value.into_records(line) {
            record.inherit(&self.heading.0, self.heading.1);
            out.push(record);
        }
    }
}

/// Takes the contents out of a list, or of an object that is no single record.
fn value_of(frame: &mut Frame, keys: &Keys, out: &mut Findings) -> Value {
    if frame.has_keys {
        return Value::Records(keys.collection(&mut frame.items, out));
    }
    let items: Vec<_> = frame.items.drain(..).map(|(_, line, value)| (line, value)).collect();
    let has_grids =
        frame.is_part || items.iter().any(|item| matches!(item.1, Value::Grid(_) | Value::Records(_)));
    match frame.cells.len() > items.len() && !has_grids {
        true => list::of_cells(std::mem::take(&mut frame.cells), &items),
        false => list::of_items(frame.line, items, keys.options.size, frame.is_part),
    }
}

/// Whether a list of cells is meant as a whole puzzle. One of 16 may be a row, unless it is named.
fn is_puzzle(row: &Field, is_named: bool) -> bool {
    match row.len() {
        ..=25 => is_named && fits_4x4(row.symbols()),
        length => row.is_whole() || (length >= 60 && is_meant_as_grid(row.symbols())),
    }
}
