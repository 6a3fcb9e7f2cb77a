//! Which column holds the predictions, and which the puzzles, solutions, ids and compute.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use super::json::{self, Array};
use super::rows::Row;
use super::{Prediction, Wanted};
use crate::base::error::ReadError;
use crate::base::text::suggestion;
use crate::formats::binary::{Axes, Coding};
use crate::formats::field::Field;
use crate::formats::found::{Findings, Origin};
use crate::formats::repair;
use crate::formats::roles::{Member, Roles};
use crate::formats::symbols::excerpt;
use crate::formats::text::grids_in;
use crate::formats::validate::Validator;
use crate::formats::words::{self, Role, is_among};
use crate::puzzle::symbol;

/// Words for a prediction that no reader of puzzles needs to know.
const PREDICTIONS: &str =
    "preds logits probs probabilities generation responses completions sampled samples reply";
/// Beside a word for a solution, these say that it is a model's.
const MODELS: &str = "model llm extracted generated parsed final";
const COMPUTE: &str = "steps step iterations tokens seconds latency time flops compute";

pub(super) fn is_id(name: &str) -> bool {
    let is_qualifier = |word| words::role(word) == Role::Puzzle || is_among(word, "task doc example item");
    let mut words = Vec::from_iter(words::words(name));
    words.pop().is_some_and(|last| is_among(last, "id idx index uid")) && words.into_iter().all(is_qualifier)
}

fn names_prediction(name: &str) -> bool {
    let has = |known| words::words(name).any(|word| is_among(word, known));
    match words::role(name) {
        Role::Prediction => true,
        Role::Solution => has(MODELS) || has(PREDICTIONS),
        _ => has(PREDICTIONS),
    }
}

pub(super) fn is_known_name(name: &str) -> bool {
    name.len() <= 40 && (words::role(name) != Role::Other || names_prediction(name) || is_id(name))
}

pub(super) enum Refusal {
    /// It does not look like a file of predictions at all.
    Foreign(String),
    Unclear(String),
}

/// A column, as its first rows show it.
#[derive(Clone)]
struct Column {
    name: Arc<str>,
    role: Role,
    /// What its numbers stand for, if they are grids.
    coding: Option<Coding>,
    has_grids: bool,
    /// Whether it holds only small numbers and truth values.
    is_scalar: bool,
    is_empty: bool,
}

impl Column {
    fn new(name: &Arc<str>, sample: &[Row]) -> Self {
        let values = || sample.iter().map(|row| row.get(name));
        let arrays = Vec::from_iter(values().filter_map(Array::of));
        let fitting = arrays.first().map(|array| Axes::fitting(&array.lengths)).unwrap_or_default();
        let coding = fitting.first().map(|axes| {
            let rows = arrays.iter().filter(|array| array.values.len() == axes.width());
            Coding::of(&fitting, &Vec::from_iter(rows.map(|array| array.values.clone())))
        });
        let is_scalar = |text: &str| {
            let has_a_grids_length =
                Field::parse(text).is_some_and(|grid| grid.is_whole()) || text.len() > 24;
            (text.parse::<f64>().is_ok() && !has_a_grids_length) || is_among(text, "true false")
        };
        let texts = || values().map(json::text).filter(|text| !text.is_empty());
        let has_grid = |text: Cow<'_, str>| text.len() >= 16 && grids_in(&text).iter().any(Field::is_whole);
        Self {
            name: Arc::clone(name),
            role: words::role(name.rsplit('.').next().unwrap_or(name)),
            coding,
            has_grids: arrays.iter().any(|array| array.values.len() >= 16) || texts().any(has_grid),
            is_scalar: texts().next().is_some() && texts().all(|text| is_scalar(&text)),
            is_empty: texts().next().is_none(),
        }
    }

    fn text<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        let value = row.get(&self.name);
        let coded = self.coding.and_then(|coding| {
            let values = Array::of(value).filter(|array| array.values.len() == coding.axes.width())?.values;
            // A row of zeros stands for a solution that is not known.
            let is_unknown = self.role == Role::Solution && values.iter().all(|&value| value == 0.0);
            let cells = if is_unknown { Vec::new() } else { coding.digits(&values).ok()? };
            Some(String::from_iter(cells.into_iter().map(|digit| char::from(symbol(digit)))))
        });
        coded.map_or_else(|| json::text(value), Cow::Owned)
    }

    fn shown(&self) -> String {
        if self.name.is_empty() { "the whole row".to_owned() } else { excerpt(&self.name) }
    }
}

