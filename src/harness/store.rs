//! Holding a dataset in memory, packed, so that its puzzles can be taken in any order.

use crate::puzzle::{Batch, Puzzle, Puzzles, Shape};

/// Segments are capped so that growing the store never copies much.
const SEGMENT_PUZZLES: usize = 1 << 16;

/// A 9x9 puzzle at half a byte a cell: cells 0 to 40 in the low halves, 40 to 80 in the high.
type Packed = [u8; 41];

#[inline]
fn pack(cells: &[u8; 81]) -> Packed {
    let mut packed = [0; 41];
    for ((byte, low), high) in packed.iter_mut().zip(&cells[..41]).zip(&cells[40..]) {
        *byte = low | high << 4;
    }
    packed
}

#[inline]
fn unpack(packed: &Packed) -> [u8; 81] {
    let mut cells = [0; 81];
    cells[..41].iter_mut().zip(packed).for_each(|(cell, byte)| *cell = byte & 15);
    cells[40..].iter_mut().zip(packed).for_each(|(cell, byte)| *cell = byte >> 4);
    cells
}

/// What the puzzles of a chunk must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub(super) shape: Shape,
    pub(super) marks: bool,
}

impl Kind {
    pub(super) const PLAIN: Self = Self { shape: Shape::CLASSIC, marks: false };

    fn of(puzzles: Batch<'_>) -> Self {
        Self { shape: puzzles.shape(), marks: puzzles.has_marks() }
    }
}

enum Segment {
    Packed(Vec<Packed>),
    Other(Puzzles),
}

impl Segment {
    fn empty(kind: Kind) -> Self {
        if kind == Kind::PLAIN { Self::Packed(Vec::new()) } else { Self::Other(Puzzles::default()) }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Packed(_) => Kind::PLAIN,
            Self::Other(puzzles) => Kind::of(puzzles.batch()),
        }
    }
}

/// The puzzles of a dataset, addressed by their position from 0.
#[derive(Default)]
pub(super) struct Store {
    segments: Vec<Segment>,
    /// The position of each segment's first puzzle.
    starts: Vec<usize>,
    len: usize,
}

impl Store {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn extend(&mut self, mut puzzles: Batch<'_>) {
        let kind = Kind::of(puzzles);
        while !puzzles.is_empty() {
            let filled = self.starts.last().map_or(SEGMENT_PUZZLES, |start| self.len - start);
            let room = match self.segments.last() {
                Some(last) if last.kind() == kind => SEGMENT_PUZZLES - filled,
                _ => 0,
            };
            let count = puzzles.len().min(if room == 0 { SEGMENT_PUZZLES } else { room });
            let part = puzzles.slice(0..count);
            if room == 0 {
                self.starts.push(self.len);
                self.segments.push(Segment::empty(kind));
            }
            match self.segments.last_mut().expect("a segment was just ensured") {
                Segment::Packed(packed) => packed.extend(part.cells().as_chunks().0.iter().map(pack)),
                Segment::Other(others) => part.iter().for_each(|puzzle| others.push(puzzle)),
            }
            self.len += count;
            puzzles = puzzles.slice(count..puzzles.len());
        }
    }

    /// The kind of all the puzzles, if they have only one.
    pub(super) fn sole_kind(&self) -> Option<Kind> {
        let first = self.segments.first()?.kind();
        self.segments.iter().all(|segment| segment.kind() == first).then_some(first)
    }

    pub(super) fn kind(&self, position: u32) -> Kind {
        self.locate(position).0.kind()
    }

    pub(super) fn with_puzzle<T>(&self, position: u32, visit: impl FnOnce(Puzzle<'_>) -> T) -> T {
        match self.locate(position) {
            (Segment::Packed(packed), index) => visit(Puzzle::new(Shape::CLASSIC, &unpack(&packed[index]))),
            (Segment::Other(puzzles), index) => visit(puzzles.batch().get(index)),
        }
    }

    /// Touches scattered puzzles in one tight loop, where their cache misses overlap.
    pub(super) fn prefetch(&self, positions: &[u32]) {
        let touch = |&position| match self.locate(position) {
            (Segment::Packed(packed), index) => packed[index][0] ^ packed[index][40],
            (Segment::Other(_), _) => 0,
        };
        std::hint::black_box(positions.iter().map(touch).fold(0, |all, one| all ^ one));
    }

    #[inline]
    fn locate(&self, position: u32) -> (&Segment, usize) {
        let position = position as usize;
        // Unless kinds are mixed, every segment but the last is full.
        let mut segment = position / SEGMENT_PUZZLES;
        if self.starts.get(segment + 1).is_some_and(|&next| next <= position) {
            segment = self.starts.partition_point(|&start| start <= position) - 1;
        }
        (&self.segments[segment], position - self.starts[segment])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;
    use crate::puzzle::Grid;

    #[test]
    fn puzzles_of_mixed_sizes_come_back_as_they_went_in() {
        let mut rng = Rng::new(3);
        let grids: Vec<Grid> = (0..SEGMENT_PUZZLES + 5000)
            .map(|index| {
                let side = if index < 2000 && rng.chance(0.1) { 4 } else { 9 };
                Grid::from_cells((0..side * side).map(|_| rng.below(side + 1) as u8).collect::<Vec<_>>())
                    .unwrap()
            })
            .collect();
        let mut store = Store::default();
        grids.iter().for_each(|grid| store.extend(grid.puzzle().into()));
        assert_eq!(store.sole_kind(), None);
        for (position, grid) in (0..).zip(&grids) {
            store.with_puzzle(position, |puzzle| assert_eq!(puzzle, grid.puzzle()));
        }
    }
}
