//! The puzzles that were asked, and the truth about each.

use std::collections::HashMap;
use std::ops::Range;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::options::ScoreOptions;
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::text::{counted, thousands};
use crate::formats::{Prediction, Record, Source};
use crate::puzzle::{Batch, Fingerprint, Puzzle, Shape, verify};
use crate::referee::Panel;
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// The longest that the referee spends on one puzzle.
pub(super) const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(10);

pub(super) struct Question {
    start: usize,
    shape: Shape,
    pub(super) solutions: Solutions,
    pub(super) label: Option<u32>,
    pub(super) rating: Option<f32>,
    /// Its value in the column to group by.
    pub(super) group: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Questions {
    pub(super) all: Vec<Question>,
    cells: Vec<u8>,
    /// Laid out as `cells`: the solution that cells are counted against, or blanks if there is none.
    references: Vec<u8>,
    /// The first of each grid.
    by_grid: HashMap<Fingerprint, u32>,
    pub(super) by_id: HashMap<String, u32>,
    /// The labels and groups.
    texts: HashMap<String, u32>,
    /// How many have been counted.
    settled: usize,
    /// The number of wrong stored solutions, and the place of the first.
    wrong_solutions: (u64, String),
}

impl Questions {
    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    fn span(&self, index: usize) -> Range<usize> {
        let Question { start, shape, .. } = self.all[index];
        start..start + shape.cells()
    }

    pub(crate) fn puzzle(&self, index: usize) -> Puzzle<'_> {
        Puzzle::new(self.all[index].shape, &self.cells[self.span(index)])
    }

    pub(crate) fn reference(&self, index: usize) -> Option<&[u8]> {
        Some(&self.references[self.span(index)]).filter(|cells| cells[0] != 0)
    }

    pub(crate) fn solutions(&self, index: usize) -> Solutions {
        self.all[index].solutions
    }

    /// The puzzles from `first` on, in batches of one shape and at most `size`, each with its first index.
    pub(super) fn batches(&self, first: usize, size: usize) -> Vec<(usize, Batch<'_>)> {
        let runs = self.all[first..].chunk_by(|a, b| a.shape == b.shape).flat_map(|run| run.chunks(size));
        let batch = |next: &mut usize, run: &[Question]| {
            let cells = &self.cells[run[0].start..][..run.len() * run[0].shape.cells()];
            Some((std::mem::replace(next, *next + run.len()), Batch::new(run[0].shape, cells)))
        };
        runs.scan(first, batch).collect()
    }

    pub(super) fn find(&self, puzzle: Puzzle<'_>) -> Option<u32> {
        self.by_grid.get(&Fingerprint::exact(puzzle)).copied()
    }

    pub(super) fn number_of(&mut self, text: &str) -> u32 {
        let next = self.texts.len() as u32;
        self.texts.get(text).copied().unwrap_or_else(|| *self.texts.entry(text.to_owned()).or_insert(next))
    }

    /// The labels and groups by their numbers.
    pub(super) fn texts(&self) -> Vec<&str> {
        let mut texts = vec![""; self.texts.len()];
        self.texts.iter().for_each(|(text, &number)| texts[number as usize] = text);
        texts
    }

    /// `at` puts a message in the record's place.
    pub(super) fn add(&mut self, record: Record<'_>, at: impl Fn(&str) -> String) -> Result<u32> {
        let (puzzle, index) = (record.puzzle, self.len() as u32);
        ensure!(puzzle.marks().is_none(), Invalid, "{}", at("puzzles with pencil marks cannot be scored"));
        let (label, rating) = (record.label.map(|label| self.number_of(label)), record.rating);
        let (start, shape) = (self.cells.len(), puzzle.shape());
        self.all.push(Question { start, shape, solutions: Solutions::Unknown, label, rating, group: None });
        self.by_grid.entry(Fingerprint::exact(puzzle)).or_insert(index);
        self.cells.extend(puzzle.cells());
        match record.solution {
            Some(solution) if verify(puzzle, solution).is_ok() => self.references.extend(solution),
            Some(_) if self.wrong_solutions.0 == 0 => self.wrong_solutions = (1, at("")),
            Some(_) => self.wrong_solutions.0 += 1,
            None => {}
        }
        self.references.resize(self.cells.len(), 0);
        Ok(index)
    }

