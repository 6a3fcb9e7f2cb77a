//! `dokubench::tools` as a program uses it, judged by code that shares nothing with it.

mod common;

use std::sync::{Arc, Mutex};

use common::{PUZZLE, SOLUTION};
use dokubench::formats::{ReadOptions, Source};
use dokubench::tools::{self, ClueSymmetry, ConvertOptions, Encoding, Flaw, GenerateOptions, TrainOptions};
use dokubench::{
    Algorithm, Control, Dataset, Error, Goal, Grade, Grid, Limits, Registry, Shape, Task, Unrated,
};

fn cells(text: &str) -> Vec<u8> {
    text.bytes().map(|symbol| symbol.saturating_sub(b'0')).collect()
}

fn dataset(puzzles: &[&str]) -> Dataset {
    Dataset::from_cells(Shape::CLASSIC, cells(&puzzles.concat())).unwrap()
}

fn first_of(grade: Grade, count: usize) -> Source {
    let all = Dataset::open(grade.to_string()).unwrap();
    let cells: Vec<u8> = all.iter().take(count).flat_map(|puzzle| puzzle.cells().to_vec()).collect();
    Dataset::from_cells(Shape::CLASSIC, cells).unwrap().into()
}

/// Every solution of a 9x9 grid whose givens do not conflict, by plain recursion.
fn solutions(grid: &[u8]) -> Vec<Vec<u8>> {
    let sees =
        |a: usize, b: usize| a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3);
    let fits =
        |cell| (1..=9).filter(|&d| !(0..81).any(|c| grid[c] == d && sees(c, cell))).collect::<Vec<_>>();
    let blanks = (0..81).filter(|&cell| grid[cell] == 0).map(|cell| (cell, fits(cell)));
    let Some((cell, digits)) = blanks.min_by_key(|(_, digits)| digits.len()) else {
        return vec![grid.to_vec()];
    };
    digits
        .into_iter()
        .flat_map(|digit| solutions(&[&grid[..cell], &[digit], &grid[cell + 1..]].concat()))
        .collect()
}

/// The puzzle and solution of each record, and the repeats dropped.
type Converted = (Vec<(Vec<u8>, Option<Vec<u8>>)>, u64);

fn converted(inputs: &[Source], options: ConvertOptions) -> Converted {
    let mut all = Vec::new();
    let summary = tools::convert(inputs, &ReadOptions::new(), options, &Control::default(), |records| {
        all.extend(records.iter().map(|it| (it.puzzle.cells().to_vec(), it.solution.map(<[u8]>::to_vec))));
        Ok(())
    });
    (all, summary.unwrap().repeats)
}

#[test]
fn grading_gives_typed_ratings_notes_and_progress() {
    let inputs = [dataset(&[PUZZLE, SOLUTION, &".".repeat(81)]).named("mine").into()];
    let (notes, shares) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(Vec::new())));
    let (for_notes, for_shares) = (notes.clone(), shares.clone());
    let control = Control::default()
        .on_note(move |note| for_notes.lock().unwrap().push(note.to_owned()))
        .on_progress(move |_, share| for_shares.lock().unwrap().push(share));
    let mut tenths = Vec::new();
    tools::grade(&inputs, &ReadOptions::new(), &control, |_, ratings| {
        tenths.extend(ratings.iter().map(|rated| rated.map(|difficulty| difficulty.rating.tenths())));
        Ok(())
    })
    .unwrap();
    assert_eq!(tenths, [Ok(12), Err(Unrated::Full), Err(Unrated::Multiple)]);
    assert_eq!(*notes.lock().unwrap(), ["mine: 3 puzzles", "mine: no rating for 2 puzzles"]);
    assert_eq!(shares.lock().unwrap().last(), Some(&1.0));
}

#[test]
fn generated_puzzles_are_proper_and_as_ordered() {
    let options = GenerateOptions::default().clues(30..=32).symmetry(ClueSymmetry::Rotate180).count(5);
    let mut made = Vec::new();
    tools::generate(&options, &Control::default().threads(2), |puzzles| {
        made.extend_from_slice(puzzles.cells());
        Ok(())
    })
    .unwrap();
    assert_eq!(made.len(), 5 * 81);
    for puzzle in made.chunks(81) {
        assert_eq!(solutions(puzzle).len(), 1);
        assert!((30..=32).contains(&puzzle.iter().filter(|&&digit| digit != 0).count()));
        assert!((0..81).all(|cell| (puzzle[cell] == 0) == (puzzle[80 - cell] == 0)));
    }
    let refused = tools::generate(&options.clues(16..=16), &Control::default(), |_| Ok(()));
    assert!(matches!(refused, Err(Error::Invalid(_))));
}

