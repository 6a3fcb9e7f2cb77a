//! The functions on arrays of grids. They return flat arrays, which Python gives their shape.

use std::path::PathBuf;

use dokubench::formats::{Boxes, Source};
use dokubench::tools::{self, batch};
use dokubench::{Batch, Control, Dataset, Grid, Limits, Puzzle, Shape};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calling::{exception, quick, settings, watched};

pub(crate) type Grids<'py> = PyReadonlyArray3<'py, u8>;
type Flat<'py, T> = PyResult<Bound<'py, PyArray1<T>>>;

/// So many puzzles up to 9x9 take a few milliseconds at most.
const FEW: usize = 1024;

pub(crate) fn batch_of<'a>(grids: &'a Grids<'_>, boxes: Option<&str>) -> PyResult<Batch<'a>> {
    let side = grids.shape()[1];
    let shape = match boxes {
        Some(boxes) => Some(settings::<Boxes>(&serde_json::Value::from(boxes).to_string())?.shape()),
        None => Shape::with_side(side),
    };
    let shape = shape.filter(|shape| shape.side() == side);
    let shape =
        shape.ok_or_else(|| PyValueError::new_err(format!("no {side}x{side} grid has such boxes")))?;
    Batch::from_cells(shape, grids.as_slice()?).map_err(exception)
}

fn sole<'a>(grids: &'a Grids<'_>, boxes: Option<&str>) -> PyResult<Puzzle<'a>> {
    let grids = batch_of(grids, boxes)?;
    grids.iter().next().filter(|_| grids.len() == 1).ok_or_else(|| PyValueError::new_err("give one grid"))
}

fn call<'py, T: numpy::Element + Send>(
    py: Python<'py>,
    is_quick: bool,
    threads: Option<usize>,
    work: impl FnOnce(&Control) -> dokubench::Result<Vec<T>> + Send,
) -> Flat<'py, T> {
    Ok(if is_quick { quick(py, threads, work) } else { watched(py, threads, work) }?.into_pyarray(py))
}

fn is_few(puzzles: Batch<'_>) -> bool {
    puzzles.len() <= FEW && puzzles.shape().side() <= Shape::CLASSIC.side()
}

#[pyfunction]
pub(crate) fn solve<'py>(puzzles: Grids<'py>, boxes: Option<&str>, threads: Option<usize>) -> Flat<'py, u8> {
    let (py, puzzles) = (puzzles.py(), batch_of(&puzzles, boxes)?);
    call(py, is_few(puzzles), threads, |control| batch::solve(puzzles, control))
}

#[pyfunction]
pub(crate) fn count<'py>(
    puzzles: Grids<'py>,
    limit: u64,
    boxes: Option<&str>,
    threads: Option<usize>,
) -> Flat<'py, u64> {
    let (py, puzzles) = (puzzles.py(), batch_of(&puzzles, boxes)?);
    call(py, is_few(puzzles) && limit <= 10, threads, |control| batch::count(puzzles, limit, control))
}

#[pyfunction]
pub(crate) fn verify<'py>(
    puzzles: Grids<'py>,
    answers: Grids<'py>,
    boxes: Option<&str>,
    threads: Option<usize>,
) -> Flat<'py, bool> {
    let (py, puzzles, answers) = (puzzles.py(), batch_of(&puzzles, boxes)?, answers.as_slice()?);
    call(py, puzzles.len() <= FEW, threads, |control| batch::verify(puzzles, answers, control))
}

#[pyfunction]
pub(crate) fn scramble<'py>(
    grids: Grids<'py>,
    copies: usize,
    seed: u64,
    boxes: Option<&str>,
    threads: Option<usize>,
) -> Flat<'py, u8> {
    let (py, grids) = (grids.py(), batch_of(&grids, boxes)?);
    call(py, grids.len().saturating_mul(copies) <= 16 * FEW, threads, |control| {
        batch::scramble(grids, copies, seed, control)
    })
}

#[pyfunction]
pub(crate) fn minlex<'py>(grids: Grids<'py>, boxes: Option<&str>, threads: Option<usize>) -> Flat<'py, u8> {
    let (py, grids) = (grids.py(), batch_of(&grids, boxes)?);
    call(py, false, threads, |control| batch::minlex(grids, control))
}

