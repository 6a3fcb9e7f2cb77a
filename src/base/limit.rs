//! A limit as users write it: a value, or `none`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::text::parse_duration;

/// A limit on time, on memory or on a count. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limit<T>(pub(crate) Option<T>);

/// An amount of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bytes(pub(crate) u64);

#[rustfmt::skip]
const BYTE_UNITS: [(&str, u64); 9] = [
    ("TB", 1_000_000_000_000), ("TiB", 1 << 40), ("GB", 1_000_000_000), ("GiB", 1 << 30), ("MB", 1_000_000),
    ("MiB", 1 << 20), ("kB", 1000), ("KiB", 1 << 10), ("B", 1),
];

impl FromStr for Limit<Bytes> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let is_named = |name: &str| {
            [name, name.trim_end_matches('B')].iter().any(|name| name.eq_ignore_ascii_case(unit))
        };
        let size = BYTE_UNITS.iter().find(|(name, _)| !unit.is_empty() && is_named(name));
        match number.trim().parse::<f64>().ok().zip(size).map(|(number, &(_, size))| number * size as f64) {
            Some(bytes) if bytes >= 1.0 => Ok(Self(Some(Bytes(bytes.round() as u64)))),
            _ if text == "none" => Ok(Self(None)),
            _ => Err(format!("`{text}` is no amount of memory: write 500MB, 2GiB or `none`")),
        }
    }
}

impl fmt::Display for Limit<Bytes> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Bytes(bytes)) = self.0 else { return f.write_str("none") };
        let (unit, size) =
            BYTE_UNITS.into_iter().find(|&(_, size)| bytes.is_multiple_of(size)).unwrap_or(("B", 1));
        write!(f, "{}{unit}", bytes / size)
    }
}

impl FromStr for Limit<Duration> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "none" { Ok(Self(None)) } else { parse_duration(text).map(Some).map(Self) }
    }
}

impl FromStr for Limit<u64> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.replace('_', "").parse() {
            Ok(count) => Ok(Self(Some(count))),
            Err(_) if text == "none" => Ok(Self(None)),
            Err(_) => Err(format!("`{text}` is neither a whole number nor `none`")),
        }
    }
}

impl fmt::Display for Limit<Duration> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(nanos) = self.0.map(|duration| duration.as_nanos()) else { return f.write_str("none") };
        let units = [(1_000_000_000, "s"), (1_000_000, "ms"), (1_000, "us")];
        let (size, unit) =
            units.into_iter().find(|&(size, _)| nanos.is_multiple_of(size)).unwrap_or((1, "ns"));
        write!(f, "{}{unit}", nanos / size)
    }
}

impl fmt::Display for Limit<u64> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(count) => count.fmt(f),
            None => f.write_str("none"),
        }
    }
}

impl<T> Serialize for Limit<T>
where
    Self: fmt::Display,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, T> Deserialize<'de> for Limit<T>
where
    Self: FromStr<Err = String>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a whole number, a duration or size in quotes, or \"none\"")]
        enum Written {
            Number(u64),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Number(number) => number.to_string(),
            Written::Text(text) => text,
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}

/// A time as it is stored and sent, capped at some centuries.
pub(crate) fn nanoseconds(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_print_as_they_are_typed() {
        for text in ["none", "250ms", "2s", "1500us", "7ns"] {
            assert_eq!(text.parse::<Limit<Duration>>().unwrap().to_string(), text);
        }
        assert_eq!("1_000".parse(), Ok(Limit(Some(1000u64))));
        for (text, bytes, shown) in
            [("2GB", 2_000_000_000, "2GB"), ("1.5 gib", 3 << 29, "1536MiB"), ("64M", 64_000_000, "64MB")]
        {
            let limit: Limit<Bytes> = text.parse().unwrap();
            assert_eq!((limit.0, &*limit.to_string()), (Some(Bytes(bytes)), shown));
        }
        assert!(["500", "0MB", "-1GB", "2 bananas"].iter().all(|text| text.parse::<Limit<Bytes>>().is_err()));
        assert!("-1".parse::<Limit<u64>>().is_err());
    }
}
