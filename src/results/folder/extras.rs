//! The small side files: the grids of the worst puzzles, and optimisers' fitness curves.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::csv_file::csv_error;
use super::{Manifest, RunFolder, spreadsheet_text};
use crate::base::error::{Error, Result};

/// A row of `worst.csv`: a puzzle as it was attempted, after any scrambling.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Board {
    /// An index into `Manifest::groups`.
    pub(crate) group: usize,
    pub(crate) puzzle: u32,
    pub(crate) repeat: u32,
    /// In canonical form.
    pub(crate) grid: String,
}

/// A row of `curves.csv`: the best fitness in a generation, over the traced puzzles of a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CurvePoint {
    /// An index into `Manifest::groups`.
    pub(crate) group: usize,
    /// An index into `Manifest::solvers`.
    pub(crate) solver: usize,
    pub(crate) generation: u64,
    /// The conflicts in the best grid so far, averaged over the puzzles. A solved one counts 0.
    pub(crate) mean_conflicts: f64,
    /// The nodes that so many generations cost, at the mean cost of one. Older runs lack them.
    #[serde(default)]
    pub(crate) evaluations: Option<u64>,
}

/// The last columns of `curves.csv`, which spell out its indices.
#[derive(Serialize)]
struct CurveNames<'a> {
    dataset: Cow<'a, str>,
    grade: Cow<'a, str>,
    solver_name: Cow<'a, str>,
}

impl RunFolder {
    /// Empty if the run was killed before it could write them.
    pub(crate) fn read_boards(&self) -> Result<Vec<Board>> {
        self.read_table(Self::BOARDS)
    }

    /// Empty unless the run asked for curves.
    pub(crate) fn read_curves(&self) -> Result<Vec<CurvePoint>> {
        self.read_table(Self::CURVES)
    }

    pub(crate) fn write_curves(&self, manifest: &Manifest, points: &[CurvePoint]) -> Result<()> {
        let named = |point: &CurvePoint| {
            let (group, solver) = (manifest.groups.get(point.group)?, manifest.solvers.get(point.solver)?);
            let [dataset, grade, solver_name] =
                [&group.dataset, &group.grade, &solver.label].map(|name| spreadsheet_text(name));
            Some((point.clone(), CurveNames { dataset, grade, solver_name }))
        };
        self.write_table(Self::CURVES, &Vec::from_iter(points.iter().filter_map(named)))
    }

    fn read_table<Row: DeserializeOwned>(&self, name: &str) -> Result<Vec<Row>> {
        let path = self.file(name);
        if !path.exists() {
            return Ok(Vec::new());
        }
        csv::Reader::from_path(&path)
            .and_then(|mut table| table.deserialize().collect())
            .map_err(|error| csv_error(&path, error))
    }

    /// Writes a side file, unless there is nothing to put in it.
    pub(crate) fn write_table<Row: Serialize>(&self, name: &str, rows: &[Row]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut table = csv::Writer::from_writer(Vec::new());
        rows.iter().try_for_each(|row| table.serialize(row)).map_err(Error::internal)?;
        self.write(name, table.into_inner().map_err(Error::internal)?)
    }
}
