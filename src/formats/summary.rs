//! What the reading of one input came to, as it is told to the user.

use super::block::Block;
use super::found::{Findings, MAX_NAMED};
use super::pairing::Pairing;
use crate::base::text::{counted, thousands};
use crate::puzzle::Shape;

/// Things that were left out: how many, and the first few.
#[derive(Default)]
pub(super) struct LeftOut {
    pub(super) count: u64,
    named: Vec<String>,
}

impl LeftOut {
    pub(super) fn add(&mut self, name: String) {
        self.count += 1;
        self.named.extend((self.named.len() < MAX_NAMED).then_some(name));
    }

    fn text(&self, noun: &str, detail: &str) -> String {
        let more = self.count - self.named.len() as u64;
        let more = if more > 0 { format!("\n  and {} more", thousands(more)) } else { String::new() };
        match self.count {
            0 => String::new(),
            count => {
                format!("\nleft out {}{detail}:\n  {}{more}", counted(count, noun), self.named.join("\n  "))
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Summary {
    pub(super) name: String,
    pub(super) is_folder: bool,
    pub(super) are_boxes_given: bool,
    pub(super) puzzles: u64,
    pub(super) files: u64,
    pub(super) shapes: Vec<Shape>,
    pub(super) has_marks: bool,
    pub(super) layouts: Vec<String>,
    pub(super) skipped: LeftOut,
    pub(super) barren_files: LeftOut,
}

impl Summary {
    pub(super) fn count(&mut self, block: &Block) {
        let puzzles = block.puzzles();
        self.puzzles += puzzles.len() as u64;
        self.has_marks |= puzzles.has_marks();
        if !puzzles.is_empty() && !self.shapes.contains(&puzzles.shape()) {
            self.shapes.push(puzzles.shape());
        }
    }

    pub(super) fn add_file(&mut self, layout: String, layers: &[&str]) {
        self.files += 1;
        let layout = [&[&*layout], layers].concat().join(", ");
        if !self.layouts.contains(&layout) && self.layouts.len() < 2 {
            self.layouts.push(layout);
        }
    }

    /// `layout` is that of a file whose reading has not ended.
    pub(super) fn text(&self, layout: Option<String>, findings: &Findings, pairing: &Pairing) -> String {
        let mut facts = vec![counted(self.puzzles, "puzzle")];
        if self.is_folder {
            facts[0] += &format!(" in {}", counted(self.files, "file"));
        }
        if self.shapes.iter().any(|&shape| shape != Shape::CLASSIC) {
            facts.push(self.shapes.iter().map(|&shape| self.size(shape)).collect::<Vec<_>>().join(" and "));
        }
        facts.extend(self.has_marks.then(|| "pencil marks".to_owned()));
        facts.extend(match &self.layouts[..] {
            [] => layout,
            [only] => Some(only.clone()),
            _ => Some("several formats".to_owned()),
        });
        facts.extend(findings.unused.iter().map(|place| format!("{place} holds grids that are not used")));
        for (grids, one, many) in [
            (&pairing.solutions, "read as a solution", "read as solutions"),
            (
                &pairing.strays,
                "read as a puzzle though it fits its neighbour",
                "read as puzzles though they fit their neighbours",
            ),
        ] {
            match grids.count {
                0 => {}
                1 => facts.push(format!("1 full grid {one} ({})", grids.first)),
                count => {
                    facts.push(format!("{} full grids {many} (first {})", thousands(count), grids.first))
                }
            }
        }
        facts.extend(
            findings.repairs.iter().map(|((noun, how), &count)| format!("{} {how}", counted(count, noun))),
        );
        format!("{}: {}{}", self.name, facts.join(", "), self.left_out())
    }

    fn size(&self, shape: Shape) -> String {
        let assumed = if self.are_boxes_given { "" } else { " assumed" };
        match shape == shape.transposed() {
            true => shape.to_string(),
            false => format!("{shape} with {}x{} boxes{assumed}", shape.box_height(), shape.box_width()),
        }
    }

    pub(super) fn left_out(&self) -> String {
        let files =
            if self.is_folder { self.barren_files.text("file", " with no puzzle") } else { String::new() };
        self.skipped.text("malformed puzzle", "") + &files
    }
}
