//! `run`, `solve`, `test` and `hunt` judge a claim alike, and believe none unchecked.

use std::time::Duration;

use dokubench::harness::{Experiment, Mode};
use dokubench::tools::{self, GenerateOptions, HuntOptions, SolveOptions};
use dokubench::{
    Algorithm, Claim, Contestant, Control, Dataset, Meter, Outcome, Registry, Shape, Solver, Status, Task,
};

use crate::Scratch;
use crate::common::PUZZLE;

type Lie = fn(&mut [u8]) -> Claim;

/// Solves a 9x9 puzzle, and then says what its lie says.
struct Liar(Box<dyn Solver>, Lie);

impl Solver for Liar {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        if task.puzzle.shape() == Shape::CLASSIC {
            self.0.solve(task, meter, answer);
        }
        Outcome::new((self.1)(answer)).with_nodes(meter.nodes())
    }
}

fn with_liar(lie: Lie, declare: fn(Algorithm) -> Algorithm) -> (Registry, Contestant) {
    let sound = || Registry::builtin().select("dlx").unwrap().build(Shape::CLASSIC).unwrap();
    let registry = Registry::builtin()
        .with(declare(Algorithm::new("liar", "", move |_, _| Ok(Box::new(Liar(sound(), lie))))));
    let liar = registry.select("liar").unwrap();
    (registry, liar)
}

fn run(experiment: Experiment, registry: &Registry) -> Vec<Status> {
    let scratch = Scratch::new();
    let run = experiment.solvers(["liar"]).out(scratch.path("r")).run(registry, &Control::default()).unwrap();
    run.rows().unwrap().map(|row| row.unwrap().attempt.status).collect()
}

fn solve(dataset: &Dataset, options: SolveOptions) -> Vec<Status> {
    let mut statuses = Vec::new();
    tools::solve_all([dataset.clone()], &options, &Control::default(), |answers| {
        statuses.extend(answers.iter().map(|answer| answer.status));
        Ok(())
    })
    .unwrap();
    statuses
}

#[test]
fn every_command_gives_a_lie_the_same_verdict() {
    let (dataset, control) = (Dataset::from_bytes(PUZZLE).unwrap(), Control::default());
    let lies: [(Lie, Status); 6] = [
        (|_| Claim::Solved(0), Status::Wrong),
        (|_| Claim::Solved(2), Status::Wrong),
        (|_| Claim::Solved(u64::MAX), Status::Wrong),
        (|_| Claim::NoSolution, Status::Wrong),
        (
            |answer| {
                answer.swap(2, 3);
                Claim::Solved(1)
            },
            Status::Wrong,
        ),
        (|_| panic!("broken"), Status::Crashed),
    ];
    for (lie, expected) in lies {
        let (registry, liar) = with_liar(lie, |plain| plain);
        for (mode, limit) in [(Mode::First, 1), (Mode::Unique, 2)] {
            let experiment = Experiment::default().dataset(dataset.clone()).mode(mode);
            assert_eq!(run(experiment, &registry), [expected]);
            assert_eq!(
                solve(&dataset, SolveOptions::default().solver(liar.clone()).count(limit)),
                [expected]
            );
            let options = HuntOptions::default().input(dataset.clone()).rounds(1).unique(limit == 2);
            assert!(tools::hunt(&liar, &options, &control).unwrap().fault.is_some());
        }
        assert!(!tools::conformance(&liar, None, 1, &control).unwrap().passed());
    }
}

/// Solvable 25x25 puzzles, with the share of givens at which they are hardest.
fn hard_large_puzzles(count: u64) -> Dataset {
    let (shape, mut cells) = (Shape::with_side(25).unwrap(), Vec::new());
    let options = GenerateOptions::default().size(25).givens(45.0).count(count);
    tools::generate(&options, &Control::default(), |puzzles| {
        cells.extend(puzzles.cells());
        Ok(())
    })
    .unwrap();
    Dataset::from_cells(shape, cells).unwrap()
}

#[test]
fn no_solution_is_never_believed_of_a_puzzle_that_is_hard_to_check() {
    let (_, liar) = with_liar(|_| Claim::NoSolution, Algorithm::any_size);
    let options = SolveOptions::default().solver(liar).timeout(Duration::from_millis(1));
    let statuses = solve(&hard_large_puzzles(4), options);
    assert!(
        statuses.iter().all(|status| matches!(status, Status::Wrong | Status::Unconfirmed)),
        "{statuses:?}"
    );
}

#[test]
fn checking_stops_with_the_budget() {
    let (registry, _) = with_liar(|_| Claim::NoSolution, Algorithm::any_size);
    let experiment = Experiment::default().dataset(hard_large_puzzles(40)).threads(1).timeout(None);
    // The liar's own time would allow all 40.
    let statuses = run(experiment.budget(Duration::from_millis(2)), &registry);
    assert!(statuses.len() < 40 && statuses.contains(&Status::Unconfirmed), "{statuses:?}");
    assert!(!statuses.contains(&Status::NoSolution));
}

#[test]
fn a_fault_spoils_only_its_own_puzzle_and_is_placed() {
    let (_, liar) = with_liar(
        |answer| if answer[0] == 5 { panic!("a five") } else { Claim::Solved(1) },
        Algorithm::batched,
    );
    let other = PUZZLE.replace('5', "x").replace('3', "5").replace('x', "3");
    let dataset = Dataset::from_bytes([&*other, PUZZLE, &other].join("\n")).unwrap();
    assert_eq!(
        solve(&dataset, SolveOptions::default().solver(liar.clone())),
        [Status::Solved, Status::Crashed, Status::Solved]
    );
    let (sender, notes) = std::sync::mpsc::channel();
    let control = Control::default().on_note(move |note| sender.send(note.to_owned()).unwrap());
    tools::solve_all([dataset], &SolveOptions::default().solver(liar), &control, |_| Ok(())).unwrap();
    assert!(notes.try_iter().any(|note| note.contains(":2: ") && note.ends_with("a five")));
}
