//! What each technique's name means, for a reader who meets it for the first time.

/// A part of a name, and the meaning of every technique that has it. The first match counts.
#[rustfmt::skip]
const MEANINGS: [(&str, &str); 27] = [
    ("last empty cell", "A unit with one empty cell must put its missing digit there."),
    ("hidden single", "A digit has only one place left in a unit, though that cell may have other candidates."),
    ("naked single", "A cell has only one candidate left."),
    ("direct hidden", "A few digits fit only as many cells of a unit. They use those cells up, which leaves another digit one place."),
    ("direct", "A digit is confined to where a box and a line cross, which leaves it one place in another unit."),
    ("pointing", "A digit's places in a box lie in one line, so it cannot be elsewhere in that line."),
    ("claiming", "A digit's places in a line lie in one box, so it cannot be elsewhere in that box."),
    ("naked", "A few cells of a unit hold only as many digits, so no other cell of the unit can have those digits."),
    ("hidden", "A few digits fit only as many cells of a unit, so those cells can hold nothing else."),
    ("X-wing", "A digit's places in two lines lie in two crossing lines, so it cannot be elsewhere in the crossing lines."),
    ("swordfish", "A digit's places in three lines lie in three crossing lines, so it cannot be elsewhere in the crossing lines."),
    ("jellyfish", "A digit's places in four lines lie in four crossing lines, so it cannot be elsewhere in the crossing lines."),
    ("XY-wing", "Either candidate of a cell forces the same digit into one of two other cells, so a cell that sees both cannot have it."),
    ("XYZ-wing", "A few cells share as many digits in such a way that one digit must be among them, so a cell that sees all its places there cannot have it."),
    ("skyscraper", STRONG_LINKS),
    ("kite", STRONG_LINKS),
    ("turbot", STRONG_LINKS),
    ("strong links", STRONG_LINKS),
    ("unique", "If this ring of cells held only two digits, they could be swapped for a second solution. The puzzle has one, so that cannot happen."),
    ("BUG", "A bivalue universal grave has two candidates in every cell and never just one solution, so one of the few extra candidates must be true."),
    ("aligned", "Every way to fill these cells that uses the candidate leaves some other cell with no digit."),
    ("cycle", "A line of implications returns to its start, so one end of each link is true, and whatever clashes with both ends is false."),
    ("Nishio", "An assumption, followed on its own digit alone, ends in a contradiction."),
    ("dynamic", "Implications are followed while remembering what they rule out on the way, until the cases agree or an assumption contradicts itself."),
    ("cell forcing", "Every candidate of one cell leads to the same conclusion."),
    ("unit forcing", "Every place of a digit in one unit leads to the same conclusion."),
    ("chain", "An assumption leads, link by link, to its own opposite, so it is wrong."),
];

const STRONG_LINKS: &str = "A strong link is a unit in which a digit has just two places, or two groups of places. \
                            When such links are joined, one of the far ends holds the digit, so a cell that sees \
                            both cannot.";

pub(super) fn meaning(technique: &str) -> &'static str {
    MEANINGS.iter().find(|(part, _)| technique.contains(part)).map_or("", |&(_, meaning)| meaning)
}

#[cfg(test)]
mod tests {
    use crate::puzzle::Grid;

    #[test]
    fn every_technique_is_explained() {
        for line in include_str!("../../logic/examples.txt").lines().filter(|line| !line.starts_with('#')) {
            let grid: Grid = line[..81].parse().unwrap();
            for step in crate::tools::explain(grid.puzzle()).unwrap().steps {
                assert!(!step.note.is_empty(), "{}", step.tag);
            }
        }
    }
}