    /// Reads the puzzles of `--puzzles`, and says what it read.
    pub(super) fn read(
        &mut self,
        source: &Source,
        options: &ScoreOptions,
        pool: &ThreadPool,
        control: &Control,
    ) -> Result<String> {
        let (mut reader, mut repeats_an_id) = (source.open(&options.reading)?, false);
        let group_column = options.group_by.as_ref().and_then(|by| by.column());
        let is_id = |name: &str| {
            options.id_column.as_ref().map_or(Prediction::is_id(name), |id| id.eq_ignore_ascii_case(name))
        };
        reader.wait_for_pipes();
        reader.keep_columns(true);
        for block in &mut reader {
            let block = block?;
            for (at, record) in block.records().enumerate() {
                let index = self.add(record, |cause| format!("{}: {cause}", block.location(at)))?;
                let group = block
                    .columns(at)
                    .find(|cell| group_column.is_some_and(|name| name.eq_ignore_ascii_case(cell.0)));
                self.all[index as usize].group =
                    group.filter(|cell| !cell.1.is_empty()).map(|cell| self.number_of(cell.1));
                if let Some((_, id)) = block.columns(at).find(|cell| is_id(cell.0)) {
                    repeats_an_id |= self.by_id.insert(plain_id(id).to_owned(), index).is_some();
                }
            }
            pool.install(|| self.settle(control))?;
        }
        if repeats_an_id {
            self.by_id.clear();
        }
        if let Some(column) = options.id_column.as_ref().filter(|_| self.by_id.len() < self.len()) {
            let name = source.name();
            return Err(Error::Invalid(format!(
                "--id-column: `{column}` does not give every puzzle of {name} an id of its own"
            )));
        }
        Ok(reader.summary())
    }

    /// Has the referee count the solutions of the puzzles that are new, on the current pool.
    pub(super) fn settle(&mut self, control: &Control) -> Result<()> {
        let limits = Limits::new(Some(TIMEOUT), None).under(control);
        let size = if self.all.last().is_some_and(|last| last.shape.side() > 9) { 1 } else { 512 };
        let count = |(first, puzzles): (usize, Batch<'_>)| {
            let (mut counter, mut panel, mut steady) = (Counter::fastest(puzzles), Panel::new(&limits), None);
            let truth = |(index, (solutions, found)): (usize, (Solutions, &[u8]))| {
                let (puzzle, mut found) = (self.puzzle(index), found.to_vec());
                let solutions = panel.confirm(puzzle, solutions)?;
                if solutions == Solutions::Several
                    && puzzle.shape() == Shape::CLASSIC
                    && self.reference(index).is_none()
                {
                    // Which solution the fastest solver finds depends on the processor.
                    let steady = steady.get_or_insert_with(|| Counter::using("dlx", Shape::CLASSIC));
                    found =
                        steady.count(puzzle.into(), &limits).flat_map(|(_, found)| found).copied().collect();
                }
                let is_solved = verify(puzzle, &found).is_ok();
                let is_sound = match solutions {
                    Solutions::None => self.reference(index).is_none(),
                    Solutions::One => is_solved && self.reference(index).is_none_or(|stored| stored == found),
                    Solutions::Several | Solutions::Unknown => true,
                };
                ensure!(is_sound, Internal, "a built-in solver is wrong on {puzzle}");
                Ok((solutions, is_solved.then_some(found).filter(|_| self.reference(index).is_none())))
            };
            (first..).zip(counter.count(puzzles, &limits)).map(truth).collect::<Result<Vec<_>>>()
        };
        let truths = self.batches(self.settled, size).into_par_iter().map(count).collect::<Result<Vec<_>>>();
        control.check_cancelled()?;
        for (index, (solutions, found)) in (self.settled..).zip(truths?.into_iter().flatten()) {
            let span = self.span(index);
            self.all[index].solutions = solutions;
            found.inspect(|found| self.references[span].copy_from_slice(found));
        }
        self.settled = self.len();
        Ok(())
    }

    /// What is unusual about the puzzles, and how that is dealt with.
    pub(super) fn remarks(&self) -> Vec<String> {
        let kinds = [
            (
                Solutions::Several,
                "with several solutions: any of them is solved, and the cells of a wrong answer are counted against the stored one, or else the first found",
            ),
            (Solutions::None, "with no solution: no answer solves them, and their cells are not counted"),
            (
                Solutions::Unknown,
                "whose solutions could not be counted in 10 s: answers are still checked, but cells count only against a stored solution",
            ),
        ];
        let remark = |(kind, rule)| {
            let count = self.all.iter().filter(|question| question.solutions == kind).count() as u64;
            (count > 0)
                .then(|| format!("{} of {} {rule}", thousands(count), counted(self.len() as u64, "puzzle")))
        };
        let (wrong, first) = &self.wrong_solutions;
        let wrong = (*wrong > 0).then(|| {
            format!(
                "warning: ignored {}, the first at {}",
                counted(*wrong, "wrong stored solution"),
                first.trim_end_matches([':', ' '])
            )
        });
        kinds.into_iter().filter_map(remark).chain(wrong).collect()
    }
}

/// A data frame may have turned 7 into 7.0.
pub(super) fn plain_id(id: &str) -> &str {
    id.strip_suffix(".0").unwrap_or(id)
}
