//! The role of each column of a table, told from its header and its first row.

use std::ops::Range;

use crate::base::text::suggestion;
use crate::formats::field::Field;
use crate::formats::options::ReadOptions;
use crate::formats::roles::{Member, Roles};
use crate::formats::symbols::{self, excerpt};
use crate::formats::words::{self, Role};
use crate::puzzle::Shape;

/// The header of a table, and what its columns hold.
pub(crate) struct Columns {
    pub(super) header_line: u64,
    pub(super) delimiter: u8,
    /// The number of fields that a row should have.
    pub(super) width: usize,
    pub(super) header: Header,
    pub(super) roles: Roles,
}

pub(super) struct Header {
    pub(super) names: Vec<String>,
    /// The members of a row. Each is one column, or one for every row or cell of a grid.
    pub(super) spans: Vec<(Range<usize>, Role)>,
    /// The columns in the order of their cells, if the names number them in another.
    order: Option<Vec<usize>>,
}

impl Header {
    pub(super) fn new(names: &[&str], row: &[&str]) -> Self {
        let mut spans = cell_spans(names);
        let mut order: Vec<usize> = (0..names.len()).collect();
        spans.iter().for_each(|span| sort_cells(&mut order[span.clone()], names));
        spans.extend(row_spans(names, row));
        let singles =
            (0..names.len().max(row.len())).filter(|at| !spans.iter().any(|span| span.contains(at)));
        let name = |span: &Range<usize>| names.get(span.start).copied().unwrap_or_default();
        let spans = spans.iter().cloned().chain(singles.map(|at| at..at + 1));
        let mut spans: Vec<_> = spans.map(|span| (span.clone(), words::role(name(&span)))).collect();
        // Of several labels or ratings the first counts, so the most telling are put first.
        spans.sort_by_key(|(span, role)| {
            role.is_note().then(|| (*role, !name(span).to_lowercase().starts_with("difficulty")))
        });
        // `difficulty_range` is on another scale than `difficulty`, and must not fill its gaps.
        for (span, role) in spans.iter_mut().filter(|(_, role)| role.is_note()).take(16) {
            let is_stem = |stem: &&str| {
                name(span).len() > stem.len() && name(span).starts_with(stem) && words::role(stem) == *role
            };
            *role = if names.iter().any(is_stem) { Role::Other } else { *role };
        }
        Self {
            names: names.iter().map(|&name| name.to_owned()).collect(),
            spans,
            order: (!order.is_sorted()).then_some(order),
        }
    }

    /// The roles that the options and the first row show; `None` if that has no grid.
    pub(super) fn roles(&self, row: &[&str], options: &ReadOptions) -> Result<Option<Roles>, String> {
        let position = |asked: &Option<String>| asked.as_ref().map(|asked| self.position(asked)).transpose();
        let asked =
            position(&options.column).and_then(|puzzle| Ok([puzzle, position(&options.solution_column)?]));
        let Some(roles) = Roles::sniff(&mut self.members(row), asked.clone().unwrap_or_default()) else {
            return Ok(None);
        };
        let name = |at: usize| self.place(at).replace("column ", "").replace('"', "`");
        let Some(rival) = asked.map(|_| roles.rival)? else { return Ok(Some(roles)) };
        let (first, second) = (name(roles.puzzle), name(rival));
        Err(format!("columns {first} and {second} both hold puzzles: choose one with --column"))
    }

