//! The placements and backtracks of a solver at work.

use std::mem::take;

use super::dead_end;
use super::steps::{Explanation, Kind, Mark, Step, cell_name};
use crate::base::control::Control;
use crate::base::error::{Result, bail, ensure};
use crate::base::text::{counted, thousands};
use crate::puzzle::{Puzzle, symbol};
use crate::referee::{Instance, Panel, Status, judge};
use crate::solver::{Contestant, Event, Limits, Task};

/// The first `most` steps of a solver's attempt. The attempt runs on, within `limits`, for its totals.
/// Its claim is checked as in a run.
pub fn replay(
    contestant: &Contestant,
    task: Task<'_>,
    limits: &Limits,
    most: usize,
    control: &Control,
) -> Result<Explanation> {
    let (puzzle, name) = (task.puzzle, &contestant.label);
    let instance = Instance::new(contestant, puzzle.shape())?.showing_best_grids();
    ensure!(
        contestant.supports(puzzle.into(), task.goal),
        Invalid,
        "solver `{name}` does not take pencil marks"
    );
    let mut recorder = Recorder::new(puzzle, most);
    let limits = limits.clone().under(control);
    let Some(attempts) = instance.trace(task, &limits, &mut |event| recorder.observe(event)) else {
        bail!(Invalid, "solver `{name}` cannot show its steps; `backtrack`, `mrv` and `dlx` can");
    };
    let count = |limit| Panel::new(&limits).count(contestant, puzzle, limit, None);
    let verdict = judge(&attempts.reply(puzzle.into(), 0), task.goal, count)?;
    control.check_cancelled()?;
    let ending = match (verdict.status, verdict.fault) {
        (_, Some(fault)) => format!("went wrong ({fault})"),
        (Status::Solved | Status::Multiple, _) => "solved it".to_owned(),
        (Status::NoSolution, _) => "found no solution".to_owned(),
        (Status::Unconfirmed, _) => "made a claim that could not be confirmed".to_owned(),
        (Status::Timeout, _) => "ran out of time".to_owned(),
        (Status::NodeLimit, _) => "ran out of nodes".to_owned(),
        _ => "gave up".to_owned(),
    };
    let solved = matches!(verdict.status, Status::Solved | Status::Multiple);
    Ok(recorder.into_explanation(name, &ending, solved.then_some(attempts.answers)))
}

struct Recorder<'a> {
    puzzle: Puzzle<'a>,
    most: u64,
    steps: Vec<Step>,
    /// The steps in the whole attempt. A run of undos is one step.
    total: u64,
    dead_ends: u64,
    generations: u64,
    /// The placements that stand.
    depth: u32,
    undoing: bool,
    visits: Vec<u64>,
    board: Vec<u8>,
    /// What the generation under way has changed on the board.
    changes: Vec<Mark>,
}

impl<'a> Recorder<'a> {
    fn new(puzzle: Puzzle<'a>, most: usize) -> Self {
        Self {
            puzzle,
            most: most as u64,
            steps: Vec::new(),
            total: 0,
            dead_ends: 0,
            generations: 0,
            depth: 0,
            undoing: false,
            visits: vec![0; puzzle.cells().len()],
            board: puzzle.cells().to_vec(),
            changes: Vec::new(),
        }
    }

    fn observe(&mut self, event: Event) {
        match event {
            Event::Place { cell, digit, guess } => self.place(cell, digit, guess),
            Event::Undo { cell } => self.undo(cell),
            Event::Best { cell, digit } if self.board[cell] != digit => {
                self.board[cell] = digit;
                self.changes.push((cell, digit));
            }
            Event::Best { .. } => {}
            Event::Generation { best } => self.generation(best),
        }
        self.undoing = matches!(event, Event::Undo { .. });
    }

    /// Counts a step, and says whether to keep it.
    fn begin_step(&mut self) -> bool {
        self.total += 1;
        self.total <= self.most
    }

    fn place(&mut self, cell: usize, digit: u8, guess: bool) {
        self.board[cell] = digit;
        self.visits[cell] += 1;
        self.depth += 1;
        if self.begin_step() {
            let (tag, reason) =
                if guess { ("guess", "one of several choices") } else { ("forced", "the only choice left") };
            let name = cell_name(cell, self.puzzle.shape().side());
            self.steps.push(Step {
                text: format!("{name} = {}: {reason}", char::from(symbol(digit))),
                tag: tag.to_owned(),
                height: self.depth,
                place: Some((cell, digit)),
                notable: guess,
                ..Step::default()
            });
        }
    }

    fn undo(&mut self, cell: usize) {
        self.dead_ends += u64::from(!self.undoing);
        if !self.undoing && self.begin_step() {
            let (blocked, note) = dead_end::cause(self.puzzle, &self.board);
            self.steps.push(Step { tag: "backtrack".to_owned(), note, blocked, ..Step::default() });
        }
        self.board[cell] = 0;
        self.depth = self.depth.saturating_sub(1);
        if let Some(step) = self.steps.last_mut().filter(|_| self.total <= self.most) {
            let later = match step.undo.len() {
                0 => String::new(),
                1 => " and the digit after it".to_owned(),
                count => format!(" and the {count} digits after it"),
            };
            step.text = format!("dead end: take back {}{later}", cell_name(cell, self.puzzle.shape().side()));
            step.height = self.depth;
            step.undo.push(cell);
        }
    }

    fn generation(&mut self, best: u32) {
        self.generations += 1;
        let changes = take(&mut self.changes);
        if self.begin_step() {
            let text = format!("the best grid has {}", counted(best.into(), "conflict"));
            self.steps.push(Step {
                text,
                tag: "generation".to_owned(),
                height: best,
                changes,
                ..Step::default()
            });
        }
    }

    fn into_explanation(self, name: &str, ending: &str, solution: Option<Vec<u8>>) -> Explanation {
        let (kind, work) = if self.generations > 0 {
            (Kind::Evolution, counted(self.generations, "generation"))
        } else {
            let placements = counted(self.visits.iter().sum(), "placement");
            (Kind::Search, format!("{placements} and {}", counted(self.dead_ends, "dead end")))
        };
        let mut summary = format!("{name} {ending} after {work}.");
        if self.total > self.most {
            let (shown, total) = (thousands(self.most), thousands(self.total));
            summary += &format!(" The replay shows the first {shown} of its {total} steps.");
        }
        Explanation {
            title: name.to_owned(),
            kind,
            steps: self.steps,
            summary,
            visits: Some(self.visits),
            solved: solution.is_some(),
            ending: solution.or(Some(self.board)),
        }
    }
}
