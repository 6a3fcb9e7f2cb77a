//! What `--group-by` asks for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(super) const MOST_GROUPS: usize = 100;

/// How puzzles are split into the groups that a table compares.
///
/// It parses from `grade`, `clues`, `rating` or the name of a column. Numbers are cut at the edges that
/// follow, as in `rating:1,10,50`, or into equal shares, as in `rating:q4`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GroupBy {
    pub(crate) key: GroupKey,
    pub(super) cut: Option<Cut>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GroupKey {
    Grade,
    Clues,
    Rating,
    Column(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cut {
    /// Rising. Each starts a group.
    Edges(Vec<f32>),
    Quantiles(usize),
}

impl GroupBy {
    /// The file's labels; a puzzle that has none is graded.
    pub const GRADE: Self = Self { key: GroupKey::Grade, cut: None };
    /// The number of givens.
    pub const CLUES: Self = Self { key: GroupKey::Clues, cut: None };
    /// Bands of the file's ratings; a file that has none is rated.
    pub const RATING: Self = Self { key: GroupKey::Rating, cut: None };

    pub(crate) fn column(&self) -> Option<&str> {
        if let GroupKey::Column(name) = &self.key { Some(name) } else { None }
    }

    /// A group's name with what it measures, where the name is only a number or a range.
    pub(crate) fn describe(&self, group: &str) -> String {
        let is_number = group.starts_with(|first: char| first.is_ascii_digit() || first == '-')
            || group.starts_with("under ");
        match &self.key {
            GroupKey::Clues if group.parse::<u32>().is_ok() => format!("{group} clues"),
            GroupKey::Grade => group.to_owned(),
            _ if is_number && (self.cut.is_some() || self.key != GroupKey::Clues) => {
                format!("{} {group}", self.key)
            }
            _ => group.to_owned(),
        }
    }
}

impl FromStr for GroupBy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A column's name may hold a colon too.
        let is_cut = |(_, cut): &(&str, &str)| {
            cut.trim_start_matches([' ', 'q', '-', '.']).starts_with(|first: char| first.is_ascii_digit())
        };
        let (name, cut) = match text.rsplit_once(':').filter(is_cut) {
            Some((name, cut)) => (name, Some(parse_cut(cut.trim())?)),
            None => (text, None),
        };
        let key = match name.trim() {
            "" => return Err("write grade, clues, rating or the name of a column".to_owned()),
            "grade" if cut.is_some() => return Err("grades are no numbers: cut `rating` instead".to_owned()),
            "grade" => GroupKey::Grade,
            "clues" => GroupKey::Clues,
            "rating" => GroupKey::Rating,
            column => GroupKey::Column(column.to_owned()),
        };
        Ok(Self { key, cut })
    }
}

fn parse_cut(text: &str) -> Result<Cut, String> {
    let edge = |text: &str| text.trim().parse().ok().filter(|edge: &f32| edge.is_finite());
    let cut = match text.strip_prefix('q') {
        Some(count) => {
            count.parse().ok().filter(|count| (2..=MOST_GROUPS).contains(count)).map(Cut::Quantiles)
        }
        None => (text.split(',').map(edge).collect::<Option<Vec<_>>>())
            .filter(|edges| edges.len() < MOST_GROUPS && edges.is_sorted_by(|a, b| a < b))
            .map(Cut::Edges),
    };
    cut.ok_or_else(|| {
        format!(
            "`{text}` is no cut: write rising edges, as in 1,10,50, or q2 to q{MOST_GROUPS} for quantiles"
        )
    })
}

impl fmt::Display for GroupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Grade => "grade",
            Self::Clues => "clues",
            Self::Rating => "rating",
            Self::Column(name) => name,
        })
    }
}

impl fmt::Display for GroupBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cut {
            None => self.key.fmt(f),
            Some(Cut::Quantiles(count)) => write!(f, "{}:q{count}", self.key),
            Some(Cut::Edges(edges)) => {
                write!(f, "{}:{}", self.key, Vec::from_iter(edges.iter().map(f32::to_string)).join(","))
            }
        }
    }
}

impl TryFrom<String> for GroupBy {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<GroupBy> for String {
    fn from(by: GroupBy) -> Self {
        by.to_string()
    }
}
