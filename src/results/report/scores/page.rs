//! The page of models' scores, built from the parts of a run's report.

use serde_json::{Value, json};

use super::tables::{Column, comparisons};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::results::report::board::board;
use crate::results::report::canvas::Canvas;
use crate::results::report::chart::scores::{SCORE_CHARTS, ScoreChart, model_colour};
use crate::results::report::chart::{NARROW, WIDE};
use crate::results::report::page::{PRINTED_HEIGHT, fill_template};
use crate::results::report::wording::printable;
use crate::results::score::{Mistake, Questions, Score, Scores};

pub(super) fn page(scores: &Scores) -> Result<String> {
    let models = Vec::from_iter(scores.sheets.iter().enumerate().map(|(index, sheet)| {
        json!({ "index": index, "name": printable(&sheet.name), "colour": model_colour(index), "description": null })
    }));
    let columns = Column::in_use(scores, true);
    let names = ["model", "group"].map(|text| json!({ "text": text, "is_text": true }));
    let headings = columns
        .iter()
        .map(|column| json!({ "text": column.heading, "meaning": column.meaning, "is_text": false }));
    let row = |score: &Score| {
        json!({
            "solver": models[score.model_index],
            "group": score.group_index,
            "group_name": printable(&score.group),
            "cells": Vec::from_iter(columns.iter().map(|column| column.cell(score))),
        })
    };
    let figure = |chart: &ScoreChart| {
        let canvas = |width| chart.canvas(scores, Canvas::new(width), false);
        Ok(json!({
            "name": chart.name,
            "title": chart.title,
            "caption": chart.caption,
            "wide": canvas(WIDE).svg_parts(PRINTED_HEIGHT, chart.title)?,
            "narrow": canvas(NARROW).svg(chart.title)?,
        }))
    };
    let worst = scores.sheets.iter().zip(&models).filter(|(sheet, _)| !sheet.mistakes.is_empty()).map(|(sheet, model)| {
        json!({ "solver": model, "cases": Vec::from_iter(sheet.mistakes.iter().map(|mistake| case(mistake, &scores.questions))) })
    });
    let notes = || scores.notes.iter().map(|note| printable(note));
    let page = json!({
        "title": "Sudoku scores",
        "scope": format!("{} on {}.", counted(models.len() as u64, "model"), counted(scores.questions.len() as u64, "puzzle")),
        "warnings": Vec::from_iter(notes().filter_map(|note| Some(note.strip_prefix("warning: ")?.to_owned()))),
        "notes": Vec::from_iter(notes().filter(|note| !note.starts_with("warning: "))),
        "solvers": models,
        "figures": SCORE_CHARTS.iter().filter(|chart| (chart.applies)(scores)).map(figure).collect::<Result<Vec<_>>>()?,
        "headings": Vec::from_iter(names.into_iter().chain(headings)),
        "rows": Vec::from_iter(scores.scores.iter().map(row)),
        "pairs": Vec::from_iter(comparisons(scores)),
        "worst": Vec::from_iter(worst),
        "version": env!("CARGO_PKG_VERSION"),
    });
    fill_template("scores.html", &page).map_err(Error::internal)
}

/// An unreadable answer shows its puzzle, and how its text ends.
fn case(mistake: &Mistake, questions: &Questions) -> Value {
    let (puzzle, reference) = (questions.puzzle(mistake.question), questions.reference(mistake.question));
    let cells = mistake.answer.as_deref().unwrap_or(puzzle.cells());
    let class_of = |cell: usize| match cells[cell] {
        digit if digit == puzzle.cells()[cell] => "",
        digit if reference.is_some_and(|right| right[cell] == digit) => "filled",
        _ => "wrong",
    };
    let wrong = mistake
        .answer
        .as_ref()
        .map(|_| format!(", {} not right", counted(mistake.wrong_cells as u64, "cell")));
    json!({
        "board": board(puzzle.shape(), cells, class_of),
        "outcome": format!("{}{}", mistake.verdict, wrong.unwrap_or_default()),
        "place": printable(&mistake.place),
        "text": mistake.answer.is_none().then(|| Vec::from_iter(mistake.ending.lines().map(printable)).join("\n")),
    })
}