#[test]
fn the_steps_by_hand_and_those_of_a_solver_reach_the_solution() {
    let hard = Dataset::open("hard").unwrap();
    let puzzle = hard.iter().next().unwrap();
    let solution = solutions(puzzle.cells()).remove(0);
    let (mrv, task) = (Registry::builtin().select("mrv").unwrap(), Task::new(puzzle, Goal::FIRST, 1));
    let replay = tools::replay(&mrv, task, &Limits::default(), usize::MAX, &Control::default());
    for explanation in [tools::explain(puzzle).unwrap(), replay.unwrap()] {
        let mut board = puzzle.cells().to_vec();
        for step in &explanation.steps {
            assert!(step.remove.iter().all(|&(cell, digit)| solution[cell] != digit), "{}", step.text);
            step.undo.iter().for_each(|&cell| board[cell] = 0);
            step.place.iter().for_each(|&(cell, digit)| board[cell] = digit);
        }
        assert_eq!(board, solution);
    }
}

#[test]
fn a_replay_does_not_take_a_solver_at_its_word() {
    use dokubench::{Claim, Event, Meter, Outcome, Solver};
    /// Makes its claim, or panics if it has none.
    struct Faulty(Option<Claim>);
    impl Solver for Faulty {
        fn solve(&mut self, _: Task<'_>, _: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
            answer.copy_from_slice(&cells(SOLUTION));
            Outcome::new(self.0.expect("out of ideas"))
        }

        fn trace(
            &mut self,
            task: Task<'_>,
            meter: &mut Meter<'_>,
            answer: &mut [u8],
            _: &mut dyn FnMut(Event),
        ) -> Option<Outcome> {
            Some(self.solve(task, meter, answer))
        }
    }
    let grid: Grid = PUZZLE.parse().unwrap();
    let replay = |claim| {
        let faulty = Algorithm::new("faulty", "", move |_, _| Ok(Box::new(Faulty(claim))));
        let faulty = Registry::builtin().with(faulty).select("faulty").unwrap();
        let task = Task::new(grid.puzzle(), Goal::FIRST, 1);
        tools::replay(&faulty, task, &Limits::default(), 10, &Control::default()).map(|replay| replay.summary)
    };
    assert!(replay(Some(Claim::Solved(1))).unwrap().contains("solved it"));
    for claim in [Claim::Solved(0), Claim::NoSolution] {
        assert!(replay(Some(claim)).unwrap().contains("went wrong"), "{claim:?}");
    }
    assert!(replay(None).unwrap().contains("out of ideas"));
}

#[test]
fn a_scramble_keeps_its_solution_and_its_minimal_form() {
    let inputs = [dataset(&[PUZZLE; 100]).with_solutions(&cells(&SOLUTION.repeat(100))).unwrap().into()];
    let plain = ConvertOptions::default();
    let (scrambles, _) = converted(&inputs, plain.scramble(1, 7));
    assert_eq!(converted(&inputs, plain.scramble(1, 7)).0, scrambles);
    assert_ne!(converted(&inputs, plain.scramble(1, 8)).0, scrambles);
    assert!(scrambles.windows(2).all(|pair| pair[0] != pair[1]));
    for (puzzle, solution) in scrambles.iter().step_by(20) {
        assert_eq!(solutions(puzzle), [solution.clone().unwrap()]);
    }

    let cells: Vec<u8> = scrambles.iter().flat_map(|(puzzle, _)| puzzle.clone()).collect();
    let both = [inputs[0].clone(), Dataset::from_cells(Shape::CLASSIC, cells).unwrap().into()];
    let (forms, _) = converted(&both, plain.minlex(true));
    assert_eq!(forms, vec![(forms[0].0.clone(), None); 200]);
    assert!(scrambles.iter().all(|(puzzle, _)| forms[0].0 <= *puzzle));
    assert_eq!(converted(&both, plain.dedup(true)), (converted(&inputs, plain).0[..1].to_vec(), 199));
}

