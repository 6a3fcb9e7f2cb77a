//! The rows of a Parquet file.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::file::reader::RowGroupReader;
use parquet::record::{Field, Row};

use super::grids::{Axes, Coding, Numbers};
use super::pages::RowGroup;
use super::stream::{Bytes, invalid, produced};

/// A line of JSON for each row.
pub(in crate::formats) fn parquet_lines(file: File, numbers: Numbers) -> io::Result<Bytes> {
    produced(move |out| {
        let metadata = ParquetMetaDataReader::new().parse_and_finish(&file).map_err(explained)?;
        let (file, mut line, mut codings) = (Arc::new(file), Vec::new(), Vec::new());
        for metadata in metadata.row_groups() {
            for row in (RowGroup { file: file.clone(), metadata }).get_row_iter(None).map_err(explained)? {
                let row = row.map_err(explained)?;
                if codings.is_empty() && numbers == Numbers::AsGrids {
                    codings.extend(row.get_column_iter().map(|(_, field)| coding_of(field)));
                }
                line.clear();
                write_object(&row, &codings, &mut line)?;
                line.push(b'\n');
                out.write_all(&line)?;
            }
        }
        Ok(())
    })
}

fn explained(error: ParquetError) -> io::Error {
    let cause = error.to_string();
    io::Error::other(format!(
        "the Parquet file cannot be read: {}",
        cause.trim_start_matches("Parquet error: ")
    ))
}

/// What the numbers of a column stand for, if its first row is a grid of anything but plain digits.
fn coding_of(field: &Field) -> Option<Coding> {
    let (mut dimensions, mut numbers, mut inner) = (Vec::new(), Vec::new(), field);
    while let Field::ListInternal(list) = inner {
        dimensions.push(list.len());
        inner = list.elements().first()?;
    }
    let fitting = Axes::fitting(&dimensions);
    flatten(field, &mut numbers)
        .filter(|()| fitting.first().is_some_and(|axes| axes.width() == numbers.len()))?;
    let coding = Coding::of(&fitting, std::slice::from_ref(&numbers));
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    (are_whole && coding.describe().is_some() && coding.digits(&numbers).is_ok()).then_some(coding)
}

fn flatten(field: &Field, numbers: &mut Vec<f32>) -> Option<()> {
    match field {
        Field::ListInternal(list) => {
            return list.elements().iter().try_for_each(|inner| flatten(inner, numbers));
        }
        Field::Bool(is_set) => numbers.push((*is_set).into()),
        number => numbers.push(number.to_string().parse().ok()?),
    }
    Some(())
}

fn write_object(row: &Row, codings: &[Option<Coding>], line: &mut Vec<u8>) -> io::Result<()> {
    line.push(b'{');
    for (index, (name, field)) in row.get_column_iter().enumerate() {
        line.extend((index > 0).then_some(b','));
        serde_json::to_writer(&mut *line, name)?;
        line.push(b':');
        let Some(coding) = codings.get(index).copied().flatten().filter(|_| *field != Field::Null) else {
            write_value(field, line)?;
            continue;
        };
        let mut numbers = Vec::new();
        if flatten(field, &mut numbers).is_none() || numbers.len() != coding.axes.width() {
            return invalid(format!("`{name}` does not have the shape that it has in the first row"));
        }
        coding.write(&numbers, line).or_else(|cause| invalid(format!("`{name}`: {cause}")))?;
    }
    write!(line, "}}")
}

fn write_value(field: &Field, line: &mut Vec<u8>) -> io::Result<()> {
    match field {
        Field::Str(text) => Ok(serde_json::to_writer(line, text)?),
        Field::Bytes(bytes) => Ok(serde_json::to_writer(line, &bytes.as_utf8().ok())?),
        Field::Float(number) if number.is_finite() => write!(line, "{number}"),
        Field::Double(number) if number.is_finite() => write!(line, "{number}"),
        Field::Float16(number) if number.is_finite() => write!(line, "{number}"),
        Field::Bool(_)
        | Field::Decimal(_)
        | Field::Byte(_)
        | Field::Short(_)
        | Field::Int(_)
        | Field::Long(_) => write!(line, "{field}"),
        Field::UByte(_) | Field::UShort(_) | Field::UInt(_) | Field::ULong(_) => write!(line, "{field}"),
        Field::Group(row) => write_object(row, &[], line),
        Field::ListInternal(list) => {
            line.push(b'[');
            for (index, element) in list.elements().iter().enumerate() {
                line.extend((index > 0).then_some(b','));
                write_value(element, line)?;
            }
            write!(line, "]")
        }
        _ => write!(line, "null"),
    }
}
