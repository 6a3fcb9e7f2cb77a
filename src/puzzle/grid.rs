//! One puzzle, borrowed or owned, and its canonical text.

use std::fmt;
use std::str::FromStr;

use super::Shape;

const SYMBOLS: &[u8; 26] = b".123456789ABCDEFGHIJKLMNOP";

/// The canonical character of a cell: `.`, then `1`-`9`, then `A`-`P`.
#[inline]
pub(crate) fn symbol(digit: u8) -> u8 {
    SYMBOLS.get(usize::from(digit)).copied().unwrap_or(b'?')
}

/// The cell that a canonical character stands for. `0` is a blank too.
#[inline]
pub(crate) fn digit_of(symbol: u8) -> Option<u8> {
    match symbol {
        b'.' => Some(0),
        b'0'..=b'9' => Some(symbol - b'0'),
        b'A'..=b'P' => Some(symbol - b'A' + 10),
        _ => None,
    }
}

/// A borrowed puzzle. It displays in canonical form: a character a cell, `.` for a blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle<'a> {
    shape: Shape,
    cells: &'a [u8],
    marks: Option<&'a [u32]>,
}

impl<'a> Puzzle<'a> {
    #[inline]
    pub(crate) fn new(shape: Shape, cells: &'a [u8]) -> Self {
        debug_assert_eq!(cells.len(), shape.cells());
        Self { shape, cells, marks: None }
    }

    #[inline]
    pub(crate) fn with_marks(self, marks: Option<&'a [u32]>) -> Self {
        Self { marks, ..self }
    }

    /// The size of the grid.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The cells in reading order: 0 for a blank, otherwise the given digit. Givens may conflict.
    #[inline]
    pub fn cells(self) -> &'a [u8] {
        self.cells
    }

    /// For a pencil-mark puzzle, the digits that each cell may hold: bit 0 for 1, bit 1 for 2, and
    /// so on. A cell with one mark is also a given. Only solvers that declare
    /// [`pencil_marks`](crate::Algorithm::pencil_marks) are handed such puzzles.
    #[inline]
    pub fn marks(self) -> Option<&'a [u32]> {
        self.marks
    }

    /// The number of givens.
    #[inline]
    pub fn clues(self) -> usize {
        // Narrow sums let the compiler count many cells an instruction.
        self.cells.iter().map(|&digit| u16::from(digit != 0)).fold(0, u16::wrapping_add).into()
    }

    /// Whether a row, column or box holds the same given twice.
    pub fn has_conflict(self) -> bool {
        self.shape.units_with_repeats(self.cells) != [0; 3]
    }

    /// Appends the canonical text. With pencil marks, each cell takes a character for every digit.
    pub(crate) fn write_canonical(self, out: &mut Vec<u8>) {
        match self.marks {
            None => out.extend(self.cells.iter().map(|&digit| symbol(digit))),
            Some(marks) => {
                for mask in marks {
                    let digits = 1..=self.shape.side() as u8;
                    out.extend(
                        digits.map(|digit| if mask >> (digit - 1) & 1 == 1 { symbol(digit) } else { b'.' }),
                    );
                }
            }
        }
    }
}

impl fmt::Display for Puzzle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_canonical(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

/// An owned puzzle or solution, parsed from and displayed in canonical form.
///
/// ```
/// let grid: dokubench::Grid = "1..4..1..3..4..3".parse()?;
/// assert_eq!((grid.puzzle().shape().side(), grid.puzzle().clues()), (4, 6));
/// # Ok::<(), dokubench::ParseGridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    shape: Shape,
    cells: Vec<u8>,
}

impl Grid {
    /// A copy of its givens.
    pub(crate) fn of(puzzle: Puzzle<'_>) -> Self {
        Self::new(puzzle.shape, puzzle.cells.to_vec())
    }

    pub(super) fn new(shape: Shape, cells: Vec<u8>) -> Self {
        Self { shape, cells }
    }

    /// A grid of the shape that has this many cells, each 0 for a blank or a digit from 1.
    pub fn from_cells(cells: impl Into<Vec<u8>>) -> Result<Self, ParseGridError> {
        let cells = cells.into();
        let shape = Shape::with_cells(cells.len()).ok_or(ParseGridError::Length(cells.len()))?;
        match cells.iter().position(|&digit| usize::from(digit) > shape.side()) {
            Some(index) => Err(ParseGridError::Cell(index + 1)),
            None => Ok(Self { shape, cells }),
        }
    }

    /// The borrowed form that solvers take.
    pub fn puzzle(&self) -> Puzzle<'_> {
        Puzzle::new(self.shape, &self.cells)
    }
}

impl FromStr for Grid {
    type Err = ParseGridError;

    fn from_str(text: &str) -> Result<Self, ParseGridError> {
        let digit = |symbol: char| u8::try_from(symbol).ok().and_then(digit_of).unwrap_or(u8::MAX);
        Self::from_cells(text.trim().chars().map(digit).collect::<Vec<_>>())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.puzzle().fmt(f)
    }
}

/// Why text or cells are not a grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseGridError {
    /// No shape has this many cells.
    #[error("{0} cells make no grid: a 9x9 puzzle has 81")]
    Length(usize),
    /// The cell at this position, counted from 1, is out of range.
    #[error("cell {0} is neither a blank nor a digit of this grid")]
    Cell(usize),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canonical_text_round_trips_and_bad_text_is_named() {
        assert_eq!("1004001003004003".parse::<Grid>().unwrap().to_string(), "1..4..1..3..4..3");
        assert_eq!("1..4".parse::<Grid>(), Err(ParseGridError::Length(4)));
        assert_eq!("1..4..5..3..4..3".parse::<Grid>(), Err(ParseGridError::Cell(7)));
    }

    #[test]
    fn conflicts_are_found_in_rows_columns_and_boxes() {
        let conflict = |text: &str| text.parse::<Grid>().unwrap().puzzle().has_conflict();
        assert!(conflict("1..1............"));
        assert!(conflict("1...........1..."));
        assert!(conflict("1....1.........."));
        assert!(!conflict("1.....1........."));
    }
}