/// Each puzzle's grade and rating, or why it has none.
#[pyfunction]
pub(crate) fn rate(puzzles: Grids<'_>, threads: Option<usize>) -> PyResult<Vec<(String, f32)>> {
    let (py, puzzles) = (puzzles.py(), batch_of(&puzzles, None)?);
    let ratings = watched(py, threads, |control| batch::rate(puzzles, control))?;
    Ok(Vec::from_iter(ratings.into_iter().map(|rated| match rated {
        Ok(difficulty) => (difficulty.rating.grade().to_string(), difficulty.rating.as_number()),
        Err(cause) => (cause.to_string(), f32::NAN),
    })))
}

/// The steps, the whole as text, and the page.
#[pyfunction]
pub(crate) fn explain(puzzle: Grids<'_>) -> PyResult<(Vec<String>, String, String)> {
    let (py, puzzle) = (puzzle.py(), sole(&puzzle, None)?);
    py.detach(|| {
        let solve = tools::explain(puzzle)
            .map_err(|cause| PyValueError::new_err(format!("cannot explain it: {cause}")))?;
        let steps = solve.steps.iter().map(|step| step.text.clone()).collect();
        Ok((steps, solve.to_string(), tools::explanation_page(puzzle, &[solve], &Limits::default())))
    })
}

#[pyfunction]
pub(crate) fn board(grid: Grids<'_>, puzzle: Grids<'_>, boxes: Option<&str>) -> PyResult<String> {
    Ok(dokubench::results::board_svg(sole(&grid, boxes)?, sole(&puzzle, boxes)?))
}

#[pyfunction]
pub(crate) fn generate<'py>(py: Python<'py>, options: &str, threads: Option<usize>) -> Flat<'py, u8> {
    let options = settings(options)?;
    call(py, false, threads, |control| {
        let mut cells = Vec::new();
        let keep = |puzzles: Batch<'_>| {
            cells.extend(puzzles.cells());
            Ok(())
        };
        tools::generate(&options, control, keep).map(|()| cells)
    })
}

/// The cells of each text, which is one grid in any format.
#[pyfunction]
pub(crate) fn parse(texts: Vec<String>) -> PyResult<Vec<Vec<u8>>> {
    let cells = |text: String| match text.parse::<Grid>() {
        Ok(grid) => Ok(grid.puzzle().cells().to_vec()),
        Err(cause) => {
            let dataset = Dataset::from_bytes(text).ok().filter(|dataset| dataset.len() == 1);
            let cells = dataset.and_then(|dataset| Some(dataset.iter().next()?.cells().to_vec()));
            cells.ok_or_else(|| PyValueError::new_err(format!("the text is no grid: {cause}")))
        }
    };
    texts.into_iter().map(cells).collect()
}

/// The name, the height and width of a box, the puzzles, the solutions, the labels and the ratings.
type Loaded<'py> = (
    String,
    (usize, usize),
    Bound<'py, PyArray1<u8>>,
    Option<Bound<'py, PyArray1<u8>>>,
    Vec<Option<String>>,
    Vec<f32>,
);

#[pyfunction]
pub(crate) fn load<'py>(py: Python<'py>, input: PathBuf, reading: &str) -> PyResult<Loaded<'py>> {
    let (source, reading) =
        (Source::resolve(&input.to_string_lossy()).map_err(exception)?, settings(reading)?);
    let (mut shape, mut cells, mut solutions, mut labels, mut ratings) =
        (None, Vec::new(), Vec::new(), Vec::new(), Vec::new());
    watched(py, None, |control| {
        tools::convert(std::slice::from_ref(&source), &reading, Default::default(), control, |records| {
            for record in records {
                if *shape.get_or_insert(record.puzzle.shape()) != record.puzzle.shape()
                    || record.puzzle.marks().is_some()
                {
                    return Err(dokubench::Error::Invalid(
                        "an array holds only grids of one size, without pencil marks".to_owned(),
                    ));
                }
                if let Some(solution) = record.solution {
                    solutions.resize(cells.len(), 0);
                    solutions.extend(solution);
                }
                cells.extend(record.puzzle.cells());
                labels.push(record.label.map(str::to_owned));
                ratings.push(record.rating.unwrap_or(f32::NAN));
            }
            Ok(())
        })
    })?;
    let solutions = (!solutions.is_empty()).then(|| {
        solutions.resize(cells.len(), 0);
        solutions.into_pyarray(py)
    });
    let shape = shape.unwrap_or(Shape::CLASSIC);
    Ok((
        source.name(),
        (shape.box_height(), shape.box_width()),
        cells.into_pyarray(py),
        solutions,
        labels,
        ratings,
    ))
}
