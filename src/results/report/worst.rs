//! Each solver's worst puzzles: the board, what happened, and the command that replays it.

use serde::Serialize;

use super::board::board;
use super::wording::{self, group_name, printable};
use crate::base::text::{counted, readable_time, thousands};
use crate::puzzle::{Grid, Puzzle};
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
            board: puzzle.map(|puzzle| board(puzzle.shape(), puzzle.cells(), |_| "")),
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
        let is_hosted = ["library", "python"].contains(&&*program.mode);
        let kind = if is_hosted { &program.mode } else { "external" };
        flag(&format!("--{kind}"), &format_args!("{}={}", solver.stored_label(), program.command));
        if !is_hosted {
            flag("--external-mode", &program.mode);
        }
    }
    flag("--solvers", &if solver.external.is_some() { solver.stored_label() } else { &solver.spec });
    flag("--seed", &settings.seed);
    flag("--repeats", &repeat);
    flag("--timeout", &settings.timeout);
    if settings.node_limit.0.is_some() {
        flag("--node-limit", &settings.node_limit);
    }
    if let Some(limit) = settings.memory_limit.0.filter(|_| solver.external.is_some()) {
        flag("--memory-limit", &limit.0);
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
