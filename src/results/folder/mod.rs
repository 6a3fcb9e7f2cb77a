//! The run folder: what is stored of a run, and how it is written, read back and merged.
//!
//! Measuring and reporting meet only here. `docs/run-folder.md` describes the files.

mod attempt;
mod csv_file;
mod extras;
mod folder;
mod manifest;
mod order;
mod reader;
mod run;
mod tally;
mod writer;

pub(crate) use crate::referee::Status;
pub use attempt::Attempt;
pub(crate) use attempt::Chunk;
pub(crate) use extras::{Board, CurvePoint};
pub(crate) use folder::{FolderLock, RunFolder, spreadsheet_text};
pub(crate) use manifest::{
    DatasetInfo, FORMAT_VERSION, GroupBy, GroupInfo, Machine, Manifest, Mode, Program, RunSettings, Shard,
    SolverInfo,
};
pub(crate) use order::sample;
pub(crate) use reader::RecordReader;
pub use run::{Row, Run};
pub(crate) use tally::{CLUSTERS, Load, Sample, SampledChunk, SolverTally, Tally, Totals, Worst};
pub(crate) use writer::{EncodedChunk, Encoder, RecordWriter};
