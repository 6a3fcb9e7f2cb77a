//! The seeded order in which every solver takes a dataset's puzzles, and the check that stored rows
//! follow it. Solvers are paired by their place in that order, so a row out of place would mislead.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{Chunk, Manifest};
use crate::base::random::{Rng, derive_seed, hash_bytes};
use crate::base::text::counted;

/// The first `limit` of a seeded shuffle of `0..puzzles`, so a smaller sample is part of a larger.
pub(crate) fn sample(puzzles: usize, limit: Option<u64>, seed: u64) -> Vec<u32> {
    let size = limit.map_or(puzzles, |limit| limit.min(puzzles as u64) as usize);
    let mut order: Vec<u32> = (0..puzzles as u32).collect();
    let mut rng = Rng::new(derive_seed(seed, hash_bytes(b"order")));
    for index in 0..size {
        order.swap(index, index + rng.below(puzzles - index));
    }
    order.truncate(size);
    order.shrink_to_fit();
    order
}

/// Checks a run's chunks in the order stored. Its errors are causes, which the caller places.
pub(super) struct OrderCheck<'a> {
    manifest: &'a Manifest,
    /// For each group, the index of its dataset.
    dataset_of: Vec<usize>,
    /// Each dataset's sample, drawn when first needed.
    pub(super) samples: Arc<[OnceLock<Vec<u32>>]>,
    /// By group and solver.
    progress: HashMap<(usize, usize), Progress>,
}

#[derive(Default)]
struct Progress {
    /// The round of the last chunk, and the offset at which it ended.
    reached: (u32, u64),
    /// How much of the dataset's sample this round has gone past.
    passed: usize,
}

impl<'a> OrderCheck<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Result<Self, String> {
        let mut grouped = vec![0u64; manifest.datasets.len()];
        let mut dataset_of = Vec::new();
        for (group, info) in manifest.groups.iter().enumerate() {
            let dataset =
                manifest.dataset_of(group).ok_or_else(|| format!("it has no dataset `{}`", info.dataset))?;
            grouped[dataset] = grouped[dataset].saturating_add(info.puzzles);
            dataset_of.push(dataset);
        }
        let limit = manifest.settings.limit.0.unwrap_or(u64::MAX);
        for (dataset, grouped) in manifest.datasets.iter().zip(grouped) {
            if grouped != dataset.puzzles.min(limit) || dataset.puzzles > u32::MAX.into() {
                return Err(format!("the groups of `{}` do not add up to its sample", dataset.name));
            }
        }
        Ok(Self {
            manifest,
            dataset_of,
            samples: manifest.datasets.iter().map(|_| OnceLock::new()).collect(),
            progress: HashMap::new(),
        })
    }

    pub(super) fn chunk(&mut self, chunk: &Chunk) -> Result<(), String> {
        let progress = self.progress.entry((chunk.group, chunk.solver)).or_default();
        let (start, end) = (u64::from(chunk.offset), u64::from(chunk.offset) + u64::from(chunk.puzzles));
        let puzzles = self.manifest.groups[chunk.group].puzzles;
        if !(1..=self.manifest.settings.repeats).contains(&chunk.repeat) {
            return Err(format!("the run has no round {}", chunk.repeat));
        } else if start == end || end > puzzles || chunk.successes > chunk.puzzles {
            return Err(format!("its counts do not fit a group of {}", counted(puzzles, "puzzle")));
        } else if (chunk.repeat, start) < progress.reached {
            return Err("an earlier chunk already went past its offset".to_owned());
        }
        let passed = if chunk.repeat == progress.reached.0 { progress.passed } else { 0 };
        *progress = Progress { reached: (chunk.repeat, end), passed };
        Ok(())
    }

    /// A check to be given the puzzle numbers of the chunk's rows, in turn.
    ///
    /// A run does not store which puzzles make a group, only that they keep the sample's order.
    pub(super) fn rows(&mut self, chunk: &Chunk) -> impl FnMut(u32) -> Result<(), String> {
        let Manifest { settings, groups, datasets, .. } = self.manifest;
        let dataset = self.dataset_of[chunk.group];
        let (name, puzzles) = (&datasets[dataset].name, datasets[dataset].puzzles);
        let draw = || sample(puzzles as usize, settings.limit.0, settings.seed);
        let order = self.samples[dataset].get_or_init(draw);
        let in_other_groups = order.len() - groups[chunk.group].puzzles as usize;
        let passed = &mut self.progress.entry((chunk.group, chunk.solver)).or_default().passed;
        let mut place = chunk.offset as usize;
        move |puzzle| {
            if !(1..=puzzles).contains(&puzzle.into()) {
                return Err(format!(
                    "there is no puzzle {puzzle}: `{name}` has {}",
                    counted(puzzles, "puzzle")
                ));
            }
            let first = place.max(*passed);
            let possible = order.get(first..=place + in_other_groups).unwrap_or_default();
            let Some(skipped) = possible.iter().position(|&position| position + 1 == puzzle) else {
                return Err(format!(
                    "puzzle {puzzle} is out of the seeded order: rows were reordered or edited"
                ));
            };
            (*passed, place) = (first + skipped + 1, place + 1);
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smaller_sample_is_the_start_of_a_larger_one() {
        let mut whole = sample(100, None, 1);
        assert_eq!(sample(100, Some(10), 1), whole[..10]);
        assert_ne!(sample(100, Some(10), 2), whole[..10]);
        whole.sort_unstable();
        assert_eq!(whole, Vec::from_iter(0..100));
    }
}
