//! Experiments that a program builds, watches and cancels.

use std::sync::{Arc, Mutex};

use dokubench::harness::Experiment;
use dokubench::results::{Run, merge};
use dokubench::{
    Algorithm, Claim, Control, Dataset, Error, Meter, Outcome, Registry, Shape, Solver, Status, Task,
};

use crate::{NO_LIMITS, Scratch};

fn untimed() -> Experiment {
    Experiment::default().timeout(None).budget(None)
}

fn nodes(run: &Run) -> Vec<(u32, Option<u64>)> {
    run.rows()
        .unwrap()
        .map(|row| row.unwrap().attempt)
        .map(|attempt| (attempt.puzzle, attempt.nodes))
        .collect()
}

#[test]
fn a_program_gets_the_rows_of_the_command_whole_or_in_shards() {
    let (scratch, registry, control) = (Scratch::new(), Registry::builtin(), Control::default());
    scratch.succeed(&format!(
        "run hard --limit 30 --solvers mrv,dlx --scramble --seed 4 {NO_LIMITS} --out command"
    ));
    let experiment = untimed().input("hard").limit(30).solvers(["mrv", "dlx"]).scramble(true).seed(4);
    experiment.clone().out(scratch.path("library")).run(&registry, &control).unwrap();
    assert_eq!(scratch.untimed_rows("library"), scratch.untimed_rows("command"));

    let shard = |index: u32| {
        experiment.clone().shard(index, 2).out(scratch.path(&index.to_string())).run(&registry, &control)
    };
    let parts = [1, 2].map(|index| shard(index).unwrap().path().to_owned());
    let merged = merge(&parts, scratch.path("merged"), false, &control).unwrap();
    assert_eq!(nodes(&merged), nodes(&Run::open(scratch.path("command")).unwrap()));
    assert!(matches!(shard(3), Err(Error::Invalid(_))));
    assert!(matches!(shard(1), Err(Error::WouldOverwrite(_))));
}

#[test]
fn an_array_is_a_dataset_and_the_folder_repeats_its_run() {
    let scratch = Scratch::new();
    let cells = [[1, 0, 0, 4, 0, 0, 1, 0, 0, 3, 0, 0, 4, 0, 0, 3], [1; 16]].concat();
    let dataset = Dataset::from_cells(Shape::with_side(4).unwrap(), cells).unwrap().named("../mine");
    let experiment = untimed().dataset(dataset).solvers(["dlx"]).out(scratch.path("r"));
    let run = experiment.run(&Registry::builtin(), &Control::default()).unwrap();
    let mut statuses: Vec<_> =
        run.rows().unwrap().map(|row| row.unwrap().attempt).map(|it| (it.puzzle, it.status)).collect();
    statuses.sort();
    assert_eq!(statuses, [(1, Status::Solved), (2, Status::NoSolution)]);
    assert!(experiment.resume(true).run(&Registry::builtin(), &Control::default()).unwrap().is_finished());
    scratch.succeed("run --config r/experiment.toml --out again");
    assert_eq!(scratch.untimed_rows("again"), scratch.untimed_rows("r"));
    assert!(!scratch.path("r/mine.csv").exists());
}

/// Searches until it is stopped.
struct Endless;

impl Solver for Endless {
    fn solve(&mut self, _: Task<'_>, meter: &mut Meter<'_>, _: &mut [u8]) -> Outcome {
        Outcome::new(
            std::iter::repeat_with(|| meter.tick()).find_map(Result::err).map_or(Claim::Stuck, Claim::from),
        )
    }
}

#[test]
fn a_run_shows_progress_is_cancelled_and_then_resumed() {
    let (scratch, notes) = (Scratch::new(), Arc::new(Mutex::new(Vec::new())));
    let (handle, heard) = (Control::default(), notes.clone());
    let control = handle
        .clone()
        .on_note(move |note| heard.lock().unwrap().push(note.to_owned()))
        .on_progress(move |activity, _| {
            if activity == "mine on easy" {
                handle.cancel();
            }
        });
    let endless = Registry::builtin().with(Algorithm::new("mine", "", |_, _| Ok(Box::new(Endless))));
    let experiment = untimed().input("easy").limit(5).solvers(["mine"]).out(scratch.path("r"));
    let run = experiment.run(&endless, &control).unwrap();
    assert!(!run.is_finished() && nodes(&run).is_empty());
    assert!(notes.lock().unwrap()[0].contains("10,000 puzzles"));
    assert!(matches!(
        experiment.clone().out(scratch.path("late")).run(&endless, &control),
        Err(Error::Cancelled)
    ));

    let dlx = |_: &_, shape| Ok(Registry::builtin().select("dlx").unwrap().build(shape).unwrap());
    let mended = Registry::builtin().with(Algorithm::new("mine", "", dlx));
    let run = Experiment::default().out(run.path()).resume(true).run(&mended, &Control::default()).unwrap();
    assert!(run.is_finished() && nodes(&run).len() == 5);
}
