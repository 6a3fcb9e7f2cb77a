//! Ranges and shares as users write them.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// `LO..HI` with both ends included, where either may be left out; or one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span<T> {
    low: Option<T>,
    high: Option<T>,
}

impl<T: Copy> Span<T> {
    /// The two ends, with these in place of any left out.
    pub(super) fn ends_or(self, low: T, high: T) -> (T, T) {
        (self.low.unwrap_or(low), self.high.unwrap_or(high))
    }
}

impl<T: Copy> From<RangeInclusive<T>> for Span<T> {
    fn from(range: RangeInclusive<T>) -> Self {
        Self { low: Some(*range.start()), high: Some(*range.end()) }
    }
}

impl<T: FromStr<Err: Display> + Ord> FromStr for Span<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (low, high) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
        let end = |end: &str| {
            let value = (!end.is_empty()).then(|| end.trim().parse::<T>()).transpose();
            value.map_err(|cause| format!("`{text}` is neither a range LO..HI nor one value ({cause})"))
        };
        match (end(low)?, end(high)?) {
            (None, None) => Err("a range LO..HI needs at least one end".to_owned()),
            (Some(low), Some(high)) if low > high => {
                Err(format!("`{text}` is empty: write the lower end first"))
            }
            (low, high) => Ok(Self { low, high }),
        }
    }
}

impl<T: Display> Display for Span<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: &Option<T>| end.as_ref().map(T::to_string).unwrap_or_default();
        write!(f, "{}..{}", end(&self.low), end(&self.high))
    }
}

/// A share of the cells, written as a percentage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share(pub(super) f64);

impl Share {
    /// So much of `total`, unrounded.
    pub(super) fn of(self, total: usize) -> f64 {
        self.0 * total as f64 / 100.0
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percent = text.strip_suffix('%').and_then(|number| number.trim().parse().ok());
        percent.filter(|percent| (0.0..=100.0).contains(percent)).map(Self).ok_or_else(|| {
            format!("`{text}` is not a share from 0% to 100%: write one such as 45%, or give a number of clues to --clues")
        })
    }
}

impl Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}

/// Reads a value that an experiment file gives as text or as a bare number.
fn parse_written<'de, T: FromStr<Err = String>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number, or text such as \"22..27\" or \"45%\"")]
    enum Written {
        Number(f64),
        Text(String),
    }
    let text = match Written::deserialize(deserializer)? {
        Written::Number(number) => number.to_string(),
        Written::Text(text) => text,
    };
    text.parse().map_err(serde::de::Error::custom)
}

impl<'de, T: FromStr<Err: Display> + Ord> Deserialize<'de> for Span<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_written(deserializer)
    }
}

impl<'de> Deserialize<'de> for Share {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_written(deserializer)
    }
}

impl<T: Display> Serialize for Span<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Share {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_may_be_open_or_single_but_not_empty() {
        let ends = |text: &str| text.parse::<Span<usize>>().ok().map(|span| span.ends_or(0, 81));
        let good = ["22..27", "22..=27", "..27", "22..", "25"].map(|text| ends(text).unwrap());
        assert_eq!(good, [(22, 27), (22, 27), (0, 27), (22, 81), (25, 25)]);
        assert_eq!(["27..22", "..", "", "22-27", "1..2..3"].map(ends), [None; 5]);
    }

    #[test]
    fn a_share_needs_its_percent_sign() {
        assert_eq!("12.5%".parse::<Share>().unwrap().of(256), 32.0);
        assert!(["45", "0.45", "101%", "-1%", "nan%"].iter().all(|text| text.parse::<Share>().is_err()));
    }
}
