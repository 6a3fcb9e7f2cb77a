//! The steps that a person would take.

use super::{Frame, Highlight, Mark, Story};
use crate::base::text::counted;
use crate::logic::{Candidate, Step, Walk};
use crate::puzzle::Puzzle;
use crate::tools::rate::{Unrated, rate};

/// The human solve of a puzzle, as far as the known techniques go, or why there is none.
pub(crate) fn by_hand(puzzle: Puzzle<'_>) -> Result<Story, Unrated> {
    let difficulty = rate(puzzle)?;
    let (rating, grade) = (difficulty.rating, difficulty.rating.grade());
    let mut walk = Walk::new(puzzle).ok_or(Unrated::NoSolution)?;
    let steps: Vec<_> = walk.by_ref().collect();
    let taken = counted(steps.len() as u64, "step");
    let summary = match steps.iter().position(|step| step.rating == rating) {
        Some(hardest) => format!(
            "Solved in {taken}. Rated {rating} ({grade}), for the {} at step {}.",
            steps[hardest].technique,
            hardest + 1
        ),
        None => format!(
            "Stuck after {taken}, with {} to fill: no technique up to dynamic chains applies. Rated {rating} ({grade}).",
            counted(walk.cells().iter().filter(|&&digit| digit == 0).count() as u64, "cell")
        ),
    };
    let steps = steps.iter().map(frame).collect();
    Ok(Story { title: "By hand".to_owned(), measure: "Rating of each step", steps, summary, visits: None })
}

fn frame(step: &Step) -> Frame {
    let pattern = &step.pattern;
    let marks = |candidates: &[Candidate]| candidates.iter().copied().map(mark).collect();
    Frame {
        text: step.to_string(),
        tag: format!("{}, {}", step.technique, step.rating),
        height: step.rating.tenths().into(),
        notable: step.rating.tenths() > 15,
        place: step.placement.map(mark),
        remove: marks(&step.eliminations),
        undo: Vec::new(),
        pattern: Some(Highlight {
            cells: pattern.cells.clone(),
            units: pattern.units.iter().map(|unit| [unit.cells()[0], unit.cells()[8]]).collect(),
            on: marks(&pattern.on),
            off: marks(&pattern.off),
            links: pattern.links.iter().map(|link| (mark(link.from), mark(link.to), link.strong)).collect(),
        }),
    }
}

fn mark(candidate: Candidate) -> Mark {
    (candidate.cell, candidate.digit)
}
