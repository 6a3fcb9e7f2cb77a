//! A solve told step by step: a person's ([`by_hand`]) or a solver's ([`replay()`]), as text or as a
//! page.

mod human;
mod replay;

use std::fmt;

use serde::Serialize;

pub(crate) use human::by_hand;
pub(crate) use replay::replay;

use crate::puzzle::Puzzle;

/// A cell from 0, and a digit from 1.
type Mark = (usize, u8);

/// One solve. It displays as its numbered steps, then its summary.
#[derive(Debug, Serialize)]
pub(crate) struct Story {
    title: String,
    /// What the height of each step on the timeline measures.
    measure: &'static str,
    steps: Vec<Frame>,
    /// How it ended.
    pub(crate) summary: String,
    /// For a solver, how often each cell was filled in the whole search, past the last step kept.
    visits: Option<Vec<u64>>,
}

/// One step, and how to draw it.
#[derive(Debug, Default, Serialize)]
struct Frame {
    text: String,
    /// The technique and its rating, or the kind of move.
    tag: String,
    height: u32,
    /// Worth stopping at: harder than a single, or a guess.
    notable: bool,
    place: Option<Mark>,
    /// Candidates removed.
    remove: Vec<Mark>,
    /// Cells emptied again.
    undo: Vec<usize>,
    pattern: Option<Highlight>,
}

/// What to draw to show why a human step holds.
#[derive(Debug, Serialize)]
struct Highlight {
    cells: Vec<usize>,
    /// The first and last cell of each unit.
    units: Vec<[usize; 2]>,
    on: Vec<Mark>,
    off: Vec<Mark>,
    /// From, to, and whether the link is strong.
    links: Vec<(Mark, Mark, bool)>,
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.steps.len().to_string().len();
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:>width$}. {}  [{}]", step.text, step.tag)?;
        }
        writeln!(f, "{}", self.summary)
    }
}

/// One self-contained HTML page that steps through each story. `solution`, if it is the only one,
/// lets the page mark a solver's wrong digits.
pub(crate) fn page(puzzle: Puzzle<'_>, solution: Option<&[u8]>, stories: &[Story]) -> String {
    let data = serde_json::json!({
        "boxHeight": puzzle.shape().box_height(),
        "boxWidth": puzzle.shape().box_width(),
        "givens": puzzle.cells(),
        "marks": puzzle.marks(),
        "solution": solution,
        "stories": stories,
    });
    // No text in the data can end its script element.
    let data = data.to_string().replace('<', "\\u003c");
    include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", concat!(include_str!("board.js"), include_str!("player.js")))
        .replace("/* data */", &data)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Shape;

    #[test]
    fn a_solver_name_stays_text_on_the_page() {
        let title = "</script><b>".to_owned();
        let story = Story { title, measure: "", steps: Vec::new(), summary: String::new(), visits: None };
        let page = page(Puzzle::new(Shape::CLASSIC, &[0; 81]), None, &[story]);
        assert!(page.contains(r"\u003c/script>\u003cb>") && !page.contains("<b>"));
    }
}
