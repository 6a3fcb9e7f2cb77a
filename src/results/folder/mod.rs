//! The run folder: what is stored of a run, and how it is written, read back and merged.
//!
//! Measuring and reporting meet only here. `docs/run-folder.md` describes the files.

mod attempt;
mod extras;
mod folder;
mod manifest;
mod reader;
mod run;
mod tally;
mod writer;

pub(crate) use crate::referee::Status;
pub(crate) use attempt::{Attempt, Chunk};
pub(crate) use extras::{Board, CurvePoint};
pub(crate) use folder::{FolderLock, RunFolder, spreadsheet_text};
pub(crate) use manifest::{
    DatasetInfo, FORMAT_VERSION, GroupBy, GroupInfo, Machine, Manifest, Mode, Program, RunSettings, Shard,
    SolverInfo,
};
pub(crate) use reader::RecordReader;
pub use run::Run;
pub(crate) use tally::{CLUSTERS, Cell, Load, Sample, Span, Tally, Totals, Worst};
pub(crate) use writer::{EncodedChunk, Encoder, RecordWriter};
