//! From a prediction to the cells of its answers. Nothing here knows a puzzle's solution.

use regex_lite::Regex;
use serde_json::Value;

use super::Prediction;
use super::json::{self, Array};
use crate::base::error::{Error, Result};
use crate::formats::alphabet::Alphabet;
use crate::formats::binary::{Axes, Coding};
use crate::formats::field::Field;
use crate::formats::options::Symbols;
use crate::formats::symbols;
use crate::formats::text::attempts_in;
use crate::puzzle::{Puzzle, Shape};

/// A cell is 0 for a blank, and may be above the highest digit. `None` if the answer is unreadable.
type Answer = Option<Vec<u8>>;

#[derive(Clone)]
pub(crate) struct Decoder {
    extract: Option<Regex>,
    /// What a number is above its digit.
    shift: i8,
    /// For scores whose shape allows both.
    is_class_first: bool,
}

impl Decoder {
    pub(crate) fn new(extract: Option<&str>) -> Result<Self> {
        let extract = extract.map(Regex::new).transpose();
        let extract = extract
            .map_err(|error| Error::Invalid(format!("--extract is no regular expression: {error}")))?;
        Ok(Self { extract, shift: 0, is_class_first: false })
    }

    /// The way of reading numbers under which most givens are kept. Where none keeps half of them, the
    /// highest number tells tokens from digits.
    pub(crate) fn fitted<'a>(&self, sample: impl Iterator<Item = (&'a Prediction, Puzzle<'a>)>) -> Self {
        let sample = Vec::from_iter(
            sample.filter_map(|(row, puzzle)| Some((Array::of(&row.answer)?, puzzle))).take(256),
        );
        let share_kept = |decoder: &Self| {
            let (mut kept, mut all) = (0, 0);
            for (array, puzzle) in &sample {
                for cells in decoder.of_array(array, puzzle.shape()).into_iter().flatten() {
                    (kept, all) = (kept + givens_kept(*puzzle, &cells), all + puzzle.clues());
                }
            }
            100 * kept / all.max(1)
        };
        let way = |(shift, is_class_first)| Self { shift, is_class_first, ..self.clone() };
        let best =
            [(0, true), (-1, false), (1, false), (0, false)].map(way).into_iter().max_by_key(share_kept);
        best.filter(|best| share_kept(best) > 50).unwrap_or_else(|| {
            let has_token = |(array, puzzle): &&(Array, Puzzle<'_>)| {
                array.values.contains(&(puzzle.shape().side() as f32 + 1.0))
            };
            way((i8::from(2 * sample.iter().filter(has_token).count() > sample.len()), false))
        })
    }

    /// Unless numbers are plain digits.
    pub(crate) fn describe(&self) -> Option<&'static str> {
        match self.shift {
            0 => None,
            1 => Some("tokens that are the digit plus 1"),
            _ => Some("digits that count from 0"),
        }
    }

    /// One answer, or one for each sample if the prediction is a list of them.
    pub(crate) fn answers(&self, prediction: &Prediction, puzzle: Puzzle<'_>) -> Vec<Answer> {
        let (value, shape) = (&prediction.answer, puzzle.shape());
        let array = Array::of(value).filter(|_| self.extract.is_none() || !value.is_string());
        if let Some(answers) = array.map(|array| self.of_array(&array, shape)).filter(|all| !all.is_empty()) {
            return answers;
        }
        let is_part = |item: &Value| match item {
            Value::String(text) => text.len() < shape.cells() && !symbols::is_sentence(text),
            Value::Array(cells) => cells.len() < shape.cells() && !cells.iter().any(Value::is_array),
            _ => !item.is_object(),
        };
        let is_one = |items: &&Vec<Value>| {
            let is_conversation = items.iter().any(|item| item.get("role").is_some());
            is_conversation
                || items.iter().all(is_part) && (items.len() >= shape.side() - 1 || items.is_empty())
        };
        let sample = |item| match Array::of(item).map(|array| self.of_array(&array, shape)).as_deref() {
            Some([only]) => only.clone(),
            _ => self.of_text(&json::text(item), puzzle),
        };
        match value.as_array().filter(|items| !is_one(items)) {
            Some(samples) => samples.iter().map(sample).collect(),
            None => vec![self.of_text(&json::text(value), puzzle)],
        }
    }

    /// Empty if the array is neither a grid of this shape nor a list of them.
    fn of_array(&self, Array { lengths, values }: &Array, shape: Shape) -> Vec<Answer> {
        let axes_for = |lengths: &[usize]| {
            let mut fitting = Axes::fitting(lengths);
            if let &[flat] = lengths {
                fitting.extend(
                    Axes::fitting(&[shape.cells(), flat / shape.cells()])
                        .iter()
                        .filter(|axes| axes.width() == flat),
                );
            }
            let fitting = fitting.into_iter().filter(|axes| axes.shape.side() == shape.side());
            fitting.min_by_key(|axes| axes.is_class_first != self.is_class_first)
        };
        let (whole, each) = (axes_for(lengths), axes_for(&lengths[1..]));
        // Nine samples have the shape of one grid's scores, but are digits.
        let are_digits =
            values.iter().all(|value| value.fract() == 0.0) && values.iter().any(|&value| value > 1.0);
        let Some(axes) = (if are_digits { each.or(whole) } else { whole.or(each) }) else {
            return Vec::new();
        };
        let digit = |&value: &f32| match value - f32::from(self.shift) {
            _ if value.is_nan() || (value == -1.0 || value == 0.0 && self.shift == 1) => Some(0),
            digit => (digit >= 0.0 && digit.fract() == 0.0).then_some(digit as u8),
        };
        let cells = |values: &[f32]| match axes.classes {
            1 => values.iter().map(digit).collect(),
            _ => Coding::plain(axes).digits(values).ok(),
        };
        values.chunks_exact(axes.width()).map(cells).collect()
    }

    /// The rule for free text, which `docs/scoring.md` states.
    fn of_text(&self, text: &str, puzzle: Puzzle<'_>) -> Answer {
        let marked = match &self.extract {
            Some(pattern) => pattern.captures_iter(text).last().map(|found| {
                found.iter().skip(1).flatten().next().or(found.get(0)).map_or("", |part| part.as_str())
            }),
            None => marked_answer(text),
        };
        let text = match marked {
            None if self.extract.is_some() => return None,
            None if text.contains("<think>") && !text.contains("</think>") => return None,
            None => text.rsplit("</think>").next().unwrap_or(text),
            Some(marked) => marked,
        };
        let (shape, text) = (puzzle.shape(), symbols::fold(text.trim().as_bytes()));
        if let Some(cells) = bare(&text, shape).and_then(|symbols| decode(&symbols, puzzle)) {
            return Some(cells);
        }
        let plain = text.replace("\\\\", "\n").replace("\\hline", "").replace('&', " ").replace("**", "");
        let mut attempts =
            attempts_in(&plain, shape).into_iter().rev().map(|grid| decode(grid.symbols(), puzzle));
        attempts.find(|cells| marked.is_some() || cells.as_deref() != Some(puzzle.cells()))?
    }
}

