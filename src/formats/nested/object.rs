//! What an object amounts to: one record, or a collection of them.

use super::list::{Value, unnamed_notes};
use crate::formats::field::Field;
use crate::formats::found::{Findings, Found, Standing};
use crate::formats::options::ReadOptions;
use crate::formats::roles::{Member, Roles};
use crate::formats::symbols::excerpt;
use crate::formats::variant;
use crate::formats::words::{self, Notes, Role};

#[derive(Clone, Default)]
pub(super) struct Key {
    pub(super) name: String,
    pub(super) role: Role,
}

/// A value, with its key and its line.
pub(super) type Item = (Key, u64, Value);

/// Which key holds the puzzles, as the options or the first record have settled it.
pub(super) struct Keys {
    pub(super) options: ReadOptions,
    pub(super) puzzle: Option<String>,
}

impl Keys {
    /// The one record that an object is, if it is one. It `is_item` of a list, or a line of its own.
    pub(super) fn record(&mut self, items: &[Item], is_item: bool, out: &mut Findings) -> Option<Found> {
        let mut members: Vec<_> = items.iter().map(member).collect();
        let has_lists = items.iter().any(
            |item| matches!(&item.2, Value::Records(all) if all.iter().any(|one| !one.puzzle.is_full())),
        );
        let position = |name: &str| {
            items.iter().position(|item| {
                item.0.name.eq_ignore_ascii_case(name) && !matches!(item.2, Value::Records(_))
            })
        };
        let (column, known) = (self.options.column.as_deref(), self.puzzle.as_deref().filter(|_| is_item));
        let asked = [column.or(known), self.options.solution_column.as_deref()].map(|name| position(name?));
        let Some(mut roles) = Roles::sniff(&mut members, asked) else {
            let at = asked[0].or(position("puzzle")).filter(|_| is_item && !has_lists)?;
            return Some(Found::new(items[at].1, Field::expect(members[at].text, &place(&items[at]))));
        };
        let (Key { name, role }, line, _) = &items[roles.puzzle];
        let main = &members[roles.puzzle];
        let others =
            || members.iter().filter(|other| other.grid.is_some() && !other.role.is_answer()).skip(1);
        // `puzzle2` and `hard_grid` are each one of several.
        let is_named =
            *role == Role::Puzzle && !name.contains(char::is_numeric) && words::label_in(name).is_none();
        let solution = roles.solution.and_then(|at| members[at].grid.as_ref());
        let is_solved = main.is(|grid| {
            !grid.is_whole() || solution.is_some_and(|full| full.nearly_extends(grid) && grid.has_blanks())
        });
        let is_alone = !has_lists
            && (main.grid.is_none() || others().next().is_none() || (is_solved && roles.rival.is_none()));
        match (asked[0], known, roles.rival) {
            (Some(_), ..) if !has_lists || !roles.has_prompt => {}
            (_, Some(known), _) if !has_lists && (role.is_answer() || column.is_some()) => {
                return Some(Found::broken(*line, format!("the object has no key {}", excerpt(known))));
            }
            _ if column.is_some()
                || role.is_answer()
                || (has_lists && (roles.has_prompt || main.grid.is_none())) =>
            {
                return None;
            }
            (.., Some(rival)) if is_named => {
                let keys = format!("keys {} and {}", excerpt(name), excerpt(members[rival].name));
                return Some(Found::broken(*line, keys + " both hold puzzles: choose one with --column"));
            }
            _ if !is_named && !is_alone => return None,
            _ => {}
        }
        for item in items.iter().filter(|item| matches!(item.2, Value::Records(_))) {
            out.note_unused(&place(item));
        }
        let mut record = roles.record(*line, &mut members, |at| place(&items[at]), out);
        let is_puzzle = column.is_some() || (is_item && *role == Role::Puzzle);
        record.inherit(&key_notes(name), if is_puzzle { Standing::Puzzle } else { Standing::Unknown });
        if is_item && known != Some(name) && !name.is_empty() {
            self.puzzle = Some(name.clone());
        }
        Some(record)
    }

