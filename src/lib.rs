//! A benchmarking and research harness for Sudoku solvers.
//!
//! # Racing a solver of your own
//!
//! Implement [`Solver`], describe it with an [`Algorithm`], and add that to the [`Registry`].
//! [`main_with`] then makes your binary the whole `dokubench` command, so that
//! `cargo run --release -- run` verifies, ranks and charts your solver beside the built-in ones, and
//! `cargo run --release -- test mine` puts it through the conformance suite.
//!
//! ```no_run
//! use dokubench::{Algorithm, Claim, Meter, Outcome, Registry, Solver, Task};
//!
//! /// Fills each cell that has one candidate left, and never guesses.
//! struct Mine;
//!
//! impl Solver for Mine {
//!     fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
//!         if task.puzzle.has_conflict() {
//!             return Outcome::new(Claim::NoSolution);
//!         }
//!         answer.copy_from_slice(task.puzzle.cells());
//!         let units = |cell| task.puzzle.shape().units_of(cell);
//!         let sees = |a, b| (0..3).any(|unit| units(a)[unit] == units(b)[unit]);
//!         while let Some((cell, digit)) = (0..81).filter(|&cell| answer[cell] == 0).find_map(|cell| {
//!             let mut fits = (1..=9).filter(|&d| !(0..81).any(|c| answer[c] == d && sees(c, cell)));
//!             fits.next().filter(|_| fits.next().is_none()).map(|digit| (cell, digit))
//!         }) {
//!             // Counts a node, and ends the attempt when a limit is reached.
//!             if let Err(stop) = meter.tick() {
//!                 return Outcome::new(stop).with_nodes(meter.nodes());
//!             }
//!             answer[cell] = digit;
//!         }
//!         let claim = if answer.contains(&0) { Claim::Stuck } else { Claim::Solved(1) };
//!         Outcome::new(claim).with_nodes(meter.nodes())
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let mine = Algorithm::new("mine", "Naked singles", |_, _| Ok(Box::new(Mine)));
//!     dokubench::main_with(Registry::builtin().with(mine.node("one placement").incomplete()))
//! }
//! ```

mod algorithms;
mod base;
mod cli;
pub mod formats;
pub mod harness;
mod logic;
mod puzzle;
mod referee;
pub mod results;
mod solver;
pub mod tools;

pub use algorithms::simd::solve_many;
pub use base::control::Control;
pub use base::error::{Error, ReadError, Result, SpecError};
pub use cli::main_with;
pub use formats::Dataset;
pub use logic::{Difficulty, Rating};
pub use puzzle::{Batch, Fault, Grade, Grid, ParseGridError, Puzzle, Shape, verify};
pub use referee::Status;
pub use solver::{Algorithm, Claim, Contestant, Event, Goal, Limits, Meter, Outcome, Parameter};
pub use solver::{Registry, Settings, Solver, Stop, Task};
pub use tools::rate::{Unrated, rate};
