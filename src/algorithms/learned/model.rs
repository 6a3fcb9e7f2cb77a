//! The model's weights, and the file that holds them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::text::suggestion;

/// The name of each weight in a model file. [`Weights`] says what they weigh.
const NAMES: [&str; FEATURES] = [
    "base",
    "peer_cell_2",
    "peer_cell_3",
    "peer_cell_4",
    "peer_cell_5",
    "peer_unit_2",
    "peer_unit_3",
    "peer_unit_4",
    "peer_unit_5",
    "own_unit_2",
    "own_unit_3",
    "own_unit_4",
    "own_unit_5",
];
pub(super) const FEATURES: usize = 13;
/// The largest weight. Only the ratios matter, and this keeps the scores far from overflow.
pub(super) const HEAVIEST: u32 = 10_000;

const FORMAT: &str = "dokubench-model";
const VERSION: u64 = 1;
/// A model file is under 1 KB, so anything past this is some other file.
const MOST_BYTES: u64 = 64 * 1024;

/// What it is worth to take an option away from a cell or a unit, by how many options it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Weights(pub(super) [u32; FEATURES]);

impl Weights {
    /// The starting point of training: every option removed counts the same.
    pub(super) const UNTRAINED: Self = Self([HEAVIEST; FEATURES]);

    /// What any placement is worth.
    #[inline]
    pub(super) fn base(&self) -> u32 {
        self.0[0]
    }

    /// A peer with this many candidates loses the digit placed.
    #[inline]
    pub(super) fn peer_cell(&self, candidates: u8) -> u32 {
        self.by_size(1, candidates)
    }

    /// Another unit, with this many places for the digit placed, loses one in a peer.
    #[inline]
    pub(super) fn peer_unit(&self, places: u8) -> u32 {
        self.by_size(5, places)
    }

    /// A unit of the cell filled, with this many places for another digit, loses that cell.
    #[inline]
    pub(super) fn own_unit(&self, places: u8) -> u32 {
        self.by_size(9, places)
    }

    #[inline]
    fn by_size(&self, first: usize, options: u8) -> u32 {
        self.0[first + usize::from(options.clamp(2, 5) - 2)]
    }

    /// The weights that come with the program.
    pub(super) fn builtin() -> Result<Self, String> {
        Self::parse(include_bytes!("builtin.json"))
    }

    pub(super) fn load(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        let weights = match read {
            Err(error) => Err(format!("cannot read the model: {error}")),
            Ok(length) if length as u64 > MOST_BYTES => Err(not_a_model("it is larger than 64 KB")),
            Ok(_) => Self::parse(&bytes),
        };
        weights.map_err(|cause| format!("{}: {cause}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        // The header is read on its own, as a later version may change everything after it.
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }
        #[derive(Deserialize)]
        struct Body {
            weights: BTreeMap<String, u64>,
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let header: Header = serde_json::from_slice(bytes).map_err(not_a_model)?;
        if header.format != FORMAT {
            return Err(not_a_model(format_args!("its format is {:?}", header.format)));
        }
        if header.version != VERSION {
            return Err(format!(
                "the model has version {}, and this dokubench reads version {VERSION}: train it again",
                header.version
            ));
        }
        let body: Body = serde_json::from_slice(bytes).map_err(|error| format!("bad weights: {error}"))?;
        Self::from_named(&body.weights)
    }

    fn from_named(named: &BTreeMap<String, u64>) -> Result<Self, String> {
        if let Some(unknown) = named.keys().find(|name| !NAMES.contains(&name.as_str())) {
            return Err(format!("unknown weight {unknown:?}{}", suggestion(unknown, NAMES)));
        }
        let mut weights = [0; FEATURES];
        for (weight, name) in weights.iter_mut().zip(NAMES) {
            *weight = match named.get(name) {
                None => return Err(format!("the weight `{name}` is missing")),
                Some(&value) if value <= u64::from(HEAVIEST) => value as u32,
                Some(value) => return Err(format!("the weight `{name}` is {value}, not 0 to {HEAVIEST}")),
            };
        }
        Ok(Self(weights))
    }

    /// The text of a model file. `training` records how it was made, and is not read back.
    pub(super) fn to_json(self, training: impl Serialize) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct ModelFile<T> {
            format: &'static str,
            version: u64,
            training: T,
            weights: BTreeMap<&'static str, u32>,
        }
        let weights = NAMES.into_iter().zip(self.0).collect();
        Ok(serde_json::to_string_pretty(&ModelFile { format: FORMAT, version: VERSION, training, weights })?
            + "\n")
    }
}

fn not_a_model(cause: impl std::fmt::Display) -> String {
    format!("not a model written by `dokubench train`: {cause}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNTING: Weights = Weights([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);

    #[test]
    fn a_model_reads_back_as_written_and_each_name_means_its_weight() {
        let text = COUNTING.to_json(()).unwrap();
        assert_eq!(Weights::parse(text.as_bytes()), Ok(COUNTING));
        let name = |weight: u32| NAMES[weight as usize];
        assert_eq!(name(COUNTING.base()), "base");
        assert_eq!(name(COUNTING.peer_cell(2)), "peer_cell_2");
        assert_eq!(name(COUNTING.peer_unit(3)), "peer_unit_3");
        assert_eq!(name(COUNTING.own_unit(9)), "own_unit_5");
    }

    #[test]
    fn each_fault_in_a_model_file_is_named() {
        let text = COUNTING.to_json(()).unwrap();
        for (right, wrong, message) in [
            ("\"version\": 1", "\"version\": 2", "has version 2"),
            ("dokubench-model", "other", "its format is \"other\""),
            ("\"base\": 0,", "", "`base` is missing"),
            ("\"base\"", "\"bsae\"", "did you mean `base`?"),
            ("\"base\": 0", "\"base\": 10001", "not 0 to 10000"),
            ("\"base\": 0", "\"base\": -1", "line 6"),
            ("}\n}", "", "not a model"),
        ] {
            let error = Weights::parse(text.replace(right, wrong).as_bytes()).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }
}