#[test]
fn a_formula_holds_of_the_solution_and_not_of_another_grid() {
    let mut text = Vec::new();
    tools::write_dimacs(PUZZLE.parse::<Grid>().unwrap().puzzle(), Encoding::Lean, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let holds = |grid: Vec<u8>| {
        let is_true = |literal: i32| {
            let variable = literal.unsigned_abs() as usize - 1;
            (usize::from(grid[variable / 9]) == variable % 9 + 1) == (literal > 0)
        };
        let mut clauses = text.lines().filter_map(|line| line.strip_suffix(" 0"));
        clauses.all(|clause| clause.split(' ').any(|literal| is_true(literal.parse().unwrap())))
    };
    assert!(holds(cells(SOLUTION)));
    assert!(!holds(cells(&SOLUTION.replacen("46", "64", 1))));
}

#[test]
fn an_audit_locates_planted_flaws() {
    let (unsolvable, reversed) = (PUZZLE.replacen("53.", "531", 1), PUZZLE.chars().rev().collect::<String>());
    assert!(solutions(&cells(&unsolvable)).is_empty());
    let train = dataset(&[&unsolvable, PUZZLE]).with_labels([None, Some("easy")]).unwrap();
    let test = dataset(&[&reversed]).with_solutions(&cells(SOLUTION)).unwrap();
    let mut found = Vec::new();
    let totals = tools::audit(
        &[train.into(), test.into()],
        &ReadOptions::new(),
        None,
        &Control::default(),
        |findings| {
            let place = |location: &tools::Location| (location.input, location.line);
            found.extend(
                findings.iter().map(|it| (place(&it.location), it.flaw, it.original.as_ref().map(place))),
            );
            Ok(())
        },
    )
    .unwrap();
    let expected = [
        ((0, 1), Flaw::NoSolution, None),
        ((1, 1), Flaw::WrongSolution, None),
        ((1, 1), Flaw::Equivalent, Some((0, 2))),
    ];
    assert_eq!(found, expected);
    assert_eq!(totals[0].clues, [((9, 30), 1), ((9, 31), 1)].into());
    assert_eq!(totals[0].labels, [("easy".to_owned(), 1)].into());
    assert_eq!((totals[0].leaks, totals[1].leaks, totals[1].flaws.len()), (0, 1, 2));
}

#[test]
fn training_gives_a_model_whose_guesses_are_as_reported() {
    let inputs = [first_of(Grade::Diabolical, 20), dataset(&[&".".repeat(81)]).into()];
    let train = |options| tools::train(&inputs, &ReadOptions::new(), options, &Control::default());
    let model = train(TrainOptions::default().rounds(2)).unwrap();
    assert_eq!((model.puzzles, model.improper), (20, 1));
    assert!(matches!(train(TrainOptions::default().keep(0)), Err(Error::Invalid(_))));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &model.json).unwrap();
    let learned = Registry::builtin().select(&format!("learned:model={}", file.path().display())).unwrap();
    let (mut solver, limits) = (learned.build(Shape::CLASSIC).unwrap(), Limits::default());
    let diabolical = Dataset::open("diabolical").unwrap();
    let guesses = diabolical.iter().take(20).map(|puzzle| {
        let task = Task::new(puzzle, Goal::UNIQUE, 0);
        solver.solve(task, &mut dokubench::Meter::new(&limits), &mut [0; 81]).guesses.unwrap()
    });
    assert_eq!(guesses.sum::<u64>() as f64 / 20.0, model.trained_guesses);
}

#[test]
fn every_long_call_ends_when_it_is_cancelled_midway() {
    let (inputs, reading) = ([first_of(Grade::Diabolical, 100)], ReadOptions::new());
    let cancelling_at = |activity: &'static str| {
        let control = Control::default().threads(1);
        control.clone().on_progress(move |now, _| {
            if now.starts_with(activity) {
                control.cancel();
            }
        })
    };
    let endless = TrainOptions::default().rounds(u32::MAX);
    let outcomes = [
        tools::grade(&inputs, &reading, &cancelling_at(""), |_, _| Ok(())),
        tools::audit(&inputs, &reading, None, &cancelling_at(""), |_| Ok(())).map(drop),
        tools::convert(&inputs, &reading, ConvertOptions::default(), &cancelling_at(""), |_| Ok(()))
            .map(drop),
        tools::train(&inputs, &reading, endless, &cancelling_at("training")).map(drop),
        tools::generate(&GenerateOptions::default().count(u64::MAX), &cancelling_at(""), |_| Ok(())),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::Cancelled))), "{outcomes:?}");
}
