//! The formats that are not text: numpy's arrays, Parquet and zip.
//!
//! Arrays and Parquet tables are read by turning each row into a line of JSON, so the same code
//! finds their puzzles, solutions and labels as in any other table, and a row's number is its line.

mod archive;
mod array_writer;
mod arrays;
mod grids;
mod npy;
mod pages;
mod parquet_writer;
mod stream;
mod table;

pub(super) use archive::members;
pub(super) use array_writer::ArrayWriter;
pub(super) use arrays::{Array, array_lines};
pub(super) use grids::{Axes, Coding, Numbers};
pub(super) use parquet_writer::ParquetWriter;
pub(super) use stream::{Bytes, seekable};
pub(super) use table::parquet_lines;
