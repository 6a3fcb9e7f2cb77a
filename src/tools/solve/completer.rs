//! Filling in the solutions of a dataset's records.

use super::answers::Answers;
use super::options::SolveOptions;
use super::worker::Worker;
use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::base::text::counted;
use crate::formats::Record;
use crate::puzzle::{Puzzle, Puzzles, Shape, verify};
use crate::solver::Registry;

pub(crate) struct Completer<'a> {
    control: &'a Control,
    answers: Answers,
    replaced: u64,
    unsolvable: u64,
}

impl<'a> Completer<'a> {
    pub(crate) fn new(control: &'a Control) -> Self {
        Self { control, answers: Answers::default(), replaced: 0, unsolvable: 0 }
    }

    /// These records, which are of one kind, each with a right solution or with none if there is none.
    pub(crate) fn complete<'r>(&'r mut self, records: &[Record<'r>]) -> Result<Vec<Record<'r>>> {
        let is_solved =
            |record: &Record<'_>| record.solution.is_some_and(|cells| verify(record.puzzle, cells).is_ok());
        let open = Puzzles::from_iter(
            records.iter().filter(|record| !is_solved(record)).map(|record| record.puzzle),
        );
        // Which of several solutions a batch solver finds would depend on how the input was cut.
        let is_classic = open.batch().shape() == Shape::CLASSIC && !open.batch().has_marks();
        let solver = is_classic.then(|| Registry::builtin().select("simd")).transpose()?;
        Worker::new(&SolveOptions { solver, ..SolveOptions::default() }, self.control).answer(
            open.batch(),
            0,
            &mut self.answers,
        )?;
        self.control.check_cancelled()?;
        let mut records = records.to_vec();
        for (record, answer) in
            records.iter_mut().filter(|record| !is_solved(record)).zip(self.answers.iter())
        {
            ensure!(answer.status.is_success(), Internal, "a built-in solver failed on {}", record.puzzle);
            self.replaced += u64::from(record.solution.is_some());
            self.unsolvable += u64::from(answer.solution.is_none());
            record.solution = answer.solution.map(Puzzle::cells);
        }
        Ok(records)
    }

    /// Notes what the user would not expect.
    pub(crate) fn finish(self) {
        if self.replaced > 0 {
            self.control
                .note(format_args!("dropped {} that did not fit", counted(self.replaced, "given solution")));
        }
        if self.unsolvable > 0 {
            self.control.note(format_args!("{} with no solution", counted(self.unsolvable, "puzzle")));
        }
    }
}
