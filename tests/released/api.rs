//! A program written against release 0.1.0, which uses every item that was public in it.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use dokubench::{
    Algorithm, Batch, Claim, Contestant, Dataset, Difficulty, Event, Fault, Goal, Grid, Limits, Meter,
    Outcome, Parameter, ParseGridError, Puzzle, Rating, ReadError, Registry, Settings, Shape, Solver,
    SpecError, Stop, Task, Unrated, main_with, rate, solve_many, verify,
};

use crate::common::{PUZZLE, SOLUTION};

/// Hands its work to `dlx`, and overrides every method of the trait.
struct Relay(Box<dyn Solver>);

impl Solver for Relay {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        let Task { puzzle, goal, seed, .. } = task;
        self.0.solve(Task::new(puzzle, goal, seed), meter, answer)
    }

    fn solve_batch(
        &mut self,
        puzzles: Batch<'_>,
        goal: Goal,
        seeds: &[u64],
        limits: &Limits,
        answers: &mut [u8],
        outcomes: &mut [Outcome],
    ) {
        self.0.solve_batch(puzzles, goal, seeds, limits, answers, outcomes);
    }

    fn trace(
        &mut self,
        task: Task<'_>,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        observe: &mut dyn FnMut(Event),
    ) -> Option<Outcome> {
        observe(Event::Generation { best: 0 });
        self.0.trace(task, meter, answer, observe)
    }
}

fn relay() -> Contestant {
    let build = |settings: &Settings, shape: Shape| -> Result<Box<dyn Solver>, String> {
        let chosen =
            (settings.flag("on"), settings.integer("size"), settings.real("rate"), settings.text("way"));
        assert_eq!(chosen, (true, 3, 0.5, "b"));
        let inner = Registry::builtin().select(settings.text("inner")).and_then(|inner| inner.build(shape));
        Ok(Box::new(Relay(inner.map_err(|error: SpecError| error.to_string())?)))
    };
    let algorithm = Algorithm::new("relay", "Asks another solver", build)
        .node("one placement")
        .parameter(Parameter::flag("on", true, "a flag"))
        .parameter(Parameter::integer("size", 1, 1..=9, "a whole number"))
        .parameter(Parameter::real("rate", 0.5, 0.0..=1.0, "a real number"))
        .parameter(Parameter::choice("way", &["a", "b"], "a word"))
        .parameter(Parameter::text("inner", "dlx", "any text"))
        .incomplete()
        .first_solution_only()
        .stochastic()
        .batched()
        .any_size()
        .pencil_marks();
    let registry = Registry::builtin().with(algorithm);
    assert_eq!(registry.names().last(), Some("relay"));
    registry.select("relay:size=3:way=b").unwrap()
}

#[test]
fn solvers_are_described_built_and_called() {
    let _: fn(Registry) -> ExitCode = main_with;
    let (grid, limits) = (PUZZLE.parse::<Grid>().unwrap(), Limits::default());
    let (mut solver, mut answer) = (relay().build(Shape::CLASSIC).unwrap(), [0; 81]);
    let task = Task::new(grid.puzzle(), Goal::UNIQUE, 1);
    let Outcome { claim, nodes, guesses, trials, space_log10, .. } =
        solver.solve(task, &mut Meter::new(&limits), &mut answer);
    assert_eq!(
        (claim, nodes, guesses, trials, space_log10),
        (Claim::Solved(1), Some(51), Some(0), Some(0), None)
    );
    assert_eq!(Grid::from_cells(answer).unwrap().to_string(), SOLUTION);

    let mut outcomes = [Outcome::default()];
    solver.solve_batch(grid.puzzle().into(), Goal::count(5), &[1], &limits, &mut answer, &mut outcomes);
    assert_eq!(outcomes[0].claim, Claim::found(1));

    let (task, mut filled) = (Task::new(grid.puzzle(), Goal::FIRST, 1), 0);
    solver.trace(task, &mut Meter::new(&limits), &mut answer, &mut |event| match event {
        Event::Place { cell, digit, guess } => filled += i32::from(cell < 81 && digit > 0 && !guess),
        Event::Undo { cell: _ } => filled -= 1,
        _ => {}
    });
    assert_eq!(filled, 51);
}

