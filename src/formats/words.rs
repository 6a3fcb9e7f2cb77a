//! The words around puzzles: names of columns and keys, labels of difficulty, and ratings.

use std::sync::Arc;

use super::columns::Cells;
use crate::base::choice::Choice;
use crate::puzzle::Grade;

/// A difficulty as a file names it, in lower case.
pub(super) type Label = Arc<str>;

/// What a column, key or heading holds, going by the words of its name. An earlier role wins, so
/// `puzzle_id` is none of ours and `puzzle_solution` is a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    #[default]
    Other,
    /// The kind of puzzle, which may be a variant.
    Kind,
    /// What a variant adds to the rules, such as cages.
    Constraint,
    Solution,
    Rating,
    /// A label or a rating, whichever the value turns out to be.
    Difficulty,
    /// What a model or a program made of the puzzle.
    Prediction,
    Puzzle,
}

impl Role {
    pub(super) fn is_answer(self) -> bool {
        matches!(self, Self::Solution | Self::Prediction)
    }

    pub(super) fn is_note(self) -> bool {
        matches!(self, Self::Rating | Self::Difficulty)
    }
}

const MAX_LABEL: usize = 40;

/// Calls `look_up` with `word` in lower case, or with nothing if it is too long to be a known word.
fn in_lower_case<T>(word: &str, look_up: impl FnOnce(&[u8]) -> T) -> T {
    let mut buffer = [0; 16];
    let Some(lower) = buffer.get_mut(..word.len()) else { return look_up(b"") };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    look_up(lower)
}

fn role_of_word(word: &str) -> Option<Role> {
    in_lower_case(word, |word| match word {
        b"id" | b"ids" | b"name" | b"names" | b"number" | b"num" | b"count" | b"size" | b"time" | b"url"
        | b"index" | b"no" | b"n" | b"up" | b"steps" | b"instructions" | b"symmetry" | b"symmetric" => {
            Some(Role::Other)
        }
        b"type" | b"variant" | b"variants" | b"kind" | b"mode" => Some(Role::Kind),
        b"regions" | b"cage" | b"cages" | b"thermo" | b"thermos" | b"thermometers" | b"arrows"
        | b"diagonal" | b"diagonals" | b"jigsaw" | b"killer" | b"kropki" | b"inequalities"
        | b"antiknight" | b"knight" | b"constraints" => Some(Role::Constraint),
        b"solution" | b"solutions" | b"soln" | b"sol" | b"solved" | b"answer" | b"answers" | b"target"
        | b"targets" | b"complete" | b"completed" | b"labels" | b"truth" | b"ideal" | b"gold"
        | b"expected" => Some(Role::Solution),
        b"prediction" | b"predictions" | b"predicted" | b"pred" | b"generations" | b"outputs" | b"output"
        | b"completion" | b"response" | b"attempt" | b"guess" | b"hat" => Some(Role::Prediction),
        b"rating" | b"ratings" | b"score" | b"se" | b"er" => Some(Role::Rating),
        b"difficulty" | b"level" | b"grade" | b"label" | b"category" => Some(Role::Difficulty),
        b"puzzle" | b"puzzles" | b"quiz" | b"quizz" | b"quizzes" | b"question" | b"questions" | b"sudoku"
        | b"sudokus" | b"board" | b"boards" | b"grid" | b"grids" | b"givens" | b"clues" | b"problem"
        | b"problems" | b"input" | b"inputs" | b"mission" | b"initial" | b"start" | b"original"
        | b"unsolved" | b"prompt" => Some(Role::Puzzle),
        _ => None,
    })
}

/// The words that count as a label where no column name says that one is meant.
const LABELS: &str = "easy medium hard diabolical simple gentle mild moderate normal tricky tough expert master \
    extreme evil fiendish insane unfair novice beginner intermediate advanced difficult challenging nightmare";
const INTENSIFIERS: &str = "very super extra ultra";
/// What data frames and spreadsheets write where a value is missing.
const MISSING: &str = "n/a na nan null none unknown inf infinity div/0 value ref";

/// Whether `word` is one of the `known` words, in any letter case.
pub(super) fn is_among(word: &str, known: &str) -> bool {
    known.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// The runs of letters in `text`, also split where `camelCase` starts a word.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
            let end = run.as_bytes().windows(2).position(is_hump).map_or(run.len(), |at| at + 1);
            let (word, rest) = run.split_at(end);
            run = rest;
            (!word.is_empty()).then_some(word)
        })
    })
}

