//! Reading puzzles from files, folders, standard input, the built-in sets and the command line,
//! and writing them out again.
//!
//! [`Source::resolve`] turns arguments into sources, [`Source::open`] gives a [`Reader`], and the
//! reader fills one [`Block`] after another, in constant memory. Inside, data flows one way:
//!
//! 1. `unpack` undoes compression and UTF-16, and `input` buffers the text and counts its lines.
//! 2. `parser` hands each stretch of text to `lines`, `nested` or `xml`, going by its content.
//! 3. Those only say where they found something like a puzzle. `find` and `alphabet` decide what
//!    its symbols mean, or why it is malformed, so every format is held to the same rules.
//! 4. `collector` keeps the results in order, and `pairing` joins a puzzle to the solution beside it.
//!
//! Runs of identical 9x9 lines skip steps 2 to 4 through `plain`.

mod alphabet;
mod block;
mod board;
mod collector;
mod find;
mod input;
mod lines;
mod loaded;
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

pub(crate) use block::{Block, Record};
pub(crate) use board::pretty;
pub use loaded::Dataset;
pub(crate) use options::{Format, ReadOptions, Symbols, parse_size};
pub(crate) use reader::Reader;
pub(crate) use source::Source;
pub(crate) use write::{Output, Writer};
