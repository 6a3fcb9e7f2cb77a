//! Runs, comparisons and scores.

use std::collections::HashMap;
use std::path::PathBuf;

use dokubench::formats::Source;
use dokubench::harness::Experiment;
use dokubench::results::{self, Gate, Plot, ScoreOptions, Selection};
use dokubench::{Dataset, Registry};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::{Grids, batch_of};
use crate::calling::{exception, settings, watched};

/// A dataset in memory.
#[pyclass(frozen, from_py_object, module = "dokubench._native")]
#[derive(Clone)]
pub(crate) struct Puzzles(Dataset);

#[pymethods]
impl Puzzles {
    #[new]
    fn new(
        name: String,
        puzzles: Grids<'_>,
        solutions: Option<Grids<'_>>,
        labels: Vec<Option<String>>,
        ratings: Vec<f32>,
        boxes: Option<&str>,
    ) -> PyResult<Self> {
        let puzzles = batch_of(&puzzles, boxes)?;
        let mut dataset = Dataset::from_cells(puzzles.shape(), puzzles.cells());
        if let Some(solutions) = &solutions {
            let cells = solutions.as_slice()?;
            dataset = dataset.and_then(|dataset| dataset.with_solutions(cells));
        }
        let dataset = dataset
            .and_then(|dataset| dataset.with_labels(labels)?.with_ratings(ratings.into_iter().map(Some)));
        Ok(Self(dataset.map_err(exception)?.named(name)))
    }
}

#[derive(FromPyObject)]
enum Input {
    Memory(Puzzles),
    Contents(PyBackedBytes),
    Path(PathBuf),
}

impl Input {
    fn source(self, name: &str) -> PyResult<Source> {
        match self {
            Self::Memory(puzzles) => Ok(puzzles.0.into()),
            Self::Contents(bytes) => Ok(Source::Bytes(name.to_owned(), (*bytes).into())),
            Self::Path(path) => Source::resolve(&path.to_string_lossy()).map_err(exception),
        }
    }
}

#[pyclass(frozen, module = "dokubench._native")]
pub(crate) struct Run(results::Run);

#[pymethods]
impl Run {
    #[staticmethod]
    fn start(py: Python<'_>, experiment: &str, datasets: Vec<Puzzles>) -> PyResult<Self> {
        let experiment =
            datasets.into_iter().map(|puzzles| puzzles.0).fold(settings(experiment)?, Experiment::dataset);
        watched(py, None, |control| {
            let run = experiment.run(&Registry::builtin(), control)?;
            if run.is_finished() {
                run.report(control)?;
            }
            Ok(Self(run))
        })
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| results::Run::open(path)).map(Self).map_err(exception)
    }

    fn path(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    /// The table as it is printed, `summary.csv` and `pairs.csv`.
    fn tables(&self, py: Python<'_>) -> PyResult<(String, String, String)> {
        watched(py, None, |control| {
            let summary = self.0.summary(control)?;
            summary.to_csv().map(|[rows, pairs]| (summary.to_string(), rows, pairs))
        })
    }

    /// `look` is the width and the font's size in points, whether it has a title, and whether it is in greys.
    fn plot(
        &self,
        py: Python<'_>,
        chart: &str,
        out: PathBuf,
        shown: (Vec<String>, HashMap<String, String>),
        look: (f64, f64, bool, bool),
        force: bool,
    ) -> PyResult<String> {
        let ((solvers, rename), (width, font_size, title, greyscale)) = (shown, look);
        let selection = Selection::default().solvers(solvers);
        let selection =
            rename.into_iter().fold(selection, |selection, (solver, name)| selection.rename(solver, name));
        let plot = Plot::new(chart)
            .selection(selection)
            .width(width)
            .font_size(font_size)
            .title(title)
            .greyscale(greyscale);
        watched(py, None, |control| self.0.clone().force(force).plot(&plot, out, control))
    }
}

#[pyclass(frozen, module = "dokubench._native")]
pub(crate) struct Comparison(results::Comparison);

#[pymethods]
impl Comparison {
    #[new]
    fn new(py: Python<'_>, old: PathBuf, new: Option<PathBuf>, baseline: &str) -> PyResult<Self> {
        const MOVERS: usize = 3;
        let compare = || match new {
            Some(new) => results::compare(old, new, MOVERS),
            None => results::Run::open(old)?.compare_with(baseline, MOVERS),
        };
        py.detach(compare).map(Self).map_err(exception)
    }

    /// The table as it is printed, the same as CSV, and the warnings.
    fn tables(&self) -> PyResult<(String, String, Vec<String>)> {
        Ok((self.0.to_string(), self.0.to_csv().map_err(exception)?, self.0.warnings.clone()))
    }

    fn regressions(&self, fail_above: f64, nodes_only: bool) -> Vec<String> {
        self.0.regressions(if nodes_only { Gate::Nodes(fail_above) } else { Gate::Time(fail_above) })
    }
}

#[pyclass(frozen, module = "dokubench._native")]
pub(crate) struct Scores(results::Scores);

#[pymethods]
impl Scores {
    /// `texts` are the group, the pattern, and the columns of predictions, ids and compute.
    #[new]
    fn new(
        py: Python<'_>,
        models: Vec<(String, Input)>,
        inputs: (Option<Input>, Option<Input>),
        texts: [Option<String>; 5],
        baselines: Vec<String>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let models = models.into_iter().map(|(name, input)| input.source(&name).map(|source| (name, source)));
        let (models, [group_by, extract, prediction, id, compute]) =
            (models.collect::<PyResult<Vec<_>>>()?, texts);
        let (puzzles, train) = inputs;
        let options = ScoreOptions::default()
            .puzzles(puzzles.map(|input| input.source("puzzles")).transpose()?)
            .train(train.map(|input| input.source("train")).transpose()?)
            .group_by(group_by.map(|text| text.parse()).transpose().map_err(PyValueError::new_err::<String>)?)
            .extract(extract)
            .prediction_column(prediction)
            .id_column(id)
            .compute_column(compute)
            .baselines(baselines);
        watched(py, threads, |control| results::score(&models, &options, control)).map(Self)
    }

    /// The table as it is printed, and the same as CSV.
    fn tables(&self) -> PyResult<(String, String)> {
        Ok((self.0.to_string(), self.0.to_csv().map_err(exception)?))
    }

    fn write(&self, py: Python<'_>, out: PathBuf, force: bool) -> PyResult<()> {
        watched(py, None, |control| self.0.write(out, force, control))
    }
}