pub(super) fn role(name: &str) -> Role {
    let is_sentence = name.len() > 16 && words(name).nth(4).is_some();
    let roles = || words(name).filter_map(role_of_word);
    match roles().min().filter(|_| !is_sentence) {
        Some(Role::Solution) if roles().any(|role| role == Role::Prediction) => Role::Prediction,
        role => role.unwrap_or(Role::Other),
    }
}

/// The value of a field that is known to hold a label. It never starts like a spreadsheet formula.
pub(super) fn label(value: &str) -> Option<Label> {
    let is_accent = |character| ('\u{300}'..='\u{36f}').contains(&character);
    let value = value.trim_matches(|character: char| !character.is_alphanumeric() && !is_accent(character));
    let is_missing = value.is_empty() || is_among(value, MISSING);
    let is_label = value.len() <= MAX_LABEL
        && value.chars().any(char::is_alphabetic)
        && !value.contains(char::is_control);
    (is_label && !is_missing).then(|| value.to_lowercase().into())
}

/// The label in text that says little else, such as `#Medium`, `Very hard` or `Grid 7 (easy)`.
pub(super) fn label_in(text: &str) -> Option<Label> {
    let is_filler =
        |word: &&str| word.len() == 1 || matches!(role(word), Role::Puzzle | Role::Difficulty | Role::Rating);
    let mut words = words(text).filter(|word| !is_filler(word));
    match (words.next()?, words.next(), words.next()) {
        (word, None, _) if is_among(word, LABELS) => label(word),
        (very, Some(word), None) if is_among(very, INTENSIFIERS) && is_among(word, LABELS) => {
            label(&format!("{very} {word}"))
        }
        _ => None,
    }
}

/// The grade that is a whole word of a file's name, unless another is too.
pub(super) fn grade_in(name: &str) -> Option<Grade> {
    let mut grades = words(name).filter_map(Grade::named);
    grades.next().filter(|&first| grades.all(|other| other == first))
}

/// The number in a field that is known to hold a rating: `7.2`, `7,2`, or the first of `11.8/1.2/1.2`.
pub(super) fn rating(value: &str) -> Option<f32> {
    let number =
        value.parse().ok().or_else(|| value.split('/').next()?.trim().replace(',', ".").parse().ok());
    number.filter(|rating: &f32| rating.is_finite())
}

/// The label and the rating of a puzzle, and on request its other columns.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    pub(super) label: Option<Label>,
    pub(super) rating: Option<f32>,
    pub(super) columns: Cells,
}

impl Notes {
    /// What the value of a named field says.
    pub(super) fn of(role: Role, value: &str) -> Self {
        match role.is_note().then(|| rating(value)) {
            None => Self::default(),
            Some(None) => Self {
                label: if role == Role::Rating { label_in(value) } else { label(value) },
                ..Self::default()
            },
            Some(rating) => Self { rating, ..Self::default() },
        }
    }

    /// Takes from `other` what it does not say itself.
    pub(super) fn fill_from(&mut self, other: &Self) {
        self.rating = self.rating.or(other.rating);
        if self.label.is_none() {
            self.label.clone_from(&other.label);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.label.is_none() && self.rating.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_get_the_role_of_their_most_telling_word() {
        let roles = ["Sudoku Puzzle", "solvedGrid", "puzzle_id", "difficulty_rating", "unsolved"].map(role);
        assert_eq!(roles, [Role::Puzzle, Role::Solution, Role::Other, Role::Rating, Role::Puzzle]);
    }

    #[test]
    fn a_label_is_not_taken_from_a_sentence() {
        assert_eq!(label_in("Grid 7 (Very Hard)").as_deref(), Some("very hard"));
        assert_eq!(label_in("not easy"), None);
        assert_eq!(label_in("hard for brute force"), None);
    }

    #[test]
    fn a_grade_is_a_whole_word_of_a_name() {
        let grades = ["easy50", "myHard_set", "hardest-1106", "easy-to-hard"].map(grade_in);
        assert_eq!(grades, [Some(Grade::Easy), Some(Grade::Hard), None, None]);
    }
}
