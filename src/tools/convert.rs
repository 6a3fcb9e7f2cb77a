//! Solving puzzles on their way to a file, changing them by the symmetries, and dropping repeats.

use super::blocks::for_each_block;
use super::solve::Completer;
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::random::{Rng, derive_seed};
use crate::base::text::counted;
use crate::formats::{Block, ReadOptions, Record, Source};
use crate::puzzle::{Puzzle, Puzzles, Seen, Symmetry, minlex};

/// The most copies that are handed on at once.
const COPIES_AT_ONCE: u64 = 256;

/// What [`convert`] does to the puzzles. The default passes them on as they were read.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ConvertOptions {
    dedup: bool,
    minlex: bool,
    solve: bool,
    /// The number of copies, and the seed.
    scramble: Option<(u64, u64)>,
}

impl ConvertOptions {
    /// Drops every puzzle that repeats an earlier one of any input, also up to symmetry.
    pub fn dedup(self, dedup: bool) -> Self {
        Self { dedup, ..self }
    }

    /// Gives each puzzle's minimal form, which all its scrambles share, without the solution that was
    /// given. A puzzle that has no such form is [`Invalid`](Error::Invalid).
    pub fn minlex(self, minlex: bool) -> Self {
        Self { minlex, ..self }
    }

    /// Gives each puzzle a checked solution, in place of one that is missing or wrong.
    pub fn solve(self, solve: bool) -> Self {
        Self { solve, ..self }
    }

    /// Gives so many random scrambles in place of each puzzle, with its solution scrambled alike. They
    /// depend only on the seed and on the puzzle's position.
    pub fn scramble(self, copies: u64, seed: u64) -> Self {
        Self { scramble: Some((copies, seed)), ..self }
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
    ensure!(options.scramble.is_none_or(|(copies, _)| copies > 0), Invalid, "--scramble must be at least 1");
    let (mut seen, mut repeats, mut position) = (Seen::default(), 0, 0);
    let mut completer = Completer::new(control);
    let mut convert_block = |block: &Block| {
        let (mut records, mut forms) = (Vec::with_capacity(block.puzzles().len()), Puzzles::default());
        // The puzzles before a failure are still handed on.
        let outcome = block.records().enumerate().try_for_each(|(index, record)| {
            control.check_cancelled()?;
            if options.dedup && !seen.insert(record.puzzle) {
                repeats += 1;
                return Ok(());
            }
            if options.minlex {
                let located = |cause| Error::Invalid(format!("{}: {cause}", block.location(index)));
                forms.push(minlex(record.puzzle).map_err(located)?.puzzle());
            }
            records.push(record);
            Ok(())
        });
        for (record, form) in records.iter_mut().zip(forms.batch().iter()) {
            (record.puzzle, record.solution) = (form, None);
        }
        let records = if options.solve { completer.complete(&records)? } else { records };
        let Some((copies, seed)) = options.scramble else { return take(&records).and(outcome) };
        for &record in &records {
            position += 1;
            scramble(record, copies, Rng::new(derive_seed(seed, position)), control, &mut take)?;
        }
        outcome
    };
    inputs.iter().try_for_each(|input| for_each_block(input, reading, control, &mut convert_block))?;
    completer.finish();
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

fn scramble(
    record: Record<'_>,
    copies: u64,
    mut rng: Rng,
    control: &Control,
    take: &mut dyn FnMut(&[Record<'_>]) -> Result<()>,
) -> Result<()> {
    let shape = record.puzzle.shape();
    for first in (0..copies).step_by(COPIES_AT_ONCE as usize) {
        control.check_cancelled()?;
        let (mut puzzles, mut solutions) = (Puzzles::default(), Puzzles::default());
        for _ in 0..COPIES_AT_ONCE.min(copies - first) {
            let symmetry = Symmetry::random(shape, &mut rng);
            symmetry.apply(record.puzzle, &mut puzzles);
            record
                .solution
                .iter()
                .for_each(|cells| symmetry.apply(Puzzle::new(shape, cells), &mut solutions));
        }
        let mut solutions = solutions.batch().iter().map(Puzzle::cells);
        let copy =
            |(number, puzzle)| Record { puzzle, solution: solutions.next(), is_copy: number > 0, ..record };
        take(&Vec::from_iter((first..).zip(puzzles.batch().iter()).map(copy)))?;
    }
    Ok(())
}
