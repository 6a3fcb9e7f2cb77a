//! Every back end that this processor can run, against dancing links and against known answers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::backend::portable::Portable;
use super::board::{Board, NARROW, WIDE};
use super::impact::Scorer;
use super::pairs::Pairs;
use super::slot::Slot;
use super::split::FIRST_LINE;
use super::stacks::Stacks;
use super::sweep::Round;
use super::word::Word;
use super::{CELLS, LaneSolver, Weights, backend, solve_many};
use crate::base::control::Control;
use crate::base::random::Rng;
use crate::puzzle::{Batch, Grid, Puzzle, Puzzles, Shape, Symmetry, verify};
use crate::solver::{Claim, Goal, Limits, Meter, Outcome, Registry, Solver, Stop, Task};

type Cells = [u8; CELLS];

const EASY: &str = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
/// Arto Inkala's puzzle of 2012.
const HARD: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const BLANK: Cells = [0; CELLS];

fn cells(text: &str) -> Cells {
    text.parse::<Grid>().unwrap().puzzle().cells().try_into().unwrap()
}

fn classic(cells: &Cells) -> Puzzle<'_> {
    Puzzle::new(Shape::CLASSIC, cells)
}

fn backends() -> Vec<(&'static str, LaneSolver)> {
    backend::available().map(|backend| (backend.name, LaneSolver::with(backend))).collect()
}

/// Solves a batch and checks each answer that is claimed.
fn attempt(solver: &mut LaneSolver, puzzles: &[Cells], goal: Goal, limits: &Limits) -> Vec<Outcome> {
    let (mut answers, mut outcomes) = (vec![BLANK; puzzles.len()], vec![Outcome::default(); puzzles.len()]);
    let batch = Batch::new(Shape::CLASSIC, puzzles.as_flattened());
    solver.solve_batch(batch, goal, &[], limits, answers.as_flattened_mut(), &mut outcomes);
    for ((puzzle, answer), outcome) in puzzles.iter().zip(&answers).zip(&outcomes) {
        if let Claim::Solved(_) = outcome.claim {
            assert_eq!(verify(classic(puzzle), answer), Ok(()), "{}", classic(puzzle));
        }
    }
    outcomes
}

fn claims(outcomes: &[Outcome]) -> Vec<Claim> {
    outcomes.iter().map(|outcome| outcome.claim).collect()
}

/// Dancing links, as the judge of solution counts and the maker of test grids.
struct Oracle {
    dlx: Box<dyn Solver>,
    rng: Rng,
}

impl Oracle {
    fn new(seed: u64) -> Self {
        let dlx = Registry::builtin().select("dlx").unwrap().build(Shape::CLASSIC).unwrap();
        Self { dlx, rng: Rng::new(seed) }
    }

    fn solve(&mut self, puzzle: &Cells, limit: u64) -> (u64, Cells) {
        let (task, mut answer) = (Task::new(classic(puzzle), Goal::count(limit), 0), BLANK);
        match self.dlx.solve(task, &mut Meter::new(&Limits::default()), &mut answer).claim {
            Claim::Solved(count) => (count, answer),
            _ => (0, BLANK),
        }
    }

    fn scrambled(&mut self, puzzle: &Cells) -> Cells {
        let mut image = Puzzles::default();
        Symmetry::random(Shape::CLASSIC, &mut self.rng).apply(classic(puzzle), &mut image);
        image.batch().cells().try_into().unwrap()
    }

    /// Any digits in the three boxes of the diagonal can be completed.
    fn full(&mut self) -> Cells {
        let mut grid = BLANK;
        for first_cell in [0, 30, 60] {
            let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
            self.rng.shuffle(&mut digits);
            (0..9).for_each(|at| grid[first_cell + at / 3 * 9 + at % 3] = digits[at]);
        }
        let (_, full) = self.solve(&grid, 1);
        self.scrambled(&full)
    }

    fn thinned(&mut self, clues: std::ops::Range<usize>) -> Cells {
        let (mut grid, mut order) = (self.full(), Vec::from_iter(0..CELLS));
        self.rng.shuffle(&mut order);
        order[clues.start + self.rng.below(clues.len())..].iter().for_each(|&cell| grid[cell] = 0);
        grid
    }

    /// One solution, and anything from no guess to dozens.
    fn proper(&mut self) -> Cells {
        let mut grid = self.scrambled(&cells(HARD));
        let (_, solution) = self.solve(&grid, 1);
        for _ in 0..self.rng.below(8) {
            let cell = self.rng.below(CELLS);
            grid[cell] = solution[cell];
        }
        grid
    }

