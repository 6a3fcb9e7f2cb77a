//! JSON values as rows, as text and as arrays of numbers.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::formats::symbols;
use crate::puzzle::Shape;

pub(super) type Fields = Vec<(Arc<str>, Value)>;

/// Python writes `NaN` for a missing value, which JSON does not allow.
pub(super) fn parse(text: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(text).or_else(|error| {
        serde_json::from_str(&String::from_utf8_lossy(text).replace("NaN", "null")).map_err(|_| error)
    })
}

/// The members of an object, with those of inner objects under dotted names. Anything else has no name.
pub(super) fn fields(value: Value) -> Fields {
    let Value::Object(object) = value else { return vec![("".into(), value)] };
    let mut all = Fields::with_capacity(object.len());
    for (name, value) in object {
        match value {
            Value::Object(_) => {
                all.extend(
                    fields(value).into_iter().map(|(inner, value)| (format!("{name}.{inner}").into(), value)),
                );
            }
            _ => all.push((name.into(), value)),
        }
    }
    all
}

/// The rows of a whole document: a list, an object round a list of objects, an object of equally long
/// columns, or one row.
pub(super) fn records(document: Value) -> Vec<Value> {
    let mut object = match document {
        Value::Object(object) => object,
        Value::Array(items) if items.iter().any(|item| !item.is_number()) => return items,
        other => return vec![other],
    };
    let objects = |value: &&mut Value| {
        let is_record = |item: &Value| item.is_object() && item.get("role").is_none();
        value.as_array().filter(|items| items.iter().all(is_record)).map_or(0, Vec::len)
    };
    if let Some(list) = object.values_mut().max_by_key(objects).filter(|list| objects(list) > 0) {
        return records(list.take());
    }
    let lengths = Vec::from_iter(object.values().map(column_length));
    let has_grids = object
        .values()
        .any(|column| column.as_array().is_none_or(|items| !items.iter().all(Value::is_number)));
    let Some(&Some(length)) =
        lengths.first().filter(|&first| has_grids && lengths.iter().all(|other| other == first))
    else {
        return vec![Value::Object(object)];
    };
    let mut rows = vec![Map::new(); length];
    for (name, column) in object {
        let cells: Vec<Value> = match column {
            Value::Object(cells) => {
                let mut cells = Vec::from_iter(cells);
                cells.sort_by_cached_key(|(index, _)| index.parse::<u64>().ok());
                cells.into_iter().map(|(_, cell)| cell).collect()
            }
            Value::Array(cells) => cells,
            _ => Vec::new(),
        };
        rows.iter_mut().zip(cells).for_each(|(row, cell)| drop(row.insert(name.clone(), cell)));
    }
    rows.into_iter().map(Value::Object).collect()
}

/// A column is a list, or as pandas writes it, an object by the number of the row.
fn column_length(value: &Value) -> Option<usize> {
    match value {
        Value::Array(items) => Some(items.len()),
        Value::Object(cells) => cells.keys().all(|key| key.parse::<u64>().is_ok()).then_some(cells.len()),
        _ => None,
    }
}

/// What a value says. A conversation says what its messages do, and a list of strings has a line for each.
pub(super) fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Object(message) => match message.get("content").or(message.get("text")) {
            Some(content) => text(content),
            None => value.to_string().into(),
        },
        Value::Array(items) if items.iter().all(|item| item.is_string() || item.is_object()) => {
            let parts = Vec::from_iter(items.iter().map(text));
            parts.join(if parts.iter().all(|part| part.len() <= 2) { "," } else { "\n" }).into()
        }
        _ => value.to_string().into(),
    }
}

/// Numbers with a length along each axis.
pub(super) struct Array {
    pub(super) lengths: Vec<usize>,
    pub(super) values: Vec<f32>,
}

impl Array {
    /// A nested list, or text that is one, or is as many numbers as a grid has cells. A null is NaN.
    pub(super) fn of(value: &Value) -> Option<Self> {
        if let Value::String(text) = value {
            if text.starts_with('[')
                && let Ok(list) = parse(text.as_bytes())
            {
                return Self::of(&list);
            }
            let tokens = || symbols::tokens(text);
            tokens().nth(15)?;
            let values: Vec<f32> = tokens().map(|token| token.parse().ok()).collect::<Option<_>>()?;
            return Shape::with_cells(values.len()).map(|_| Self { lengths: vec![values.len()], values });
        }
        let lengths =
            std::iter::successors(value.as_array(), |items| items.first()?.as_array()).map(Vec::len);
        let mut array = Self { lengths: lengths.collect(), values: Vec::new() };
        array.gather(value, 0).filter(|()| array.values.len() > 1).map(|()| array)
    }

    fn gather(&mut self, value: &Value, depth: usize) -> Option<()> {
        let number = match (value, self.lengths.get(depth)) {
            (Value::Array(items), Some(&length)) if items.len() == length => {
                return items.iter().try_for_each(|item| self.gather(item, depth + 1));
            }
            (Value::Number(number), None) => number.as_f64()? as f32,
            (Value::Bool(is_set), None) => f32::from(*is_set),
            (Value::Null, None) => f32::NAN,
            _ => return None,
        };
        self.values.push(number);
        Some(())
    }
}
