//! The minimal form of a puzzle: of all its images under the Sudoku symmetries, the one that comes
//! first in dictionary order, with a blank before every digit.
//!
//! Relabelling needs no search: digits are numbered as they first appear. That leaves 3,359,232
//! arrangements of a 9x9 grid, which are searched a row at a time: of all the ways to add the next
//! row, only the *branches* that write it lowest go on.
//!
//! What makes it fast is that the columns of a stack are not ordered until their order matters.
//! Neighbours that have held only blanks, or only digits met nowhere else, stay *tied*: exchanging
//! them would change nothing written so far. So a digit has no label yet, only an *anchor*, the
//! cell where it was first met. When it is met again, the anchor's column moves to the front of its
//! tie, which gives the digit the lowest label that it can have.

mod branch;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use super::{Grid, Puzzle};
use branch::{Anchor, Branch};

/// The rows that the search may try on a grid larger than 9x9: some hundredths of a second.
const LARGE_GRID_EFFORT: u64 = 500_000;

/// Why a puzzle was given no minimal form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoMinlex {
    #[error("a puzzle with pencil marks has no minimal form")]
    PencilMarks,
    #[error("this large grid is too sparse or too regular for its minimal form to be found")]
    TooManyTies,
}

/// The minimal form of `puzzle`, whose givens may conflict. Up to 9x9, only pencil marks fail.
pub(crate) fn minlex(puzzle: Puzzle<'_>) -> Result<Grid, NoMinlex> {
    if puzzle.marks().is_some() {
        return Err(NoMinlex::PencilMarks);
    }
    if puzzle.shape().is_tall() {
        let (shape, wide) = (puzzle.shape(), puzzle.shape().transpose(puzzle.cells()));
        let form = minlex(Puzzle::new(shape.transposed(), &wide))?;
        return Ok(Grid::new(shape, shape.transpose(form.puzzle().cells())));
    }
    let cells = match puzzle.shape().side() {
        4 => MinlexSearch::<4, 2>::run(puzzle.cells(), u64::MAX),
        6 => MinlexSearch::<6, 3>::run(puzzle.cells(), u64::MAX),
        9 => MinlexSearch::<9, 3>::run(puzzle.cells(), u64::MAX),
        12 => MinlexSearch::<12, 4>::run(puzzle.cells(), LARGE_GRID_EFFORT),
        16 => MinlexSearch::<16, 4>::run(puzzle.cells(), LARGE_GRID_EFFORT),
        _ => MinlexSearch::<25, 5>::run(puzzle.cells(), LARGE_GRID_EFFORT),
    }?;
    Ok(Grid::new(puzzle.shape(), cells))
}

/// The search on a grid of `SIDE` rows whose stacks are `WIDTH` columns wide.
struct MinlexSearch<const SIDE: usize, const WIDTH: usize> {
    /// The puzzle and its transpose.
    sources: [[[u8; SIDE]; SIDE]; 2],
    best: [[u8; SIDE]; SIDE],
    /// The row of `best` being written.
    row: usize,
    /// How many cells of that row are written. The branch being extended always agrees with them.
    written: usize,
    /// The branches that give the best such row so far.
    survivors: Vec<Branch<SIDE>>,
    effort_left: u64,
}

impl<const SIDE: usize, const WIDTH: usize> MinlexSearch<SIDE, WIDTH> {
    /// The rows in a band, which is also the number of stacks.
    const HEIGHT: usize = SIDE / WIDTH;

    fn run(cells: &[u8], effort: u64) -> Result<Vec<u8>, NoMinlex> {
        let sources = [(SIDE, 1), (1, SIDE)]
            .map(|(down, across)| from_fn(|row| from_fn(|column| cells[row * down + column * across])));
        let best = [[0; SIDE]; SIDE];
        let mut search =
            Self { sources, best, row: 0, written: 0, survivors: Vec::new(), effort_left: effort };
        for orientation in 0..if Self::HEIGHT == WIDTH { 2 } else { 1 } {
            search.choose_stack(Branch::new(orientation, WIDTH), 0);
        }
        let mut branches = Vec::new();
        for row in 0..SIDE {
            (search.row, search.written) = (row, 0);
            std::mem::swap(&mut branches, &mut search.survivors);
            branches.drain(..).for_each(|branch| search.choose_band(&branch));
        }
        if search.effort_left == 0 { Err(NoMinlex::TooManyTies) } else { Ok(search.best.concat()) }
    }

    /// Starts a branch for each order of the stacks from `stack` on.
    fn choose_stack(&mut self, branch: Branch<SIDE>, stack: usize) {
        if stack + 1 == Self::HEIGHT {
            return self.survivors.push(branch);
        }
        for other in stack..Self::HEIGHT {
            let mut next = branch;
            (0..WIDTH).for_each(|offset| next.swap(stack * WIDTH + offset, other * WIDTH + offset));
            self.choose_stack(next, stack + 1);
        }
    }