    pub(super) fn members<'a>(&'a self, row: &[&'a str]) -> Vec<Member<'a>> {
        let sorted =
            self.order.as_ref().and_then(|order| order.iter().map(|&at| row.get(at).copied()).collect());
        let row = sorted.as_ref().map_or(row, Vec::as_slice);
        let member = |(span, role): &(Range<usize>, Role)| {
            let name = self.names.get(span.start).map_or("", |name| name);
            let text = row.get(span.start).filter(|_| span.len() == 1).map_or("", |text| text);
            let member = Member::new(name, *role, text);
            if span.len() == 1 {
                member
            } else {
                Member { grid: spread_grid(row.get(span.clone())), ..member }
            }
        };
        self.spans.iter().map(member).collect()
    }

    /// A member as messages name it.
    pub(super) fn place(&self, member: usize) -> String {
        let name = |at: usize| match self.names.get(at) {
            Some(name) if !name.is_empty() => format!("\"{}\"", excerpt(name).trim_matches('`')),
            _ => (at + 1).to_string(),
        };
        match &self.spans[member].0 {
            span if span.len() == 1 => format!("column {}", name(span.start)),
            span => format!("columns {} to {}", name(span.start), name(span.end - 1)),
        }
    }

    /// The member that a name, or a position from 1, stands for.
    fn position(&self, asked: &str) -> Result<usize, String> {
        let names = || self.names.iter().map(String::as_str);
        let by_name = names().position(|name| name.to_lowercase() == asked.trim().to_lowercase());
        let by_number = asked
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .filter(|&at| at < self.names.len());
        let is_numbered = names().any(|name| name.parse::<usize>().is_ok());
        let column = if is_numbered { by_number.or(by_name) } else { by_name.or(by_number) };
        column.and_then(|at| self.spans.iter().position(|(span, _)| span.contains(&at))).ok_or_else(|| {
            let listed = names().take(12).map(excerpt).collect::<Vec<_>>().join(", ");
            format!("no column \"{asked}\" among {listed}{}", suggestion(asked, names()))
        })
    }
}

/// The grid in fields that are a row or a cell each.
fn spread_grid(fields: Option<&[&str]>) -> Option<Field> {
    let Some(fields) = fields else { return Some(Field::Broken("the row ends too soon".to_owned())) };
    let is_row = |(row, _): &(&&str, u8)| row.len() == 9;
    let symbols = match (fields.len(), fields.iter().zip(1..=9).find(|row| !is_row(row))) {
        _ if fields.iter().all(|text| text.is_empty()) => return None,
        (9, Some((row, at))) => {
            Err(format!("row {at} is {}, but a row of a 9x9 grid has 9 cells", excerpt(row)))
        }
        (9, None) => return Some(Field::expect(&fields.concat(), "the grid")),
        _ => {
            let symbols: Vec<u8> = fields.iter().map(|text| symbols::cell(text).unwrap_or(0)).collect();
            memchr::memchr(0, &symbols).map_or(Ok(symbols), |at| Err(symbols::not_a_cell(fields[at])))
        }
    };
    Some(symbols.map_or_else(Field::Broken, Field::Symbols))
}

/// Puts columns such as `c7` or `r1c7` in the order of their numbers. Other names, such as `B1`, do
/// not say which part is the row.
fn sort_cells(columns: &mut [usize], names: &[&str]) {
    let numbers = |&at: &usize| {
        Vec::from_iter(names[at].split(|it: char| !it.is_numeric()).flat_map(str::parse::<u16>))
    };
    let letters = |&at: &usize| names[at].replace(char::is_numeric, "").to_lowercase();
    let first = letters(&columns[0]);
    if columns.iter().all(|at| letters(at) == first)
        && (numbers(&columns[0]).len() == 1 || first.starts_with('r'))
    {
        columns.sort_by_cached_key(numbers);
    }
}

/// The runs of nine numbered columns that hold a row each, such as `row1` to `row9`.
fn row_spans(names: &[&str], texts: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let is_row = |text: &&&str| text.len() > 4 && text.bytes().all(symbols::is_digit_or_blank);
    let is_numbered = move |span: &Range<usize>| {
        let number =
            |name: &&str| name.rsplit(|character: char| !character.is_ascii_digit()).next()?.parse().ok();
        (0..2).any(|first| names[span.clone()].iter().map(number).eq((first..first + 9).map(Some::<u8>)))
    };
    let spans = (9..=names.len().min(texts.len())).map(|end| end - 9..end);
    spans.filter(move |span| {
        let has_rows = texts[span.clone()].iter().filter(is_row).count() > 4;
        let is_named = names[span.start].to_lowercase().contains("row")
            || texts[span.clone()].iter().all(|text| text.len() == 9);
        has_rows && is_named && is_numbered(span)
    })
}

/// The runs of columns that are a cell each, such as `r1c1` to `r9c9`.
pub(crate) fn cell_spans(names: &[&str]) -> Vec<Range<usize>> {
    let stem = |name: &str| {
        let letters: String = name.chars().filter(|character| !character.is_ascii_digit()).collect();
        (letters.len() < name.len()).then(|| if letters.len() == 1 { String::new() } else { letters })
    };
    let mut spans = Vec::new();
    let mut start = 0;
    for run in names.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b)) {
        let cells = [run.len(), run.len() / 2]
            .into_iter()
            .find(|&cells| cells >= 36 && Shape::with_cells(cells).is_some());
        if let Some(cells) = cells.filter(|&cells| run.len().is_multiple_of(cells)) {
            spans.extend((start..start + run.len()).step_by(cells).map(|first| first..first + cells));
        }
        start += run.len();
    }
    spans
}
