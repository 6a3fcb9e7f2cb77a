//! The one validator: it makes a record of any format a puzzle, or says why it is none.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::field::Field;
use super::found::{Entry, Found, Origin, Standing};
use super::options::{Boxes, ReadOptions};
use super::symbols::{self, PENCIL_MARKS};
use super::{repair, variant};
use crate::base::text::counted;
use crate::puzzle::{Puzzle, Shape};

/// The size, symbols and boxes of one file, as the options and its puzzles have settled them.
pub(super) struct Validator {
    pub(super) origin: Arc<Origin>,
    options: ReadOptions,
    alphabet: Alphabet,
    /// The shape of the last puzzle.
    shape: Option<Shape>,
    /// Whether a grid has fitted wide boxes and not tall ones.
    has_wide_boxes: bool,
}

impl Validator {
    pub(super) fn new(origin: Origin, options: &ReadOptions) -> Self {
        let (origin, alphabet) = (Arc::new(origin), Alphabet::new(options.symbols));
        Self { origin, options: options.clone(), alphabet, shape: None, has_wide_boxes: false }
    }

    /// Whether an ordinary 9x9 puzzle is sure to pass.
    pub(super) fn takes_classic(&self) -> bool {
        self.shape == Some(Shape::CLASSIC) && self.alphabet.is_from_one()
    }

    pub(super) fn check(&mut self, record: Found) -> Result<Entry, String> {
        let Found { line, puzzle, solution, notes, standing } = record;
        let mut cells = match puzzle {
            Field::Symbols(symbols) => symbols,
            Field::Broken(cause) => return Err(cause),
        };
        if solution.as_ref().is_some_and(|solution| variant::is_region_map(solution.symbols())) {
            return Err(variant::refusal("the grid beside the puzzle is a map of regions"));
        }
        let has_marks = cells.len() == PENCIL_MARKS && symbols::fits_pencil_marks(&cells, 9);
        let marks = has_marks.then(|| take_marks(&mut cells));
        let shape = self.shape_of(&cells, solution.as_ref())?;
        if !has_marks {
            self.alphabet.decode(shape, &mut cells)?;
        }
        let solution = solution.map(|solution| match solution {
            Field::Symbols(mut symbols) if symbols.len() == shape.cells() => self
                .alphabet
                .decode(shape, &mut symbols)
                .map_or_else(|_| vec![0; shape.cells()], |()| symbols),
            _ => vec![0; shape.cells()],
        });
        self.check_boxes(shape, &cells)?;
        solution.iter().try_for_each(|solution| self.check_boxes(shape, solution))?;
        self.shape = Some(shape);
        let standing = match (self.options.no_pairing, self.origin.holds_solutions) {
            (true, _) => Standing::Puzzle,
            (false, true) => Standing::Solution,
            (false, false) => standing,
        };
        Ok(Entry { origin: Arc::clone(&self.origin), line, shape, cells, marks, solution, notes, standing })
    }

    fn shape_of(&self, symbols: &[u8], solution: Option<&Field>) -> Result<Shape, String> {
        let solved = || Shape::with_cells(solution.filter(|solution| solution.is_full())?.len());
        let expected = || solved().or(self.options.size.and_then(Shape::with_side)).or(self.shape);
        // What is left of a 9x9 puzzle may have the length of a smaller one.
        let is_cut_short = symbols.len() < 81
            && (solved() == Some(Shape::CLASSIC)
                || (has_high_digit(symbols)
                    && expected().is_none_or(|shape| shape.cells() != symbols.len())));
        let shape = Shape::with_cells(symbols.len()).filter(|_| !is_cut_short);
        let shape = shape.ok_or_else(|| wrong_length(symbols, expected()))?;
        if let Some(side) = self.options.size.filter(|&side| side != shape.side()) {
            return Err(format!("this is a {shape} puzzle, but --size is {side}"));
        }
        match self.options.boxes.filter(|_| shape != shape.transposed()) {
            Some(boxes) if boxes.shape().side() != shape.side() => {
                Err(format!("this is a {shape} puzzle, but --boxes is {boxes}"))
            }
            boxes => Ok(boxes.map_or(shape, Boxes::shape)),
        }
    }