    /// Rewrites one cell, so that the givens conflict or, if not `conflicting`, do not.
    fn mutated(&mut self, grid: Cells, conflicting: bool) -> Cells {
        loop {
            let mut mutant = grid;
            mutant[self.rng.below(CELLS)] = self.rng.below(10) as u8;
            if mutant != grid && classic(&mutant).has_conflict() == conflicting {
                return mutant;
            }
        }
    }

    fn any_grid(&mut self) -> Cells {
        let grid = match self.rng.below(16) {
            0 => return BLANK,
            1 => self.full(),
            2 | 3 => self.thinned(1..20),
            4..=6 => self.proper(),
            7..=12 => self.thinned(24..40),
            _ => self.thinned(40..81),
        };
        match self.rng.below(8) {
            0 => self.mutated(grid, true),
            1 | 2 => self.mutated(grid, false),
            _ => grid,
        }
    }
}

/// Compares counts on 1,020 grids, in batches of each size from 0 to 40 and in one of 200. Returns the true counts.
fn compare_with_dlx(seed: u64) -> Vec<u64> {
    let (mut oracle, mut backends, mut all_counts) = (Oracle::new(seed), backends(), Vec::new());
    for size in (0..=40).chain([200]) {
        let puzzles: Vec<_> = (0..size).map(|_| oracle.any_grid()).collect();
        let counts: Vec<_> = puzzles.iter().map(|puzzle| oracle.solve(puzzle, 200).0).collect();
        for (name, solver) in &mut backends {
            for limit in [1, 2, 200] {
                let outcomes = attempt(solver, &puzzles, Goal::count(limit), &Limits::default());
                for ((puzzle, outcome), &count) in puzzles.iter().zip(outcomes).zip(&counts) {
                    let expected = Claim::found(count.min(limit));
                    assert_eq!(outcome.claim, expected, "{name}, limit {limit}: {}", classic(puzzle));
                }
            }
        }
        all_counts.extend(counts);
    }
    all_counts
}

#[test]
fn counts_agree_with_dlx_in_batches_of_every_size() {
    let counts = [compare_with_dlx(1), compare_with_dlx(2)].concat();
    for kind in [0..=0, 1..=1, 2..=199, 200..=200] {
        assert!(counts.iter().filter(|count| kind.contains(*count)).count() > 100, "too few with {kind:?}");
    }
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn counts_agree_with_dlx_on_a_million_grids() {
    assert!((100..1081).map(|seed| compare_with_dlx(seed).len()).sum::<usize>() >= 1_000_000);
}

#[test]
fn one_puzzle_spread_over_the_lanes_is_counted_exactly() {
    let mut oracle = Oracle::new(3);
    let puzzles: Vec<_> = (0..60).map(|_| oracle.any_grid()).collect();
    for (name, mut solver) in backends() {
        for puzzle in &puzzles {
            let outcome = attempt(&mut solver, &[*puzzle], Goal::count(3000), &Limits::default())[0];
            assert_eq!(
                outcome.claim,
                Claim::found(oracle.solve(puzzle, 3000).0),
                "{name}: {}",
                classic(puzzle)
            );
        }
    }
}

/// Puts a board's grids at the bottom of the first stacks, and returns the first grid.
fn first_slot<const BANDS: usize>(board: &Board<Portable, BANDS>, stacks: &mut Stacks<Portable>) -> Slot {
    board.scatter(&mut stacks.lanes(Portable::load(&[1, 2, 3, 4, 5, 6, 7, 8])));
    *stacks.get(1)
}

#[test]
fn the_narrow_board_deduces_what_the_wide_one_does() {
    let (mut oracle, mut stacks) = (Oracle::new(5), Stacks::new());
    let (mut wide, mut narrow) = (Board::<Portable, WIDE>::EMPTY, Board::<Portable, NARROW>::EMPTY);
    for grid in (0..300).map(|_| oracle.any_grid()) {
        wide.load(&[grid]);
        narrow.load(&[grid]);
        assert_eq!(first_slot(&wide, &mut stacks), first_slot(&narrow, &mut stacks), "{}", classic(&grid));
        // With no grid to wait for, a narrow board too stops after one round.
        for round in [Round::Light, Round::Usual, Round::Long, Round::Usual] {
            let found = [wide.propagate(0, round), narrow.propagate(0, round)];
            let [in_wide, in_narrow] = found.map(|status| [status.dead & 1, status.solved & 1]);
            assert_eq!(in_wide, in_narrow, "{}", classic(&grid));
            assert_eq!(
                first_slot(&wide, &mut stacks),
                first_slot(&narrow, &mut stacks),
                "{}",
                classic(&grid)
            );
        }
    }
}

#[test]
fn a_grid_gets_the_same_guesses_on_either_board() {
    let (mut oracle, mut stacks, mut kinds) = (Oracle::new(6), Stacks::new(), [0; 2]);
    let (mut in_wide, mut in_narrow) = (Scorer::new(Weights::FITTED), Scorer::new(Weights::FITTED));
    for _ in 0..150 {
        let mut wide = Board::<Portable, WIDE>::EMPTY;
        wide.load(&[oracle.proper()]);
        if (0..4).any(|_| wide.propagate(1, Round::Usual).solved & 1 == 1) {
            continue;
        }
        first_slot(&wide, &mut stacks);
        let mut narrow = [Board::<Portable, NARROW>::EMPTY; 2];
        narrow[0].gather(&stacks.lanes(Portable::splat(1)));
        let (mut wide_pairs, mut narrow_pairs) = (Pairs::NONE, Pairs::NONE);
        wide_pairs.find(&wide);
        narrow_pairs.find(&narrow[0]);
        assert_eq!(wide_pairs.with_few(7) & 1, narrow_pairs.with_few(7) & 1);
        assert_eq!(wide.with_few_solved(28) & 1, narrow[0].with_few_solved(28) & 1);
        let quick = [wide_pairs.choose(&wide).of(0), narrow_pairs.choose(&narrow[0]).of(1)];
        let split = in_wide.choose(&[Board::EMPTY, wide])[1].of(0);
        assert_eq!((split, quick[0]), (in_narrow.choose(&narrow)[0].of(1), quick[1]));
        if split >= FIRST_LINE {
            assert_eq!(in_wide.cells_of(1, 0, split), in_narrow.cells_of(0, 1, split));
        }
        kinds[usize::from(split >= FIRST_LINE)] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 5), "{kinds:?}");
}

