//! Tests of the readers as a whole: known files, seeded layouts, and damage done to those.

mod examples;
mod layouts;
mod misreads;
mod properties;

use super::{ReadOptions, Reader};
use crate::puzzle::Puzzle;

/// A puzzle as it was read: canonical text, and what the file said of it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Item {
    puzzle: String,
    solution: Option<String>,
    label: Option<String>,
    rating: Option<f32>,
    line: u64,
}

/// What a reader delivered, and then its summary or its error.
struct Reading {
    items: Vec<Item>,
    end: Result<String, String>,
}

impl Reading {
    fn puzzles(&self) -> Vec<&str> {
        self.items.iter().map(|item| &*item.puzzle).collect()
    }
}

fn read(bytes: impl Into<Vec<u8>>, flags: &str) -> Reading {
    read_in_blocks(bytes.into(), flags, 1000)
}

fn read_in_blocks(bytes: Vec<u8>, flags: &str, most: usize) -> Reading {
    // Each flag is read as the key of the same name in an experiment file.
    let as_key = |flag: &str| match flag.trim().split_once(' ') {
        Some((key, value)) => format!("{key} = '{value}'\n"),
        None => format!("{} = true\n", flag.trim()),
    };
    let options: ReadOptions =
        toml::from_str(&flags.split("--").skip(1).map(as_key).collect::<String>()).unwrap();
    read_from(Reader::from_bytes(bytes, &options), most)
}

fn read_from(mut reader: Reader, most: usize) -> Reading {
    reader.set_block_size(most);
    let mut items = Vec::new();
    loop {
        let block = match reader.next() {
            Some(Ok(block)) => block,
            None => return Reading { items, end: Ok(reader.summary()) },
            Some(Err(error)) => return Reading { items, end: Err(error.to_string()) },
        };
        assert!(block.puzzles().len() <= most);
        items.extend((0..block.puzzles().len()).map(|index| {
            let record = block.record(index);
            Item {
                puzzle: record.puzzle.to_string(),
                solution: record.solution.map(|cells| Puzzle::new(record.puzzle.shape(), cells).to_string()),
                label: record.label.map(str::to_owned),
                rating: record.rating,
                line: block.line(index),
            }
        }));
    }
}
