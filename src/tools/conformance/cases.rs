//! The puzzles of the suite, made from a seed, each with its true number of solutions.

use super::check::Check;
use super::reference::{self, MOST_COUNTED};
use crate::base::choice::Choice;
use crate::base::error::Result;
use crate::base::random::Rng;
use crate::formats::Dataset;
use crate::puzzle::Grade;
use crate::puzzle::{Grid, Puzzle, Puzzles, Shape, Symmetry};

/// Arto Inkala's puzzle of 2012, which no solver finishes without search.
const INKALA: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) check: Check,
    stored: Puzzles,
    /// Up to [`MOST_COUNTED`].
    pub(super) solutions: u64,
}

impl Case {
    /// `None` if the number of solutions is too hard to find out.
    pub(super) fn new(check: Check, puzzle: Puzzle<'_>) -> Option<Self> {
        let is_empty = puzzle.clues() == 0 && puzzle.marks().is_none();
        let solutions = if is_empty { MOST_COUNTED } else { reference::count(puzzle)? };
        Some(Self { check, stored: [puzzle].into_iter().collect(), solutions })
    }

    pub(super) fn puzzle(&self) -> Puzzle<'_> {
        self.stored.batch().get(0)
    }

    /// The cells that hold a given or lack a pencil mark.
    pub(super) fn constrained_cells(&self) -> Vec<usize> {
        let puzzle = self.puzzle();
        let lacks_a_mark =
            |cell: usize| puzzle.marks().is_some_and(|marks| marks[cell] != all_marks(puzzle.shape()));
        (0..puzzle.cells().len()).filter(|&cell| puzzle.cells()[cell] != 0 || lacks_a_mark(cell)).collect()
    }

    /// The same puzzle with nothing said of these cells.
    pub(super) fn without(&self, freed: &[usize]) -> Option<Self> {
        let puzzle = self.puzzle();
        let (mut cells, mut marks) = (puzzle.cells().to_vec(), puzzle.marks().map(<[u32]>::to_vec));
        for &cell in freed {
            cells[cell] = 0;
            marks.iter_mut().for_each(|marks| marks[cell] = all_marks(puzzle.shape()));
        }
        Self::new(self.check, Puzzle::new(puzzle.shape(), &cells).with_marks(marks.as_deref()))
    }
}

fn all_marks(shape: Shape) -> u32 {
    (1 << shape.side()) - 1
}

/// The cases of one shape that have no pencil marks.
pub(super) fn plain(shape: Shape, seed: u64) -> Result<Vec<Case>> {
    let mut maker = Maker { shape, rng: Rng::new(seed), cases: Vec::new() };
    maker.full_and_empty_grids();
    maker.solvable_puzzles();
    if shape == Shape::CLASSIC {
        maker.real_puzzles()?;
    }
    maker.conflicts();
    maker.dead_ends();
    maker.scrambles();
    Ok(maker.cases)
}

/// Pencil-mark puzzles, some of which lack a mark that every solution needs.
pub(super) fn with_marks(shape: Shape, seed: u64) -> Vec<Case> {
    let mut maker = Maker { shape, rng: Rng::new(seed), cases: Vec::new() };
    for (others, spoilt) in [(1.0, false), (2.0, false), (3.0, false), (1.0, true), (2.0, true)] {
        let solution = maker.full_grid();
        let mut marks_around = |digit: &u8| {
            let extra = (0..shape.side()).filter(|_| maker.rng.chance(others / shape.side() as f64));
            extra.fold(1 << (digit - 1), |marks, bit| marks | 1 << bit)
        };
        let mut marks: Vec<u32> = solution.iter().map(&mut marks_around).collect();
        if spoilt {
            let cell = maker.rng.below(shape.cells());
            marks[cell] = all_marks(shape) ^ 1 << (solution[cell] - 1);
        }
        let given = |marks: &u32| if marks.is_power_of_two() { marks.trailing_zeros() as u8 + 1 } else { 0 };
        let cells: Vec<u8> = marks.iter().map(given).collect();
        maker
            .cases
            .extend(Case::new(Check::PencilMarks, Puzzle::new(shape, &cells).with_marks(Some(&marks))));
    }
    maker.cases
}

struct Maker {
    shape: Shape,
    rng: Rng,
    cases: Vec<Case>,
}

impl Maker {
    fn add(&mut self, check: Check, cells: &[u8]) {
        self.cases.extend(Case::new(check, Puzzle::new(self.shape, cells)));
    }

    /// Files a puzzle under its number of solutions.
    fn add_by_count(&mut self, cells: &[u8]) {
        let checks = [Check::NoSolution, Check::OneSolution, Check::ManySolutions];
        let case = Case::new(Check::OneSolution, Puzzle::new(self.shape, cells));
        self.cases.extend(case.map(|case| Case { check: checks[case.solutions.min(2) as usize], ..case }));
    }

    fn scrambled(&mut self, cells: &[u8]) -> Vec<u8> {
        let mut image = Puzzles::default();
        Symmetry::random(self.shape, &mut self.rng).apply(Puzzle::new(self.shape, cells), &mut image);
        image.batch().cells().to_vec()
    }

