//! The text between puzzles: comments, headings, labels and statistics.

use std::ops::RangeInclusive;

use crate::formats::field::Field;
use crate::formats::found::{Event, Findings, Found, Standing};
use crate::formats::input::Fatal;
use crate::formats::symbols::{self, is_digit_or_blank};
use crate::formats::variant;
use crate::formats::words::{self, Notes, Role};

pub(crate) fn is_comment(text: &str) -> bool {
    comment(text).is_some()
}

/// The text of a comment line.
pub(crate) fn comment(text: &str) -> Option<&str> {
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

/// Whether the line is a remark under a table, such as `(20 rows)` or `5 puzzles generated`.
pub(crate) fn is_footer(text: &str, delimiter: u8) -> bool {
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
    let is_heading = words::label_in(text).is_some()
        || (words::role(text) >= Role::Solution && !text.trim().contains(' '));
    let is_end = words::is_among(text.trim(), "end eof");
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
pub(crate) struct Headings {
    /// The label of every puzzle until the next such heading.
    pub(crate) section: Notes,
    /// The notes on the next puzzle alone.
    next: Notes,
    /// Whether notes follow their puzzle, as qqwing's do, once that is known.
    notes_follow: Option<bool>,
    /// The grids so far, and those of them that are full and so may be solutions.
    grids: u64,
    full_grids: u64,
    announces: Option<Standing>,
    /// Whether this section of an `.sdk` file holds a player's progress.
    in_progress: bool,
}

impl Headings {
    /// The least and the most puzzles that the grids so far can turn out to be.
    pub(super) fn puzzles_above(&self) -> RangeInclusive<u64> {
        self.grids - self.full_grids..=self.grids
    }

    pub(super) fn count(&mut self, grids: u64, are_full: bool) {
        self.grids += grids;
        self.full_grids += grids * u64::from(are_full);
    }

    /// Whether the line is in a section that holds no puzzles.
    pub(super) fn skips(&mut self, text: &str) -> bool {
        if let Some(name) = text.strip_prefix('[').and_then(|rest| rest.trim_end().strip_suffix(']'))
            && name.bytes().all(|byte| byte.is_ascii_alphabetic())
        {
            self.in_progress = self.grids > 0 && words::is_among(name, "state pencilmarks colours colors");
        }
        self.in_progress
    }

    /// What holds for the next grid, or for the next data in brackets.
    pub(super) fn take(&mut self) -> (Notes, Standing) {
        let mut notes = std::mem::take(&mut self.next);
        notes.fill_from(&self.section);
        let standing = self.announces.unwrap_or(Standing::Unknown);
        self.announces = self.announces.map(|_| Standing::Solution);
        (notes, standing)
    }

    pub(crate) fn push(&mut self, mut record: Found, out: &mut Findings) {
        let (notes, standing) = self.take();
        record.inherit(&notes, standing);
        self.count(1, record.puzzle.is_full());
        out.push(record);
    }

    /// Takes in a line of text, or a comment.
    pub(crate) fn read(&mut self, line: u64, text: &str, out: &mut Findings) {
        if let Some(level) = text.strip_prefix("#L") {
            return self.next.fill_from(&Notes::of(Role::Difficulty, level.trim()));
        }
        if text.contains("not possible") || text.contains("no solution") {
            out.events.push(Event::Unsolvable);
            self.announces = self.announces.map(|_| Standing::Solution);
        }
        let (key, value) = text.split_once([':', '=']).map_or((text, ""), |(key, value)| (key, value.trim()));
        let role = words::role(key);
        if let Some(cause) = variant::in_member(key.trim(), role, value, None) {
            out.events.push(Event::Variant(Fatal { line, cause }));
        }
        // `Solutions: 1` is a statistic, not a heading.
        if role.is_answer() && value.is_empty() && !text.contains([',', ';', '\t']) {
            self.announces = (self.grids > 0).then_some(Standing::Answer);
        } else if role == Role::Puzzle {
            self.announces = None;
        }
        let mut notes = Notes::of(role, value);
        let is_keyed = !notes.is_empty();
        notes.label = notes.label.or_else(|| words::label_in(text));
        if notes.is_empty() {
            return;
        }
        let follows_first = self.grids > 0 && (is_keyed || self.puzzles_above().contains(&1));
        if *self.notes_follow.get_or_insert(follows_first) {
            out.events.push(Event::Notes(notes));
        } else {
            self.next.rating = notes.rating.or(self.next.rating);
            self.section.label = notes.label.or(self.section.label.take());
        }
    }
}
