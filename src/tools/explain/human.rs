//! The steps that a person would take.

use super::glossary;
use super::steps::{Explanation, Highlight, Kind, Mark, Step};
use crate::base::text::counted;
use crate::logic::{self, Candidate, Difficulty, Walk};
use crate::puzzle::Puzzle;
use crate::tools::rate::{Unrated, rate};

/// The steps that a person would take, as far as the known techniques go.
///
/// ```
/// let grid: dokubench::Grid =
///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
/// let explanation = dokubench::tools::explain(grid.puzzle())?;
/// assert_eq!(explanation.steps.iter().filter_map(|step| step.place).count(), 51);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explain(puzzle: Puzzle<'_>) -> Result<Explanation, Unrated> {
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
    let steps = steps.iter().map(describe).collect();
    Ok(Explanation {
        title: "By hand".to_owned(),
        kind: Kind::Hand,
        steps,
        summary,
        visits: None,
        ending: None,
        solved: !walk.cells().contains(&0),
    })
}

fn describe(step: &logic::Step) -> Step {
    let pattern = &step.pattern;
    let marks = |candidates: &[Candidate]| candidates.iter().copied().map(mark).collect();
    Step {
        text: step.to_string(),
        difficulty: Some(Difficulty { rating: step.rating, technique: step.technique }),
        tag: format!("{}, {}", step.technique, step.rating),
        height: step.rating.tenths().into(),
        notable: step.rating.tenths() > 15,
        place: step.placement.map(mark),
        remove: marks(&step.eliminations),
        note: glossary::meaning(step.technique).to_owned(),
        pattern: Some(Highlight {
            cells: pattern.cells.clone(),
            units: pattern.units.iter().map(|unit| [unit.cells()[0], unit.cells()[8]]).collect(),
            on: marks(&pattern.on),
            off: marks(&pattern.off),
            links: pattern.links.iter().map(|link| (mark(link.from), mark(link.to), link.strong)).collect(),
        }),
        ..Step::default()
    }
}

fn mark(candidate: Candidate) -> Mark {
    (candidate.cell, candidate.digit)
}
