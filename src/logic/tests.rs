use std::collections::BTreeSet;

use proptest::prelude::*;

use super::step::Link;
use super::*;
use crate::base::random::Rng;
use crate::puzzle::{Grid, Puzzle, Puzzles, Shape, Symmetry, verify};
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

/// A puzzle, its rating and its hardest technique.
fn examples() -> Vec<(Grid, Rating, &'static str)> {
    let parse = |line: &'static str| {
        let fields: Vec<_> = line.splitn(3, ' ').collect();
        (fields[0].parse().unwrap(), fields[1].parse().unwrap(), fields[2])
    };
    include_str!("examples.txt").lines().filter(|line| !line.starts_with('#')).map(parse).collect()
}

/// By dancing links, which shares nothing with the engine.
fn only_solution(puzzle: Puzzle<'_>) -> Option<Vec<u8>> {
    let mut counter = Counter::using("dlx", Shape::CLASSIC);
    let (solutions, answer) = counter.count(puzzle.into(), &Limits::default()).next()?;
    (solutions == Solutions::One).then(|| answer.to_vec())
}

fn scrambled_example(rng: &mut Rng) -> Vec<u8> {
    let (examples, mut scrambled) = (examples(), Puzzles::default());
    Symmetry::random(Shape::CLASSIC, rng)
        .apply(examples[rng.below(examples.len())].0.puzzle(), &mut scrambled);
    scrambled.batch().cells().to_vec()
}

fn classic(cells: &[u8]) -> Puzzle<'_> {
    Puzzle::new(Shape::CLASSIC, cells)
}

/// A new minimal puzzle, dug out of a full grid.
fn random_puzzle(rng: &mut Rng) -> Vec<u8> {
    let mut cells = only_solution(classic(&scrambled_example(rng))).unwrap();
    let mut order: Vec<_> = (0..81).collect();
    rng.shuffle(&mut order);
    for cell in order {
        let given = std::mem::take(&mut cells[cell]);
        if only_solution(classic(&cells)).is_none() {
            cells[cell] = given;
        }
    }
    cells
}

/// Walks a solve, checks each step against the true solution, and checks the rater against the walk.
fn checked_steps(puzzle: Puzzle<'_>) -> Vec<Step> {
    let solution = only_solution(puzzle).unwrap();
    let (mut walk, mut steps) = (Walk::new(puzzle).unwrap(), Vec::new());
    loop {
        let before: Vec<_> = (0..81).map(|cell| walk.candidates(cell)).collect();
        let Some(step) = walk.next() else { break };
        let is_true = |candidate: &Candidate| solution[candidate.cell] == candidate.digit;
        let was_there = |candidate: &Candidate| before[candidate.cell] >> (candidate.digit - 1) & 1 == 1;
        assert!(
            step.placement.iter().all(is_true) && !step.eliminations.iter().any(is_true),
            "{puzzle}: {step}"
        );
        assert_eq!(step.placement.is_some(), step.eliminations.is_empty(), "{puzzle}: {step}");
        assert!(step.eliminations.iter().chain(&step.pattern.on).chain(&step.pattern.off).all(was_there));
        assert!(!step.reason.is_empty() && !step.pattern.cells.is_empty(), "{puzzle}: {step}");
        assert!(step.rating.occurs(), "{puzzle}: {step}");
        assert!(step.pattern.links.iter().all(joins_rivals), "{puzzle}: {step}");
        steps.push(step);
    }

    let rated = Rater::default().rate(puzzle).unwrap();
    if walk.is_solved() {
        assert_eq!(walk.cells()[..], solution);
        let hardest = steps.iter().rev().max_by_key(|step| step.rating).unwrap();
        assert_eq!((rated.rating, rated.technique), (hardest.rating, hardest.technique), "{puzzle}");
    } else {
        assert_eq!(rated.rating, Rating::BEYOND, "{puzzle}");
    }
    steps
}

fn joins_rivals(&Link { from, to, .. }: &Link) -> bool {
    let [a, b] = [from, to].map(|end| Shape::CLASSIC.units_of(end.cell));
    if from.digit == to.digit { a != b && (0..3).any(|kind| a[kind] == b[kind]) } else { a == b }
}