    /// A grid whose rows count upwards, each from its own start.
    fn shifted_rows(&self, start: impl Fn(usize) -> usize) -> Vec<u8> {
        let side = self.shape.side();
        (0..self.shape.cells()).map(|cell| ((start(cell / side) + cell % side) % side + 1) as u8).collect()
    }

    fn full_grid(&mut self) -> Vec<u8> {
        let (height, width) = (self.shape.box_height(), self.shape.box_width());
        self.scrambled(&self.shifted_rows(|row| row % height * width + row / height))
    }

    fn thinned(&mut self, full: &[u8], share_given: f64) -> Vec<u8> {
        full.iter().map(|&digit| digit * u8::from(self.rng.chance(share_given))).collect()
    }

    /// Larger grids keep more givens, to stay within reach of a simple solver.
    fn shares_given(&self) -> &'static [f64] {
        match self.shape.side() {
            ..=6 => &[0.7, 0.5, 0.4, 0.3, 0.2],
            7..=9 => &[0.8, 0.6, 0.5, 0.45, 0.4, 0.3],
            _ => &[0.9, 0.75, 0.6],
        }
    }

    fn full_and_empty_grids(&mut self) {
        let mut full = self.full_grid();
        self.add(Check::FullGrids, &full);
        self.add(Check::FullGrids, &self.shifted_rows(|row| row));
        // Two cells of one row and box change places, which breaks only their columns.
        full.swap(0, 1);
        self.add(Check::FullGrids, &full);
        full.swap(0, 1);
        full.swap(0, self.shape.side());
        self.add(Check::FullGrids, &full);
        self.add(Check::EmptyGrid, &vec![0; self.shape.cells()]);
    }

    fn solvable_puzzles(&mut self) {
        for only_blank in [0, self.shape.cells() - 1] {
            let mut cells = self.full_grid();
            cells[only_blank] = 0;
            self.add_by_count(&cells);
        }
        for &share in self.shares_given() {
            let full = self.full_grid();
            let cells = self.thinned(&full, share);
            self.add_by_count(&cells);
        }
        // With every 1 and 2 rubbed out, the two digits can change places.
        let cells: Vec<u8> = self.full_grid().iter().map(|&digit| digit * u8::from(digit > 2)).collect();
        self.add_by_count(&cells);
    }

    fn real_puzzles(&mut self) -> Result<()> {
        for grade in Grade::ALL {
            let dataset = Dataset::open(grade.name())?;
            for puzzle in dataset.iter().skip(self.rng.below(100)).take(2) {
                self.add_by_count(puzzle.cells());
            }
        }
        self.add_by_count(INKALA.parse::<Grid>().expect("it is a grid").puzzle().cells());
        Ok(())
    }

    /// A digit twice in a row only, a column only and a box only: alone, and in a nearly full grid.
    fn conflicts(&mut self) {
        let (shape, side) = (self.shape, self.shape.side());
        for (unit, twin) in [side - 1, side * (side - 1), side + 1].into_iter().enumerate() {
            let full = self.full_grid();
            let mut dense = self.thinned(&full, 0.9);
            let is_peer =
                |cell: usize| (0..3).any(|unit| shape.units_of(cell)[unit] == shape.units_of(twin)[unit]);
            (0..shape.cells())
                .filter(|&cell| full[cell] == full[0] && is_peer(cell))
                .for_each(|cell| dense[cell] = 0);
            let alone = (unit == 0 || shape == Shape::CLASSIC).then(|| vec![0; shape.cells()]);
            for mut cells in std::iter::once(dense).chain(alone) {
                (cells[0], cells[twin]) = (full[0], full[0]);
                self.add(Check::Conflicts, &cells);
            }
        }
    }

    /// Proper puzzles with one more given, which is wrong and yet conflicts with no other.
    fn dead_ends(&mut self) {
        let shape = self.shape;
        let mut proper = self.cases.clone();
        proper.retain(|case| case.check == Check::OneSolution);
        for case in proper.iter().rev().step_by(if shape == Shape::CLASSIC { 3 } else { 1 }) {
            let mut additions: Vec<usize> = (0..shape.cells() * shape.side()).collect();
            additions.retain(|addition| case.puzzle().cells()[addition / shape.side()] == 0);
            self.rng.shuffle(&mut additions);
            self.cases.extend(additions.into_iter().find_map(|addition| {
                let mut cells = case.puzzle().cells().to_vec();
                cells[addition / shape.side()] = (addition % shape.side()) as u8 + 1;
                let puzzle = Some(Puzzle::new(shape, &cells)).filter(|puzzle| !puzzle.has_conflict())?;
                Case::new(Check::NoSolution, puzzle).filter(|case| case.solutions == 0)
            }));
        }
    }

    fn scrambles(&mut self) {
        let mut originals = self.cases.clone();
        originals.retain(|case| {
            matches!(case.check, Check::OneSolution | Check::ManySolutions | Check::NoSolution)
        });
        for original in originals.iter().step_by(2) {
            let cells = self.scrambled(original.puzzle().cells());
            let stored = [Puzzle::new(self.shape, &cells)].into_iter().collect();
            self.cases.push(Case { check: Check::Scrambles, stored, solutions: original.solutions });
        }
    }
}
