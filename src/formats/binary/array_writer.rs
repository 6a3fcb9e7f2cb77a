//! Writing arrays: an `.npy` file, an `.npz` archive, or the folder that HRM trains on.
//!
//! A header gives the number of rows, so the rows wait in temporary files until that is known.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::npy::header;
use crate::base::error::{Result, ensure};
use crate::formats::block::Record;
use crate::puzzle::Shape;

pub(in crate::formats) struct ArrayWriter {
    shape: Shape,
    /// What is added to each digit: 1 for HRM's tokens.
    shift: u8,
    rows: u64,
    puzzles: BufWriter<File>,
    /// With zeros where a solution is not known.
    solutions: BufWriter<File>,
    has_solutions: bool,
    /// The row at which each puzzle's run of copies starts.
    group_starts: Vec<u64>,
}

impl ArrayWriter {
    pub(in crate::formats) const HRM_FILES: [&str; 6] = [
        "all__inputs.npy",
        "all__labels.npy",
        "all__puzzle_indices.npy",
        "all__group_indices.npy",
        "all__puzzle_identifiers.npy",
        "dataset.json",
    ];

    pub(in crate::formats) fn new(for_hrm: bool) -> io::Result<Self> {
        let spool = || tempfile::tempfile().map(|file| BufWriter::with_capacity(1 << 17, file));
        let (shift, puzzles, solutions) = (for_hrm.into(), spool()?, spool()?);
        Ok(Self {
            shape: Shape::CLASSIC,
            shift,
            rows: 0,
            puzzles,
            solutions,
            has_solutions: false,
            group_starts: Vec::new(),
        })
    }

    pub(in crate::formats) fn write(&mut self, record: Record<'_>) -> Result<()> {
        let (shape, number, for_hrm) = (record.puzzle.shape(), self.rows + 1, self.shift > 0);
        ensure!(
            self.rows == 0 || shape == self.shape,
            Invalid,
            "an array holds grids of one size, but puzzle {number} is {shape} after {}",
            self.shape
        );
        ensure!(
            !for_hrm || record.solution.is_some(),
            Invalid,
            "HRM's folder needs every solution, and puzzle {number} has none"
        );
        ensure!(
            !for_hrm || number <= i32::MAX as u64,
            Invalid,
            "HRM's folder holds 2 billion puzzles at most"
        );
        let mut row = [0; 625];
        let row = &mut row[..shape.cells()];
        for (file, grid) in
            [(&mut self.solutions, record.solution), (&mut self.puzzles, Some(record.puzzle.cells()))]
        {
            row.iter_mut()
                .zip(grid.unwrap_or_default())
                .for_each(|(value, digit)| *value = digit + self.shift);
            file.write_all(row)?;
        }
        self.group_starts.extend((for_hrm && !(record.is_copy && self.rows > 0)).then_some(self.rows));
        (self.shape, self.rows, self.has_solutions) =
            (shape, number, self.has_solutions || record.solution.is_some());
        Ok(())
    }

    fn write_grids(&mut self, solutions: bool, out: &mut dyn Write) -> io::Result<()> {
        let (side, rows) = (self.shape.side() as u64, self.rows);
        out.write_all(&if self.shift > 0 {
            header("|u1", &[rows, side * side])
        } else {
            header("|u1", &[rows, side, side])
        })?;
        let spool = if solutions { &mut self.solutions } else { &mut self.puzzles };
        spool.rewind()?;
        io::copy(spool.get_mut(), out).map(drop)
    }

    pub(in crate::formats) fn write_npy(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write_grids(false, out)
    }

    pub(in crate::formats) fn write_npz(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut archive = ZipWriter::new_stream(out);
        let is_large = self.rows * self.shape.cells() as u64 > 1 << 31;
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(is_large);
        for (name, solutions) in [("puzzles.npy", false), ("solutions.npy", true)]
            .into_iter()
            .take(1 + usize::from(self.has_solutions))
        {
            archive.start_file(name, options)?;
            self.write_grids(solutions, &mut archive)?;
        }
        Ok(archive.finish().map(drop)?)
    }

    /// Writes the file with this index among [`Self::HRM_FILES`].
    pub(in crate::formats) fn write_hrm(&mut self, file: usize, out: &mut dyn Write) -> io::Result<()> {
        let mut integers = |count: u64, values: &mut dyn Iterator<Item = u64>| {
            out.write_all(&header("<i4", &[count]))?;
            values.take(count as usize).try_for_each(|value| out.write_all(&(value as i32).to_le_bytes()))
        };
        let (rows, groups) = (self.rows, self.group_starts.len() as u64);
        match file {
            0 | 1 => self.write_grids(file == 1, out),
            2 => integers(rows + 1, &mut (0..)),
            3 => integers(groups + 1, &mut self.group_starts.iter().copied().chain([rows])),
            4 => integers(rows, &mut std::iter::repeat(0)),
            _ => {
                let about = serde_json::json!({
                    "pad_id": 0, "ignore_label_id": 0, "blank_identifier_id": 0,
                    "vocab_size": self.shape.side() + 2, "seq_len": self.shape.cells(),
                    "num_puzzle_identifiers": 1, "total_groups": groups, "mean_puzzle_examples": 1,
                    "total_puzzles": groups, "sets": ["all"],
                });
                writeln!(out, "{about}")
            }
        }
    }
}
