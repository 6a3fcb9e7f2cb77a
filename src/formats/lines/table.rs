//! The rows of a table whose columns are known.

use std::ops::Range;

use super::line::Line;
use super::{fields, prose, record, row};
use crate::formats::find::{Field, Find, Standing};
use crate::formats::input::Input;
use crate::formats::symbols::{self, excerpt};
use crate::formats::words::{self, Label, Notes, Role};

/// How many columns may give a label or a rating, and how many labels are remembered.
const MAX_NOTES: usize = 16;

/// Which columns hold the grids: one column each, or one for every row or cell.
pub(super) struct Columns {
    pub(super) puzzle: Range<usize>,
    pub(super) solution: Option<Range<usize>>,
}

pub(super) struct Table {
    delimiter: u8,
    columns: Columns,
    names: Vec<String>,
    /// The columns that may hold a label or a rating, the most telling first.
    notes: Vec<(usize, Role)>,
    /// Values that have been read as labels, which is quicker than reading them again.
    labels: Vec<(String, Label)>,
    /// The puzzle column, as messages name it.
    place: String,
    /// The number of fields that a row should have.
    width: usize,
}

impl Table {
    pub(super) fn new(delimiter: u8, names: &[&str], columns: Columns) -> Self {
        let roles = names.iter().map(|name| words::role(name)).enumerate();
        let mut notes: Vec<_> =
            roles.filter(|(_, role)| matches!(role, Role::Difficulty | Role::Rating)).collect();
        notes.sort_by_key(|&(at, role)| {
            (role != Role::Rating, !names[at].to_lowercase().starts_with("difficulty"))
        });
        // `difficulty_range` is on another scale than `difficulty`, and must not fill its gaps.
        let is_variant = |at: usize| {
            names.iter().any(|name| {
                names[at].len() > name.len()
                    && names[at].starts_with(name)
                    && words::role(name) == words::role(names[at])
            })
        };
        notes.truncate(MAX_NOTES);
        notes.retain(|&(at, _)| !is_variant(at));
        let name = |at: usize| match names.get(at) {
            Some(name) if !name.is_empty() => format!("\"{}\"", excerpt(name).trim_matches('`')),
            _ => (at + 1).to_string(),
        };
        let place = match columns.puzzle.len() {
            1 => format!("column {}", name(columns.puzzle.start)),
            _ => format!("columns {} to {}", name(columns.puzzle.start), name(columns.puzzle.end - 1)),
        };
        let names = names.iter().map(|&name| name.to_owned()).collect();
        Self { delimiter, columns, names, notes, labels: Vec::new(), place, width: 0 }
    }

    pub(super) fn delimiter(&self) -> u8 {
        self.delimiter
    }

    pub(super) fn describe(&self) -> String {
        let kind = match self.delimiter {
            b'\t' if self.names.len() != 1 => "TSV",
            b'\t' | b',' | b';' => "CSV",
            _ => "table",
        };
        format!("{kind}, {}", self.place)
    }

    /// What a line holds; nothing if it is empty, a rule, a total or the header again.
    pub(super) fn read(&mut self, line: Line<'_>) -> Option<Find> {
        let mut texts = Vec::with_capacity(self.width);
        texts.extend(fields::split(line.text, self.delimiter));
        let puzzle = field(&texts, &self.columns.puzzle, &self.place);
        let is_ragged = texts.len() != self.width;
        if !puzzle.is_whole() || self.columns.puzzle.len() > 1 || is_ragged {
            let is_header = !self.names.is_empty()
                && self.names.iter().filter(|name| !name.is_empty()).all(|name| texts.contains(&&**name));
            if is_header
                || row::is_decoration(line.text)
                || prose::is_total(line.text)
                || prose::is_footer(line.text, self.delimiter)
            {
                return None;
            }
        }
        if is_ragged && let Some(find) = self.read_ragged(line, &texts, &puzzle) {
            return Some(find);
        }
        let solution = self.columns.solution.as_ref().and_then(|span| match span.len() {
            1 => Field::parse(texts.get(span.start)?),
            _ => Some(field(&texts, span, "")).filter(|field| field.symbols().iter().any(u8::is_ascii_digit)),
        });
        let notes = self.notes_in(&texts);
        Some(Find { line: line.number, puzzle, solution, notes, standing: Standing::Puzzle })
    }

