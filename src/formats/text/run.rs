//! Rows that follow one another, and where the first grid among them ends, so that a lost or extra
//! row never shifts or joins two puzzles.

use super::row::{self, Row};
use crate::base::text::counted;
use crate::formats::field::Field;
use crate::formats::found::Found;
use crate::formats::input::Place;
use crate::formats::symbols::{EMPTY, excerpt};
use crate::formats::validate::{wrong_number_of_cells, wrong_number_of_rows};
use crate::puzzle::Shape;

/// What stands between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Rule,
    Blank,
    Comment,
    /// Text, or the end of the file.
    End,
}

pub(super) struct Placed {
    pub(super) line: u64,
    pub(super) end: Place,
    /// What stands above it.
    pub(super) gap: Gap,
    /// The row, or the text of a line that stands where one should.
    pub(super) row: Result<Row, String>,
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) rows: Vec<Placed>,
    /// What follows the last row, as far as has been seen.
    pub(super) gap: Gap,
    pub(super) shape: Option<Shape>,
    pub(super) is_labelled: bool,
}

impl Run {
    pub(super) fn good_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter_map(|placed| placed.row.as_ref().ok())
    }

    fn gap_above(&self, at: usize) -> Gap {
        self.rows.get(at).map_or(self.gap, |placed| placed.gap)
    }

    /// The narrowest and the widest gap among the first `count` rows.
    pub(super) fn inner_gaps(&self, count: usize) -> (Gap, Gap) {
        let gaps = || self.rows[1..count].iter().map(|placed| placed.gap);
        (gaps().min().unwrap_or_default(), gaps().max().unwrap_or_default())
    }

    /// Whether the gaps of a grid are alike between bands and alike inside them, with either boxes.
    pub(super) fn is_regular(&self, shape: Shape) -> bool {
        let repeats = |height: usize| {
            (1..shape.side())
                .all(|at| self.gap_above(at) == self.gap_above(if at % height == 0 { height } else { 1 }))
        };
        repeats(shape.box_height()) || repeats(shape.box_width())
    }

    /// The number of rows that are meant as the first grid; `None` if the gaps do not tell.
    pub(super) fn first_grid(&self) -> Option<usize> {
        let count = self.rows.len();
        let Some(shape) = self.shape.filter(|shape| count > shape.side()) else { return Some(count) };
        let side = shape.side();
        let (within, band) = self.inner_gaps(side);
        let next_above = |gap: Gap| (side + 1..=count).find(|&at| self.gap_above(at) > gap);
        if self.is_regular(shape) {
            let has_lone_row = band > within && next_above(within) == Some(side + 1);
            return next_above(band).or(Some(side + usize::from(has_lone_row)));
        }
        if self.gap_above(side) >= band.max(Gap::Blank) {
            return Some(side);
        }
        let widest = self.inner_gaps(count).1;
        let ends = || (1..=count).filter(|&at| self.gap_above(at) >= widest);
        match ends().filter(|&at| at < count).count() {
            1 => ends().next(),
            _ => {
                ends().min_by_key(|at| at.abs_diff(side)).filter(|&at| at.abs_diff(side) <= 2 || at == count)
            }
        }
    }

    /// The rows as a grid, or what is wrong with them. `blank` is that of the grid before.
    pub(super) fn record(&self, blank: Option<u8>) -> Found {
        let (line, count) = (self.rows[0].line, self.rows.len());
        let first = self.good_rows().next();
        let is_lone = count == 1 && blank.is_none() && first.is_some_and(|row| row.width() != 9);
        match (self.shape.filter(|_| !is_lone), first) {
            (Some(shape), _) => self.misfit(shape, blank).unwrap_or_else(|| match count == shape.side() {
                true => Found::new(
                    line,
                    Field::Symbols(self.good_rows().flat_map(|row| &row.symbols).copied().collect()),
                ),
                false => Found::broken(line, wrong_number_of_rows(count, shape)),
            }),
            (None, Some(row)) if count == 1 && row.width() != 16 => {
                Found::new(line, Field::Symbols(row.symbols.clone()))
            }
            (None, Some(row)) => {
                let (rows, cells) = (counted(count as u64, "row"), counted(row.width() as u64, "cell"));
                Found::broken(
                    line,
                    format!("{rows} of {cells} make no puzzle: a grid has 4, 6, 9, 12, 16 or 25 of each"),
                )
            }
            (None, None) => Found::broken(
                line,
                not_a_row(self.rows[0].row.as_ref().err().map_or("", |text| text), "a grid"),
            ),
        }
    }

    /// The first row that does not belong in a grid of this shape, and why.
    fn misfit(&self, shape: Shape, earlier_blank: Option<u8>) -> Option<Found> {
        let open_rows = || self.good_rows().filter(|row| row.blank().is_some());
        let is_padded = self.good_rows().any(|row| row.is_padded)
            && open_rows().filter(|row| row.is_padded).count() * 2 > open_rows().count();
        let empty = self.good_rows().flat_map(|row| &row.symbols).filter(|&&symbol| symbol == EMPTY).count();
        // An empty field is a lost cell where blanks are written out, here or in the grid before.
        let is_written = |row: &Row| {
            row.blank().is_some_and(|blank| blank != EMPTY && blank != b'0')
                || (row.symbols.contains(&b'0') && shape.side() <= 9)
        };
        let writes_blanks = empty > 0
            && ((empty == 1 && earlier_blank.is_some_and(|blank| blank != EMPTY))
                || self.good_rows().any(is_written));
        self.rows.iter().zip(1..).find_map(|(placed, number)| {
            let cause = match &placed.row {
                Err(text) => not_a_row(text, &format!("a {shape} grid")),
                Ok(row) => {
                    match row.symbols.iter().filter(|&&symbol| symbol != EMPTY || !writes_blanks).count() {
                        cells if cells != shape.side() => wrong_number_of_cells(number, cells, shape),
                        _ if row.is_padded != is_padded && row.blank().is_some() => {
                            format!("row {number} has a field more or less than the other rows")
                        }
                        _ => return None,
                    }
                }
            };
            Some(Found::broken(placed.line, cause))
        })
    }
}

fn not_a_row(text: &str, grid: &str) -> String {
    if row::lists_candidates(text) {
        "this grid lists candidates, which do not tell the givens: give those, or 729 pencil marks".to_owned()
    } else {
        format!("{} is not a row of {grid}", excerpt(text))
    }
}