    /// Refuses to assume wide boxes for a grid that fits only tall ones.
    fn check_boxes(&mut self, shape: Shape, cells: &[u8]) -> Result<(), String> {
        if shape == shape.transposed() || self.options.boxes.is_some() || self.has_wide_boxes {
            return Ok(());
        }
        let [fits_wide, fits_tall] =
            [shape, shape.transposed()].map(|shape| !Puzzle::new(shape, cells).has_conflict());
        self.has_wide_boxes = fits_wide && !fits_tall;
        let (short, long) = (shape.box_height(), shape.box_width());
        match fits_tall && !fits_wide {
            true => Err(format!(
                "the digits fit only boxes of {long} rows by {short} columns: read it with --boxes {long}x{short}, \
                 or insist with --boxes {short}x{long}"
            )),
            false => Ok(()),
        }
    }
}

fn has_high_digit(symbols: &[u8]) -> bool {
    symbols.iter().any(|symbol| matches!(symbol, b'7'..=b'9'))
}

/// The marks of each cell. What is left in `symbols` are the givens: the cells with one mark.
fn take_marks(symbols: &mut Vec<u8>) -> Vec<u32> {
    let mask = |cell: &[u8]| {
        cell.iter().filter(|symbol| matches!(symbol, b'1'..=b'9')).map(|symbol| 1 << (symbol - b'1')).sum()
    };
    let marks: Vec<u32> = symbols.chunks(9).map(mask).collect();
    *symbols =
        marks.iter().map(|mask| if mask.is_power_of_two() { mask.ilog2() as u8 + 1 } else { 0 }).collect();
    marks
}

pub(super) fn wrong_number_of_marks(length: usize) -> String {
    format!("{length} pencil marks, but a puzzle has {PENCIL_MARKS}")
}

pub(super) fn wrong_number_of_rows(rows: usize, shape: Shape) -> String {
    format!("the grid has {}, but a {shape} grid has {}", counted(rows as u64, "row"), shape.side())
}

pub(super) fn wrong_number_of_cells(row: usize, cells: usize, shape: Shape) -> String {
    format!(
        "row {row} has {}, but a row of a {shape} grid has {}",
        counted(cells as u64, "cell"),
        shape.side()
    )
}

fn wrong_length(symbols: &[u8], expected: Option<Shape>) -> String {
    let (length, side) = (symbols.len(), symbols.len().isqrt());
    let is_square = side * side == length;
    let are_marks =
        |&side: &u8| usize::from(side).pow(3) == length && symbols::fits_pencil_marks(symbols, side);
    if let Some(side) = [4, 6].into_iter().find(are_marks) {
        return format!("these are the pencil marks of a {side}x{side} grid, but only those of 9x9 are read");
    }
    if length > 81 && length.is_multiple_of(81) && is_square {
        let one = match length {
            PENCIL_MARKS => "pencil marks with a digit out of its place".to_owned(),
            _ => format!("one {side}x{side} grid, which is not supported"),
        };
        return format!(
            "{length} cells could be {} puzzles or {one}; --size 9 reads them as puzzles",
            length / 81
        );
    }
    if length.abs_diff(PENCIL_MARKS) <= 9 {
        return wrong_number_of_marks(length);
    }
    let fits = |shape: &Shape| shape.side() >= 9 || !has_high_digit(symbols);
    let nearest = Shape::ALL.into_iter().filter(fits).min_by_key(|shape| shape.cells().abs_diff(length));
    let shape = expected.filter(|shape| length < 2 * shape.cells()).or(nearest).unwrap_or(Shape::CLASSIC);
    let cause = format!("{}, but a {shape} puzzle has {}", counted(length as u64, "cell"), shape.cells());
    if (shape.cells() / 2..shape.cells()).contains(&length)
        && repair::is_number(symbols)
        && symbols.contains(&b'0')
    {
        cause + "; a spreadsheet may have dropped leading zeros, and no solution beside it proves that"
    } else if length == 49 && symbols.ends_with(b"...") {
        cause + "; pandas cuts a value to this length when it prints: save it with to_csv"
    } else if is_square && expected.is_none() && Shape::with_side(side).is_some() {
        cause + &format!(", and a {side}x{side} one has no digit above {side}")
    } else if is_square && expected.is_none() && side > 4 {
        cause + &format!("; {side}x{side} grids are not supported")
    } else {
        cause
    }
}