#[test]
fn large_batches_agree_with_dlx_and_keep_to_the_node_limit() {
    let mut oracle = Oracle::new(7);
    let puzzles = Vec::from_iter(
        (0..600).map(|index| if index % 5 == 0 { oracle.any_grid() } else { oracle.proper() }),
    );
    let expected = Vec::from_iter(puzzles.iter().map(|puzzle| Claim::found(oracle.solve(puzzle, 2).0)));
    for (name, mut solver) in backends() {
        assert_eq!(
            claims(&attempt(&mut solver, &puzzles, Goal::UNIQUE, &Limits::default())),
            expected,
            "{name}"
        );
        let limited = attempt(&mut solver, &puzzles, Goal::UNIQUE, &Limits::new(None, Some(6)));
        for (outcome, &expected) in limited.iter().zip(&expected) {
            let is_stopped = (outcome.claim, outcome.nodes) == (Stop::NodeLimit.into(), Some(6));
            assert!(
                is_stopped || (outcome.claim == expected && outcome.nodes <= Some(6)),
                "{name}: {outcome:?}"
            );
        }
    }
}

#[test]
fn fitting_saves_guesses() {
    let mut oracle = Oracle::new(8);
    let sets = [Vec::from_iter((0..64).map(|_| oracle.scrambled(&cells(HARD))))];
    let [plain, fitted] = super::fit(&sets, &Control::default()).unwrap().1[0];
    assert!(fitted < plain, "{fitted} against {plain}");
}

#[test]
fn two_equal_givens_in_any_unit_are_refused_without_a_guess() {
    let mut puzzles = Vec::new();
    for (first, second) in (0..CELLS).flat_map(|first| (0..first).map(move |second| (first, second))) {
        let mut puzzle = BLANK;
        (puzzle[first], puzzle[second]) = (first as u8 % 9 + 1, first as u8 % 9 + 1);
        puzzles.extend(classic(&puzzle).has_conflict().then_some(puzzle));
    }
    assert_eq!(puzzles.len(), 810);
    for (name, mut solver) in backends() {
        let together = attempt(&mut solver, &puzzles, Goal::FIRST, &Limits::default());
        let alone =
            puzzles.chunks(1).flat_map(|one| attempt(&mut solver, one, Goal::FIRST, &Limits::default()));
        for outcome in alone.chain(together) {
            assert_eq!((outcome.claim, outcome.guesses), (Claim::NoSolution, Some(0)), "{name}");
        }
    }
}

