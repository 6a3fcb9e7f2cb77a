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
mod block;
mod board;
mod collector;
mod dataset;
mod find;
mod input;
mod lines;
mod nested;
mod options;
mod pairing;
mod parser;
mod plain;
mod reader;
mod source;
mod symbols;
#[cfg(test)]
mod tests;
mod unpack;
mod words;
mod write;
mod xml;

pub use block::{Block, Record};
pub(crate) use board::pretty;
pub use dataset::Dataset;
pub(crate) use options::parse_size;
pub use options::{Format, ReadOptions, Symbols};
pub use reader::Reader;
pub use source::Source;
pub use write::{Output, Writer};
