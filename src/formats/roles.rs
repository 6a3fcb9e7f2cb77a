//! Which member of a record is the puzzle and which its solution: the same for the columns of a
//! table, the keys of an object, the attributes of a tag and the fields of a line.

use super::field::Field;
use super::found::{Findings, Found};
use super::symbols::{self, is_open};
use super::text::{grid_of, grids_in, puzzle_in};
use super::variant;
use super::words::{Notes, Role};

pub(super) struct Member<'a> {
    /// Empty if it has none.
    pub(super) name: &'a str,
    pub(super) role: Role,
    pub(super) text: &'a str,
    pub(super) grid: Option<Field>,
}

impl<'a> Member<'a> {
    pub(super) fn new(name: &'a str, role: Role, text: &'a str) -> Self {
        Self { name, role, text, grid: grid_of(text) }
    }

    pub(super) fn is(&self, test: impl FnOnce(&Field) -> bool) -> bool {
        self.grid.as_ref().is_some_and(test)
    }

    /// How unlikely it is to be the puzzle. Up to [`OPEN`] it has something to solve.
    fn rank(&self) -> u8 {
        match (self.role, self.is(Field::is_full)) {
            (Role::Solution | Role::Prediction, _) => 6,
            (Role::Puzzle, false) => u8::from(!self.name.eq_ignore_ascii_case("puzzle")),
            (_, false) => OPEN + u8::from(!self.is(Field::has_blanks)),
            (Role::Puzzle, true) => 4,
            (_, true) => 5,
        }
    }

    /// Whether it has no grid, but could be a prompt or a damaged puzzle.
    fn may_hide_puzzle(&self) -> bool {
        let has_cells = || self.text.bytes().filter(|byte| b"0123456789._".contains(byte)).count() >= 16;
        match self.role {
            _ if self.grid.is_some() || self.name.is_empty() => false,
            Role::Puzzle => self.text.parse::<u32>().is_err(),
            role => role == Role::Other && self.text.contains([' ', '\n']) && has_cells(),
        }
    }
}

const OPEN: u8 = 2;

/// The positions of the puzzle and of its solution, where the options give them.
pub(super) type Asked = [Option<usize>; 2];

#[derive(Default)]
pub(super) struct Roles {
    pub(super) puzzle: usize,
    pub(super) solution: Option<usize>,
    /// A member with as good a name and a different puzzle.
    pub(super) rival: Option<usize>,
    /// Whether the grids stand inside sentences.
    pub(super) has_prompt: bool,
    /// The members that the summary names already.
    unused: Vec<usize>,
}

