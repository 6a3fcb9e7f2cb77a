//! The run folder: what is stored of a run, and how it is written, read back and merged.
//!
//! Measuring and reporting meet only here. `docs/run-folder.md` describes the files.

pub(crate) mod agreement;
mod appended;
mod attempt;
mod csv_file;
mod destination;
mod extras;
mod files;
mod manifest;
mod order;
mod reader;
mod run;
mod tally;
mod writer;

pub(crate) use crate::referee::Status;
pub use attempt::Attempt;
pub(crate) use attempt::{Chunk, RESULT_COLUMNS};
pub(crate) use destination::Destination;
pub(crate) use extras::{Board, CurvePoint};
pub(crate) use files::{FIGURE_MARK, RunFolder, is_own_figure, spreadsheet_cell, spreadsheet_text, start_of};
pub use manifest::Mode;
pub(crate) use manifest::{
    DatasetInfo, FORMAT_VERSION, GroupInfo, Machine, Manifest, Program, RunSettings, Shard, SolverInfo,
};
pub(crate) use order::sample;
pub(crate) use reader::RecordReader;
pub use run::{Row, Run};
pub(crate) use tally::{CLUSTERS, Load, Sample, SolverTally, Tally, Totals, Worst};
pub(crate) use writer::{EncodedChunk, Encoder, RecordWriter};
