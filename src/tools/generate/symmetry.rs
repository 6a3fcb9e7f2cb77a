//! Symmetric patterns of clues.

use crate::base::choice::choices;
use crate::puzzle::Shape;

choices! {
    /// A symmetry of the clues' positions. Their digits are free.
    #[non_exhaustive]
    pub enum ClueSymmetry {
        /// No symmetry
        None = "none",
        /// A half turn, as in most newspapers
        Rotate180 = "rotate180" | "180" | "rotational",
        /// A quarter turn
        Rotate90 = "rotate90" | "90",
        /// Left to right
        Mirror = "mirror",
        /// Top to bottom
        Flip = "flip",
        /// About the diagonal from the top left corner
        Diagonal = "diagonal",
        /// Every turn and reflection
        Full = "full",
    }
}

impl ClueSymmetry {
    /// The groups of cells that are clues together or blank together.
    pub(super) fn orbits(self, shape: Shape) -> Vec<Vec<usize>> {
        let side = shape.side();
        let orbit = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            let (up, left) = (side - 1 - row, side - 1 - column);
            let turns = [(column, up), (up, left), (left, row)];
            let images = match self {
                Self::None => vec![],
                Self::Rotate180 => vec![(up, left)],
                Self::Rotate90 => turns.to_vec(),
                Self::Mirror => vec![(row, left)],
                Self::Flip => vec![(up, column)],
                Self::Diagonal => vec![(column, row)],
                Self::Full => [&turns[..], &[(row, left), (up, column), (column, row), (left, up)]].concat(),
            };
            let mut cells: Vec<_> =
                images.iter().map(|(row, column)| row * side + column).chain([cell]).collect();
            cells.sort_unstable();
            cells.dedup();
            (cells[0] == cell).then_some(cells)
        };
        (0..shape.cells()).filter_map(orbit).collect()
    }
}

/// The numbers of clues that whole orbits add up to, ascending.
pub(super) fn possible_counts(orbits: &[Vec<usize>]) -> Vec<usize> {
    let cells = orbits.iter().map(Vec::len).sum();
    let mut possible = vec![false; cells + 1];
    possible[0] = true;
    for orbit in orbits {
        (orbit.len()..=cells).rev().for_each(|count| possible[count] |= possible[count - orbit.len()]);
    }
    (0..=cells).filter(|&count| possible[count]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::choice::Choice;

    #[test]
    fn orbits_cover_each_cell_once_and_are_as_many_as_burnside_says() {
        for (symmetry, expected) in ClueSymmetry::ALL.iter().zip([81, 41, 21, 45, 45, 45, 15]) {
            let orbits = symmetry.orbits(Shape::CLASSIC);
            let mut cells = orbits.concat();
            cells.sort_unstable();
            assert_eq!((orbits.len(), cells), (expected, (0..81).collect()), "{symmetry:?}");
        }
        assert_eq!(possible_counts(&ClueSymmetry::Rotate90.orbits(Shape::CLASSIC))[..6], [0, 1, 4, 5, 8, 9]);
    }
}