#[test]
fn limits_meters_and_outcomes_keep_their_meaning() {
    let mut limits = Limits::new(Some(Duration::from_secs(600)), None);
    limits.nodes = Some(1);
    let mut meter = Meter::new(&limits);
    assert_eq!([meter.tick(), meter.check_clock(), meter.tick()], [Ok(()), Ok(()), Err(Stop::NodeLimit)]);
    assert_eq!((meter.nodes(), meter.limits().timeout), (1, Some(Duration::from_secs(600))));
    assert_eq!([Goal::FIRST, Goal::UNIQUE, Goal::count(0)].map(Goal::limit), [1, 2, 1]);
    let outcome = Outcome::new(Stop::Timeout).with_nodes(3).with_guesses(2).with_trials(1);
    assert_eq!((outcome.claim, outcome.nodes), (Claim::Stopped(Stop::Timeout), Some(3)));
    assert_eq!([Claim::found(0), Claim::default()], [Claim::NoSolution, Claim::Stuck]);
    assert!(![Claim::Crashed, Claim::Unsupported].contains(&Claim::from(Stop::Cancelled)));
}

#[test]
fn puzzles_are_read_checked_solved_and_rated() {
    let dataset = Dataset::from_bytes(format!("{PUZZLE}\n{PUZZLE}\n{PUZZLE}\n")).unwrap();
    let batches: Vec<Batch<'_>> = dataset.batches().collect();
    let [batch] = batches[..] else { panic!("one size is one batch") };
    assert_eq!((dataset.len(), batch.len(), batch.is_empty(), batch.cells().len()), (3, 3, false, 243));
    assert_eq!(batch.chunks(2).map(|part| part.iter().len()).collect::<Vec<_>>(), [2, 1]);
    assert_eq!(Dataset::open("easy").unwrap().batches().map(Batch::len).collect::<Vec<_>>(), [10_000]);
    let error: ReadError = Dataset::open(std::path::Path::new("absent.txt")).unwrap_err();
    assert!(error.to_string().starts_with("absent.txt: "));

    let puzzle: Puzzle<'_> = dataset.iter().next().unwrap();
    assert_eq!((puzzle.shape(), puzzle.clues(), puzzle.marks()), (batch.shape(), 30, None));
    assert!(!puzzle.has_conflict() && puzzle.to_string() == PUZZLE);
    let solution = solve_many(&[puzzle.cells().try_into().unwrap()])[0].unwrap();
    let verdicts = [solution, [0; 81], [1; 81]].map(|answer| verify(puzzle, &answer));
    assert_eq!(verdicts, [Ok(()), Err(Fault::Incomplete), Err(Fault::ChangedClue)]);
    assert_eq!(verify(Grid::from_cells([0; 16]).unwrap().puzzle(), &[1; 16]), Err(Fault::Repeat));
    assert_eq!(Grid::from_cells([0; 5]), Err(ParseGridError::Length(5)));
    assert_eq!(Grid::from_cells([9; 16]), Err(ParseGridError::Cell(1)));

    let Difficulty { rating, technique, .. } = rate(puzzle).unwrap();
    assert_eq!((rating.tenths(), rating.is_exact(), technique), (12, true, "hidden single"));
    assert_eq!("1.2".parse::<Rating>().map_err(|cause: String| cause), Ok(rating));
    let unrated = [&solution[..], &[1; 81], &[0; 81], &[0; 16]]
        .map(|cells| rate(Grid::from_cells(cells).unwrap().puzzle()).unwrap_err());
    assert_eq!(unrated, [Unrated::Full, Unrated::NoSolution, Unrated::Multiple, Unrated::Size]);

    const UNITS: [usize; 3] = Shape::CLASSIC.units_of(80);
    let six = Shape::with_side(6).unwrap();
    assert_eq!((UNITS, six.side(), six.cells(), six.box_height(), six.box_width()), ([8; 3], 6, 36, 2, 3));
}

/// Compiles only while each type keeps the traits that it had.
const _: () = {
    const fn shared<T: Clone + Debug + Send + Sync + Unpin>() {}
    const fn data<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    const fn value<T: Copy + PartialEq + Debug + Send + Sync + UnwindSafe>() {}
    const fn key<T: Eq + Hash + Display>() {}
    const fn error<T: Error + Clone + Eq + Send + Sync + UnwindSafe + 'static>() {}
    const fn ordered<T: Ord>() {}
    let _ = [shared::<Algorithm>, shared::<Registry>, shared::<Contestant>];
    let _ = [data::<Dataset>, data::<Grid>, data::<Limits>, data::<Parameter>, data::<Settings>];
    let _ = [data::<Batch<'static>>, data::<Task<'static>>];
    let _ = [value::<Claim>, value::<Outcome>, value::<Goal>, value::<Stop>, value::<Event>, value::<Shape>];
    let _ =
        [value::<Puzzle<'static>>, value::<Difficulty>, value::<Rating>, value::<Fault>, value::<Unrated>];
    let _ = [key::<Shape>, key::<Grid>, key::<Rating>, ordered::<Rating>];
    let _ =
        [error::<ReadError>, error::<SpecError>, error::<ParseGridError>, error::<Fault>, error::<Unrated>];
};
