//! Changing puzzles by the Sudoku symmetries, and dropping those that repeat.

use super::blocks::for_each_block;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::random::Rng;
use crate::base::text::counted;
use crate::formats::{Block, ReadOptions, Record, Source};
use crate::puzzle::{Puzzle, Puzzles, Seen, Symmetry, minlex};

/// What [`convert`] does to the puzzles. The default passes them on as they were read.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ConvertOptions {
    dedup: bool,
    minlex: bool,
    scramble: Option<u64>,
}

impl ConvertOptions {
    /// Drops every puzzle that repeats an earlier one of any input, also up to symmetry.
    pub fn dedup(self, dedup: bool) -> Self {
        Self { dedup, ..self }
    }

    /// Gives each puzzle's minimal form, which all its scrambles share, and no solution. A puzzle that
    /// has no such form is [`Invalid`](Error::Invalid).
    pub fn minlex(self, minlex: bool) -> Self {
        Self { minlex, ..self }
    }

    /// Gives a random scramble of each puzzle, and its solution scrambled alike, unless
    /// [`minlex`](Self::minlex) is set. The same seed and puzzles give the same scrambles.
    pub fn scramble(self, seed: u64) -> Self {
        Self { scramble: Some(seed), ..self }
    }
}

/// What [`dedup`](ConvertOptions::dedup) found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvertSummary {
    /// The puzzles dropped.
    pub repeats: u64,
    /// The puzzles with no minimal form, of which only exact repeats were dropped.
    pub without_form: u64,
}

/// Reads the inputs and hands `take` their puzzles in order, some at a time, changed as `options` say.
///
/// A [`Writer`](crate::formats::Writer) or [`write_dimacs`](super::write_dimacs) puts them in a format.
///
/// ```
/// use dokubench::formats::{ReadOptions, Source};
/// use dokubench::tools::{ConvertOptions, convert};
///
/// let (inputs, mut forms) = ([Source::resolve("43..............")?], Vec::new());
/// let options = ConvertOptions::default().minlex(true);
/// convert(&inputs, &ReadOptions::new(), options, &Default::default(), |records| {
///     Ok(forms.extend(records.iter().map(|record| record.puzzle.to_string())))
/// })?;
/// assert_eq!(forms, ["..............12"]);
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn convert(
    inputs: &[Source],
    reading: &ReadOptions,
    options: ConvertOptions,
    control: &Control,
    mut take: impl FnMut(&[Record<'_>]) -> Result<()>,
) -> Result<ConvertSummary> {
    let (mut seen, mut repeats, mut rng) = (Seen::default(), 0, options.scramble.map(Rng::new));
    let mut convert_block = |block: &Block| {
        let (mut images, mut solutions) = (Puzzles::default(), Puzzles::default());
        let mut records = Vec::with_capacity(block.puzzles().len());
        // The puzzles before a failure are still handed on.
        let outcome = block.records().enumerate().try_for_each(|(index, record)| {
            control.check_cancelled()?;
            let (puzzle, shape) = (record.puzzle, record.puzzle.shape());
            if options.dedup && !seen.insert(puzzle) {
                repeats += 1;
                return Ok(());
            }
            if options.minlex {
                let located = |cause| Error::Invalid(format!("{}: {cause}", block.location(index)));
                images.push(minlex(puzzle).map_err(located)?.puzzle());
            } else if let Some(rng) = &mut rng {
                let symmetry = Symmetry::random(shape, rng);
                symmetry.apply(puzzle, &mut images);
                if let Some(solution) = record.solution {
                    symmetry.apply(Puzzle::new(shape, solution), &mut solutions);
                }
            }
            records.push(record);
            Ok(())
        });
        let mut solutions = solutions.batch().iter().map(Puzzle::cells);
        for (record, image) in records.iter_mut().zip(images.batch().iter()) {
            (record.puzzle, record.solution) = (image, record.solution.and_then(|_| solutions.next()));
        }
        take(&records).and(outcome)
    };
    inputs.iter().try_for_each(|input| for_each_block(input, reading, control, &mut convert_block))?;
    let without_form = seen.without_form();
    if options.dedup {
        control.note(format_args!("dropped {}", counted(repeats, "repeat")));
    }
    if without_form > 0 {
        let puzzles = counted(without_form, "puzzle");
        control
            .note(format_args!("{puzzles} with no minimal form: only exact repeats of those were dropped"));
    }
    Ok(ConvertSummary { repeats, without_form })
}
