//! Reading two runs side by side, and pairing each attempt with its counterpart.

use std::collections::HashMap;
use std::hash::Hash;

use super::change::ChangeSums;
use super::matching::Matching;
use crate::base::error::Result;
use crate::results::folder::{Attempt, Chunk, Manifest, RecordReader, RunFolder};

/// What each run has given that the other has not yet. Runs made alike keep it nearly empty.
struct Unpaired<Key, Item>([HashMap<Key, Item>; 2]);

impl<Key: Hash + Eq, Item> Unpaired<Key, Item> {
    fn new() -> Self {
        Self([HashMap::new(), HashMap::new()])
    }

    /// The old and the new item, once both have come.
    fn offer(&mut self, side: usize, key: Key, item: Item) -> Option<[Item; 2]> {
        match self.0[1 - side].remove(&key) {
            Some(other) => Some(if side == 0 { [item, other] } else { [other, item] }),
            None => self.0[side].insert(key, item).and(None),
        }
    }
}

/// The sums for each of the matching's rows.
pub(super) fn pair(
    folders: &[RunFolder; 2],
    manifests: &[Manifest; 2],
    matching: &Matching,
    movers: usize,
) -> Result<Vec<ChangeSums>> {
    let mut sums = Vec::from_iter(matching.names().map(|_| ChangeSums::default()));
    let mut readers =
        [RecordReader::open(&folders[0], &manifests[0])?, RecordReader::open(&folders[1], &manifests[1])?];
    let has_rows = manifests.iter().all(|manifest| manifest.settings.rows);
    let (mut lone_chunks, mut lone_attempts) = (Unpaired::new(), Unpaired::<_, (Attempt, Chunk)>::new());
    let mut attempts = Vec::new();
    // How far each run has been read; the one that is behind goes next.
    let mut reached = [Some((0, 0)); 2];
    while let Some(side) = (0..2).filter(|&side| reached[side].is_some()).min_by_key(|&side| reached[side]) {
        let chunk = readers[side].next(&mut attempts)?;
        reached[side] = chunk.map(|chunk| (chunk.repeat, chunk.offset));
        let (Some(chunk), manifest) = (chunk, &manifests[side]) else { continue };
        let group = &manifest.groups[chunk.group];
        let dataset = manifest.dataset_of(chunk.group);
        let Some((row, solvers)) = dataset.and_then(|dataset| matching.row(side, dataset, chunk.solver))
        else {
            continue;
        };
        if !has_rows || (0..2).any(|side| manifests[side].solvers[solvers[side]].batched) {
            let key = (row, &group.grade, chunk.repeat, chunk.offset, chunk.puzzles);
            if let Some(pair) = lone_chunks.offer(side, key, chunk) {
                sums[row].add_chunks(&pair, !has_rows);
            }
        }
        for &attempt in attempts.iter().filter(|_| has_rows) {
            if let Some(pair) =
                lone_attempts.offer(side, (row, attempt.puzzle, chunk.repeat), (attempt, chunk))
            {
                sums[row].add_attempts(&pair, movers);
            }
        }
    }
    Ok(sums)
}
