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
//! use dokubench::{Algorithm, Claim, Meter, Outcome, Registry, Shape, Solver, Stop, Task};
//!
//! /// Tries each digit that no peer holds in the first blank. False at a dead end.
//! fn fill(cells: &mut [u8], meter: &mut Meter<'_>) -> Result<bool, Stop> {
//!     let Some(blank) = cells.iter().position(|&digit| digit == 0) else { return Ok(true) };
//!     let taken = Shape::CLASSIC.peers(blank).fold(0, |taken, peer| taken | 1 << cells[peer]);
//!     for digit in (1..=9).filter(|digit| taken >> digit & 1 == 0) {
//!         meter.tick()?; // Counts a node, and ends the search at a limit.
//!         cells[blank] = digit;
//!         if fill(cells, meter)? {
//!             return Ok(true);
//!         }
//!     }
//!     cells[blank] = 0;
//!     Ok(false)
//! }
//!
//! struct Mine;
//!
//! impl Solver for Mine {
//!     fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
//!         answer.copy_from_slice(task.puzzle.cells());
//!         let solved = if task.puzzle.has_conflict() { Ok(false) } else { fill(answer, meter) };
//!         let claim = solved.map_or_else(Claim::from, |solved| Claim::found(solved.into()));
//!         Outcome::new(claim).with_nodes(meter.nodes())
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let mine = Algorithm::new("mine", "Backtracking", |_, _| Ok(Box::new(Mine)));
//!     dokubench::main_with(Registry::builtin().with(mine.node("one placement").first_solution_only()))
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
pub use base::heap::CountingAllocator;
pub use cli::{main_in_python, main_with};
pub use formats::Dataset;
pub use logic::{Difficulty, Rating};
pub use puzzle::{Batch, Fault, Grade, Grid, GroupBy, ParseGridError, Puzzle, Shape, verify};
pub use referee::Status;
pub use solver::{Algorithm, Claim, Contestant, Event, Goal, Limits, Meter, Outcome, Parameter};
pub use solver::{Registry, Settings, Solver, Stop, Task};
pub use tools::rate::{Unrated, rate};
