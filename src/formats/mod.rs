//! Reading puzzles from files, folders, standard input, the built-in sets and the command line,
//! and writing them out again.
//!
//! A [`Dataset`] holds a whole input in memory. To stream one, open a [`Source`]: its [`Reader`]
//! yields one [`Block`] of puzzles after another.
//!
//! ```
//! use dokubench::formats::{Output, ReadOptions, Source, Writer};
//!
//! let mut json = Vec::new();
//! let mut writer = Writer::new(&mut json, Output::Json);
//! for block in Source::resolve("easy")?.open(&ReadOptions::new().skip_bad(true))? {
//!     block?.records().try_for_each(|record| writer.write(record))?;
//! }
//! writer.finish()?;
//! # Ok::<(), dokubench::Error>(())
//! ```

mod alphabet;
mod binary;
mod block;
mod board;
mod columns;
mod dataset;
mod fast;
mod field;
mod found;
mod input;
mod layout;
mod nested;
mod options;
mod pairing;
mod parts;
mod predictions;
mod reader;
mod repair;
mod roles;
mod save;
mod source;
mod split;
mod summary;
mod symbols;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod validate;
mod variant;
mod words;
mod write;
mod xml;

pub use block::{Block, Record};
pub(crate) use board::pretty;
pub(crate) use columns::OtherColumns;
pub use dataset::Dataset;
pub(crate) use options::parse_size;
pub use options::{Boxes, Format, ReadOptions, Symbols};
pub(crate) use predictions::{Decoder, Prediction, Wanted, read_predictions};
pub use reader::Reader;
pub use save::FileWriter;
pub use source::Source;
pub use write::{Output, Writer};
