//! Feeds any bytes to the readers, under any options. They must not panic or hang, the size of a
//! block must not change what they read, and what they read must survive being written as JSON.

#![no_main]

use std::hash::{DefaultHasher, Hasher};

use dokubench::Shape;
use dokubench::formats::{Format, Output, ReadOptions, Reader, Symbols, Writer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = options_for(bytes);
    let (puzzles, json) = read(bytes, &options, 1000);
    assert_eq!(read(bytes, &options, 1).1, json, "the size of a block changes the reading");
    assert_eq!(read(&json, &ReadOptions::new(), 1000).0, puzzles, "JSON does not read back");
});

/// The options come from a hash, so that any puzzle file serves as a seed.
fn options_for(bytes: &[u8]) -> ReadOptions {
    use Format::*;
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    let choice = hasher.finish().to_le_bytes().map(|byte| usize::from(byte % 32));
    let mut options = ReadOptions::new().skip_bad(choice[0] < 16).no_pairing(choice[1] < 4);
    if let Some(&format) = [Line, Csv, Grid, Json, Opensudoku, Pencilmarks].get(choice[2]) {
        options = options.format(format);
    }
    if let Some(&column) = ["1", "2", "puzzle"].get(choice[3]) {
        options = options.column(column);
    }
    if let Some(shape) = Shape::with_side(choice[4]) {
        options = options.size(shape);
    }
    if let Some(&symbols) = [Symbols::FromOne, Symbols::FromZero, Symbols::Letters].get(choice[5]) {
        options = options.symbols(symbols);
    }
    options
}

/// The puzzles before any error: in canonical form, and as JSON with their notes.
fn read(bytes: &[u8], options: &ReadOptions, block_size: usize) -> (Vec<String>, Vec<u8>) {
    let mut reader = Reader::from_bytes(bytes, options);
    reader.set_block_size(block_size);
    let (mut puzzles, mut json) = (Vec::new(), Vec::new());
    let mut writer = Writer::new(&mut json, Output::Json);
    for block in reader.by_ref().flatten() {
        for record in block.records() {
            let side = record.puzzle.shape().side();
            let mut cells = record.puzzle.cells().iter().chain(record.solution.unwrap_or_default());
            assert!(cells.all(|&digit| usize::from(digit) <= side), "a cell is out of range");
            puzzles.push(record.puzzle.to_string());
            writer.write(record).unwrap();
        }
    }
    reader.summary();
    writer.finish().unwrap();
    (puzzles, json)
}