pub(super) struct Columns {
    origin: Arc<Origin>,
    prediction: Column,
    /// The columns that the roles count in.
    others: Vec<Column>,
    roles: Option<Roles>,
    id: Option<Arc<str>>,
    compute: Option<Arc<str>>,
    group: Option<Arc<str>>,
    validator: Validator,
    skips_bad: bool,
    pub(super) skipped: u64,
}

impl Columns {
    pub(super) fn sniff(
        sample: &[Row],
        origin: &Arc<Origin>,
        wanted: Wanted<'_>,
        in_folder: bool,
    ) -> Result<Self, Refusal> {
        const MOST_COLUMNS: usize = 200;
        let mut all: Vec<Column> = Vec::new();
        for (name, _) in sample.iter().flat_map(|row| &row.fields) {
            if all.len() < MOST_COLUMNS && all.iter().all(|known| known.name != *name) {
                all.push(Column::new(name, sample));
            }
        }
        if in_folder && all.iter().all(|column| !column.has_grids && !names_prediction(&column.name)) {
            return Err(Refusal::Foreign("it holds no predictions".to_owned()));
        }
        let named = |asked: Option<&str>, flag| asked.map(|asked| position(&all, asked, flag)).transpose();
        let name_of = |at: Option<usize>| at.map(|at| Arc::clone(&all[at].name));
        // With puzzles from elsewhere, these two flags are about that input.
        let own = Some(wanted.reading).filter(|_| !wanted.has_puzzles);
        let asked = [
            named(own.and_then(|reading| reading.column.as_deref()), "--column")?,
            named(own.and_then(|reading| reading.solution_column.as_deref()), "--solution-column")?,
        ];
        let prediction = match named(wanted.prediction, "--prediction-column")? {
            Some(prediction) => prediction,
            None => find_prediction(&all, &sample[0], asked, wanted)?,
        };
        let counts_compute = |column: &Column| {
            let has = |known| words::words(&column.name).any(|word| is_among(word, known));
            column.is_scalar && has(COMPUTE) && !has("prompt input")
        };
        let id =
            name_of(named(wanted.id, "--id-column")?.or(all.iter().position(|column| is_id(&column.name))));
        let compute =
            name_of(named(wanted.compute, "--compute-column")?.or(all.iter().position(counts_compute)));
        let group = match named(wanted.group, "--group-by") {
            Err(_) if wanted.has_puzzles => None,
            group => name_of(group?),
        };
        let asked = asked.map(|at| at.map(|at| at - usize::from(at > prediction)));
        let prediction = all.remove(prediction);
        let roles = sample.iter().take(8).find_map(|row| roles(&all, row, asked, wanted));
        if roles.is_none() && !wanted.has_puzzles {
            let cause = "no puzzles stand beside the predictions: give them with --puzzles, or name their column with --column";
            return Err(Refusal::Foreign(cause.to_owned()));
        }
        if let Some((roles, rival)) = roles.as_ref().and_then(|roles| Some((roles, roles.rival?))) {
            let [first, second] = [roles.puzzle, rival].map(|at| all[at].shown());
            return Err(Refusal::Unclear(format!(
                "{first} and {second} both hold puzzles: choose one with --column"
            )));
        }
        let file = Origin { name: origin.name.clone(), grade: origin.grade, holds_solutions: false };
        let (origin, validator) = (Arc::clone(origin), Validator::new(file, wanted.reading));
        let skips_bad = wanted.reading.skip_bad && !wanted.has_puzzles;
        Ok(Self {
            origin,
            prediction,
            others: all,
            roles,
            id,
            compute,
            group,
            validator,
            skips_bad,
            skipped: 0,
        })
    }

    /// `None` if the row's puzzle is bad, and such rows are skipped.
    pub(super) fn prediction(&mut self, mut row: Row) -> Result<Option<Prediction>, ReadError> {
        let mut puzzle = None;
        if let Some(roles) = &mut self.roles {
            let texts = Vec::from_iter(self.others.iter().map(|column| column.text(&row)));
            let (place, findings) = (|at: usize| self.others[at].shown(), &mut Findings::default());
            let mut found = roles.record(row.line, &mut members(&self.others, &texts), place, findings);
            repair::restore_zeros(&mut found, findings);
            match self.validator.check(found) {
                Ok(entry) => puzzle = Some(entry),
                Err(_) if self.skips_bad => {
                    self.skipped += 1;
                    return Ok(None);
                }
                Err(cause) => return Err(ReadError(self.origin.at(row.line, &cause))),
            }
        }
        let text = |name: &Option<Arc<str>>| Some(json::text(row.get(name.as_ref()?)).into_owned());
        let compute =
            text(&self.compute).and_then(|text| text.parse().ok()).filter(|amount: &f32| amount.is_finite());
        let (id, group) = (text(&self.id), text(&self.group).filter(|group| !group.is_empty()));
        let answer = row.fields.iter_mut().find(|field| field.0 == self.prediction.name);
        let answer = answer.map_or(Value::Null, |field| field.1.take());
        let (origin, compute) = (Arc::clone(&self.origin), self.compute.clone().zip(compute));
        Ok(Some(Prediction { origin, line: row.line, puzzle, answer, id, group, compute }))
    }

