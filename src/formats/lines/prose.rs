//! The text between puzzles: comments, headings, labels and statistics.

use std::ops::RangeInclusive;

use crate::formats::collector::Collector;
use crate::formats::find::{Field, Standing};
use crate::formats::symbols::{self, is_blank, is_digit_or_blank};
use crate::formats::words::{self, Label, Notes, Role};

/// The text of a comment line.
pub(super) fn comment(text: &str) -> Option<&str> {
    let text = text.trim_ascii_start();
    match text.as_bytes() {
        // `#12 ...` numbers a puzzle.
        [b'#', b'0'..=b'9', ..]
            if text.split(symbols::is_separator).skip(1).any(|token| Field::parse(token).is_some())
                && text.split(symbols::is_separator).next().is_some_and(|number| number.len() < 10) =>
        {
            None
        }
        [b'#', b'L', b'A'..=b'Z', ..] => Some(text),
        [b'#' | b'%', ..] => Some(&text[1..]),
        [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => Some(&text[2..]),
        [b';', b' ', b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'z', ..] if !text[1..].contains(';') => {
            Some(&text[1..])
        }
        _ => None,
    }
}

/// Whether the line gives a puzzle a name in a program.
pub(super) fn is_assignment(text: &str) -> bool {
    memchr::memchr(b'=', text.as_bytes())
        .is_some_and(|at| text[at + 1..].trim_start().starts_with(['"', '\'']))
}

pub(super) fn is_date(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let lengths = first
        .split(['-', '.', '/'])
        .map(|part| if part.bytes().all(|digit| digit.is_ascii_digit()) { part.len() } else { 0 });
    matches!(lengths.collect::<Vec<_>>()[..], [4, 2, 2] | [2, 2, 4])
}

/// Whether the line is a spreadsheet's row of totals.
pub(super) fn is_total(text: &str) -> bool {
    let first = text.split(symbols::is_separator).find(|token| !token.is_empty()).unwrap_or_default();
    ["total", "totals", "sum", "average", "mean"].iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// Whether the line is a remark under a table, such as `(20 rows)` or `5 puzzles generated`.
pub(super) fn is_footer(text: &str, delimiter: u8) -> bool {
    let is_one_field =
        delimiter == b' ' || !text.trim_end_matches(char::from(delimiter)).contains(char::from(delimiter));
    is_one_field && text.trim().contains(' ') && is_remark(text)
}

/// Whether the line could name or number a puzzle, and could not be what is left of one or its row.
pub(super) fn is_name(text: &str) -> bool {
    let is_telling = |character: char| {
        "=[(".contains(character) || (character.is_alphabetic() && !matches!(character, 'x' | 'X'))
    };
    text.contains(is_telling) && !text.contains(['\0', '\t', ',', ';'])
}

/// Whether text between puzzles that stand one a line is a remark on them, not a damaged one.
pub(super) fn belongs_in_list(text: &str, puzzles_above: RangeInclusive<u64>) -> bool {
    let number = text.trim().trim_end_matches([':', '.', ')']).parse::<u64>().ok();
    let is_next_number =
        number.and_then(|number| number.checked_sub(1)).is_some_and(|above| puzzles_above.contains(&above));
    let is_heading =
        words::label_in(text).is_some() || (words::role(text) != Role::Other && !text.trim().contains(' '));
    let is_end = ["end", "eof"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    is_next_number || is_end || is_remark(text) || is_markup(text) || (is_heading && !has_run_of_cells(text))
}

/// Whether the line is only a tag of a forum, of HTML or of LaTeX, such as `[/code]`.
fn is_markup(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['[', '<', '\\'])
        && text.chars().all(|character| character.is_ascii_alphabetic() || "[]<>{}/\\".contains(character))
}

fn is_remark(text: &str) -> bool {
    let is_word = |word: &str| word.len() >= 3 && word.chars().all(char::is_alphabetic);
    let has_word =
        text.split(|character: char| character.is_ascii_punctuation() || character == ' ').any(is_word);
    let says_something = text
        .contains(|character: char| character.is_ascii_digit() || ":=".contains(character))
        || text.trim_end().ends_with('.');
    has_word && says_something && !has_run_of_cells(text)
}

fn has_run_of_cells(text: &str) -> bool {
    let is_run = |run: &[u8]| run.len() >= 14 && run.iter().any(u8::is_ascii_digit);
    text.as_bytes().split(|&symbol| symbol == b' ' || !is_digit_or_blank(symbol)).any(is_run)
}

/// What the text so far says of the puzzles to come.
#[derive(Default)]
pub(super) struct Headings {
    /// The label of every puzzle until the next such heading.
    section: Option<Label>,
    /// The notes on the next puzzle alone.
    next: Notes,
    /// Whether notes follow their puzzle, as qqwing's do, once that is known.
    notes_follow: Option<bool>,
    puzzles: u64,
    announces_solution: bool,
    /// Whether this section of an `.sdk` file holds a player's progress.
    in_progress: bool,
    blank: Option<u8>,
}

impl Headings {
    pub(super) fn section(&self) -> Option<Label> {
        self.section.clone()
    }

    /// The blank that the last puzzle used.
    pub(super) fn blank(&self) -> Option<u8> {
        self.blank
    }

    pub(super) fn saw(&mut self, symbols: &[u8]) {
        self.blank =
            symbols.iter().copied().find(|&symbol| symbol == b'0' || is_blank(symbol)).or(self.blank);
    }

    /// Whether the line is in a section that holds no puzzles.
    pub(super) fn skips(&mut self, text: &str) -> bool {
        if let Some(name) = text.strip_prefix('[').and_then(|rest| rest.trim_end().strip_suffix(']'))
            && name.bytes().all(|byte| byte.is_ascii_alphabetic())
        {
            let is_progress = ["state", "pencilmarks", "colours", "colors"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name));
            self.in_progress = is_progress && self.puzzles > 0;
        }
        self.in_progress
    }

    pub(super) fn next_puzzle(&mut self) -> (Notes, Standing) {
        self.puzzles += 1;
        let mut notes = std::mem::take(&mut self.next);
        notes.label = notes.label.or_else(|| self.section());
        (notes, if self.announces_solution { Standing::Solution } else { Standing::Unknown })
    }

    pub(super) fn read(&mut self, text: &str, out: &mut Collector) {
        if let Some(level) = text.strip_prefix("#L") {
            return self.next.take(Role::Difficulty, level.trim());
        }
        if text.contains("not possible") || text.contains("no solution") {
            out.excuse();
        }
        let mut notes = Notes::default();
        let (key, value) = text.split_once([':', '=']).unwrap_or((text, ""));
        match words::role(key) {
            // `Solutions: 1` is a statistic, not a heading.
            Role::Solution if value.trim().is_empty() && !text.contains([',', ';', '\t']) => {
                self.announces_solution = self.puzzles > 0
            }
            Role::Puzzle => self.announces_solution = false,
            role => notes.take(role, value.trim()),
        }
        let is_keyed = !notes.is_empty();
        notes.label = notes.label.or_else(|| words::label_in(text));
        if notes.is_empty() {
            return;
        }
        let follows_first = self.puzzles > 0 && (is_keyed || out.puzzles_above().contains(&1));
        if *self.notes_follow.get_or_insert(follows_first) {
            out.annotate(&notes);
        } else {
            self.next.rating = notes.rating.or(self.next.rating);
            self.section = notes.label.or(self.section.take());
        }
    }
}
