//! Typed parameters with defaults and ranges, and the values that a user chose for them.

use std::ops::RangeInclusive;

use crate::base::text::suggestion;

#[derive(Clone, Debug)]
enum Kind {
    Flag,
    Integer(RangeInclusive<u64>),
    Real(RangeInclusive<f64>),
    Choice(&'static [&'static str]),
    Text,
}

/// A setting of a solver, typed as `solver:name=value`.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name before the `=`.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// Its value unless one is given, as it would be typed.
    pub default: String,
    kind: Kind,
}

impl Parameter {
    /// `true` or `false`.
    pub fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self { name, help, default: default.to_string(), kind: Kind::Flag }
    }

    /// A whole number in `range`.
    pub fn integer(name: &'static str, default: u64, range: RangeInclusive<u64>, help: &'static str) -> Self {
        Self { name, help, default: default.to_string(), kind: Kind::Integer(range) }
    }

    /// A real number in `range`.
    pub fn real(name: &'static str, default: f64, range: RangeInclusive<f64>, help: &'static str) -> Self {
        Self { name, help, default: default.to_string(), kind: Kind::Real(range) }
    }

    /// One of `words`, of which the first is the default.
    pub fn choice(name: &'static str, words: &'static [&'static str], help: &'static str) -> Self {
        let default = words.first().copied().unwrap_or_default().to_owned();
        Self { name, help, default, kind: Kind::Choice(words) }
    }

    /// Any text, such as a path.
    pub fn text(name: &'static str, default: &str, help: &'static str) -> Self {
        Self { name, help, default: default.to_owned(), kind: Kind::Text }
    }

    /// The values allowed, in words.
    pub fn allowed(&self) -> String {
        match &self.kind {
            Kind::Flag => "true or false".to_owned(),
            Kind::Integer(range) if *range.end() == u64::MAX => {
                format!("a whole number from {}", range.start())
            }
            Kind::Integer(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Kind::Real(range) => format!("a number from {} to {}", range.start(), range.end()),
            Kind::Choice(words) => format!("one of {}", words.join(", ")),
            Kind::Text => "any text".to_owned(),
        }
    }

    /// Checks `typed` and returns its normal spelling.
    pub(super) fn accept(&self, typed: &str) -> Result<String, String> {
        let accepted = match &self.kind {
            Kind::Flag => typed.parse::<bool>().ok().map(|flag| flag.to_string()),
            Kind::Integer(range) => {
                typed.parse().ok().filter(|n| range.contains(n)).map(|n: u64| n.to_string())
            }
            Kind::Real(range) => typed.parse().ok().filter(|x| range.contains(x)).map(|x: f64| x.to_string()),
            Kind::Choice(words) => words.contains(&typed).then(|| typed.to_owned()),
            Kind::Text => Some(typed.to_owned()),
        };
        accepted.ok_or_else(|| {
            let hint = match self.kind {
                Kind::Choice(words) => suggestion(typed, words.iter().copied()),
                _ => String::new(),
            };
            format!("`{}` must be {}, not `{typed}`{hint}", self.name, self.allowed())
        })
    }
}

/// The checked value of each of a solver's parameters.
///
/// # Panics
/// Each getter panics if the solver declared no parameter of that name and type.
#[derive(Clone, Debug)]
pub struct Settings(pub(super) Vec<(&'static str, String)>);

impl Settings {
    /// The value of a [`Parameter::flag`].
    pub fn flag(&self, name: &str) -> bool {
        self.parsed(name)
    }

    /// The value of a [`Parameter::integer`].
    pub fn integer(&self, name: &str) -> u64 {
        self.parsed(name)
    }

    /// The value of a [`Parameter::real`].
    pub fn real(&self, name: &str) -> f64 {
        self.parsed(name)
    }

    /// The value of a [`Parameter::choice`] or [`Parameter::text`].
    pub fn text(&self, name: &str) -> &str {
        let entry = self.0.iter().find(|(declared, _)| *declared == name);
        entry.map_or_else(|| panic!("no parameter `{name}` was declared"), |(_, value)| value)
    }

    fn parsed<T: std::str::FromStr>(&self, name: &str) -> T {
        self.text(name)
            .parse()
            .unwrap_or_else(|_| panic!("parameter `{name}` was declared with another type"))
    }
}
