//! Reading two runs side by side, and pairing each attempt with its counterpart.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use super::change::{ChangeSums, Timed};
use super::matching::Matching;
use super::times::Reading;
use crate::base::error::Result;
use crate::results::folder::{Chunk, RecordReader, Run};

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

/// The chunks of one group and round that each run has given and that are not yet paired.
#[derive(Default)]
struct Spans([VecDeque<Chunk>; 2]);

impl Spans {
    /// Gives each stretch of puzzles that both runs timed as a whole. The two may be cut differently.
    fn offer(&mut self, side: usize, chunk: Chunk, mut paired: impl FnMut([Chunk; 2])) {
        self.0[side].push_back(chunk);
        while let [Some(&old), Some(&new)] = self.0.each_ref().map(VecDeque::front) {
            let fronts = [old, new];
            let behind = usize::from((new.offset, new.end()) < (old.offset, old.end()));
            if old.offset != new.offset {
                self.0[behind].pop_front();
            } else if old.end() == new.end() {
                self.0.iter_mut().for_each(|side| side.drain(..1).for_each(drop));
                paired(fronts);
            } else if self.0[behind].len() > 1 {
                self.0[behind].pop_front();
                if self.0[behind][0].offset == fronts[behind].end() {
                    self.0[behind][0] = fronts[behind].followed_by(self.0[behind][0]);
                }
            } else {
                break;
            }
        }
    }
}

/// The sums for each of the matching's rows.
pub(super) fn pair(runs: [&Run; 2], matching: &Matching, movers: usize) -> Result<Vec<ChangeSums>> {
    let manifests = runs.map(|run| &run.manifest);
    let mut sums = Vec::from_iter(matching.timings().map(ChangeSums::new));
    let mut readers = [
        RecordReader::open(&runs[0].folder, manifests[0])?,
        RecordReader::open(&runs[1].folder, manifests[1])?,
    ];
    let has_rows = manifests.iter().all(|manifest| manifest.settings.rows);
    let (mut spans, mut lone_attempts) = (HashMap::<_, Spans>::new(), Unpaired::<_, Timed>::new());
    let mut attempts = Vec::new();
    // How far each run has been read; the one that is behind goes next.
    let mut reached = [Some((0, 0)); 2];
    while let Some(side) = (0..2).filter(|&side| reached[side].is_some()).min_by_key(|&side| reached[side]) {
        let chunk = readers[side].next(&mut attempts)?;
        reached[side] = chunk.map(|chunk| (chunk.repeat, chunk.offset));
        let (Some(chunk), manifest) = (chunk, manifests[side]) else { continue };
        let (group, start) = (&manifest.groups[chunk.group], manifests[1].settings.start_of(chunk.repeat));
        let dataset = manifest.dataset_of(chunk.group);
        for (row, solvers) in
            dataset.into_iter().flat_map(|dataset| matching.rows(side, dataset, chunk.solver))
        {
            let are_batched = [0, 1].map(|side| manifests[side].solvers[solvers[side]].batched);
            if !has_rows || are_batched.contains(&true) {
                let spans = spans.entry((row, &group.grade, chunk.repeat)).or_default();
                spans.offer(side, chunk, |pair| sums[row].add_chunks(&pair, start, !has_rows));
            }
            for &attempt in attempts.iter().filter(|_| has_rows) {
                let timed = (attempt, Reading::new(attempt.time_ns, &chunk));
                if let Some(pair) = lone_attempts.offer(side, (row, attempt.puzzle, chunk.repeat), timed) {
                    sums[row].add_attempts(&pair, start, movers);
                }
            }
        }
    }
    Ok(sums)
}