    pub(super) fn describe(&self) -> String {
        let mut parts = Vec::new();
        if let Some(roles) = &self.roles {
            let within = if roles.has_prompt { "the text of " } else { "" };
            parts.push(format!("puzzle in {within}{}", self.others[roles.puzzle].shown()));
            let solution = roles.solution.map(|at| format!("solution in {}", self.others[at].shown()));
            parts.push(solution.unwrap_or_else(|| "no solution given".to_owned()));
        }
        parts.push(format!("prediction in {}", self.prediction.shown()));
        parts.extend(self.compute.as_ref().map(|name| format!("compute in {}", excerpt(name))));
        parts.join(", ")
    }
}

fn members<'a>(columns: &'a [Column], texts: &'a [Cow<'a, str>]) -> Vec<Member<'a>> {
    columns.iter().zip(texts).map(|(column, text)| Member::new(&column.name, column.role, text)).collect()
}

/// The roles that a row shows, if it has a puzzle. Where the puzzles come from elsewhere, a grid with
/// blanks is more likely a partial answer, unless its name says otherwise.
fn roles(columns: &[Column], row: &Row, asked: [Option<usize>; 2], wanted: Wanted<'_>) -> Option<Roles> {
    let texts = Vec::from_iter(columns.iter().map(|column| column.text(row)));
    let mut members = members(columns, &texts);
    let roles = Roles::sniff(&mut members, asked)?;
    let puzzle = &members[roles.puzzle];
    let may_be = puzzle.role == Role::Puzzle || (!wanted.has_puzzles && !puzzle.role.is_answer());
    (asked[0].is_some() || (may_be && puzzle.is(Field::is_puzzle))).then_some(roles)
}

fn find_prediction(
    all: &[Column],
    row: &Row,
    asked: [Option<usize>; 2],
    wanted: Wanted<'_>,
) -> Result<usize, Refusal> {
    let puzzle = roles(all, row, asked, wanted).map(|roles| roles.puzzle).filter(|_| all.len() > 1);
    let is_lone = |column: &Column| wanted.has_puzzles && !is_id(&column.name);
    let tests: [&dyn Fn(&Column) -> bool; 7] = [
        &|column| names_prediction(&column.name) && column.has_grids,
        &|column| names_prediction(&column.name) && !column.is_scalar && !column.is_empty,
        &|column| column.has_grids && !matches!(column.role, Role::Solution | Role::Puzzle),
        &|column| names_prediction(&column.name) && column.is_empty,
        &|column| is_lone(column) && column.has_grids,
        &|column| is_lone(column) && !column.is_scalar && !column.role.is_note(),
        &|_| all.len() == 1,
    ];
    let free = || (0..all.len()).filter(|&at| Some(at) != puzzle && !asked.contains(&Some(at)));
    let mut found = tests.iter().map(|test| Vec::from_iter(free().filter(|&at| test(&all[at]))));
    match found.find(|found| !found.is_empty()).as_deref() {
        Some(&[only]) => Ok(only),
        Some(&[first, second, ..]) => Err(Refusal::Unclear(format!(
            "columns {} and {} could both be the prediction: choose one with --prediction-column",
            all[first].shown(),
            all[second].shown()
        ))),
        _ => Err(Refusal::Foreign(format!(
            "none of the columns {} is a prediction: name it with --prediction-column",
            listed(all)
        ))),
    }
}

/// The column that a name, or a position from 1, stands for.
fn position(all: &[Column], asked: &str, flag: &str) -> Result<usize, Refusal> {
    let by_number = || asked.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < all.len());
    all.iter().position(|column| column.name.eq_ignore_ascii_case(asked)).or_else(by_number).ok_or_else(
        || {
            let near = suggestion(asked, all.iter().map(|column| &*column.name));
            Refusal::Unclear(format!(
                "{flag} names {}, but the columns are {}{near}",
                excerpt(asked),
                listed(all)
            ))
        },
    )
}

fn listed(all: &[Column]) -> String {
    Vec::from_iter(all.iter().take(12).map(Column::shown)).join(", ")
}
