//! The placements and backtracks of a solver at work.

use super::steps::{Explanation, Step};
use crate::base::control::Control;
use crate::base::error::{Result, bail, ensure};
use crate::base::text::{counted, thousands};
use crate::puzzle::symbol;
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
    let instance = Instance::new(contestant, puzzle.shape())?;
    ensure!(
        contestant.supports(puzzle.into(), task.goal),
        Invalid,
        "solver `{name}` does not take pencil marks"
    );
    let (side, visits) = (puzzle.shape().side(), vec![0; puzzle.cells().len()]);
    let mut recorder = Recorder { side, most, visits, ..Recorder::default() };
    let limits = limits.clone().under(control);
    let Some(attempts) = instance.trace(task, &limits, &mut |event| recorder.observe(event)) else {
        bail!(Invalid, "solver `{name}` cannot show its steps; `backtrack`, `mrv` and `dlx` can");
    };
    let count = |limit| Panel::new(&limits).count(contestant, puzzle, limit, None);
    let verdict = judge(attempts.reply(puzzle.into(), 0), task.goal, count)?;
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
    Ok(recorder.into_explanation(name, &ending))
}

#[derive(Default)]
struct Recorder {
    side: usize,
    most: usize,
    steps: Vec<Step>,
    /// The steps in the whole attempt. A run of undos is one step.
    total: u64,
    dead_ends: u64,
    generations: u64,
    /// The placements that stand.
    depth: u32,
    undoing: bool,
    visits: Vec<u64>,
}

impl Recorder {
    fn observe(&mut self, event: Event) {
        let undoes = matches!(event, Event::Undo { .. });
        let begins_step = !(undoes && self.undoing);
        self.undoing = undoes;
        self.total += u64::from(begins_step);
        match event {
            Event::Place { cell, .. } => {
                self.visits[cell] += 1;
                self.depth += 1;
            }
            Event::Undo { .. } => {
                self.dead_ends += u64::from(begins_step);
                self.depth = self.depth.saturating_sub(1);
            }
            Event::Generation { .. } => self.generations += 1,
        }
        if self.total <= self.most as u64 {
            let unfinished = if begins_step { None } else { self.steps.pop() };
            self.steps.push(self.step(event, unfinished.unwrap_or_default().undo));
        }
    }

    /// The step that ends with `event`, after `undone` cells have been emptied.
    fn step(&self, event: Event, mut undone: Vec<usize>) -> Step {
        let name = |cell: usize| format!("r{}c{}", cell / self.side + 1, cell % self.side + 1);
        let tagged =
            |tag: &str, text| Step { text, tag: tag.to_owned(), height: self.depth, ..Step::default() };
        match event {
            Event::Place { cell, digit, guess } => {
                let (tag, reason) = if guess {
                    ("guess", "one of several choices")
                } else {
                    ("forced", "the only choice left")
                };
                let text = format!("{} = {}: {reason}", name(cell), char::from(symbol(digit)));
                Step { place: Some((cell, digit)), notable: guess, ..tagged(tag, text) }
            }
            Event::Undo { cell } => {
                let later = match undone.len() {
                    0 => String::new(),
                    1 => " and the digit after it".to_owned(),
                    count => format!(" and the {count} digits after it"),
                };
                undone.push(cell);
                Step {
                    undo: undone,
                    ..tagged("backtrack", format!("dead end: take back {}{later}", name(cell)))
                }
            }
            Event::Generation { best } => {
                let text = format!("the best grid has {}", counted(best.into(), "conflict"));
                Step { height: best, ..tagged("generation", text) }
            }
        }
    }

    fn into_explanation(self, name: &str, ending: &str) -> Explanation {
        let (measure, work) = if self.generations > 0 {
            ("Conflicts in the best grid", counted(self.generations, "generation"))
        } else {
            let placements = counted(self.visits.iter().sum(), "placement");
            ("Digits on the board", format!("{placements} and {}", counted(self.dead_ends, "dead end")))
        };
        let mut summary = format!("{name} {ending} after {work}.");
        if self.total > self.steps.len() as u64 {
            let (shown, total) = (thousands(self.steps.len() as u64), thousands(self.total));
            summary += &format!(" The replay shows the first {shown} of its {total} steps.");
        }
        Explanation { title: name.to_owned(), measure, steps: self.steps, summary, visits: Some(self.visits) }
    }
}
