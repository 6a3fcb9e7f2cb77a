//! A solver of your own, with the whole command line around it. Try
//! `cargo run --release --example my_solver -- run --solvers mine,backtrack,dlx`.

use std::process::ExitCode;

use dokubench::{Algorithm, Claim, Meter, Outcome, Registry, Shape, Solver, Stop, Task};

/// Backtracking that tries the high digits first.
struct Countdown;

impl Solver for Countdown {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        answer.copy_from_slice(task.puzzle.cells());
        let solved = if task.puzzle.has_conflict() { Ok(false) } else { fill(answer, meter) };
        let claim = solved.map_or_else(Claim::from, |solved| Claim::found(solved.into()));
        Outcome::new(claim).with_nodes(meter.nodes())
    }
}

fn fill(cells: &mut [u8], meter: &mut Meter<'_>) -> Result<bool, Stop> {
    let Some(blank) = cells.iter().position(|&digit| digit == 0) else { return Ok(true) };
    let used = Shape::CLASSIC.peers(blank).fold(0u16, |used, peer| used | 1 << cells[peer]);
    for digit in (1..=9).rev().filter(|digit| used >> digit & 1 == 0) {
        // Counts a node, and ends the search when a limit is reached.
        meter.tick()?;
        cells[blank] = digit;
        if fill(cells, meter)? {
            return Ok(true);
        }
    }
    cells[blank] = 0;
    Ok(false)
}

fn main() -> ExitCode {
    let mine = Algorithm::new("mine", "Backtracking, high digits first", |_, _| Ok(Box::new(Countdown)))
        .node("one placement")
        .first_solution_only();
    dokubench::main_with(Registry::builtin().with(mine))
}