#[test]
fn examples_get_their_ratings_and_no_lower_limit_solves_them() {
    let mut rater = Rater::default();
    for (grid, rating, technique) in examples() {
        let expected = Some(Difficulty { rating, technique });
        assert_eq!(rater.rate(grid.puzzle()), expected, "{grid}");
        assert_eq!(rater.rate_up_to(grid.puzzle(), rating), expected, "{grid}");
        assert_eq!(rater.rate_up_to(grid.puzzle(), Rating::from_tenths(rating.tenths() - 1)), None, "{grid}");
    }
}

#[test]
fn the_examples_show_each_technique_to_be_sound() {
    let steps = examples().into_iter().flat_map(|(grid, ..)| checked_steps(grid.puzzle()));
    let techniques: BTreeSet<_> = steps.map(|step| step.technique).collect();
    // Every name but direct claiming, which direct pointing always forestalls.
    assert_eq!(techniques.len(), 53, "{techniques:#?}");
}

#[test]
fn steps_read_as_sentences() {
    let sentence = |name: &str| {
        let (grid, ..) = examples().into_iter().find(|&(.., technique)| technique == name).unwrap();
        Walk::new(grid.puzzle()).unwrap().find(|step| step.technique == name).unwrap().to_string()
    };
    assert_eq!(sentence("last empty cell"), "r9c9 = 9: the last empty cell of box 9");
    assert_eq!(sentence("pointing"), "remove 1 from r8c9: every place for 1 in box 3 is in column 9");
    assert_eq!(sentence("XY-wing"), "remove 6 from r8c2: whether r7c5 is 2 or 4, one of r7c1 and r8c6 is 6");
}

#[test]
fn digits_that_leave_the_same_cells_are_named_together() {
    let step = Step {
        technique: "hidden pair",
        rating: Rating::from_tenths(34),
        placement: None,
        eliminations: [(25, 1), (25, 2), (6, 4), (25, 4), (25, 8)]
            .map(|(cell, digit)| Candidate { cell, digit })
            .into(),
        reason: "why".to_owned(),
        pattern: Default::default(),
    };
    assert_eq!(step.to_string(), "remove 1, 2 and 8 from r3c8; 4 from r1c7 and r3c8: why");
}

#[test]
fn pencil_marks_count_as_eliminations_already_made() {
    let (grid, ..) = examples().into_iter().find(|&(.., technique)| technique == "XY-wing").unwrap();
    let mut walk = Walk::new(grid.puzzle()).unwrap();
    let wings = checked_steps(grid.puzzle()).iter().rposition(|step| step.technique == "XY-wing").unwrap();
    walk.nth(wings);
    let marks: Vec<u32> =
        (0..81).map(|cell| u32::from(walk.candidates(cell)) | (1 << walk.cells()[cell]) >> 1).collect();
    let rated = Rater::default().rate(grid.puzzle().with_marks(Some(&marks))).unwrap();
    assert!(rated.rating < Rating::from_tenths(42), "{rated:?}");
}

#[test]
fn a_watcher_is_obeyed_wherever_it_says_stop() {
    let (grid, ..) = examples().into_iter().find(|&(.., technique)| technique == "Nishio").unwrap();
    let mut rater = Rater::default();
    for allowed in (0..).step_by(3) {
        let mut asked = 0;
        let solution = rater.solve(grid.puzzle(), Rating::BEYOND, &mut |_| {
            asked += 1;
            asked <= allowed
        });
        if solution.is_some() {
            // An abandoned search must leave nothing behind that changes the next one.
            assert_eq!(rater.rate(grid.puzzle()), Rater::default().rate(grid.puzzle()));
            return assert!(allowed > 50 && asked <= allowed);
        }
        assert_eq!(asked, allowed + 1);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_step_agrees_with_the_true_solution(seed: u64) {
        let mut rng = Rng::new(seed);
        checked_steps(classic(&scrambled_example(&mut rng)));
        checked_steps(classic(&random_puzzle(&mut rng)));
    }

    #[test]
    fn a_spoilt_puzzle_never_gets_a_wrong_answer(seed: u64) {
        let mut rng = Rng::new(seed);
        let (example, mut rater) = (scrambled_example(&mut rng), Rater::default());
        for changes in [1, 1, 2, 3, 20] {
            let mut cells = example.clone();
            for _ in 0..changes {
                cells[rng.below(81)] = if changes < 20 && rng.chance(0.5) { 1 + rng.below(9) as u8 } else { 0 };
            }
            if let Some(answer) = rater.solve(classic(&cells), Rating::BEYOND, &mut |_| true) {
                prop_assert_eq!(verify(classic(&cells), &answer), Ok(()));
            }
        }
    }
}
