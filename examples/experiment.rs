//! A whole experiment from a program: `cargo run --release --example experiment`.

use std::time::Duration;

use dokubench::harness::{Experiment, Mode};
use dokubench::{Control, Dataset, Registry, Status};

fn main() -> dokubench::Result<()> {
    let experiment = Experiment::default()
        .input("easy")
        .dataset(Dataset::open("diabolical")?.named("mine"))
        .solvers(["mrv", "dlx", "simd"])
        .mode(Mode::Unique)
        .timeout(Duration::from_secs(1))
        .limit(1000)
        .scramble(true);

    // Another thread could stop the run with `control.clone().cancel()`.
    let control = Control::default().on_note(|note| eprintln!("{note}"));
    let run = experiment.run(&Registry::builtin(), &control)?;

    let summary = run.report(&control)?;
    println!("{summary}");

    let mut most_guesses = 0;
    for row in run.rows()? {
        let row = row?;
        if row.solver == "dlx" && row.attempt.status == Status::Solved {
            most_guesses = most_guesses.max(row.attempt.guesses.unwrap_or(0));
        }
    }
    println!("dlx made at most {most_guesses} guesses; the charts are in {}", run.path().display());
    Ok(())
}