    /// Takes the grids out of an object that is no single record. Its scalars hold for them all.
    pub(super) fn collection(&self, items: &mut Vec<Item>, out: &mut Findings) -> Vec<Found> {
        let (mut notes, mut refusal, mut lists) = (Notes::default(), None, Vec::new());
        for Member { name, role, text, grid } in items.iter().map(member) {
            notes.fill_from(&Notes::of(role, text));
            refusal = refusal.or_else(|| variant::in_member(name, role, text, grid.as_ref()));
        }
        let asked = |name: &str| self.options.column.as_ref().map(|column| column.eq_ignore_ascii_case(name));
        let has_asked = items.iter().any(|item| asked(&item.0.name) == Some(true));
        for (key, line, value) in
            items.extract_if(.., |(key, _, value)| key.name.len() >= 64 || !matches!(value, Value::Text(_)))
        {
            let (is_direct, text) = (matches!(value, Value::Grid(_)), member_text(&value).to_owned());
            let mut records = value.into_records(line);
            let standing = match key.role.is_answer() {
                _ if asked(&key.name) == Some(true) => Standing::Puzzle,
                true if is_direct => Standing::Answer,
                true => Standing::Solution,
                false if asked(&key.name).is_some() && (is_direct || has_asked) => continue,
                false => Standing::Unknown,
            };
            if let Some(puzzle) =
                Field::parse(&key.name).filter(|puzzle| key.name.len() >= 64 && puzzle.has_blanks())
            {
                records = vec![under_puzzle_key(Found::new(line, puzzle), &text, records.into_iter().next())];
            }
            records.iter_mut().for_each(|record| record.inherit(&key_notes(&key.name), standing));
            lists.extend((!records.is_empty()).then_some((key, records)));
        }
        attach_solutions(&mut lists, out);
        let records = lists.into_iter().flat_map(|(_, records)| records);
        let finish = |mut record: Found| {
            record.notes.fill_from(&notes);
            refusal.as_ref().map(|cause| Found::broken(record.line, cause)).unwrap_or(record)
        };
        records.map(finish).collect()
    }
}

/// Gives a list of puzzles its solutions, where the other keys hold only lists of answers to it.
fn attach_solutions(lists: &mut Vec<(Key, Vec<Found>)>, out: &mut Findings) {
    let is_answers = |(key, records): &(Key, Vec<Found>)| {
        records[0].standing != Standing::Puzzle
            && (key.role.is_answer() || records.iter().all(|record| record.puzzle.is_full()))
    };
    let Some(at) = lists.iter().position(|list| !is_answers(list)) else { return };
    let puzzles = &lists[at].1;
    let fits = |(key, records): &&(Key, Vec<Found>)| {
        records.len() == puzzles.len()
            && (key.role.is_answer() || records[0].puzzle.nearly_extends(&puzzles[0].puzzle))
    };
    if lists.iter().filter(|list| is_answers(list)).filter(fits).count() + 1 == lists.len() {
        lists.swap(0, at);
        lists[1..].sort_by_key(|(key, _)| (key.role == Role::Prediction, !key.role.is_answer()));
        lists
            .drain(lists.len().min(2)..)
            .for_each(|(key, _)| out.note_unused(&format!("the key {}", excerpt(&key.name))));
        let solutions = lists.split_off(1).into_iter().flat_map(|(_, records)| records);
        for (record, full) in lists[0].1.iter_mut().zip(solutions) {
            record.solution.get_or_insert(full.puzzle);
        }
    }
}

/// The puzzle that a key is, with the solution and notes that its value gives.
fn under_puzzle_key(mut record: Found, text: &str, inner: Option<Found>) -> Found {
    record.inherit(
        &inner.as_ref().map_or_else(|| unnamed_notes(text), |inner| inner.notes.clone()),
        Standing::Puzzle,
    );
    let solution =
        inner.and_then(|inner| inner.solution.or(Some(inner.puzzle).filter(|grid| !grid.has_blanks())));
    Found { solution, ..record }
}

/// For a message of a chat, such as `{"role": "user", "content": ..}`: the key that its speaker
/// stands for, and the position of its content.
pub(super) fn message(items: &[Item]) -> Option<(&'static str, usize)> {
    let position = |names| items.iter().position(|item| words::is_among(&item.0.name, names));
    let speaker = member_text(&items[position("role from")?].2);
    let keys = [("user human", "prompt"), ("assistant gpt model", "response"), ("system developer", "")];
    Some((keys.into_iter().find(|(names, _)| words::is_among(speaker, names))?.1, position("content value")?))
}

fn member((key, _, value): &Item) -> Member<'_> {
    let grid = if let Value::Grid(grid) = value { Some(grid.clone()) } else { None };
    Member { name: &key.name, role: key.role, text: member_text(value), grid }
}

fn member_text(value: &Value) -> &str {
    if let Value::Text(text) = value { text } else { "" }
}

fn place((key, ..): &Item) -> String {
    format!("the key {}", excerpt(&key.name))
}

fn key_notes(name: &str) -> Notes {
    Notes { label: words::label_in(name), ..Notes::default() }
}