/// What the last `<answer>` tag or `\boxed` holds, up to its end or that of the text.
fn marked_answer(text: &str) -> Option<&str> {
    let tagged = text.rsplit_once("<answer>").map(|(_, rest)| rest.split("</answer").next().unwrap_or(rest));
    tagged.or_else(|| {
        let (rest, mut depth) = (text.rsplit_once("\\boxed{")?.1, 1);
        let closes = |letter: char| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 0
        };
        Some(&rest[..rest.find(closes).unwrap_or(rest.len())])
    })
}

/// The symbols of text that holds a grid's cells and nothing else.
fn bare(text: &str, shape: Shape) -> Option<Vec<u8>> {
    if text.len() == shape.cells() && !text.contains(symbols::is_separator) {
        return Some(text.into());
    }
    let run = || Some(symbols::tokens(text).flat_map(str::bytes).collect());
    let fits = |symbols: &Vec<u8>| symbols.len() == shape.cells();
    Field::parse(text).map(|grid| grid.symbols().to_vec()).filter(fits).or_else(|| run().filter(fits))
}

/// Above 9x9 the letters can stand for digits in three ways, and the givens tell which.
fn decode(symbols: &[u8], puzzle: Puzzle<'_>) -> Answer {
    let shape = puzzle.shape();
    if symbols.len() != shape.cells() {
        return None;
    } else if shape.side() <= 9 {
        let digit = |&symbol: &u8| {
            if symbols::is_open(symbol) {
                Some(0)
            } else {
                symbols::value(symbol).filter(|&digit| digit <= 9)
            }
        };
        return symbols.iter().map(digit).collect();
    }
    let in_alphabet = |alphabet| {
        let mut cells = symbols.to_vec();
        Alphabet::new(Some(alphabet)).decode(shape, &mut cells).ok().map(|()| cells)
    };
    let readings =
        [Symbols::Letters, Symbols::FromZero, Symbols::FromOne].into_iter().filter_map(in_alphabet);
    readings.max_by_key(|cells| givens_kept(puzzle, cells))
}

fn givens_kept(puzzle: Puzzle<'_>, cells: &[u8]) -> usize {
    puzzle.cells().iter().zip(cells).filter(|&(&given, &digit)| given != 0 && given == digit).count()
}