/// Norvig's grid and two like it have no solution, but can take a million guesses to refute.
/// Blanks make the deepest stacks.
#[test]
fn sparse_grids_are_settled_in_few_guesses() {
    let impossible = [
        ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........",
        ".....5.....86.1..3..........1.5........1.6...3........53..4...1..................",
        ".....5......6.1.43............5........1.6...........553..4..61........4.........",
    ];
    let mut oracle = Oracle::new(9);
    let puzzles = Vec::from_iter((0..200).map(|index| match index % 3 {
        0 => oracle.scrambled(&cells(impossible[index as usize / 3 % 3])),
        1 => oracle.scrambled(&cells(HARD)),
        _ => BLANK,
    }));
    let expected = Vec::from_iter((0..200).map(|index| Claim::found(index % 3)));
    for (name, mut solver) in backends() {
        for size in [1, 5, 200] {
            let limits = Limits::new(None, Some(5000));
            let outcomes =
                puzzles.chunks(size).flat_map(|part| attempt(&mut solver, part, Goal::UNIQUE, &limits));
            assert_eq!(claims(&Vec::from_iter(outcomes)), expected, "{name}, {size} a call");
        }
    }
}

#[test]
fn an_endless_count_is_stopped_and_its_neighbours_are_not() {
    let puzzles: Vec<_> = (0..100).map(|index| if index % 25 == 3 { BLANK } else { cells(EASY) }).collect();
    let by_nodes = (Limits::new(None, Some(500)), Stop::NodeLimit);
    let by_time = (Limits::new(Some(Duration::from_millis(5)), None), Stop::Timeout);
    for (name, mut solver) in backends() {
        for (limits, stop) in [&by_nodes, &by_time] {
            let outcomes = attempt(&mut solver, &puzzles, Goal::count(u64::MAX), limits);
            let expected =
                |puzzle: &Cells| if *puzzle == BLANK { Claim::from(*stop) } else { Claim::Solved(1) };
            assert_eq!(claims(&outcomes), Vec::from_iter(puzzles.iter().map(expected)), "{name}");
        }
    }
}

#[test]
fn the_node_limit_is_exact() {
    for (name, mut solver) in backends() {
        let mut with_limit =
            |nodes| attempt(&mut solver, &[cells(HARD)], Goal::UNIQUE, &Limits::new(None, nodes))[0];
        let needed = with_limit(None).nodes.unwrap();
        assert_eq!(with_limit(Some(needed)).claim, Claim::Solved(1), "{name}");
        for limit in [0, 1, 2, needed - 1] {
            let outcome = with_limit(Some(limit));
            assert_eq!((outcome.claim, outcome.nodes), (Stop::NodeLimit.into(), Some(limit)), "{name}");
        }
    }
}

#[test]
fn cancelling_ends_the_puzzles_in_the_lanes_and_those_waiting() {
    let limits = Limits { cancel: Some(Arc::new(AtomicBool::new(true))), ..Limits::default() };
    for (name, mut solver) in backends() {
        let outcomes = attempt(&mut solver, &[BLANK; 50], Goal::count(u64::MAX), &limits);
        assert_eq!(claims(&outcomes), [Stop::Cancelled.into(); 50], "{name}");
    }
}

#[test]
fn a_batch_leaves_nothing_behind_that_changes_the_next() {
    let mut oracle = Oracle::new(4);
    let puzzles: Vec<_> = (0..50).map(|_| oracle.any_grid()).collect();
    for (name, mut solver) in backends() {
        for batch in [&puzzles[..], &[cells(HARD)]] {
            let first = attempt(&mut solver, batch, Goal::UNIQUE, &Limits::default());
            attempt(&mut solver, &[BLANK; 7], Goal::count(50), &Limits::default());
            assert_eq!(attempt(&mut solver, batch, Goal::UNIQUE, &Limits::default()), first, "{name}");
        }
    }
}

#[test]
fn the_library_function_refuses_cells_out_of_range() {
    let puzzles: Vec<_> =
        (0..=u8::MAX).map(|given| [&[given], &BLANK[1..]].concat().try_into().unwrap()).collect();
    let solved: Vec<_> = solve_many(&puzzles).iter().flatten().map(|solution| solution[0]).collect();
    assert_eq!(solved[1..], [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert!(solve_many(&[]).is_empty());
}

#[test]
fn a_missing_back_end_is_an_error_that_names_the_others() {
    let foreign = if cfg!(target_arch = "x86_64") { "neon" } else { "avx2" };
    assert!(LaneSolver::on(foreign).err().unwrap().ends_with("portable)"));
}
