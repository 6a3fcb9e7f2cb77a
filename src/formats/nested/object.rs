//! Which members of an object are its puzzles, and which their solutions.

use crate::formats::find::{Field, Find, Standing};
use crate::formats::symbols::excerpt;
use crate::formats::words::{self, Role};

/// The grids under one key.
pub(super) struct Member {
    key: String,
    role: Role,
    pub(super) finds: Vec<Find>,
    /// Whether the value is itself a grid, and not a list or an object of them.
    is_direct: bool,
}

impl Member {
    pub(super) fn new(key: String, mut finds: Vec<Find>, is_direct: bool) -> Self {
        if key.is_empty() {
            return Self { key, role: Role::Other, finds, is_direct };
        }
        let role = words::role(&key);
        let label = (role != Role::Solution).then(|| words::label_in(&key)).flatten();
        for find in &mut finds {
            find.notes.label = find.notes.label.take().or_else(|| label.clone());
            if role == Role::Solution {
                find.standing = Standing::Solution;
            }
        }
        Self { key, role, finds, is_direct }
    }

    fn field(&self) -> &Field {
        &self.finds[0].puzzle
    }
}

/// What steers the choice of a key.
pub(super) struct Choice<'a> {
    /// The key that `--column` names.
    pub(super) column: Option<&'a str>,
    /// The key that held the puzzle of the last record.
    pub(super) key: &'a mut Option<String>,
    /// Whether the object is an item of a list, or a line of its own.
    pub(super) is_record: bool,
}

/// The puzzles of an object. `scalars` are its other keys, each with its line and text.
pub(super) fn finds(
    mut members: Vec<Member>,
    scalars: &[(u64, String, String)],
    line: u64,
    choice: &mut Choice<'_>,
) -> Vec<Find> {
    if let Some(column) = choice.column {
        match members.iter().position(|member| member.key.eq_ignore_ascii_case(column)) {
            Some(at) => return with_solutions(members.remove(at), members, choice),
            None => members.retain(|member| !member.is_direct),
        }
    }
    let puzzles = |members: &[Member]| members.iter().filter(|member| member.role != Role::Solution).count();
    if puzzles(&members) == 0 && choice.is_record {
        let has_solution = members.iter().any(|member| member.is_direct);
        let is_puzzle_key = |key: &str, text: &str| match choice.column.or(choice.key.as_deref()) {
            Some(known) => key.eq_ignore_ascii_case(known),
            // A puzzle inside a sentence is not read, and its solution must not stand in.
            None if has_solution => words::role(key) == Role::Puzzle && text.parse::<u32>().is_err(),
            None => key.eq_ignore_ascii_case("puzzle"),
        };
        if let Some((line, key, text)) = scalars.iter().find(|(_, key, text)| is_puzzle_key(key, text)) {
            return vec![Find::new(*line, Field::expect(text, &format!("the key {}", excerpt(key))))];
        }
        if let Some(key) = choice.key.as_deref().filter(|_| has_solution) {
            return vec![Find::new(line, Field::Broken(format!("the object has no key {}", excerpt(key))))];
        }
    }
    match main_member(&members, choice.key.as_ref()) {
        Ok(Some(at)) => with_solutions(members.remove(at), members, choice),
        Ok(None) => members.into_iter().flat_map(|member| member.finds).collect(),
        Err(cause) => vec![Find::new(line, Field::Broken(cause))],
    }
}

/// The one member that holds the object's puzzle or puzzles; none if the object only lists several.
fn main_member(members: &[Member], known_key: Option<&String>) -> Result<Option<usize>, String> {
    let is_candidate = |member: &Member| {
        member.role != Role::Solution && !member.finds.iter().all(|find| find.puzzle.is_full())
    };
    let candidates: Vec<usize> = (0..members.len()).filter(|&at| is_candidate(&members[at])).collect();
    let is_named = |&at: &usize| {
        let member = &members[at];
        member.role == Role::Puzzle
            && member.is_direct
            && !member.key.contains(|character: char| character.is_ascii_digit())
            && words::label_in(&member.key).is_none()
    };
    let blanks = |&at: &usize| {
        members[at].field().symbols().iter().filter(|symbol| !matches!(symbol, b'1'..=b'9')).count()
    };
    let is_exact = |&at: &usize| members[at].key.eq_ignore_ascii_case("puzzle");
    let Some(main) = candidates.iter().copied().filter(is_named).max_by_key(|at| (is_exact(at), blanks(at)))
    else {
        let others = || (0..members.len()).filter(|&at| members[at].role != Role::Solution);
        return Ok(match (&candidates[..], others().count()) {
            (&[only], 1) => Some(only),
            (&[only], 2) => {
                let puzzle = members[only].field();
                let is_pair = known_key == Some(&members[only].key)
                    || (members[only].is_direct && !puzzle.is_whole())
                    || others().all(|at| members[at].field().nearly_extends(puzzle));
                is_pair.then_some(only)
            }
            ([], 1) => others().next(),
            _ => None,
        });
    };
    // Copies, games in progress, masks and lists of moves may stand beside the puzzle; rivals may not.
    let is_rival = |&&at: &&usize| {
        let (other, puzzle) = (members[at].field(), members[main].field());
        let is_mask = other.symbols().iter().all(|symbol| b"01".contains(symbol));
        other.symbols().len() == puzzle.symbols().len() && !other.extends(puzzle) && !is_mask
    };
    match candidates.iter().find(is_rival) {
        Some(&rival) => Err(format!(
            "keys {} and {} both hold puzzles: choose one with --column",
            excerpt(&members[main].key),
            excerpt(&members[rival].key)
        )),
        None => Ok(Some(main)),
    }
}

fn with_solutions(main: Member, others: Vec<Member>, choice: &mut Choice<'_>) -> Vec<Find> {
    let Member { key, role, mut finds, is_direct } = main;
    let is_solutions = |member: &Member| {
        member.finds.len() == finds.len() && (member.role == Role::Solution || member.field().is_full())
    };
    let solutions =
        others.into_iter().filter(is_solutions).min_by_key(|member| member.role != Role::Solution);
    for (find, solution) in finds.iter_mut().zip(solutions.into_iter().flat_map(|member| member.finds)) {
        find.solution.get_or_insert(solution.puzzle);
    }
    let is_record = choice.is_record && is_direct;
    if choice.column.is_some() || (is_record && role == Role::Puzzle) {
        finds.iter_mut().for_each(|find| find.standing = Standing::Puzzle);
    }
    if is_record {
        *choice.key = Some(key);
    }
    finds
}
