//! Tables: CSV, TSV and the like, under a header or with columns that the options name.

mod columns;
mod header;
mod parser;

pub(super) use columns::{Columns, cell_spans};
pub(super) use header::Preamble;
pub(super) use parser::Table;