impl Roles {
    /// The roles that one record shows; `None` if it has no grid.
    pub(super) fn sniff(members: &mut [Member<'_>], [asked, asked_solution]: Asked) -> Option<Self> {
        let prompt = read_prompt(members, asked);
        let members = &*members;
        let grids = || (0..members.len()).filter_map(|at| Some((at, members[at].grid.as_ref()?)));
        let longest = grids().map(|(_, grid)| grid.len()).max()?;
        // A short run of digits beside a long one is an id.
        let is_id = |at: usize| members[at].is(|grid| grid.is_whole() && grid.len() < longest / 2);
        let rank = |at: usize| {
            members[at].rank().max(if is_id(at) && members[at].role != Role::Puzzle { 5 } else { 0 })
        };
        let choices = grids().filter(|&(at, _)| Some(at) != asked_solution);
        let (best, grid) = choices.reduce(|best, other| {
            let has_fewer_givens = || best.1 != other.1 && best.1.extends(other.1);
            let is_better =
                rank(other.0) < rank(best.0) || (rank(other.0) == rank(best.0) && has_fewer_givens());
            if is_better { other } else { best }
        })?;
        // An answer never stands in for a puzzle that could not be read.
        let hiding = (0..members.len()).filter(|&at| rank(best) > 4 && members[at].may_hide_puzzle());
        let puzzle =
            asked.or(hiding.max_by_key(|&at| (members[at].role, members[at].text.len()))).unwrap_or(best);
        let mut others =
            grids().filter(|&(at, _)| at != best && Some(at) != asked_solution && asked.is_none());
        let rival =
            others.find(|&(at, other)| rank(at) == rank(best) && rank(at) <= OPEN && is_rival(other, grid));
        Some(Self {
            puzzle,
            solution: asked_solution.or_else(|| solution(members, puzzle, asked.is_none())),
            rival: rival.map(|(at, _)| at),
            has_prompt: prompt == Some(puzzle),
            unused: Vec::new(),
        })
    }

    /// The record that members in these roles make. `place` names one of them in a message.
    pub(super) fn record(
        &mut self,
        line: u64,
        members: &mut [Member<'_>],
        place: impl Fn(usize) -> String,
        out: &mut Findings,
    ) -> Found {
        let Member { text, grid, .. } = &mut members[self.puzzle];
        let puzzle = grid.take().or_else(|| self.has_prompt.then(|| puzzle_in(text))?);
        let text = std::mem::take(text);
        let mut record = Found::new(line, puzzle.unwrap_or_else(|| Field::expect(text, &place(self.puzzle))));
        if let Some(Member { text, grid, .. }) = self.solution.map(|at| &mut members[at]) {
            let text = std::mem::take(text);
            let in_text = || if self.has_prompt { grids_in(text).pop() } else { Field::parse(text) };
            record.solution = grid.take().or_else(in_text);
        }
        for (at, Member { name, role, text, grid }) in members.iter().enumerate() {
            if let Some(cause) = variant::in_member(name, *role, text, grid.as_ref()) {
                return Found::broken(line, cause);
            }
            if grid.as_ref().map(Field::len) == Some(record.puzzle.len()) && !self.unused.contains(&at) {
                self.unused.push(at);
                out.note_unused(&place(at));
            }
            record.notes.fill_from(&Notes::of(*role, text));
            if out.keeps_columns && !name.is_empty() && at != self.puzzle && Some(at) != self.solution {
                record.notes.columns.push(((*name).to_owned(), (*text).to_owned()));
            }
        }
        record
    }
}

/// Where no member is a puzzle, finds the one with a puzzle in its text, and makes that its grid.
fn read_prompt(members: &mut [Member<'_>], asked: Option<usize>) -> Option<usize> {
    let allowed = || {
        members
            .iter()
            .enumerate()
            .filter(|&(at, member)| asked.map_or(!member.role.is_answer(), |asked| asked == at))
    };
    if allowed().any(|(_, member)| member.is(Field::is_puzzle)) {
        return None;
    }
    let prompts = allowed().filter(|(_, member)| !member.name.is_empty() && member.grid.is_none());
    let prompts =
        prompts.filter(|(_, member)| member.text.contains('\n') || symbols::is_sentence(member.text));
    let puzzles = prompts.filter_map(|(at, member)| Some((member.role, at, puzzle_in(member.text)?)));
    let (_, at, puzzle) =
        puzzles.filter(|found| found.0 == Role::Puzzle || found.2.is_whole()).max_by_key(|found| found.0)?;
    members[at].grid = Some(puzzle);
    Some(at)
}

/// Whether `other` is a different puzzle, and no game in progress, solution with a typo or mask.
fn is_rival(other: &Field, puzzle: &Field) -> bool {
    let (length, pairs) = (other.len(), || other.symbols().iter().zip(puzzle.symbols()));
    let is_mask =
        |set: u8| pairs().all(|(&bit, &symbol)| b"01".contains(&bit) && (bit == set) == is_open(symbol));
    let is_open = other.blanks() * 8 > length && length * 2 > puzzle.len();
    is_open && !other.extends(puzzle) && !is_mask(b'0') && !is_mask(b'1')
}

/// The member that holds the solution. A prediction serves only where nothing else does. With no
/// names to go by, the grid beside a puzzle that `is_guessed` is meant as its solution, full or not.
fn solution(members: &[Member<'_>], puzzle: usize, is_guessed: bool) -> Option<usize> {
    let may_be = |member: &Member<'_>| {
        member.role.is_answer() || member.is(|grid| (member.name.is_empty() && is_guessed) || grid.is_full())
    };
    let unlikelihood = |Member { name, role, text, grid }: &Member<'_>| match grid {
        Some(grid) => (false, *role == Role::Prediction, !role.is_answer(), !grid.is_full(), 0),
        None => (!text.is_empty(), *role == Role::Prediction, false, true, name.len()),
    };
    (0..members.len())
        .filter(|&at| at != puzzle && may_be(&members[at]))
        .min_by_key(|&at| unlikelihood(&members[at]))
}