    /// Takes the next row from the band begun, or else from each band not yet used. Here and below,
    /// only one is tried of bands, rows or columns that are equal.
    fn choose_band(&mut self, branch: &Branch<SIDE>) {
        let whole_band = (1 << Self::HEIGHT) - 1;
        let used_in = |band: usize| branch.used_rows >> (band * Self::HEIGHT) & whole_band;
        for band in 0..WIDTH {
            let open = if self.row.is_multiple_of(Self::HEIGHT) {
                let rows = |band: usize| &self.source(branch)[band * Self::HEIGHT..][..Self::HEIGHT];
                used_in(band) == 0 && !(0..band).any(|twin| used_in(twin) == 0 && rows(twin) == rows(band))
            } else {
                used_in(band) != 0 && used_in(band) != whole_band
            };
            if open {
                self.choose_row(branch, band * Self::HEIGHT);
            }
        }
    }

    fn choose_row(&mut self, branch: &Branch<SIDE>, top: usize) {
        let unused = |row: &usize| branch.used_rows >> row & 1 == 0;
        for row in (top..top + Self::HEIGHT).filter(unused) {
            let cells = self.source(branch)[row];
            if !(top..row).filter(unused).any(|twin| self.source(branch)[twin] == cells) {
                self.write_row(Branch { used_rows: branch.used_rows | 1 << row, ..*branch }, &cells, 0);
            }
        }
    }

    /// Writes `cells` as the next row of the form, from `position` on.
    fn write_row(&mut self, mut branch: Branch<SIDE>, cells: &[u8; SIDE], mut position: usize) {
        let Some(effort_left) = self.effort_left.checked_sub(1) else { return };
        self.effort_left = effort_left;
        while position < SIDE {
            let is_tied = branch.end_of_tie(position) > position + 1;
            let blanks = if is_tied { branch.blanks_first(position, cells) } else { 0 };
            let end = if blanks > 0 { position + blanks } else { branch.end_of_tie(position) };
            if blanks == 0 && end > position + 1 && !branch.all_new(&branch.columns[position..end], cells) {
                return self.break_tie(&branch, cells, position);
            }
            for position in position..end {
                let label = self.label(&mut branch, cells, position);
                if !self.write_cell(position, label) {
                    return;
                }
            }
            position = end;
        }
        self.survivors.push(branch);
    }

    /// Tries, at the front of the tie that starts at `position`, each column that is lowest there.
    fn break_tie(&mut self, branch: &Branch<SIDE>, cells: &[u8; SIDE], position: usize) {
        let members = position..branch.end_of_tie(position);
        let (mut tries, mut labels) = ([*branch; WIDTH], [u8::MAX; WIDTH]);
        for ((next, label), member) in tries.iter_mut().zip(&mut labels).zip(members.clone()) {
            next.settle(member);
            *label = self.label(next, cells, position);
        }
        let lowest = labels.into_iter().fold(u8::MAX, u8::min);
        if !self.write_cell(position, lowest) {
            return;
        }
        for member in members.filter(|member| labels[member - position] == lowest) {
            let column = usize::from(branch.columns[member]);
            let equal =
                |&twin: &u8| self.source(branch).iter().all(|row| row[usize::from(twin)] == row[column]);
            if !branch.columns[position..member].iter().any(equal) {
                self.write_row(tries[member - position], cells, position + 1);
            }
        }
    }

    /// The lowest label that the cell at `position` can be given.
    #[inline(always)]
    fn label(&self, branch: &mut Branch<SIDE>, cells: &[u8; SIDE], position: usize) -> u8 {
        let column = branch.columns[position];
        let Some(digit) = usize::from(cells[usize::from(column)]).checked_sub(1) else { return 0 };
        match branch.anchors[digit] {
            Some(anchor) => {
                let place = usize::from(branch.positions[usize::from(anchor.column)]);
                self.best[usize::from(anchor.row)][branch.settle(place)]
            }
            None => {
                branch.anchors[digit] = Some(Anchor { row: self.row as u8, column });
                branch.labels_given += 1;
                branch.labels_given
            }
        }
    }

    /// Adds a cell to the row, or returns false if the best row so far is lower.
    fn write_cell(&mut self, position: usize, label: u8) -> bool {
        let best = &mut self.best[self.row][position];
        if position >= self.written || label < *best {
            *best = label;
            self.written = position + 1;
            self.survivors.clear();
        }
        label == *best
    }

    fn source(&self, branch: &Branch<SIDE>) -> &[[u8; SIDE]; SIDE] {
        &self.sources[usize::from(branch.orientation)]
    }
}
