//! Training the `learned` solver's model on a user's puzzles, and the weights of `simd`.

use super::blocks::for_each_block;
use crate::algorithms::simd;
use crate::algorithms::training::{TrainedModel, TrainingSet, fit};
use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::base::text::counted;
use crate::formats::{Block, ReadOptions, Source};
use crate::puzzle::{Batch, Shape};

/// How to [`train`]. The settings are the flags of `dokubench train`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TrainOptions {
    pub(crate) keep: u32,
    pub(crate) rounds: u32,
    pub(crate) seed: u64,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self { keep: 2000, rounds: 40, seed: 1 }
    }
}

impl TrainOptions {
    /// Learns from this many of the puzzles: those that need the most guesses. The default is 2,000.
    pub fn keep(self, keep: u32) -> Self {
        Self { keep, ..self }
    }

    /// The rounds of drawing weights and keeping the best. The default is 40.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds, ..self }
    }

    /// The same seed and puzzles give the same model, on any number of threads. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// Fits the model that the `learned` solver guesses by, on the hardest of some 9x9 puzzles.
pub fn train(
    inputs: &[Source],
    reading: &ReadOptions,
    options: TrainOptions,
    control: &Control,
) -> Result<TrainedModel> {
    ensure!(options.keep > 0 && options.rounds > 0, Invalid, "--keep and --rounds must be at least 1");
    let (pool, mut set) = (control.pool()?, TrainingSet::new(options.keep as usize));
    for input in inputs {
        for_each_block(input, reading, control, |block| {
            let puzzles = plain_puzzles(block)?;
            pool.install(|| set.offer(puzzles));
            Ok(())
        })?;
    }
    if set.improper > 0 {
        let puzzles = counted(set.improper, "puzzle");
        control.note(format_args!("left out {puzzles} not shown to have exactly one solution"));
    }
    pool.install(|| fit(set, options.seed, options.rounds, control))
}

/// The weights that suit the first `keep` puzzles of each input, as they are written in the source.
pub(crate) fn fit_simd(
    inputs: &[Source],
    reading: &ReadOptions,
    keep: usize,
    control: &Control,
) -> Result<String> {
    let mut sets = vec![Vec::new(); inputs.len()];
    for (input, set) in inputs.iter().zip(&mut sets) {
        for_each_block(input, reading, control, |block| {
            set.extend(plain_puzzles(block)?.cells().as_chunks().0.iter().take(keep - set.len()));
            Ok(())
        })?;
    }
    let (weights, guesses) = control.pool()?.install(|| simd::fit(&sets, control))?;
    for (input, [plain, fitted]) in inputs.iter().zip(guesses) {
        control
            .note(format_args!("mean guesses on {}: {plain:.2} unfitted, {fitted:.2} fitted", input.name()));
    }
    Ok(format!("{weights:?}"))
}

fn plain_puzzles(block: &Block) -> Result<Batch<'_>> {
    let (puzzles, shape, at) = (block.puzzles(), block.puzzles().shape(), block.location(0));
    ensure!(shape == Shape::CLASSIC, Invalid, "{at}: the model is for 9x9 puzzles, not {shape}");
    ensure!(
        !puzzles.has_marks(),
        Invalid,
        "{at}: the model is trained on plain puzzles, not on pencil marks"
    );
    Ok(puzzles)
}
