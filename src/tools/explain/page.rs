//! The page that steps through a solve.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::steps::Explanation;
use crate::base::random::hash_bytes;
use crate::puzzle::Puzzle;
use crate::referee::count::{Counter, Solutions};
use crate::solver::Limits;

const DATA_BEGINS: &str = r#"<script id="data" type="application/json">"#;
const LAST_LINE: &str = "<!-- checksum ";
/// The pages of release 0.1.0 have this checksum, but do not state it.
const FIRST_CHECKSUM: &str = "cc333ec2a2a6c8f7";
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
    let page = include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", concat!(include_str!("board.js"), include_str!("player.js")))
        // No text in the data can end its script element.
        .replace("/* data */", &data.to_string().replace('<', "\\u003c"));
    format!("{page}{LAST_LINE}{} -->\n", checksum(&page).unwrap_or_default())
}

/// Whether a file is such a page, of any release. One that has been edited outside its data is the
/// user's own.
pub(crate) fn is_explanation_page(path: &Path) -> bool {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_string(&mut text));
    let stated = text.strip_suffix(" -->\n").and_then(|text| text.rsplit_once(LAST_LINE));
    let (page, stated) = stated.unwrap_or((&text, FIRST_CHECKSUM));
    read.is_ok() && checksum(page).is_some_and(|checksum| checksum == stated)
}

/// Of all but the data.
fn checksum(page: &str) -> Option<String> {
    let (head, rest) = page.split_once(DATA_BEGINS)?;
    let (_, tail) = rest.split_once("</script>")?;
    Some(format!("{:016x}", hash_bytes([head, tail].concat().as_bytes())))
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
    use crate::tools::explain::steps::Kind;

    #[test]
    fn a_solver_name_stays_text_on_the_page() {
        let title = "</script><b>".to_owned();
        let replay = Explanation {
            title,
            kind: Kind::Search,
            steps: Vec::new(),
            summary: String::new(),
            visits: None,
            ending: None,
            solved: false,
        };
        let page = explanation_page(Puzzle::new(Shape::CLASSIC, &[0; 81]), &[replay], &Limits::default());
        assert!(page.contains(r"\u003c/script>\u003cb>") && !page.contains("<b>"));
    }
}
