//! Each solver's worst puzzles: the board, what happened, and the command that replays it.

use serde::Serialize;

use super::wording::{self, group_name, printable};
use crate::base::text::{counted, readable_time, thousands};
use crate::puzzle::{Grid, Puzzle, symbol};
use crate::results::folder::{Board, Manifest, Mode, SolverInfo, Worst};
use crate::results::stats::Summary;

#[derive(Debug, Serialize)]
pub(super) struct Case {
    place: String,
    outcome: String,
    /// As SVG. `None`, like the command, where the run stopped before it could store the grid.
    board: Option<String>,
    command: Option<String>,
}

pub(super) fn cases(summary: &Summary, solver: usize, boards: &[Board]) -> Vec<Case> {
    let manifest = &summary.manifest;
    let case = |worst: &Worst| {
        let stored = boards.iter().find(|board| {
            (board.group, board.puzzle, board.repeat) == (worst.group, worst.puzzle, worst.repeat)
        });
        let grid = stored.and_then(|board| board.grid.parse::<Grid>().ok());
        let puzzle =
            grid.as_ref().map(Grid::puzzle).map(|puzzle| match manifest.groups[worst.group].tall_boxes {
                true => Puzzle::new(puzzle.shape().transposed(), puzzle.cells()),
                false => puzzle,
            });
        let round =
            if manifest.settings.repeats > 1 { format!(", round {}", worst.repeat) } else { String::new() };
        let figures = [
            Some(wording::status(worst.status)),
            worst.time_ns.map(|time| readable_time(time as f64)),
            worst.nodes.map(|nodes| counted(nodes, "node")),
        ];
        Case {
            place: format!(
                "{}, puzzle {}{round}",
                group_name(manifest, worst.group),
                thousands(worst.puzzle.into())
            ),
            outcome: figures.into_iter().flatten().collect::<Vec<_>>().join(", "),
            board: puzzle.map(board),
            command: puzzle.map(|puzzle| replay(manifest, &manifest.solvers[solver], puzzle, worst.repeat)),
        }
    };
    summary.worst[solver].iter().map(case).collect()
}

/// Seeds derive from the grid as it was attempted, so the last round of this command is the attempt.
fn replay(manifest: &Manifest, solver: &SolverInfo, puzzle: Puzzle<'_>, repeat: u32) -> String {
    let settings = &manifest.settings;
    let mut words = vec!["dokubench".to_owned(), "run".to_owned(), puzzle.to_string()];
    let mut flag = |name: &str, value: &dyn ToString| words.extend([name.to_owned(), value.to_string()]);
    if let Some(program) = &solver.external {
        flag("--external", &format_args!("{}={}", solver.stored_label(), program.command));
        flag("--external-mode", &program.mode);
    }
    flag("--solvers", &if solver.external.is_some() { solver.stored_label() } else { &solver.spec });
    flag("--seed", &settings.seed);
    flag("--repeats", &repeat);
    flag("--timeout", &settings.timeout);
    if settings.node_limit.0.is_some() {
        flag("--node-limit", &settings.node_limit);
    }
    if repeat > 1 {
        flag("--budget", &"none");
    }
    if puzzle.shape().is_tall() {
        flag("--boxes", &format_args!("{}x{}", puzzle.shape().box_height(), puzzle.shape().box_width()));
    }
    if settings.mode == Mode::Unique {
        flag("--mode", &"unique");
    }
    words.extend(solver.external.iter().flat_map(|program| program.flags.clone()));
    command_line(&words)
}

/// The words as a POSIX shell must be given them.
pub(super) fn command_line(words: &[String]) -> String {
    let words = Vec::from_iter(words.iter().map(|word| printable(word)));
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// The page's style sheet gives the lines and symbols their look. A cell is 10 units wide.
fn board(puzzle: Puzzle<'_>) -> String {
    let (shape, side) = (puzzle.shape(), puzzle.shape().side());
    let length = 10 * side;
    let lines = |rows: usize, columns: usize| -> String {
        let across = (0..=side).step_by(rows).map(|row| format!("M0 {}h{length}", 10 * row));
        across
            .chain((0..=side).step_by(columns).map(|column| format!("M{} 0v{length}", 10 * column)))
            .collect()
    };
    let mut svg = format!(
        "<svg class=\"board\" viewBox=\"-1 -1 {0} {0}\" role=\"img\" aria-label=\"A {shape} puzzle\">\
         <path class=\"cells\" d=\"{1}\"/><path class=\"boxes\" d=\"{2}\"/>",
        length + 2,
        lines(1, 1),
        lines(shape.box_height(), shape.box_width())
    );
    for (cell, &digit) in puzzle.cells().iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        let (x, y) = (10 * (cell % side) + 5, 10 * (cell / side) + 7);
        svg += &format!("<text x=\"{x}\" y=\"{y}.4\">{}</text>", char::from(symbol(digit)));
    }
    svg + "</svg>"
}
