//! Arrays that belong together, as the columns of one table.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::grids::{Axes, Coding, Numbers};
use super::npy::Npy;
use super::stream::{Bytes, invalid, produced};
use crate::base::text::thousands;
use crate::formats::words;

/// The rows that decide what the values stand for.
const SAMPLE: usize = 256;

/// An `.npy` file, and the name of its column.
pub(in crate::formats) struct Array {
    pub(in crate::formats) name: String,
    pub(in crate::formats) bytes: Bytes,
    pub(in crate::formats) length: Option<u64>,
}

/// A line of JSON for each row, and what to say of the arrays. If they hold neither grids nor text,
/// the error is of kind [`io::ErrorKind::Unsupported`].
pub(in crate::formats) fn array_lines(
    arrays: Vec<Array>,
    numbers: Numbers,
) -> io::Result<(Bytes, Vec<&'static str>)> {
    let is_alone = arrays.len() == 1;
    let named = move |name: &str, error: io::Error| {
        if is_alone { error } else { io::Error::new(error.kind(), format!("`{name}`: {error}")) }
    };
    let open = |Array { name, bytes, length }| {
        Npy::open(bytes, length)
            .and_then(|array| Column::new(&name, array))
            .map_err(|error| named(&name, error))
    };
    let mut columns = arrays.into_iter().map(open).collect::<io::Result<Vec<_>>>()?;
    let Some(main) = columns
        .iter()
        .find(|column| column.coding.is_some())
        .or(columns.iter().find(|column| column.array.holds_text()))
    else {
        let shapes = Vec::from_iter(columns.iter().map(|column| format!("{:?}", column.array.shape)));
        let cause = format!(
            "an array of shape {} holds no grids: a row must be flat, square or one-hot",
            shapes.join(" or ")
        );
        return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
    };
    let rows = main.rows;
    if let Some(other) = columns.iter().find(|other| other.coding.is_some() && other.rows != rows) {
        let [rows, others] = [rows, other.rows].map(|rows| thousands(rows as u64));
        return invalid(format!("`{}` has {rows} grids, but `{}` has {others}", main.name, other.name));
    }
    columns.retain(|column| {
        column.rows == rows
            && (column.coding.is_some() || column.array.shape.iter().skip(1).all(|&length| length == 1))
    });
    let mut facts = vec!["from numpy"];
    facts.extend(columns.iter().filter_map(|column| column.coding?.describe()));
    facts.dedup();
    let write = move |out: &mut dyn Write| {
        let mut line = Vec::new();
        for _ in 0..rows {
            line.clear();
            for column in &mut columns {
                line.push(if line.is_empty() { b'{' } else { b',' });
                column.write_next(&mut line, numbers).map_err(|error| named(&column.name, error))?;
            }
            line.extend(b"}\n");
            out.write_all(&line)?;
        }
        columns.iter_mut().try_for_each(|column| column.array.check_end())
    };
    Ok((produced(write)?, facts))
}

struct Column {
    name: String,
    /// The name as JSON, with its colon.
    key: String,
    is_answer: bool,
    array: Npy,
    rows: usize,
    /// `None` unless its rows are grids.
    coding: Option<Coding>,
    sample: VecDeque<Vec<f32>>,
}

impl Column {
    fn new(name: &str, mut array: Npy) -> io::Result<Self> {
        let (mut rows, row) = array.shape.split_first().map_or((1, &[][..]), |(&rows, row)| (rows, row));
        let (mut fitting, alone) = (Axes::fitting(row), Axes::fitting(&array.shape));
        // An array may be one grid, with no axis for the rows. A list of ratings or of ids is none.
        let is_list = words::role(name).is_note()
            || ["indices", "identifiers", "ids"].iter().any(|word| name.ends_with(word));
        if fitting.is_empty() && !alone.is_empty() && !is_list {
            (rows, fitting) = (1, alone);
        }
        let (mut coding, mut sample) = (None, Vec::new());
        if let Some(axes) = fitting.first().filter(|_| !array.holds_text()) {
            sample = (0..rows.min(SAMPLE)).map(|_| array.numbers(axes.width())).collect::<io::Result<_>>()?;
            // Nine grids have the shape of one that is one-hot, and sixteen flat 4x4 grids that of one 16x16.
            let highest = sample.iter().flatten().fold(0.0, |highest, &value| value.max(highest));
            let alone = Axes::fitting(&array.shape);
            let is_one_grid = |whole: &Axes| {
                if whole.shape == axes.shape {
                    highest == 1.0
                } else {
                    highest > axes.shape.side() as f32 + 1.0
                }
            };
            if rows > 1 && rows <= SAMPLE && alone.first().is_some_and(is_one_grid) {
                (rows, sample, fitting) = (1, vec![sample.concat()], alone);
            }
            coding = Some(Coding::of(&fitting, &sample));
        } else {
            rows = array.shape.first().copied().unwrap_or(1);
        }
        // Beside grids, `labels` are their solutions only if they are grids too.
        let key = if coding.is_some() { name.to_owned() } else { name.replace("labels", "label") };
        let (key, is_answer) = (format!("{}:", serde_json::Value::from(key)), words::role(name).is_answer());
        Ok(Self { name: name.to_owned(), key, is_answer, array, rows, coding, sample: sample.into() })
    }

    fn write_next(&mut self, line: &mut Vec<u8>, numbers: Numbers) -> io::Result<()> {
        line.extend(self.key.as_bytes());
        let Some(coding) = self.coding else {
            return Ok(match self.array.holds_text() {
                true => serde_json::to_writer(line, &self.array.text()?),
                false => serde_json::to_writer(line, &self.array.numbers(1)?[0]),
            }?);
        };
        let row = self.sample.pop_front().map_or_else(|| self.array.numbers(coding.axes.width()), Ok)?;
        if numbers == Numbers::AsTheyAre && coding.axes.classes == 1 {
            return write_list(&row, line);
        }
        if numbers == Numbers::AsTheyAre && coding.digits(&row).is_err() {
            return write!(line, "null");
        }
        // A row of zeros stands for a solution that is not known.
        if self.is_answer && row.iter().all(|&value| value == 0.0) {
            return write!(line, "null");
        }
        coding.write(&row, line).or_else(invalid)
    }
}

fn write_list(row: &[f32], line: &mut Vec<u8>) -> io::Result<()> {
    for (index, &value) in row.iter().enumerate() {
        line.push(if index == 0 { b'[' } else { b',' });
        match value as i32 {
            whole if whole as f32 == value => line.extend(itoa::Buffer::new().format(whole).as_bytes()),
            _ => serde_json::to_writer(&mut *line, &value)?,
        }
    }
    write!(line, "]")
}
