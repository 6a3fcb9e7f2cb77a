//! The pages of a Parquet file, unpacked here because the `parquet` crate wants a C library for zstd
//! and believes the sizes that a page states.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::bloom_filter::Sbbf;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::RowGroupReader;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

/// The most that one page may unpack to.
const MAX_PAGE: usize = 256 << 20;
/// The most values that a column may have for each row, on average: a one-hot 25x25 grid.
const MAX_VALUES: i64 = 27 * 625;

pub(super) struct RowGroup<'a> {
    pub(super) file: Arc<File>,
    pub(super) metadata: &'a RowGroupMetaData,
}

fn refusal<T>(cause: impl Into<String>) -> Result<T> {
    Err(ParquetError::General(cause.into()))
}

impl RowGroupReader for RowGroup<'_> {
    fn metadata(&self) -> &RowGroupMetaData {
        self.metadata
    }

    fn num_columns(&self) -> usize {
        self.metadata.num_columns()
    }

    fn get_column_page_reader(&self, index: usize) -> Result<Box<dyn PageReader>> {
        let (column, rows) = (self.metadata.column(index), self.metadata.num_rows());
        let ((start, length), name) = (column.byte_range(), column.column_path());
        if start.saturating_add(length) > self.file.metadata()?.len() {
            return refusal(format!("column {name} is promised beyond the end of the file"));
        }
        if column.num_values() > rows.saturating_mul(MAX_VALUES) {
            return refusal(format!("column {name} has over {MAX_VALUES} values a row, which is the limit"));
        }
        let stored = column.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        let packed = SerializedPageReader::new(self.file.clone(), &stored, rows as usize, None)?;
        Ok(Box::new(Pages { packed, compression: column.compression(), values_left: column.num_values() }))
    }

    fn get_column_bloom_filter(&self, _: usize) -> Option<&Sbbf> {
        None
    }

    fn get_row_iter(&self, projection: Option<Type>) -> Result<RowIter<'_>> {
        RowIter::from_row_group(projection, self)
    }
}

struct Pages {
    packed: SerializedPageReader<File>,
    compression: Compression,
    values_left: i64,
}

impl Pages {
    /// Unpacks what follows the first `plain` bytes.
    fn unpack(&self, page: &mut Bytes, plain: usize) -> Result<()> {
        let Some((levels, packed)) = page.split_at_checked(plain).filter(|(_, packed)| !packed.is_empty())
        else {
            return Ok(());
        };
        let unpacked: Box<dyn Read> = match self.compression {
            Compression::UNCOMPRESSED => return Ok(()),
            Compression::SNAPPY
                if snap::raw::decompress_len(packed).map_err(io::Error::other)? > MAX_PAGE =>
            {
                return too_large();
            }
            Compression::SNAPPY => Box::new(io::Cursor::new(
                snap::raw::Decoder::new().decompress_vec(packed).map_err(io::Error::other)?,
            )),
            Compression::GZIP(_) => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Compression::ZSTD(_) => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
            }
            other => {
                return refusal(format!(
                    "it is compressed with {other:?}: save it with snappy, gzip or zstd"
                ));
            }
        };
        let mut whole = levels.to_vec();
        if unpacked.take(MAX_PAGE as u64 + 1).read_to_end(&mut whole)? > MAX_PAGE {
            return too_large();
        }
        *page = whole.into();
        Ok(())
    }
}

fn too_large() -> Result<()> {
    refusal(format!("a page unpacks to over {} MiB, which is the limit", MAX_PAGE >> 20))
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.packed.get_next_page()? else { return Ok(None) };
        match &mut page {
            Page::DataPageV2 { is_compressed: false, .. } => {}
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                self.unpack(buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)?
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => self.unpack(buf, 0)?,
        }
        self.values_left -= if page.is_data_page() { page.num_values().into() } else { 0 };
        if self.values_left < 0
            || page.is_dictionary_page() && page.num_values() as usize > page.buffer().len()
        {
            return refusal("a page promises more values than it holds");
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.packed.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.packed.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
