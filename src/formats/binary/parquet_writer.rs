//! Writing a Parquet table with the columns of our CSV.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FloatType};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use crate::formats::block::Record;
use crate::puzzle::Puzzle;

const SCHEMA: &str = "message puzzles { optional binary puzzle (STRING); optional binary solution (STRING); \
                      optional binary label (STRING); optional float rating; }";
const ROW_GROUP: usize = 1 << 16;

pub(in crate::formats) struct ParquetWriter {
    file: SerializedFileWriter<File>,
    texts: [Vec<Option<ByteArray>>; 3],
    ratings: Vec<Option<f32>>,
}

impl ParquetWriter {
    pub(in crate::formats) fn new() -> io::Result<Self> {
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = SerializedFileWriter::new(
            tempfile::tempfile()?,
            Arc::new(parse_message_type(SCHEMA)?),
            Arc::new(properties),
        )?;
        Ok(Self { file, texts: Default::default(), ratings: Vec::new() })
    }

    pub(in crate::formats) fn write(
        &mut self,
        Record { puzzle, solution, label, rating, .. }: Record<'_>,
    ) -> io::Result<()> {
        let text = |grid: Puzzle<'_>| {
            let mut text = Vec::new();
            grid.write_canonical(&mut text);
            ByteArray::from(text)
        };
        let row = [
            Some(text(puzzle)),
            solution.map(|cells| text(Puzzle::new(puzzle.shape(), cells))),
            label.map(ByteArray::from),
        ];
        self.texts.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        self.ratings.push(rating);
        if self.ratings.len() < ROW_GROUP { Ok(()) } else { Ok(self.end_row_group()?) }
    }

    fn end_row_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        self.texts.iter_mut().try_for_each(|values| write_column::<ByteArrayType>(&mut group, values))?;
        write_column::<FloatType>(&mut group, &mut self.ratings)?;
        group.close().map(drop)
    }

    pub(in crate::formats) fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.ratings.is_empty() {
            self.end_row_group()?;
        }
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        io::copy(&mut file, out).map(drop)
    }
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<'_, File>,
    values: &mut Vec<Option<T::T>>,
) -> Result<()> {
    let mut column = group.next_column()?.expect("the schema has this column");
    let are_present = Vec::from_iter(values.iter().map(|value| i16::from(value.is_some())));
    column.typed::<T>().write_batch(&Vec::from_iter(values.drain(..).flatten()), Some(&are_present), None)?;
    column.close()
}