    fn notes_in(&mut self, texts: &[&str]) -> Notes {
        let mut notes = Notes::default();
        for (&text, role) in self.notes.iter().filter_map(|&(at, role)| Some((texts.get(at)?, role))) {
            let is_first_label = role == Role::Difficulty && notes.label.is_none();
            if let Some((_, label)) = self.labels.iter().find(|(known, _)| is_first_label && known == text) {
                notes.label = Some(label.clone());
                continue;
            }
            notes.take(role, text);
            if let Some(label) =
                notes.label.as_ref().filter(|_| is_first_label && self.labels.len() < MAX_NOTES)
            {
                self.labels.push((text.to_owned(), label.clone()));
            }
        }
        notes
    }

    /// A row with more or fewer fields than the first may have its puzzle in another place.
    fn read_ragged(&self, line: Line<'_>, texts: &[&str], puzzle: &Field) -> Option<Find> {
        if self.columns.puzzle.len() > 1 {
            let width = self.width;
            let is_padded = texts.len() > width && texts[width..].iter().all(|text| text.is_empty());
            let cause = || format!("the row has {} fields, but the table has {width}", texts.len());
            return (!is_padded || !self.ends_with_note())
                .then(|| Find::new(line.number, Field::Broken(cause())));
        }
        if puzzle.has_blanks() && puzzle.is_whole() {
            return None;
        }
        match <[Find; 1]>::try_from(record::finds(line, None, None)) {
            Ok([find]) if find.puzzle.has_blanks() && find.puzzle.is_whole() => {
                Some(Find { standing: Standing::Puzzle, ..find })
            }
            _ => None,
        }
    }

    /// Settles the number of fields that rows should have. With a column for each cell, the first
    /// row may be the damaged one: the header knows better, unless every row ends with a separator.
    pub(super) fn measure(&mut self, first: &str, input: &mut Input) {
        let width = |text: &str| fields::split(text, self.delimiter).count();
        let is_one_over = |text: &str| {
            width(text) == self.names.len() + 1 && fields::split(text, self.delimiter).last() == Some("")
        };
        let fits_header = |text: &String| width(text) == self.names.len();
        let goes_by_first = self.columns.puzzle.len() == 1
            || self.names.is_empty()
            || (is_one_over(first) && !input.lines_ahead(1, false).iter().any(fits_header));
        self.width = if goes_by_first { width(first) } else { self.names.len() };
    }

    fn ends_with_note(&self) -> bool {
        self.notes.iter().any(|&(at, _)| at >= self.columns.puzzle.end)
    }
}

/// The grid in the columns `span` of a row. `place` names them in a message.
pub(super) fn field(texts: &[&str], span: &Range<usize>, place: &str) -> Field {
    match texts.get(span.clone()) {
        None => Field::Broken(format!("the row ends before {place}")),
        Some([text]) => Field::expect(text, place),
        Some(rows) if rows.len() == 9 => match rows.iter().zip(1..).find(|(row, _)| row.len() != 9) {
            Some((row, number)) => Field::Broken(format!(
                "row {number} is {}, but a row of a 9x9 grid has 9 cells",
                excerpt(row)
            )),
            None => Field::expect(&rows.concat(), place),
        },
        Some(cells) => match cells.iter().map(|text| symbols::cell(text).ok_or(text)).collect() {
            Ok(symbols) => Field::Symbols(symbols),
            Err(text) => Field::Broken(format!("{} is neither a blank nor a digit", excerpt(text))),
        },
    }
}
