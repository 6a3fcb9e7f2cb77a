//! The page that steps through a solve.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::steps::Explanation;
use crate::puzzle::Puzzle;
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

const DATA: &str = "/* data */";
/// More than the page of the longest replay takes.
const MOST_BYTES: u64 = 64 << 20;

/// One self-contained HTML page that steps through each explanation of `puzzle`.
///
/// It marks a solver's wrong digits if the puzzle is proved to have one solution within `limits`.
pub fn explanation_page(puzzle: Puzzle<'_>, explanations: &[Explanation], limits: &Limits) -> String {
    let data = serde_json::json!({
        "boxHeight": puzzle.shape().box_height(),
        "boxWidth": puzzle.shape().box_width(),
        "givens": puzzle.cells(),
        "marks": puzzle.marks(),
        "solution": only_solution(puzzle, limits),
        "stories": explanations,
    });
    // No text in the data can end its script element.
    template().replace(DATA, &data.to_string().replace('<', "\\u003c"))
}

/// Whether a file is such a page. One that has been edited outside its data is the user's own.
pub(crate) fn is_explanation_page(path: &Path) -> bool {
    let mut text = String::new();
    File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_string(&mut text)).is_ok()
        && template()
            .split_once(DATA)
            .is_some_and(|(head, tail)| text.starts_with(head) && text.ends_with(tail))
}

fn template() -> String {
    include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", concat!(include_str!("board.js"), include_str!("player.js")))
}

fn only_solution(puzzle: Puzzle<'_>, limits: &Limits) -> Option<Vec<u8>> {
    let mut counter = Counter::fastest(puzzle.into());
    let (solutions, answer) = counter.count(puzzle.into(), limits).next()?;
    (solutions == Solutions::One).then(|| answer.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Shape;

    #[test]
    fn a_solver_name_stays_text_on_the_page() {
        let title = "</script><b>".to_owned();
        let replay =
            Explanation { title, measure: "", steps: Vec::new(), summary: String::new(), visits: None };
        let page = explanation_page(Puzzle::new(Shape::CLASSIC, &[0; 81]), &[replay], &Limits::default());
        assert!(page.contains(r"\u003c/script>\u003cb>") && !page.contains("<b>"));
    }
}
